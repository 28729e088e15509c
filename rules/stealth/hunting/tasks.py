"""Shares out the work: who guards, who hunts which spot from which side, and who goes home."""

import math
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
import shapely

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.fields import Point
from tableumpire.rules.stealth.hunting.grid import Grid
from tableumpire.rules.stealth.hunting.situation import Defender, Situation, Ward
from tableumpire.rules.stealth.hunting.state import Trail
from tableumpire.rules.stealth.hunting.suspicion import chances

# Less of a man than this is too little to plan on, as sight is not quite the same both ways.
GLIMPSE = 0.2
# Inches: the size of a hiding place, and the furthest that a hunter looks into one from.
_HIDING_PLACE, _VANTAGE = 4.0, 10.0
# Inches of walking that are worth it: to come from the far side rather than a comrade's, and to have cover.
_FOR_A_FLANK, _FOR_COVER = 14.0, 2.0
# A hiding place this many inches' walk away is half as tempting.
_FAR = 18.0
# What is left of a hiding place's pull for each hunter who is going there: enough to draw a second.
_TAKEN = 0.45


class Task(NamedTuple):
    kind: Literal["hunt", "guard", "fall back", "return"]
    goal: Point
    ward: Ward | None = None
    # For a hunter: the spot that he means to look into, whom he expects there, and who takes the other side.
    focus: Point | None = None
    trail: Trail | None = None
    partner: tuple[str, Point] | None = None


@lru_cache(maxsize=64)
def gaps_to(grid: Grid, ward: Ward) -> Floats:
    return np.asarray(shapely.distance(ward.shape, shapely.points(grid.spots)))


def _is_losing(situation: Situation) -> bool:
    left, known = len(situation.squad), sum(lead.trail.piece is not None for lead in situation.leads)
    return known > left and situation.losses >= situation.temper.falls_back * (left + situation.losses)


@lru_cache(maxsize=64)
def tasks_for(situation: Situation) -> tuple[Task, ...]:
    """One for each of the squad."""
    squad = situation.squad
    if not situation.leads:
        return tuple(
            Task("return", man.post) if man.post else _guard(situation, man, _nearest_ward(situation, man))
            for man in squad
        )
    if _is_losing(situation) and situation.at_stake:
        return tuple(
            _guard(situation, man, _nearest_ward(situation, man))._replace(kind="fall back") for man in squad
        )
    tasks = _guards(situation)
    tasks |= _hunters(situation, [man for man in squad if man.name not in tasks])
    return tuple(tasks[man.name] for man in squad)


def _nearest_ward(situation: Situation, man: Defender) -> Ward:
    return min(
        situation.at_stake or situation.wards,
        key=lambda ward: gaps_to(situation.grid, ward)[situation.grid.cell_of(man.at)],
    )


def _guard(situation: Situation, man: Defender, ward: Ward) -> Task:
    grid = situation.grid
    goal = np.argmin(grid.walks[grid.cell_of(man.at)] + 3 * gaps_to(grid, ward))
    return Task("guard", grid.spot(int(goal)), ward)


def _guards(situation: Situation) -> dict[str, Task]:
    """The nearest to each objective in turn, the most threatened first. One man is always left to hunt."""
    grid, free, tasks = situation.grid, list(situation.squad), dict[str, Task]()
    known = [grid.cell_of(lead.trail.at) for lead in situation.leads]
    wards = sorted(situation.at_stake, key=lambda ward: gaps_to(grid, ward)[known].min())
    if not wards:
        return {}
    for n in range(min(math.ceil(situation.temper.guards * len(free) - 1e-9), len(free) - 1)):
        ward = wards[n % len(wards)]
        # All who are by it count as equally near, so that two do not keep changing places.
        gaps = [max(gaps_to(grid, ward)[grid.cell_of(man.at)], situation.guard_within) for man in free]
        man = free.pop(int(np.argmin(gaps)))
        tasks[man.name] = _guard(situation, man, ward)
    return tasks


def _hunters(situation: Situation, hunters: list[Defender]) -> dict[str, Task]:
    """The best pairing of a man and a hiding place is settled first, and lessens the pull of that place."""
    grid, tasks = situation.grid, dict[str, Task]()
    maps = np.array([lead.weight * chances(grid, lead.trail) for lead in situation.leads])
    wanted, around = maps.sum(0), grid.walks <= max(_HIDING_PLACE, 1.5 * grid.side)
    while hunters:
        # Partly the cell's own, so that the focus is a spot where he may be, and not one between two such.
        pull = (around @ wanted) * np.sqrt(wanted)
        appeal = pull / (1 + grid.walks[[grid.cell_of(man.at) for man in hunters]] / _FAR)
        who, focus = divmod(int(appeal.round(9).argmax()), len(grid))
        man, spot = hunters.pop(who), grid.spot(focus)
        others = [
            (name, task.goal)
            for name, task in tasks.items()
            if task.focus and math.dist(task.focus, spot) <= 2 * _HIDING_PLACE
        ]
        trail = situation.leads[int(maps[:, focus].argmax())].trail
        goal = man.at if trail.piece in man.targets else _vantage(grid, man, focus, [at for _, at in others])
        tasks[man.name] = Task("hunt", goal, None, spot, trail, others[0] if others else None)
        if others and not tasks[others[0][0]].partner:
            tasks[others[0][0]] = tasks[others[0][0]]._replace(partner=(man.name, goal))
        wanted = np.where(around[focus], _TAKEN * wanted, wanted)
    return tasks


def _vantage(grid: Grid, man: Defender, focus: int, taken: list[Point]) -> Point:
    """The handiest spot that looks into the focus, from a side that no comrade has."""
    cells = np.flatnonzero(grid.open & (grid.apart[focus] <= _VANTAGE) & (grid.apart[focus] > 0))
    cells = cells[grid.shown([grid.eye(focus)], cells)[0] >= GLIMPSE]
    if not len(cells):
        return grid.spot(focus)
    cost = grid.walks[grid.cell_of(man.at), cells] - _FOR_COVER * grid.in_cover[cells]
    sides = np.angle((grid.spots[cells] - grid.spots[focus]) @ (1, 1j))
    for x, y in np.subtract(taken, grid.spots[focus]) if taken else ():
        cost += _FOR_A_FLANK * (1 + np.cos(sides - math.atan2(y, x))) / 2
    return grid.spot(int(cells[cost.round(6).argmin()]))
