"""What the page shows at each step of a battle."""

import math
from collections.abc import Iterator

from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.moves import length_moved
from tableumpire.rules.engine.offers import Mark, Notice, Scene
from tableumpire.rules.skirmish import objectives
from tableumpire.rules.skirmish.battle import (
    acting,
    activation_of,
    active_unit,
    automatic_sides,
    cup,
    ready_units,
)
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
    unmoved,
)
from tableumpire.rules.skirmish.turn.offers import likely_units, shots
from tableumpire.rules.skirmish.turn.orders import orders
from tableumpire.rules.skirmish.turn.turns import sides_left


def scene(at: Field) -> Scene:
    game, battle, unit = at.game, at.battle, active_unit(at.game)
    marks = (*objectives.marks(game), *map(impact_mark, battle.impacts))
    if game.outcome:
        return Scene(phase="Game over", headline="", marks=marks, pieces=notes(at))
    if battle.deploying:
        return Scene(
            phase="Deployment", headline=_deploying(at), notices=_terms(at), marks=marks, pieces=notes(at)
        )
    if unit and unit.side in automatic_sides(game):
        shown = _automatic(at, unit)
    elif unit and battle.activation:
        shown = _activation(at, unit, battle.activation)
    elif battle.chit:
        shown = Scene(
            phase=say("sides-chit", "{Text} chit", battle.chit),
            headline=_whose_go(at, battle.chit),
            notices=_cup_notices(at),
        )
    else:
        draws = sides_left(game) and cup(game)
        headline = "Draw a chit from the cup, and tap which it is." if draws else "Nobody is left to act."
        shown = Scene(phase="The cup", headline=headline, notices=_cup_notices(at))
    notices = (*shown.notices, *(() if unit else objectives.notices(game)))
    return shown.but(marks=(*marks, *_watchers(at), *shown.marks), notices=notices, pieces=notes(at))


def _terms(at: Field) -> tuple[Notice, ...]:
    played = [say("app-plays", "The app plays {texts}.", at.forces.automatic)] * bool(at.forces.automatic)
    return tuple(Notice(text=text, tone="plain") for text in (*played, *objectives.terms(at.game)))


def _automatic(at: Field, unit: Unit) -> Scene:
    return Scene(
        phase=say("side-and-unit", "{Text}: {team}", unit.side, unit),
        headline=say("automatic-goes-on", "{team} has more to do. Go on when it is in place.", unit),
        marks=tuple(_front_arcs(at)),
    )


def _deploying(at: Field) -> Text:
    if waiting := undeployed(at.game):
        return say("deploy-forces", "Put the forces on the table: {count:piece} to go.", len(waiting))
    return "Set out the forces as you like, then start. Units in cover or out of sight start hidden."


def _cup_notices(at: Field) -> tuple[Notice, ...]:
    chits = [
        say("chits-of-side", "{count} {text}", count, side) if side else "the event chit"
        for side, count in cup(at.game).items()
    ]
    text = say("in-the-cup", "Still in the cup: {texts}.", tuple(chits)) if chits else "The cup is empty."
    left = Notice(text=text, tone="plain", secret=at.has_secrets())
    due = Notice(text="A random event falls on the next unit to act.")
    return (due, left) if at.battle.events_due else (left,)


def _whose_go(at: Field, side: str) -> Text:
    ready, likely = ready_units(at.game, side), likely_units(at.game, side)
    if side in automatic_sides(at.game):
        return say("automatic-side", "A chit for {text}: the app picks a unit and plays it.", side)
    if len(likely) == 1:
        return say(
            "activate-this",
            "{Text} to play: activate {team}{text}.",
            side,
            likely[0],
            ", or choose another" * (len(ready) > 1),
        )
    return say("choose-unit", "{Text} to play: choose a unit that has not acted this turn.", side)


def _activation(at: Field, unit: Unit, now: Activation) -> Scene:
    game = at.game
    notices = [*_hindrances(at, unit, now)]
    if now.order is None:
        headline: Text = say("choose-order", "What does {team} do?", unit)
        if not orders(at):
            headline = say("no-orders", "{team} can do nothing this turn.", unit)
        elif movers(game):
            far = max(length_moved(game, name, way_of(game, name)) for name in movers(game))
            headline = say("choose-pace", "{team} has moved {length}. Choose how it moves.", unit, far)
    elif movers(game):
        notices += [*(Notice(text=text, piece=name) for name, text in faults(at)), *_ahead(at, unit)]
        headline = say(
            "confirm-when-placed",
            "When {text}{team} is in place, confirm the move.",
            "all of " * (len(acting(game)) > 1),
            unit,
        )
    else:
        headline = _under_orders(at, unit, now, now.order)
        if now.order == "dismount" and not now.moved:
            text = say(
                "may-dismount",
                "{team} may stand anywhere within {length} of {piece}.",
                unit,
                at.options.boarding,
                now.transport,
            )
            notices.append(Notice(text=text, tone="plain", piece=acting(game)[0]))
    return Scene(
        phase=say("side-and-unit", "{Text}: {team}", unit.side, unit),
        headline=headline,
        notices=tuple(notices),
        marks=tuple(_front_arcs(at)),
    )


def _hindrances(at: Field, unit: Unit, now: Activation) -> Iterator[Notice]:
    if "no-shot" in now.hindrances:
        yield Notice(text=say("cyber-attack", "Cyber-attack: {team} may neither move nor shoot.", unit))
    elif "no-move" in now.hindrances:
        yield Notice(text=say("craft-overhead", "A craft is overhead: {team} may not move.", unit))
    if "murk" in now.hindrances:
        yield Notice(
            text=say("murk", "Murk: {team} shoots no further than {length}.", unit, at.options.murk_range)
        )


def _ahead(at: Field, unit: Unit) -> Iterator[Notice]:
    """What confirming the move will bring."""
    gone = activation_of(at.game).gone
    if still := [name for name in at.present(unit) if not (at.game.pieces[name].move or name in gone)]:
        yield Notice(
            text=say("not-moved-yet", "Not moved yet: {pieces}.", tuple(still)), tone="plain", piece=still[0]
        )
    for watcher in overwatch.watching(at.game):
        text = say("overwatch-ahead", "{team} is on overwatch and may fire during this move.", watcher)
        yield Notice(text=text, tone="danger", piece=at.present(watcher)[0])
    for name in movers(at.game):
        for other in melee.opponents(at, name):
            yield Notice(
                text=say(
                    "fight-ahead",
                    "{piece} is in contact with {piece}: they will fight hand to hand.",
                    name,
                    other,
                ),
                piece=name,
            )
    in_sight = [
        enemy
        for enemy in at.enemies(unit.side)
        if any(
            other in at.known(unit.side) and not at.game.pieces[other].secret and at.sees(name, other)
            for other in at.present(enemy)
            for name in at.present(unit)
        )
    ]
    if in_sight:
        yield Notice(
            text=say("sees-from-here", "From here it sees {teams}.", tuple(in_sight)),
            tone="plain",
            piece=at.present(unit)[0],
        )


def _under_orders(at: Field, unit: Unit, now: Activation, order: Order) -> Text:
    if may_move(at.game) and now.moved:
        return say(
            "rest-may-move",
            "{pieces} may still move{text}.",
            tuple(unmoved(at.game)),
            ", or shoot now" * bool(shots(at)),
        )
    if may_move(at.game):
        far = (
            "to just beyond the obstacle"
            if order == "cross"
            else say("up-to", "up to {length}", now.allowance)
        )
        return say(
            "move-now",
            "Move {team} {text} on the table{text}.",
            unit,
            far,
            ", or shoot first" * bool(shots(at)),
        )
    return (
        say("choose-target", "Choose a target for {team}.", unit)
        if shots(at)
        else say("no-target", "{team} {text}.", unit, _why_no_target(at, unit, order))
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
