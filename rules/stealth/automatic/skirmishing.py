"""The raiders' part in a fight under the skirmish rules: they shoot their way to the goal."""

import math

from tableumpire.rules.engine.judge import is_offered, legal_actions
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.engine.state import Game
from tableumpire.rules.skirmish.automatic.playing import ranked_targets
from tableumpire.rules.skirmish.battle import able, acting, activation_of, battle_of, cup, ready_units
from tableumpire.rules.skirmish.moving.movement import faults
from tableumpire.rules.skirmish.seeing.field import field_of
from tableumpire.rules.stealth import mission
from tableumpire.rules.stealth.automatic.goals import carry_out, goal_of
from tableumpire.rules.stealth.automatic.steps import first_allowed, put_down, steps_of, straight_on
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS

# Inches that a slow move, and a fast one, will most likely cover.
_NEAR, _A_BOUND = 3.0, 7.0
_FAST = ("order:bounce", "order:fast")


def skirmish(seat: Seat, *, moving: bool = True) -> None:
    """One chit."""
    game, chit = seat.game, battle_of(seat.game).chit
    if chit is None:
        seat.act(f"chit:{seat.random.choice(list(cup(game).elements())) or ''}")
    elif chit != INFILTRATORS:
        seat.act("play")
    elif not battle_of(game).activation:
        ready = [able(game, unit) for unit in ready_units(game, chit)]
        name = max(ready, key=lambda team: mission.vip_of(game) in team)[0]
        seat.act(*(("activate", name) if ready[1:] else (f"activate:{name}", None)))
    else:
        for step in (_do_deeds, _set_off, _do_deeds, _shoot) if moving else (_stand, _shoot):
            if acting(seat.game) and not seat.game.outcome:
                step(seat)
        _take(seat, "end")


def _take(seat: Seat, *actions: str) -> bool:
    """The first that is on offer."""
    action = next((each for each in actions if is_offered(seat.game, each)), None)
    if action:
        seat.act(action)
    return action is not None


def _do_deeds(seat: Seat) -> None:
    for name in acting(seat.game):
        if name in acting(seat.game):
            carry_out(seat, name, goal_of(seat.game, name))


def _stand(seat: Seat) -> None:
    _take(seat, "order:stand")


def _set_off(seat: Seat) -> None:
    game, leader = seat.game, acting(seat.game)[0]
    if activation_of(game).order:
        return
    goal, prey = goal_of(game, leader), ranked_targets(game, "stand")
    far = goal.walk_for(game, leader)
    presses_on = leader == mission.vip_of(game) or (goal.deed in ("task", "leave") and far <= _A_BOUND)
    if goal.is_reached(game, leader) or (prey and not presses_on):
        _stand(seat)
    elif _take(
        seat, *(_FAST if far > _NEAR and (presses_on or not _knows_of_enemies(game)) else ()), "order:advance"
    ):
        for name in acting(seat.game):
            _move(seat, name)
        _take(seat, "confirm")


def _knows_of_enemies(game: Game) -> bool:
    return bool(field_of(game).known(INFILTRATORS).intersection(game.on_table(DEFENDERS)))


def _move(seat: Seat, name: str) -> None:
    game, goal = seat.game, goal_of(seat.game, name)
    reach = activation_of(game).allowance
    if math.isinf(goal.walk_for(game, name)):
        points = straight_on(game, name, goal, reach)
    else:
        steps = steps_of(game, name, goal, reach)
        points = steps.best_first(goal.far[steps.cells] - steps.arrives)
    put_down(seat, first_allowed(game, name, points, _is_lawful), name)


def _is_lawful(game: Game, name: str) -> bool:
    """His team-mates have yet to catch up with him."""
    return all(mover != name or fault.id == "strays" for mover, fault in faults(field_of(game)))


def _shoot(seat: Seat) -> None:
    game = seat.game
    offered = next((action.targets for action in legal_actions(game) if action.id == "shoot"), ())
    officer = goal_of(game, acting(game)[0]).officer
    prey = sorted(ranked_targets(game), key=lambda each: officer not in each.unit.members) if offered else []
    if target := next((one.id for each in prey for one in offered if one.id in each.unit.members), None):
        seat.act("shoot", target=target)
