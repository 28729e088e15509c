"""The keys that a stealth scenario adds to a piece."""

from typing import Annotated, Literal

from pydantic import Field

from board.fields import Typed, Whole, forgiving

Duty = Literal["patrol", "static"]
PointNumber = Annotated[Whole, Field(ge=1, le=6)]


class StealthKeys(Typed):
    sentry: Annotated[Duty, forgiving(Duty)] | None = None
    route: Annotated[tuple[PointNumber, ...], Field(max_length=100)] = ()
    next: PointNumber | None = None
