"""How much of a target shows from an observer's eye, and what hides the rest."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tableumpire.board.ground import Board, Bools, Floats, Ints
from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.ranges import Standing
from tableumpire.board.rays import Fans
from tableumpire.board.shadows import Shadows
from tableumpire.board.solids import edges_of
from tableumpire.board.terrain import Terrain

SightWord = Literal["clear", "partial", "blocked"]

CLEAR = 0.9
# Both edges are among the columns, since a sliver shows there first. The weights are the trapezium rule's.
_COLUMNS = np.linspace(-0.5, 0.5, 17)
_WEIGHTS = np.r_[0.5, np.ones(len(_COLUMNS) - 2), 0.5] / (len(_COLUMNS) - 1)
# Lines times terrain corners worked at once: it bounds the memory.
_BATCH = 300_000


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
    solids = board.solids
    if solids.slabs:
        step = max(1, _BATCH // solids.edges.shape[1])
        for part in (slice(start, start + step) for start in range(0, count, step)):
            ignored = np.zeros((len(eye[part]), 0), np.intp)
            found = _look(Fans(solids, eye[part], foot[part], width[part], height[part], ignored))
            for whole, piece in zip(lines, found, strict=True):
                whole[part] = piece
    return lines


def _look(fans: Fans) -> SightLines:
    count, columns = len(fans.eye), len(_COLUMNS)
    lines = SightLines(np.ones(count), np.full(count, -1, np.intp), np.zeros(count, bool))
    if not len(fans.edge_pair):
        return lines
    shadows = Shadows(fans, _COLUMNS)
    feet = shadows.foot.reshape(count, columns)
    whole = (shadows.head.reshape(count, columns) - feet) @ _WEIGHTS
    hidden = shadows.hidden(shadows.ray, shadows.foot).reshape(count, columns) @ _WEIGHTS
    lines.shown[:] = np.clip(1 - hidden / np.maximum(whole, ROUNDING), 0, 1)

    owner = fans.solids.owner[fans.slab]
    is_first = np.diff(fans.fan * len(fans.solids.things) + owner, prepend=-1) > 0
    fan, thing = fans.fan[is_first], owner[is_first]
    group = (np.cumsum(is_first) - 1)[shadows.pair] * columns + shadows.column
    shares = shadows.hidden(group, feet[fan].ravel()).reshape(-1, columns) @ _WEIGHTS
    # Where one is written twice the last stays: what hides most, or of two alike the earlier.
    order = np.argsort(-shares.round(9), kind="stable")[: np.count_nonzero(shares > ROUNDING)][::-1]
    lines.blocker[fan[order]] = thing[order]
    lines.behind_hard[fan[order][fans.solids.is_hard[thing[order]]]] = True
    return lines


@lru_cache(maxsize=1024)
def _edges(feature: Terrain) -> Floats:
    return edges_of(feature.shape)


def length_within(feature: Terrain, starts: Floats, ends: Floats) -> Floats:
    """How much of each line, from starts (n, 2) to ends (n, 2), lies in the feature."""
    x0, y0, x1, y1 = _edges(feature).T
    (x, y), (dx, dy) = starts.T[:, :, None], (ends - starts).T[:, :, None]
    left0, left1 = dx * (y0 - y) - dy * (x0 - x), dx * (y1 - y) - dy * (x1 - x)  # (n, e)
    # The endless line leaves as often as it enters: where it leaves, less where it enters, is what lies in.
    sign = (left1 > 0).astype(float) - (left0 > 0)
    t = ((x0 - x) * (y1 - y0) - (y0 - y) * (x1 - x0)) / np.where(sign != 0, left1 - left0, 1)
    return np.asarray((sign * np.clip(t, 0, 1)).sum(1) * np.hypot(dx, dy)[:, 0])
