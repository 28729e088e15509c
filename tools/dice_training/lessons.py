"""Batches of crops with their answers, cut afresh each time with the product's own code."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from board.ground import Floats
from tools.dice_training.pictures import SIDES, Picture, Thing
from vision.dice import spotter
from vision.dice.faces import CLOSE, WIDE, Faces, View, crop_inputs, crops, log_colours, rotations
from vision.dice.network import Tensor
from vision.readings import Image

IGNORED = -1
# With no table the tilt is unknown. Steeper than this, a side could not be told from the top.
_STEEPEST_UNKNOWN = 0.75
_SPOTTER_VIEW = View(40, 40 / spotter.PX_PER_SIDE)


class Lesson(NamedTuple):
    inputs: Tensor
    kinds: NDArray[np.intp]
    values: NDArray[np.intp]  # from 0
    poses: Floats


class Lessons:
    def __init__(self, pictures: list[Picture], rng: Generator) -> None:
        self.pictures, self.rng = pictures, rng
        most, nowhere = max(len(each.things) for each in pictures), Thing(-99, -99, 1, 0, 0, 0, 0)
        padded = np.array([each.things + [nowhere] * (most - len(each.things)) for each in pictures])
        self.places = padded[..., :2]
        self.size, self.yaw, self.meaning, self.value, self.visible = np.moveaxis(padded[..., 2:], -1, 0)
        self.px_per_side = np.array([each.px_per_side for each in pictures])
        self.lean = np.array([each.lean for each in pictures])
        # Figures and crates are the likeliest to be taken for dice, so they come up more often.
        often = np.where(self.value == 0, 1.2, np.where(self.meaning > 0, 1, 0.5)) * (self.visible > 0.3)
        self.running = np.cumsum(often) / often.sum()

    def spotter(self, count: int) -> Lesson:
        which = self.rng.integers(len(self.pictures), size=count)
        centres = SIDES / 2 + self.rng.normal(0, 0.4, (count, 2))
        frames = self._frames(self.rng.uniform(0, 7, count), self._unknown_sizes(count))
        stack, frames = self._cut(which, centres, frames, np.ones(count, bool), _SPOTTER_VIEW)
        cells = np.arange(0, _SPOTTER_VIEW.pixels - spotter.FIELD + 1, spotter.STRIDE)
        grid = np.stack(np.meshgrid(*[(cells - cells.mean()) / spotter.PX_PER_SIDE] * 2), -1)
        shifts = self._shifts(which, centres, frames)[:, None, None] - grid[None, :, :, None]
        gaps = np.abs(shifts).max(-1) + 99 * (self.meaning[which] == 0)[:, None, None]
        nearest = gaps.argmin(-1)
        shown = self.visible[which[:, None, None], nearest] > 0.7
        kinds = np.where(gaps.min(-1) > 0.7, 0, np.where((gaps.min(-1) < 0.36) & shown, 1, IGNORED))
        poses = np.take_along_axis(shifts, nearest[..., None, None], 3)[..., 0, :]
        return Lesson(log_colours(stack), kinds, kinds, poses)

    def aligner(self, count: int) -> Lesson:
        """Half as the spotter leaves them, half after one correction."""
        rng = self.rng
        rough = rng.random(count) < 0.55
        sizes = np.where(rough, self._unknown_sizes(count), np.exp(rng.normal(0, 0.1, count)))
        turns = np.where(rough, rng.uniform(0, 7, count), rng.normal(0, 0.25, count))
        return self._around(np.where(rough, 0.28, 0.1), sizes, turns, WIDE, (0.85, 1.0))

    def reader(self, count: int) -> Lesson:
        rng = self.rng
        slack = np.where(rng.random(count) < 0.2, 2.5, 1)
        turns = np.where(rng.random(count) < 0.07, rng.uniform(0, 7, count), rng.normal(0, 0.07 * slack))
        return self._around(0.04 * slack, np.exp(rng.normal(0, 0.06 * slack)), turns, CLOSE, (0.35, 0.6))

    def _around(
        self, miss: Floats, sizes: Floats, turns: Floats, view: View, near: tuple[float, float]
    ) -> Lesson:
        """Crops aimed at things. A die within `near[0]` is the answer; with none in `near[1]`, nothing is."""
        rng, count = self.rng, len(sizes)
        which, thing = np.divmod(np.searchsorted(self.running, rng.random(count)), self.size.shape[1])
        astray = rng.random(count) < 0.1
        centres = self.places[which, thing] + rng.normal(0, np.where(astray, 1, miss)[:, None], (count, 2))
        turns = turns + self.yaw[which, thing] + rng.integers(4, size=count) * np.pi / 2
        frames = self._frames(
            turns, sizes * np.where(self.value[which, thing] > 0, self.size[which, thing], 1)
        )
        unknown = (rng.random(count) < 0.4) & (self.lean[which] < _STEEPEST_UNKNOWN)
        stack, frames = self._cut(which, centres, frames, unknown, view)
        inverse, scale = np.linalg.inv(frames), np.sqrt(np.abs(np.linalg.det(frames)))
        leans = inverse[:, :, 1] * (scale * self.lean[which])[:, None] + rng.normal(0, 0.03, (count, 2))

        gaps = np.linalg.norm(self.places[which] - centres[:, None], axis=-1)
        gap, die = (each(gaps + 99 * (self.meaning[which] == 0), 1) for each in (np.min, np.argmin))
        found = (gap < near[0]) & (gap == gaps.min(1)) & (self.visible[which, die] > 0.55)
        kinds = np.where(found, self.meaning[which, die], np.where(gap > near[1], 0, IGNORED)).astype(int)
        values = np.where(found, self.value[which, die] - 1, IGNORED).astype(int)
        edge = (inverse @ rotations(self.yaw[which, die]))[:, :, 0]
        turn = 4 * np.arctan2(edge[:, 1], edge[:, 0])
        shift = self._shifts(which, centres, frames)[np.arange(count), die]
        poses = np.column_stack([shift, np.log(self.size[which, die] / scale), np.cos(turn), np.sin(turn)])
        return Lesson(crop_inputs(stack, leans * ~unknown[:, None]), kinds, values, poses)

    def _unknown_sizes(self, count: int) -> Floats:
        """On a table a die's size is known well; in any other photo, to within a half."""
        wide = self.rng.uniform(np.log(0.62), np.log(1.9), count)
        return np.exp(np.where(self.rng.random(count) < 0.45, wide, self.rng.normal(0, 0.1, count)))

    def _frames(self, turns: Floats, sizes: Floats) -> Floats:
        frames = rotations(turns) * sizes[:, None, None]
        frames[self.rng.random(len(turns)) < 0.5, :, 0] *= -1
        return frames

    def _cut(
        self,
        which: NDArray[np.intp],
        centres: Floats,
        frames: Floats,
        squashed: NDArray[np.bool_],
        view: View,
    ) -> tuple[Image, Floats]:
        """The crops, and their axes in sides. Those that are `squashed` keep the camera's foreshortening."""
        px = self.px_per_side[which]
        frames = frames * np.where(squashed[:, None], np.sqrt(px[:, ::-1] / px), 1)[:, :, None]
        faces = Faces(centres * px - 0.5, frames * px[:, :, None], np.zeros_like(centres))
        return crops([self.pictures[each].image for each in which], faces, view), frames

    def _shifts(self, which: NDArray[np.intp], centres: Floats, frames: Floats) -> Floats:
        """(n, things, 2): where each thing lies in the crop."""
        return np.einsum("nij,ntj->nti", np.linalg.inv(frames), self.places[which] - centres[:, None])
