"""How much of a target shows from an observer's eye.

The target is cut into upright columns. In plan, the ray to a column crosses terrain edges. An edge of
height h crossed a share t of the way along hides the column up to `eye + (h - eye) / t`, so each
column is exact, and only the choice of columns is a sample.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from tableumpire.board.ground import Board, Bools, Floats, Ints
from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.ranges import Standing
from tableumpire.board.terrain import RAISED, SOLID, WOODED, Terrain

SightWord = Literal["clear", "partial", "blocked"]

CLEAR = 0.9
# Both edges are among the columns, since a sliver shows there first. The weights are the trapezium rule's.
_COLUMNS = np.linspace(-0.5, 0.5, 17)
_WEIGHTS = np.r_[0.5, np.ones(len(_COLUMNS) - 2), 0.5] / (len(_COLUMNS) - 1)
# Lines times terrain corners worked at once: it bounds the memory.
_BATCH = 1_000_000


class Sight(NamedTuple):
    verdict: SightWord
    shown: float  # the share of the target's area in view
    blocker: Terrain | None  # what hides most of it
    behind_hard: bool  # a wall, building, hill or rock hides some of it


class SightLines(NamedTuple):
    """Many sights, as arrays of one shape. `blocker` indexes the board's terrain, or is -1."""

    shown: Floats
    blocker: Ints
    behind_hard: Bools

    @property
    def blocked(self) -> Bools:
        return self.shown <= ROUNDING

    @property
    def clear(self) -> Bools:
        return self.shown >= CLEAR - ROUNDING

    def one(self, board: Board, index: int | tuple[int, int]) -> Sight:
        shown, blocker = float(self.shown[index]), int(self.blocker[index])
        verdict: SightWord = "clear" if shown >= CLEAR - ROUNDING else "partial"
        return Sight(
            "blocked" if shown <= ROUNDING else verdict,
            shown,
            board.terrain[blocker] if blocker >= 0 else None,
            bool(self.behind_hard[index]),
        )


@dataclass(frozen=True)
class _Screens:
    """The features that can hide something. Edges run with the feature's inside on their left."""

    feature: Ints  # (f,) its index in the board's terrain
    shapes: NDArray[np.object_]  # (f,) polygons
    height: Floats  # (f,)
    wooded: Bools  # (f,)
    hard: Bools  # (f,)
    centre: Floats  # (f, 2) of a circle round it
    reach: Floats  # (f,) that circle's radius
    first_edge: Ints  # (f + 1,)
    edges: Floats  # (4, e) x0, y0, x1, y1


@lru_cache(maxsize=1024)
def _edges(feature: Terrain) -> Floats:
    """(e, 4) x0, y0, x1, y1, with the inside on the left."""
    shape = shapely.geometry.polygon.orient(feature.shape)
    rings = [shapely.get_coordinates(ring) for ring in (shape.exterior, *shape.interiors)]
    return np.concatenate([np.hstack([ring[:-1], ring[1:]]) for ring in rings])


@lru_cache(maxsize=8)
def _screens(board: Board) -> _Screens:
    index = [n for n, each in enumerate(board.terrain) if each.kind in SOLID | WOODED and each.height > 0]
    features = [board.terrain[n] for n in index]
    edges = [_edges(feature) for feature in features]
    centres = np.array([(each[:, :2].min(0) + each[:, :2].max(0)) / 2 for each in edges]).reshape(-1, 2)
    return _Screens(
        feature=np.array(index, np.intp),
        shapes=np.array([feature.shape for feature in features], object),
        height=np.array([feature.height for feature in features], float),
        wooded=np.array([feature.kind in WOODED for feature in features], bool),
        hard=np.array([feature.kind in RAISED for feature in features], bool),
        centre=centres,
        reach=np.array([np.hypot(*(e[:, :2] - c).T).max() for e, c in zip(edges, centres, strict=True)]),
        first_edge=np.cumsum([0, *map(len, edges)]),
        edges=np.concatenate([np.zeros((0, 4)), *edges]).T.copy(),
    )


def sight(board: Board, observer: Standing, target: Standing) -> Sight:
    return sights_between(board, [observer, target], np.array([0]), np.array([1])).one(board, 0)


def sights_between(board: Board, standings: Sequence[Standing], observers: Ints, targets: Ints) -> SightLines:
    """For pairs of indices into `standings`."""
    rows = [(*s.stance.point, s.feet, s.piece.height, *s.piece.base, s.stance.facing) for s in standings]
    x, y, feet, height, width, length, facing = np.array(rows, float).reshape(-1, 7).T
    is_round = np.array([each.piece.is_round for each in standings], bool)
    slant = np.arctan2(y[targets] - y[observers], x[targets] - x[observers]) - np.radians(facing[targets])
    across = width[targets] * np.abs(np.cos(slant)) + length[targets] * np.abs(np.sin(slant))
    return sight_lines(
        board,
        np.c_[x, y, feet + height][observers],
        np.c_[x, y, feet][targets],
        np.where(is_round[targets], width[targets], across),
        height[targets],
    )


def sight_lines(
    board: Board, eyes: ArrayLike, feet: ArrayLike, widths: ArrayLike, heights: ArrayLike
) -> SightLines:
    """From eyes (n, 3) to targets that stand at feet (n, 3). Any argument may be given once for all."""
    eye, foot = np.broadcast_arrays(np.reshape(eyes, (-1, 3)) * 1.0, np.reshape(feet, (-1, 3)) * 1.0)
    count = len(eye)
    width, height = (np.broadcast_to(np.asarray(each, float), count) for each in (widths, heights))
    lines = SightLines(np.ones(count), np.full(count, -1, np.intp), np.zeros(count, bool))
    screens = _screens(board)
    if len(screens.feature):
        step = max(1, _BATCH // screens.edges.shape[1])
        for part in (slice(start, start + step) for start in range(0, count, step)):
            found = _Wedges(screens, eye[part], foot[part], width[part], height[part]).look()
            for whole, piece in zip(lines, found, strict=True):
                whole[part] = piece
    return lines


class _Wedges:
    """The triangles in plan from each eye to its target's two sides."""

    def __init__(self, screens: _Screens, eye: Floats, foot: Floats, width: Floats, height: Floats) -> None:
        self.screens, self.eye, self.foot, self.width, self.height = screens, eye, foot, width, height
        dx, dy = (foot - eye)[:, :2].T
        self.length = np.maximum(np.hypot(dx, dy), ROUNDING)
        self.cos, self.sin = dx / self.length, dy / self.length

    def look(self) -> SightLines:
        count, screens = len(self.eye), self.screens
        lines = SightLines(np.ones(count), np.full(count, -1, np.intp), np.zeros(count, bool))
        line, screen = self._near_screens()
        hidden = self._hidden_by_edges(line, screen)  # (pairs, columns), as shares of the height
        hidden = np.maximum(hidden, self._hidden_inside(line, screen)[:, None])
        share = hidden @ _WEIGHTS
        keep = share > ROUNDING
        line, screen, hidden, share = line[keep], screen[keep], hidden[keep], share[keep]
        if len(line):
            starts = _group_starts(line)
            lines.shown[line[starts]] = (1 - np.maximum.reduceat(hidden, starts)) @ _WEIGHTS
            lines.blocker[line[starts]] = screens.feature[screen[np.lexsort((-share, line))[starts]]]
            lines.behind_hard[line[screens.hard[screen]]] = True
        return lines

    def _near_screens(self) -> tuple[Ints, Ints]:
        """Pairs of a line and a screen that is tall enough and near enough to matter, sorted by line."""
        screens = self.screens
        dx, dy = screens.centre[:, 0] - self.eye[:, :1], screens.centre[:, 1] - self.eye[:, 1:2]
        cos, sin = self.cos[:, None], self.sin[:, None]
        along = dx * cos + dy * sin
        near = np.abs(dy * cos - dx * sin) <= screens.reach + self.width[:, None] / 2
        near &= (along >= -screens.reach) & (along <= self.length[:, None] + screens.reach)
        near &= screens.height > np.minimum(self.eye[:, 2], self.foot[:, 2])[:, None]
        line, screen = np.nonzero(near)
        return line, screen

    def _local(self, line: Ints, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Along the line, as a share of its length, and to its left, in target widths."""
        dx, dy, cos, sin = x - self.eye[line, 0], y - self.eye[line, 1], self.cos[line], self.sin[line]
        return (dx * cos + dy * sin) / self.length[line], (dy * cos - dx * sin) / self.width[line]

    def _hidden_by_edges(self, line: Ints, screen: Ints) -> Floats:
        screens = self.screens
        counts = np.diff(screens.first_edge)[screen]
        pair = np.repeat(np.arange(len(line)), counts)
        edge = np.arange(len(pair)) + (screens.first_edge[screen] - np.cumsum(counts) + counts)[pair]
        x0, y0, x1, y1 = screens.edges[:, edge]
        (t0, v0), (t1, v1) = self._local(line[pair], x0, y0), self._local(line[pair], x1, y1)
        misses = ((v0 > t0 / 2) & (v1 > t1 / 2)) | ((v0 < -t0 / 2) & (v1 < -t1 / 2))
        meets = ~(misses | ((t0 > 1) & (t1 > 1)) | ((t0 <= 0) & (t1 <= 0)))
        # What overtops the eye hides most where a ray enters it, so its far side need not be worked,
        # unless it is woods that the target may stand in.
        to_target = np.hypot(*(screens.centre[screen] - self.foot[line, :2]).T)
        may_be_own = screens.wooded[screen] & (to_target <= screens.reach[screen] + self.width[line] / 2)
        both_sides = may_be_own | (screens.height[screen] <= self.eye[line, 2])
        meets &= both_sides[pair] | (v0 * t1 > v1 * t0)
        pair, t0, v0, t1, v1 = pair[meets], t0[meets, None], v0[meets, None], t1[meets, None], v1[meets, None]
        hidden = np.zeros((len(line), len(_COLUMNS)))
        if not len(pair):
            return hidden

        left0, left1 = v0 - _COLUMNS * t0, v1 - _COLUMNS * t1  # (edges, columns)
        with np.errstate(divide="ignore", invalid="ignore"):
            t = t0 + (t1 - t0) * left0 / (left0 - left1)
        entering = left0 > 0
        crosses = (entering != (left1 > 0)) & (t > 1e-9) & (t < 1 - 1e-9)
        woods = screens.wooded[screen[pair]] & both_sides[pair]
        crosses[woods] &= ~_own_stretch(pair[woods], t[woods], crosses[woods], entering[woods])

        at = line[pair]
        eye, top = self.eye[at, 2:], screens.height[screen[pair], None]
        shadow = eye + (top - eye) / np.where(crosses, t, 1)
        share = np.clip((shadow - self.foot[at, 2:]) / self.height[at, None], 0, 1) * crosses
        starts = _group_starts(pair)
        hidden[pair[starts]] = np.maximum.reduceat(share, starts)
        return hidden

    def _hidden_inside(self, line: Ints, screen: Ints) -> Floats:
        """What smoke or a hedge hides of those who stand in it, where a ray may cross no edge."""
        top = self.screens.height[screen]
        sunk = np.clip((top - self.foot[line, 2]) / self.height[line], 0, 1)
        blind = (self.eye[line, 2] < top) & self._inside(screen, self.eye[line])
        return np.where(blind, 1.0, sunk * self._inside(screen, self.foot[line]))

    def _inside(self, screen: Ints, points: Floats) -> Bools:
        """Whether each point is within its screen. Woods count as empty: one sees out of them."""
        screens = self.screens
        gap = np.hypot(*(points[:, :2] - screens.centre[screen]).T)
        inside: Bools = ~screens.wooded[screen] & (gap <= screens.reach[screen])
        inside[inside] = shapely.contains_xy(screens.shapes[screen[inside]], *points[inside, :2].T)
        return inside


def _own_stretch(pair: Ints, t: Floats, crosses: Bools, entering: Bools) -> Bools:
    """The crossings that end the stretch of woods that the observer stands in, or begin the target's."""
    if not len(pair):
        return crosses
    starts = _group_starts(pair)
    group = np.cumsum(np.r_[0, np.diff(pair) > 0])
    first = np.minimum.reduceat(np.where(crosses, t, 2), starts)[group]
    last = np.maximum.reduceat(np.where(crosses, t, -1), starts)[group]
    return np.asarray(np.where(entering, t == last, t == first))


def _group_starts(ordered: Ints) -> Ints:
    return np.flatnonzero(np.r_[True, np.diff(ordered) > 0])


def length_within(feature: Terrain, starts: Floats, ends: Floats) -> Floats:
    """How much of each line, from starts (n, 2) to ends (n, 2), lies in the feature."""
    x0, y0, x1, y1 = _edges(feature).T
    (x, y), (dx, dy) = starts.T[:, :, None], (ends - starts).T[:, :, None]
    left0, left1 = dx * (y0 - y) - dy * (x0 - x), dx * (y1 - y) - dy * (x1 - x)  # (n, e)
    # The endless line leaves as often as it enters: where it leaves, less where it enters, is what lies in.
    sign = (left1 > 0).astype(float) - (left0 > 0)
    t = ((x0 - x) * (y1 - y0) - (y0 - y) * (x1 - x0)) / np.where(sign != 0, left1 - left0, 1)
    return np.asarray((sign * np.clip(t, 0, 1)).sum(1) * np.hypot(dx, dy)[:, 0])


class Stretch(NamedTuple):
    """Part of a line that lies in a feature, in inches from the line's start."""

    start: float
    end: float
    feature: Terrain


def side_view(board: Board, observer: Standing, target: Standing) -> list[Stretch]:
    """The terrain along the line between two centres."""
    if observer.stance.gap(target.stance) < ROUNDING:
        return []
    line = shapely.LineString([observer.stance.point, target.stance.point])
    stretches = []
    for feature in board.terrain:
        for part in shapely.get_parts(line.intersection(feature.shape)):
            if part.length > 0:
                ends = shapely.line_locate_point(line, shapely.points(shapely.get_coordinates(part)))
                stretches.append(Stretch(float(np.min(ends)), float(np.max(ends)), feature))
    return sorted(stretches, key=lambda stretch: stretch.start)
