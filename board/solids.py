"""Whatever can be in the way, as slabs: shapes in plan that are filled between two heights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, cast

import numpy as np
import shapely
from numpy.typing import NDArray

from tableumpire.board.slopes import Relief
from tableumpire.board.terrain import RAISED, SOLID, WOODED, Terrain

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

# Hard: gives hard cover. Firm: no base reaches through it. Loose: one may stand in it. Leafy: one sees out.
Stuff = Literal["hard", "firm", "loose", "leafy"]

# Inches: finer than any table is traced.
FINEST = 0.002
_FEW_CORNERS = 32


@dataclass(frozen=True, eq=False)
class Slab:
    shape: shapely.Polygon
    bottom: float  # minus infinity for what stands on the table
    top: float
    stuff: Stuff
    relief: Relief | None = None  # for a hillside, which is lower than `top`

    @cached_property
    def edges(self) -> Floats:
        return edges_of(coarsened(self.shape))


def coarsened(shape: shapely.Polygon) -> shapely.Polygon:
    """Without corners that make no difference, so that a curve costs the same however finely it is given."""
    if shapely.get_num_coordinates(shape) <= _FEW_CORNERS:
        return shape
    return cast(shapely.Polygon, shape.simplify(FINEST))


def edges_of(shape: shapely.Polygon) -> Floats:
    """(e, 4) x0, y0, x1, y1, with the inside on the left."""
    shape = shapely.geometry.polygon.orient(shape)
    rings = [shapely.get_coordinates(ring) for ring in (shape.exterior, *shape.interiors)]
    return np.concatenate([np.hstack([ring[:-1], ring[1:]]) for ring in rings])


@lru_cache(maxsize=2048)
def slabs_of(feature: Terrain) -> tuple[Slab, ...]:
    if feature.kind not in SOLID | WOODED or feature.height == 0:
        return ()
    slabs = [Slab(feature.shape, -math.inf, feature.height, _stuff(feature))]
    if feature.foot:
        slabs.append(Slab(feature.footprint, -math.inf, feature.height, "hard", Relief(feature)))
    return tuple(slabs)


def _stuff(feature: Terrain) -> Stuff:
    if feature.kind in WOODED:
        return "leafy"
    return "hard" if feature.kind in RAISED else "loose" if feature.kind == "smoke" else "firm"


class Solids:
    """Some things, each made of slabs, in arrays. A circle round each is for ruling it out cheaply."""

    def __init__(self, things: Sequence[Sequence[Slab]]) -> None:
        self.things = things
        self.slabs = slabs = [slab for thing in things for slab in thing]
        self.first_slab = np.cumsum([0, *map(len, things)])
        self.thing_circles = np.array([_circle(tuple(thing)) for thing in things]).reshape(-1, 3).T
        self.thing_tops = np.array([max((slab.top for slab in thing), default=0) for thing in things], float)
        self.is_hard = np.array([any(slab.stuff == "hard" for slab in thing) for thing in things], bool)

        self.owner = np.repeat(np.arange(len(things)), np.diff(self.first_slab))
        self.circles = np.array([_circle((slab,)) for slab in slabs]).reshape(-1, 3).T
        self.bottom = np.array([slab.bottom for slab in slabs], float)
        self.top = np.array([slab.top for slab in slabs], float)
        self.is_leafy = np.array([slab.stuff == "leafy" for slab in slabs], bool)
        self.slopes = np.array([slab.relief is not None for slab in slabs], bool)
        self.is_firm = np.array([slab.stuff in ("hard", "firm") for slab in slabs], bool) & ~self.slopes
        self.first_edge = np.cumsum([0, *(len(slab.edges) for slab in slabs)])
        self.edges = np.concatenate([np.zeros((0, 4)), *(slab.edges for slab in slabs)]).T.copy()


@lru_cache(maxsize=8192)
def _circle(slabs: tuple[Slab, ...]) -> tuple[float, float, float]:
    """x, y and radius."""
    if not slabs:
        return 0.0, 0.0, -math.inf
    corners = np.concatenate([slab.edges[:, :2] for slab in slabs])
    x, y = (corners.min(0) + corners.max(0)) / 2
    return x, y, np.hypot(*(corners - (x, y)).T).max()
