"""Spotting by arc, sight and the chart, for many pairs of places at once."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
import shapely

from tableumpire.board.ground import Board, Bools, Floats, Ints
from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.ranges import Standing
from tableumpire.board.sight import SightLines, length_within, sight_lines
from tableumpire.board.terrain import WOODED
from tableumpire.rules.engine.commands import Overrule
from tableumpire.rules.stealth.setup.options import Options

# The rows of the chart.
OPEN, EDGE, DEEP, DENSE = range(4)
_MOST_FACING_ERROR = 10.0


class Poses(NamedTuple):
    """Pieces at places, as arrays (n,)."""

    x: Floats
    y: Floats
    feet: Floats
    facing: Floats
    error: Floats
    height: Floats
    width: Floats
    length: Floats
    radius: Floats  # 0 for a rectangle
    tag: Floats

    @classmethod
    def of(cls, standings: Sequence[Standing]) -> Self:
        rows = [
            (
                s.x,
                s.y,
                s.z + p.elevation,
                s.facing,
                s.error,
                p.height,
                *p.base,
                p.radius * p.is_round,
                p.tag_size,
            )
            for p, s in standings
        ]
        return cls(*np.array(rows, float).reshape(-1, len(cls._fields)).T)

    @classmethod
    def joined(cls, many: Sequence["Poses"]) -> Self:
        return cls(*np.concatenate([np.zeros((len(cls._fields), 0)), *map(np.array, many)], axis=1))

    def take(self, index: Ints | Bools) -> "Poses":
        return Poses(*(column[index] for column in self))

    def shifted(self, dx: Floats, dy: Floats) -> "Poses":
        return self._replace(x=self.x + dx, y=self.y + dy)

    @property
    def reach(self) -> Floats:
        """From the centre to the furthest part of the base."""
        return np.where(self.radius > 0, self.radius, np.sqrt(self.width**2 + self.length**2) / 2)

    @property
    def facing_error(self) -> Floats:
        """A facing is read across the tag, so it is as unsure as the tag's sides are."""
        return np.minimum(np.degrees(self.error / self.tag), _MOST_FACING_ERROR)

    def cores(self) -> np.ndarray:
        """The bases as shapes, which `radius` grows."""
        ahead = np.c_[np.cos(np.radians(self.facing)), np.sin(np.radians(self.facing))]
        along, across = ahead * self.length[:, None] / 2, ahead[:, ::-1] * [-1, 1] * self.width[:, None] / 2
        centres = np.c_[self.x, self.y]
        corners = centres[:, None] + np.stack(
            [along + across, across - along, -along - across, along - across], 1
        )
        shapes = np.array([shapely.polygons(corners), shapely.points(centres)], object)
        return np.asarray(np.where(self.radius > 0, shapes[1], shapes[0]))


class Looks(NamedTuple):
    """What each eye makes of its target, as arrays (n,)."""

    range: Floats
    beyond_arc: Floats  # degrees; at most 0 in the arc
    lines: SightLines
    woods_row: Ints
    woods: Ints  # the index in the terrain of the woods that give that row, or -1

    @property
    def row(self) -> Ints:
        return np.maximum(self.woods_row, np.where(self.lines.clear, OPEN, EDGE))

    def limit(self, distances: Floats) -> Floats:
        """How far off each target is spotted, given its column of the chart (n, 4). Below 0 out of sight."""
        found = np.take_along_axis(distances, self.row[:, None], 1)[:, 0]
        return np.where(self.lines.blocked, -np.inf, found)


class Doubts(NamedTuple):
    """What the measuring error leaves of each look."""

    surely: Bools
    possibly: Bools
    arc: Bools  # the arc is in doubt
    sight: Bools  # sight or concealment is in doubt


def beyond_arc(eyes: Poses, targets: Poses, arc: float) -> Floats:
    towards = np.degrees(np.arctan2(targets.y - eyes.y, targets.x - eyes.x))
    return np.asarray(np.abs((towards - eyes.facing + 180) % 360 - 180) - arc / 2)


def arc_error(eyes: Poses, targets: Poses, options: Options) -> Floats:
    gap = np.maximum(np.hypot(targets.x - eyes.x, targets.y - eyes.y), ROUNDING)
    aside = np.degrees(np.arctan(np.hypot(eyes.error, targets.error) / gap))
    return np.asarray(options.doubt * np.hypot(aside, eyes.facing_error) * (options.arc < 360))


def worth_a_look(eyes: Poses, targets: Poses, furthest: Floats, options: Options) -> tuple[Ints, Ints]:
    """The pairs, in the eyes' order, that range and arc do not rule out. `furthest` is by target."""
    there = furthest + targets.reach + options.doubt * targets.error + 2 * ROUNDING
    here = eyes.reach + options.doubt * eyes.error
    # (here + there)² - gap², multiplied out, is one product of two thin matrices.
    ours = [eyes.x, eyes.y, here, here**2 - eyes.x**2 - eyes.y**2, np.ones(len(here))]
    theirs = [2 * targets.x, 2 * targets.y, 2 * there, np.ones(len(there))]
    spare = np.array(ours).T @ np.array([*theirs, there**2 - targets.x**2 - targets.y**2])
    eye, target = np.divmod(np.flatnonzero(spare >= 0), len(there))
    dx, dy = targets.x[target] - eyes.x[eye], targets.y[target] - eyes.y[eye]
    # Cosines spare an angle for each pair. A cosine changes by no more than its angle does, so taking the
    # errors off it keeps every pair whose arc is in doubt.
    facing = np.radians(eyes.facing)
    ahead = dx * np.cos(facing)[eye] + dy * np.sin(facing)[eye]
    rim = np.cos(np.radians(options.arc / 2)) - options.doubt * np.radians(eyes.facing_error) - ROUNDING
    aside = options.doubt * (eyes.error[eye] + targets.error[target])
    kept = ahead + aside >= np.sqrt(dx * dx + dy * dy) * rim[eye]
    return eye[kept], target[kept]


def look(board: Board, options: Options, eyes: Poses, targets: Poses, blame: bool = True) -> Looks:
    """From each eye to the target at the same index. Without `blame`, what is in the way is not named."""
    dx, dy = targets.x - eyes.x, targets.y - eyes.y
    gap = np.hypot(dx, dy)
    slant = np.arctan2(dy, dx) - np.radians(targets.facing)
    cos, sin = np.maximum(np.abs(np.cos(slant)), 1e-12), np.maximum(np.abs(np.sin(slant)), 1e-12)
    is_round = targets.radius > 0
    lines = sight_lines(
        board,
        np.c_[eyes.x, eyes.y, eyes.feet + eyes.height],
        np.c_[targets.x, targets.y, targets.feet],
        np.where(is_round, targets.width, targets.width * cos + targets.length * sin),
        targets.height,
        blame,
    )
    to_rim = np.where(is_round, targets.radius, np.minimum(targets.length / cos, targets.width / sin) / 2)
    share = np.clip(1 - to_rim / np.maximum(gap, ROUNDING), 0, 1)
    rims = np.c_[eyes.x + dx * share, eyes.y + dy * share]
    rows, woods = _woods_rows(board, options, eyes, targets, rims)
    return Looks(_ranges(eyes, targets, gap), beyond_arc(eyes, targets, options.arc), lines, rows, woods)


def _ranges(eyes: Poses, targets: Poses, gap: Floats) -> Floats:
    cornered = (eyes.radius == 0) | (targets.radius == 0)
    if cornered.any():
        gap = gap.copy()
        gap[cornered] = shapely.distance(eyes.take(cornered).cores(), targets.take(cornered).cores())
    return np.asarray(np.maximum(0, gap - eyes.radius - targets.radius))


def least_row(board: Board, targets: Poses) -> Ints:
    """The concealment that each target has from every side."""
    rows = np.full(len(targets.x), OPEN, np.intp)
    for index, inside in _in_woods(board, targets):
        rows[inside] = np.maximum(rows[inside], DEEP if board.terrain[index].dense else EDGE)
    return rows


def _in_woods(board: Board, targets: Poses) -> Iterator[tuple[int, Ints]]:
    """Each of the woods that somebody stands in, by its index in the terrain, and who does."""
    x, y, (woods, (left, near, right, far)) = targets.x, targets.y, _woods(board)
    in_box = (x >= left) & (x <= right) & (y >= near) & (y <= far)
    for n in np.flatnonzero(in_box.any(1)).tolist():
        boxed = np.flatnonzero(in_box[n])
        if len(inside := boxed[shapely.intersects_xy(board.terrain[woods[n]].shape, x[boxed], y[boxed])]):
            yield woods[n], inside


@lru_cache(maxsize=8)
def _woods(board: Board) -> tuple[list[int], Floats]:
    """Their indices in the terrain, and their bounds (4, n, 1)."""
    woods = [n for n, each in enumerate(board.terrain) if each.kind in WOODED]
    return woods, np.array([board.terrain[n].shape.bounds for n in woods]).reshape(-1, 4).T[..., None]


def _woods_rows(
    board: Board, options: Options, eyes: Poses, targets: Poses, rims: Floats
) -> tuple[Ints, Ints]:
    """`rims` (n, 2) is where each line between centres reaches the target's base."""
    rows, woods = np.full(len(rims), OPEN, np.intp), np.full(len(rims), -1, np.intp)
    for index, inside in _in_woods(board, targets):
        feature = board.terrain[index]
        crossed = length_within(feature, np.c_[eyes.x[inside], eyes.y[inside]], rims[inside])
        row = np.where(crossed > options.woods_edge + ROUNDING, DEEP, EDGE) + feature.dense
        better = row > rows[inside]
        rows[inside[better]], woods[inside[better]] = row[better], index
    return rows, woods


def weigh(
    board: Board,
    options: Options,
    eyes: Poses,
    targets: Poses,
    looks: Looks,
    distances: Floats,
    word: Overrule | None,
) -> Doubts:
    """Spotted for sure, or possibly, wherever within their errors the two really stand.

    A sight or a range that the players have ruled is in no doubt.
    """
    least = most = looks.limit(distances)
    error = options.doubt * np.hypot(eyes.error, targets.error)
    unsure = np.flatnonzero((error > 0) & (word is None or word.sight is None))
    error = error * (word is None or word.range is None)
    if len(unsure):
        jostled = _jostled(eyes.take(unsure), targets.take(unsure), options.doubt)
        limits = (
            look(board, options, *jostled, blame=False)
            .limit(np.tile(distances[unsure], (4, 1)))
            .reshape(4, -1)
        )
        least, most = least.copy(), most.copy()
        least[unsure] = np.minimum(least[unsure], limits.min(0))
        most[unsure] = np.maximum(most[unsure], limits.max(0))
    slack = arc_error(eyes, targets, options)
    in_arc, near_arc = looks.beyond_arc + slack <= ROUNDING, looks.beyond_arc - slack <= ROUNDING
    return Doubts(
        surely=in_arc & (looks.range + error <= least + ROUNDING),
        possibly=near_arc & (looks.range - error <= most + ROUNDING),
        arc=near_arc & ~in_arc,
        sight=(looks.range > least) & (looks.range <= most),
    )


def _jostled(eyes: Poses, targets: Poses, doubt: float) -> tuple[Poses, Poses]:
    """Four of each pair: both to the left, both to the right, the target nearer and the target further."""
    towards = np.arctan2(targets.y - eyes.y, targets.x - eyes.x)
    turned = (towards + np.radians([[90], [-90], [180], [0]])).ravel()
    eyes, targets = Poses.joined([eyes] * 4), Poses.joined([targets] * 4)
    dx, dy = doubt * np.cos(turned), doubt * np.sin(turned)
    aside = eyes.error * np.repeat([1, 1, 0, 0], len(towards))
    return eyes.shifted(dx * aside, dy * aside), targets.shifted(dx * targets.error, dy * targets.error)
