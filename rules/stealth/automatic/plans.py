"""How many turns each cell is from a goal, for a raider who would rather not be spotted.

It is worked back from the last turn foreseen. An alarm counts as so many turns more.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Floats, Ints
from tableumpire.rules.engine.moves import NUDGE
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth import mission
from tableumpire.rules.stealth.automatic.goals import Goal, still_to_get_through, turns_needed
from tableumpire.rules.stealth.automatic.knowledge import Forecast, Watched
from tableumpire.rules.stealth.automatic.lattice import Lattice
from tableumpire.rules.stealth.pressure.clock import last_turn
from tableumpire.rules.stealth.raiders.activations import may_move
from tableumpire.rules.stealth.raiders.paces import walking_allowance
from tableumpire.rules.stealth.setup.options import options_of

# Turns that they think ahead.
_FORESIGHT = 4
# How many turns they would wait, at the start, to avoid the alarm.
_PATIENCE = 24
# And how many more for each turn's walk that they would have to make under fire.
_UNDER_FIRE = 2.0
# With fewer turns than this to spare before dawn, they begin to take chances.
_TIME_TO_SPARE = 3
# Care has only so many steps, so that plans can be used again.
_DEGREES_OF_CARE = 8
# What a step costs, so that of two places as many turns away the nearer is the better.
_STEP = 0.05
_ENDLESS, _SHYNESS = 100.0, 1000.0


class Gait(NamedTuple):
    move: float
    sneak: float


class Plan(NamedTuple):
    """In turns, by cell: the cost of starting this one there, and of ending it there in each way."""

    watched: Watched
    start: Floats
    moved: Floats
    still: Floats
    spotted: Floats


class Planner:
    """The plans of those raiders who may move, and whom the lattice can guide."""

    def __init__(self, game: Game, goals: dict[str, Goal]) -> None:
        self.game, self.goals, sneak = game, goals, options_of(game.scenario).sneak
        self.names = [n for n in goals if may_move(game, n) and math.isfinite(goals[n].walk_for(game, n))]
        self._gaits = {name: Gait(walking_allowance(game, name), sneak) for name in self.names}
        self.needed = [name for name in self.names if name == mission.vip_of(game)] or self.names
        spare = sorted(
            (_turns_to_spare(game, n, goals[n], self._gaits[n]) for n in self.needed), reverse=True
        )
        # Of the last man who is needed.
        self.turns_to_spare = min(spare[: max(1, still_to_get_through(game))], default=math.inf)
        # 1 at first. At 0 they have waited long enough, or dawn is too near, and go straight there.
        care = max(0, min(1 - game.turn / _PATIENCE, self.turns_to_spare / _TIME_TO_SPARE))
        self.care = round(care * _DEGREES_OF_CARE) / _DEGREES_OF_CARE
        self.forecast = Forecast(game, _FORESIGHT)
        self._watched: dict[Lattice, list[Watched]] = {}
        self._plans: dict[tuple[Goal, Gait, bool], Plan] = {}

    def plan(self, name: str, *, shy: bool = False) -> Plan:
        """One who is `shy` would go any way round, or none, to stay hidden through the turns foreseen."""
        goal, gait, _ = key = self.goals[name], self._gaits[name], shy
        if goal.lattice not in self._watched:
            self._watched[goal.lattice] = self.forecast.watched(goal.lattice, self.game.figure(name))
        if key not in self._plans:
            self._plans[key] = _plan(self.forecast, self._watched[goal.lattice], goal, gait, self.care, shy)
        return self._plans[key]

    def cell_of(self, name: str) -> int:
        return self.goals[name].lattice.cell_at(self.game.place(name).point)

    def outlook(self, busy: str | None = None) -> float:
        """The turns that the best placed needs, and the cost of an alarm if anybody is cornered.

        One who is `busy` cannot move in this turn.
        """
        costs = {}
        for name in self.names:
            plan, cell = self.plan(name, shy=True), self.cell_of(name)
            costs[name] = float((plan.still if name == busy else plan.start)[cell])
        # One who is spotted after a try at the task pays only half.
        best, cornered = min(costs[name] for name in self.needed), max(costs.values()) >= _SHYNESS / 2
        return best + cornered * self.care * _PATIENCE

    def expects_the_alarm(self) -> bool:
        return bool(self.names and self.care) and self.outlook() > 1 + self.care * _PATIENCE


def _turns_to_spare(game: Game, name: str, goal: Goal, gait: Gait) -> float:
    last = last_turn(game)
    return last + 1 - game.turn - turns_needed(game, name, goal, gait.move) if last else math.inf


def on_arrival(goal: Goal, staying: Floats) -> Floats:
    """A task may fail, and then he must stay for another try."""
    return staying * (0 if goal.is_final else 0.5)


def _plan(forecast: Forecast, turns: list[Watched], goal: Goal, gait: Gait, care: float, shy: bool) -> Plan:
    spotted = _if_spotted(goal, gait, care) + shy * _SHYNESS
    later = _settled(goal, gait, care, turns[-1].moved.tobytes(), turns[-1].still.tobytes())
    for watched, then in reversed(list(zip(turns[:-1], forecast.games, strict=False))):
        plan = _one_turn(goal, _cells_then(goal, then), gait, watched, later, spotted)
        # If he must be spotted, the later the better for the rest.
        later, spotted = plan.start, spotted + shy * _PATIENCE
    return plan


@lru_cache(maxsize=256)
def _settled(goal: Goal, gait: Gait, care: float, moved: bytes, still: bytes) -> Floats:
    """The cost of starting a turn in each cell, if those cells are watched for ever."""
    watched = Watched(*(np.frombuffer(each, bool) for each in (moved, moved, still)))
    later = spotted = _if_spotted(goal, gait, care)
    for _ in range(_PATIENCE):
        later, before = _one_turn(goal, goal.cells, gait, watched, later, spotted).start, later
        if (before - later).max() < 0.1:
            break
    return later


def _if_spotted(goal: Goal, gait: Gait, care: float) -> Floats:
    walk = np.minimum(goal.far / gait.move, _ENDLESS)
    return np.asarray(1.5 + walk + care * (_PATIENCE + _UNDER_FIRE * walk))


def _steps(cells: float, most: int) -> list[int]:
    """How many neighbours each step of a move may go to: without the corners, or with.

    The reach is nearly round, and never too long: he would wait for ever for a move that he cannot make.
    """
    count = min(max(1, round(0.83 * cells)), most)
    corners = min(max(0, int((cells + NUDGE - count) / (math.sqrt(2) - 1))), count)
    return [9] * corners + [5] * (count - corners)


def _cells_then(goal: Goal, then: Game) -> Ints:
    """An officer may have walked on."""
    place = then.pieces[goal.officer].place if goal.officer else None
    return (
        np.flatnonzero(goal.lattice.gaps(place.point) <= 1.3 * goal.lattice.spacing) if place else goal.cells
    )


def _one_turn(goal: Goal, cells: Ints, gait: Gait, watched: Watched, later: Floats, spotted: Floats) -> Plan:
    """`later` is the cost of starting the next turn in each cell, and the goal is in `cells`."""
    moved, stayed = (np.where(seen, spotted, 1 + later) for seen in (watched.moved, watched.still))
    lattice, walk, still = goal.lattice, moved.copy(), stayed.copy()
    for ends in (walk, still):
        ends[cells] = on_arrival(goal, ends[cells])
    seen = np.flatnonzero(watched.passing)
    walk[seen] = alarm = spotted[seen]
    for count in _steps(gait.move / lattice.spacing, lattice.span):
        walk = np.minimum(walk, walk[lattice.neighbours[1:count]].min(0) + _STEP)
        walk[seen] = alarm
    crept = (
        np.minimum(still, still[lattice.neighbours[1:5]].min(0) + _STEP)
        if gait.sneak >= lattice.spacing
        else still
    )
    return Plan(watched, np.minimum(walk, crept), moved, stayed, spotted)
