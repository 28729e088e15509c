"""The shortest way round obstacles, through doors and under bridges."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.barriers import Barrier, barriers
from tableumpire.board.ground import STEP, Board, Floats
from tableumpire.board.inputs.fields import MM_PER_INCH, ROUNDING, Point
from tableumpire.board.pieces import USUAL_HEIGHT_MM
from tableumpire.board.solids import FINEST
from tableumpire.board.terrain import BLOCKING, Kind
from tableumpire.board.visibility import Area

Way = tuple[Point, ...]

ON_FOOT: frozenset[Kind] = BLOCKING | {"hedge"}
# Of the room that he has where he stands, since a gap drawn by hand is not even.
_SQUEEZE = 0.8
_MAN_HIGH = USUAL_HEIGHT_MM / MM_PER_INCH


def length_of(path: Sequence[Point]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(path))


def cut(path: Sequence[Point], length: float) -> Way:
    """The first so many inches of a path."""
    walked = [path[0]]
    for a, b in pairwise(path):
        step = math.dist(a, b)
        if step > length + ROUNDING:
            if length > ROUNDING:
                walked.append((a[0] + (b[0] - a[0]) * length / step, a[1] + (b[1] - a[1]) * length / step))
            break
        walked.append(b)
        length -= step
    return tuple(walked)


def points_along(path: Sequence[Point], spacing: float) -> Floats:
    """(n, 2): both ends, every corner, and points at most `spacing` apart between."""
    corners, legs = np.array(path, float), []
    for n, (a, b) in enumerate(pairwise(path)):
        if count := math.ceil(math.dist(a, b) / spacing):
            legs.append(np.arange(count)[:, None] * ((corners[n + 1] - corners[n]) / count) + corners[n])
    return np.concatenate([*legs, corners[-1:]])


@lru_cache(maxsize=4096)
def shortest_path(
    board: Board,
    start: Point,
    goal: Point,
    radius: float,
    around: frozenset[Kind] = ON_FOOT,
    *,
    onto: bool = False,
    height: float = _MAN_HIGH,
    level: float = 0.0,
) -> Way:
    """From start to goal, on the table, with the centre `radius` clear of the features in `around`.

    If he cannot stand on the goal, or get to it, the path ends at the nearest spot he can reach.
    A feature that he starts on is no obstacle; with `onto`, nor is one that the goal is on.
    With a `level`, he keeps to the floors and tops at that height.
    """
    obstacles = barriers(board, around, radius, height, level)
    for end in (start, goal) if onto else (start,):
        if shapely.intersects_xy(_walls(obstacles), *end):
            obstacles = tuple(each for each in obstacles if not shapely.intersects_xy(each.shape, *end))
    is_straight = not level and _is_clear(board, obstacles, start, goal, radius)
    path = [start, goal] if is_straight else _walk(board, level, obstacles, start, goal, radius)
    return (start, *(b for a, b in pairwise(path) if math.dist(a, b) > ROUNDING))


def _is_clear(board: Board, obstacles: tuple[Barrier, ...], start: Point, goal: Point, radius: float) -> bool:
    """A plain answer spares working out all the room that there is, which takes some milliseconds."""
    on_table = board.table.holds(*start) and board.table.holds(*goal)
    return on_table and not shapely.dwithin(_walls(obstacles), shapely.linestrings([start, goal]), radius)


def is_cut_off(board: Board, end: Point, goal: Point, radius: float, height: float = _MAN_HIGH) -> bool:
    """Whether a shortest path ended short for want of a way, and not because the goal is in an obstacle."""
    if math.dist(end, goal) <= radius + ROUNDING:
        return False
    room = standing_room(board, radius, height=height)
    from_end, from_goal = shapely.distance(room, shapely.points([end, goal]))
    open_ground_between = room.intersection(shapely.LineString([end, goal])).length > FINEST
    return bool(open_ground_between or from_goal <= radius or from_end > FINEST)


def _walk(
    board: Board, level: float, obstacles: tuple[Barrier, ...], start: Point, goal: Point, radius: float
) -> list[Point]:
    areas, walls = _areas(board, level, radius, obstacles), _walls(obstacles)

    def way_from(point: Point, longest_step: float) -> list[Point] | None:
        """By a straight step to where there is room, if nothing is in the way of that."""
        area = next((each for each in areas if shapely.intersects_xy(each.shape, *point)), None)
        area = area or min(areas, key=lambda each: each.shape.distance(shapely.Point(point)), default=None)
        if area is None or math.dist(point, step := area.nearest(point)) > longest_step:
            return None
        if step != point and walls.intersects(shapely.LineString([point, step])):
            return None
        return [point, *area.route(step, area.nearest(goal))]

    if way := way_from(start, math.inf):
        return way
    # He is in a gap too narrow for his base, and edges along it until there is room.
    narrower = round(_SQUEEZE * min(radius, walls.distance(shapely.Point(start))), 2)
    if not 0 < narrower < radius:
        return [start]
    edging = _walk(board, level, obstacles, start, goal, narrower)
    for walked in np.arange(0, length_of(edging), radius):
        out = cut(edging, float(walked))
        if way := way_from(out[-1], radius):
            return [*out, *way]
    return edging


@lru_cache(maxsize=64)
def standing_room(
    board: Board, radius: float, around: frozenset[Kind] = ON_FOOT, height: float = _MAN_HIGH
) -> shapely.MultiPolygon:
    """Everywhere on the ground that the centre of such a base may be."""
    areas = _areas(board, 0.0, radius, barriers(board, around, radius, height, 0.0))
    room = shapely.MultiPolygon([area.shape for area in areas])
    shapely.prepare(room)
    return room


@lru_cache(maxsize=64)
def storey(board: Board, level: float) -> BaseGeometry:
    """All that can be stood on at that height. It takes in the cracks that tracing leaves between pieces."""
    near = [each for each in board.surfaces if each.feature and abs(each.height - level) <= STEP]
    shapes = [each.feature.shape if each.feature and each.slopes else each.shape for each in near]
    return shapely.union_all(shapely.buffer(np.array(shapes, object), STEP / 2, join_style="mitre"))


@lru_cache(maxsize=64)
def _walls(obstacles: tuple[Barrier, ...]) -> BaseGeometry:
    walls = shapely.union_all([each.shape for each in obstacles])
    shapely.prepare(walls)
    return walls


@lru_cache(maxsize=64)
def _areas(board: Board, level: float, radius: float, obstacles: tuple[Barrier, ...]) -> list[Area]:
    """The separate parts of the table that a base of that radius can move in."""
    table = shapely.box(0, 0, board.table.width, board.table.depth)
    blocked = shapely.union_all(shapely.buffer(shapely.get_parts(_walls(obstacles)), radius, quad_segs=4))
    if level:
        blocked |= table - storey(board, level)
    # A path may graze an obstacle, so lines are tested against a slightly smaller one.
    solid = blocked.buffer(-1e-7, join_style="mitre")
    shapely.prepare(solid)
    return [Area(part, solid) for part in shapely.get_parts(table - blocked) if part.area > ROUNDING]
