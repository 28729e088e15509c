"""The table with its terrain: what lies at a point, and how high the ground is there."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from tableumpire.board.pieces import Stance
from tableumpire.board.table import Table
from tableumpire.board.terrain import RAISED, Kind, Terrain

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Board:
    """Compared by identity, so that caches may cheaply hang on it. `board_of` gives the shared one."""

    table: Table
    terrain: tuple[Terrain, ...] = ()

    def features_at(self, x: float, y: float) -> list[Terrain]:
        return [feature for feature in self.terrain if shapely.intersects_xy(feature.shape, x, y)]

    def tops(self, kinds: frozenset[Kind], x: ArrayLike, y: ArrayLike) -> Floats:
        """The height of the tallest feature of these kinds at each point, or 0."""
        xs, ys = np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float))
        top = np.zeros(xs.shape)
        for feature in self.terrain:
            if feature.kind in kinds and feature.height > 0:
                top = np.maximum(top, feature.height * shapely.intersects_xy(feature.shape, xs, ys))
        return top

    def ground_heights(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return self.tops(RAISED, x, y)

    def ground_height(self, x: float, y: float) -> float:
        return float(self.ground_heights(x, y))

    def stance(self, x: float, y: float, facing: float = 0.0, error: float = 0.0) -> Stance:
        """Standing on the ground at that point."""
        return Stance(x, y, self.ground_height(x, y), facing % 360, error)

    def levels(self) -> list[float]:
        """Every height of ground, from the table's up."""
        return sorted({0.0, *(feature.height for feature in self.terrain if feature.kind in RAISED)})


@lru_cache(maxsize=8)
def board_of(table: Table, terrain: tuple[Terrain, ...]) -> Board:
    return Board(table, terrain)
