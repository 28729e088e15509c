"""The shortest way across one area, by a visibility graph that is explored only as far as needed."""

import heapq

import numpy as np
import shapely

from tableumpire.board.arrays import Bools, Floats
from tableumpire.board.inputs.fields import Point


class Area:
    """`solid` is what a line may not touch."""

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
