"""The one protocol for webcams, streams, videos, photos and the simulated table."""

from dataclasses import dataclass
from typing import Protocol

from vision.readings import Image


@dataclass(frozen=True)
class Frame:
    image: Image
    seconds: float  # by the source's own clock
    # A photo stands alone: no later frame will confirm it, so what it shows counts at once.
    still: bool = False


class FrameSource(Protocol):
    @property
    def name(self) -> str:
        """Safe to show and to log: it never holds a password."""

    @property
    def trouble(self) -> str | None:
        """Why no frames are coming, in the player's words; None while all is well."""

    def read(self, timeout: float) -> Frame | None:
        """The newest frame not yet read, or None if none comes in that many seconds."""

    def close(self) -> None: ...
