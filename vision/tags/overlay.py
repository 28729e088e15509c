"""How a tag should look through a lens that blurs it.

A tag is a grid of cells, and blur acts on rows and columns alike, so its picture is two small matrix
products. Lengths here are in tag sides, from its centre; rows run down from its top.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.spots import FULL_MARGIN

# What a fit may change: the two levels; the six steps of a spot; faults of the lens, the ink and the
# lighting; and the margin's width, with the level of what lies beyond it.
BLACK, WHITE, STEPS = 0, 1, slice(2, 8)
BLUR, SPREAD, SHADE_RIGHT, SHADE_DOWN, MARGIN, MAT = range(8, 14)

# How far out we look: short of the paper's edge, as scissors are not exact.
SEEN = 0.6
_SAMPLES_PER_CELL = 2.5


@dataclass(frozen=True)
class Grid:
    """Where a tag is sampled. Its margin counts as one more cell on each side."""

    places: Singles  # (samples,)
    edges: Singles  # (cells + 1,)
    blank: Singles  # (cells, cells): the margin 1, the border 0 and the code's cells a half
    near: Singles  # (samples, samples): weights that average over about a cell
    neighbours: Singles  # (cells, cells): and over the cells round one

    @property
    def middles(self) -> Singles:
        return (self.edges[1:] + self.edges[:-1]) / 2

    @cached_property
    def centres(self) -> Floats:
        """(cells × cells, 2): x and y of each cell's middle, row by row."""
        return np.stack(np.meshgrid(self.middles, -self.middles), -1).reshape(-1, 2).astype(float)

    @property
    def cell(self) -> float:
        return 1 / (len(self.blank) - 2)

    @property
    def spacing(self) -> float:
        return 2 * SEEN / len(self.places)

    def smoothed(self, values: Singles) -> Singles:
        return self.near @ (values.reshape(-1, len(self.near)) @ self.near.T).reshape(values.shape)

    def over_neighbours(self, cells: Singles) -> Singles:
        return self.neighbours @ cells @ self.neighbours


@cache
def grid_of(across: int) -> Grid:
    """For a black square of so many cells."""
    places = sample_places(round(2 * SEEN * across * _SAMPLES_PER_CELL))
    edges = np.concatenate([[-0.5 - FULL_MARGIN], np.linspace(-0.5, 0.5, across + 1), [0.5 + FULL_MARGIN]])
    blank = np.pad(np.pad(np.full((across - 2, across - 2), 0.5), 1), 1, constant_values=1)
    near = np.exp(-0.5 * ((places - places[:, None]) * across / 0.4) ** 2)
    near[near < 1e-4] = 0  # denormal numbers would make every product eight times slower
    near /= near.sum(1, keepdims=True)
    cells = np.arange(len(blank))
    neighbours = np.exp(-0.5 * (cells - cells[:, None]) ** 2)
    return Grid(*(each.astype(np.float32) for each in (places, edges, blank, near, neighbours)))


def sample_places(count: int) -> Floats:
    return np.linspace(-SEEN, SEEN, 2 * count + 1)[1::2]


class Overlay:
    """For n tags at once, each with its own blur (n, 2) across and down, and its own margin (n,).

    `mat` (n,) is what lies beyond the paper, between the tag's black (0) and its white (1).
    """

    def __init__(self, grid: Grid, blur: Floats, margin: Floats, mat: Floats) -> None:
        self._grid, self._mat = grid, mat.astype(np.float32)[:, None, None]
        lines = grid.edges[None, None].repeat(len(margin), 0)
        lines[:, 0, 0], lines[:, 0, -1] = -0.5 - margin, 0.5 + margin
        # A sample is itself an average, which keeps even the sharpest edge from falling between two.
        width = np.hypot(blur, 0.35 * grid.spacing).astype(np.float32).T[:, :, None, None]
        # A logistic edge: within 1% of a Gaussian one, and numpy has it.
        distance = (grid.places[:, None] - lines) * (0.85 / width)
        rise = np.tanh(distance)
        steepness = 1 - rise * rise
        edges = np.stack([rise, steepness * (-0.85 / width), -steepness * distance])
        # Each is (2, n, samples, cells): how much of a column or row of cells reaches one of samples, and
        # how that changes with a shift and with more blur.
        self._shares, self._shifted, self._softened = (edges[..., :-1] - edges[..., 1:]) / 2
        # And (2, n, samples): how much of the paper does, and how that changes with a wider margin.
        self._paper = (rise[..., 0] - rise[..., -1]) / 2
        self._widened = -(edges[1, ..., 0] + edges[1, ..., -1]) / 2

    def terms(self, patterns: Singles) -> Singles:
        """(n, 14, samples, samples): how the picture changes with each unknown. At WHITE is the picture."""
        across, down = self._grid.places, self._grid.places[:, None]
        rows, columns = (
            self._shares[1] @ (patterns - self._mat),
            (patterns - self._mat) @ _turned(self._shares[0]),
        )
        terms = np.empty((len(rows), MAT + 1, len(across), len(across)), np.float32)
        terms[:, BLACK] = 1
        terms[:, WHITE] = picture = self._shares[1] @ columns + self._mat
        steps = terms[:, STEPS]
        steps[:, 0], steps[:, 1] = rows @ _turned(self._shifted[0]), -self._shifted[1] @ columns
        steps[:, 2:4], steps[:, 4:] = steps[:, :2] * across, steps[:, :2] * -down
        terms[:, BLUR] = rows @ _turned(self._softened[0]) + self._softened[1] @ columns
        terms[:, SPREAD] = picture * (1 - picture)
        terms[:, SHADE_RIGHT] = picture * across
        terms[:, SHADE_DOWN] = picture * down
        paper_across, paper_down = self._paper[0][:, None], self._paper[1][..., None]
        wider = self._widened[0][:, None] * paper_down + self._widened[1][..., None] * paper_across
        terms[:, MARGIN] = wider * (1 - self._mat)
        terms[:, MAT] = 1 - paper_across * paper_down
        return terms

    def blurred(self, cells: Singles) -> Singles:
        return np.asarray(self._shares[1] @ cells @ _turned(self._shares[0]))

    def cells_of(self, seen: Singles) -> Singles:
        """Undoes the blur, as far as noise allows."""
        blank, (across, down) = self._grid.blank, self._undo
        plain = self.blurred(blank - self._mat) + self._mat
        return np.asarray(blank + down @ (seen - plain) @ _turned(across))

    @cached_property
    def _undo(self) -> Singles:
        ridge = np.eye(len(self._grid.blank), dtype=np.float32) * 0.05
        return np.asarray(np.linalg.inv(_turned(self._shares) @ self._shares + ridge) @ _turned(self._shares))


def _turned(matrices: Singles) -> Singles:
    return matrices.swapaxes(-1, -2)
