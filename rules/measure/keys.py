"""The keys that a player's own game adds to a scenario and its pieces."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from pydantic import ConfigDict, Field, field_validator

from tableumpire.board.inputs.fields import Inches, Name, Point, Typed, Whole
from tableumpire.board.inputs.spelling import slug
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.measure.options import options_of
from tableumpire.rules.scenarios.scenario import Scenario, WordsOrText


class ModelKeys(Typed):
    move: Inches | None = None  # absent: the `move` option
    wounds: Annotated[Whole, Field(ge=1, le=1000)] = 1
    weapons: Annotated[tuple[Name, ...], Field(max_length=50), WordsOrText] = ()
    # A radius, which makes the piece an objective marker. So the camera can follow one by its tag.
    objective: Inches | None = None


class Weapon(Typed):
    # A weapon may have the rest of its profile, for the players or for another ruleset.
    model_config = ConfigDict(extra="allow")

    range: Inches | None = None


class Zone(Typed):
    side: Name
    outline: Annotated[tuple[Point, ...], Field(min_length=3, max_length=100)]


class Battlefield(Typed):
    weapons: dict[str, Weapon] = Field(default_factory=dict)
    zones: Annotated[tuple[Zone, ...], Field(max_length=20)] = ()

    @field_validator("weapons", mode="before")
    @classmethod
    def _a_range_alone_will_do(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {
            name: {slug(k) if slug(k) == "range" else k: v for k, v in each.items()}
            if isinstance(each, dict)
            else {"range": each}
            for name, each in given.items()
        }


class Profile(NamedTuple):
    move: float
    wounds: int
    weapons: Mapping[str, float | None]  # ranges, by the names that [weapons] has; None where it has none
    objective: float | None


@by_identity
def battlefield_of(scenario: Scenario) -> Battlefield:
    return scenario.keyed(Battlefield)


@by_identity
def profiles_of(scenario: Scenario) -> dict[str, Profile]:
    """By piece."""
    listed = {slug(name): (name, each.range) for name, each in battlefield_of(scenario).weapons.items()}
    usual, profiles = options_of(scenario).move, {}
    for figure in scenario.pieces:
        keys = figure.keyed(ModelKeys)
        weapons = dict(listed.get(slug(name), (name, None)) for name in keys.weapons)
        move = usual if keys.move is None else keys.move
        profiles[figure.name] = Profile(move, keys.wounds, weapons, keys.objective)
    return profiles


def ranges_of(scenario: Scenario, name: str) -> tuple[float, ...]:
    """Those of his weapons or, if none has one given, the game's usual rings."""
    given = {reach for reach in profiles_of(scenario)[name].weapons.values() if reach is not None}
    return tuple(sorted(given - {0})) if given else options_of(scenario).rings
