"""The occupancy map: the chance that a raider is in each cell. It spreads at his speed, and is wiped
wherever a defender looks. After Damián Isla, "Third Eye Crime", AIIDE 2013.
"""

import base64
from functools import lru_cache

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.sight import CLEAR
from tableumpire.rules.stealth.hunting.grid import HEIGHT, Eye, Grid
from tableumpire.rules.stealth.hunting.heights import FLOOR, ROOF
from tableumpire.rules.stealth.hunting.state import Trail

# A look at a cell's one spot may miss a man elsewhere in it: seldom if all the spot shows, often if part.
_MISSED, _MISSED_IN_PART = 0.005, 0.25
# Inches: a cell this much nearer the objective is e times as likely to be where he went.
_PURPOSE = 8.0
_AT_ONCE = 3


def eye_of(trail: Trail) -> Eye:
    return *trail.at, trail.z + HEIGHT


def packed(chances: Floats) -> str:
    """A byte a cell, on a square-root scale so that faint chances survive."""
    levels = np.rint(255 * np.sqrt(chances / chances.max())) if chances.any() else chances
    return base64.b64encode(levels.astype(np.uint8).tobytes()).decode()


@lru_cache(maxsize=256)
def elsewhere(grid: Grid, trail: Trail) -> Floats:
    """The chances that he has moved to each cell. They are lost if the table has changed its size."""
    if trail.clue == "hunch" and not trail.elsewhere:
        room = grid.up_to(FLOOR)
        return np.asarray(room / max(1, room.sum()))
    levels = np.frombuffer(base64.b64decode(trail.elsewhere), np.uint8)
    if len(levels) != len(grid) or not levels.any():
        return np.zeros(len(grid))
    squares = levels.astype(float) ** 2
    return np.asarray(squares * (1 - trail.still) / squares.sum())


def chances(grid: Grid, trail: Trail) -> Floats:
    whole = elsewhere(grid, trail).copy()
    whole[grid.cell_of(trail.at, trail.z)] += trail.still
    return whole


def _with(trail: Trail, still: float, moved: Floats) -> Trail:
    """What is missing from a whole was searched in vain, so by Bayes he is less likely to exist."""
    left = still + float(moved.sum())
    real = trail.real * left / (trail.real * left + 1 - trail.real) if left else trail.real
    return trail.but(
        real=round(real, 3), still=round(still / left, 3) if left else 1.0, elsewhere=packed(moved)
    )


@lru_cache(maxsize=8)
def _in_reach(grid: Grid, reach: float) -> Floats:
    """(to, from). Only one who was known to be on top of a building is looked for there."""
    roofs = grid.tiers == ROOF
    return np.asarray(((grid.walks <= reach) | grid.steps) & (roofs | ~roofs[:, None]), np.float32)


def spread(grid: Grid, trail: Trail, reach: float, lies_low: float, to_go: Floats) -> Trail:
    """After one more of his moves. He favours the cells with least `to_go`."""
    within, draw = _in_reach(grid, reach), np.exp(-np.minimum(to_go / _PURPOSE, 20)).astype(np.float32)
    gone = (1 - lies_low) * draw * (within @ (chances(grid, trail) / (draw @ within)).astype(np.float32))
    return _with(trail, lies_low * trail.still, lies_low * elsewhere(grid, trail) + gone)


@lru_cache(maxsize=256)
def wiped(
    grid: Grid, trails: tuple[Trail, ...], eyes: tuple[Eye, ...], overlooked: float
) -> tuple[Trail, ...]:
    """After those eyes have found none of them. A man in cover is missed with the chance `overlooked`."""
    if not (trails and eyes):
        return trails
    maps = np.array([elsewhere(grid, trail) for trail in trails])
    cells = np.flatnonzero(maps.any(0))
    shown = np.zeros(len(cells))
    # The first few see most of it clearly, which spares the rest those lines.
    for first in range(0, len(eyes), _AT_ONCE):
        left = shown < CLEAR
        shown[left] = np.maximum(shown[left], grid.shown(eyes[first : first + _AT_ONCE], cells[left]).max(0))
    missed = np.where(shown >= CLEAR, _MISSED, np.where(shown > 0, _MISSED_IN_PART, 1))
    maps[:, cells] *= np.where(grid.in_cover[cells] | (shown < CLEAR), np.maximum(missed, overlooked), missed)
    lookouts = np.array([grid.under(eye) for eye in eyes])
    watched = grid.shown([eye_of(trail) for trail in trails], lookouts).max(1) > 0
    return tuple(
        _with(trail, trail.still * (max(_MISSED, overlooked) if is_watched else 1), moved)
        for trail, moved, is_watched in zip(trails, maps, watched, strict=True)
    )
