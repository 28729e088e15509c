"""The raiders' turn in basic combat."""

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.stealth.automatic.goals import Goal, carry_out, goal_of
from tableumpire.rules.stealth.automatic.knowledge import known
from tableumpire.rules.stealth.automatic.steps import (
    Steps,
    first_allowed,
    is_a_fair_stride,
    is_a_quiet_stride,
    is_lost,
    put_down,
    steps_of,
    straight_on,
)
from tableumpire.rules.stealth.fight.shooting import in_sight
from tableumpire.rules.stealth.raid import activation_of
from tableumpire.rules.stealth.raiders.activations import faults_of, helpless, may_move, shaken
from tableumpire.rules.stealth.raiders.moving import faults_after_move
from tableumpire.rules.stealth.raiders.paces import walking_allowance
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of

# In inches of progress.
_EXPOSURE, _SHOT, _ARRIVAL = 2.0, 3.0, 8.0


def shoot(seat: Seat, name: str) -> bool:
    """At the nearest who can still shoot back. False if he has no shot."""
    game = seat.game
    if game.outcome or not game.pieces[name].place or faults_after_move(game, name, "shoot"):
        return False
    targets = [each for each in in_sight(game, name) if not game.pieces[each].secret]
    if targets:
        seat.act("shoot", name, target=min(targets, key=lambda each: helpless(game, each)))
    return bool(targets)


def recover(seat: Seat, name: str) -> None:
    if shaken(seat.game, name) and not faults_of(seat.game, name, "recover"):
        seat.act("recover", name)


def _advance(seat: Seat, name: str, goal: Goal) -> None:
    game = known(seat.game)
    lattice, options = goal.lattice, options_of(game.scenario)
    reach = walking_allowance(game, name)
    views = {
        each: lattice.view(
            options, game.figure(each), lattice.coarse(game.place(each).point), game.figure(name)
        )
        for each in game.on_table(DEFENDERS)
    }
    guns = sum((v.in_sight for each, v in views.items() if not helpless(game, each)), np.zeros(len(goal.far)))
    may_shoot = not faults_of(game, name, "shoot")

    def costs_within(reach: float, shoots: bool) -> tuple[Steps, Floats]:
        steps = steps_of(game, name, goal, reach)
        seen = guns[steps.cells]
        cost = goal.far[steps.cells] + _EXPOSURE * seen * ~(steps.arrives & goal.leaves)
        return steps, cost - _SHOT * shoots * (seen > 0) - _ARRIVAL * steps.arrives

    if is_lost(game, name, goal):
        put_down(
            seat, first_allowed(game, name, straight_on(game, name, goal, reach), is_a_quiet_stride), [name]
        )
        return
    steps, cost = costs_within(reach, may_shoot)
    allows = is_a_quiet_stride
    if not faults_of(game, name, "run") and costs_within(reach + 3, False)[1].min() < cost.min():
        seat.act("run", name)
        game, allows = known(seat.game), is_a_fair_stride
        steps, cost = costs_within(reach + (activation_of(game, name).dash or 0), False)
    put_down(seat, first_allowed(game, name, steps.best_first(cost), allows), [name])


def fight(seat: Seat, *, giving_up: bool = False) -> None:
    def far(name: str) -> float:
        goal = goal_of(seat.game, name, giving_up=giving_up)
        return float(goal.far[goal.lattice.under(np.array(seat.game.place(name).point))])

    for name in sorted(seat.game.on_table(INFILTRATORS), key=far):
        if seat.game.outcome:
            return
        goal = goal_of(seat.game, name, giving_up=giving_up)
        if may_move(seat.game, name):
            _advance(seat, name, goal)
        if not faults_of(seat.game, name, "task"):
            carry_out(seat, name, goal)
        if not seat.game.outcome and seat.game.pieces[name].place and not shoot(seat, name):
            recover(seat, name)
    if not seat.game.outcome:
        seat.act("end-turn")
