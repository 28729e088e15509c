"""What is believed about the table, as against what one picture shows. All of it is immutable."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tableumpire.board.ground import Board
from tableumpire.board.pieces import Die, Piece, Stance
from tableumpire.vision.readings import Reading, Stranger
from tableumpire.vision.rolls import Roll

# The one threshold. A smaller shift is followed, but is no news until such shifts add up to this.
MOVE_INCHES, TURN_DEGREES = 0.15, 5.0

# covered: held in place under a hand or out of sight. missing: its spot is seen empty.
TrackState = Literal["seen", "covered", "missing"]
# What gave a piece its place, and its facing. A figure shows no facing, so that is taken from how he walked.
KnownBy = Literal["tag", "figure", "player"]
FacingFrom = Literal["tag", "walk", "rules", "player"]


@dataclass(frozen=True)
class MeanReading:
    """The mean of one source's readings of a piece at one place."""

    reading: Reading
    viewpoint: int = 0
    count: int = 1
    known_by: KnownBy = "tag"


@dataclass(frozen=True)
class Track:
    """A piece at its last rest."""

    name: str
    stance: Stance
    state: TrackState
    source: str = "camera"  # the one that places it best
    revision: int = 0  # rises when there is news: it is found, moved, turned, lifted, back or corrected
    known_by: KnownBy = "tag"
    facing_from: FacingFrom = "tag"
    means: Mapping[str, MeanReading] = field(default_factory=dict, compare=False)  # by source

    @property
    def is_read(self) -> bool:
        """Whether its tag is in sight."""
        return self.state == "seen" and self.known_by == "tag"


@dataclass(frozen=True)
class SettledMove:
    """`distance` is straight between the two rests; 0 for a turn on the spot."""

    name: str
    start: Stance
    end: Stance
    distance: float


@dataclass(frozen=True)
class Doubt:
    """The figure there was taken for the first of these. One name alone is a guess at an unseen piece.

    The player settles it by placing the right piece there.
    """

    names: tuple[str, ...]
    place: Stance


class DieTrack(NamedTuple):
    number: int
    die: Die
    in_doubt: bool  # another look would soon settle something


@dataclass(frozen=True)
class Beliefs:
    board: Board
    roster: tuple[Piece, ...]
    pieces: tuple[Track, ...] = ()
    dice: tuple[Die, ...] = ()
    dice_revision: int = 0  # rises when a die comes, goes, moves or shows another face
    strangers: tuple[Stranger, ...] = ()
    copies: tuple[Reading, ...] = ()  # where a piece's tag is on the table a second time
    settling: frozenset[str] = frozenset()  # pieces that are under a hand or in it, or only just put down
    doubts: tuple[Doubt, ...] = ()
    # What observers are asked to look at again: where pieces seem to have gone, and every likely die.
    arrivals: tuple[Reading, ...] = ()
    die_tracks: tuple[DieTrack, ...] = ()
    # What the last evidence changed.
    moves: tuple[SettledMove, ...] = ()
    lifted: tuple[str, ...] = ()
    rolls: tuple[Roll, ...] = ()
    roll_wanted: bool = False  # the game is waiting for one
