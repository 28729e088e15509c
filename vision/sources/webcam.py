"""Cameras plugged into this computer."""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.lens import Size
from tableumpire.vision.readings import Image
from tableumpire.vision.sources import live
from tableumpire.vision.sources.ffmpeg import silence_opencv
from tableumpire.vision.sources.focus import Focus
from tableumpire.vision.sources.listing import Webcam, choices, list_cameras, named, unlisted, usual_backend

SIZES = ((3840, 2160), (2560, 1440), (1920, 1080), (1280, 720))
# macOS asks the player's permission, and refuses every open until they answer.
PERMISSION_SECONDS = 20.0
# The table has been in view for this long when the focus is held.
FOCUS_SECONDS = 3.0
# A camera that is set to ten frames a second measures a little under.
_ENOUGH_RATE, _TIMED_FRAMES = 9.5, 5
_SLOW_OPEN_SECONDS = 8.0
_MOST_BAD_READS = 5


@dataclass
class _Wishes:
    """Any thread sets these, and the one that reads carries them out. They outlive a reconnection."""

    size: Size | None = None  # None: the largest that is fast enough
    table_since: float | None = None  # when the table came into view
    refocusings: int = 0


class WebcamSource(live.LiveSource):
    def __init__(self, camera: Webcam, backend: int, cameras: list[Webcam]) -> None:
        self._camera, self._backend, self._wishes = camera, backend, _Wishes()
        self._twins = [each for each in cameras if each.make == camera.make]
        super().__init__(camera.name, self._first_open(cameras), self._open_again)

    @property
    def chosen_size(self) -> Size | None:
        return self._wishes.size

    def choose_size(self, size: Size | None) -> None:
        self._wishes.size = size

    def note_table(self, in_view: bool) -> None:
        self._wishes.table_since = (self._wishes.table_since or time.monotonic()) if in_view else None

    def focus_again(self) -> None:
        self._wishes.refocusings += 1

    def _first_open(self, cameras: list[Webcam]) -> "_Capture":
        camera = self._camera
        asks_permission = sys.platform == "darwin" and camera in cameras
        deadline = time.monotonic() + PERMISSION_SECONDS * asks_permission
        while True:
            try:
                return _Capture(camera, self._backend, self._wishes)
            except BadInput:
                if camera not in cameras:
                    raise BadInput(f"{camera.name} was not found. {choices(cameras)}") from None
                if time.monotonic() >= deadline:
                    raise
            time.sleep(live.RETRY_SECONDS)

    def _open_again(self) -> "_Capture":
        """Numbers shift when a camera is pulled, and its own may now belong to the one in the lid."""
        camera = self._camera
        if self._twins:
            now = [each for each in list_cameras(self._backend) if each.make == camera.make]
            if len(now) < len(self._twins):
                raise BadInput(f"{camera.name} is unplugged. Plug it in again.")
            camera = now[self._twins.index(camera)]
        return _Capture(camera, self._backend, self._wishes)


def open_webcam(wanted: int | str) -> WebcamSource:
    # OpenCV's convention: the hundreds choose a driver, so that 700 is DirectShow's first camera.
    chosen = wanted // 100 * 100 if isinstance(wanted, int) else 0
    backend = chosen or usual_backend()
    cameras = list_cameras(backend)
    if isinstance(wanted, str):
        return WebcamSource(named(wanted, cameras), backend, cameras)
    camera = next((each for each in cameras if each.index == wanted - chosen), None)
    if camera is None and (why := unlisted()):
        raise BadInput(why)
    return WebcamSource(camera or Webcam(wanted - chosen, f"Camera {wanted}"), backend, cameras)


class _Capture:
    def __init__(self, camera: Webcam, backend: int, wishes: _Wishes) -> None:
        # OpenCV would print a warning for every try at a camera that is not there.
        silence_opencv()
        began = time.monotonic()
        self._name, self._wishes = camera.name, wishes
        self._capture = cv2.VideoCapture(camera.index, backend)
        if not self._capture.isOpened():
            self._capture.release()
            raise BadInput(
                f"{camera.name} cannot be opened. Check its cable, close other programs that use it, "
                "and allow this one to use the camera in the computer's privacy settings."
            )
        self._size_wished = wishes.size
        self._images = self._images_at(wishes.size)
        self._focus = Focus(self._capture, backend)
        self._focusing_since, self._refocusings = time.monotonic(), wishes.refocusings
        self._slow: tuple[str, ...] = ()
        if backend == cv2.CAP_MSMF and time.monotonic() - began > _SLOW_OPEN_SECONDS:
            self._slow = (f"It was slow to open. Try DirectShow: --camera {cv2.CAP_DSHOW + camera.index}.",)

    @property
    def advice(self) -> tuple[str, ...]:
        stubborn = "It will not hold its focus. If hands blur the picture, fix it in its own app."
        return self._slow + (stubborn,) * self._focus.is_stubborn

    def next_image(self) -> Image:
        if (size := self._wishes.size) != self._size_wished:
            self._size_wished, self._images = size, self._images_at(size)
        self._mind_the_focus()
        return next(self._images)

    def _mind_the_focus(self) -> None:
        wishes, now = self._wishes, time.monotonic()
        if wishes.refocusings != self._refocusings:
            self._focusing_since, self._refocusings = now, wishes.refocusings
            self._focus.free()
        since = wishes.table_since
        if since and not self._focus.is_held and now - max(since, self._focusing_since) > FOCUS_SECONDS:
            self._focus.hold()

    def _images_at(self, size: Size | None) -> Iterator[Image]:
        """Drivers give the nearest size whatever its rate, so each is timed while its frames are used."""
        rates: dict[Size, float] = {}
        smaller: tuple[Size, ...] = () if size else SIZES
        while smaller:
            given = self._ask_for_the_most(smaller)
            if given in rates or (rates and _pixels(given) < _pixels(SIZES[-1])):
                break
            arrivals = []
            for _ in range(_TIMED_FRAMES):
                yield self._read()
                arrivals.append(time.monotonic())
            rates[given] = 1 / max(float(np.median(np.diff(arrivals))), 1e-3)
            fast = rates[given] >= _ENOUGH_RATE
            smaller = () if fast else tuple(each for each in SIZES if _pixels(each) < _pixels(given))
        # In poor light every size is slow alike, and fewer pixels would buy nothing.
        good = (each for each in rates if rates[each] >= min(_ENOUGH_RATE, 0.75 * max(rates.values())))
        if (wanted := size or next(good)) != self._size():
            self._ask_for(wanted)
        while True:
            yield self._read()

    def _ask_for_the_most(self, sizes: tuple[Size, ...]) -> Size:
        """Some drivers give the nearest size that they have; others fall back to 640×480."""
        best = (0, 0)
        for size in sizes:
            if _pixels(best) >= _pixels(size):
                break
            given = self._ask_for(size)
            # The nearest to a smaller size may be the very one that was too slow.
            if sizes == SIZES or _pixels(given) <= _pixels(sizes[0]):
                best = max(best, given, key=_pixels)
        return best if best in (self._size(), (0, 0)) else self._ask_for(best)

    def _ask_for(self, size: Size) -> Size:
        # Uncompressed, USB carries 5 frames a second at 1080p. V4L2 must hear of MJPG first, DirectShow last.
        mjpg = cv2.VideoWriter.fourcc(*"MJPG")
        self._capture.set(cv2.CAP_PROP_FOURCC, mjpg)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        if self._capture.get(cv2.CAP_PROP_FOURCC) != mjpg:
            self._capture.set(cv2.CAP_PROP_FOURCC, mjpg)
        return self._size()

    def _size(self) -> Size:
        width, height = (
            self._capture.get(side) for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)
        )
        return int(width), int(height)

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

    def release(self) -> None:
        self._focus.restore()
        self._capture.release()


def _pixels(size: Size) -> int:
    return size[0] * size[1]
