"""Cameras plugged into this computer."""

import sys
import time
from dataclasses import dataclass

import cv2
import numpy as np
from cv2_enumerate_cameras import enumerate_cameras

from tableumpire.board.inputs.errors import BadInput
from tableumpire.vision.readings import Image
from tableumpire.vision.sources import live
from tableumpire.vision.sources.ffmpeg import silence_opencv

_SIZES = ((3840, 2160), (2560, 1440), (1920, 1080), (1280, 720))
_BACKENDS = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION, "linux": cv2.CAP_V4L2}
# macOS asks the player's permission, and refuses every open until they answer.
PERMISSION_SECONDS = 20.0
FOCUS_SECONDS = 4.0
_SLOW_OPEN_SECONDS = 8.0
_MOST_BAD_READS = 5


@dataclass(frozen=True)
class Webcam:
    index: int
    name: str


def list_cameras() -> list[Webcam]:
    return _listed(_usual_backend())


def open_webcam(wanted: int | str) -> live.LiveSource:
    # OpenCV's convention: the hundreds choose a driver, so that 700 is DirectShow's first camera.
    chosen = wanted // 100 * 100 if isinstance(wanted, int) else 0
    backend = chosen or _usual_backend()
    cameras = _listed(backend)
    if isinstance(wanted, str):
        camera = _named(wanted, cameras)
    else:
        unlisted = Webcam(wanted - chosen, f"Camera {wanted}")
        camera = next((each for each in cameras if each.index == unlisted.index), unlisted)
    twins = [each for each in cameras if each.name == camera.name]

    def reconnect() -> _Device:
        """Numbers shift when a camera is pulled, and its own may now belong to the one in the lid."""
        if not twins:
            return _Device(camera, backend)
        now = [each for each in _listed(backend) if each.name == camera.name]
        if len(now) < len(twins):
            raise BadInput(f"{camera.name} is unplugged. Plug it in again.")
        return _Device(now[twins.index(camera)], backend)

    return live.LiveSource(camera.name, _first_open(camera, backend, cameras), reconnect)


def _usual_backend() -> int:
    return _BACKENDS.get(sys.platform, cv2.CAP_ANY)


def _listed(backend: int) -> list[Webcam]:
    # Without a list of its own the library would switch on every camera in turn.
    if sys.platform not in _BACKENDS:
        return []
    try:
        found = [
            Webcam(each.index, each.name or f"Camera {each.index}") for each in enumerate_cameras(backend)
        ]
    except (OSError, NotImplementedError):
        return []
    return sorted(found, key=lambda camera: camera.index)


def _choices(cameras: list[Webcam]) -> str:
    if not cameras:
        return "No camera is plugged in. Plug one in, give a stream's address, or play with --camera none."
    return f"The cameras here are: {', '.join(f'{each.index} ({each.name})' for each in cameras)}."


def _named(name: str, cameras: list[Webcam]) -> Webcam:
    if set(name) & set("@?=") and all(each.name != name for each in cameras):
        # It may hold a password, so it is not repeated.
        raise BadInput("There is no such camera or file. A stream's address begins with http:// or rtsp://.")
    alike = [each for each in cameras if name and name.casefold() in each.name.casefold()]
    matches = [each for each in alike if each.name.casefold() == name.casefold()] or alike
    if not matches:
        raise BadInput(f'There is no camera or file called "{name}". {_choices(cameras)}')
    if len(matches) > 1:
        raise BadInput(f'More than one camera is called "{name}". Give its number. {_choices(matches)}')
    return matches[0]


def _first_open(camera: Webcam, backend: int, cameras: list[Webcam]) -> "_Device":
    asks_permission = sys.platform == "darwin" and camera in cameras
    deadline = time.monotonic() + PERMISSION_SECONDS * asks_permission
    while True:
        try:
            return _Device(camera, backend)
        except BadInput:
            if camera not in cameras:
                raise BadInput(f"{camera.name} was not found. {_choices(cameras)}") from None
            if time.monotonic() >= deadline:
                raise
        time.sleep(live.RETRY_SECONDS)


class _Device:
    def __init__(self, camera: Webcam, backend: int) -> None:
        # OpenCV would print a warning for every try at a camera that is not there.
        silence_opencv()
        began = time.monotonic()
        self._name = camera.name
        self._capture = cv2.VideoCapture(camera.index, backend)
        if not self._capture.isOpened():
            self._capture.release()
            raise BadInput(
                f"{camera.name} cannot be opened. Check its cable, close other programs that use it, "
                "and allow this one to use the camera in the computer's privacy settings."
            )
        self._ask_for_the_most_pixels()
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        self._last_change = time.monotonic()
        self._focus_due: float | None = self._last_change + FOCUS_SECONDS
        self._last: Image | None = None
        self.advice: tuple[str, ...] = ()
        if backend == cv2.CAP_MSMF and self._last_change - began > _SLOW_OPEN_SECONDS:
            self.advice += (f"It was slow to open. Try DirectShow: --camera {cv2.CAP_DSHOW + camera.index}.",)

    def _ask_for_the_most_pixels(self) -> None:
        """Some drivers give the nearest size that they have; others fall back to 640×480."""
        best = (0, 0)
        for size in _SIZES:
            if best[0] * best[1] >= size[0] * size[1]:
                break
            best = max(best, self._ask_for(size), key=lambda given: given[0] * given[1])
        if best not in (self._size(), (0, 0)):
            self._ask_for(best)

    def _ask_for(self, size: tuple[int, int]) -> tuple[int, int]:
        # Uncompressed, USB carries 5 frames a second at 1080p. V4L2 must hear of MJPG first, DirectShow last.
        mjpg = cv2.VideoWriter.fourcc(*"MJPG")
        self._capture.set(cv2.CAP_PROP_FOURCC, mjpg)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        if self._capture.get(cv2.CAP_PROP_FOURCC) != mjpg:
            self._capture.set(cv2.CAP_PROP_FOURCC, mjpg)
        return self._size()

    def _size(self) -> tuple[int, int]:
        return int(self._capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(
            self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        )

    def next_image(self) -> Image:
        while True:
            image = self._read()
            now = time.monotonic()
            if self._focus_due and now > self._focus_due:
                self._hold_focus()
            # A sensor's noise makes every true frame differ. A pulled camera may repeat its last.
            if self._last is None or not np.array_equal(image[::7], self._last[::7]):
                self._last, self._last_change = image, now
                return image
            if now - self._last_change > live.STALL_SECONDS / 2:
                raise BadInput(f"{self._name} keeps sending the same picture. Check its cable and its cover.")
            time.sleep(0.01)

    def _read(self) -> Image:
        for _ in range(_MOST_BAD_READS):
            try:
                good, image = self._capture.read()
            except cv2.error:  # one damaged frame
                continue
            if good:
                return np.asarray(image, np.uint8)
            time.sleep(0.05)
        raise BadInput(f"{self._name} has stopped sending pictures. Check its cable.")

    def _hold_focus(self) -> None:
        """Once it has found the table, or it would hunt after every hand."""
        self._focus_due = None
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
        if self._capture.get(cv2.CAP_PROP_AUTOFOCUS) > 0:
            self.advice += ("It will not hold its focus. If hands blur the picture, fix it in its own app.",)

    def release(self) -> None:
        self._capture.release()
