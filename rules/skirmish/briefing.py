"""What an automatic side is told to do, besides fighting whoever it has spotted."""

from typing import Literal, NamedTuple

from tableumpire.board.inputs.fields import Point
from tableumpire.board.paths import Way
from tableumpire.board.pieces import Stance
from tableumpire.board.wording import Message, Text


class Goal(NamedTuple):
    """A place to go to. It must come from nothing but what the side may know.

    hold: a unit stays within `radius` of it, in the best cover there, whatever else it sees.
    search: a unit goes there while the side has spotted nobody for it to fight.
    fight: a unit closes on it until it has a good shot.
    """

    kind: Literal["hold", "search", "fight"]
    at: Point
    what: Text  # ends a reason: "the store", "where Fox was last seen"
    radius: float = 3.0
    by: str | None = None  # a piece whose unit it is for; otherwise units share the goals out by distance


class March(NamedTuple):
    """A move that the game in play has chosen for one piece."""

    way: Way  # one point if he stays
    to: Stance
    why: Message


class Briefing(NamedTuple):
    """With nowhere to search, a side goes where it last saw the enemy, and then sweeps the table."""

    goals: tuple[Goal, ...] = ()
    caution: float = 1.0  # how much a loss of its own counts against one of the enemy's
