"""The table in cells, each with one spot to stand on: the walks between them, and what shows from where."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely

from tableumpire.board.ground import Board, Bools, Floats, Ints
from tableumpire.board.inputs.fields import MM_PER_INCH, Point
from tableumpire.board.paths import ON_FOOT, standing_room
from tableumpire.board.pieces import USUAL_HEIGHT_MM
from tableumpire.board.sight import sight_lines
from tableumpire.board.terrain import BLOCKING, WOODED, Kind

Eye = tuple[float, float, float]

COVERING = WOODED | {"trench"}
# Plans are made for a man of the usual size. The move and the shot are then judged for the real piece.
HEIGHT, _WIDTH = USUAL_HEIGHT_MM / MM_PER_INCH, 1.0
# Less of a man than this is too little to plan on, as sight is not quite the same both ways.
GLIMPSE = 0.2
_MOST_CELLS, _FINEST = 400, 1.5
# Links between spots are straight, so they are tried with a thin base, or few would thread a door.
_THIN = 0.25
# In cells: as far as a knight's move.
_LINK = 2.4


class Grid:
    """Arrays have one entry for each cell, in rows from the near left."""

    def __init__(self, board: Board) -> None:
        table, self.board = board.table, board
        self.side = max(_FINEST, math.sqrt(table.width * table.depth / _MOST_CELLS))
        self.columns, self.rows = (max(1, round(each / self.side)) for each in (table.width, table.depth))
        xs = (np.arange(self.columns) + 0.5) * table.width / self.columns
        ys = (np.arange(self.rows) + 0.5) * table.depth / self.rows
        centres = np.stack(np.meshgrid(xs, ys), -1).reshape(-1, 2)

        room = standing_room(board, 0.55 * _WIDTH)
        cover = shapely.union_all([f.shape.buffer(-0.2) for f in board.terrain if f.kind in COVERING])
        spots, self.open = _drawn_into(room, centres, 0.6 * self.side)
        self.spots, self.in_cover = _drawn_into(room & cover, spots, 0.3 * self.side)
        self._feet = np.c_[self.spots, board.ground_heights(*self.spots.T)]
        self.apart: Floats = np.hypot(*(self.spots[:, None] - self.spots).T)
        self.walks = self._walks()
        # A raider may cross a hedge, where a defender walks round.
        self.steps = self._links(BLOCKING)

        self._thin_room = standing_room(board, _THIN)
        self.cell_of = lru_cache(maxsize=4096)(self._cell_of)
        self._worked_out = lru_cache(maxsize=2048)(lambda *_: np.full(len(centres), np.nan, np.float32))

    def __len__(self) -> int:
        return len(self.spots)

    def _links(self, around: frozenset[Kind]) -> Bools:
        one, other = np.nonzero(np.triu(self.apart <= _LINK * self.side, 1) & self.open & self.open[:, None])
        lines = shapely.linestrings(np.stack([self.spots[one], self.spots[other]], 1))
        links = np.eye(len(self), dtype=bool)
        links[one, other] = links[other, one] = shapely.covers(
            standing_room(self.board, _THIN, around), lines
        )
        return links

    def _walks(self) -> Floats:
        """Floyd-Warshall. Where there is no way it is very far, but still further for the further cell."""
        walks = np.where(self._links(ON_FOOT), self.apart, np.inf).astype(np.float32)
        for by in np.flatnonzero(self.open):
            np.minimum(walks, walks[:, by, None] + walks[by], out=walks)
        return np.where(np.isinf(walks), self.apart + 2 * self.apart.max(), walks)

    def _cell_of(self, point: Point) -> int:
        """The nearest that is on his side of any wall."""
        near = np.argsort(np.where(self.open, self.gaps(point), np.inf), kind="stable")[:6]
        lines = shapely.linestrings([(point, spot) for spot in self.spots[near]])
        return int(near[np.argmax(shapely.covers(self._thin_room, lines))])

    def gaps(self, point: Point) -> Floats:
        return np.asarray(np.hypot(*(self.spots - point).T))

    def spot(self, cell: int) -> Point:
        x, y = self.spots[cell].tolist()
        return x, y

    def eye(self, cell: int) -> Eye:
        x, y, z = self._feet[cell].tolist()
        return x, y, z + HEIGHT

    def shown(self, eyes: Sequence[Eye], cells: Ints) -> Floats:
        """(eyes, cells): how much of a man on each spot shows to each eye."""
        return self._sights(eyes, cells, outward=True)

    def shows(self, eyes: Sequence[Eye], cells: Ints) -> Floats:
        """The other way about, which differs at a corner: how much of each eye's owner each spot sees."""
        return self._sights(eyes, cells, outward=False)

    def _sights(self, eyes: Sequence[Eye], cells: Ints, *, outward: bool) -> Floats:
        """Each line is worked out once, when it is first wanted."""
        rows = [self._worked_out(eye, outward) for eye in eyes]
        shown = np.array([row[cells] for row in rows], np.float32).reshape(len(eyes), len(cells))
        eye, cell = np.nonzero(np.isnan(shown))
        if len(eye):
            heads, feet, up = np.array(eyes)[eye], self._feet[cells[cell]], (0, 0, HEIGHT)
            if not outward:
                heads, feet = feet + up, heads - up
            shown[eye, cell] = sight_lines(self.board, heads, feet, _WIDTH, HEIGHT).shown.round(3)
            for row, found in zip(rows, shown, strict=True):
                row[cells] = found
        return shown.astype(float)


def _drawn_into(area: shapely.Geometry, points: Floats, reach: float) -> tuple[Floats, Bools]:
    """Moves the points that are within reach of the area into it, and says which are in it then."""
    near = shapely.dwithin(area, shapely.points(points), reach)
    moved = points.copy()
    moved[near] = shapely.get_coordinates(shapely.shortest_line(area, shapely.points(points[near])))[::2]
    return moved.round(3), np.asarray(near)


grid_of = lru_cache(maxsize=8)(Grid)
