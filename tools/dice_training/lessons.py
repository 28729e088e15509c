"""Batches of crops with their answers, cut afresh each time with the product's own code.

Each network is also shown the decoys that got past the one before it, placed as that one left them.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.vision.dice import spotter
from tableumpire.vision.dice.faces import (
    CLOSE,
    COCKED,
    EMBLEM,
    KIND,
    POSE,
    WIDE,
    Crop,
    Faces,
    crop_inputs,
    crops,
    log_colours,
    rotations,
)
from tableumpire.vision.dice.network import Tensor
from tableumpire.vision.readings import Image
from tools.dice_training.mats import SIDES
from tools.dice_training.pictures import Picture, Thing

Indices = NDArray[np.intp]
Trained = Callable[[Tensor], Tensor]

IGNORED = -1
ANY_COLOUR = 4  # a kind: a die whose colours were shuffled
# With no table the tilt is unknown. Steeper than this, a side could not be told from the top.
_STEEPEST_UNKNOWN = 0.75
_SPOTTER_VIEW = Crop(40, 40 / spotter.PX_PER_SIDE)
_CELLS = np.arange(0, _SPOTTER_VIEW.pixels - spotter.FIELD + 1, spotter.STRIDE) / spotter.PX_PER_SIDE
_GRID = np.stack(np.meshgrid(*[_CELLS - _CELLS.mean()] * 2), -1)  # sides from the crop's middle
_DECOY_SHARE = 0.25


class Lesson(NamedTuple):
    inputs: Tensor
    kinds: Indices
    values: Indices  # from 0
    poses: Floats


class Aims(NamedTuple):
    """Where crops are to be cut, in sides."""

    pictures: Indices
    centres: Floats
    frames: Floats  # (n, 2, 2): each column is one of the crop's axes

    def only(self, which: Indices | NDArray[np.bool_] | slice) -> "Aims":
        return Aims(*(field[which] for field in self))


class Lessons:
    def __init__(self, pictures: list[Picture], rng: Generator) -> None:
        self.pictures, self.rng = pictures, rng
        most, nowhere = max(len(each.things) for each in pictures), Thing(-99, -99, 1, 0, 0, 0, 0)
        padded = np.array([each.things + [nowhere] * (most - len(each.things)) for each in pictures])
        self.places = padded[..., :2]
        self.size, self.yaw, self.meaning, self.value, self.visible = np.moveaxis(padded[..., 2:7], -1, 0)
        self.px_per_side = np.array([each.px_per_side for each in pictures])
        self.lean = np.array([each.lean for each in pictures])
        # Cocked dice and emblems are rare, and take more learning than pips.
        often = np.select([self.value == COCKED, self.value == EMBLEM, self.meaning > 0], [3, 1.5, 1], 0.35)
        self.shares = _running(often * (self.visible > 0.3))
        self.decoys = Aims(np.zeros(0, int), np.zeros((0, 2)), np.zeros((0, 2, 2)))
        self.decoy_shares = np.zeros(0)

    def spotter(self, count: int) -> Lesson:
        which = self.rng.integers(len(self.pictures), size=count)
        frames = self._frames(self.rng.uniform(0, 7, count), self._unknown_sizes(count))
        aims = Aims(which, SIDES / 2 + self.rng.normal(0, 0.4, (count, 2)), frames)
        aims = self._foreshortened(aims, np.ones(count, bool))
        shifts = self._shifts(aims)[:, None, None] - _GRID[None, :, :, None]
        gaps = (
            np.maximum(*np.abs(np.moveaxis(shifts, -1, 0))) + 99 * (self.meaning[which] == 0)[:, None, None]
        )
        nearest, gap = gaps.argmin(-1), gaps.min(-1)
        shown = self.visible[which[:, None, None], nearest] > 0.75
        meaning = self.meaning[which[:, None, None], nearest].astype(int)
        kinds = np.where(gap > 0.7, 0, np.where((gap < 0.36) & shown, meaning, IGNORED))
        poses = np.take_along_axis(shifts, nearest[..., None, None], 3)[..., 0, :]
        return Lesson(log_colours(self._cut(aims, _SPOTTER_VIEW)), kinds, kinds, poses)

    def aligner(self, count: int) -> Lesson:
        """Half as the spotter leaves them, half after one correction."""
        rng = self.rng
        rough = rng.random(count) < 0.55
        sizes = np.where(rough, self._unknown_sizes(count), np.exp(rng.normal(0, 0.1, count)))
        turns = np.where(rough, rng.uniform(0, 7, count), rng.normal(0, 0.25, count))
        return self._lesson(self._aims(np.where(rough, 0.22, 0.08), sizes, turns), WIDE, 0.8, 0.95)

    def reader(self, count: int) -> Lesson:
        rng = self.rng
        slack = np.where(rng.random(count) < 0.15, 2.5, 1)
        turns = np.where(rng.random(count) < 0.04, rng.uniform(0, 7, count), rng.normal(0, 0.07 * slack))
        aims = self._aims(0.035 * slack, np.exp(rng.normal(0, 0.06 * slack)), turns)
        return self._lesson(aims, CLOSE, 0.3, 0.5, punch=0.35)

    def keep_spotters_decoys(self, network: Trained) -> None:
        count = len(self.pictures)
        whole = Aims(np.arange(count), np.full((count, 2), SIDES / 2), np.tile(np.eye(2), (count, 1, 1)))
        answers = np.concatenate(
            [network(log_colours(self._cut(some, _SPOTTER_VIEW))) for some in _batches(whole)]
        )
        odds = answers[..., [spotter.MARKER, spotter.ANY_DIE]].max(-1)
        which, rows, columns = cells = np.nonzero(odds > -3.5)
        centres = SIDES / 2 + _GRID[rows, columns] + answers[cells][:, spotter.WAY]
        self._keep(Aims(which, centres, whole.frames[which]), odds[cells], 0.95)

    def keep_aligners_decoys(self, network: Trained) -> None:
        aims = self.decoys.only(np.unique(np.searchsorted(self.decoy_shares, self.rng.random(80_000))))
        for _ in range(2):
            answers = np.concatenate(
                [
                    network(crop_inputs(self._cut(some, WIDE), self._leans(some)))[:, 0, 0]
                    for some in _batches(aims)
                ]
            )
            moved = Faces(aims.centres, aims.frames, aims.centres).corrected(answers[:, POSE])
            aims = Aims(aims.pictures, moved.centres, moved.axes)
        kinds = answers[:, KIND]
        self._keep(aims, kinds[:, 1:].max(1) - kinds[:, 0], 0.5)

    def _keep(self, aims: Aims, log_odds: Tensor, clear: float) -> None:
        """Those at least `clear` sides from any die. The more convincing, the more often they come up."""
        false = self._gaps(aims, dice_only=True).min(1) > clear
        self.decoys, self.decoy_shares = aims.only(false), _running(0.03 + 1 / (1 + np.exp(-log_odds[false])))

    def _aims(self, miss: Floats, sizes: Floats, turns: Floats) -> Aims:
        """At things and at decoys, off by these amounts."""
        rng, count = self.rng, len(sizes)
        which, thing = np.divmod(np.searchsorted(self.shares, rng.random(count)), self.size.shape[1])
        centres = self.places[which, thing]
        miss = np.where(self.value[which, thing] == COCKED, np.maximum(miss, 0.2), miss)
        frames = rotations(self.yaw[which, thing])
        frames *= np.where(self.value[which, thing] > 0, self.size[which, thing], 1)[:, None, None]
        some = int(_DECOY_SHARE * count)
        decoys = self.decoys.only(np.searchsorted(self.decoy_shares, rng.random(some)))
        which[:some], centres[:some], frames[:some] = decoys
        centres += rng.normal(0, np.where(rng.random(count) < 0.05, 0.8, miss)[:, None], (count, 2))
        return Aims(
            which, centres, frames @ self._frames(turns + rng.integers(4, size=count) * np.pi / 2, sizes)
        )

    def _lesson(self, aims: Aims, view: Crop, near: float, far: float, punch: float = 0) -> Lesson:
        """A die within `near` sides is the answer. With none within `far`, nothing is."""
        which, count = aims.pictures, len(aims.pictures)
        gaps = self._gaps(aims, dice_only=True)
        gap, die = gaps.min(1), gaps.argmin(1)
        # Either of a cocked die's upper faces may be taken for its top.
        cocked = self.value[which, die] == COCKED
        near, far = np.where(cocked, 0.8, near), np.where(cocked, 0.95, far)
        unknown = self.rng.random(count) < np.where(cocked, 0.1, 0.42)
        unknown &= self.lean[which] < _STEEPEST_UNKNOWN
        aims = self._foreshortened(aims, unknown)
        found = (gap < near) & (gap == self._gaps(aims, dice_only=False).min(1))
        # A half-hidden die need not be reported, but must teach that its value is in doubt.
        shown = found & (self.visible[which, die] > 0.8)
        kinds = np.where(shown, self.meaning[which, die], np.where(gap > far, 0, IGNORED))
        values = np.where(found & (self.visible[which, die] > 0.5), self.value[which, die] - 1, IGNORED)
        # A cocked die cannot be told from a level one unless the camera's tilt is known.
        values[unknown & cocked] = IGNORED
        kinds[unknown & cocked & (gap > 0.3) & (kinds > 0)] = IGNORED
        stack, shuffled = punchy(self._cut(aims, view), punch, self.rng), self.rng.random(count) < 0.15
        stack[shuffled] = stack[shuffled][..., self.rng.permutation(3)]
        kinds[shuffled & (kinds > 0)] = ANY_COLOUR
        edge = np.linalg.solve(aims.frames, rotations(self.yaw[which, die]))[:, :, 0]
        turn = 4 * np.arctan2(edge[:, 1], edge[:, 0])
        growth = np.log(self.size[which, die] / _scales(aims))
        poses = np.column_stack(
            [self._shifts(aims)[np.arange(count), die], growth, np.cos(turn), np.sin(turn)]
        )
        leans = (self._leans(aims) + self.rng.normal(0, 0.03, (count, 2))) * ~unknown[:, None]
        return Lesson(crop_inputs(stack, leans), kinds.astype(int), values.astype(int), poses)

    def _unknown_sizes(self, count: int) -> Floats:
        """On a table a die's size is known well; in any other photo, to within a half."""
        wide = self.rng.uniform(np.log(0.62), np.log(1.9), count)
        return np.exp(np.where(self.rng.random(count) < 0.45, wide, self.rng.normal(0, 0.1, count)))

    def _frames(self, turns: Floats, sizes: Floats) -> Floats:
        frames = rotations(turns) * sizes[:, None, None]
        frames[self.rng.random(len(turns)) < 0.5, :, 0] *= -1
        return frames

    def _foreshortened(self, aims: Aims, which: NDArray[np.bool_]) -> Aims:
        """Those crops become square in pixels, as they are when the tilt is not known."""
        px = self.px_per_side[aims.pictures]
        stretch = np.where(which[:, None], np.sqrt(px[:, ::-1] / px), 1)
        return aims._replace(frames=aims.frames * stretch[:, :, None])

    def _cut(self, aims: Aims, view: Crop) -> Image:
        px = self.px_per_side[aims.pictures]
        faces = Faces(aims.centres * px - 0.5, aims.frames * px[:, :, None], np.zeros_like(px))
        return crops([self.pictures[each].image for each in aims.pictures], faces, view)

    def _leans(self, aims: Aims) -> Floats:
        return np.linalg.inv(aims.frames)[:, :, 1] * (_scales(aims) * self.lean[aims.pictures])[:, None]

    def _gaps(self, aims: Aims, dice_only: bool) -> Floats:
        gaps = np.linalg.norm(self.places[aims.pictures] - aims.centres[:, None], axis=-1)
        return gaps + 99 * dice_only * (self.meaning[aims.pictures] == 0)

    def _shifts(self, aims: Aims) -> Floats:
        """(n, things, 2): where each thing lies in the crop."""
        offsets = self.places[aims.pictures] - aims.centres[:, None]
        return np.einsum("nij,ntj->nti", np.linalg.inv(aims.frames), offsets)


def punchy(stack: Image, share: float, rng: Generator) -> Image:
    """That share of the crops get the added contrast and colour that phones give their photos."""
    if share:
        which = rng.random(len(stack)) < share
        some = stack[which].astype(np.float32)
        middle = some.mean((1, 2, 3), keepdims=True) * rng.uniform(0.5, 1.05, (len(some), 1, 1, 1))
        contrast = rng.uniform(1, 1.6, middle.shape).astype(np.float32)
        stack[which] = np.clip(some * contrast + (middle * (1 - contrast)).astype(np.float32), 0, 255)
    return stack


def _scales(aims: Aims) -> Floats:
    return np.sqrt(np.abs(np.linalg.det(aims.frames)))


def _running(weights: Floats) -> Floats:
    running = np.cumsum(weights, dtype=float)
    return running / running[-1]


def _batches(aims: Aims) -> list[Aims]:
    return [aims.only(slice(start, start + 256)) for start in range(0, len(aims.pictures), 256)]
