"""What was detected in one picture."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tableumpire.board.pieces import Die, Stance
from tableumpire.calibration.camera import Camera

Image = NDArray[np.uint8]  # (height, width, 3), blue first


@dataclass(frozen=True)
class Reading:
    """One piece, found by its tag. `source` names the device that saw it."""

    name: str
    stance: Stance
    source: str = "camera"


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
