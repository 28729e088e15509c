"""What the page shows at each step of a battle. Each step has one primary action."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from tableumpire.board.paths import length_of
from tableumpire.board.ranges import inches
from tableumpire.rules.engine.offers import Action, Mark, Notice, Option, Scene, chance
from tableumpire.rules.skirmish.battle import able, acting, active_unit, cup, ready_units
from tableumpire.rules.skirmish.fighting import melee
from tableumpire.rules.skirmish.fighting.harm import impact_mark
from tableumpire.rules.skirmish.fighting.shooting import endangered, gap_to, targets
from tableumpire.rules.skirmish.fighting.volley import Firing, Volley, plan, volley_odds
from tableumpire.rules.skirmish.moving import overwatch
from tableumpire.rules.skirmish.moving.movement import faults, movers, way_of
from tableumpire.rules.skirmish.moving.placing import undeployed
from tableumpire.rules.skirmish.moving.transport import transports
from tableumpire.rules.skirmish.notes import notes
from tableumpire.rules.skirmish.seeing.field import Field
from tableumpire.rules.skirmish.setup.forces import Unit
from tableumpire.rules.skirmish.state import Activation, Order
from tableumpire.rules.skirmish.turn.activation import (
    firers,
    firing_under,
    may_move,
    smoke_reaches,
    usable_weapons,
)
from tableumpire.rules.skirmish.turn.orders import orders
from tableumpire.rules.skirmish.turn.turns import sides_left
from tableumpire.rules.skirmish.words import capital, count_of, listed


def scene(at: Field) -> Scene:
    game, battle, unit = at.game, at.battle, active_unit(at.game)
    marks = tuple(map(impact_mark, battle.impacts))
    if game.outcome:
        return Scene(phase="Game over", headline=game.outcome, marks=marks, pieces=notes(at, ()))
    if battle.deploying or game.battle is None:
        return _deployment(at)
    if unit and battle.activation:
        shown = _activation(at, unit, battle.activation)
    else:
        shown = _chit(at, battle.chit) if battle.chit else _cup(at)
    left = [] if battle.automatic else sides_left(game)
    concessions = [
        Action(id=f"concede:{side}", label=f"{capital(side)} concedes", minor=True) for side in left
    ]
    marks = (*marks, *_watchers(at), *shown.marks)
    return shown.but(actions=(*shown.actions, *concessions * (len(left) > 1)), marks=marks)


def _first_is_primary(actions: list[Action]) -> tuple[Action, ...]:
    return actions[0].but(primary=True), *actions[1:]


def _deployment(at: Field) -> Scene:
    game, waiting = at.game, undeployed(at.game)
    actions = [Action(id="start", label="Start the battle")]
    headline = "Set out the forces as you like, then start. Units in cover or out of sight start hidden."
    if waiting:
        headline = f"Put the forces on the table: {count_of(len(waiting), 'piece')} to go."
        line_up = Action(id="line-up", label="Set out the rest for me", why="Each side along its own edge.")
        actions = [*actions, line_up] if len(sides_left(game)) == len(at.forces.sides) else [line_up]
    for unit in at.forces.units if any(kit.carries for kit in at.kits.values()) else ():
        team = [name for name in unit.members if not game.pieces[name].out]
        if seats := tuple(transports(at, team, anywhere=True)):
            actions += [
                Action(id="start-aboard", label="Start aboard", piece=name, needs="target", targets=seats)
                for name in team
            ]
    for vehicle in dict.fromkeys(at.battle.aboard.values()):
        actions.append(Action(id="unload", label="Start with no passengers", piece=vehicle))
    return Scene(
        phase="Deployment", headline=headline, actions=_first_is_primary(actions), pieces=notes(at, ())
    )


def _cup_notices(at: Field) -> tuple[Notice, ...]:
    chits = [f"{count} {side}" if side else "the event chit" for side, count in cup(at.game).items()]
    text = f"Still in the cup: {listed(chits)}." if chits else "The cup is empty."
    left = Notice(text=text, tone="plain", secret=at.has_secrets())
    due = Notice(text="A random event falls on the next unit to act.")
    return (due, left) if at.battle.events_due else (left,)


def _cup(at: Field) -> Scene:
    """The players draw from a cup of their own."""
    chits = cup(at.game) if sides_left(at.game) else Counter()
    actions = [
        Action(
            id=f"chit:{side or ''}",
            label=capital(side or "event"),
            odds=(chance("Chance", Fraction(count, chits.total())),),
            asks="Which chit is it?",
            primary=True,
        )
        for side, count in chits.items()
    ]
    return Scene(
        phase="The cup",
        headline="Draw a chit from the cup, and tap which it is." if chits else "Nobody is left to act.",
        actions=tuple(actions),
        notices=_cup_notices(at),
        pieces=notes(at, ()),
    )


def _chit(at: Field, side: str) -> Scene:
    game, ready = at.game, ready_units(at.game, side)
    shown = Scene(phase=f"{capital(side)} chit", headline="", notices=_cup_notices(at))
    if side == at.battle.automatic:
        play = Action(id="play", label=f"Play {ready[0].name}", primary=True)
        headline = f"A chit for the {side}: the app plays {ready[0].name}."
        return shown.but(headline=headline, actions=(play,), pieces=notes(at, ()))
    pieces = [name for unit in ready for name in able(game, unit)]
    likely = [unit for unit in ready if any(game.pieces[name].move for name in unit.members)] or ready
    choices = tuple(
        Option(id=(team := able(game, unit))[0], label=unit.name, why=_strength(at, team)) for unit in likely
    )
    if len(likely) == 1:
        first = Action(id=f"activate:{choices[0].id}", label=f"Activate {likely[0].name}")
        headline = (
            f"{capital(side)} to play: activate {likely[0].name}{', or choose another' * (len(ready) > 1)}."
        )
    else:
        first = Action(id="activate", label="Activate a unit", needs="target", targets=choices)
        headline = f"{capital(side)} to play: choose a unit that has not acted this turn."
    by_piece = [
        Action(id="activate", label=f"Activate {at.forces.unit_of[name].name}", piece=name)
        for name in (pieces if len(ready) > 1 else ())
    ]
    return shown.but(
        headline=headline, actions=_first_is_primary([first, *by_piece]), pieces=notes(at, pieces)
    )


def _strength(at: Field, team: list[str]) -> str:
    kit, vehicle = at.kits[team[0]], at.battle.aboard.get(team[0])
    figures = sum(at.game.pieces[name].figures for name in team)
    return f"{f'{figures} × ' * (figures > 1)}{kit.label}{f', aboard {vehicle}' if vehicle else ''}"


def _activation(at: Field, unit: Unit, now: Activation) -> Scene:
    game = at.game
    notices = [*_hindrances(at, unit, now)]
    if now.order is None:
        headline, actions = f"What does {unit.name} do?", orders(at, unit)
        if not actions:
            headline = f"{unit.name} can do nothing this turn."
        elif movers(game):
            far = max(length_of(way_of(game, name)) for name in movers(game))
            headline = f"{unit.name} has moved {inches(far)}. Choose how it moves."
        actions.append(_end("Do nothing" if acting(game) else "Stay aboard"))
    elif movers(game):
        wrong = [Notice(text=text, piece=name) for name, text in faults(at)]
        notices += [*wrong, *_ahead(at, unit)]
        headline = f"When {'all of ' * (len(acting(game)) > 1)}{unit.name} is in place, confirm the move."
        actions = [Action(id="confirm", label="Confirm anyway" if wrong else "Confirm the move")]
    else:
        headline, actions = _under_orders(at, unit, now, now.order)
        if now.order == "dismount" and not now.moved:
            text = f"{unit.name} may stand anywhere within {inches(at.options.boarding)} of {now.transport}."
            notices.append(Notice(text=text, tone="plain", piece=acting(game)[0]))
    return Scene(
        phase=f"{capital(unit.side)}: {unit.name}",
        headline=headline,
        actions=_first_is_primary(actions),
        notices=tuple(notices),
        marks=tuple(_front_arcs(at)),
        pieces=notes(at, acting(game)),
    )


def _end(label: str) -> Action:
    return Action(id="end", label=label, why="The next chit is drawn.")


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


def _under_orders(at: Field, unit: Unit, now: Activation, order: Order) -> tuple[str, list[Action]]:
    """The move and the shot may come in either order."""
    shots, smoke = list(_shoot_actions(at, order)), list(_smoke_action(at))
    if may_move(at.game):
        far = "to just beyond the obstacle" if order == "cross" else f"up to {inches(now.allowance)}"
        headline = f"Move {unit.name} {far} on the table{', or shoot first' * bool(shots)}."
        return headline, [*shots, _end(f"End without moving{' or shooting' * bool(shots)}"), *smoke]
    end = _end(
        f"Board {now.transport}" if order == "board" else "Hold fire" if shots else "End the activation"
    )
    headline = (
        f"Choose a target for {unit.name}." if shots else f"{unit.name} {_why_no_target(at, unit, order)}."
    )
    return headline, [*shots, end, *smoke]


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


def _shoot_actions(at: Field, order: Order) -> Iterator[Action]:
    team, firing = firers(at.game, order), firing_under(at.game, order)
    volleys = list(targets(at, team, firing))
    if not volleys:
        return
    why = "Pick one target. Each figure fires its best weapon, and a vehicle all of its own."
    options = tuple(_target(at, team, unit, volley) for unit, volley in volleys)
    yield Action(id="shoot", label="Shoot", needs="target", targets=options, why=why)
    choices = [usable_weapons(at.game, name, order) for name in team if at.kits[name].kind == "figure"]
    for label in dict.fromkeys(weapon.label for each in choices if len(each) > 1 for weapon in each):
        if options := tuple(_with_weapon(at, team, replace(firing, prefer=label), volleys)):
            yield Action(id=f"shoot:{label}", label=f"Shoot with {label}", needs="target", targets=options)


def _with_weapon(
    at: Field, team: list[str], firing: Firing, best: list[tuple[Unit, Volley]]
) -> Iterator[Option]:
    """The targets at which choosing that weapon makes a difference."""
    for unit, volley in best:
        if any(shot.chosen and shot.weapon.label != firing.prefer for shot in volley.shots):
            other = plan(at, team, at.present(unit), firing)
            if other.shots != volley.shots:
                yield _target(at, team, unit, other)


def _target(at: Field, team: list[str], unit: Unit, volley: Volley) -> Option:
    friends = endangered(at, volley)
    risk = [f"the blast would hit {listed(friends)}"] if friends else []
    why = "; ".join([inches(gap_to(at, team, unit)), volley.in_words(), *risk])
    return Option(id=volley.nearest, label=unit.name, why=why, odds=volley_odds(at, volley))


def _smoke_action(at: Field) -> Iterator[Action]:
    if reaches := smoke_reaches(at.game):
        far = max(reaches.values())
        spot = f"a spot within {inches(far)}" if math.isfinite(far) else "any spot"
        why = f"Tap {spot}. The nearest figure lays it in place of his shot, with no roll."
        yield Action(id="smoke", label="Lay smoke", needs="point", why=why)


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
