"""Laying the picture of a tag over the photograph, to a small fraction of a pixel.

A tag is a grid of cells and blur acts on rows and columns alike, so its blurred picture is two small matrix
products. Every function here works on all the spots at once.
"""

from dataclasses import dataclass, fields
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from board.ground import Floats
from calibration.camera import Camera
from calibration.sampling import Pixels, Singles, light, sample
from vision.tags.spots import BEARING, SIDE, X, Y, points_in

# In tag sides from the centre: the paper's edge, and how far we look. Scissors are not exact.
_PAPER, _SEEN = 2 / 3, 0.6
_SAMPLES_PER_CELL = 2.5
# What lies beyond the paper, between its black (0) and its white (1). Only blur brings it into view.
_MAT = 0.25
_USUAL_BLUR_PX = 0.9
# The patch's pixels are worked out exactly at these nine places, and by parabolas between.
_KNOTS = np.array([(x, y) for y in (0.5, 0, -0.5) for x in (-0.5, 0, 0.5)])
# The unknowns of one fit.
_BLACK, _WHITE, _RIGHT, _DOWN, _TURN, _GROW, _BLUR, _SPREAD, _SHADE_RIGHT, _SHADE_DOWN = range(10)
_MOVES = slice(_RIGHT, _GROW + 1)


@dataclass(frozen=True)
class Grid:
    """Where a tag of so many cells is sampled. Rows run down from its top; its side is 1."""

    places: Singles  # (m,)
    edges: Singles  # (cells + 3,) between the cells, the margin being one more on each side
    smoothing: Singles  # (m, m): an average over about a cell
    blank: Singles  # (cells + 2, cells + 2): the margin and border, with the code's cells half white

    @property
    def cell(self) -> float:
        return 1 / (len(self.edges) - 3)


@cache
def grid_of(cells: int) -> Grid:
    count = round(2 * _SEEN * cells * _SAMPLES_PER_CELL)
    places = ((np.arange(count) + 0.5) / count * 2 - 1) * _SEEN
    edges = np.concatenate([[-_PAPER], np.linspace(-0.5, 0.5, cells + 1), [_PAPER]])
    near = np.exp(-0.5 * ((places - places[:, None]) * cells / 0.4) ** 2)
    blank = np.pad(np.pad(np.full((cells - 2, cells - 2), 0.5), 1), 1, constant_values=1)
    return Grid(
        *(each.astype(np.float32) for each in (places, edges, near / near.sum(1, keepdims=True), blank))
    )


@dataclass(frozen=True)
class Patches:
    """Spots as last fitted."""

    spots: Floats  # (n, 4)
    blur_px: Floats  # (n,)
    cells: Singles  # (n, cells + 2, cells + 2): how white each cell looks, black being 0 and white 1
    match: Floats  # (n,): the share of the patch that agrees with the tag's picture
    covariance: Floats  # (n, 4, 4) of the spots

    def __getitem__(self, which: NDArray[Any]) -> "Patches":
        return Patches(*(getattr(self, field.name)[which] for field in fields(self)))


def fit_patches(
    image: Pixels,
    camera: Camera,
    grid: Grid,
    spots: Floats,
    rounds: int,
    patterns: Singles | None = None,
    blur_px: Floats | None = None,
) -> Patches:
    """Moves, turns and sizes each spot to fit its pattern, or any pattern if none is given.

    Lighting, blur and the spread of ink are fitted with it, and whatever covers part of the tag is ignored.
    """
    blur_px = np.full(len(spots), _USUAL_BLUR_PX) if blur_px is None else blur_px
    trust = None
    for _ in range(rounds):
        seen, px_per_side = _look(image, camera, grid, spots)
        blurred = _Blurred(grid, blur_px[:, None] / px_per_side)
        if trust is None:
            black, contrast = _first_levels(grid, blurred, seen)
        seen = (seen - black) / contrast
        pattern = _guessed(grid, blurred.cells_of(seen)) if patterns is None else patterns
        terms = blurred.terms(pattern)
        if trust is None:
            trust = _trust(grid, seen - terms[:, _WHITE], 0.2)[0]
        found, normal, trust, misses = _solve(grid, terms, seen, trust)

        gain = np.maximum(found[:, _WHITE], 0.2)
        steps = (found / gain[:, None]).astype(float)
        moves = np.clip(steps[:, _MOVES], -0.5 * grid.cell, 0.5 * grid.cell)
        was, spots = spots, _moved(spots, moves)
        blur_px = np.clip(
            blur_px * np.exp(np.clip(steps[:, _BLUR], -0.4, 0.4)), 0.4, 0.13 * px_per_side.min(1) + 0.4
        )
        black, contrast = black + contrast * found[:, _BLACK, None, None], contrast * gain[:, None, None]
        if np.abs(moves).max() < 0.01 * grid.cell:
            break

    # The cells as they would look with the tag squarely in place and evenly lit.
    shade = np.maximum(
        gain[:, None, None]
        + (
            found[:, _SHADE_RIGHT, None, None] * grid.places
            + found[:, _SHADE_DOWN, None, None] * grid.places[:, None]
        ),
        0.3 * gain[:, None, None],
    )
    misses = misses / shade
    cells = blurred.cells_of(terms[:, _WHITE] + misses)
    match = (grid.smoothing @ misses**2 @ grid.smoothing.T < 0.22**2).mean((1, 2))
    noise = (trust * misses**2).sum((1, 2)) / (trust.sum((1, 2)) + 1e-6)
    # Samples closer together than the blur repeat each other.
    repeats = np.maximum(1, (2.5 * blur_px / px_per_side.mean(1) / (grid.places[1] - grid.places[0])) ** 2)
    covariance = np.linalg.inv(normal)[:, _MOVES, _MOVES] * (noise * repeats)[:, None, None]
    spot_from_move = _spot_from_move(was)
    return Patches(
        spots, blur_px, cells, match, spot_from_move @ covariance @ spot_from_move.transpose(0, 2, 1)
    )


def cell_colours(image: Pixels, camera: Camera, grid: Grid, spots: Floats) -> Singles:
    """(n, cells, 3): the colour at the middle of each cell, the margin's included."""
    middles = (grid.edges[1:] + grid.edges[:-1]) / 2
    places = np.stack(np.meshgrid(middles, -middles), -1).reshape(-1, 2)
    return sample(image, camera.pixel_from_table(points_in(spots, places))).astype(np.float32)


def _look(image: Pixels, camera: Camera, grid: Grid, spots: Floats) -> tuple[Singles, Floats]:
    """The light at each sample (n, m, m), and the pixels to a side (n, 2) across and down."""
    knots = camera.pixel_from_table(points_in(spots, _KNOTS))
    px_per_side = np.maximum(np.linalg.norm(knots[:, [5, 7]] - knots[:, [3, 1]], axis=-1), 1)
    count = len(grid.places)
    seen = np.empty((len(spots), count, count), np.float32)
    # A large tag is sampled more finely and averaged down, so that no pixel is wasted.
    finer = np.clip(px_per_side.max(1) * 2 * _SEEN / count / 1.6, 0, 3).astype(int) + 1
    for times in set(finer.tolist()):
        chosen = finer == times
        lit = light(sample(image, _between_knots(count * times) @ knots[chosen].astype(np.float32)))
        strip = cv2.resize(
            lit.reshape(-1, count * times), (count, count * len(lit)), interpolation=cv2.INTER_AREA
        )
        seen[chosen] = strip.reshape(-1, count, count)
    return seen, px_per_side


@cache
def _between_knots(count: int) -> Singles:
    t = ((np.arange(count) + 0.5) / count * 2 - 1) * _SEEN * 2
    parabolas = np.column_stack([t * (t - 1) / 2, 1 - t * t, t * (t + 1) / 2])
    return np.kron(parabolas, parabolas).astype(np.float32)


class _Blurred:
    """How much of each column of cells reaches each column of samples, and the same for rows."""

    def __init__(self, grid: Grid, blur: Floats) -> None:
        self.grid = grid
        # A sample is itself an average, which keeps even the sharpest edge from falling between two.
        own = 0.35 * float(grid.places[1] - grid.places[0])
        width = np.hypot(blur, own).astype(np.float32).T[:, :, None, None]
        # A logistic edge: within 1% of a Gaussian one, and numpy has it.
        distance = (grid.places[:, None] - grid.edges) * (0.85 / width)
        rise = np.tanh(distance)
        steepness = 1 - rise * rise
        edges = np.stack([rise, steepness * (-0.85 / width), -steepness * distance])
        # Each is (2, n, m, cells + 2): the share itself, its change with a shift, and with more blur.
        self.shares, self.shifted, self.softened = (edges[..., :-1] - edges[..., 1:]) / 2

    def picture(self, pattern: Singles) -> Singles:
        return np.asarray(self.shares[1] @ (pattern - _MAT) @ self.shares[0].transpose(0, 2, 1) + _MAT)

    def terms(self, pattern: Singles) -> Singles:
        """(n, 10, m, m): the tag's picture, and how it changes with each unknown."""
        across, down = self.grid.places, self.grid.places[:, None]
        rows = self.shares[1] @ (pattern - _MAT)
        columns = (pattern - _MAT) @ self.shares[0].transpose(0, 2, 1)
        terms = np.empty((len(rows), 10, len(across), len(across)), np.float32)
        terms[:, _BLACK] = 1
        terms[:, _WHITE] = picture = self.shares[1] @ columns + _MAT
        terms[:, _RIGHT] = right = rows @ self.shifted[0].transpose(0, 2, 1)
        terms[:, _DOWN] = lower = self.shifted[1] @ columns
        terms[:, _TURN] = right * down - lower * across
        terms[:, _GROW] = right * across + lower * down
        terms[:, _BLUR] = rows @ self.softened[0].transpose(0, 2, 1) + self.softened[1] @ columns
        terms[:, _SPREAD] = picture * (1 - picture)
        terms[:, _SHADE_RIGHT] = picture * across
        terms[:, _SHADE_DOWN] = picture * down
        return terms

    def cells_of(self, seen: Singles) -> Singles:
        """Undoes the blur, as far as noise allows."""
        turned = self.shares.transpose(0, 1, 3, 2)
        undo = np.linalg.inv(turned @ self.shares + np.eye(turned.shape[2], dtype=np.float32) * 0.05) @ turned
        return np.asarray(
            self.grid.blank + undo[1] @ (seen - self.picture(self.grid.blank)) @ undo[0].transpose(0, 2, 1)
        )


def _first_levels(grid: Grid, blurred: _Blurred, seen: Singles) -> tuple[Singles, Singles]:
    """The ink's brightness, and how much brighter the paper is, each (n, 1, 1)."""
    cells = blurred.cells_of(seen / (seen.max((1, 2), keepdims=True) + 1e-6)) * seen.max(
        (1, 2), keepdims=True
    )
    border, margin = np.sort(cells[:, grid.blank == 0]), np.sort(cells[:, grid.blank == 1])
    # Not the medians: what covers a tag is mostly darker than its paper and lighter than its ink.
    black, white = border[:, int(0.4 * border.shape[1])], margin[:, int(0.6 * margin.shape[1])]
    return black[:, None, None], np.maximum(white - black, 1e-3)[:, None, None]


def _guessed(grid: Grid, cells: Singles) -> Singles:
    return np.where(grid.blank == 0.5, np.clip(1.5 * cells - 0.25, 0, 1), grid.blank)


def _trust(grid: Grid, misses: Singles, least: float) -> tuple[Singles, Singles]:
    """Weights that shun whole areas which disagree, as what covers a tag is never one stray sample."""
    local = grid.smoothing @ (misses * misses) @ grid.smoothing.T
    flat = local.reshape(len(local), -1)[:, ::3]
    usual = np.partition(flat, flat.shape[1] // 3, axis=1)[:, flat.shape[1] // 3, None, None]
    ratio = local / (8 * usual + least**2)
    return 1 / (1 + ratio * ratio), local


def _solve(
    grid: Grid, terms: Singles, seen: Singles, trust: Singles
) -> tuple[Singles, Floats, Singles, Singles]:
    """Weighted least squares, twice. Gives the unknowns, their normal matrix, new weights and the misses."""
    flat = terms.reshape(len(terms), terms.shape[1], -1)
    # Mild priors, so that a patch with nothing in it stays where it is.
    damping = np.diag([1e-3, 1e-3, 1, 1, 1, 1, 0.05, 0.05, 0.05, 0.05]).astype(np.float32)
    for _ in range(2):
        weighted = flat * trust.reshape(len(terms), 1, -1)
        normal = weighted @ flat.transpose(0, 2, 1) + damping
        found = np.linalg.solve(normal, weighted @ seen.reshape(len(terms), -1, 1))[..., 0]
        misses = seen - (found[:, None] @ flat).reshape(seen.shape)
        trust = _trust(grid, misses, 0.05)[0]
    return found, normal.astype(float), trust, misses


def _spot_from_move(spots: Floats) -> Floats:
    """(n, 4, 4): how a spot changes with a move right, down, anticlockwise and larger in its own frame."""
    change = np.zeros((len(spots), 4, 4))
    cos, sin = np.cos(spots[:, BEARING]) * spots[:, SIDE], np.sin(spots[:, BEARING]) * spots[:, SIDE]
    change[:, X, 0], change[:, X, 1], change[:, Y, 0], change[:, Y, 1] = sin, -cos, -cos, -sin
    change[:, BEARING, 2], change[:, SIDE, 3] = 1, spots[:, SIDE]
    return change


def _moved(spots: Floats, moves: Floats) -> Floats:
    return np.asarray(spots + (_spot_from_move(spots) @ moves[..., None])[..., 0])
