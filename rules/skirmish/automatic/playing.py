"""Carries out an automatic unit's activation, by the same orders that a player is offered."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, cast

from tableumpire.board.paths import Way, cut, length_of
from tableumpire.board.pieces import Stance
from tableumpire.board.ranges import Standing, range_between
from tableumpire.board.wording import Message, Throw, say
from tableumpire.rules.engine.commands import Act
from tableumpire.rules.engine.moves import whereabouts
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Errand, Game, Move
from tableumpire.rules.skirmish.automatic import goals, reasons, searching, storming
from tableumpire.rules.skirmish.automatic.knowledge import intel_of
from tableumpire.rules.skirmish.automatic.plans import Choice, best_choice, plan_move, survey
from tableumpire.rules.skirmish.automatic.prospects import Task
from tableumpire.rules.skirmish.automatic.worth import fight_gain, volley_gain, worth_of
from tableumpire.rules.skirmish.battle import (
    able,
    acting,
    activation_of,
    active_unit,
    battle_of,
    change_battle,
    ready_units,
)
from tableumpire.rules.skirmish.briefing import Briefing, March
from tableumpire.rules.skirmish.fighting import melee
from tableumpire.rules.skirmish.fighting.shooting import endangered, targets
from tableumpire.rules.skirmish.fighting.volley import plan
from tableumpire.rules.skirmish.moving import overwatch
from tableumpire.rules.skirmish.moving.movement import crossing_allowance, movers
from tableumpire.rules.skirmish.moving.transport import transports
from tableumpire.rules.skirmish.seeing.field import Field, field_of
from tableumpire.rules.skirmish.setup.forces import Unit
from tableumpire.rules.skirmish.state import Order
from tableumpire.rules.skirmish.turn import activation, orders

# A volley that would cost this share of its strength makes a unit want armour or smoke.
_UNDER_FIRE = 0.15
_MOVES = ("advance", "fast", "bounce", "low")


class Hooks(NamedTuple):
    """What the game in play tells an automatic side: see `Skirmish`."""

    briefing: Callable[[Game, str], Briefing]
    march: Callable[[Game, str, float], March | None]


class Target(NamedTuple):
    gain: float
    unit: Unit


def play(ruling: Ruling, hooks: Hooks) -> None:
    """Stops after a move that a shot or a fight will follow, so that the players see it made first."""
    side = battle_of(ruling.game).chit
    assert side
    unit = active_unit(ruling.game)
    if unit is None:
        unit = _next_unit(field_of(ruling.game), side)
        activation.activate(ruling, unit)
    if able(ruling.game, unit) and activation_of(ruling.game).order is None:
        _note_what_is_searched(ruling, side)
        _begin(ruling, unit, hooks)
        if battle_of(ruling.game).activation is None or _meets_the_enemy(ruling.game):
            return
        activation.confirm_moves(ruling)
        if ruling.game.errands and _has_moved(ruling.game) and ranked_targets(ruling.game):
            return
    activation.confirm_moves(ruling)
    _shoot(ruling)
    _lay_smoke(ruling, unit, hooks)
    activation.finish(ruling)


def _has_moved(game: Game) -> bool:
    return activation_of(game).moved or activation_of(game).order == "dismount"


def _meets_the_enemy(game: Game) -> bool:
    moved = movers(game)
    return bool(
        moved and (overwatch.watching(game) or any(melee.opponents(field_of(game), n) for n in moved))
    )


def _next_unit(at: Field, side: str) -> Unit:
    """Those with an enemy in sight, the strongest first. Passengers wait until they have been driven."""
    known = at.known(side)

    def rank(unit: Unit) -> tuple[bool, bool, bool, float]:
        team = at.present(unit)
        sees = any(at.sees(name, other) for name in team for other in known)
        strength = sum(worth_of(at.kits[name]) * at.game.pieces[name].figures for name in team)
        return bool(team), sees, bool(transports(at, team)), strength

    return max(ready_units(at.game, side), key=rank)


def _task(game: Game, unit: Unit, hooks: Hooks) -> Task:
    intel, briefing = intel_of(field_of(game), unit.side), hooks.briefing(game, unit.side)
    return Task(intel, unit, goals.goal_for(intel, briefing, unit), briefing.caution)


def _begin(ruling: Ruling, unit: Unit, hooks: Hooks) -> None:
    game = ruling.game
    offers = {offer.action.id: offer for offer in orders.orders(field_of(game))}
    if not acting(game):
        _ride(ruling, unit, hooks, offers.get("order:dismount"))
        return
    choices = _choices(game, offers)
    armed = any(choice.gain > 0 for choice in choices.values())
    if not armed and _march(ruling, hooks, offers):
        return
    task = _task(game, unit, hooks)
    if "order:board" in offers and _board(ruling, task, hooks, offers["order:board"]):
        return
    if not armed and "order:advance" in offers and _storm(ruling, task, hooks):
        return
    key = best_choice(task, choices)
    choice = choices[key]
    if choice.throw is None:
        if offers:
            _tell(ruling, reasons.for_staying(survey(task), key, choice.gain > 0))
        if "order:advance" in offers:
            _give_up_the_search(ruling, task)
    if key in offers:
        _take(ruling, offers[key])
    if choice.throw:
        _move(ruling, unit, hooks, choice)


def _take(ruling: Ruling, offer: Offer, target: str | None = None) -> None:
    offer.take(ruling, Act(action=offer.action.id, target=target))


def _tell(ruling: Ruling, why: Message) -> None:
    unit = active_unit(ruling.game)
    assert unit
    ruling.log("reason", why, able(ruling.game, unit)[0])


def _choices(game: Game, offers: dict[str, Offer]) -> dict[str, Choice]:
    """By the id of the action. Doing nothing comes first, and then what needs no move."""
    at, team, found = field_of(game), acting(game), {"end": Choice(None)}
    for key in offers:
        order = cast(Order, key.removeprefix("order:"))
        if key == "overwatch":
            found[key] = Choice(None)
        elif key == "fight":
            pairs = [(at.kits[n], at.kits[other]) for n in team for other in melee.opponents(at, n)]
            found[key] = Choice(None, gain=sum(fight_gain(*pair, at.options) for pair in pairs))
        elif order != "board":
            throw = orders.throw_for(game, order) if order in _MOVES else None
            if order == "cross":
                throw = Throw(plus=math.floor(crossing_allowance(game.figure(team[0]), 0)))
            gain = max((target.gain for target in ranked_targets(game, order)), default=0.0)
            found[key] = Choice(order, throw, gain, bool(activation.firers(game, order)))
    return dict(sorted(found.items(), key=lambda each: each[1].throw is not None))


def ranked_targets(game: Game, order: Order | None = None) -> list[Target]:
    """The best first. It holds back any blast that would catch a friend."""
    at, order = field_of(game), order or activation_of(game).order
    if order is None:
        return []
    team, firing, found = activation.firers(game, order), activation.firing_under(game, order), []
    for unit, volley in targets(at, team, firing):
        safe = (
            plan(at, team, at.present(unit), replace(firing, blasts=False))
            if endangered(at, volley)
            else volley
        )
        if safe.shots:
            found.append(Target(volley_gain(safe, at.kits), unit))
    return sorted(found, key=lambda target: -target.gain)


def _shoot(ruling: Ruling) -> None:
    if found := ranked_targets(ruling.game):
        if found[1:]:
            form = "{team} picks {team}: of its {count} targets, that is where it should do most harm."
            _tell(ruling, say("auto-picks", form, active_unit(ruling.game), found[0].unit, len(found)))
        activation.fire_at(ruling, found[0].unit.members[0])


def _move(ruling: Ruling, unit: Unit, hooks: Hooks, choice: Choice) -> None:
    assert choice.throw
    allowance = choice.throw.most if choice.order == "cross" else activation_of(ruling.game).allowance
    task = _task(ruling.game, unit, hooks)
    found = plan_move(task, choice, allowance)
    if (
        found.steps
        and choice.gain > 0
        and (choice.gain >= found.shot or found.prospects.fights[list(found.ends)].any())
    ):
        _shoot(ruling)
        if not acting(ruling.game):
            return
        task = _task(ruling.game, unit, hooks)
        found = plan_move(task, choice._replace(gain=0.0, may_shoot=False), allowance)
    if not found.steps:
        _tell(ruling, say("auto-no-better", "{team} stays put: that takes it to no better ground.", unit))
        if allowance >= choice.throw.mean:
            _give_up_the_search(ruling, task)
        return
    why = reasons.for_moving(found)
    _tell(ruling, why)
    for name, way, to in found.steps:
        _set_off(ruling, name, way, to, why)


def _set_off(ruling: Ruling, name: str, way: Way, to: Stance, why: Message) -> None:
    """It stops short of an enemy that it did not know was standing there."""
    game = ruling.game
    others = [
        game.standing(other) for other in game.on_table() if game.figure(other).side != game.figure(name).side
    ]
    while len(way) > 1 and not all(range_between(Standing(game.figure(name), to), each) for each in others):
        way = cut(way, length_of(way) - 0.1)
        to = game.stance_at(name, way[-1], to.facing)
    if len(way) > 1:
        ruling.set_errand(Errand(piece=name, start=whereabouts(game, name), to=to, why=why, path=way))
        ruling.change_piece(name, move=Move(to=to))


def _march(ruling: Ruling, hooks: Hooks, offers: dict[str, Offer]) -> bool:
    """False if the game leaves its moves to the unit itself."""
    game, throw = ruling.game, orders.throw_for(ruling.game, "advance")
    furthest = [hooks.march(game, name, throw.most if throw else 0) for name in acting(game)]
    marches = [each for each in furthest if each]
    if not marches:
        return False
    if not throw or all(len(each.way) == 1 for each in marches):
        _tell(ruling, marches[0].why)
        if "overwatch" in offers:
            _take(ruling, offers["overwatch"])
        return True
    orders.give(ruling, "advance")
    for name in acting(ruling.game):
        if march := hooks.march(ruling.game, name, activation_of(ruling.game).allowance):
            ruling.log("reason", march.why, name)
            _set_off(ruling, name, tuple((float(x), float(y)) for x, y in march.way), march.to, march.why)
    return True


def _storm(ruling: Ruling, task: Task, hooks: Hooks) -> bool:
    """False if there is nobody upstairs whom the best roll would get it to."""
    throw = orders.throw_for(ruling.game, "advance")
    if not (throw and (hoped := storming.upstairs(task, throw.most))):
        return False
    orders.give(ruling, "advance")
    found = storming.upstairs(_task(ruling.game, task.unit, hooks), activation_of(ruling.game).allowance)
    foe, floor, steps = found or hoped
    if not found:
        _tell(
            ruling,
            say(
                "auto-waits-below",
                "{team} waits below {text}: that is too little to climb it.",
                task.unit,
                floor.name,
            ),
        )
        return True
    why = say("auto-climbs", "{team} climbs onto {text}, after {team}.", task.unit, floor.name, foe.unit)
    _tell(ruling, why)
    for name, way, to in steps:
        _set_off(ruling, name, way, to, why)
    return True


def _is_under_fire(task: Task) -> bool:
    near = survey(task)
    return bool(near.threats[: len(near.team)].sum(1).mean() >= _UNDER_FIRE * near.strength)


def _board(ruling: Ruling, task: Task, hooks: Hooks, offer: Offer) -> bool:
    briefing, seats = (
        hooks.briefing(ruling.game, task.unit.side),
        {each.id for each in offer.action.targets},
    )
    for vehicle in (model for model in task.intel.own if model.name in seats):
        if task.goal and goals.is_worth_boarding(
            task.intel, briefing, task.unit, vehicle, _is_under_fire(task)
        ):
            form = "{team} boards {piece}: {text} is a long way off."
            _tell(ruling, say("auto-boards", form, task.unit, vehicle.name, task.goal.what))
            _take(ruling, offer, vehicle.name)
            return True
    return False


def _ride(ruling: Ruling, unit: Unit, hooks: Hooks, dismount: Offer | None) -> None:
    at, team = field_of(ruling.game), able(ruling.game, unit)
    intel, briefing = intel_of(at, unit.side), hooks.briefing(at.game, unit.side)
    vehicle = next(model for model in intel.own if model.name == at.battle.aboard[team[0]])
    why = goals.reason_to_get_out(intel, briefing, vehicle, [at.kits[name] for name in team])
    if dismount and why:
        _tell(ruling, say("auto-gets-out", "{team} gets out: {text}.", unit, why))
        _take(ruling, dismount)
    elif dismount:
        _tell(
            ruling,
            say("auto-rides", "{team} stays aboard {piece}: it has further to go.", unit, vehicle.name),
        )


def _lay_smoke(ruling: Ruling, unit: Unit, hooks: Hooks) -> None:
    """With no shot of its own, it screens itself from whoever could hurt it most."""
    reaches = activation.smoke_reaches(ruling.game)
    if not reaches or activation_of(ruling.game).order == "board":
        return
    if not _is_under_fire(task := _task(ruling.game, unit, hooks)):
        return
    enemy = reasons.worst_threat(survey(task))
    foe = next(foe for foe in task.foes if foe.unit == enemy)
    thrower = min(reaches, key=lambda name: math.dist(ruling.game.place(name).point, foe.point))
    far = min(reaches[thrower], task.intel.options.smoke_radius + 1)
    _tell(ruling, say("auto-smoke", "{team} has no shot, and screens itself from {team}.", unit, enemy))
    activation.throw_smoke(ruling, cut((ruling.game.place(thrower).point, foe.point), far)[-1])


def _note_what_is_searched(ruling: Ruling, side: str) -> None:
    intel, battle = intel_of(field_of(ruling.game), side), battle_of(ruling.game)
    if not intel.foes:
        change_battle(ruling, searched={**battle.searched, side: searching.searched_by_now(intel)})
    elif news := searching.still_to_find(intel):
        kept = {name: at for name, at in {**battle.last_seen[side], **news}.items() if at}
        change_battle(ruling, last_seen={**battle.last_seen, side: kept})


def _give_up_the_search(ruling: Ruling, task: Task) -> None:
    """A place that it will get no nearer to must not hold it for the rest of the game."""
    if task.goal is None or task.goal.kind != "search":
        return
    battle, side, at = battle_of(ruling.game), task.unit.side, task.goal.at
    kept = {name: seen for name, seen in battle.last_seen.get(side, {}).items() if seen.point != at}
    change_battle(
        ruling,
        last_seen={**battle.last_seen, side: kept},
        searched={**battle.searched, side: (*task.intel.searched, at)},
    )
