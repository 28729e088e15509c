"""Choosing a camera, measuring its lens, and remembering both and where it hangs."""

import contextlib
import threading
from dataclasses import replace
from pathlib import Path

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.lens import Lens, Size
from tableumpire.calibration.lens_file import parse_lens
from tableumpire.calibration.rig_file import load_rig, save_rig
from tableumpire.calibration.waving import Waving
from tableumpire.guide.host import Eyes, Optics
from tableumpire.play.picture import jpeg, scaled
from tableumpire.vision.frames import Frame
from tableumpire.vision.sources import list_cameras
from tableumpire.web.setup.edits import CameraChoice, LensStep
from tableumpire.web.setup.guide import Json

# What the rig file calls the tablet's or phone's camera.
PHOTOS = "photos"
_PREVIEW_PX = 1280


def size_of(frame: Frame) -> Size:
    return frame.image.shape[1], frame.image.shape[0]


class Cameras:
    def __init__(self, eyes: Eyes, data_dir: Path) -> None:
        self.eyes, self._rig_path = eyes, data_dir / "rig.toml"
        self._lock = threading.Lock()
        self._waving: Waving | None = None
        self._last_offered: Frame | None = None

    @property
    def name(self) -> str:
        source = self.eyes.source()
        return source.name if source else PHOTOS

    def listed(self) -> Json:
        return {"webcams": [{"index": webcam.index, "name": webcam.name} for webcam in list_cameras()]}

    def choose(self, choice: CameraChoice) -> None:
        if choice.address is None:
            self.eyes.use_camera(None if choice.index is None else str(choice.index))
            # So that the same webcam, or none, is taken next time.
            self._note()
            return
        address = choice.address.strip()
        if not address:
            raise BadInput("Type the address that the camera or its app shows.")
        # Phone apps show their address without its scheme. With one, it cannot be taken for a file.
        self.eyes.use_camera(address if "://" in address else f"http://{address}")

    def show_photo(self, data: bytes) -> None:
        self.eyes.show_photo(data)

    def picture(self) -> bytes | None:
        frame = self.eyes.frame()
        return jpeg(scaled(frame.image, _PREVIEW_PX)) if frame else None

    def place(self, optics: Optics) -> None:
        self.eyes.set_optics(optics)
        # Photos are taken from somewhere new each time.
        if self.eyes.source():
            self._note(height=optics.camera_height, corners=optics.corners)

    def frame(self) -> Frame:
        if frame := self.eyes.frame():
            return frame
        raise BadInput("There is no picture yet. Choose a camera or take a photo first.")

    def lens(self, frame: Frame) -> Lens | None:
        """The one given for this run, or else the one remembered."""
        given = frame.lens or self.eyes.optics().lens
        return given or load_rig(self._rig_path).lens(self.name, size_of(frame))

    def calibrate(self, step: LensStep) -> Json:
        with self._lock:
            frame = self.frame()
            if step.step == "forget":
                self._remember(None, size_of(frame))
                return {}
            if step.step == "begin" or self._waving is None:
                self._waving = Waving(size_of(frame))
            if step.step == "finish":
                fit = self._waving.fit("The lens")
                self._remember(fit.lens, self._waving.size)
                return {"views": fit.views, "rms_px": fit.rms_px, "warnings": fit.warnings}
            if step.step == "look" and frame is not self._last_offered:
                self._waving.offer(frame.image, frame.still)
            self._last_offered = frame
            waving = self._waving
            return {
                "views": len(waving.views),
                "patches": waving.patches.tolist(),
                "corners_px": waving.seen.corners_px.round(1).tolist() if waving.seen else [],
                "hint": waving.hint,
                "usable": waving.usable,
                "enough": waving.enough,
            }

    def import_lens(self, data: bytes, name: str) -> list[str]:
        with self._lock:
            size = size_of(self.frame())
            lens = parse_lens(data, name).fitted(size)
            self._remember(lens, size)
        return lens.warnings()

    def _note(self, **known: object) -> None:
        """For next time. Play does not depend on it."""
        with self._lock, contextlib.suppress(BadInput):
            rig = load_rig(self._rig_path)
            save_rig(rig.using(rig.device(self.name).but(**known)), self._rig_path)

    def _remember(self, lens: Lens | None, size: Size) -> None:
        save_rig(load_rig(self._rig_path).with_lens(self.name, size, lens), self._rig_path)
        self.eyes.set_optics(replace(self.eyes.optics(), lens=lens))
