"""What may be done at each step of a battle. Each step has one primary action."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from tableumpire.board.wording import Text, joined, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.objectives import laying_offers, objectives_of
from tableumpire.rules.engine.offers import Action, Option, chance
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.skirmish import objectives
from tableumpire.rules.skirmish.automatic import playing
from tableumpire.rules.skirmish.battle import (
    able,
    acting,
    activation_of,
    active_unit,
    automatic_sides,
    cup,
    ready_units,
    unit_of,
)
from tableumpire.rules.skirmish.fighting.shooting import endangered, gap_to, targets
from tableumpire.rules.skirmish.fighting.volley import Firing, Volley, plan, volley_odds
from tableumpire.rules.skirmish.moving import transport
from tableumpire.rules.skirmish.moving.movement import faults, movers
from tableumpire.rules.skirmish.moving.placing import line_up, undeployed
from tableumpire.rules.skirmish.seeing.field import Field
from tableumpire.rules.skirmish.seeing.spotting import keep_watch
from tableumpire.rules.skirmish.setup.forces import Unit, forces_of
from tableumpire.rules.skirmish.state import Activation
from tableumpire.rules.skirmish.turn import activation, turns
from tableumpire.rules.skirmish.turn.activation import (
    firers,
    firing_under,
    may_move,
    smoke_reaches,
    usable_weapons,
)
from tableumpire.rules.skirmish.turn.orders import orders


def offers(at: Field, hooks: playing.Hooks) -> Iterator[Offer]:
    game, battle, automatic = at.game, at.battle, automatic_sides(at.game)
    if battle.deploying:
        yield from _first_is_primary(_deployment(at))
        yield from _solo(at)
        return
    if battle.chit in automatic:
        yield Offer(Action(id="play", label=_next_step(at), primary=True), playing.play, hooks)
    elif battle.activation and active_unit(game):
        yield from _first_is_primary(_activation(at, battle.activation))
    elif not battle.chit:
        yield from _chits(game)
    else:
        yield from _first_is_primary(_units(at, battle.chit))
    left = [] if battle.automatic else turns.sides_left(game)
    for side in left if len(left) > 1 else ():
        if side not in automatic:
            label = say("concedes", "{Text} concedes", side)
            yield Offer(Action(id=f"concede:{side}", label=label, minor=True), turns.concede, side)


def _next_step(at: Field) -> Text:
    if unit := active_unit(at.game):
        return say("play-on", "Go on with {team}", unit)
    return say("play-side", "Play {text}", at.battle.chit)


def _solo(at: Field) -> Iterator[Offer]:
    """Who plays each side, and what there is to fight over."""
    automatic = at.forces.automatic
    if sides := tuple(Option(id=side, label=side) for side in at.forces.sides if side not in automatic):
        label = "Let the app play another side" if automatic else "Play solo"
        action = Action(id="automatic", label=label, needs="target", targets=sides, minor=bool(automatic))
        yield Offer(action.but(why="Which side does the app play?"), _hand_over)
    for side in automatic:
        action = Action(id=f"by-hand:{side}", label=say("by-hand", "Play {text} by hand", side), minor=True)
        yield Offer(action, _hand_over, side)
    if not objectives_of(at.game.scenario):
        why = "Between the sides. They decide the game (a house rule)."
        action = Action(id="objectives", label="Set out three objectives", why=why, minor=not automatic)
        yield Offer(action, objectives.set_out)
    yield from laying_offers(at.game)


def _hand_over(ruling: Ruling, side: str) -> None:
    """From the players to the app, or back."""
    scenario = ruling.game.scenario
    forces = forces_of(scenario)
    sides = [each for each in forces.sides if (each in forces.automatic) != (each == side)]
    ruling.change(scenario=scenario.but(options={**scenario.options, "automatic": sides}))
    ruling.log(
        "amend", say("played-by", "{Text} is played by {text}.", side, "the app" if side in sides else "hand")
    )


def _first_is_primary(found: list[Offer]) -> list[Offer]:
    return [found[0].but(primary=True), *found[1:]]


def _deployment(at: Field) -> list[Offer]:
    game = at.game
    found = [Offer(Action(id="start", label="Start the battle"), turns.start)]
    if undeployed(game):
        rest = Offer(
            Action(id="line-up", label="Set out the rest for me", why="Each side along its own edge."),
            line_up,
        )
        found = [*found, rest] if len(turns.sides_left(game)) == len(at.forces.sides) else [rest]
    for unit in at.forces.units if any(kit.carries for kit in at.kits.values()) else ():
        team = [name for name in unit.members if not game.pieces[name].out]
        if seats := tuple(transport.transports(at, team, anywhere=True)):
            action = Action(id="start-aboard", label="Start aboard", needs="target", targets=seats)
            found += [Offer(action.but(piece=name), transport.embark, team) for name in team]
    for vehicle in dict.fromkeys(at.battle.aboard.values()):
        action = Action(id="unload", label="Start with no passengers", piece=vehicle)
        found.append(Offer(action, transport.disembark, transport.passengers(game, vehicle)))
    return found


def _chits(game: Game) -> Iterator[Offer]:
    """The players draw from a cup of their own."""
    chits = cup(game) if turns.sides_left(game) else Counter()
    for side, count in chits.items():
        action = Action(
            id=f"chit:{side or ''}",
            label=say("capital", "{Text}", side or "event"),
            odds=(chance("Chance", Fraction(count, chits.total())),),
            asks="Which chit is it?",
            primary=True,
        )
        yield Offer(action, turns.take_chit, side)


def likely_units(game: Game, side: str) -> list[Unit]:
    """Players often move a unit first, and name it afterwards."""
    ready = ready_units(game, side)
    return [unit for unit in ready if any(game.pieces[name].move for name in unit.members)] or ready


def _units(at: Field, side: str) -> list[Offer]:
    game, ready, likely = at.game, ready_units(at.game, side), likely_units(at.game, side)
    if len(likely) == 1:
        action = Action(
            id=f"activate:{able(game, likely[0])[0]}", label=say("activate", "Activate {team}", likely[0])
        )
        first = Offer(action, activation.activate, likely[0])
    else:
        choices = tuple(
            Option(
                id=(team := able(game, unit))[0], label=say("team", "{team}", unit), why=_strength(at, team)
            )
            for unit in likely
        )
        first = Offer(
            Action(id="activate", label="Activate a unit", needs="target", targets=choices), _activate
        )
    by_piece = [
        Offer(
            Action(id="activate", label=say("activate", "Activate {team}", unit), piece=name),
            activation.activate,
            unit,
        )
        for unit in (ready if len(ready) > 1 else ())
        for name in able(game, unit)
    ]
    return [first, *by_piece]


def _activate(ruling: Ruling, name: str) -> None:
    activation.activate(ruling, unit_of(ruling.game, name))


def _strength(at: Field, team: list[str]) -> Text:
    kit, vehicle = at.kits[team[0]], at.battle.aboard.get(team[0])
    figures = sum(at.game.pieces[name].figures for name in team)
    return say(
        "strength",
        "{text}{text}{text}",
        f"{figures} × " * (figures > 1),
        kit.label,
        say("and-aboard", ", aboard {piece}", vehicle) if vehicle else "",
    )


def _activation(at: Field, now: Activation) -> list[Offer]:
    """The move and the shot may come in either order."""
    game = at.game
    if now.order is None:
        return [*orders(at), _end("Do nothing" if acting(game) else "Stay aboard")]
    if movers(game):
        label = "Confirm anyway" if faults(at) else "Confirm the move"
        return [Offer(Action(id="confirm", label=label), activation.confirm_moves)]
    shooting = shots(at)
    end: Text
    if may_move(game) and not now.moved:
        end = "End without moving or shooting" if shooting else "End without moving"
    elif now.order == "board":
        end = say("board", "Board {piece}", now.transport)
    else:
        end = "Hold fire" if shooting else "End the activation"
    return [*shooting, _end(end), *_smoke(at)]


def _end(label: Text) -> Offer:
    return Offer(Action(id="end", label=label, why="The next chit is drawn."), activation.finish)


def _shoot(ruling: Ruling, prefer: str | None, target: str) -> None:
    # The players may have ruled a secret piece spotted since the last look.
    keep_watch(ruling)
    activation.fire_at(ruling, target, prefer)


@by_identity
def shots(at: Field) -> list[Offer]:
    order = activation_of(at.game).order
    assert order
    team, firing = firers(at.game, order), firing_under(at.game, order)
    volleys = list(targets(at, team, firing))
    if not volleys:
        return []
    why = "Pick one target. Each figure fires its best weapon, and a vehicle all of its own."
    options = tuple(_target(at, team, unit, volley) for unit, volley in volleys)
    found = [Offer(Action(id="shoot", label="Shoot", needs="target", targets=options, why=why), _shoot, None)]
    choices = [usable_weapons(at.game, name, order) for name in team if at.kits[name].kind == "figure"]
    for label in dict.fromkeys(weapon.label for each in choices if len(each) > 1 for weapon in each):
        if options := tuple(_with_weapon(at, team, replace(firing, prefer=label), volleys)):
            action = Action(
                id=f"shoot:{label}",
                label=say("shoot-with", "Shoot with {text}", label),
                needs="target",
                targets=options,
            )
            found.append(Offer(action, _shoot, label))
    return found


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
    risk = [say("blast-would-hit", "the blast would hit {pieces}", tuple(friends))] if friends else []
    why = say(
        "range-and-volley",
        "{length}; {text}",
        gap_to(at, team, unit),
        joined([volley.in_words(), *risk], "; "),
    )
    return Option(id=volley.nearest, label=say("team", "{team}", unit), why=why, odds=volley_odds(at, volley))


def _smoke(at: Field) -> Iterator[Offer]:
    if reaches := smoke_reaches(at.game):
        far = max(reaches.values())
        spot = say("spot-within", "a spot within {length}", far) if math.isfinite(far) else "any spot"
        why = say(
            "why-smoke", "Tap {text}. The nearest figure lays it in place of his shot, with no roll.", spot
        )
        yield Offer(Action(id="smoke", label="Lay smoke", needs="point", why=why), activation.throw_smoke)
