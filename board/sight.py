"""How much of a target shows from an observer's eye, and what hides the rest."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tableumpire.board.ground import Board, Bools, Floats, Ints
from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.pieces import Piece
from tableumpire.board.ranges import Standing
from tableumpire.board.rays import Fans
from tableumpire.board.shadows import Shadows
from tableumpire.board.solids import FINEST, Solids, rings_of, slab_of_piece
from tableumpire.board.terrain import Terrain

SightWord = Literal["clear", "partial", "blocked"]

CLEAR = 0.9
# Both edges are among the columns, since a sliver shows there first. The weights are the trapezium rule's.
_COLUMNS = np.linspace(-0.5, 0.5, 17)
_WEIGHTS = np.r_[0.5, np.ones(len(_COLUMNS) - 2), 0.5] / (len(_COLUMNS) - 1)
# Lines times terrain corners worked at once: it bounds the memory.
_BATCH = 2_000_000
# The points of an observer that are tried after his head, in shares of his width and height: first his
# corners, which mostly see best, and then those that may look through a gap.
_PARTS = (
    np.array([(left, up) for up in (1, 0.02) for left in (-0.5, 0.5)]),
    np.array([(0, 0.02), *((left, up) for up in (0.35, 0.68) for left in (-0.5, 0, 0.5))]),
)
# The share in view of one who is seen only by looking the other way along the line.
_GLIMPSE = 0.005


class Sight(NamedTuple):
    verdict: SightWord
    shown: float  # the share of the target's area in view
    blocker: Terrain | Piece | None  # what hides most of it
    behind_hard: bool  # a wall, building, hill or rock hides some of it


class SightLines(NamedTuple):
    """Many sights, as arrays of one shape. `blocker` indexes the terrain, then any bystanders, or is -1."""

    shown: Floats
    blocker: Ints
    behind_hard: Bools

    @property
    def blocked(self) -> Bools:
        return self.shown <= ROUNDING

    @property
    def clear(self) -> Bools:
        return self.shown >= CLEAR - ROUNDING

    def one(self, board: Board, index: int | tuple[int, int], bystanders: Sequence[Standing] = ()) -> Sight:
        shown, blocker = float(self.shown[index]), int(self.blocker[index])
        verdict: SightWord = "clear" if shown >= CLEAR - ROUNDING else "partial"
        among = blocker - len(board.terrain)
        return Sight(
            "blocked" if shown <= ROUNDING else verdict,
            shown,
            bystanders[among].piece if among >= 0 else board.terrain[blocker] if blocker >= 0 else None,
            bool(self.behind_hard[index]),
        )


def sight(board: Board, observer: Standing, target: Standing) -> Sight:
    return sights_between(board, [observer, target], np.array([0]), np.array([1])).one(board, 0)


def is_behind_hard(board: Board, observer: Standing, target: Standing) -> bool:
    """Of a line that is blocked too, where `sight` looks no further than the first thing that stops it."""
    figures, pair = Figures(board, [observer, target], ()), (np.array([0]), np.array([1]))
    sizes = figures.widths(*pair), figures.height[1:]
    lines = _all_clear(1)
    if board.solids.slabs:
        fans = Fans(
            board.solids, figures.eyes(*pair, 0, 1), figures.feet[1:], *sizes, figures.themselves(*pair)
        )
        _look(lines, fans, blame=True)
    return bool(lines.behind_hard[0])


def sights_between(
    board: Board,
    standings: Sequence[Standing],
    observers: Ints,
    targets: Ints,
    *,
    bystanders: tuple[Standing, ...] = (),
    from_anywhere: bool = False,
) -> SightLines:
    """For pairs of indices into `standings`. Bystanders are in the way of everybody but themselves."""
    figures = Figures(board, standings, bystanders)
    if not from_anywhere:
        return figures.look(observers, targets, figures.eyes(observers, targets, 0, 1))
    # Each line is tried from both ends, so that the two agree on whether there is one.
    count = len(standings)
    wanted = np.r_[observers * count + targets, targets * count + observers]
    pairs, places = np.unique(wanted, return_inverse=True)
    lines, _ = figures.best_looks(*np.divmod(pairs, count))
    there, back = places.reshape(2, -1)
    shown = np.where(lines.blocked[there] & ~lines.blocked[back], _GLIMPSE, lines.shown[there])
    return SightLines(shown, lines.blocker[there], lines.behind_hard[there])


class Figures:
    """Some standing pieces in arrays, to be picked by index."""

    def __init__(self, board: Board, standings: Sequence[Standing], bystanders: tuple[Standing, ...]) -> None:
        rows = [(*s.stance.point, s.feet, s.piece.height, *s.piece.base, s.stance.facing) for s in standings]
        table = np.array(rows, float).reshape(-1, 7)
        self.feet, (self.height, self._width, self._length, self._facing) = table[:, :3], table[:, 3:].T
        self._is_round = np.array([each.piece.is_round for each in standings], bool)
        self.solids = _with_bystanders(board, bystanders) if bystanders else board.solids
        things = {each.piece.name: n for n, each in enumerate(bystanders, len(board.terrain))}
        own = [things.get(each.piece.name, -1) for each in standings]
        self._thing = np.array(own, np.intp)[:, None][:, : bool(things)]

    def _bearings(self, observers: Ints, targets: Ints) -> Floats:
        dx, dy, _ = (self.feet[targets] - self.feet[observers]).T
        return np.asarray(np.arctan2(dy, dx))

    def widths(self, observers: Ints, targets: Ints) -> Floats:
        """Of each target, as its observer sees it."""
        slant = self._bearings(observers, targets) - np.radians(self._facing[targets])
        across = self._width[targets] * np.abs(np.cos(slant)) + self._length[targets] * np.abs(np.sin(slant))
        return np.asarray(np.where(self._is_round[targets], self._width[targets], across))

    def eyes(self, observers: Ints, targets: Ints, left: Floats | float, up: Floats | float) -> Floats:
        """A point of each observer, in shares of his width and height."""
        towards, aside = self._bearings(observers, targets), self.widths(targets, observers) * left
        steps = -aside * np.sin(towards), aside * np.cos(towards), self.height[observers] * up
        return np.asarray(self.feet[observers] + np.stack(steps, -1))

    def themselves(self, observers: Ints, targets: Ints) -> Ints:
        """The things among the solids that each pair looks through."""
        return np.hstack([self._thing[observers], self._thing[targets]])

    def look(self, observers: Ints, targets: Ints, eyes: Floats) -> SightLines:
        sizes = self.widths(observers, targets), self.height[targets]
        return _lines(self.solids, eyes, self.feet[targets], *sizes, self.themselves(observers, targets))

    def best_looks(self, observers: Ints, targets: Ints) -> tuple[SightLines, Floats]:
        """From whichever part of each observer sees most, and where that is."""
        eyes = self.eyes(observers, targets, 0, 1)
        lines = self.look(observers, targets, eyes)
        for parts in _PARTS:
            pair = np.flatnonzero(~lines.clear)
            found, parts_eyes = self._looks_from(parts, observers[pair], targets[pair])
            better = found.shown > lines.shown[pair] + ROUNDING
            for whole, part in zip((*lines, eyes), (*found, parts_eyes), strict=True):
                whole[pair[better]] = part[better]
        return lines, eyes

    def _looks_from(self, parts: Floats, observers: Ints, targets: Ints) -> tuple[SightLines, Floats]:
        """The best look from those parts (k, 2) of each observer, and the eye that has it."""
        count, (left, up) = len(observers), np.tile(parts, (len(observers), 1)).T
        observers, targets = observers.repeat(len(parts)), targets.repeat(len(parts))
        eyes = self.eyes(observers, targets, left, up)
        lines = self.look(observers, targets, eyes)
        # As with a target, what lies beyond a solid from his own centre is not him.
        tried = np.flatnonzero(~lines.blocked & (left != 0))
        pair, speck = (observers[tried], targets[tried]), np.full(len(tried), FINEST)
        centres = self.eyes(*pair, 0, up[tried])
        beyond = _lines(self.solids, centres, eyes[tried], speck, speck, self.themselves(*pair)).blocked
        lines.shown[tried[beyond]] = 0
        best = lines.shown.reshape(count, len(parts)).argmax(1) + np.arange(count) * len(parts)
        return SightLines(*(each[best] for each in lines)), eyes[best]


@lru_cache(maxsize=4)
def _with_bystanders(board: Board, bystanders: tuple[Standing, ...]) -> Solids:
    """The last thing is empty, and stands for anybody who is not among them."""
    return Solids([*board.solids.things, *((slab_of_piece(each),) for each in bystanders), ()])


def sight_lines(
    board: Board, eyes: ArrayLike, feet: ArrayLike, widths: ArrayLike, heights: ArrayLike, blame: bool = True
) -> SightLines:
    """From eyes (n, 3) to targets that stand at feet (n, 3). Any argument may be given once for all.

    Without `blame` it is quicker, and only the share shown is filled in.
    """
    eye, foot = np.broadcast_arrays(np.reshape(eyes, (-1, 3)) * 1.0, np.reshape(feet, (-1, 3)) * 1.0)
    width, height = (np.broadcast_to(np.asarray(each, float), len(eye)) for each in (widths, heights))
    return _lines(board.solids, eye, foot, width, height, np.zeros((len(eye), 0), np.intp), blame)


def _all_clear(count: int) -> SightLines:
    return SightLines(np.ones(count), np.full(count, -1, np.intp), np.zeros(count, bool))


def _lines(
    solids: Solids,
    eye: Floats,
    foot: Floats,
    width: Floats,
    height: Floats,
    ignored: Ints,
    blame: bool = True,
) -> SightLines:
    count = len(eye)
    lines = _all_clear(count)
    if solids.slabs:
        step = max(1, _BATCH // solids.corners.shape[1])
        for part in (slice(start, start + step) for start in range(0, count, step)):
            fans = Fans(solids, eye[part], foot[part], width[part], height[part], ignored[part], settle=True)
            _look(SightLines._make(each[part] for each in lines), fans, blame)
    return lines


def _look(lines: SightLines, fans: Fans, blame: bool) -> None:
    if len(fans.edge_pair):
        _shade(lines, fans, blame)
    # Of two things that each hide all of him, the earlier is named.
    stopped = np.flatnonzero((fans.stopped_by < len(fans.solids.things)) & ~lines.blocked)
    lines.shown[stopped], lines.blocker[stopped] = 0, fans.stopped_by[stopped]
    lines.behind_hard[stopped] |= fans.solids.is_hard[fans.stopped_by[stopped]]


def _shade(lines: SightLines, fans: Fans, blame: bool) -> None:
    count, columns = len(fans.eye), len(_COLUMNS)
    shadows = Shadows(fans, _COLUMNS)
    feet = shadows.foot.reshape(count, columns)
    whole = (shadows.head.reshape(count, columns) - feet) @ _WEIGHTS
    hidden = shadows.hidden(shadows.ray, shadows.foot).reshape(count, columns) @ _WEIGHTS
    lines.shown[:] = np.clip(1 - hidden / np.maximum(whole, ROUNDING), 0, 1)
    if not blame:
        return

    owner = fans.solids.owner[fans.slab]
    is_first = np.diff(fans.fan * len(fans.solids.things) + owner, prepend=-1) > 0
    fan, thing = fans.fan[is_first], owner[is_first]
    group = (np.cumsum(is_first) - 1)[shadows.pair] * columns + shadows.column
    shares = shadows.hidden(group, feet[fan].ravel()).reshape(-1, columns) @ _WEIGHTS
    # Where one is written twice the last stays: what hides most, or of two alike the earlier.
    order = np.argsort(-shares.round(9), kind="stable")[: np.count_nonzero(shares > ROUNDING)][::-1]
    lines.blocker[fan[order]] = thing[order]
    lines.behind_hard[fan[order][fans.solids.is_hard[thing[order]]]] = True


@lru_cache(maxsize=1024)
def _edges(feature: Terrain) -> Floats:
    return np.concatenate([np.hstack([ring, np.roll(ring, -1, 0)]) for ring in rings_of(feature.shape)])


def length_within(feature: Terrain, starts: Floats, ends: Floats) -> Floats:
    """How much of each line, from starts (n, 2) to ends (n, 2), lies in the feature."""
    x0, y0, x1, y1 = _edges(feature).T
    (x, y), (dx, dy) = starts.T[:, :, None], (ends - starts).T[:, :, None]
    left0, left1 = dx * (y0 - y) - dy * (x0 - x), dx * (y1 - y) - dy * (x1 - x)  # (n, e)
    # The endless line leaves as often as it enters: where it leaves, less where it enters, is what lies in.
    sign = (left1 > 0).astype(float) - (left0 > 0)
    t = ((x0 - x) * (y1 - y0) - (y0 - y) * (x1 - x0)) / np.where(sign != 0, left1 - left0, 1)
    return np.asarray((sign * np.clip(t, 0, 1)).sum(1) * np.hypot(dx, dy)[:, 0])
