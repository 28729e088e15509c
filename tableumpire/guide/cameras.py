"""Choosing a camera and measuring its lens."""

import threading

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.lens_file import parse_lens
from tableumpire.calibration.waving import Waving
from tableumpire.devices import Device
from tableumpire.play.umpire import Umpire
from tableumpire.vision.frames import Frame
from tableumpire.vision.jpegs import jpeg, scaled
from tableumpire.web.setup.edits import CameraChoice, LensStep, WebcamSetting
from tableumpire.web.setup.guide import Json

_PREVIEW_PX = 1280


class Cameras:
    def __init__(self, umpire: Umpire, *, in_play: bool) -> None:
        self._umpire, self._devices, self._in_play = umpire, umpire.devices, in_play
        self._lock = threading.Lock()
        self._waving: Waving | None = None
        self._last_offered: Frame | None = None

    @property
    def device(self) -> Device:
        device = self._devices.first
        # With no game to disturb a camera is set up directly, as a saved game may be opened under it.
        direct = self._in_play or (device.source and self._umpire.scenario() is None)
        return device if direct else self._devices.draft_of(device)

    def listed(self) -> Json:
        webcams = [{"index": each.index, "name": each.name} for each in self._devices.webcams()]
        return {"webcams": webcams, "unlisted": self._devices.why_unlisted()}

    def adjust(self, setting: WebcamSetting) -> None:
        device = self.device
        if device.webcam is None:
            raise BadInput("Only a webcam can be set from here. Use the camera's own app.")
        if setting.focus:
            device.webcam.focus_again()
        if "size" in setting.model_fields_set:
            device.choose_size(setting.size)

    def choose(self, choice: CameraChoice) -> None:
        if choice.address is not None:
            self._devices.open(_with_scheme(choice.address.strip()))
            return
        if choice.index is None:
            self._devices.keep_only()
        else:
            self._devices.open_webcam(choice.index)
        self._devices.remember_choice()

    def show_photo(self, data: bytes) -> None:
        if self._in_play:
            self._umpire.show_photo(data)
        elif self.device.source:
            raise BadInput('A camera is in use. Choose "Play without a camera" first.')
        else:
            self.device.take_photo(data)

    def picture(self) -> bytes | None:
        frame = self.device.frame
        return jpeg(scaled(frame.image, _PREVIEW_PX)) if frame else None

    def frame(self) -> Frame:
        if frame := self.device.frame:
            return frame
        raise BadInput("There is no picture yet. Choose a camera or take a photo first.")

    def calibrate(self, step: LensStep) -> Json:
        with self._lock:
            frame = self.frame()
            if step.step == "forget":
                self.device.keep_lens(None, frame.size)
                return {}
            if step.step == "begin" or self._waving is None:
                self._waving = Waving(frame.size)
            if step.step == "finish":
                fit = self._waving.fit("The lens")
                self.device.keep_lens(fit.lens, self._waving.size)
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
            size = self.frame().size
            lens = parse_lens(data, name).fitted(size)
            self.device.keep_lens(lens, size)
        return lens.warnings()


def _with_scheme(address: str) -> str:
    """Phone apps show their address without one. With it, the address cannot be taken for a file."""
    if not address:
        raise BadInput("Type the address that the camera or its app shows.")
    return address if "://" in address else f"http://{address}"
