"""A piece's way from one stance to another, on whichever level, and what it climbs."""

import math

import numpy as np
import shapely

from tableumpire.board.ground import STEP, Board
from tableumpire.board.inputs.fields import ROUNDING, Point
from tableumpire.board.paths import ON_FOOT, Way, points_along, shortest_path, storey
from tableumpire.board.pieces import Piece, Stance
from tableumpire.board.slopes import hillside
from tableumpire.board.solids import FINEST
from tableumpire.board.terrain import Kind

_PACE_INCHES = 0.1


def way_through(
    board: Board,
    piece: Piece,
    start: Stance,
    via: tuple[Point, ...],
    goal: Stance,
    around: frozenset[Kind] = ON_FOOT,
) -> Way:
    """Aloft, at the level of the lower end, if floors lead all the way; or else along the ground.

    Where there is no way round, it goes straight on.
    """

    def at_level(level: float) -> tuple[Way, bool]:
        path, whole = [start.point], True
        for end in (*via, goal.point):
            leg = shortest_path(
                board, path[-1], end, piece.radius, around, onto=True, height=piece.height, level=level
            )
            short = max(abs(leg[-1][0] - end[0]), abs(leg[-1][1] - end[1]))
            reaches = short <= piece.radius + ROUNDING
            path += [*leg[1:], *([end] * (short > ROUNDING))] if reaches else [end]
            whole &= reaches
        return tuple(path), whole

    if (level := min(start.z, goal.z)) > STEP and _meets_a_floor(board, (start.point, *via, goal.point)):
        way, whole = at_level(level)
        if whole and _keeps_to(board, way, level):
            return way
    return at_level(0.0)[0]


def climb_along(board: Board, way: Way, start: Stance, goal: Stance) -> float:
    """What heights add to the way's length in plan: up and down to floors, and the slant of hillsides."""
    level = min(start.z, goal.z)
    if level > STEP and _meets_a_floor(board, way) and _keeps_to(board, way, level):
        rise = abs(goal.z - start.z)
        return rise if rise > STEP else 0.0
    points = points_along(way, _PACE_INCHES)
    hills = board.tops(frozenset({"hill"}), *points.T)
    sloping = np.zeros(len(points), bool)
    for hill in (feature for feature in board.terrain if feature.foot):
        heights = hillside(hill, points)[0]
        sloping |= (heights > 0) & (heights >= hills)
    steps = np.hypot(*np.diff(points, axis=0).T)
    slant = (np.hypot(steps, np.diff(hills)) - steps)[sloping[1:] | sloping[:-1]].sum()
    if not (_is_on_a_floor(board, start) or _is_on_a_floor(board, goal)):
        return float(slant)
    return float(slant + abs(start.z - hills[0]) + abs(goal.z - hills[-1]))


def _line(way: Way) -> shapely.Geometry:
    return shapely.LineString([*way, way[-1]])


def _meets_a_floor(board: Board, way: Way) -> bool:
    return any(feature.kind == "floor" and feature.shape.intersects(_line(way)) for feature in board.terrain)


def _keeps_to(board: Board, way: Way, level: float) -> bool:
    return _line(way).difference(storey(board, level)).length <= FINEST


def _is_on_a_floor(board: Board, stance: Stance) -> bool:
    here = board.features_at(*stance.point)
    return any(each.kind == "floor" and math.isclose(each.height, stance.z, abs_tol=STEP) for each in here)
