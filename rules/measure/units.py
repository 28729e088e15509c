"""Who belongs with whom. A model with no team is a unit of its own."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from tableumpire.board.wording import Message, Team, Text, joined, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.state import Game
from tableumpire.rules.measure.keys import profiles_of
from tableumpire.rules.scenarios.scenario import Scenario


class Unit(NamedTuple):
    name: str
    side: str
    models: tuple[str, ...]  # casualties too

    @property
    def called(self) -> Message:
        return say("unit", "{team}", Team(self.name, self.side, self.models))

    def among(self, names: Collection[str]) -> list[str]:
        return [name for name in self.models if name in names]


@by_identity
def units_of(scenario: Scenario) -> dict[str, Unit]:
    """By model. An objective marker is in none."""
    members = defaultdict(list)
    for figure in scenario.pieces:
        if profiles_of(scenario)[figure.name].objective is None:
            members[figure.team or figure.name, figure.side, figure.team is None].append(figure.name)
    units = (Unit(name, side, tuple(models)) for (name, side, _), models in members.items())
    return {model: unit for unit in units for model in unit.models}


def units_among(scenario: Scenario, names: Iterable[str]) -> list[Unit]:
    units = units_of(scenario)
    return list(dict.fromkeys(units[name] for name in names if name in units))


@by_identity
def has_units(scenario: Scenario) -> bool:
    """Whether the roster is an army's. Otherwise single figures are all that is spoken of."""
    return any(len(unit.models) > 1 for unit in units_of(scenario).values()) or any(
        any(profile.weapons.values()) for profile in profiles_of(scenario).values()
    )


def in_view(game: Game) -> list[str]:
    """The models on the table. Counts leave out the secret ones, which they would give away."""
    return [n for n in game.on_table() if n in units_of(game.scenario) and not game.pieces[n].secret]


def counted(scenario: Scenario, names: Iterable[str]) -> Text:
    """As "3 of Grunts, the Captain"."""
    counts = Counter(units_of(scenario)[name] for name in names)
    parts = (
        say("some-of", "{count} of {text}", count, unit.called) if len(unit.models) > 1 else unit.called
        for unit, count in counts.items()
    )
    return joined(parts, ", ")
