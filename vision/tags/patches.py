"""Fitting the picture of a tag to the photograph, to a small fraction of a pixel, for many spots at once."""

from dataclasses import dataclass, fields
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Bools, Floats
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.sampling import Pixels, Singles, light, sample
from tableumpire.vision.spots import FULL_MARGIN, STRAIN, Spots, points_in, stepped
from tableumpire.vision.tags.overlay import (
    BLACK,
    BLUR,
    MARGIN,
    MAT,
    SHADE_DOWN,
    SHADE_RIGHT,
    SPREAD,
    STEPS,
    WHITE,
    Grid,
    Overlay,
    sample_places,
)

# What lies beyond the paper, between its black (0) and its white (1), until the fit says.
_USUAL_MAT = 0.25
# White over black, less one. It is 7 or so in good light, and 1 in a lamp's reflection.
_LEAST_CONTRAST = 0.25
# As a share of the contrast, over about a cell: three times the noise of a dim picture.
_AGREES = 0.22
# A patch's pixels are worked out exactly at these nine places, and by parabolas between.
_KNOTS = np.array([(x, y) for y in (0.5, 0, -0.5) for x in (-0.5, 0, 0.5)])
# Paper in a shadow, or out of it, against the rest of the tag. Less unevenness is mere ink and blur.
_SHADOWS, _UNEVEN = (0.3, 2.5), 0.12
# In cells: a side that changes by one moves the corners by a half.
_MOST_STEP = np.array([0.5, 0.5, 0.8, 0.8, 0.8, 0.8], np.float32)
# How firmly each unknown is held at zero. Until the code is known, shade must not explain away a cover.
_FIRMNESS = np.diag(np.array([1e-3, 1e-3, *[1] * 6, 0.05, 0.2, 0.4, 0.4, 20, 1], np.float32))
_BLIND_FIRMNESS = np.diag(np.array([1e-3, 1e-3, 1, 1, *[3] * 4, 0.5, 2, 5, 5, 100, 2], np.float32))
# Nor may a tag be squashed into the part of it that shows.
_BLIND_FIRMNESS[STEPS, STEPS] += 60 * STRAIN.T @ STRAIN
# How much of each is taken out of a patch before its cells are read. More could paint a code on bare mat.
_MOST_FIX = np.array([0, 0, 0.05, 0.05, *[0.1] * 4, 0, 2, 0, 0, 0.02, 0.3], np.float32)
_LEAST_FIX = np.maximum(-_MOST_FIX, np.float32(-0.8))


class Guess(NamedTuple):
    """Where a fit starts."""

    spots: Spots
    blur_px: Floats
    margin: Floats  # its width, in tag sides
    mat: Floats


def guess_at(spots: Spots, margin: Floats, blur_px: float) -> Guess:
    return Guess(spots, np.full(len(spots), blur_px), margin, np.full(len(spots), _USUAL_MAT))


@dataclass(frozen=True)
class Patches:
    """Spots as last fitted."""

    spots: Spots
    blur_px: Floats
    margin: Floats
    mat: Floats
    covariance: Floats  # (n, 6, 6) of the spots' steps
    cells: Singles  # (n, cells, cells): how white each cell looks, black being 0 and white 1
    match: Floats  # the share of the patch that agrees with the tag's picture
    spread: Floats  # how far white has spread into black, by overexposure, thin ink or sharpening
    unsettled: Singles  # the last round's largest move, in cells

    @property
    def guess(self) -> Guess:
        return Guess(self.spots, self.blur_px, self.margin, self.mat)

    @property
    def trimmed(self) -> Bools:
        return self.margin < FULL_MARGIN

    def __getitem__(self, which: NDArray[Any]) -> "Patches":
        return Patches(*(getattr(self, field.name)[which] for field in fields(self)))

    def replaced(self, which: Bools, others: "Patches") -> "Patches":
        order = np.arange(len(self))
        order[which] = len(self) + np.arange(len(others))
        return (self + others)[order]

    def __add__(self, other: "Patches") -> "Patches":
        names = [field.name for field in fields(self)]
        return Patches(*(np.concatenate([getattr(self, name), getattr(other, name)]) for name in names))

    def __len__(self) -> int:
        return len(self.spots)


def fit_patches(
    image: Pixels, camera: Camera, grid: Grid, guess: Guess, rounds: int, patterns: Singles | None = None
) -> Patches:
    """Moves, turns, sizes and skews each spot to fit its pattern, or any pattern if none is given.

    Lighting, blur, the spread of ink and the margin are fitted with it. What covers part of it is ignored.
    """
    last = _Round(image, camera, grid, guess, patterns, None)
    for _ in range(rounds - 1):
        if last.unsettled.max() < 0.04:
            break
        last = _Round(image, camera, grid, last.guess, patterns, last)
    return last.patches()


class _Round:
    """One Gauss-Newton step. `guess`, `black` and `contrast` are as the step leaves them."""

    def __init__(
        self,
        image: Pixels,
        camera: Camera,
        grid: Grid,
        guess: Guess,
        patterns: Singles | None,
        before: "_Round | None",
    ) -> None:
        self._grid = grid
        spots, blur_px, margin, mat = guess
        seen, self._side_px = _look(image, camera, grid, spots)
        self._overlay = overlay = Overlay(grid, blur_px[:, None] / self._side_px, margin, mat)
        black, contrast = (
            (before.black, before.contrast) if before else _first_levels(grid, overlay, seen, margin)
        )
        self._seen = seen = (seen - black) / contrast
        cells = overlay.cells_of(seen)
        drawn = _guessed(grid, cells) if patterns is None else _shaded(grid, cells, patterns, margin)
        self._terms, self._shadows = overlay.terms(drawn), None if patterns is None else drawn - patterns
        # A whole margin is left alone: it would shrink to explain a shadow, and the tag would grow to match.
        self._terms[margin >= FULL_MARGIN, MARGIN] = 0
        self.trust: Singles = before.trust if before else _trust(grid, seen - self._terms[:, WHITE], 0.1)
        self._solve(_BLIND_FIRMNESS if patterns is None else _FIRMNESS, 1 if before else 2)

        self._gain = np.maximum(self._found[:, WHITE, None, None], 0.2)
        self._steps = self._found / self._gain[..., 0]
        # The derivatives hold for about half a cell.
        steps = self._steps[:, STEPS].clip(-_MOST_STEP * grid.cell, _MOST_STEP * grid.cell)
        self.unsettled: Singles = np.abs(steps / _MOST_STEP).max(1) / (2 * grid.cell)
        # Blurred by more than about half a cell, any dark blob would fit.
        most_blur = 0.09 * self._side_px.min(1) + 0.4
        self.guess = Guess(
            stepped(spots, steps),
            np.clip(blur_px * np.exp(self._steps[:, BLUR].clip(-0.4, 0.4)), 0.4, most_blur),
            np.clip(margin + self._steps[:, MARGIN].clip(-0.04, 0.04), 0, FULL_MARGIN),
            np.clip(mat + self._steps[:, MAT], -0.1, 1),
        )
        self.black: Singles = black + contrast * self._found[:, BLACK, None, None]
        self.contrast: Singles = contrast * self._gain

    def _solve(self, firmness: Singles, times: int) -> None:
        """Weighted least squares, and again with the weights that its misses suggest."""
        count = len(self._seen)
        terms = self._terms.reshape(count, len(firmness), -1)
        for _ in range(times):
            weighted = terms * self.trust.reshape(count, 1, -1)
            self._normal = weighted @ terms.transpose(0, 2, 1) + firmness
            self._found = np.linalg.solve(self._normal, weighted @ self._seen.reshape(count, -1, 1))[..., 0]
            self._misses = self._seen - self._mixed(self._found)
            self.trust = _trust(self._grid, self._misses, 0.05)

    def _mixed(self, amounts: Singles) -> Singles:
        return (amounts[:, None] @ self._terms.reshape(*amounts.shape, -1)).reshape(self._seen.shape)

    def patches(self) -> Patches:
        grid, steps = self._grid, self._steps
        shade = 1 + steps[:, SHADE_RIGHT, None, None] * grid.places
        shade = shade + steps[:, SHADE_DOWN, None, None] * grid.places[:, None]
        lighting = np.maximum(shade, 0.6) * self._gain
        fixes = (
            self._found[:, BLACK, None, None] + self._mixed(steps.clip(_LEAST_FIX, _MOST_FIX)) * self._gain
        )
        cells = self._overlay.cells_of((self._seen - fixes) / lighting)

        squares = (self._misses / lighting) ** 2
        # A bare mat, or a plain cover, fits any tag perfectly as one of no contrast or in deep shade.
        lit = (shade > 0.45) & (self._gain > 0.3) & (self.contrast > _LEAST_CONTRAST * self.black)
        on_paper = (
            np.maximum(np.abs(grid.places), np.abs(grid.places[:, None]))
            < 0.5 + self.guess.margin[:, None, None]
        )
        # Shadows must not bend the fit, but a match may not count on them: they could paint any code.
        misses = self._misses / lighting
        if self._shadows is not None:
            misses += self._overlay.blurred(self._shadows)
        agrees = lit & on_paper & (grid.smoothed(misses**2 * on_paper) < _AGREES**2)
        match = agrees.sum((1, 2)) / on_paper.sum((1, 2))

        noise = (self.trust * squares).sum((1, 2)) / (self.trust.sum((1, 2)) + 1e-6)
        # Samples closer together than the blur repeat each other.
        repeats = np.maximum(1, 2.5 * self.guess.blur_px / self._side_px.mean(1) / grid.spacing) ** 2
        covariance = np.linalg.inv(self._normal)[:, STEPS, STEPS] * (noise * repeats)[:, None, None]
        return Patches(*self.guess, covariance, cells, match, steps[:, SPREAD], self.unsettled)


def _look(image: Pixels, camera: Camera, grid: Grid, spots: Spots) -> tuple[Singles, Floats]:
    """The light at each sample (n, samples, samples), and the pixels to a side (n, 2) across and down."""
    knots = camera.pixel_from_table(points_in(spots, _KNOTS))
    side_px = np.maximum(np.linalg.norm(knots[:, [5, 7]] - knots[:, [3, 1]], axis=-1), 1)
    count = len(grid.places)
    seen = np.empty((len(spots), count, count), np.float32)
    # A large tag is sampled more finely and averaged down, so that no pixel is wasted.
    finer = np.clip(side_px.max(1) * grid.spacing / 1.6, 0, 3).astype(int) + 1
    for times in set(finer.tolist()):
        chosen = finer == times
        fine = light(sample(image, _between_knots(count * times) @ knots[chosen].astype(np.float32)))
        size = count, count * len(fine)
        strip = cv2.resize(fine.reshape(-1, count * times), size, interpolation=cv2.INTER_AREA)
        seen[chosen] = strip.reshape(-1, count, count)
    return seen, side_px


@cache
def _between_knots(count: int) -> Singles:
    t = 2 * sample_places(count)
    parabolas = np.column_stack([t * (t - 1) / 2, 1 - t * t, t * (t + 1) / 2])
    return np.kron(parabolas, parabolas).astype(np.float32)


def _first_levels(grid: Grid, overlay: Overlay, seen: Singles, width: Floats) -> tuple[Singles, Singles]:
    """The ink's brightness, and how much brighter the paper is, each (n, 1, 1)."""
    brightest = seen.max((1, 2), keepdims=True) + 1e-6
    cells = overlay.cells_of(seen / brightest) * brightest
    border, margin = np.sort(cells[:, grid.blank == 0]), np.sort(cells[:, grid.blank == 1])
    # Not the medians: what covers a tag is mostly darker than its paper and lighter than its ink.
    black, white = border[:, int(0.4 * border.shape[1])], margin[:, int(0.6 * margin.shape[1])]
    # The margin may be cut off, or in a shadow that part of the code is out of.
    code = np.sort(cells[:, grid.blank == 0.5])
    white = np.where(width < FULL_MARGIN, 0.9 * code[:, -1], np.maximum(white, 0.75 * code[:, -3]))
    return black[:, None, None], np.maximum(white - black, 1e-3)[:, None, None]


def _guessed(grid: Grid, cells: Singles) -> Singles:
    return np.where(grid.blank == 0.5, np.clip(1.5 * cells - 0.25, 0, 1), grid.blank)


def _shaded(grid: Grid, cells: Singles, patterns: Singles, margin: Floats) -> Singles:
    """Where the edge of a shadow crosses a tag, its white cells are taken to be as bright as they look."""
    # A margin that is dim for being thin says nothing of shadows.
    lit = np.where((margin < FULL_MARGIN)[:, None, None] & (grid.blank == 1), 1, cells.clip(*_SHADOWS))
    around = grid.over_neighbours(lit * patterns) / (grid.over_neighbours(patterns) + 1e-3)
    uneven = (np.abs(around - 1) / _UNEVEN - 1).clip(0, 1)
    return np.asarray(patterns * (1 + uneven * (lit - 1)))


def _trust(grid: Grid, misses: Singles, least: float) -> Singles:
    """Weights that shun whole areas which disagree, as what covers a tag is never one stray sample."""
    local = grid.smoothed(misses * misses)
    some = local.reshape(len(local), -1)[:, ::3]
    usual = np.partition(some, some.shape[1] // 3, axis=1)[:, some.shape[1] // 3, None, None]
    ratio = local / (4 * usual + least**2)
    return np.asarray(1 / (1 + ratio * ratio))
