"""The keys that a skirmish adds to a piece."""

from typing import Annotated

from pydantic import Field

from tableumpire.board.inputs.fields import Name, Slug, Typed, Whole


class SkirmishKeys(Typed):
    suit: Slug | None = None
    training: Slug | None = None
    weapons: Annotated[tuple[Slug, ...], Field(max_length=20)] = ()
    team: Name | None = None
    profile: Slug | None = None
    figures: Annotated[Whole, Field(ge=1, le=100)] = 1
