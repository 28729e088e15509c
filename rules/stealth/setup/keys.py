"""The keys that a stealth scenario adds to a piece."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from tableumpire.board.inputs.fields import Inches, Typed, Whole, forgiving

Duty = Literal["patrol", "static"]
Unit = Literal["troops", "recon", "vehicle"]
PointNumber = Annotated[Whole, Field(ge=1, le=6)]

DEFENDERS, INFILTRATORS = "defenders", "infiltrators"
MOST_MANEUVERS = 4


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

    @property
    def patrols(self) -> bool:
        return self.sentry == "patrol" or (self.sentry is None and bool(self.route))
