"""What the defenders keep from turn to turn."""

from typing import Annotated, Literal

from pydantic import Field

from tableumpire.board.inputs.fields import Point, Record

Clue = Literal["in sight", "seen", "heard", "alarm", "hunch"]
Chance = Annotated[float, Field(ge=0, le=1)]
Base64 = Annotated[str, Field(pattern=r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$")]


class Trail(Record):
    """One raider, or one sign that there is one, and where he could be by now."""

    piece: str | None = None
    clue: Clue
    at: Point
    z: float = 0
    turn: int  # of the clue
    prized: bool = False  # he was seen to be the one who must get away
    real: Chance = 1  # the chance that there is such a raider; if so:
    still: Chance = 1  # the chance that he is at that very spot
    elsewhere: Base64 = ""  # how the rest is shared among the grid's cells; empty until it has spread


class Hunt(Record):
    trails: tuple[Trail, ...] = ()
    turn: int = 0  # when the trails last spread
    eyes: tuple[tuple[float, float, float], ...] = ()  # where they last looked from
    posts: dict[str, Point] = Field(default_factory=dict)  # where each stood at the alarm
    given_up: tuple[str, ...] = ()  # objectives where they know that the raiders have done their work
