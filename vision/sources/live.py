"""A camera that runs by itself: only its newest frame is kept, and it is reopened when it fails."""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Protocol

import cv2

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.lens import Size
from tableumpire.vision.frames import Frame, Health
from tableumpire.vision.readings import Image
from tableumpire.vision.sources.repeats import Repeats

STALL_SECONDS = 3.0
RETRY_SECONDS = 1.0
# Cameras take a while over their first frame.
_FIRST_FRAME_STALLS = 5
# A read that never returns keeps its thread. No more than this many are left behind.
_MOST_STUCK = 4
_SLOW_RATE = 7.0
_FEW_ROWS = 720


def patience_at_first() -> float:
    return STALL_SECONDS * _FIRST_FRAME_STALLS


class Feed(Protocol):
    """One connection to a camera, used by one thread at a time."""

    @property
    def advice(self) -> tuple[str, ...]: ...

    def next_image(self) -> Image:
        """Waits for it. Raises BadInput when the connection is no more use."""

    def release(self) -> None: ...


class LiveSource:
    def __init__(self, name: str, feed: Feed, reconnect: Callable[[], Feed]) -> None:
        self.name = name
        self._reconnect = reconnect
        self._feed: Feed | None = feed
        self._changed = threading.Condition()
        self._closed = False
        self._trouble: str | None = None
        self._newest: Frame | None = None
        self._unread = False
        self._dropped = 0
        self._began = time.monotonic()
        self._arrivals: deque[float] = deque(maxlen=30)
        self._repeats = Repeats(STALL_SECONDS)
        self._readers: list[threading.Thread] = []
        self._keeper = threading.Thread(target=self._keep_open, args=(feed,), name="camera", daemon=True)
        self._keeper.start()

    @property
    def trouble(self) -> str | None:
        return self._trouble

    @property
    def health(self) -> Health:
        with self._changed:
            frame, feed, times = self._newest, self._feed, list(self._arrivals)
        if frame is None:
            return Health()
        rate = (len(times) - 1) / (times[-1] - times[0]) if len(times) > 4 and times[-1] > times[0] else None
        advice = [*(feed.advice if feed else ()), *size_advice(frame.size)]
        if rate and rate < _SLOW_RATE:
            advice.append(
                f"The camera gives only {rate:.0f} frames a second, so moves will show late. "
                "Add light, choose a smaller picture, or give it a USB socket or network of its own."
            )
        return Health(frame.size, rate, self._dropped, sharpness(frame.image), tuple(advice))

    def read(self, timeout: float) -> Frame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._unread or self._closed, timeout)
            unread, self._unread = self._unread, False
            return self._newest if unread and not self._closed else None

    def close(self) -> None:
        with self._changed:
            self._closed, self._feed = True, None
            self._changed.notify_all()
        deadline = time.monotonic() + 0.8
        for thread in (self._keeper, *self._readers):
            thread.join(max(0.0, deadline - time.monotonic()))

    def _keep_open(self, feed: Feed | None) -> None:
        while True:
            if feed:
                self._watch(feed)
            with self._changed:
                if self._changed.wait_for(lambda: self._closed, RETRY_SECONDS):
                    return
            self._readers = [reader for reader in self._readers if reader.is_alive()]
            try:
                feed = self._reconnect() if len(self._readers) < _MOST_STUCK else None
            except BadInput as error:
                feed, self._trouble = None, str(error)

    def _watch(self, feed: Feed) -> None:
        """Until the feed fails or stalls. Another thread reads it, as a read may block for ever."""
        with self._changed:
            if not self._closed:
                self._feed = feed
            self._arrivals.clear()
            reader = threading.Thread(target=self._pump, args=(feed,), name="camera reader", daemon=True)
            reader.start()
            self._readers.append(reader)
            patience = patience_at_first()
            while self._feed is feed:
                if not self._changed.wait(patience):
                    self._give_up(
                        feed, f"{self.name} has stopped sending pictures. Check its cable or network."
                    )
                patience = STALL_SECONDS

    def _pump(self, feed: Feed) -> None:
        try:
            while self._feed is feed:
                image = feed.next_image()
                if self._repeats.is_frozen(image, time.monotonic()):
                    raise BadInput(
                        f"{self.name} keeps sending the same picture. Restart it, or check its cable."
                    )
                self._offer(feed, image)
                if self._repeats.is_repeat:
                    # A pulled webcam repeats itself as fast as it is asked.
                    time.sleep(0.03)
        except BadInput as error:
            self._give_up(feed, str(error))
        finally:
            feed.release()

    def _offer(self, feed: Feed, image: Image) -> None:
        with self._changed:
            if self._feed is feed:
                self._arrivals.append(time.monotonic() - self._began)
                self._dropped += self._unread
                self._newest, self._unread, self._trouble = Frame(image, self._arrivals[-1]), True, None
                self._changed.notify_all()

    def _give_up(self, feed: Feed, why: str) -> None:
        with self._changed:
            if self._feed is feed:
                self._feed, self._trouble = None, why
                self._changed.notify_all()


def size_advice(size: Size) -> tuple[str, ...]:
    few = f"The camera gives only {size[0]}×{size[1]}, too few pixels for small tags. Use 1080p."
    return (few,) if min(size) < _FEW_ROWS else ()


def sharpness(image: Image) -> float:
    """Fine detail as a share of coarse detail, in the middle of the picture, so light does not count."""
    height, width = image.shape[:2]
    middle = cv2.cvtColor(
        image[height // 4 : height - height // 4, width // 4 : -width // 4], cv2.COLOR_BGR2GRAY
    )
    clean, soft, softer = (cv2.blur(middle, (side, side)) for side in (2, 4, 12))
    return round(100 * cv2.norm(clean, soft) / max(cv2.norm(clean, softer), 1.0), 1)
