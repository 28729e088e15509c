"""The table with its terrain: what can be stood on at x, y, and what is solid at x, y, z.

Coordinates are arrays of any shapes that broadcast together. A slope is the gradient (dz/dx, dz/dy).
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.pieces import Stance
from tableumpire.board.slopes import hillside
from tableumpire.board.solids import Solids, slabs_of
from tableumpire.board.table import Table
from tableumpire.board.terrain import RAISED, SOLID, Kind, Terrain

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


class Surface(NamedTuple):
    """Something to stand on: the table, the top and sides of a feature, or a floor."""

    height: float  # of its flat part
    feature: Terrain | None = None
    is_floor: bool = False  # there is room under it, so it buries nothing

    @property
    def slopes(self) -> bool:
        return bool(self.feature and self.feature.foot)

    def at(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """Height (...) and slope (..., 2). It goes on level past its edge, so a fit may cross that."""
        points = _points(x, y)
        if self.feature and self.feature.foot:
            z, slope = hillside(self.feature, points.reshape(-1, 2))
            return z.reshape(points.shape[:-1]), slope.reshape(points.shape)
        return np.full(points.shape[:-1], float(self.height)), np.zeros(points.shape)

    def covers(self, x: ArrayLike, y: ArrayLike) -> Bools:
        if self.feature is None:
            return np.ones(np.broadcast(x, y).shape, bool)
        return np.asarray(shapely.intersects_xy(self.feature.footprint, np.asarray(x), np.asarray(y)))


class Surfaces(NamedTuple):
    """Each of a board's s surfaces, at some points."""

    z: Floats  # (..., s)
    slope: Floats  # (..., s, 2)
    exposed: Bools  # (..., s) it is there, and not buried under higher ground


@dataclass(frozen=True, eq=False)
class Board:
    """Compared by identity, so that caches may cheaply hang on it. `board_of` gives the shared one."""

    table: Table
    terrain: tuple[Terrain, ...] = ()

    def features_at(self, x: float, y: float) -> list[Terrain]:
        return [feature for feature in self.terrain if shapely.intersects_xy(feature.footprint, x, y)]

    @cached_property
    def surfaces(self) -> tuple[Surface, ...]:
        """The table comes first."""
        found = [Surface(0.0)]
        for feature in self.terrain:
            if feature.kind in RAISED and feature.height > 0:
                found.append(Surface(feature.height, feature))
            elif feature.kind == "ruin":
                found += [Surface(floor, feature, is_floor=True) for floor in feature.floors if floor > 0]
        return tuple(found)

    @cached_property
    def solids(self) -> Solids:
        """Its things are the features, in order."""
        return Solids([slabs_of(feature) for feature in self.terrain])

    def surfaces_at(self, x: ArrayLike, y: ArrayLike) -> Surfaces:
        heights, slopes = zip(*(surface.at(x, y) for surface in self.surfaces), strict=True)
        z, there = np.stack(heights, -1), np.stack([surface.covers(x, y) for surface in self.surfaces], -1)
        buries = there & [not surface.is_floor for surface in self.surfaces]
        exposed = there & (z >= (z * buries).max(-1, keepdims=True) - ROUNDING)
        return Surfaces(z, np.stack(slopes, -2), exposed)

    def solid_at(self, x: ArrayLike, y: ArrayLike, z: ArrayLike, kinds: frozenset[Kind] = SOLID) -> Bools:
        """Whether each point is within a feature of these kinds. A point on its top is not."""
        return np.asarray(self.tops(kinds, x, y) > np.maximum(z, 0) + ROUNDING)

    def tops(self, kinds: frozenset[Kind], x: ArrayLike, y: ArrayLike) -> Floats:
        """The height of the tallest feature of these kinds at each point, or 0."""
        points = _points(x, y)
        flat = points.reshape(-1, 2)
        top = np.zeros(len(flat))
        for feature in self._features_near(flat):
            if feature.kind in kinds and feature.foot:
                top = np.maximum(top, hillside(feature, flat)[0])
            elif feature.kind in kinds:
                top = np.maximum(top, feature.height * shapely.intersects_xy(feature.shape, flat))
        return top.reshape(points.shape[:-1])

    def ground_heights(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Of the lowest surface that is not buried."""
        return self.tops(RAISED, x, y)

    def ground_height(self, x: float, y: float) -> float:
        return float(self.ground_heights(x, y))

    def ground_slopes(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """(..., 2)"""
        z, slope, exposed = self.surfaces_at(x, y)
        lowest = np.where(exposed, z, np.inf).argmin(-1)
        return np.take_along_axis(slope, lowest[..., None, None], -2)[..., 0, :]

    def stance(self, x: float, y: float, facing: float = 0.0, error: float = 0.0) -> Stance:
        """Standing on the ground at that point."""
        return Stance(x, y, self.ground_height(x, y), facing % 360, error)

    def levels(self) -> list[float]:
        """Every height of level ground, from the table's up."""
        return sorted({surface.height for surface in self.surfaces if not surface.is_floor})

    @cached_property
    def _bounds(self) -> Floats:
        return np.array([feature.footprint.bounds for feature in self.terrain]).reshape(-1, 4)

    def _features_near(self, points: Floats) -> list[Terrain]:
        low, high = np.fmin.reduce(points, initial=np.inf), np.fmax.reduce(points, initial=-np.inf)
        near = ((self._bounds[:, :2] <= high) & (self._bounds[:, 2:] >= low)).all(1)
        return [self.terrain[n] for n in np.flatnonzero(near)]


def _points(x: ArrayLike, y: ArrayLike) -> Floats:
    return np.stack(np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float)), -1)


@lru_cache(maxsize=8)
def board_of(table: Table, terrain: tuple[Terrain, ...]) -> Board:
    return Board(table, terrain)
