"""What is remembered of each device from one evening to the next. Nothing else opens a rig file."""

import threading
from contextlib import suppress
from pathlib import Path

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.lens import Lens, Size
from tableumpire.calibration.rig_file import Rig, StoredDevice, load_rig, save_rig


class Memory:
    """The file is read each time, so that one mended by hand counts at once."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "rig.toml"
        self._lock = threading.Lock()

    def rig(self) -> Rig:
        return load_rig(self._path)

    def recall(self, name: str) -> StoredDevice:
        """A damaged file is reported when the lens is looked up, and must not keep a camera from opening."""
        with suppress(BadInput):
            return self.rig().device(name)
        return StoredDevice(name=name)

    def note(self, name: str, **known: object) -> None:
        """It becomes the last used. Play does not depend on this."""
        with self._lock, suppress(BadInput):
            rig = self.rig()
            save_rig(rig.using(rig.device(name).but(**known)), self._path)

    def keep_lens(self, name: str, size: Size, lens: Lens | None) -> None:
        with self._lock:
            save_rig(self.rig().with_lens(name, size, lens), self._path)
