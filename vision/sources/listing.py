"""Which cameras are plugged into this computer. None is switched on to find out."""

import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from tableumpire.board.inputs.errors import BadInput

_BACKENDS = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION, "linux": cv2.CAP_V4L2}
_NODES = Path("/sys/class/video4linux")
# A Raspberry Pi's camera module and its picture processors, which only libcamera can drive.
_PI_MODULE, _PI_PARTS = ("unicam", "rp1-cfe"), ("bcm2835-", "pispbe")
_STREAM_IT = (
    "A Raspberry Pi camera module cannot be opened as a webcam. Stream it, as MediaMTX does with "
    "`source: rpiCamera`, and give that address, such as rtsp://localhost:8554/cam."
)


@dataclass(frozen=True)
class Webcam:
    index: int
    name: str  # a second of the same make is "NAME (2)"

    @property
    def make(self) -> str:
        return re.sub(r" \(\d\)$", "", self.name)


def usual_backend() -> int:
    return _BACKENDS.get(sys.platform, cv2.CAP_ANY)


def list_cameras(backend: int | None = None) -> list[Webcam]:
    """On macOS one that was plugged in since the start is listed only for the main thread."""
    cameras: dict[object, Webcam] = {}
    makes: Counter[str] = Counter()
    for index, name in _nodes(backend or usual_backend()):
        # An infrared sensor is a later node of the same USB device.
        if not name.startswith(_PI_MODULE + _PI_PARTS) and (device := _usb_device(index)) not in cameras:
            makes[name] += 1
            cameras[device] = Webcam(index, name if makes[name] == 1 else f"{name} ({makes[name]})")
    return list(cameras.values())


def unlisted() -> str | None:
    """What to do about a camera that is there and cannot be listed."""
    return _STREAM_IT if any(name.startswith(_PI_MODULE) for _, name in _nodes(usual_backend())) else None


def _nodes(backend: int) -> list[tuple[int, str]]:
    # Without a list of its own the library would switch on every camera in turn.
    if sys.platform not in _BACKENDS:
        return []
    try:
        return sorted(
            (each.index, each.name or f"Camera {each.index}") for each in enumerate_cameras(backend)
        )
    except (OSError, NotImplementedError):
        return []


def _usb_device(index: int) -> object:
    """Linux names an interface of the device 1-2 as 1-2:1.0. Any other node stands for itself."""
    interface = (_NODES / f"video{index}" / "device").resolve()
    return interface.parent if re.fullmatch(r"\d+-[\d.]+:[\d.]+", interface.name) else index


def choices(cameras: list[Webcam]) -> str:
    if cameras:
        return f"The cameras here are: {', '.join(f'{each.index} ({each.name})' for each in cameras)}."
    none = "No camera is plugged in. Plug one in, give a stream's address, or play with --camera none."
    return unlisted() or none


def named(name: str, cameras: list[Webcam]) -> Webcam:
    if set(name) & set("@?=") and all(each.name != name for each in cameras):
        # It may hold a password, so it is not repeated.
        raise BadInput("There is no such camera or file. A stream's address begins with http:// or rtsp://.")
    alike = [each for each in cameras if name and name.casefold() in each.name.casefold()]
    matches = [each for each in alike if each.name.casefold() == name.casefold()] or alike
    if not matches:
        raise BadInput(f'There is no camera or file called "{name}". {choices(cameras)}')
    if len(matches) > 1:
        raise BadInput(f'More than one camera is called "{name}". Give its number. {choices(matches)}')
    return matches[0]
