"""One unit's activation, from naming it to its end."""

import math
from dataclasses import replace

import numpy as np

from tableumpire.board.inputs.fields import Point
from tableumpire.board.ranges import within
from tableumpire.board.wording import say
from tableumpire.rules.engine.moves import GRACE, length_moved
from tableumpire.rules.engine.offers import Mark
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.skirmish.battle import (
    able,
    acting,
    activation_of,
    active_unit,
    battle_of,
    change_activation,
    change_battle,
    unit_of,
)
from tableumpire.rules.skirmish.fighting import melee
from tableumpire.rules.skirmish.fighting.chances import Pace, dice_for
from tableumpire.rules.skirmish.fighting.machines import damage_of
from tableumpire.rules.skirmish.fighting.shooting import shoot
from tableumpire.rules.skirmish.fighting.volley import Firing
from tableumpire.rules.skirmish.moving import overwatch
from tableumpire.rules.skirmish.moving.movement import faults, movers, trail_of, way_of
from tableumpire.rules.skirmish.moving.transport import embark
from tableumpire.rules.skirmish.seeing.field import Field, field_of
from tableumpire.rules.skirmish.seeing.scenery import lay_smoke
from tableumpire.rules.skirmish.seeing.spotting import look_about, mark_spotted
from tableumpire.rules.skirmish.setup.forces import Unit, forces_of
from tableumpire.rules.skirmish.setup.tables import Weapon
from tableumpire.rules.skirmish.state import Activation, Order
from tableumpire.rules.skirmish.turn.events import roll_event

_PACES: dict[Order, Pace] = {
    "stand": "still",
    "pop-up": "still",
    "fast": "fast",
    "bounce": "fast",
    "low": "fast",
}


def activate(ruling: Ruling, unit: Unit) -> None:
    """The unit is named before any event is rolled, or its owner would always offer a harmless one."""
    game = ruling.game
    for name in game.on_table():
        if game.pieces[name].move and name not in unit.members:
            ruling.confirm_move(name)
            ruling.log(
                "nudge",
                say("nudged-unnamed", "{piece} shifted out of turn. It costs nothing.", name),
                name,
                tone="warning",
            )
    for name in unit.members:
        ruling.change_status(name, drop=["moved", "sneaking", "fired", "bouncing", "overwatch"])
    battle = battle_of(game)
    activation = Activation(unit=unit.members[0])
    change_battle(ruling, activation=activation, acted=(*battle.acted, *unit.members))
    ruling.log(
        "activation", say("activated", "{team} ({text}) is activated.", unit, unit.side), able(game, unit)[0]
    )
    while battle_of(ruling.game).events_due and able(ruling.game, unit):
        change_battle(ruling, events_due=battle_of(ruling.game).events_due - 1)
        roll_event(ruling, unit)
    look_about(ruling)


def firing_under(game: Game, order: Order) -> Firing:
    murk = "murk" in activation_of(game).hindrances
    return Firing(
        pace=_PACES.get(order, "slow"),
        standing=order == "stand",
        over=order in ("bounce", "pop-up"),
        penalty=int(order == "pop-up"),
        reach=forces_of(game.scenario).options.murk_range if murk else None,
    )


def usable_weapons(game: Game, name: str, order: Order) -> list[Weapon]:
    forces, now, lost = forces_of(game.scenario), activation_of(game), damage_of(game, name).weapons_lost
    if name in now.fired or "no-shot" in now.hindrances:
        return []
    kit, pace = forces.kits[name], _PACES.get(order, "slow")
    return [w for n, w in enumerate(kit.weapons) if n not in lost and dice_for(w, kit, pace, forces.options)]


def firers(game: Game, order: Order) -> list[str]:
    """The acting pieces that still have a shot under that order."""
    return [name for name in acting(game) if usable_weapons(game, name, order)]


def may_move(game: Game) -> bool:
    """Also after Confirm, while some of a team have not moved."""
    now = activation_of(game)
    return (not now.moved or bool(unmoved(game))) and (now.allowance > 0 or now.order == "cross")


def unmoved(game: Game) -> list[str]:
    """Those that a confirmed move has left behind."""
    gone = activation_of(game).gone
    return [name for name in acting(game) if gone and name not in gone]


def is_spent(game: Game) -> bool:
    """Nothing is left for the acting unit to do."""
    unit, now = active_unit(game), activation_of(game)
    if unit is None or not able(game, unit):
        return True
    if movers(game) or now.order is None:
        return False
    return not may_move(game) and not firers(game, now.order)


def fire_at(ruling: Ruling, target: str, prefer: str | None = None) -> None:
    order = activation_of(ruling.game).order
    assert order
    firing = replace(firing_under(ruling.game, order), prefer=prefer)
    if shoot(ruling, firers(ruling.game, order), unit_of(ruling.game, target), firing):
        change_activation(ruling, fired=unit_of(ruling.game, activation_of(ruling.game).unit).members)


def smoke_reaches(game: Game) -> dict[str, float]:
    """The acting pieces that can lay smoke, and how far."""
    order = activation_of(game).order
    murk = (firing_under(game, order).reach if order else None) or math.inf
    return {
        name: min(weapon.range or math.inf, murk)
        for name in acting(game)
        for weapon in (usable_weapons(game, name, order) if order else ())
        if weapon.smoke
    }


def throw_smoke(ruling: Ruling, point: Point) -> None:
    """The nearest figure lays it, in place of his shot."""
    game, reaches = ruling.game, smoke_reaches(ruling.game)
    gaps = {name: math.dist(game.place(name).point, point) - game.figure(name).radius for name in reaches}
    name = min(reaches, key=lambda each: gaps[each] - reaches[each])
    if not within(gaps[name], reaches[name] + GRACE):
        text = say(
            "smoke-too-far",
            "That is {length} from {piece}, whose smoke reaches {length}.",
            gaps[name],
            name,
            reaches[name],
        )
        if not ruling.agree(
            text, "Lay it anyway", "Cancel", piece=name, marks=[Mark(kind="spot", points=(point,))]
        ):
            return
    last = lay_smoke(ruling, point)
    ruling.change_status(name, add=["fired"])
    change_activation(ruling, fired=(*activation_of(game).fired, name))
    text = say(
        "lays-smoke", "{piece} lays smoke, which blocks sight until the end of turn {count}.", name, last
    )
    ruling.log("smoke", text, name, path=(game.place(name).point, point))


def confirm_moves(ruling: Ruling) -> None:
    """Overwatch may interrupt the move; then come fights for those in contact, and a fresh look round."""
    moved = movers(ruling.game)
    if not moved:
        return
    for name, text in faults(field_of(ruling.game)):
        ruling.log("warning", text, name, tone="warning")
    for name in (each for each in moved if "prone" in ruling.game.pieces[each].status):
        ruling.change_status(name, drop=["prone"])
    overwatch.interrupt(ruling)
    _notice_on_the_way(ruling)
    for name in movers(ruling.game):
        way, kit = way_of(ruling.game, name), forces_of(ruling.game.scenario).kits[name]
        length = length_moved(ruling.game, name, way)
        ruling.confirm_move(name)
        now = activation_of(ruling.game)
        change_activation(ruling, gone={**now.gone, name: now.gone.get(name, 0) + length})
        verb = "bounced" if now.order == "bounce" else "moved"
        ruling.log("move", say("unit-moved", "{piece} {text} {length}.", name, verb, length), name, path=way)
        if kit.kind == "vehicle" and not kit.airborne:
            driven = battle_of(ruling.game).last_driven
            change_battle(ruling, last_driven={**driven, ruling.game.figure(name).side: name})
    change_activation(ruling, moved=True)
    melee.fight_all(ruling, moved)
    look_about(ruling)


def _notice_on_the_way(ruling: Ruling) -> None:
    """A unit that crosses open ground into cover is not hidden from those who watched it get there."""
    at, team = field_of(ruling.game), acting(ruling.game)
    if not team:
        return
    for side in (each for each in at.forces.sides if each != at.game.figure(team[0]).side):
        watchers = at.game.on_table(side)
        if team[0] in at.known(side) or not any(at.sees(w, name) for w in watchers for name in team):
            continue
        trail = trail_of(at.game)
        seen, cover, _ = trail.exposure(watchers)
        watched_since = np.flip(np.logical_and.accumulate(np.flip(seen.any((0, 2)))))
        in_the_open = np.flatnonzero((seen & (cover == 0)).any((0, 2)) & watched_since).tolist()
        # Clutter or a crowd may hide it even there, so the full rule is asked at three of those moments.
        samples = {in_the_open[n] for n in (0, len(in_the_open) // 2, -1) if in_the_open}
        if any(team[0] in Field(trail.game_at(moment)).known(side) for moment in sorted(samples)):
            mark_spotted(ruling, side, team)


def finish(ruling: Ruling) -> None:
    confirm_moves(ruling)
    team, now = acting(ruling.game), activation_of(ruling.game)
    for name in team:
        ruling.confirm_move(name)
    if team and now.order == "board" and now.transport in ruling.game.on_table():
        embark(ruling, team, now.transport)
    change_battle(ruling, activation=None, chit=None)
