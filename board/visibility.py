"""The shortest way across one area, by a visibility graph that is explored only as far as needed."""

import heapq
from collections.abc import Iterator

import numpy as np
import shapely

from tableumpire.board.arrays import Bools, Floats, Ints
from tableumpire.board.inputs.fields import Point
from tableumpire.board.solids import rings_of

# The whole length if the rest were straight, the length so far, and the corners that it goes to and from.
Leg = tuple[float, float, int, int]


class Area:
    """`solid` is what a line may not touch. Corners are held as x + iy."""

    def __init__(self, shape: shapely.Polygon, solid: shapely.Geometry) -> None:
        self.shape, self._solid = shape, solid
        shapely.prepare(shape)
        rings = [ring @ (1, 1j) for ring in rings_of(shape)]
        corners = np.concatenate(rings)
        sides = np.array([np.concatenate([np.roll(ring, by) for ring in rings]) - corners for by in (1, -1)])
        # A shortest path bends only at corners that jut into the free ground.
        juts = (sides[0].conj() * sides[1]).imag > 0
        self._corners, self._sides = corners[juts], sides[:, juts].conj()
        self._points: list[Point] = [(corner.real, corner.imag) for corner in self._corners.tolist()]
        self._onward: dict[int, tuple[Ints, Floats]] = {}
        self._open: dict[tuple[int, int], bool] = {}

    def nearest(self, point: Point) -> Point:
        if shapely.intersects_xy(self.shape, *point):
            return point
        x, y = shapely.shortest_line(self.shape, shapely.Point(point)).coords[0]
        return x, y

    def route(self, start: Point, goal: Point) -> list[Point]:
        """A* that queues one leg from each corner, and tests it for obstacles only when it would use it."""
        if self._is_open(start, goal):
            return [start, goal]
        points = [*self._points, start, goal]
        first, last = len(points) - 2, len(points) - 1
        to_goal, from_start = self._corners - complex(*goal), self._corners - complex(*start)
        to_go, ends, begins = np.abs(to_goal), _grazes(to_goal, self._sides), _grazes(from_start, self._sides)

        def legs(here: int, walked: float, onward: Ints, lengths: Floats) -> Iterator[Leg]:
            """The best first."""
            if here != first and ends[here]:
                yield walked + to_go[here], walked + to_go[here], last, here
            totals = lengths + to_go[onward]
            for n in totals.argsort().tolist():
                if (corner := onward.item(n)) not in came_from:
                    yield walked + totals.item(n), walked + lengths.item(n), corner, here

        def queue_next(here: int) -> None:
            if leg := next(waiting[here], None):
                heapq.heappush(queue, leg)

        queue: list[Leg] = []
        came_from: dict[int, int] = {}
        waiting = {first: legs(first, 0.0, np.flatnonzero(begins), np.abs(from_start[begins]))}
        queue_next(first)
        while queue and last not in came_from:
            _, walked, here, previous = heapq.heappop(queue)
            if here not in came_from and self._leg_is_open(points, previous, here):
                came_from[here] = previous
                if here != last:
                    waiting[here] = legs(here, walked, *self._onward_from(here))
                    queue_next(here)
            queue_next(previous)
        chain = [last if last in came_from else first]
        while chain[-1] != first:
            chain.append(came_from[chain[-1]])
        return [points[n] for n in reversed(chain)]

    def _onward_from(self, corner: int) -> tuple[Ints, Floats]:
        if corner not in self._onward:
            rays = self._corners - self._corners[corner]
            onward = np.flatnonzero(_grazes(rays, self._sides[:, corner, None]) & _grazes(rays, self._sides))
            self._onward[corner] = onward, np.abs(rays[onward])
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


def _grazes(rays: np.ndarray, sides: np.ndarray) -> Bools:
    """Whether each line touches its corner without pointing into the obstacle."""
    before, after = (rays * sides).imag
    return np.asarray(before * after >= -1e-9)
