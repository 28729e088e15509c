"""What an observer, or the player, tells the tracker."""

from dataclasses import dataclass, field
from typing import Literal

from tableumpire.board.pieces import Die, Stance
from tableumpire.vision.readings import Reading, Stranger

PLAYER = "player"

# How the place looks where a piece was sought and its tag not read.
#   hidden: something is in the way      filled: a figure, or something laid over one, is there
#   empty: the ground shows              unknown: in view, with no earlier picture to compare
Spot = Literal["hidden", "filled", "empty", "unknown"]


@dataclass(frozen=True)
class DiceLook:
    """One look for dice. The numbers are those of `Beliefs.die_tracks`."""

    found: tuple[Die, ...]
    in_view: frozenset[int] = frozenset()  # it should have found these
    changed: frozenset[int] = frozenset()  # their spots look different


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
    dice: DiceLook | None = None
    strangers: tuple[Stranger, ...] | None = None  # all that this source knows of
    placed: dict[str, Stance | None] = field(default_factory=dict)  # on the player's word


def players_word(name: str, stance: Stance | None) -> Evidence:
    """The piece stands there, or is off the table. A tag in sight overrules this."""
    return Evidence(PLAYER, placed={name: stance})
