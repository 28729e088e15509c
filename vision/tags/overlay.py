"""How a tag should look through a lens that blurs it.

A tag is a grid of cells, and blur acts on rows and columns alike, so its picture is two small matrix
products. Lengths here are in tag sides, from its centre; rows run down from its top.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.calibration.sampling import Singles

# What a fit may change: the two levels, the tag's place, and faults of the lens, the ink and the lighting.
BLACK, WHITE, RIGHT, DOWN, TURN, GROW, BLUR, SPREAD, SHADE_RIGHT, SHADE_DOWN = range(10)

# How far out we look: short of the paper's edge, as scissors are not exact.
SEEN, _PAPER = 0.6, 2 / 3
_SAMPLES_PER_CELL = 2.5
# What lies beyond the paper, between its black (0) and its white (1). Only blur brings it into view.
_MAT = 0.25


@dataclass(frozen=True)
class Grid:
    """Where a tag is sampled. Its margin counts as one more cell on each side."""

    places: Singles  # (samples,)
    edges: Singles  # (cells + 1,)
    blank: Singles  # (cells, cells): the margin 1, the border 0 and the code's cells a half
    near: Singles  # (samples, samples): weights that average over about a cell

    @property
    def middles(self) -> Singles:
        return (self.edges[1:] + self.edges[:-1]) / 2

    @property
    def cell(self) -> float:
        return 1 / (len(self.blank) - 2)

    @property
    def spacing(self) -> float:
        return 2 * SEEN / len(self.places)

    def smoothed(self, values: Singles) -> Singles:
        return self.near @ values @ self.near.T


@cache
def grid_of(across: int) -> Grid:
    """For a black square of so many cells."""
    places = sample_places(round(2 * SEEN * across * _SAMPLES_PER_CELL))
    edges = np.concatenate([[-_PAPER], np.linspace(-0.5, 0.5, across + 1), [_PAPER]])
    blank = np.pad(np.pad(np.full((across - 2, across - 2), 0.5), 1), 1, constant_values=1)
    near = np.exp(-0.5 * ((places - places[:, None]) * across / 0.4) ** 2)
    near /= near.sum(1, keepdims=True)
    return Grid(*(each.astype(np.float32) for each in (places, edges, blank, near)))


def sample_places(count: int) -> Floats:
    return np.linspace(-SEEN, SEEN, 2 * count + 1)[1::2]


class Overlay:
    """For n tags at once, each with its own blur (n, 2) across and down."""

    def __init__(self, grid: Grid, blur: Floats) -> None:
        self._grid = grid
        # A sample is itself an average, which keeps even the sharpest edge from falling between two.
        width = np.hypot(blur, 0.35 * grid.spacing).astype(np.float32).T[:, :, None, None]
        # A logistic edge: within 1% of a Gaussian one, and numpy has it.
        distance = (grid.places[:, None] - grid.edges) * (0.85 / width)
        rise = np.tanh(distance)
        steepness = 1 - rise * rise
        edges = np.stack([rise, steepness * (-0.85 / width), -steepness * distance])
        # Each is (2, n, samples, cells): how much of a column or row of cells reaches one of samples, and
        # how that changes with a shift and with more blur.
        self._shares, self._shifted, self._softened = (edges[..., :-1] - edges[..., 1:]) / 2

    def terms(self, patterns: Singles) -> Singles:
        """(n, 10, samples, samples): how the picture changes with each unknown. At WHITE is the picture."""
        across, down = self._grid.places, self._grid.places[:, None]
        rows = self._shares[1] @ (patterns - _MAT)
        columns = (patterns - _MAT) @ _turned(self._shares[0])
        terms = np.empty((len(rows), 10, len(across), len(across)), np.float32)
        terms[:, BLACK] = 1
        terms[:, WHITE] = picture = self._shares[1] @ columns + _MAT
        terms[:, RIGHT] = right = rows @ _turned(self._shifted[0])
        terms[:, DOWN] = lower = self._shifted[1] @ columns
        terms[:, TURN] = right * down - lower * across
        terms[:, GROW] = right * across + lower * down
        terms[:, BLUR] = rows @ _turned(self._softened[0]) + self._softened[1] @ columns
        terms[:, SPREAD] = picture * (1 - picture)
        terms[:, SHADE_RIGHT] = picture * across
        terms[:, SHADE_DOWN] = picture * down
        return terms

    def cells_of(self, seen: Singles) -> Singles:
        """Undoes the blur, as far as noise allows."""
        blank, (across, down) = self._grid.blank, self._undo
        plain = self._shares[1] @ (blank - _MAT) @ _turned(self._shares[0]) + _MAT
        return np.asarray(blank + down @ (seen - plain) @ _turned(across))

    @cached_property
    def _undo(self) -> Singles:
        ridge = np.eye(len(self._grid.blank), dtype=np.float32) * 0.05
        return np.asarray(np.linalg.inv(_turned(self._shares) @ self._shares + ridge) @ _turned(self._shares))


def _turned(matrices: Singles) -> Singles:
    return matrices.swapaxes(-1, -2)
