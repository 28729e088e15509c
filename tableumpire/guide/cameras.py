"""Choosing cameras, and setting each one up."""

import threading

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.wording import Units
from tableumpire.calibration.lens_file import parse_lens
from tableumpire.calibration.waving import Waving
from tableumpire.devices import Device
from tableumpire.guide.preview import Preview, picture_from
from tableumpire.play.umpire import Umpire
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.vision.frames import Frame
from tableumpire.vision.jpegs import jpeg, scaled
from tableumpire.web.setup.edits import CameraChoice, LensStep, WebcamSetting
from tableumpire.web.setup.guide import Json

_PREVIEW_PX = 1280


class CameraSetUp:
    """Of one camera, or of the photos."""

    def __init__(self, device: Device) -> None:
        self._device, self.preview = device, Preview(device)
        self._lock = threading.Lock()
        self._waving: Waving | None = None
        self._last_offered: Frame | None = None

    def adjust(self, setting: WebcamSetting) -> None:
        device = self._device
        if device.webcam is None:
            raise BadInput("Only a webcam can be set from here. Use the camera's own app.")
        if setting.focus:
            device.webcam.focus_again()
        if "size" in setting.model_fields_set:
            device.choose_size(setting.size)

    def picture(self) -> bytes | None:
        frame = self._device.frame
        return jpeg(scaled(frame.image, _PREVIEW_PX)) if frame else None

    def calibrate(self, step: LensStep) -> Json:
        with self._lock:
            frame = picture_from(self._device)
            if step.step == "forget":
                self._device.keep_lens(None, frame.size)
                return {}
            if step.step == "begin" or self._waving is None:
                self._waving = Waving(frame.size)
            if step.step == "finish":
                fit = self._waving.fit("The lens")
                self._device.keep_lens(fit.lens, self._waving.size)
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
            size = picture_from(self._device).size
            lens = parse_lens(data, name).fitted(size)
            self._device.keep_lens(lens, size)
        return lens.warnings()


class Cameras:
    def __init__(self, umpire: Umpire, *, in_play: bool) -> None:
        self._umpire, self._devices, self._in_play = umpire, umpire.devices, in_play
        self._set_ups: dict[Device, CameraSetUp] = {}

    def set_up(self, name: str | None) -> CameraSetUp:
        """Of the camera with that name, or else the first."""
        devices, known = map(self._as_set_up, self._devices.cameras or [self._devices.photos]), self._set_ups
        set_ups = self._set_ups = {each: known.get(each) or CameraSetUp(each) for each in devices}
        return next((set_ups[each] for each in set_ups if each.name == name), next(iter(set_ups.values())))

    def look(self, name: str | None, scenario: Scenario, units: Units) -> Json:
        preview = self.set_up(name).preview
        others = [each.preview for each in self._set_ups.values() if each.preview is not preview]
        names = [each.name for each in self._devices.cameras]
        return {**preview.look(scenario, units, others), "cameras": names}

    def listed(self) -> Json:
        webcams = [{"index": each.index, "name": each.name} for each in self._devices.webcams()]
        return {"webcams": webcams, "unlisted": self._devices.why_unlisted()}

    def choose(self, choice: CameraChoice) -> None:
        devices = self._devices
        if choice.address is not None:
            devices.open(_with_scheme(choice.address.strip()), beside=choice.beside)
            return
        if choice.index is not None:
            devices.open_webcam(choice.index, beside=choice.beside)
        else:
            devices.keep_only(*(each for each in devices.cameras if choice.remove not in (None, each.name)))
        devices.remember_choice()

    def show_photo(self, data: bytes) -> None:
        if self._in_play:
            self._umpire.show_photo(data)
        elif self._devices.cameras:
            raise BadInput('A camera is in use. Choose "Play without a camera" first.')
        else:
            self._as_set_up(self._devices.photos).take_photo(data)

    def _as_set_up(self, device: Device) -> Device:
        # With no game to disturb a camera is set up directly, as a saved game may be opened under it.
        direct = self._in_play or (device.source and self._umpire.scenario() is None)
        return device if direct else self._devices.draft_of(device)


def _with_scheme(address: str) -> str:
    """Phone apps show their address without one. With it, the address cannot be taken for a file."""
    if not address:
        raise BadInput("Type the address that the camera or its app shows.")
    return address if "://" in address else f"http://{address}"
