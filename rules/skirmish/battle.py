"""Reading and changing a game's `Battle`: who is in play, who is acting, and what is left in the cup."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from tableumpire.board.wording import Message, Text, Throw
from tableumpire.rules.engine.offers import Chance, Mark
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.skirmish.setup.forces import Unit, forces_of
from tableumpire.rules.skirmish.state import Activation, Battle
from tableumpire.rules.skirmish.words import HANDFUL

# Out of play for now, but not lost.
EMBARKED, EVADING = "embarked", "evading"
_SEEDS = 1_000_000
_NOT_BEGUN = Battle()


def battle_of(game: Game) -> Battle:
    return game.state(Battle) or _NOT_BEGUN


def activation_of(game: Game) -> Activation:
    now = battle_of(game).activation
    assert now
    return now


def change_battle(ruling: Ruling, **fields: Any) -> None:
    ruling.keep(battle_of(ruling.game).but(**fields))


def change_activation(ruling: Ruling, **fields: Any) -> None:
    change_battle(ruling, activation=activation_of(ruling.game).but(**fields))


def unit_of(game: Game, name: str) -> Unit:
    return forces_of(game.scenario).unit_of[name]


def present(game: Game, unit: Unit) -> list[str]:
    """Its pieces that are on the table."""
    return [name for name in unit.members if game.pieces[name].place]


def active_unit(game: Game) -> Unit | None:
    now = battle_of(game).activation
    return forces_of(game.scenario).unit_of.get(now.unit) if now else None


def acting(game: Game) -> list[str]:
    unit = active_unit(game)
    return present(game, unit) if unit else []


def automatic_sides(game: Game) -> tuple[str, ...]:
    defenders = battle_of(game).automatic
    return (defenders,) if defenders else forces_of(game.scenario).automatic


def is_automatic(game: Game, name: str) -> bool:
    return game.figure(name).side in automatic_sides(game)


def survives(game: Game, name: str) -> bool:
    return bool(game.pieces[name].place) or game.pieces[name].out in (EMBARKED, EVADING)


def able(game: Game, unit: Unit) -> list[str]:
    """Its pieces that are on the table, or aboard a vehicle that is."""
    aboard = battle_of(game).aboard
    return [name for name in unit.members if game.pieces[aboard.get(name, name)].place]


def ready_units(game: Game, side: str | None = None) -> list[Unit]:
    """Those that have yet to act this turn."""
    forces, acted = forces_of(game.scenario), set(battle_of(game).acted)
    sides = forces.sides if side is None else (side,)
    return [u for u in forces.units if u.side in sides and acted.isdisjoint(u.members) and able(game, u)]


def cup(game: Game) -> Counter[str | None]:
    """The chits not yet drawn, by side. None is the event chit."""
    battle = battle_of(game)
    chits: Counter[str | None] = Counter(unit.side for unit in ready_units(game))
    if battle.chit and not battle.activation:
        chits[battle.chit] -= 1
    chits[None] = int(forces_of(game.scenario).options.events and not battle.event_drawn)
    return +chits


def roll_d6s(
    ruling: Ruling,
    text: Message,
    count: int,
    name: str,
    *,
    why: Text = "",
    odds: Sequence[Chance] = (),
    marks: Sequence[Mark] = (),
) -> tuple[int, ...]:
    """That piece's owner rolls. More than a handful fall to the app, and only their seed is stored."""
    if count > HANDFUL:
        (seed,) = ruling.roll(text, [_SEEDS], by_app=True)
        return tuple(Random(seed).choices(range(1, 7), k=count))
    by_app = is_automatic(ruling.game, name)
    return ruling.roll(text, (6,) * count, piece=name, why=why, odds=odds, marks=marks, by_app=by_app)


def roll_throw(
    ruling: Ruling, text: Message, throw: Throw, name: str, *, why: Text = "", odds: Sequence[Chance] = ()
) -> int:
    """That piece's owner rolls. A fixed number needs no dice."""
    by_app = is_automatic(ruling.game, name)
    return throw.total(ruling.roll(text, throw.dice, piece=name, why=why, odds=odds, by_app=by_app))
