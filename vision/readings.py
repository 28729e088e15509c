"""What was detected in one picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.board.pieces import Die, Stance
from tableumpire.board.wording import Text
from tableumpire.calibration.camera import Camera

Image = NDArray[np.uint8]  # (height, width, 3), blue first
Frame = Sequence[Sequence[float]]  # (3, 3)


class Tab(NamedTuple):
    """How a tag lies, and how it was made."""

    frame: Frame  # its centre, then its right and up sides: inches from the base, with x right and y ahead
    scale: float  # its printed size, as a share of the roster's
    margin: float  # the white round it, in tag sides

    @property
    def bend(self) -> float:
        """Degrees by which its rear is raised from level."""
        x, y, z = self.frame[2]
        return math.degrees(math.atan2(-z, math.hypot(x, y)))


class Sighting(NamedTuple):
    """What one camera says of a base before the terrain is asked: it is at `foot - lean * z`, as x + iy."""

    foot: complex
    lean: complex
    covariance: Floats  # (2, 2) square inches, at a given height
    height: float  # by the tag's apparent size
    deviation: float  # of that height


@dataclass(frozen=True)
class Reading:
    """One piece, found by its tag. `source` names the device that saw it."""

    name: str
    stance: Stance
    source: str = "camera"
    tab: Tab | None = field(default=None, compare=False, repr=False)
    sighting: Sighting | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Stranger:
    """A tag on the table that belongs to no piece of the roster. The position is the tag's own."""

    code: int | str
    x: float
    y: float


@dataclass(frozen=True)
class Scan:
    camera: Camera
    pieces: tuple[Reading, ...]
    dice: tuple[Die, ...]
    strangers: tuple[Stranger, ...]
    copies: tuple[Reading, ...] = ()  # further readings of tags that are on the table twice
    notices: tuple[Text, ...] = ()  # what the player should hear, though the readings stand
