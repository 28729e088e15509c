"""The shadows that slabs cast on targets, with the eye for a lamp.

A height h, a share t of the way along a ray, falls on the target's column at `eye + (h - eye) / t`. So each
column is exact, and only the choice of columns is a sample. Heights on a target are shares of its own.
"""

from functools import lru_cache

import numpy as np

from tableumpire.board.arrays import Floats, Ints
from tableumpire.board.rays import NO_WAY, Fans, Stretches

# A hillside is sampled along each ray, and then again round the sample that hides most.
_COARSE, _FINE = np.linspace(0, 1, 9)[:, None], np.array([-0.6, -0.3, 0.3, 0.6])[:, None] / 8
_EVERY = 4


class Shadows:
    """Shadow k falls on column `ray[k]`, from `low[k]` to `high[k]`. Columns count on through fans."""

    def __init__(self, fans: Fans, columns: Floats) -> None:
        self.fans, self.columns = fans, columns
        # What there is of each column, which is not all where he stands against something.
        self.foot = np.zeros(len(fans.eye) * len(columns))
        self.head = np.ones(len(self.foot))
        self._stop_at_solids()
        found = self._with_what_he_stands_in(fans.stretches(columns))
        self.pair, self.column = found.pair, found.column
        self.ray = fans.fan[found.pair] * len(columns) + found.column
        low, high = self._cast(found)
        self.head = np.maximum(self.head, self.foot)
        self.low, self.high = np.maximum(low, self.foot[self.ray]), np.minimum(high, self.head[self.ray])

    def _on_target(self, fan: Ints, z: Floats) -> Floats:
        return np.asarray((z - self.fans.foot[fan, 2]) / self.fans.height[fan])

    def _stop_at_solids(self) -> None:
        """What lies beyond a solid from his own centre is not him."""
        fans, solids = self.fans, self.fans.solids
        edge = np.flatnonzero(((fans.t0 > 1) != (fans.t1 > 1)) & solids.is_firm[fans.slab][fans.edge_pair])
        if not len(edge):
            return
        t0, v0, t1, v1 = fans.t0[edge], fans.v0[edge], fans.t1[edge], fans.v1[edge]
        v = v0 + (v1 - v0) * (1 - t0) / (t1 - t0)
        enters = (t1 > t0) == (v > 0)
        which, column = np.nonzero(
            enters[:, None] & (self.columns * np.sign(v)[:, None] > np.abs(v)[:, None])
        )
        pair = fans.edge_pair[edge[which]]
        fan, slab = fans.fan[pair], fans.slab[pair]
        ray = fan * len(self.columns) + column
        bottom, top = self._on_target(fan, solids.bottom[slab]), self._on_target(fan, solids.top[slab])
        np.maximum.at(self.foot, ray[bottom <= 0], top[bottom <= 0])
        np.minimum.at(self.head, ray[bottom > 0], bottom[bottom > 0])

    def _with_what_he_stands_in(self, found: Stretches) -> Stretches:
        """With his centre in smoke or a hedge, all of his width is in it, and otherwise none."""
        fans, count = self.fans, len(self.columns)
        ending = np.flatnonzero(found.far > 1 - NO_WAY)
        slab = fans.slab[found.pair[ending]]
        ending = ending[np.isinf(fans.solids.bottom[slab]) & ~fans.solids.slopes[slab]]
        found.far[ending] = np.maximum(found.near[ending], NO_WAY)
        pair = found.pair[ending[found.column[ending] == count // 2]]
        if not len(pair):
            return found
        ends = np.ones(len(pair) * count)
        more = np.repeat(pair, count), np.tile(np.arange(count), len(pair)), ends, ends
        return Stretches._make(map(np.concatenate, zip(found, more, strict=True)))

    def _cast(self, found: Stretches) -> tuple[Floats, Floats]:
        fans, solids = self.fans, self.fans.solids
        eye = self._on_target(fans.fan, fans.eye[fans.fan, 2])
        below, above = (self._on_target(fans.fan, z[fans.slab]) - eye for z in (solids.bottom, solids.top))
        eye, below, above = eye[found.pair], below[found.pair], above[found.pair]
        near = np.maximum(found.near, NO_WAY)
        low = eye + below / np.where(below < 0, near, found.far)
        high = eye + above / np.where(above > 0, near, found.far)
        sloping = np.flatnonzero(solids.slopes[fans.slab][found.pair] & (high > 0))
        if len(sloping):
            high[sloping] = self._hillsides(found.take(sloping), eye[sloping])
        return low, high

    def _hillsides(self, found: Stretches, eye: Floats) -> Floats:
        """How high their shadows reach. A skyline is smooth, so only every few columns are sampled."""
        fans, count = self.fans, len(self.columns)
        pairs, row = np.unique(found.pair, return_inverse=True)
        sampled = np.flatnonzero((found.column % _EVERY == 0) | (found.column == count - 1))
        heights = np.zeros((2, len(pairs), count))  # of the skyline, and of the ground at the column itself
        slabs = fans.slab[found.pair[sampled]]
        for slab in set(slabs.tolist()):
            on_it = sampled[slabs == slab]
            cell = row[on_it] * count + found.column[on_it]
            for whole, part in zip(heights, self._skyline(slab, found.take(on_it), eye[on_it]), strict=True):
                np.maximum.at(whole.ravel(), cell, part)
        skyline, ground = (heights @ _interpolation(count))[:, row, found.column]
        # The part of a column that is under the ground is not him.
        np.maximum.at(self.foot, fans.fan[found.pair] * count + found.column, ground)
        return np.asarray(skyline)

    def _skyline(self, slab: int, found: Stretches, eye: Floats) -> tuple[Floats, Floats]:
        fan, relief = self.fans.fan[found.pair], self.fans.solids.slabs[slab].relief
        assert relief
        span = found.far - found.near

        def shadows(shares: Floats) -> Floats:
            t = np.maximum(found.near + span * shares, NO_WAY)
            ground = relief.heights(*self.fans.points(fan, self.columns[found.column], t))
            return np.asarray(eye + (self._on_target(fan, ground) - eye) / t)

        coarse = shadows(_COARSE)
        fine = shadows((_COARSE[coarse.argmax(0), 0] + _FINE).clip(0, 1))
        return np.maximum(coarse.max(0), fine.max(0)), coarse[-1] * (found.far > 1 - NO_WAY)

    def hidden(self, group: Ints, feet: Floats) -> Floats:
        """How much of each column is shaded. Shadow k falls on the one that begins at `feet[group[k]]`."""
        rises = self.low <= feet[group]
        level = feet.copy()
        np.maximum.at(level, group[rises], self.high[rises])
        hangs = np.flatnonzero(self.high > np.maximum(self.low, level[group]))
        if not len(hangs):
            return level - feet
        group = group[hangs]
        # The columns are laid end to end, so that one running maximum merges the shadows of all.
        low, high = np.maximum(self.low[hangs], level[group]) + 2 * group, self.high[hangs] + 2 * group
        order = np.argsort(low)
        reached = np.maximum.accumulate(np.r_[0, high[order]])
        gained = reached[1:] - np.maximum(low[order], reached[:-1])
        return np.asarray(level - feet + np.bincount(group[order], gained, len(feet)))


@lru_cache(maxsize=4)
def _interpolation(count: int) -> Floats:
    """(count, count): from the columns that are sampled to all of them."""
    sampled = np.union1d(np.arange(0, count, _EVERY), count - 1)
    return np.array([np.interp(np.arange(count), sampled, sampled == n) for n in range(count)])
