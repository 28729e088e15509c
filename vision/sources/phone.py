"""A phone's browser as a camera. It posts its pictures, so there is nothing to open or to reopen."""

import math
import threading
import time

from tableumpire.board.inputs.errors import BadInput
from tableumpire.vision.frames import Frame, Health
from tableumpire.vision.sources import live
from tableumpire.vision.sources.jpeg_stream import decoded
from tableumpire.vision.sources.repeats import Repeats

MOST_PIXELS = 13_000_000
# On a quiet table it sends a picture a second, and Wi-Fi has its pauses.
_SILENT_STALLS = 2


class PhoneSource:
    def __init__(self, name: str) -> None:
        self.name = name
        self.is_closed = False
        self._arrived = threading.Condition()
        self._repeats, self._frozen = Repeats(live.STALL_SECONDS), False
        self._began, self._heard = time.monotonic(), -math.inf
        self._newest: Frame | None = None
        self._unread, self._dropped = False, 0

    def receive(self, jpeg: bytes) -> Frame:
        image = decoded(jpeg, MOST_PIXELS)
        if image is None:
            raise BadInput(f"That is not a whole JPEG of at most {MOST_PIXELS // 10**6} megapixels.")
        with self._arrived:
            self._heard = time.monotonic()
            frame = self._newest = Frame(image, self._heard - self._began)
            self._frozen = self._repeats.is_frozen(image, frame.seconds)
            self._dropped += self._unread
            self._unread = not self._frozen
            self._arrived.notify_all()
        return frame

    @property
    def trouble(self) -> str | None:
        if time.monotonic() - self._heard > _SILENT_STALLS * live.STALL_SECONDS:
            return f"{self.name} has stopped sending pictures. Unlock it, and keep its page in front."
        return f"{self.name} keeps sending the same picture. Reload its page." if self._frozen else None

    @property
    def health(self) -> Health:
        """With no rate, as that follows what happens on the table."""
        frame = self._newest
        if frame is None:
            return Health()
        return Health(
            frame.size, None, self._dropped, live.sharpness(frame.image), live.size_advice(frame.size)
        )

    def read(self, timeout: float) -> Frame | None:
        with self._arrived:
            self._arrived.wait_for(lambda: self._unread or self.is_closed, timeout)
            unread, self._unread = self._unread, False
            return self._newest if unread and not self.is_closed else None

    def close(self) -> None:
        with self._arrived:
            self.is_closed = True
            self._arrived.notify_all()
