"""A hillside: from the foot to the flat top, the height goes as to_foot / (to_foot + to_top)."""

import math
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from tableumpire.board.arrays import Floats
from tableumpire.board.terrain import Outline, Terrain

# Points times edges worked at once: it bounds the memory.
_BATCH = 200_000
_CELL_INCHES = 0.125
_MOST_CELLS = 160


def hillside(hill: Terrain, points: Floats) -> tuple[Floats, Floats]:
    """The height (n,) and its gradient (n, 2) at points (n, 2). Beyond the foot both are 0."""
    on_top = shapely.intersects_xy(hill.shape, points)
    heights, gradients = np.where(on_top, hill.height, 0.0), np.zeros(points.shape)
    sloping = ~on_top & shapely.intersects_xy(hill.footprint, points)
    if hill.foot and sloping.any():
        from_foot, from_top = (_from_ring(ring, points[sloping]) for ring in (hill.foot, hill.outline))
        to_foot, to_top = np.abs(from_foot) + 1e-12, np.abs(from_top) + 1e-12
        span = to_foot + to_top
        heights[sloping] = hill.height * to_foot / span
        uphill = hill.height * (from_foot * to_top / to_foot - from_top * to_foot / to_top) / span**2
        gradients[sloping] = np.c_[uphill.real, uphill.imag]
    return heights, np.asarray(gradients)


class Relief:
    """A hill's heights on a grid, for the many points of sight lines."""

    def __init__(self, hill: Terrain) -> None:
        self.hill = hill
        left, near, right, far = hill.footprint.bounds
        self._cell = max(_CELL_INCHES, max(right - left, far - near) / _MOST_CELLS)
        self._left, self._near = left - self._cell, near - self._cell
        self._columns, self._rows = (math.ceil(side / self._cell) + 3 for side in (right - left, far - near))

    @cached_property
    def _grid(self) -> Floats:
        rows, columns = np.divmod(np.arange(self._rows * self._columns), self._columns)
        return hillside(self.hill, np.c_[columns, rows] * self._cell + (self._left, self._near))[0]

    def heights(self, x: Floats, y: Floats) -> Floats:
        """For points within the hill's foot."""
        across, up = (x - self._left) / self._cell, (y - self._near) / self._cell
        column, row = across.astype(np.intp), up.astype(np.intp)
        across, cell = across - column, row * self._columns + column
        a, b, c, d = (self._grid[skip:].take(cell) for skip in (0, 1, self._columns, self._columns + 1))
        nearer = a + (b - a) * across
        return np.asarray(nearer + (c + (d - c) * across - nearer) * (up - row))


def _from_ring(ring: Outline, points: Floats) -> NDArray[np.complex128]:
    """To each point from the nearest point of the ring, as x + iy."""
    corners = np.array(ring) @ (1, 1j)
    edges = np.roll(corners, -1) - corners
    corners, edges = corners[edges != 0], edges[edges != 0]
    found = []
    for part in np.array_split(points @ (1, 1j), len(points) * len(edges) // _BATCH + 1):
        away = part[:, None] - corners
        away -= np.clip((away * (1 / edges)).real, 0, 1) * edges
        found.append(away[np.arange(len(part)), (away.real**2 + away.imag**2).argmin(1)])
    return np.concatenate(found)
