"""Shares out the work: who guards, who hunts which spot from which side, and who goes home."""

import math
from functools import lru_cache
from itertools import cycle, islice
from typing import Literal, NamedTuple

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.fields import Point
from tableumpire.rules.stealth.hunting.grid import GLIMPSE, Grid
from tableumpire.rules.stealth.hunting.situation import Defender, Situation
from tableumpire.rules.stealth.hunting.stakes import gaps_to, worths
from tableumpire.rules.stealth.hunting.state import Trail
from tableumpire.rules.stealth.hunting.suspicion import chances
from tableumpire.rules.stealth.mission import Ward

# Inches: the size of a hiding place, and the furthest that a hunter looks into one from.
_HIDING_PLACE, _VANTAGE = 4.0, 10.0
# Inches of walking that are worth it: to come from the far side rather than a comrade's, and to have cover.
_FOR_A_FLANK, _FOR_COVER = 14.0, 2.0
# A hiding place this many inches' walk away is half as tempting.
_FAR = 18.0
# What is left of a hiding place's pull for each hunter who is going there: enough to draw a second.
_TAKEN = 0.45


class Task(NamedTuple):
    kind: Literal["hunt", "guard", "fall back", "return", "hide"]
    goal: Point
    ward: Ward | None = None
    # For a hunter: the spot that he means to look into, whom he expects there, and who else is going there.
    focus: Point | None = None
    trail: Trail | None = None
    partners: tuple[str, ...] = ()
    level: float = 0.0  # of the goal


def _is_losing(situation: Situation) -> bool:
    left, known = len(situation.squad), sum(bool(lead.trail.piece) for lead in situation.leads)
    return known > left and situation.losses >= situation.temper.falls_back * (left + situation.losses)


@lru_cache(maxsize=64)
def tasks_for(situation: Situation) -> tuple[Task, ...]:
    """One for each of the squad."""
    hunted = {ward.piece for ward in situation.wards}
    tasks = {man.name: Task("hide", man.at) for man in situation.squad if man.name in hunted}
    free = [man for man in situation.squad if man.name not in tasks]
    if not situation.leads:
        tasks |= {man.name: _at_ease(situation, man) for man in free}
    elif situation.at_stake and _is_losing(situation):
        tasks |= {man.name: _guard(situation, man)._replace(kind="fall back") for man in free}
    else:
        tasks |= _guards(situation, free)
        tasks |= _hunters(situation, [man for man in free if man.name not in tasks])
    return tuple(tasks[man.name] for man in situation.squad)


def _at_ease(situation: Situation, man: Defender) -> Task:
    """One who came on after the alarm has no post."""
    if man.post is None and situation.wards:
        return _guard(situation, man)
    return Task("return", man.post or man.at)


def _guard(situation: Situation, man: Defender, ward: Ward | None = None) -> Task:
    """Of that ward, or else the nearest."""
    grid, here = situation.grid, man.cell
    ward = ward or min(situation.at_stake or situation.wards, key=lambda each: gaps_to(grid, each)[here])
    costs = np.where(grid.tiers, np.inf, grid.walks[here] + 3 * gaps_to(grid, ward))
    return Task("guard", grid.spot(int(costs.argmin())), ward)


def _guards(situation: Situation, squad: list[Defender]) -> dict[str, Task]:
    """The nearest to each objective in turn, the most threatened first. One man is always left to hunt."""
    grid, free, tasks = situation.grid, list(squad), dict[str, Task]()
    feared = sum(lead.weight * chances(grid, lead.trail) for lead in situation.leads)
    wards = sorted(situation.at_stake, key=lambda ward: float(np.sum(feared * gaps_to(grid, ward))))
    wanted = min(math.ceil(situation.temper.guards * len(free) - 1e-9), len(free) - 1)
    for ward in islice(cycle(wards), max(0, wanted)):
        # All who are by it count as equally near, so that two do not keep changing places.
        gaps = [max(gaps_to(grid, ward)[man.cell], situation.guard_within) for man in free]
        man = free.pop(int(np.argmin(gaps)))
        tasks[man.name] = _guard(situation, man, ward)
    return tasks


@lru_cache(maxsize=8)
def _hiding_places(grid: Grid) -> Floats:
    """(cells, cells): 1 where two are parts of the same."""
    return np.asarray(grid.walks <= max(_HIDING_PLACE, 1.5 * grid.side), float)


def _hunters(situation: Situation, hunters: list[Defender]) -> dict[str, Task]:
    """The best pairing of a man and a hiding place is settled first, and lessens the pull of that place."""
    grid, tasks = situation.grid, dict[str, Task]()
    maps = np.array([lead.weight * chances(grid, lead.trail) for lead in situation.leads])
    maps *= worths(situation)
    wanted, around = maps.sum(0), _hiding_places(grid)
    while hunters:
        # Partly the cell's own, so that the focus is a spot where he may be, and not one between two such.
        pull = (around @ wanted) * np.sqrt(wanted)
        appeal = pull / (1 + grid.walks[[man.cell for man in hunters]] / _FAR)
        who, focus = divmod(int(appeal.round(9).argmax()), len(grid))
        man, spot = hunters.pop(who), grid.spot(focus)
        others = _going_to(tasks, spot)
        trail = situation.leads[int(maps[:, focus].argmax())].trail
        taken = [tasks[name].goal for name in others]
        has_him = trail.piece in man.targets
        cell = man.cell if has_him else _vantage(grid, man, focus, taken)
        goal = man.at if has_him else grid.spot(cell)
        tasks[man.name] = Task("hunt", goal, None, spot, trail, level=grid.level(cell))
        wanted = np.where(around[focus], _TAKEN * wanted, wanted)
    return {
        name: task._replace(partners=tuple(each for each in _going_to(tasks, task.focus) if each != name))
        for name, task in tasks.items()
    }


def _going_to(tasks: dict[str, Task], spot: Point | None) -> list[str]:
    near = 2 * _HIDING_PLACE
    return [
        name for name, task in tasks.items() if spot and task.focus and math.dist(task.focus, spot) <= near
    ]


def _vantage(grid: Grid, man: Defender, focus: int, taken: list[Point]) -> int:
    """The handiest cell that looks into the focus, from a side that no comrade has."""
    room = grid.up_to(min(man.climbs, grid.tiers[focus]))
    cells = np.flatnonzero(room & (grid.apart[focus] <= _VANTAGE) & (grid.apart[focus] > 0))
    cells = cells[grid.shown([grid.eye(focus)], cells)[0] >= GLIMPSE]
    if not len(cells):
        return focus if grid.tiers[focus] <= man.climbs else grid.cell_of(grid.spot(focus))
    cost = grid.walks[man.cell, cells] - _FOR_COVER * grid.in_cover[cells]
    sides = np.angle((grid.spots[cells] - grid.spots[focus]) @ (1, 1j))
    for x, y in np.subtract(taken, grid.spots[focus]) if taken else ():
        cost += _FOR_A_FLANK * (1 + np.cos(sides - math.atan2(y, x))) / 2
    return int(cells[cost.round(6).argmin()])
