"""Whatever can be in the way, as slabs: shapes in plan that are filled between two heights."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, cast

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.arrays import Floats
from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.ranges import Standing, footprint
from tableumpire.board.slopes import Relief, hillside
from tableumpire.board.terrain import RAISED, SOLID, WOODED, Opening, Terrain

# Hard: gives hard cover. Firm: no base reaches through it. Loose: one may stand in it. Leafy: one sees out.
Stuff = Literal["hard", "firm", "loose", "leafy"]

# Inches: finer than any table is traced.
FINEST = 0.002
_FEW_CORNERS = 32
# To a quarter of a circle.
_ARC_SEGMENTS = 6


@dataclass(frozen=True, eq=False)
class Slab:
    shape: shapely.Polygon
    bottom: float  # minus infinity for what stands on the table
    top: float
    stuff: Stuff
    relief: Relief | None = None  # for a hillside, which is lower than `top`

    @cached_property
    def rings(self) -> list[Floats]:
        return rings_of(coarsened(self.shape))

    @cached_property
    def circle(self) -> tuple[float, float, float, float]:
        """x, y and radius, and the radius of the largest there that is wholly inside."""
        x, y, radius = _circle((self,))
        middle = shapely.Point(x, y)
        return x, y, radius, self.shape.boundary.distance(middle) * self.shape.contains(middle)

    def tops(self, points: Floats) -> Floats:
        """Its height at points (n, 2), or 0 outside it."""
        if self.relief:
            return hillside(self.relief.hill, points)[0]
        return np.asarray(self.top * shapely.intersects_xy(self.shape, points))


def coarsened(shape: shapely.Polygon) -> shapely.Polygon:
    """Without corners that make no difference, so that a curve costs the same however finely it is given."""
    if shapely.get_num_coordinates(shape) <= _FEW_CORNERS:
        return shape
    return cast(shapely.Polygon, shape.simplify(FINEST))


def rings_of(shape: shapely.Polygon) -> list[Floats]:
    """The corners of its outline and holes, going round with the inside on the left."""
    shape = shapely.geometry.polygon.orient(shape)
    return [shapely.get_coordinates(ring)[:-1] for ring in (shape.exterior, *shape.interiors)]


@lru_cache(maxsize=2048)
def slabs_of(feature: Terrain) -> tuple[Slab, ...]:
    if feature.kind not in SOLID | WOODED or feature.height == 0:
        return ()
    if feature.kind == "floor":
        return (Slab(feature.shape, feature.underside, feature.height, "hard"),)
    if feature.openings:
        return tuple(
            Slab(part, bottom, top, "hard")
            for shape, openings in _by_openings(feature)
            for part in polygons_of(shape)
            for bottom, top in _between(openings, feature.height)
        )
    slabs = [Slab(feature.shape, -math.inf, feature.height, _stuff(feature))]
    if feature.foot:
        slabs.append(Slab(feature.footprint, -math.inf, feature.height, "hard", Relief(feature)))
    return tuple(slabs)


def _stuff(feature: Terrain) -> Stuff:
    if feature.kind in WOODED:
        return "leafy"
    return "hard" if feature.kind in RAISED else "loose" if feature.kind == "smoke" else "firm"


def _by_openings(wall: Terrain) -> list[tuple[BaseGeometry, list[Opening]]]:
    """The wall in parts, each with the openings that pass through all of it."""
    stacks = defaultdict(list)
    for opening in wall.openings:
        stacks[opening.at, opening.width].append(opening)
    parts: list[tuple[BaseGeometry, list[Opening]]] = [(wall.shape, [])]
    for (at, width), stack in stacks.items():
        disc = shapely.Point(at).buffer(width / 2, quad_segs=_ARC_SEGMENTS)
        within = [(shape & disc, [*openings, *stack]) for shape, openings in parts if shape.intersects(disc)]
        parts = [(shape - disc, openings) for shape, openings in parts] + within
    return parts


def _between(openings: list[Opening], height: float) -> Iterator[tuple[float, float]]:
    """The bottom and top of what those openings leave."""
    bottom = -math.inf
    for opening in sorted(openings, key=lambda each: each.bottom):
        if max(bottom, 0) < min(opening.bottom, height):
            yield bottom, min(opening.bottom, height)
        bottom = max(bottom, opening.top)
    if bottom < height:
        yield bottom, height


def polygons_of(shape: BaseGeometry) -> list[shapely.Polygon]:
    """Prepared, and without the lines and slivers that cutting leaves."""
    parts = [part for part in shapely.get_parts(shape) if part.area > ROUNDING]
    shapely.prepare(parts)
    return parts


@lru_cache(maxsize=2048)
def slab_of_piece(standing: Standing) -> Slab:
    core, radius = footprint(standing)
    shape = shapely.buffer(core, radius, quad_segs=_ARC_SEGMENTS) if radius else core
    return Slab(cast(shapely.Polygon, shape), standing.feet, standing.eye[2], "loose")


class Solids:
    """Some things, each made of slabs, in arrays. A circle round each is for ruling it out cheaply."""

    def __init__(self, things: Sequence[Sequence[Slab]]) -> None:
        self.things = things
        self.slabs = slabs = [slab for thing in things for slab in thing]
        self.first_slab = np.cumsum([0, *map(len, things)])
        self.thing_circles = np.array([_circle(tuple(thing)) for thing in things]).reshape(-1, 3).T
        self.is_hard = np.array([any(slab.stuff == "hard" for slab in thing) for thing in things], bool)

        self.owner = np.repeat(np.arange(len(things)), np.diff(self.first_slab))
        self.circles = np.array([slab.circle for slab in slabs]).reshape(-1, 4).T
        self.bottom = np.array([slab.bottom for slab in slabs], float)
        self.top = np.array([slab.top for slab in slabs], float)
        self.is_leafy = np.array([slab.stuff == "leafy" for slab in slabs], bool)
        self.slopes = np.array([slab.relief is not None for slab in slabs], bool)
        self.is_firm = np.array([slab.stuff in ("hard", "firm") for slab in slabs], bool) & ~self.slopes
        # An edge has the number of the corner that it starts at.
        rings = [ring for slab in slabs for ring in slab.rings]
        self.first_edge = np.cumsum([0, *(sum(map(len, slab.rings)) for slab in slabs)])
        self.corners = np.concatenate([np.zeros((0, 2)), *rings]).T.copy()
        sizes = np.array([len(ring) for ring in rings], np.intp)
        self.to_next_edge = np.ones(sizes.sum(), np.intp)
        self.to_next_edge[sizes.cumsum() - 1] -= sizes


@lru_cache(maxsize=8192)
def _circle(slabs: tuple[Slab, ...]) -> tuple[float, float, float]:
    """x, y and radius."""
    if not slabs:
        return 0.0, 0.0, -1e9
    corners = np.concatenate([slab.rings[0] for slab in slabs])
    x, y = (corners.min(0) + corners.max(0)) / 2
    return x, y, np.hypot(*(corners - (x, y)).T).max()
