"""The camera as the next game's set-up has it. No other game hears of its photos or its corners."""

import time

from tableumpire.board.inputs.errors import BadInput
from tableumpire.guide.host import Host, Optics
from tableumpire.vision.frames import Frame, FrameSource
from tableumpire.vision.photos import decode_photo


class Trial:
    """Implements `tableumpire.guide.host.Eyes`."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.photo: Frame | None = None
        self._told: tuple[FrameSource | None, Optics] | None = None  # of which camera, and what

    def use_camera(self, spec: str | None) -> None:
        self._host.use_camera(spec)
        self.forget()

    def source(self) -> FrameSource | None:
        return self._host.source()

    def frame(self) -> Frame | None:
        return self._host.frame() if self.source() else self.photo

    def show_photo(self, data: bytes) -> None:
        if self.source():
            raise BadInput('A camera is in use. Choose "Play without a camera" first.')
        image, lens = decode_photo(data, "The photo", self.optics().lens)
        self.set_optics(self.optics().for_another_photo())
        self.photo = Frame(image, time.monotonic(), still=True, lens=lens)

    def optics(self) -> Optics:
        source, told = self.source(), self._told
        if told and told[0] is source:
            return told[1]
        return self._host.optics() if source else self._host.optics().for_another_photo()

    def set_optics(self, optics: Optics) -> None:
        if self.source() and self._host.scenario() is None:
            # There is no game to disturb, and a saved one may be opened under this camera.
            self._host.set_optics(optics)
        else:
            self._told = self.source(), optics

    def forget(self) -> None:
        self.photo = self._told = None
