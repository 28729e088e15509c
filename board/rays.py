"""Fans of rays in plan, and the stretches of each ray that lie in a slab.

A fan runs from an eye to a target, with one ray to each of the target's upright columns. In its own
coordinates `t` is the share of the way to the target, and `v` is to the left, in target widths.
"""

from typing import NamedTuple

import numpy as np

from tableumpire.board.arrays import Bools, Floats, Ints
from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.solids import Solids

# A share of a ray that is taken as none.
NO_WAY = 1e-8


class Stretches(NamedTuple):
    pair: Ints  # which of the pairs of a fan and a slab
    column: Ints
    near: Floats
    far: Floats

    def take(self, index: Ints | Bools) -> "Stretches":
        return Stretches(self.pair[index], self.column[index], self.near[index], self.far[index])


class Fans:
    """From eyes (n, 3) to targets that stand at feet (n, 3). `ignored` (n, k) are things to look through.

    Each fan is paired with each slab that it may meet. With `settle`, a fan that some slab plainly stops
    has that thing in `stopped_by`, and is paired only with earlier things that may stop it too.
    """

    def __init__(
        self,
        solids: Solids,
        eye: Floats,
        foot: Floats,
        width: Floats,
        height: Floats,
        ignored: Ints,
        settle: bool = False,
    ) -> None:
        self.solids, self.eye, self.foot, self.width, self.height = solids, eye, foot, width, height
        (self._x, self._y, z), (dx, dy, _) = eye.T.copy(), (foot - eye).T
        gap = np.hypot(dx, dy)
        self.length = np.maximum(gap, ROUNDING)
        self._cos, self._sin = np.where(gap < ROUNDING, [[1], [0]], [dx, dy] / self.length)
        self._lowest, self._highest = np.minimum(z, foot[:, 2]), np.maximum(z, foot[:, 2] + height)
        self.stopped_by = np.full(len(eye), len(solids.things))
        self.fan, self.slab = self._pairs(ignored, settle)
        pair, *ends = self._edges(settle)
        kept = self._may_hide(pair, *ends)
        self.fan, self.slab, edges = self.fan[kept], self.slab[kept], np.flatnonzero(kept[pair])
        self.edge_pair = (kept.cumsum() - 1)[pair[edges]]
        self.t0, self.v0, self.t1, self.v1 = (each[edges] for each in ends)

    def _local(self, fan: Ints, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Inches along the fan, and to its left."""
        dx, dy, cos, sin = x - self._x[fan], y - self._y[fan], self._cos[fan], self._sin[fan]
        return dx * cos + dy * sin, dy * cos - dx * sin

    def _pairs(self, ignored: Ints, settle: bool) -> tuple[Ints, Ints]:
        solids, (x, y, radius) = self.solids, self.solids.thing_circles
        # Each side of the rectangle round a fan is a line, and one product tries every circle on it.
        cos, sin, ones, half = self._cos, self._sin, np.ones(len(self._x)), self.width / 2
        along, left = cos * self._x + sin * self._y, cos * self._y - sin * self._x
        sides = [
            (cos, sin, -along),
            (-cos, -sin, along + self.length),
            (-sin, cos, half - left),
            (sin, -cos, half + left),
        ]
        lines = np.array([[*side, ones] for side in sides]).transpose(0, 2, 1)
        near = (lines @ np.array([x, y, np.ones(len(x)), radius]) >= 0).all(0)
        near[np.arange(len(near))[:, None], ignored] = False
        fan, thing = np.divmod(np.flatnonzero(near), len(x))
        which, slab = spread(solids.first_slab, thing)
        fan = fan[which]
        x, y, radius, core = solids.circles.take(slab, 1)
        (along, left), length, half = self._local(fan, x, y), self.length[fan], self.width[fan] / 2
        kept = (np.abs(left) <= radius + half) & (along >= -radius) & (along <= length + radius)
        kept &= (solids.top[slab] > self._lowest[fan]) & (solids.bottom[slab] < self._highest[fan])
        if settle:
            is_between = (along > radius) & (along < length - radius)
            self._stop(fan, slab, is_between & (np.abs(left) + half * along / length < core))
            kept &= solids.owner[slab] < self.stopped_by[fan]
        return fan[kept], slab[kept]

    def _stop(self, fan: Ints, slab: Ints, is_across: Bools) -> None:
        """Notes the slabs that lie right across a fan, and are too tall for any ray to pass."""
        fan, slab, solids = fan[is_across], slab[is_across], self.solids
        is_tall = (solids.top[slab] >= self._highest[fan]) & (solids.bottom[slab] <= self._lowest[fan])
        is_tall &= ~solids.slopes[slab]
        np.minimum.at(self.stopped_by, fan[is_tall], solids.owner[slab[is_tall]])

    def _edges(self, settle: bool) -> tuple[Ints, Floats, Floats, Floats, Floats]:
        """Those that the rays cross if they go on for ever both ways, as they then leave what they enter."""
        pair, edge = spread(self.solids.first_edge, self.slab)
        fan, (x, y) = self.fan[pair], self.solids.corners
        along, left = self._local(fan, x[edge], y[edge])
        t, v = along / self.length[fan], left / self.width[fan]
        side = np.sign(v) * (2 * np.abs(v) - np.abs(t) > ROUNDING)  # 0 for a corner within the fan
        following = np.arange(len(edge)) + self.solids.to_next_edge[edge]
        kept = side * side[following] <= 0
        if settle:
            on_left, on_right, beyond = np.zeros((3, len(self.fan)), bool)
            on_left[pair[side > 0]] = on_right[pair[side < 0]] = beyond[pair[(t <= 0) | (t >= 1)]] = True
            self._stop(self.fan, self.slab, on_left & on_right & ~beyond)
            stopper = self.stopped_by[self.fan]
            is_rival = (self.solids.owner[self.slab] < stopper) & ((on_left & on_right) | beyond)
            kept &= (is_rival | (stopper == len(self.solids.things)))[pair]
        starts = np.flatnonzero(kept)
        ends = following[starts]
        return pair[starts], t[starts], v[starts], t[ends], v[ends]

    def _may_hide(self, pair: Ints, t0: Floats, v0: Floats, t1: Floats, v1: Floats) -> Bools:
        """A slab must lie partly between the two ends. Woods must be both entered and left there."""
        past_eye, before_target = (t0 > 0) | (t1 > 0), (t0 <= 1) | (t1 <= 1)
        between, turn = past_eye & before_target, v0 * t1 - v1 * t0
        found = np.zeros((4, len(self.fan)), bool)
        for row, edges in zip(
            found, (past_eye, before_target, between & (turn > 0), between & (turn < 0)), strict=True
        ):
            row[pair[edges]] = True
        return np.asarray(np.where(self.solids.is_leafy[self.slab], found[2:].all(0), found[:2].all(0)))

    def stretches(self, columns: Floats) -> Stretches:
        """Of the rays to those values of v, between the eye and the target, that may hide something."""
        t0, t1, v = self.t0, self.t1, columns[:, None]
        left0, left1 = self.v0 - v * t0, self.v1 - v * t1  # (columns, edges)
        crosses = (left0 > 0) != (left1 > 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            t = np.divide((t0 * self.v1 - t1 * self.v0) / 2, left1 - left0).clip(0, 0.5)
        # The ray's number goes before the point and half of t after it, so one sort pairs the crossings.
        t += self.edge_pair * float(len(columns))
        t += np.arange(len(columns))[:, None]
        crossings = np.sort(t[crosses])
        ray = crossings[::2].astype(np.intp)
        near, far = 2 * (crossings[::2] - ray), 2 * (crossings[1::2] - ray)
        pair = ray // len(columns)
        # One sees out of the stretch of woods that he stands in, and into the target's.
        own = self.solids.is_leafy[self.slab][pair] & ((near < NO_WAY) | (far > 1 - NO_WAY))
        kept = np.flatnonzero((far > NO_WAY) & (near < 1 - NO_WAY) & ~own)
        return Stretches(pair, ray - pair * len(columns), near, far).take(kept)

    def points(self, fan: Ints, v: Floats, t: Floats) -> tuple[Floats, Floats]:
        """x and y, a share t of the way along the ray to v."""
        along, left, cos, sin = self.length[fan], self.width[fan] * v, self._cos[fan], self._sin[fan]
        return self._x[fan] + t * (along * cos - left * sin), self._y[fan] + t * (along * sin + left * cos)


def spread(firsts: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """The members of each of those groups: its place in `groups`, and the member's own number."""
    starts = firsts[groups]
    counts = firsts[groups + 1] - starts
    which = np.arange(len(groups)).repeat(counts)
    return which, np.arange(len(which)) + (starts - counts.cumsum() + counts)[which]
