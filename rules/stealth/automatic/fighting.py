"""The careful raiders' turn in basic combat: on with the mission, by the least exposed way."""

import math

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth import mission
from tableumpire.rules.stealth.automatic.goals import Goal, carry_out, goal_of
from tableumpire.rules.stealth.automatic.knowledge import known
from tableumpire.rules.stealth.automatic.steps import Steps, first_allowed, put_down, steps_of, straight_on
from tableumpire.rules.stealth.fight.shooting import in_sight
from tableumpire.rules.stealth.raid import activation_of
from tableumpire.rules.stealth.raiders.activations import faults_of, helpless, may_move, shaken
from tableumpire.rules.stealth.raiders.moving import faults_after_move
from tableumpire.rules.stealth.raiders.paces import walking_allowance
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of

# In inches of progress: each gun that bears on him, a shot of his own, and being able to do his deed.
_EXPOSURE, _SHOT, _ARRIVAL = 2.0, 3.0, 8.0
# What a run usually adds.
_DASH = 3


def targets(game: Game, name: str) -> list[str]:
    """Those that the rules let him shoot at now, the nearest first."""
    if game.outcome or not game.pieces[name].place or faults_after_move(game, name, "shoot"):
        return []
    return [each for each in in_sight(game, name) if not game.pieces[each].secret]


def shoot(seat: Seat, name: str, officer: str | None = None) -> bool:
    """At the officer, or the nearest who can still shoot back. False if he has no shot."""
    if seen := targets(seat.game, name):
        seat.act(
            "shoot", name, target=min(seen, key=lambda each: (each != officer, helpless(seat.game, each)))
        )
    return bool(seen)


def recover(seat: Seat, name: str) -> bool:
    if able := bool(shaken(seat.game, name)) and not faults_of(seat.game, name, "recover"):
        seat.act("recover", name)
    return able


def _advance(seat: Seat, name: str, goal: Goal) -> None:
    game, lattice = known(seat.game), goal.lattice
    options, reach = options_of(game.scenario), walking_allowance(game, name)
    if math.isinf(goal.walk_for(game, name)):
        put_down(seat, first_allowed(game, name, straight_on(game, name, goal, reach)), name)
        return
    sights = {
        each: lattice.view(
            options, game.figure(each), lattice.coarse(game.place(each).point), game.figure(name)
        ).in_sight
        for each in game.on_table(DEFENDERS)
    }
    guns = sum((seen for each, seen in sights.items() if not helpless(game, each)), np.zeros(len(goal.far)))

    def costs(steps: Steps, *, shoots: bool) -> Floats:
        seen, arrives = guns[steps.cells], steps.arrives & (goal.deed in ("task", "leave"))
        cost = goal.far[steps.cells] + _EXPOSURE * seen * ~(arrives & goal.is_final)
        if goal.officer in sights:
            arrives = sights[goal.officer][steps.cells] & shoots
        return np.asarray(cost - _SHOT * shoots * (seen > 0) - _ARRIVAL * arrives)

    steps = steps_of(game, name, goal, reach)
    cost = costs(steps, shoots=not faults_of(game, name, "shoot"))
    if not faults_of(game, name, "run") and (
        costs(steps_of(game, name, goal, reach + _DASH), shoots=False).min() < cost.min()
    ):
        seat.act("run", name)
        game = known(seat.game)
        steps = steps_of(game, name, goal, reach + (activation_of(game, name).dash or 0))
        cost = costs(steps, shoots=False)
    put_down(seat, first_allowed(game, name, steps.best_first(cost)), name)


def fight(seat: Seat) -> None:
    """Only some may act, so the captive or the prize goes first, and then those with least far to go."""
    game, vip = seat.game, mission.vip_of(seat.game)
    for name in sorted(
        game.on_table(INFILTRATORS), key=lambda n: (n != vip, goal_of(game, n).walk_for(game, n))
    ):
        if name == vip and recover(seat, name):
            continue
        goal = goal_of(seat.game, name)
        if may_move(seat.game, name):
            _advance(seat, name, goal)
        if not faults_of(seat.game, name, "task"):
            carry_out(seat, name, goal)
        if not seat.game.outcome and seat.game.pieces[name].place and not shoot(seat, name, goal.officer):
            recover(seat, name)
        if seat.game.outcome:
            return
    seat.act("end-turn")
