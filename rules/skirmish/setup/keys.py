"""The keys that a skirmish adds to a scenario and its pieces."""

from typing import Annotated

from pydantic import Field

from tableumpire.board.inputs.fields import Slug, Typed
from tableumpire.rules.scenarios.scenario import Data, WordsOrText


class SkirmishKeys(Typed):
    suit: Slug | None = None
    training: Slug | None = None
    weapons: Annotated[tuple[Slug, ...], Field(max_length=20), WordsOrText] = ()
    profile: Slug | None = None


class SkirmishData(Typed):
    """Changes and additions to `data.toml`, which `tables_of` checks."""

    suits: Data = Field(default_factory=dict)
    training: Data = Field(default_factory=dict)
    weapons: Data = Field(default_factory=dict)
    profiles: Data = Field(default_factory=dict)
