"""Choosing places on the table: where a base fits, the camera can read it, and nothing stands yet."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.ground import Board, Bools, Floats
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import MM_PER_INCH, Point
from tableumpire.board.paths import ON_FOOT, standing_room
from tableumpire.board.table import ANCHOR_CARD_MM
from tableumpire.board.terrain import WOODED, Kind
from tableumpire.rules.scenarios.scenario import Figure
from tableumpire.rules.stealth.mission.edges import home_edge, line_of, on_edge
from tableumpire.rules.stealth.sentries.routes import room_for
from tableumpire.rules.stealth.setup.keys import INFILTRATORS
from tableumpire.rules.stealth.setup.options import span_of

_MOST_SPOTS = 6000
# How far a thing is moved, in inches, rather than be put on an anchor card, under a floor or on a tab.
_AWKWARD = 8.0
# A camera that looks aslant loses a tag this far behind a wall.
_LEAN = 0.5


class Ground:
    """The open ground that can be walked to from the raiders' edge, as spots on a ruler's half inches."""

    def __init__(self, board: Board, walker: Figure) -> None:
        self.board, self.table, self.span = board, board.table, span_of(board.table)
        self.home = home_edge(self.table, INFILTRATORS)
        edge = line_of(self.table, self.home)
        rooms = standing_room(board, walker.radius, height=walker.height).geoms
        ways_in = [room for room in rooms if room.distance(edge) <= walker.radius]
        if not ways_in:
            raise BadInput(
                f"Terrain shuts the {self.home} edge, where the raiders come on. Open a gap in it, "
                "or give the defenders another edge."
            )
        self.room: BaseGeometry = max(ways_in, key=lambda room: room.area)
        step = math.ceil(2 * math.sqrt(self.table.width * self.table.depth / _MOST_SPOTS)) / 2
        across, up = (np.arange(step, size, step) for size in (self.table.width, self.table.depth))
        spots = np.stack(np.meshgrid(across, up), -1).reshape(-1, 2)
        self.spots: Floats = spots[shapely.intersects_xy(self.room, *spots.T)]
        self.depths: Floats = np.array([self.depth_of(spot) for spot in self.spots.tolist()])
        self._hidden = self._is_hidden()
        self._clearance = self._from(ON_FOOT)
        self._under_trees = self._from(WOODED) == 0
        self._taken: list[tuple[Point, float, float]] = []

    def _from(self, kinds: frozenset[Kind]) -> Floats:
        """Each spot's distance from the nearest such feature."""
        shapes = shapely.union_all([each.shape for each in self.board.terrain if each.kind in kinds])
        return np.asarray(np.nan_to_num(shapely.distance(shapes, shapely.points(self.spots)), nan=np.inf))

    def _is_hidden(self) -> Bools:
        cards = np.array(list(self.table.anchor_centres().values()))
        hidden = (np.abs(self.spots[:, None] - cards).max(2) < ANCHOR_CARD_MM / MM_PER_INCH / 2 + 0.5).any(1)
        for feature in self.board.terrain:
            if feature.kind in ("floor", "smoke"):
                hidden |= shapely.intersects_xy(feature.shape, *self.spots.T)
        return np.asarray(hidden)

    def depth_of(self, at: Point) -> float:
        """From the raiders' edge."""
        return self.table.distance_to_edge(*at, self.home)

    def point(self, across: float, depth: float) -> Point:
        """`across` is a share of the raiders' edge, and `depth` is in inches from it."""
        return on_edge(self.table, (self.table.width * across, self.table.depth * across), self.home, depth)

    def across(self, at: Point) -> float:
        return at[0] / self.table.width if self.home in ("near", "far") else at[1] / self.table.depth

    def gaps(self, at: Point) -> Floats:
        return np.asarray(np.hypot(*(self.spots - at).T))

    def take(self, cost: Floats, figure: Figure | None = None) -> Point | None:
        """The cheapest spot that has room for the figure, or for a die. None if there is none."""
        base, tab = (max(figure.base) / 2, room_for(figure)) if figure else (0.5, 0.5)
        x, y = self.spots.T
        inset = np.minimum.reduce([x, y, self.table.width - x, self.table.depth - y])
        fits, awkward = inset >= base, self._hidden | (inset < tab) | (self._clearance < tab + _LEAN)
        if figure:
            fits &= shapely.intersects_xy(
                standing_room(self.board, figure.radius, height=figure.height), x, y
            )
        for at, other_base, other_tab in self._taken:
            gaps = self.gaps(at)
            fits &= gaps > base + other_base
            awkward |= gaps < max(tab + other_base, other_tab + base)
        if not fits.any():
            return None
        best = np.where(fits, cost + _AWKWARD * (awkward + self._under_trees / 3), np.inf).argmin()
        spot = float(x[best]), float(y[best])
        self._taken.append((spot, base, tab))
        return spot
