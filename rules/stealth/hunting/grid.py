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
from tableumpire.rules.stealth.hunting.heights import A_STEP, GROUND, Perch, approach, perches, room_at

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
# Past so many cells above the ground, only some are kept. Planning walks costs the cube of the count.
_MOST_ALOFT = 200


class Grid:
    """Arrays have one entry for each cell, in rows from the near left. Those above the ground follow."""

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
        spots, covered = _drawn_into(room & cover, spots, 0.3 * self.side)
        self._feet = np.c_[spots, board.ground_heights(*spots.T)]
        self.tiers, self.below = np.full(len(spots), GROUND), np.arange(len(spots))
        self._perches = self._add_perches(centres)
        self.spots = self._feet[:, :2]
        self.open = np.pad(self.open, (0, len(self) - len(centres)))  # ground that can be stood on
        self.in_cover = np.r_[covered, shapely.intersects_xy(cover, *self.spots[len(centres) :].T)]
        self.apart: Floats = np.hypot(*(self.spots[:, None] - self.spots).T)
        self.walks = self._walks()
        # A raider may cross a hedge, where a defender walks round.
        self.steps = self._links(BLOCKING)

        self._thin_room = standing_room(board, _THIN)
        self.cell_of = lru_cache(maxsize=4096)(self._cell_of)
        self._worked_out = lru_cache(maxsize=2048)(lambda *_: np.full(len(self), np.nan, np.float32))

    def __len__(self) -> int:
        return len(self.spots)

    def _add_perches(self, centres: Floats) -> list[tuple[Perch, Ints]]:
        """Gives each with its cells."""
        found = [
            (perch, *_drawn_into(perch.room, centres, 0.5 * self.side))
            for perch in perches(self.board, 0.55 * _WIDTH, HEIGHT)
        ]
        stride, added = math.ceil(sum(near.sum() for *_, near in found) / _MOST_ALOFT), []
        for perch, spots, near in found:
            height, below = perch.feature.height, np.flatnonzero(near)[:: max(1, stride)]
            below = below[[self.board.bears(x, y, height) for x, y in spots[below].tolist()] or slice(0)]
            if len(below):
                added.append((perch, len(self._feet) + np.arange(len(below))))
                self._feet = np.r_[self._feet, np.c_[spots[below], np.full(len(below), height)]]
                self.tiers = np.r_[self.tiers, np.full(len(below), perch.tier)]
                self.below = np.r_[self.below, below]
        return added

    def up_to(self, tier: int) -> Bools:
        """The cells that can be stood on by one who will climb so far."""
        return np.asarray(self.open | ((self.tiers > GROUND) & (self.tiers <= tier)))

    def perch_of(self, cell: int) -> Perch | None:
        return next((perch for perch, cells in self._perches if cell in cells), None)

    def _climbs(self) -> Floats:
        """(cells, cells): the length of each straight link to a cell above the ground, rise included."""
        lengths, z = np.full(self.apart.shape, np.inf), self._feet[:, 2]
        levels = np.where(self.tiers > GROUND, z, 0)
        for perch, cells in self._perches:
            height, near = perch.feature.height, self.apart[cells] <= _LINK * self.side
            near &= self.up_to(self.tiers.max()) & (levels <= height)
            for level in np.unique(levels[near.any(0)]).tolist():
                if level < height:
                    room = approach(self.board, perch, level, _THIN, HEIGHT)
                else:
                    room = room_at(self.board, level, _THIN, HEIGHT)
                shapely.prepare(room)
                mine, other = np.nonzero(near & (levels == level))
                lines = shapely.linestrings(np.stack([self.spots[cells[mine]], self.spots[other]], 1))
                clear = shapely.covers(room, lines)
                one, other = cells[mine[clear]], other[clear]
                lengths[one, other] = lengths[other, one] = self.apart[one, other] + abs(z[one] - z[other])
        return lengths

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
        np.minimum(walks, self._climbs(), out=walks)
        for by in np.flatnonzero(self.open):
            np.minimum(walks, walks[:, by, None] + walks[by], out=walks)
        # Nobody takes a short cut over a roof.
        aloft = walks[self.columns * self.rows :]
        for by in np.flatnonzero(self.tiers):
            np.minimum(aloft, aloft[:, by, None] + walks[by], out=aloft)
        walks[:, self.columns * self.rows :] = aloft.T
        return np.where(np.isinf(walks), self.apart + 2 * self.apart.max(), walks)

    def _cell_of(self, point: Point, z: float = 0.0) -> int:
        """The nearest that is on his floor, or on the ground on his side of any wall."""
        for perch, cells in self._perches if z else ():
            feature = perch.feature
            if abs(feature.height - z) <= A_STEP and shapely.intersects_xy(feature.shape, *point):
                return int(cells[self.gaps(point)[cells].argmin()])
        near = np.argsort(np.where(self.open, self.gaps(point), np.inf), kind="stable")[:6]
        lines = shapely.linestrings([(point, spot) for spot in self.spots[near]])
        return int(near[np.argmax(shapely.covers(self._thin_room, lines))])

    def gaps(self, point: Point) -> Floats:
        return np.asarray(np.hypot(*(self.spots - point).T))

    def spot(self, cell: int) -> Point:
        x, y = self.spots[cell].tolist()
        return x, y

    def level(self, cell: int) -> float:
        """0 on the ground, even up a hill."""
        return float(self._feet[cell, 2]) if self.tiers[cell] else 0.0

    def under(self, eye: Eye) -> int:
        return self.cell_of(eye[:2], eye[2] - HEIGHT)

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
