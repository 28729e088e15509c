"""Finding hidden units, and losing them again."""

from collections.abc import Sequence

from tableumpire.board.wording import say
from tableumpire.rules.engine.offers import Mark, chance
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.skirmish.battle import (
    acting,
    activation_of,
    automatic_sides,
    battle_of,
    change_activation,
    change_battle,
    is_automatic,
    unit_of,
)
from tableumpire.rules.skirmish.seeing.field import Look, field_of
from tableumpire.rules.skirmish.setup.forces import Unit


def keep_watch(ruling: Ruling, *, quietly: bool = False) -> None:
    """Records what each side can see now. A spotting lasts only while one of the side has sight."""
    at = field_of(ruling.game)
    spotted = {side: tuple(filter(at.known(side).__contains__, at.names)) for side in at.forces.sides}
    for side, names in spotted.items():
        before = set(at.battle.spotted.get(side, ()))
        _reveal(ruling, names)
        if before == set(names):
            continue
        changed = [n for n in at.names if (n in before) != (n in names) and not quietly]
        # Such a line could come from a secret piece's eyes.
        secret = any(at.game.pieces[name].secret for name in at.game.on_table(side))
        for found, verb in ((True, "can now see"), (False, "can no longer see")):
            units = dict.fromkeys(at.forces.unit_of[n] for n in changed if (n in names) == found)
            if units:
                ruling.log(
                    "spot",
                    say("watch-changes", "{Text} {text} {teams}.", side, verb, tuple(units)),
                    secret=secret,
                )
    if spotted != at.battle.spotted:
        change_battle(ruling, spotted=spotted)
    for side in automatic_sides(at.game):
        _remember(ruling, side, spotted.get(side, ()))


def _remember(ruling: Ruling, side: str, names: Sequence[str]) -> None:
    last_seen = battle_of(ruling.game).last_seen
    places = last_seen.get(side, {}) | {name: ruling.game.place(name) for name in names}
    if places != last_seen.get(side, {}):
        change_battle(ruling, last_seen={**last_seen, side: places})


def mark_spotted(ruling: Ruling, side: str, names: Sequence[str]) -> None:
    spotted = battle_of(ruling.game).spotted
    change_battle(ruling, spotted={**spotted, side: tuple(dict.fromkeys([*spotted.get(side, ()), *names]))})
    _reveal(ruling, names)


def _reveal(ruling: Ruling, names: Sequence[str]) -> None:
    for name in names:
        ruling.reveal(
            name, say("spotted-put-here", "{piece} has been spotted. Put the miniature here.", name)
        )


def look_about(ruling: Ruling) -> None:
    """The acting unit's free roll for each hidden unit that it has not yet looked for.

    It waits while a move is provisional.
    """
    observers = acting(ruling.game)
    if any(ruling.game.pieces[name].move for name in observers):
        return
    keep_watch(ruling)
    at = field_of(ruling.game)
    if not observers:
        return
    side, tried = at.game.figure(observers[0]).side, activation_of(at.game).looked_for
    hidden = [
        unit
        for unit in at.enemies(side)
        if at.present(unit)[0] not in at.known(side) and set(tried).isdisjoint(unit.members)
    ]
    if looked_for := try_to_spot(ruling, observers, hidden):
        change_activation(ruling, looked_for=(*tried, *(unit.members[0] for unit in looked_for)))


def try_to_spot(ruling: Ruling, observers: Sequence[str], hidden: Sequence[Unit]) -> list[Unit]:
    """Gives the units that it had a chance of spotting."""
    at = field_of(ruling.game)
    found = {unit: at.best_look(observers, unit) for unit in hidden}
    looks = {unit: look for unit, look in found.items() if look and look.need.faces}
    secret = {unit for unit in looks if at.game.pieces[looks[unit].target].secret}
    rolled: dict[Unit, int] = {}
    for secretly in (False, True):
        batch = {u: look for u, look in looks.items() if not look.need.certain and secretly == (u in secret)}
        # Picking up dice would tell the players that something is there.
        rolled |= zip(batch, _roll(ruling, observers[0], batch, secretly=secretly), strict=True)
    watcher = at.forces.unit_of[observers[0]]
    for unit, (need, why, observer, target) in looks.items():
        members, passed = at.present(unit), need.passed((rolled.get(unit, 6),))
        if passed:
            mark_spotted(ruling, watcher.side, members)
        verb = "identifies" if any(map(at.among_civilians, members)) else "spots"
        die = (
            say("rolled-needing", "rolled {count}, needing {text}", rolled[unit], str(need))
            if unit in rolled
            else "no roll is needed"
        )
        ruling.log(
            "spot",
            say(
                "spotting",
                "{team} {text} {team}: {text}{text}.",
                watcher,
                verb if passed else "fails to spot",
                unit,
                die,
                _made_up(why),
            ),
            target,
            tone="good" if passed else "plain",
            secret=at.game.pieces[observer].secret,
        )
    return list(looks)


def _made_up(why: str) -> str:
    """With no modifiers, it would only repeat the number."""
    return f" ({why})" if "," in why else ""


def _roll(ruling: Ruling, observer: str, batch: dict[Unit, Look], *, secretly: bool) -> Sequence[int]:
    if not batch:
        return ()
    game = ruling.game
    lines = [
        say("spots-on", "{team} on {text}{text}", unit, str(look.need), _made_up(look.why))
        for unit, look in batch.items()
    ]
    return ruling.roll(
        say(
            "roll-to-spot",
            "Roll {count:die/dice} for {team} to spot {teams}.",
            len(batch),
            unit_of(game, observer),
            tuple(batch),
        ),
        (6,) * len(batch),
        piece=observer,
        why=say(
            "why-spot",
            "A hidden unit cannot be shot at until it is spotted. The roll is free. {text}{texts:; }.",
            "In order: " * (len(batch) > 1),
            tuple(lines),
        ),
        odds=[
            chance(say("spots-unit", "Spots {team}", unit), look.need.chance) for unit, look in batch.items()
        ],
        marks=[
            Mark(kind="line", points=(game.place(look.observer).point, game.place(look.target).point))
            for look in batch.values()
        ],
        by_app=secretly or is_automatic(game, observer),
    )
