"""The ground as a lattice of places to stand, and what can be seen of it from a point."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from tableumpire.board.ground import Board, Bools, Floats, Ints
from tableumpire.board.inputs.fields import Point
from tableumpire.board.paths import standing_room
from tableumpire.board.pieces import Stance
from tableumpire.board.ranges import Standing
from tableumpire.rules.scenarios.scenario import Figure
from tableumpire.rules.stealth.setup.options import Options
from tableumpire.rules.stealth.spotting.chart import Poses, look

# Cells are an inch apart, or as much further as keeps them to this number.
_MOST_CELLS = 1300
_MOST_VIEWS = 4000
# A cell itself, then its neighbours along the axes, then those at its corners.
_AROUND = np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)])


class View(NamedTuple):
    """What one pair of eyes makes of a raider in each cell, whichever way they face."""

    in_sight: Bools
    spotted: Bools  # (2, n): if he kept still, and if he moved


class Lattice:
    def __init__(self, board: Board, radius: float, height: float) -> None:
        table, self.board = board.table, board
        self.room = standing_room(board, radius, height=height)
        self.spacing = max(1.0, math.sqrt(table.width * table.depth / _MOST_CELLS))
        self._shape = np.ceil(np.array([table.width, table.depth]) / self.spacing).astype(np.intp)
        self.span = int(self._shape.sum())  # no walk takes more steps, but in a maze
        self._size = np.array([table.width, table.depth]) / self._shape
        self._grid = self._size.tolist(), self._shape.tolist()
        squares = np.indices(tuple(self._shape)).reshape(2, -1).T
        centres = (squares + 0.5) * self._size
        free = shapely.intersects_xy(self.room, *centres.T)
        free[0] |= not free.any()
        self.points: Floats = centres[free]  # (n, 2)
        self._places = self.points @ [1, 1j]
        self._cell_of = np.cumsum(free) - 1
        self._cell_of[~free] = self.nearest(centres[~free])
        self.neighbours = self._linked(squares[free], free)  # (9, n); a cell itself, where the way is shut
        self._steps = np.abs(self._places[self.neighbours] - self._places)
        self._feet = board.ground_heights(*self.points.T)
        self._views: dict[object, View] = {}

    def _linked(self, squares: Ints, free: Bools) -> Ints:
        beside = np.clip(squares + _AROUND[:, None], 0, self._shape - 1) @ [self._shape[1], 1]
        cells, own = self._cell_of[beside], np.arange(len(squares))
        ends = np.stack(np.broadcast_arrays(self.points, self.points[cells]), -2)
        is_open = free[beside] & shapely.covers(self.room, shapely.linestrings(ends))
        return np.where(is_open, cells, own)

    def nearest(self, points: Floats) -> Ints:
        return np.asarray(np.abs((points @ [1, 1j])[:, None] - self._places).argmin(1))

    def cell_at(self, point: Point) -> int:
        return int(self.gaps(point).argmin())

    def beside(self, cells: Bools) -> Bools:
        """Those, and any a step away."""
        return np.asarray(cells[self.neighbours].any(0))

    def under(self, points: Floats) -> Ints:
        """As `nearest`, for many points (..., 2), but only to within a cell."""
        squares = np.clip((points / self._size).astype(np.intp), 0, self._shape - 1)
        return np.asarray(self._cell_of[squares @ [self._shape[1], 1]])

    def gaps(self, point: Point) -> Floats:
        return np.asarray(np.abs(self._places - complex(*point)))

    def distances(self, cells: Ints, most: float = math.inf) -> Floats:
        """The walk from the nearest of these cells. Any over `most` may be given as endless."""
        found = np.full(len(self.points), np.inf)
        found[cells] = 0
        for _ in range(int(min(len(found), most / self._size.min() + 1))):
            found, before = (found[self.neighbours] + self._steps).min(0), found
            if np.array_equal(found, before):
                break
        return found

    def ahead(self, eye: Point, facing: float, arc: float) -> Bools:
        towards = (self._places - complex(*eye)) * np.exp(-1j * math.radians(facing))
        return np.asarray(towards.real >= np.abs(towards) * math.cos(math.radians(arc / 2)))

    def view(self, options: Options, watcher: Figure, eye: Stance, raider: Figure) -> View:
        chart = options.chart_for(raider)
        eye = Stance(*eye.point, eye.z)
        key = eye, _build(watcher), _build(raider), chart.rows, options.woods_edge
        if (view := self._views.get(key)) is None:
            every = np.zeros(len(self.points), np.intp)
            eyes, spots = (Poses.of([Standing(each, eye)]).take(every) for each in (watcher, raider))
            spots = spots._replace(
                x=self.points[:, 0], y=self.points[:, 1], feet=self._feet + raider.elevation
            )
            looks = look(self.board, options, eyes, spots)
            spotted = np.array([looks.range <= looks.limit(each[None]) for each in np.array(chart.rows).T])
            if len(self._views) >= _MOST_VIEWS:
                self._views = {}
            view = self._views[key] = View(~looks.lines.blocked, spotted)
        return view

    def coarse(self, point: Point) -> Stance:
        """A place nearby, one of few, so that the views of those who move about can be used again."""
        column, row = (
            min(int(at / size), n - 1) // 2 * 2 for at, size, n in zip(point, *self._grid, strict=True)
        )
        cell = self._cell_of[column * self._shape[1] + row]
        x, y = self.points[cell].tolist()
        return Stance(x, y, float(self._feet[cell]))


def _build(figure: Figure) -> object:
    return figure.base_mm, figure.height_mm, figure.elevation


lattice_of = lru_cache(maxsize=8)(Lattice)
