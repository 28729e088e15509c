"""The table with its terrain: what can be stood on at x, y, and what is solid at x, y, z.

Coordinates are arrays of any shapes that broadcast together. A slope is the gradient (dz/dx, dz/dy).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from tableumpire.board.arrays import Bools as Bools
from tableumpire.board.arrays import Floats as Floats
from tableumpire.board.arrays import Ints as Ints
from tableumpire.board.inputs.fields import ROUNDING, Point
from tableumpire.board.pieces import Stance
from tableumpire.board.slopes import hillside
from tableumpire.board.solids import Slab, Solids, slabs_of
from tableumpire.board.table import Table
from tableumpire.board.terrain import RAISED, SOLID, Kind, Terrain

# Inches. Surfaces this near in height are one level, as heights are guessed no better.
STEP = 0.25
# No miniature stands under anything lower than this.
_HEADROOM = 0.5
_STOOD_ON: frozenset[Kind] = frozenset({*RAISED, "floor"})


class Surface(NamedTuple):
    """Something to stand on: the table, the top and sides of a feature, a floor or a sill."""

    height: float  # of its flat part
    feature: Terrain | None = None
    is_floor: bool = False  # there is room under it, so it buries nothing
    shape: BaseGeometry | None = None  # where it is; None for the table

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
        if self.shape is None:
            return np.ones(np.broadcast(x, y).shape, bool)
        return np.asarray(shapely.intersects_xy(self.shape, np.asarray(x), np.asarray(y)))


class Surfaces(NamedTuple):
    """Each of a board's s surfaces, at some points."""

    z: Floats  # (..., s)
    slope: Floats  # (..., s, 2)
    exposed: Bools  # (..., s) it is there, with room to stand on it


@dataclass(frozen=True, eq=False)
class Board:
    """Compared by identity, so that caches may cheaply hang on it. `board_of` gives the shared one."""

    table: Table
    terrain: tuple[Terrain, ...] = ()

    def features_at(self, x: float, y: float) -> list[Terrain]:
        return [self.terrain[n] for n in np.flatnonzero(shapely.intersects_xy(self._footprints, x, y))]

    def features_along(self, way: Sequence[Point]) -> list[Terrain]:
        line = shapely.LineString(way) if len(set(way)) > 1 else shapely.Point(way[0])
        return [self.terrain[n] for n in np.flatnonzero(shapely.intersects(self._footprints, line))]

    @cached_property
    def solids(self) -> Solids:
        """Its things are the features, in order."""
        return Solids([slabs_of(feature) for feature in self.terrain])

    @cached_property
    def surfaces(self) -> tuple[Surface, ...]:
        """The table comes first."""
        return (Surface(0.0), *(surface for feature in self.terrain for surface in _surfaces_of(feature)))

    def surfaces_at(self, x: ArrayLike, y: ArrayLike) -> Surfaces:
        points = _points(x, y)
        flat, shape = points.reshape(-1, 2), (*points.shape[:-1], len(self.surfaces))
        z = np.tile([float(surface.height) for surface in self.surfaces], (len(flat), 1))
        slope, exposed = np.zeros((*z.shape, 2)), np.zeros(z.shape, bool)
        near = _overlapping(self._surface_bounds, flat)
        for n in near:
            exposed[:, n] = self.surfaces[n].covers(*flat.T)
            if self.surfaces[n].slopes:
                z[:, n], slope[:, n] = self.surfaces[n].at(*flat.T)
        for slab, tops in self._slabs_over(flat, _STOOD_ON):
            exposed[:, near] &= ~_crowds(slab, tops[:, None], z[:, near])
        return Surfaces(z.reshape(shape), slope.reshape(*shape, 2), exposed.reshape(shape))

    def solid_at(self, x: ArrayLike, y: ArrayLike, z: ArrayLike, kinds: frozenset[Kind] = SOLID) -> Bools:
        """Whether each point is within a feature of these kinds. A point on its top is not."""
        points = _points(x, y)
        solid, z = np.zeros(np.broadcast(x, y, z).shape, bool), np.maximum(z, 0)
        for slab, tops in self._slabs_over(points.reshape(-1, 2), kinds):
            solid |= (z > slab.bottom) & (z < tops.reshape(points.shape[:-1]) - ROUNDING)
        return solid

    def tops(self, kinds: frozenset[Kind], x: ArrayLike, y: ArrayLike) -> Floats:
        """The height of the tallest feature of these kinds at each point, or 0."""
        points = _points(x, y)
        top = np.zeros(points.shape[:-1])
        for _, tops in self._slabs_over(points.reshape(-1, 2), kinds):
            top = np.maximum(top, tops.reshape(top.shape))
        return top

    def ground_heights(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Of the lowest surface that there is room on."""
        points = _points(x, y)
        ground = np.zeros(points.shape[:-1]).ravel()
        for slab, tops in self._slabs_over(points.reshape(-1, 2), _STOOD_ON):
            ground = np.where(_crowds(slab, tops, ground), tops, ground)
        return ground.reshape(points.shape[:-1])

    def ground_height(self, x: float, y: float) -> float:
        return _ground_height(self, float(x), float(y))

    def ground_slopes(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """(..., 2)"""
        z, slope, exposed = self.surfaces_at(x, y)
        lowest = np.where(exposed, z, np.inf).argmin(-1)
        return np.take_along_axis(slope, lowest[..., None, None], -2)[..., 0, :]

    def heights_from(self, level: float, x: ArrayLike, y: ArrayLike) -> Floats:
        """Where a piece at that height stands if moved there: on the same level, or else on the ground."""
        heights = self.ground_heights(x, y)
        for surface in self.surfaces if level else ():
            if surface.is_floor and abs(surface.height - level) <= STEP:
                room = surface.covers(x, y) & ~self.solid_at(x, y, surface.height + ROUNDING, _STOOD_ON)
                heights = np.where(room, np.maximum(heights, surface.height), heights)
        return heights

    def heights_at(self, x: float, y: float) -> list[float]:
        """Of all that can be stood on there, from the lowest."""
        return list(_heights_at(self, x, y))

    def bears(self, x: float, y: float, z: float) -> bool:
        """Whether there is something to stand on at about that height."""
        return any(abs(height - z) <= 2 * STEP for height in self.heights_at(x, y))

    def has_floor_at(self, x: float, y: float) -> bool:
        return bool(shapely.intersects_xy(self._floors, x, y))

    def stance(self, x: float, y: float, facing: float = 0.0, error: float = 0.0, z: float = 0.0) -> Stance:
        """Standing at that point, on the surface nearest to height z."""
        heights = self.heights_at(x, y) if z and self.has_floor_at(x, y) else [self.ground_height(x, y)]
        return Stance(x, y, min(heights, key=lambda each: abs(each - z)), facing % 360, error)

    def levels(self) -> list[float]:
        """Every height of level ground and of `floor` features, from the table's up."""
        tops = (feature.height for feature in self.terrain if feature.kind in _STOOD_ON)
        return sorted({0.0, *tops})

    @cached_property
    def _footprints(self) -> np.ndarray:
        return np.array([feature.footprint for feature in self.terrain], object)

    @cached_property
    def _floors(self) -> shapely.Geometry:
        floors = shapely.union_all([surface.shape for surface in self.surfaces if surface.is_floor])
        shapely.prepare(floors)
        return floors

    @cached_property
    def _surface_bounds(self) -> Floats:
        everywhere = (-np.inf, -np.inf, np.inf, np.inf)
        return np.array([everywhere if each.shape is None else each.shape.bounds for each in self.surfaces])

    def _slabs_over(self, points: Floats, kinds: frozenset[Kind]) -> Iterator[tuple[Slab, Floats]]:
        """Those that may lie over some of the points (n, 2), each with its height at them."""
        slabs, bounds = _slabs(self, kinds)
        if not len(near := _overlapping(bounds, points)):
            return
        (left, low, right, high), (x, y) = bounds[near].T[..., None], points.T.copy()
        boxed = (x >= left) & (x <= right) & (y >= low) & (y <= high)
        for n in np.flatnonzero(boxed.any(1)):
            slab, tops, within = slabs[near[n]], np.zeros(len(points)), np.flatnonzero(boxed[n])
            tops[within] = slab.tops(points[within])
            yield slab, tops


@lru_cache(maxsize=64)
def _slabs(board: Board, kinds: frozenset[Kind]) -> tuple[list[Slab], Floats]:
    """From the lowest, and their bounds. A hillside stands for its top too."""
    features = (feature for feature in board.terrain if feature.kind in kinds)
    slabs = [slab for feature in features for slab in slabs_of(feature) if slab.relief or not feature.foot]
    slabs.sort(key=lambda each: each.bottom)
    return slabs, shapely.bounds(np.array([slab.shape for slab in slabs], object)).reshape(-1, 4)


@lru_cache(maxsize=4096)
def _ground_height(board: Board, x: float, y: float) -> float:
    return float(board.ground_heights(x, y))


@lru_cache(maxsize=4096)
def _heights_at(board: Board, x: float, y: float) -> tuple[float, ...]:
    z, _, exposed = board.surfaces_at(x, y)
    return tuple(sorted(set(z[exposed].tolist())))


def _surfaces_of(feature: Terrain) -> list[Surface]:
    if feature.kind == "ruin":
        return [Surface(floor, feature, True, feature.shape) for floor in feature.floors if floor > 0]
    alike = defaultdict(list)
    for slab in slabs_of(feature) if feature.kind in _STOOD_ON else ():
        alike[slab.top, slab.bottom >= _HEADROOM].append(slab.shape)
    shapes = {key: shapely.union_all(parts) for key, parts in alike.items()}
    shapely.prepare(list(shapes.values()))
    return [Surface(top, feature, hangs, shape) for (top, hangs), shape in shapes.items()]


def _crowds(slab: Slab, tops: Floats, z: Floats) -> Bools:
    """Whether it leaves no room to stand at those heights."""
    return (tops > z + ROUNDING) & (slab.bottom < z + _HEADROOM)


def _overlapping(bounds: Floats, points: Floats) -> Ints:
    columns = points.T.copy()  # reducing along rows is many times quicker
    low, high = np.fmin.reduce(columns, 1, initial=np.inf), np.fmax.reduce(columns, 1, initial=-np.inf)
    return np.flatnonzero(((bounds[:, :2] <= high) & (bounds[:, 2:] >= low)).all(1))


def _points(x: ArrayLike, y: ArrayLike) -> Floats:
    points = np.empty((*np.broadcast(x, y).shape, 2))
    points[..., 0], points[..., 1] = x, y
    return points


@lru_cache(maxsize=8)
def board_of(table: Table, terrain: tuple[Terrain, ...]) -> Board:
    return Board(table, terrain)
