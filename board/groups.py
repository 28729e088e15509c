"""Features that are one piece of scenery, such as a ruin's walls and its floors, and moving them as one."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.arrays import Floats
from tableumpire.board.inputs.fields import Point
from tableumpire.board.terrain import ONLY_FOR, Outline, Terrain

# Of a floor, within the walls. They may be only two sides of it, but a bridge lies wholly outside.
_LEAST_SHARE = 0.4
# A ruin's walls stand along its edge, and are traced on either side of it. A yard wall runs on beyond that.
_EDGE_INCHES, _MOST_OF_A_WALL = 0.4, 0.9


def group_of(feature: Terrain, terrain: Sequence[Terrain]) -> list[Terrain]:
    """It, and then what goes with it: a ruin's walls, and the floors of either."""
    if feature.kind == "ruin":
        ground = feature.shape.buffer(_EDGE_INCHES)
        shares = {"wall": _MOST_OF_A_WALL, "floor": _LEAST_SHARE}
        parts = (each for each in terrain if each.kind in shares)
        return [feature, *(p for p in parts if (p.shape & ground).area >= shares[p.kind] * p.shape.area)]
    if feature.kind not in ONLY_FOR["openings"]:
        return [feature]
    within = feature.shape.convex_hull
    floors = (each for each in terrain if each.kind == "floor")
    return [feature, *(f for f in floors if (f.shape & within).area >= _LEAST_SHARE * f.shape.area)]


def middle_of(feature: Terrain) -> Point:
    left, near, right, far = feature.shape.bounds
    return (left + right) / 2, (near + far) / 2


def extent_of(group: Sequence[Terrain]) -> BaseGeometry:
    return shapely.union_all([feature.footprint for feature in group])


def moved(group: Sequence[Terrain], to: Point, degrees: float = 0.0) -> list[Terrain]:
    """Turned anticlockwise about the middle of the first, and with that middle put at `to`."""
    cos, sin, middle = math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), middle_of(group[0])
    return [mapped(each, lambda points: (points - middle) @ [[cos, sin], [-sin, cos]] + to) for each in group]


def mapped(feature: Terrain, move: Callable[[Floats], Floats]) -> Terrain:
    """With every point moved. The result is not checked."""

    def ring(points: Sequence[Point]) -> Outline:
        return tuple((x, y) for x, y in move(np.array(points, float)).round(2).tolist())

    return feature.but(
        outline=ring(feature.outline),
        holes=tuple(map(ring, feature.holes)),
        foot=feature.foot and ring(feature.foot),
        openings=tuple(opening.but(at=ring([opening.at])[0]) for opening in feature.openings),
    )
