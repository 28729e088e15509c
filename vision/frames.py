"""The one protocol for webcams, streams, videos, photos and the simulated table."""

from dataclasses import dataclass
from typing import Protocol

from tableumpire.calibration.lens import Lens, Size
from tableumpire.vision.readings import Image


@dataclass(frozen=True)
class Frame:
    image: Image
    seconds: float  # by the source's own clock
    # A photo stands alone: no later frame will confirm it, so what it shows counts at once.
    still: bool = False
    lens: Lens | None = None  # when a photo lay sideways: the lens, turned with it

    @property
    def size(self) -> Size:
        return self.image.shape[1], self.image.shape[0]


@dataclass(frozen=True)
class Health:
    """What a source really gives, whatever it was asked for."""

    size: tuple[int, int] | None = None
    rate: float | None = None  # frames a second, as measured
    dropped: int = 0  # frames that a newer one replaced before they were read
    sharpness: float | None = None  # no unit: focus until it is highest
    advice: tuple[str, ...] = ()


class FrameSource(Protocol):
    @property
    def name(self) -> str:
        """Safe to show and to log: it never holds a password."""

    @property
    def trouble(self) -> str | None:
        """Why no frames are coming, in the player's words; None while all is well."""

    @property
    def health(self) -> Health: ...

    def read(self, timeout: float) -> Frame | None:
        """The newest frame not yet read, or None if none comes in that many seconds."""

    def close(self) -> None: ...
