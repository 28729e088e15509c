"""The shortest way round obstacles, by a visibility graph that is explored only as far as needed."""

import heapq
import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely

from tableumpire.board.ground import Board, Bools, Floats
from tableumpire.board.inputs.fields import ROUNDING, Point
from tableumpire.board.solids import FINEST, coarsened
from tableumpire.board.terrain import BLOCKING, Kind

Way = tuple[Point, ...]

ON_FOOT: frozenset[Kind] = BLOCKING | {"hedge"}
# Of the room that he has where he stands, since a gap drawn by hand is not even.
_SQUEEZE = 0.8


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
    legs = [
        np.linspace(a, b, math.ceil(math.dist(a, b) / spacing), endpoint=False) for a, b in pairwise(path)
    ]
    return np.concatenate([*legs, np.array(path[-1:], float)])


@lru_cache(maxsize=4096)
def shortest_path(
    board: Board,
    start: Point,
    goal: Point,
    radius: float,
    around: frozenset[Kind] = ON_FOOT,
    *,
    onto: bool = False,
) -> Way:
    """From start to goal, on the table, with the centre `radius` clear of the features in `around`.

    If he cannot stand on the goal, or get to it, the path ends at the nearest spot he can reach.
    A feature that he starts on is no obstacle; with `onto`, nor is one that the goal is on.
    """
    ends = [start, goal] if onto else [start]
    features = _features(board, around)
    under = shapely.intersects(np.array([board.terrain[n].shape for n in features]), shapely.MultiPoint(ends))
    obstacles = tuple(n for n, stood_on in zip(features, under, strict=True) if not stood_on)
    path = _walk(board, obstacles, start, goal, radius)
    return (start, *(b for a, b in pairwise(path) if math.dist(a, b) > ROUNDING))


def is_cut_off(board: Board, end: Point, goal: Point, radius: float) -> bool:
    """Whether a shortest path ended short for want of a way, and not because the goal is in an obstacle."""
    if math.dist(end, goal) <= radius + ROUNDING:
        return False
    room = standing_room(board, radius)
    from_end, from_goal = shapely.distance(room, shapely.points([end, goal]))
    open_ground_between = room.intersection(shapely.LineString([end, goal])).length > FINEST
    return bool(open_ground_between or from_goal <= radius or from_end > FINEST)


def _walk(board: Board, obstacles: tuple[int, ...], start: Point, goal: Point, radius: float) -> list[Point]:
    areas, walls = _areas(board, radius, obstacles), _walls(board, obstacles)

    def way_from(point: Point, longest_step: float) -> list[Point] | None:
        """By a straight step to where there is room, if nothing is in the way of that."""
        here = shapely.Point(point)
        area = min(areas, key=lambda each: each.shape.distance(here), default=None)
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
    edging = _walk(board, obstacles, start, goal, narrower)
    for walked in np.arange(0, length_of(edging), radius):
        out = cut(edging, float(walked))
        if way := way_from(out[-1], radius):
            return [*out, *way]
    return edging


@lru_cache(maxsize=64)
def _walls(board: Board, obstacles: tuple[int, ...]) -> shapely.Geometry:
    walls = shapely.union_all([coarsened(board.terrain[n].shape) for n in obstacles])
    shapely.prepare(walls)
    return walls


def _features(board: Board, kinds: frozenset[Kind]) -> list[int]:
    return [n for n, feature in enumerate(board.terrain) if feature.kind in kinds]


def standing_room(board: Board, radius: float, around: frozenset[Kind] = ON_FOOT) -> shapely.MultiPolygon:
    """Everywhere that the centre of such a base may be."""
    areas = _areas(board, radius, tuple(_features(board, around)))
    room = shapely.MultiPolygon([area.shape for area in areas])
    shapely.prepare(room)
    return room


@lru_cache(maxsize=64)
def _areas(board: Board, radius: float, obstacles: tuple[int, ...]) -> list["_Area"]:
    """The separate parts of the table that a base of that radius can move in."""
    blocked = shapely.union_all(
        shapely.buffer(shapely.get_parts(_walls(board, obstacles)), radius, quad_segs=4)
    )
    # A path may graze an obstacle, so lines are tested against a slightly smaller one.
    solid = blocked.buffer(-1e-7, join_style="mitre")
    shapely.prepare(solid)
    free = shapely.box(0, 0, board.table.width, board.table.depth).difference(blocked)
    return [_Area(part, solid) for part in shapely.get_parts(free) if part.area > ROUNDING]


class _Area:
    def __init__(self, shape: shapely.Polygon, solid: shapely.Geometry) -> None:
        self.shape, self._solid = shapely.geometry.polygon.orient(shape), solid
        shapely.prepare(self.shape)
        rings = [shapely.get_coordinates(each)[:-1] for each in (self.shape.exterior, *self.shape.interiors)]
        corners = np.concatenate(rings)
        before = np.concatenate([np.roll(ring, 1, 0) for ring in rings]) - corners
        after = np.concatenate([np.roll(ring, -1, 0) for ring in rings]) - corners
        # A shortest path bends only at corners that jut into the free ground.
        juts = _cross(before, after) > 0
        self._corners, self._before, self._after = corners[juts], before[juts], after[juts]
        self._onward: dict[int, list[tuple[int, float]]] = {}
        self._open: dict[tuple[int, int], bool] = {}

    def nearest(self, point: Point) -> Point:
        if shapely.intersects_xy(self.shape, *point):
            return point
        x, y = shapely.shortest_line(self.shape, shapely.Point(point)).coords[0]
        return x, y

    def route(self, start: Point, goal: Point) -> list[Point]:
        """A* that tests a leg for obstacles only when it would use it."""
        if self._is_open(start, goal):
            return [start, goal]
        points: list[Point] = [*map(tuple, self._corners.tolist()), start, goal]
        first, last = len(points) - 2, len(points) - 1
        to_go = [*np.hypot(*(self._corners - goal).T).tolist(), 0.0, 0.0]
        ends = self._grazed_from(goal)
        queue = [(leg + to_go[n], leg, n, first) for n, leg in self._legs(start, self._grazed_from(start))]
        heapq.heapify(queue)
        came_from: dict[int, int] = {}
        while queue and last not in came_from:
            _, walked, here, previous = heapq.heappop(queue)
            if here in came_from or not self._leg_is_open(points, previous, here):
                continue
            came_from[here] = previous
            if here != last:
                for n, leg in [*self._onward_from(here), *([(last, to_go[here])] if ends[here] else [])]:
                    if n not in came_from:
                        heapq.heappush(queue, (walked + leg + to_go[n], walked + leg, n, here))
        chain = [last if last in came_from else first]
        while chain[-1] != first:
            chain.append(came_from[chain[-1]])
        return [points[n] for n in reversed(chain)]

    def _grazed_from(self, point: Point | Floats) -> Bools:
        """The corners that a line from the point touches without pointing into the obstacle."""
        ray = self._corners - point
        return np.asarray(_cross(ray, self._before) * _cross(ray, self._after) >= -1e-9)

    def _legs(self, point: Point | Floats, usable: Bools) -> list[tuple[int, float]]:
        lengths = np.hypot(*(self._corners[usable] - point).T)
        return list(zip(np.flatnonzero(usable).tolist(), lengths.tolist(), strict=True))

    def _onward_from(self, corner: int) -> list[tuple[int, float]]:
        if corner not in self._onward:
            point = self._corners[corner]
            ray = self._corners - point
            leaves = _cross(ray, self._before[corner]) * _cross(ray, self._after[corner]) >= -1e-9
            self._onward[corner] = self._legs(point, leaves & self._grazed_from(point))
        return self._onward[corner]

    def _leg_is_open(self, points: list[Point], one: int, other: int) -> bool:
        leg = (min(one, other), max(one, other))
        if leg[1] >= len(self._corners):
            return self._is_open(points[one], points[other])
        if leg not in self._open:
            self._open[leg] = self._is_open(points[one], points[other])
        return self._open[leg]

    def _is_open(self, start: Point, end: Point) -> bool:
        return not shapely.intersects(self._solid, shapely.linestrings([start, end]))


def _cross(a: Floats, b: Floats) -> Floats:
    return np.asarray(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0])
