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
    """Sorted by fan, then slab, column and `near`."""

    pair: Ints  # which of the fans' pairs of a fan and a slab
    column: Ints
    near: Floats
    far: Floats

    def take(self, index: Ints | Bools) -> "Stretches":
        return Stretches(self.pair[index], self.column[index], self.near[index], self.far[index])


class Fans:
    """From eyes (n, 3) to targets that stand at feet (n, 3). `ignored` (n, k) are things to look through."""

    def __init__(
        self, solids: Solids, eye: Floats, foot: Floats, width: Floats, height: Floats, ignored: Ints
    ) -> None:
        self.solids, self.eye, self.foot, self.width, self.height = solids, eye, foot, width, height
        dx, dy = (foot - eye)[:, :2].T
        gap = np.hypot(dx, dy)
        self.length = np.maximum(gap, ROUNDING)
        self.cos, self.sin = (
            np.where(gap < ROUNDING, 1, dx / self.length),
            dy / self.length * (gap >= ROUNDING),
        )
        # Each fan is paired with each slab that it may meet.
        self.fan, self.slab = self._pairs(ignored)
        self.edge_pair, self.t0, self.v0, self.t1, self.v1 = self._edges()

    def _pairs(self, ignored: Ints) -> tuple[Ints, Ints]:
        solids, all_fans = self.solids, np.arange(len(self.eye))[:, None]
        lowest = np.minimum(self.eye[:, 2], self.foot[:, 2])
        near = self._may_meet(all_fans, *solids.thing_circles) & (solids.thing_tops > lowest[:, None])
        near[all_fans, ignored] = False
        fan, thing = np.nonzero(near)
        which, slab = spread(solids.first_slab, thing)
        fan = fan[which]
        highest = np.maximum(self.eye[:, 2], self.foot[:, 2] + self.height)
        kept = (solids.top[slab] > lowest[fan]) & (solids.bottom[slab] < highest[fan])
        kept &= self._may_meet(fan, *solids.circles.take(slab, 1))
        return fan[kept], slab[kept]

    def _may_meet(self, fan: Ints, x: Floats, y: Floats, radius: Floats) -> Bools:
        (eye_x, eye_y, _), cos, sin, half = self.eye.T, self.cos[fan], self.sin[fan], self.length[fan] / 2
        dx, dy = x - eye_x[fan], y - eye_y[fan]
        beside = np.abs(dy * cos - dx * sin) <= radius + self.width[fan] / 2
        return np.asarray(beside & (np.abs(dx * cos + dy * sin - half) <= radius + half))

    def _edges(self) -> tuple[Ints, Floats, Floats, Floats, Floats]:
        """Those that the rays cross if they go on for ever both ways, as they then leave what they enter."""
        pair, edge = spread(self.solids.first_edge, self.slab)
        fan = self.fan[pair]
        x, y, cos, sin = self.eye[:, 0][fan], self.eye[:, 1][fan], self.cos[fan], self.sin[fan]
        corners = self.solids.edges.take(edge, 1)
        dx, dy = corners[::2] - x, corners[1::2] - y
        (t0, t1), (v0, v1) = (dx * cos + dy * sin) / self.length[fan], (dy * cos - dx * sin) / self.width[fan]
        aside = (v0 * v1 > 0) & (
            np.minimum(2 * np.abs(v0) - np.abs(t0), 2 * np.abs(v1) - np.abs(t1)) > ROUNDING
        )
        kept = np.flatnonzero(~aside)
        return pair[kept], t0[kept], v0[kept], t1[kept], v1[kept]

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
        along, left, cos, sin = self.length[fan], self.width[fan] * v, self.cos[fan], self.sin[fan]
        return self.eye[fan, 0] + t * (along * cos - left * sin), self.eye[fan, 1] + t * (
            along * sin + left * cos
        )


def spread(firsts: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """The members of each of those groups: its place in `groups`, and the member's own number."""
    counts = np.diff(firsts)[groups]
    which = np.repeat(np.arange(len(groups)), counts)
    return which, np.arange(len(which)) + (firsts[groups] - np.cumsum(counts) + counts)[which]
