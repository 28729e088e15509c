"""The spots that are worth weighing for a move, and have room for the unit's bases."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely

from tableumpire.board.ground import Board, Bools, Floats
from tableumpire.board.inputs.fields import Point
from tableumpire.board.paths import ON_FOOT, cut, points_along, standing_room
from tableumpire.board.pieces import Piece
from tableumpire.board.ranges import CONTACT, Standing, footprint
from tableumpire.board.terrain import SOLID, Kind
from tableumpire.rules.skirmish.automatic.prospects import Task
from tableumpire.rules.skirmish.automatic.worth import fight_gain

_DUG_IN: frozenset[Kind] = frozenset({"woods", "ruin", "trench"})
# About how many spots a grid has, and the most that are taken from beside cover.
_GRID, _SHELTERS = 70, 40
_FINEST = 0.7
# Left between bases: for a paper tab, and where there is none.
_TAB, _FINGER = 0.9, 0.2


def half_length(piece: Piece) -> float:
    """Whichever way it is turned."""
    return piece.radius if piece.is_round else math.hypot(*piece.base) / 2


def elbow_room(task: Task, piece: Piece) -> float:
    has_tab = piece.code is not None and piece.mount == "tab"
    return min(_TAB if has_tab else _FINGER, task.intel.options.coherency / 2)


def spots_near(task: Task, centres: Sequence[Point], reach: float, more: Sequence[Point] = ()) -> Floats:
    """(n, 2): a grid, cover, the way to the goal, and contact with whoever it could beat."""
    board, lead, middles = task.intel.board, task.team[0], np.array(centres, float)

    def in_reach(spots: Floats) -> Floats:
        return np.asarray(spots[(np.hypot(*(spots[:, None] - middles).T) <= reach).any(0)])

    low = np.maximum(middles.min(0) - reach, 0)
    high = np.minimum(middles.max(0) + reach, (board.table.width, board.table.depth))
    step = max(_FINEST, math.sqrt(np.prod(high - low) / (_GRID + 10 * len(task.team))))
    grid = np.stack(np.meshgrid(*map(np.arange, low, high, (step, step))), -1).reshape(-1, 2)
    shelters = in_reach(_shelters(board, max(lead.piece.base) / 2))
    shelters = shelters[:: 1 + len(shelters) // _SHELTERS]
    spots = in_reach(np.vstack([grid, shelters, np.reshape([task.goal.at] if task.goal else [], (-1, 2))]))
    spots = spots[_has_room(task, spots, max(lead.piece.base) / 2) | _on_the_goals_roof(task, spots)]
    # These keep only half its width from obstacles, or a long hull would never get through a gap.
    route = points_along(cut(task.route() or (lead.point,), 2 * reach + 24), 1.0)
    narrow = in_reach(np.vstack([route, np.reshape(more, (-1, 2))]))
    spots = np.vstack([spots, narrow[_has_room(task, narrow, lead.piece.radius - 0.02)]])
    contacts = in_reach(_contacts(task))
    contacts = contacts[_has_room(task, contacts, lead.piece.radius)]
    return np.vstack(
        [spots[_is_free(task, spots, charging=False)], contacts[_is_free(task, contacts, charging=True)]]
    )


def _has_room(task: Task, spots: Floats, radius: float) -> Bools:
    board, piece = task.intel.board, task.team[0].piece
    size = np.array([board.table.width, board.table.depth])
    edge = np.minimum(half_length(piece), size / 4)
    room = standing_room(board, radius, ON_FOOT, piece.height)
    return np.asarray(
        ((spots >= edge) & (spots <= size - edge)).all(1) & shapely.intersects_xy(room, *spots.T)
    )


def _on_the_goals_roof(task: Task, spots: Floats) -> Bools:
    """Figures can bounce up to an objective on a building."""
    goal, lead, found = task.goal, task.team[0], np.zeros(len(spots), bool)
    if goal and goal.kind == "hold" and lead.kit.kind == "figure":
        for roof in (each for each in task.intel.board.features_at(*goal.at) if each.kind == "building"):
            found |= shapely.intersects_xy(roof.shape.buffer(-lead.piece.radius), *spots.T)
    return found


def gaps_from(standing: Standing, spots: Floats) -> Floats:
    """From the edge of its base."""
    if standing.piece.is_round:
        return np.asarray(np.hypot(*(spots - standing.stance.point).T) - standing.piece.radius)
    return np.asarray(shapely.distance(shapely.points(spots), footprint(standing)[0]))


def _is_free(task: Task, spots: Floats, *, charging: bool) -> Bools:
    intel, piece = task.intel, task.team[0].piece
    free = np.ones(len(spots), bool)
    for other in (*intel.own, *intel.bystanders, *intel.foes) if len(spots) else ():
        if other.unit != task.unit and not other.remembered:
            room = max(elbow_room(task, piece), elbow_room(task, other.piece))
            # Contact with an enemy would start a fight.
            if other.unit.side != task.unit.side:
                room = 0 if charging else max(room, 2 * CONTACT)
            free &= gaps_from(other.standing, spots) >= half_length(piece) + room
    return free


def _contacts(task: Task) -> Floats:
    lead, turns = task.team[0], np.linspace(0, 2 * math.pi, 8, endpoint=False)
    ring = np.c_[np.cos(turns), np.sin(turns)]
    rings = [
        foe.point + ring * (foe.piece.radius + half_length(lead.piece) + CONTACT / 2)
        for foe in task.foes
        if not foe.remembered and fight_gain(lead.kit, foe.kit, task.intel.options) > 0
    ]
    return np.reshape(rings, (-1, 2))


@lru_cache(maxsize=16)
def _shelters(board: Board, radius: float) -> Floats:
    """Close beside everything solid, and just inside all that gives cover."""
    rims = [
        feature.shape.buffer(radius + 0.1 if feature.kind in SOLID else -0.4, quad_segs=1)
        .simplify(0.05)
        .boundary
        for feature in board.terrain
        if feature.kind in SOLID | _DUG_IN
    ]
    return np.asarray(shapely.get_coordinates(shapely.segmentize(np.array(rims, object), 1.0)))
