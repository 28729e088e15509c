"""A piece's way from one stance to another, on whichever level, and what it climbs."""

import math
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.barriers import barriers
from tableumpire.board.ground import STEP, Board
from tableumpire.board.inputs.fields import ROUNDING, Point
from tableumpire.board.paths import ON_FOOT, Way, points_along, shortest_path, storey
from tableumpire.board.pieces import Piece, Stance
from tableumpire.board.slopes import hillside
from tableumpire.board.solids import FINEST
from tableumpire.board.terrain import Kind, Terrain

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
        if whole and _level_of(board, way, start, goal):
            return way
    return at_level(0.0)[0]


@lru_cache(maxsize=1024)
def climb_along(board: Board, way: Way, start: Stance, goal: Stance) -> float:
    """What heights add to the way's length in plan: up and down to floors, and the slant of hillsides."""
    met = board.features_along(way)
    if not any(feature.foot or feature.kind == "floor" for feature in met):
        return 0.0
    if _level_of(board, way, start, goal):
        rise = abs(goal.z - start.z)
        return rise if rise > STEP else 0.0
    points = points_along(way, _PACE_INCHES)
    hills = board.tops(frozenset({"hill"}), *points.T)
    sloping = np.zeros(len(points), bool)
    for hill in (feature for feature in met if feature.foot):
        heights = hillside(hill, points)[0]
        sloping |= (heights > 0) & (heights >= hills)
    steps = np.hypot(*np.diff(points, axis=0).T)
    slant = (np.hypot(steps, np.diff(hills)) - steps)[sloping[1:] | sloping[:-1]].sum()
    if not (_is_on_a_floor(board, start) or _is_on_a_floor(board, goal)):
        return float(slant)
    return float(slant + abs(start.z - hills[0]) + abs(goal.z - hills[-1]))


def in_the_way(board: Board, piece: Piece, way: Way, start: Stance, goal: Stance) -> list[Terrain]:
    """The obstacles that his centre passes through with no door or bridge, but for any he starts on."""
    found = barriers(board, ON_FOOT, piece.radius, piece.height, _level_of(board, way, start, goal))
    line, first = _line(way), shapely.Point(way[0])
    met = (each for each in found if each.feature.kind in ON_FOOT and each.shape.intersects(line))
    return [each.feature for each in met if not each.feature.shape.intersects(first)]


def _level_of(board: Board, way: Way, start: Stance, goal: Stance) -> float:
    """0 unless he stays aloft."""
    level = min(start.z, goal.z)
    is_aloft = (
        level > STEP
        and _meets_a_floor(board, way)
        and _line(way).difference(storey(board, level)).length <= FINEST
    )
    return level if is_aloft else 0.0


def _line(way: Way) -> BaseGeometry:
    return shapely.LineString([*way, way[-1]])


def _meets_a_floor(board: Board, way: Way) -> bool:
    return any(feature.kind == "floor" for feature in board.features_along(way))


def _is_on_a_floor(board: Board, stance: Stance) -> bool:
    here = board.features_at(*stance.point)
    return any(each.kind == "floor" and math.isclose(each.height, stance.z, abs_tol=STEP) for each in here)
