"""What is believed about the table, as against what one picture shows."""

from dataclasses import dataclass
from typing import Literal

from tableumpire.board.pieces import Die, Stance
from tableumpire.calibration.camera import Camera
from tableumpire.vision.readings import Stranger

# covered: held in place under a hand or out of sight. missing: its spot is seen empty.
TrackState = Literal["seen", "covered", "missing"]


@dataclass(frozen=True)
class Track:
    """A piece at its last rest."""

    name: str
    stance: Stance
    state: TrackState
    source: str = "camera"


@dataclass(frozen=True)
class Move:
    """A move that has settled. `distance` is straight between the two rests; 0 for a turn on the spot."""

    name: str
    start: Stance
    end: Stance
    distance: float


@dataclass(frozen=True)
class Tracked:
    """The tracker's beliefs after one frame."""

    camera: Camera | None  # None until the anchor cards have been found
    pieces: tuple[Track, ...] = ()
    dice: tuple[Die, ...] = ()
    moves: tuple[Move, ...] = ()  # those that settled on this frame
    strangers: tuple[Stranger, ...] = ()
    trouble: str | None = None  # why the table cannot be read just now, with the cure
    lifted: tuple[str, ...] = ()  # the pieces that became missing on this frame
