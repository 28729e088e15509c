"""The keys that a raid adds to a scenario and its pieces."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field, field_validator

from tableumpire.board.inputs.fields import Inches, Point, Typed, Whole, forgiving
from tableumpire.board.pieces import Die
from tableumpire.rules.scenarios.scenario import Figure
from tableumpire.rules.skirmish.setup.keys import SkirmishKeys

Duty = Literal["patrol", "static", "reserve"]
Unit = Literal["troops", "recon", "vehicle"]
PointNumber = Annotated[Whole, Field(ge=1, le=6)]

DEFENDERS, INFILTRATORS = "defenders", "infiltrators"
MOST_MANEUVERS = 4
MOST_NOISES = 100


class StealthKeys(Typed):
    sentry: Annotated[Duty, forgiving(Duty)] | None = None
    route: Annotated[tuple[PointNumber, ...], Field(max_length=100)] = ()
    next: PointNumber | None = None
    unit: Annotated[Unit, forgiving(Unit)] | None = None
    # One figure, or a pair such as 0/0. Absent: the `move` option.
    movement: Annotated[tuple[Inches, ...], Field(max_length=2)] = ()
    maneuvers: Annotated[Whole, Field(le=MOST_MANEUVERS)] = 1

    @field_validator("movement", mode="before")
    @classmethod
    def _one_figure_is_a_list_of_one(cls, given: object) -> object:
        return [given] if isinstance(given, int | float) else given


class WrittenPoint(Typed):
    number: PointNumber
    at: Point


class WrittenNoise(Typed):
    at: Point


class Markers(Typed):
    """What red and green dice mark on a real table."""

    patrol_points: Annotated[tuple[WrittenPoint, ...], Field(max_length=6)] = ()
    noises: Annotated[tuple[WrittenNoise, ...], Field(max_length=MOST_NOISES)] = ()

    def with_dice(self, dice: Sequence[Die]) -> "Markers":
        red = {die.value: (die.x, die.y) for die in dice if die.colour == "red" and die.value}
        points = {point.number: point.at for point in self.patrol_points} | red
        noises = tuple(WrittenNoise(at=(die.x, die.y)) for die in dice if die.colour == "green")
        return self.but(
            patrol_points=tuple(WrittenPoint(number=n, at=at) for n, at in sorted(points.items())),
            noises=noises[:MOST_NOISES] or self.noises,
        )


@lru_cache(maxsize=4096)
def keys_of(figure: Figure) -> StealthKeys:
    return figure.keyed(StealthKeys)


def is_patroller(figure: Figure) -> bool:
    keys = keys_of(figure)
    return keys.sentry == "patrol" or (keys.sentry is None and bool(keys.route))


@lru_cache(maxsize=4096)
def unit_of(figure: Figure) -> Unit:
    return keys_of(figure).unit or ("vehicle" if figure.keyed(SkirmishKeys).profile else "troops")
