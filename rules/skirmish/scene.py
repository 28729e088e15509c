"""What the page shows at each step of a battle."""

import math
from collections.abc import Iterator

from tableumpire.board.ranges import inches
from tableumpire.rules.engine.moves import length_moved
from tableumpire.rules.engine.offers import Mark, Notice, Scene
from tableumpire.rules.skirmish.battle import acting, active_unit, cup, ready_units
from tableumpire.rules.skirmish.fighting import melee
from tableumpire.rules.skirmish.fighting.harm import impact_mark
from tableumpire.rules.skirmish.moving import overwatch
from tableumpire.rules.skirmish.moving.movement import faults, movers, way_of
from tableumpire.rules.skirmish.moving.placing import undeployed
from tableumpire.rules.skirmish.notes import notes
from tableumpire.rules.skirmish.seeing.field import Field
from tableumpire.rules.skirmish.setup.forces import Unit
from tableumpire.rules.skirmish.state import Activation, Order
from tableumpire.rules.skirmish.turn.activation import (
    firers,
    firing_under,
    may_move,
)
from tableumpire.rules.skirmish.turn.offers import likely_units, shots
from tableumpire.rules.skirmish.turn.orders import orders
from tableumpire.rules.skirmish.turn.turns import sides_left
from tableumpire.rules.skirmish.words import capital, count_of, listed


def scene(at: Field) -> Scene:
    game, battle, unit = at.game, at.battle, active_unit(at.game)
    marks = tuple(map(impact_mark, battle.impacts))
    if game.outcome:
        return Scene(phase="Game over", headline="", marks=marks, pieces=notes(at))
    if battle.deploying:
        return Scene(phase="Deployment", headline=_deploying(at), pieces=notes(at))
    if unit and battle.activation:
        shown = _activation(at, unit, battle.activation)
    elif battle.chit:
        shown = Scene(
            phase=f"{capital(battle.chit)} chit",
            headline=_whose_go(at, battle.chit),
            notices=_cup_notices(at),
        )
    else:
        draws = sides_left(game) and cup(game)
        headline = "Draw a chit from the cup, and tap which it is." if draws else "Nobody is left to act."
        shown = Scene(phase="The cup", headline=headline, notices=_cup_notices(at))
    return shown.but(marks=(*marks, *_watchers(at), *shown.marks), pieces=notes(at))


def _deploying(at: Field) -> str:
    if waiting := undeployed(at.game):
        return f"Put the forces on the table: {count_of(len(waiting), 'piece')} to go."
    return "Set out the forces as you like, then start. Units in cover or out of sight start hidden."


def _cup_notices(at: Field) -> tuple[Notice, ...]:
    chits = [f"{count} {side}" if side else "the event chit" for side, count in cup(at.game).items()]
    text = f"Still in the cup: {listed(chits)}." if chits else "The cup is empty."
    left = Notice(text=text, tone="plain", secret=at.has_secrets())
    due = Notice(text="A random event falls on the next unit to act.")
    return (due, left) if at.battle.events_due else (left,)


def _whose_go(at: Field, side: str) -> str:
    ready, likely = ready_units(at.game, side), likely_units(at.game, side)
    if side == at.battle.automatic:
        return f"A chit for the {side}: the app plays {ready[0].name}."
    if len(likely) == 1:
        return (
            f"{capital(side)} to play: activate {likely[0].name}{', or choose another' * (len(ready) > 1)}."
        )
    return f"{capital(side)} to play: choose a unit that has not acted this turn."


def _activation(at: Field, unit: Unit, now: Activation) -> Scene:
    game = at.game
    notices = [*_hindrances(at, unit, now)]
    if now.order is None:
        headline = f"What does {unit.name} do?"
        if not orders(at):
            headline = f"{unit.name} can do nothing this turn."
        elif movers(game):
            far = max(length_moved(game, name, way_of(game, name)) for name in movers(game))
            headline = f"{unit.name} has moved {inches(far)}. Choose how it moves."
    elif movers(game):
        notices += [*(Notice(text=text, piece=name) for name, text in faults(at)), *_ahead(at, unit)]
        headline = f"When {'all of ' * (len(acting(game)) > 1)}{unit.name} is in place, confirm the move."
    else:
        headline = _under_orders(at, unit, now, now.order)
        if now.order == "dismount" and not now.moved:
            text = f"{unit.name} may stand anywhere within {inches(at.options.boarding)} of {now.transport}."
            notices.append(Notice(text=text, tone="plain", piece=acting(game)[0]))
    return Scene(
        phase=f"{capital(unit.side)}: {unit.name}",
        headline=headline,
        notices=tuple(notices),
        marks=tuple(_front_arcs(at)),
    )


def _hindrances(at: Field, unit: Unit, now: Activation) -> Iterator[Notice]:
    if "no-shot" in now.hindrances:
        yield Notice(text=f"Cyber-attack: {unit.name} may neither move nor shoot.")
    elif "no-move" in now.hindrances:
        yield Notice(text=f"A craft is overhead: {unit.name} may not move.")
    if "murk" in now.hindrances:
        yield Notice(text=f"Murk: {unit.name} shoots no further than {inches(at.options.murk_range)}.")


def _ahead(at: Field, unit: Unit) -> Iterator[Notice]:
    """What confirming the move will bring."""
    if still := [name for name in at.present(unit) if not at.game.pieces[name].move]:
        yield Notice(text=f"Not moved yet: {listed(still)}.", tone="plain", piece=still[0])
    for watcher in overwatch.watching(at.game):
        text = f"{watcher.name} is on overwatch and may fire during this move."
        yield Notice(text=text, tone="danger", piece=at.present(watcher)[0])
    for name in movers(at.game):
        for other in melee.opponents(at, name):
            yield Notice(text=f"{name} is in contact with {other}: they will fight hand to hand.", piece=name)
    in_sight = [
        enemy.name
        for enemy in at.enemies(unit.side)
        if any(
            other in at.known(unit.side) and not at.game.pieces[other].secret and at.sees(name, other)
            for other in at.present(enemy)
            for name in at.present(unit)
        )
    ]
    if in_sight:
        yield Notice(text=f"From here it sees {listed(in_sight)}.", tone="plain", piece=at.present(unit)[0])


def _under_orders(at: Field, unit: Unit, now: Activation, order: Order) -> str:
    if may_move(at.game):
        far = "to just beyond the obstacle" if order == "cross" else f"up to {inches(now.allowance)}"
        return f"Move {unit.name} {far} on the table{', or shoot first' * bool(shots(at))}."
    return (
        f"Choose a target for {unit.name}."
        if shots(at)
        else f"{unit.name} {_why_no_target(at, unit, order)}."
    )


def _why_no_target(at: Field, unit: Unit, order: Order) -> str:
    if not firers(at.game, order):
        return "has no shot left"
    over = firing_under(at.game, order).over
    enemies = [name for enemy in at.enemies(unit.side) for name in at.present(enemy)]
    seen = [n for n in enemies if any(at.sees(own, n, over) for own in at.present(unit))]
    if at.known(unit.side).intersection(seen):
        return "has no target in range that it can harm"
    hidden = any(not at.game.pieces[name].secret for name in seen)
    return "has spotted nobody to shoot at" if hidden else "has no enemy in sight"


def _front_arcs(at: Field) -> Iterator[Mark]:
    """Where each vehicle's thicker armour faces."""
    for name in at.game.on_table():
        armour = at.kits[name].armour
        if armour and armour[0] != armour[1]:
            place, reach = at.game.place(name), at.game.figure(name).base[1] / 2 + 1.5
            turns = (math.radians(place.facing + turn) for turn in range(-45, 46, 15))
            rim = [(place.x + reach * math.cos(turn), place.y + reach * math.sin(turn)) for turn in turns]
            why = "The wedge is its front."
            yield Mark(kind="area", points=(place.point, *rim), why=why, piece=name)


def _watchers(at: Field) -> Iterator[Mark]:
    for unit in at.forces.units:
        for n, name in enumerate(each for each in at.present(unit) if at.has(each, "overwatch")):
            yield Mark(
                kind="ring",
                points=(at.game.place(name).point,),
                radius=max(at.game.figure(name).base) / 2 + 0.6,
                label="" if n else "overwatch",
                tone="warning",
                piece=name,
            )
