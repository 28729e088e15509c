"""How many turns each cell is from a goal, for a raider who would rather not be spotted.

It is worked back from the last turn foreseen. An alarm counts as so many turns more.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Floats, Ints
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.automatic.goals import Goal, turns_needed
from tableumpire.rules.stealth.automatic.knowledge import Forecast, Watched
from tableumpire.rules.stealth.pressure.clock import last_turn

# How many turns they would wait, at the start, to avoid the alarm.
_PATIENCE = 24
# And how many more for each turn's walk that they would have to make under fire.
_UNDER_FIRE = 2.0
# With fewer turns than this to spare before dawn, they begin to take chances.
_TIME_TO_SPARE = 3
# Care has only so many steps, so that plans can be used again.
_DEGREES_OF_CARE = 8
_ENDLESS = 1000.0


class Gait(NamedTuple):
    move: float
    sneak: float


class Plan(NamedTuple):
    """The turns that it costs to end this one in each cell."""

    watched: Watched
    moved: Floats
    still: Floats
    spotted: Floats


def care_of(game: Game, name: str, goal: Goal, gait: Gait) -> float:
    """1 at first. At 0 they have waited long enough, or dawn is too near, and go straight there."""
    care = 1 - game.turn / _PATIENCE
    if last := last_turn(game):
        care = min(care, (last + 1 - game.turn - turns_needed(game, name, goal, gait.move)) / _TIME_TO_SPARE)
    return round(max(care, 0) * _DEGREES_OF_CARE) / _DEGREES_OF_CARE


def on_arrival(goal: Goal, staying: Floats) -> Floats:
    """A task may fail, and then he must stay for another try."""
    return staying * (0 if goal.is_final else 0.5)


def plan_for(forecast: Forecast, turns: list[Watched], goal: Goal, gait: Gait, care: float) -> Plan:
    spotted = _if_spotted(goal, gait, care)
    later = settled(goal, gait, care, turns[-1].moved.tobytes(), turns[-1].still.tobytes())
    for ahead in range(len(turns) - 2, 0, -1):
        cells = _cells_then(goal, forecast.games[ahead])
        later = _turn_earlier(goal, cells, gait, _ending(turns[ahead], later, spotted))
    return _ending(turns[0], later, spotted)


@lru_cache(maxsize=256)
def settled(goal: Goal, gait: Gait, care: float, moved: bytes, still: bytes) -> Floats:
    """The cost of starting a turn in each cell, if those cells are watched for ever."""
    watched = Watched(*(np.frombuffer(each, bool) for each in (moved, moved, still)))
    later = spotted = _if_spotted(goal, gait, care)
    for _ in range(_PATIENCE):
        later, before = _turn_earlier(goal, goal.cells, gait, _ending(watched, later, spotted)), later
        if (before - later).max() < 0.1:
            break
    return later


def _if_spotted(goal: Goal, gait: Gait, care: float) -> Floats:
    walk = np.minimum(goal.far / gait.move, _ENDLESS)
    return np.asarray(1.5 + walk + care * (_PATIENCE + _UNDER_FIRE * walk))


def _cells_then(goal: Goal, then: Game) -> Ints:
    """An officer may have walked on."""
    place = then.pieces[goal.officer].place if goal.officer else None
    return (
        np.flatnonzero(goal.lattice.gaps(place.point) <= 1.3 * goal.lattice.spacing) if place else goal.cells
    )


def _ending(watched: Watched, later: Floats, spotted: Floats) -> Plan:
    moved, still = (np.where(seen, spotted, 1 + later) for seen in (watched.moved, watched.still))
    return Plan(watched, moved, still, spotted)


def _turn_earlier(goal: Goal, cells: Ints, gait: Gait, plan: Plan) -> Floats:
    """The cost of starting that turn in each cell."""
    lattice, walk, still = goal.lattice, plan.moved.copy(), plan.still.copy()
    for ends in (walk, still):
        ends[cells] = on_arrival(goal, ends[cells])
    seen = np.flatnonzero(plan.watched.passing)
    walk[seen] = alarm = plan.spotted[seen]
    # Steps with and without the corners, by turns, make the reach nearly round.
    for step in range(min(max(1, round(gait.move / lattice.spacing)), lattice.span)):
        walk = walk[lattice.neighbours[: 9 if step % 2 else 5]].min(0)
        walk[seen] = alarm
    crept = still[lattice.neighbours[:5]].min(0) if gait.sneak >= lattice.spacing else still
    return np.asarray(np.minimum(walk, crept))
