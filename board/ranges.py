"""Range, in plan, from base edge to base edge."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.arrays import Floats
from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.pieces import Piece, Stance

CONTACT = 0.25


class Standing(NamedTuple):
    """A piece at a place."""

    piece: Piece
    stance: Stance

    @property
    def feet(self) -> float:
        return self.stance.z + self.piece.elevation

    @property
    def eye(self) -> tuple[float, float, float]:
        return self.stance.x, self.stance.y, self.feet + self.piece.height


def within(length: float, limit: float, error: float = 0.0) -> bool | None:
    """Whether a length is at most the limit; None when that is too close to call."""
    if error > 0 and abs(length - limit) <= error:
        return None
    return length <= limit + ROUNDING


def range_error(one: Stance, other: Stance) -> float:
    return math.hypot(one.error, other.error)


# Making a shape takes longer than measuring to it, and most pieces have not moved since the last time.
_point = lru_cache(maxsize=1024)(shapely.Point)


@lru_cache(maxsize=1024)
def _rectangle(stance: Stance, width: float, back: float, front: float) -> shapely.Polygon:
    cos, sin = math.cos(math.radians(stance.facing)), math.sin(math.radians(stance.facing))
    corners = [(back, -width / 2), (front, -width / 2), (front, width / 2), (back, width / 2)]
    return shapely.Polygon([(stance.x + a * cos - b * sin, stance.y + a * sin + b * cos) for a, b in corners])


def footprint(standing: Standing) -> tuple[BaseGeometry, float]:
    """A base as a shape and the radius to grow it by, so that a round one stays exact."""
    piece, stance = standing
    if piece.is_round:
        return _point(stance.x, stance.y), piece.radius
    width, length = piece.base
    return _rectangle(stance, width, -length / 2, length / 2), 0.0


def range_to_shape(standing: Standing, shape: shapely.Geometry) -> float:
    core, radius = footprint(standing)
    return max(0.0, float(shapely.distance(core, shape)) - radius)


def range_between(one: Standing, other: Standing) -> float:
    if one.piece.is_round and other.piece.is_round:
        return max(0.0, one.stance.gap(other.stance) - one.piece.radius - other.piece.radius)
    core, radius = footprint(other)
    return max(0.0, range_to_shape(one, core) - radius)


def all_gaps(standings: Sequence[Standing]) -> Floats:
    """(n, n), between centres."""
    x, y = np.array([each.stance.point for each in standings], float).reshape(-1, 2).T
    return np.asarray(np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2))


def all_ranges(standings: Sequence[Standing]) -> Floats:
    """(n, n)"""
    gaps = all_gaps(standings)
    is_round = np.array([each.piece.is_round for each in standings], bool)
    if not is_round.all():
        cores = np.array([footprint(each)[0] for each in standings])
        gaps[~is_round] = shapely.distance(cores[~is_round, None], cores)
        gaps[:, ~is_round] = gaps[~is_round].T
    radii = np.array([each.piece.radius for each in standings], float) * is_round
    return np.asarray(np.maximum(0.0, gaps - radii[:, None] - radii))


def in_contact(one: Standing, other: Standing) -> bool:
    """Within a quarter inch, or touching the other's tab, which keeps a base from coming closer."""
    error = range_error(one.stance, other.stance)
    if range_between(one, other) <= CONTACT + error + ROUNDING:
        return True
    piece, stance = other
    if piece.code is None or piece.mount != "tab":
        return False
    side, back = piece.tag_size * 4 / 3, piece.base[1] / 2
    return range_to_shape(one, _rectangle(stance, side, -back - side, -back)) <= error + ROUNDING
