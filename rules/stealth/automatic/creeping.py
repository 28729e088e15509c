"""The careful raiders' turn before the alarm.

They work back from the last turn that they foresee, finding for each cell how many turns it is from the goal
without being spotted. An alarm counts as so many turns more, and fewer as their patience runs out.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.fields import Point
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.automatic.goals import Goal, carry_out, goal_of
from tableumpire.rules.stealth.automatic.knowledge import Forecast, Watched, known
from tableumpire.rules.stealth.automatic.steps import (
    first_allowed,
    is_a_quiet_stride,
    is_lost,
    put_down,
    steps_of,
    straight_on,
)
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.raiders.activations import may_move, shaken
from tableumpire.rules.stealth.raiders.paces import walking_allowance
from tableumpire.rules.stealth.setup.keys import INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.spotting.sightings import spottings_next, spottings_now

# Turns that they think ahead.
_FORESIGHT = 4
# How many turns they would wait, at the start, to avoid the alarm.
_PATIENCE = 24
# A turn's walk after the alarm is as bad as so many before it.
_UNDER_FIRE = 3.0
# Places that are this near in worth, in turns, are a matter of taste.
_WHIM = 0.3
# Times that a move is thought over after the page warns of it.
_SECOND_THOUGHTS = 3
_ENDLESS = 1000.0


class _Costs(NamedTuple):
    """In turns, for ending this one in each cell."""

    moved: Floats
    still: Floats
    spotted: Floats


def _turn_earlier(goal: Goal, watched: Watched, costs: _Costs, move: float, sneak: float) -> Floats:
    """The cost of starting the turn in each cell."""
    lattice = goal.lattice
    walk, still = costs.moved.copy(), costs.still.copy()
    for ends in (walk, still):
        ends[goal.cells] = _on_arrival(goal, ends[goal.cells])
    walk = np.where(watched.passing, costs.spotted, walk)
    # Steps with and without the corners, by turns, make the reach nearly round.
    for step in range(max(1, round(move / lattice.spacing))):
        reached = walk[lattice.neighbours[: 9 if step % 2 else 5]].min(0)
        walk = np.where(watched.passing, costs.spotted, reached)
    return np.asarray(
        np.minimum(walk, still[lattice.neighbours[: 5 if sneak >= lattice.spacing else 1]].min(0))
    )


def _on_arrival(goal: Goal, staying: Floats) -> Floats:
    """A task may fail, and then he must stay for another try."""
    return staying * (0 if goal.leaves else 0.5)


def _costs(game: Game, name: str, goal: Goal, turns: list[Watched]) -> _Costs:
    options = options_of(game.scenario)
    move = walking_allowance(game, name)
    spotted = max(_PATIENCE - game.turn, 1) + _UNDER_FIRE * np.minimum(goal.far / move, _ENDLESS)

    def ending(watched: Watched, later: Floats) -> _Costs:
        moved, still = (np.where(seen, spotted, 1 + later) for seen in (watched.moved, watched.still))
        return _Costs(moved, still, spotted)

    later = spotted
    for _ in range(_PATIENCE):
        later, before = _turn_earlier(goal, turns[-1], ending(turns[-1], later), move, options.sneak), later
        if (before - later).max() < _WHIM:
            break
    for watched in turns[-2:0:-1]:
        later = _turn_earlier(goal, watched, ending(watched, later), move, options.sneak)
    return ending(turns[0], later)


def _choices(seat: Seat, name: str, goal: Goal, now: Watched, costs: _Costs) -> Iterator[Point]:
    game = seat.game
    reach = walking_allowance(game, name)
    if is_lost(game, name, goal):
        return straight_on(game, name, goal, reach)
    steps = steps_of(game, name, goal, reach)
    sneaks = steps.lengths <= options_of(game.scenario).sneak
    cost = np.where(sneaks, costs.still[steps.cells], costs.moved[steps.cells])
    shares = np.linspace(0, 1, int(reach) + 2)[:, None, None]
    passed = goal.lattice.under(steps.points[0] + shares * (steps.points - steps.points[0]))
    cost = np.where(steps.arrives, _on_arrival(goal, cost), cost)
    cost = np.where(now.passing[passed].any(0) & ~sneaks, costs.spotted[steps.cells], cost)
    whims = np.random.default_rng(seat.random.getrandbits(32)).random(len(cost))
    return steps.best_first(cost + _WHIM * whims * ~steps.arrives + 0.02 * goal.far[steps.cells])


def creep(seat: Seat) -> None:
    for name in seat.game.on_table(INFILTRATORS):
        if shaken(seat.game, name):
            seat.act("recover", name)
    game = seat.game
    forecast = Forecast(game, _FORESIGHT)
    goals = {name: goal_of(game, name) for name in game.on_table(INFILTRATORS)}
    choices, plans = {}, {}
    for name, goal in goals.items():
        if may_move(game, name):
            key = id(goal), walking_allowance(game, name)
            if key not in plans:
                turns = forecast.watched(goal.lattice, game.figure(name))
                plans[key] = turns[0], _costs(game, name, goal, turns)
            choices[name] = _choices(seat, name, goal, *plans[key])
    planned, unsettled = known(game), list(choices)
    for _ in range(_SECOND_THOUGHTS + 1):
        for name in unsettled:
            planned = first_allowed(planned, name, choices[name], is_a_quiet_stride)
        seen = {each.target for each in (*spottings_now(planned), *spottings_next(planned))}
        if not (unsettled := [name for name in choices if name in seen]):
            break
    put_down(seat, planned, choices)
    for name, goal in goals.items():
        if _is_quiet(seat.game):
            carry_out(seat, name, goal)
    if _is_quiet(seat.game):
        seat.act("end-turn")


def _is_quiet(game: Game) -> bool:
    return raid_of(game).phase == "stealth" and not game.outcome
