"""What an observer, or the player, tells the tracker."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tableumpire.board.pieces import Die, Stance
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.readings import Reading, Stranger
from tableumpire.vision.rolls import Roll

PLAYER = "player"

# How the place looks where a piece was sought and its tag not read.
#   hidden: something is in the way      filled: a figure, or something laid over one, is there
#   empty: the ground shows              unknown: in view, but the picture cannot tell
Spot = Literal["hidden", "filled", "empty", "unknown"]


@dataclass(frozen=True)
class DiceLook:
    """One look for dice. The numbers are those of `Beliefs.die_tracks`."""

    found: tuple[Die, ...]
    in_view: frozenset[int] = frozenset()  # it should have found these
    changed: frozenset[int] = frozenset()  # their spots look different


class SeenFigure(NamedTuple):
    """A base with something on it. It has no name until the tracker gives it one."""

    stance: Stance
    base: float  # the width that it was sought at
    strength: float  # about 0.7 for a clear one, and under 0.4 for chance
    look: Singles  # its colours. The dot product of two is 1 if they are the same


class Departure(NamedTuple):
    name: str
    strength: float
    look: Singles
    filled: bool  # something else is there now, or he is but has turned


@dataclass
class FigureLook:
    """How the table differs from when it was last at rest."""

    complete: bool = False  # the hands have gone, and nothing is left to compare
    arrivals: list[SeenFigure] = field(default_factory=list)
    departures: list[Departure] = field(default_factory=list)
    strays: list[SeenFigure] = field(default_factory=list)  # all that has gone, whether a piece or not
    touched: set[str] = field(default_factory=set)  # a hand passed over these
    hidden: set[str] = field(default_factory=set)  # something lies on these
    unchanged: set[str] = field(default_factory=set)
    confirmed: dict[str, Stance] = field(default_factory=dict)  # there is a base where the player said


@dataclass
class Evidence:
    """What one frame showed. It need not speak of every piece."""

    source: str
    seconds: float = 0.0  # by that source's own clock
    # Counts the times that the pose was found afresh. Errors cancel between readings of one viewpoint.
    viewpoint: int = 0
    final: bool = False  # a photo of the whole table, which nothing will confirm
    blind: bool = False  # the table cannot be made out
    hands_in: bool | None = None  # None: not looked at
    readings: list[Reading] = field(default_factory=list)  # two of one name are copies of its tag
    in_hand: set[str] = field(default_factory=set)  # read, but with a hand at it
    unchanged: set[str] = field(default_factory=set)  # it looks just as it did when it was read
    spots: dict[str, Spot] = field(default_factory=dict)
    refuted: list[Reading] = field(default_factory=list)  # arrivals and copies that are not there now
    figures: FigureLook | None = None
    bound_for: dict[str, Stance] = field(default_factory=dict)  # where the rules have sent pieces
    dice: DiceLook | None = None
    roll: Roll | None = None  # a throw that has just settled
    strangers: tuple[Stranger, ...] | None = None  # all that this source knows of
    placed: dict[str, Stance | None] = field(default_factory=dict)  # on the player's word


def players_word(name: str, stance: Stance | None) -> Evidence:
    """The piece stands there, or is off the table. A tag that is in sight overrules this."""
    return Evidence(PLAYER, placed={name: stance})
