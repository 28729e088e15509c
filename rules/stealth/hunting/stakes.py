"""What a shot at a raider is worth: most at one who could reach the objective with his next move."""

from functools import lru_cache

import numpy as np
import shapely

from tableumpire.board.ground import Floats
from tableumpire.rules.stealth.hunting.grid import Grid
from tableumpire.rules.stealth.hunting.situation import Lead, Situation
from tableumpire.rules.stealth.mission import Ward

# Any shot is worth the first, and one at a raider who is at the objective the second more.
_ANY, _AT_THE_OBJECTIVE = 0.7, 10.0
# Inches. He is half as pressing from here, which is as far as he could run.
_A_RUN = 12.0
# Five shots in nine stop a raider for a turn. One who is stopped already can only be removed, by one in six.
_STOPPED = 0.3
# He has the prize, or he is the captive.
_PRIZED = 12.0
_FAR_OFF = 1000.0


@lru_cache(maxsize=64)
def gaps_to(grid: Grid, ward: Ward) -> Floats:
    return np.asarray(shapely.distance(ward.shape, shapely.points(grid.spots)))


@lru_cache(maxsize=64)
def walks_to(grid: Grid, wards: tuple[Ward, ...]) -> Floats:
    """From each cell to the nearest. With none left, every cell is far off."""
    if not wards:
        return np.full(len(grid), _FAR_OFF)
    gaps = np.where(grid.open, np.min([gaps_to(grid, ward) for ward in wards], 0), _FAR_OFF)
    foot = gaps <= gaps.min() + grid.side
    return np.asarray((grid.walks[:, foot] + gaps[foot]).min(1))


def is_pressing(situation: Situation, lead: Lead) -> bool:
    grid = situation.grid
    return (
        not lead.stopped
        and walks_to(grid, situation.at_stake)[grid.cell_of(lead.trail.at, lead.trail.z)] <= _A_RUN
    )


def worths(situation: Situation) -> Floats:
    """(leads, cells): of a shot at each, if he is there."""
    walks = walks_to(situation.grid, situation.at_stake)
    usual = _ANY + _AT_THE_OBJECTIVE / (1 + (walks / _A_RUN) ** 3)
    prized = np.array([lead.trail.prized for lead in situation.leads], bool)[:, None]
    stopped = np.array([lead.stopped for lead in situation.leads], bool)[:, None]
    return np.asarray(np.where(stopped, _STOPPED, 1) * (usual + _PRIZED * prized))


def targets(situation: Situation) -> dict[str, float]:
    """The worth of a shot at each raider in sight."""
    return {
        lead.trail.piece: float(row[situation.grid.cell_of(lead.trail.at, lead.trail.z)])
        for lead, row in zip(situation.leads, worths(situation), strict=True)
        if lead.trail.piece and lead.in_sight
    }
