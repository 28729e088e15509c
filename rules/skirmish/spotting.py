"""Finding hidden units, and losing them again."""

from collections.abc import Sequence

from rules.offers import Mark, chance
from rules.ruling import Ruling
from rules.skirmish.battle import (
    acting,
    activation_of,
    battle_of,
    change_activation,
    change_battle,
    is_automatic,
)
from rules.skirmish.chances import Need
from rules.skirmish.field import field_of
from rules.skirmish.forces import Unit
from rules.skirmish.words import capital, count_of, listed


def keep_watch(ruling: Ruling, *, quietly: bool = False) -> None:
    """Records what each side can see now. A spotting lasts only while one of the side has sight."""
    at = field_of(ruling.game)
    spotted = {side: tuple(n for n in at.names if n in at.known(side)) for side in at.forces.sides}
    for side, names in spotted.items():
        before = set(at.battle.spotted.get(side, ()))
        _reveal(ruling, names)
        changed = [n for n in at.names if (n in before) != (n in at.known(side)) and not quietly]
        for found, verb in ((True, "can now see"), (False, "has lost sight of")):
            units = dict.fromkeys(at.forces.unit_of[n].name for n in changed if (n in names) == found)
            if units:
                ruling.log("spot", f"{capital(side)} {verb} {listed(units)}.")
    if spotted != at.battle.spotted:
        change_battle(ruling, spotted=spotted)


def mark_spotted(ruling: Ruling, side: str, names: Sequence[str]) -> None:
    spotted = battle_of(ruling.game).spotted
    change_battle(ruling, spotted={**spotted, side: tuple(dict.fromkeys([*spotted.get(side, ()), *names]))})
    _reveal(ruling, names)


def _reveal(ruling: Ruling, names: Sequence[str]) -> None:
    for name in names:
        ruling.reveal(name, f"{name} has been spotted. Put the miniature here.")


def look_about(ruling: Ruling) -> None:
    """The acting unit's free roll for each hidden unit that it has not yet looked for."""
    at, observers = field_of(ruling.game), acting(ruling.game)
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
    found = {unit: at.best_spot_need(observers, unit) for unit in hidden}
    needs = {unit: each for unit, each in found.items() if each and each[0].faces}
    rolled: dict[Unit, int] = {}
    for secret in (False, True):
        batch = {
            unit: each
            for unit, each in needs.items()
            if not each[0].certain and secret == any(at.game.pieces[n].secret for n in at.present(unit))
        }
        # Picking up dice would tell the players that something is there.
        rolled |= zip(batch, _roll(ruling, observers[0], batch, secretly=secret), strict=True)
    watcher = at.forces.unit_of[observers[0]]
    for unit, (need, why) in needs.items():
        members = at.present(unit)
        die = f"rolled {rolled[unit]}, needing {need}" if unit in rolled else "no roll is needed"
        if need.passed((rolled.get(unit, 6),)):
            mark_spotted(ruling, watcher.side, members)
            verb = "identifies" if any(map(at.among_civilians, members)) else "spots"
            ruling.log("spot", f"{watcher.name} {verb} {unit.name}: {die} ({why}).", members[0], tone="good")
        else:
            ruling.log("spot", f"{watcher.name} fails to spot {unit.name}: {die} ({why}).", members[0])
    return list(needs)


def _roll(
    ruling: Ruling, observer: str, batch: dict[Unit, tuple[Need, str]], secretly: bool
) -> Sequence[int]:
    if not batch:
        return ()
    at = field_of(ruling.game)
    lines = [f"{unit.name} on {need} ({why})" for unit, (need, why) in batch.items()]
    return ruling.roll(
        f"Roll {count_of(len(batch), 'die', 'dice')} for {at.forces.unit_of[observer].name} to spot "
        f"{listed(unit.name for unit in batch)}.",
        (6,) * len(batch),
        piece=observer,
        why=f"A hidden unit cannot be shot at. {'In order: ' * (len(batch) > 1)}{'; '.join(lines)}.",
        odds=[chance(f"Spots {unit.name}", need.chance) for unit, (need, _) in batch.items()],
        marks=[
            Mark(
                kind="line", points=(at.game.place(observer).point, at.game.place(at.present(unit)[0]).point)
            )
            for unit in batch
        ],
        by_app=secretly or is_automatic(at.game, observer),
    )
