"""What is in the way of a piece that walks on the ground, or at some level above it."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from tableumpire.board.ground import STEP, Board
from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.solids import coarsened
from tableumpire.board.terrain import Kind, Opening, Terrain

_HILLS: frozenset[Kind] = frozenset({"hill"})


@dataclass(frozen=True, eq=False)
class Barrier:
    """Compared by identity: pieces that fit the same doors meet the same one, and share their caches."""

    feature: Terrain
    shape: BaseGeometry


@lru_cache(maxsize=256)
def barriers(
    board: Board, around: frozenset[Kind], radius: float, height: float, level: float
) -> tuple[Barrier, ...]:
    """Whoever walks round walls also walks round a floor that he does not fit under."""

    def feet(points: ArrayLike) -> float:
        if level or not shapely.intersects(hills, feature.shape.envelope):
            return level
        return float(board.tops(_HILLS, *np.reshape(points, (-1, 2)).T).min())

    def is_door(opening: Opening) -> bool:
        z = feet(opening.at)
        is_tall = opening.top >= min(z + height, feature.height) - ROUNDING
        return is_tall and opening.bottom <= z + STEP and opening.width >= 2 * radius - ROUNDING

    hills = shapely.union_all([each.footprint for each in board.terrain if each.kind in _HILLS])
    shapely.prepare(hills)
    found = []
    for feature in board.terrain:
        if feature.kind == "floor" and "wall" in around:
            z = feet([*feature.outline, feature.shape.representative_point().coords[0]])
            if feature.height > z + STEP and feature.underside < z + height - ROUNDING:
                found.append(_barrier(feature, ()))
        elif feature.kind in around and (not level or feature.height > level + STEP):
            found.append(_barrier(feature, tuple(filter(is_door, feature.openings))))
    return tuple(found)


@lru_cache(maxsize=2048)
def _barrier(feature: Terrain, doors: tuple[Opening, ...]) -> Barrier:
    shape: BaseGeometry = coarsened(feature.shape)
    for door in doors:
        # A disc's cut narrows towards the wall's faces, and a base that fits the door must not catch there.
        at = shapely.Point(door.at)
        thickness = feature.shape.intersection(at.buffer(door.width / 2)).area / door.width
        shape -= at.buffer(math.hypot(door.width / 2, thickness), quad_segs=4)
    shapely.prepare(shape)
    return Barrier(feature, shape)
