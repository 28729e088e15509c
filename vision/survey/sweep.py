"""The height of every spot of the table, by a plane sweep: views agree about a surface only at its height."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from tableumpire.board.table import Table
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.readings import Image
from tableumpire.vision.survey.views import PX_PER_INCH, TALLEST_INCHES, FlatView

# A cell of the maps is two pixels each way, and a window of correlation three cells.
CELLS_PER_INCH = PX_PER_INCH // 2
# From 45°, one step shifts a view by about a pixel.
STEP_INCHES = 0.08
_LEVELS = np.arange(0, TALLEST_INCHES, STEP_INCHES)
# Mats wrinkle and bases have a thickness, so this many levels count as the table itself.
_TABLE_LEVELS = 2
# Two unrelated windows correlate this well by chance, so only what is above it counts.
_CHANCE = 0.2
# A view sees bare table where it correlates this well with two others.
_BARE = 0.5
# Small enough for the processor's cache.
_TILE_CELLS = 36
_RIM_CELLS = 2
# Behind something tall near the edge lies what the mat lies on, and its grain would match by chance.
_MARGIN_CELLS = 9 * CELLS_PER_INCH
# Above this, a match is a ghost if several views see bare table straight through it.
_CLEAR_OF_THE_TABLE = 0.5

Tile = tuple[slice, slice]


@dataclass(frozen=True, eq=False)
class Relief:
    """Maps in cells. An agreement is the correlation beyond chance, summed over the pairs of views."""

    bare_shares: Singles  # for each view, the share of the table in which it matches two others
    table_agreement: Singles
    height: Singles  # of the best match that is above the table
    agreement: Singles  # there
    top_colour: Image  # there
    colour: Image  # of the table itself, from the views that see it
    discord: Singles  # how far the views' colours there differ, from 0 to 255

    @property
    def sure(self) -> float:
        """An agreement that chance hardly ever reaches. More pairs give chance more to add up."""
        return float(0.16 * math.comb(len(self.bare_shares), 2) ** 0.6)


def sweep(views: Sequence[FlatView], table: Table, progress: Callable[[float], object]) -> Relief:
    shape = round(table.depth * CELLS_PER_INCH), round(table.width * CELLS_PER_INCH)
    margin = _MARGIN_CELLS
    bare = np.zeros((len(views), shape[0] + 2 * margin, shape[1] + 2 * margin), np.float32)
    table_agreement = np.zeros_like(bare[0])
    for tile in _tiles(table_agreement.shape):
        bare[:, *tile], table_agreement[tile] = _on_the_table(views, tile)
    clear = [
        view.layer_of((each > _BARE).astype(np.uint8), -margin / CELLS_PER_INCH, CELLS_PER_INCH)
        for view, each in zip(views, bare, strict=True)
    ]
    bare, table_agreement = (each[..., margin:-margin, margin:-margin] for each in (bare, table_agreement))

    # What is known to be table can match nothing above it. So a printed grid raises no ghost, and a tree
    # is not outshone by the ground that shows beneath it.
    rest = [replace(view, grain=view.grain * (each == 0)) for view, each in zip(views, clear, strict=True)]
    tiles, (height, agreement) = _tiles(shape), np.zeros((2, *shape), np.float32)
    with ThreadPoolExecutor(2) as pool:
        found = pool.map(lambda tile: _above_the_table(rest, tile), tiles)
        for done, (tile, best) in enumerate(zip(tiles, found, strict=True), 1):
            height[tile], agreement[tile] = best
            progress(done / len(tiles))

    places = (np.indices(shape)[::-1].transpose(1, 2, 0) + 0.5) / CELLS_PER_INCH
    through = sum(view.at_points(each, places, height) for view, each in zip(views, clear, strict=True))
    agreement *= (through < max(2, len(views) / 3)) | (height < _CLEAR_OF_THE_TABLE)
    top_colour = np.median([view.at_points(view.colour, places, height) for view in views], 0).astype(
        np.uint8
    )
    return Relief(
        (bare > _BARE).mean((1, 2)), table_agreement, height, agreement, top_colour, *_colours(views, bare)
    )


def _tiles(shape: tuple[int, ...]) -> list[Tile]:
    spans = ([slice(n, min(n + _TILE_CELLS, side)) for n in range(0, side, _TILE_CELLS)] for side in shape)
    return [(rows, columns) for rows, columns in product(*spans)]


def _correlations(views: Sequence[FlatView], z: float, tile: Tile, margin: int = 0) -> Singles:
    """(pairs, rows, columns), in the order of `np.triu_indices`, and with a rim round the tile."""
    corner = (np.array([tile[1].start, tile[0].start]) - _RIM_CELLS - margin) / CELLS_PER_INCH
    rows, columns = (side.stop - side.start + 2 * _RIM_CELLS for side in tile)
    grains = np.stack([view.at_height(view.grain, z, corner, (2 * columns, 2 * rows)) for view in views])
    first = np.cumsum(np.arange(len(views), 0, -1)) - len(views)
    products = np.empty((first[-1], *grains.shape[1:]), np.float32)
    for n in range(len(views) - 1):
        np.multiply(grains[n], grains[n + 1 :], out=products[first[n] : first[n + 1]])
    # Stacked as one tall picture. What bleeds from one into the next stays within the rim.
    cells = cv2.resize(products.reshape(-1, 2 * columns), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.blur(cells, (3, 3)), np.float32).reshape(-1, rows, columns)


def _inside(rimmed: Singles) -> Singles:
    return rimmed[..., _RIM_CELLS:-_RIM_CELLS, _RIM_CELLS:-_RIM_CELLS]


def _agreement(correlations: Singles) -> Singles:
    """A view that is hidden adds nothing, and takes nothing away."""
    total = np.maximum(correlations, _CHANCE).sum(0) - _CHANCE * len(correlations)
    return _inside(np.asarray(cv2.GaussianBlur(total, (3, 3), 0), np.float32))


def _on_the_table(views: Sequence[FlatView], tile: Tile) -> tuple[Singles, Singles]:
    """Each view's correlation with its second best partner, and the agreement of all."""
    levels = [_correlations(views, z, tile, _MARGIN_CELLS) for z in _LEVELS[:_TABLE_LEVELS]]
    between = np.zeros((len(views), len(views), *levels[0].shape[1:]), np.float32)
    first, second = np.triu_indices(len(views), 1)
    between[first, second] = between[second, first] = np.max(levels, 0)
    return _inside(np.sort(between, 1)[:, -2]), np.max([_agreement(each) for each in levels], 0)


def _above_the_table(views: Sequence[FlatView], tile: Tile) -> tuple[Singles, Singles]:
    heights = _LEVELS[_TABLE_LEVELS:]
    agreements = np.array([_agreement(_correlations(views, z, tile)) for z in heights])
    best = agreements.argmax(0)
    below, peak, above = np.take_along_axis(
        agreements, np.clip([best - 1, best, best + 1], 0, len(heights) - 1), 0
    )
    # The top of a parabola through the three.
    between = (above - below) / np.maximum(2 * (2 * peak - above - below), 1e-6)
    return heights[best] + STEP_INCHES * between, peak


def _colours(views: Sequence[FlatView], bare: Singles) -> tuple[Image, Singles]:
    rows, columns = bare.shape[1:]
    flat = (view.at_height(view.colour, 0, np.zeros(2), (2 * columns, 2 * rows)) for view in views)
    colours = np.array([cv2.resize(each, (columns, rows)) for each in flat], np.float32)
    seen = colours.any(-1, keepdims=True)
    # Each photo has its own exposure and white balance.
    means = colours.sum((1, 2), keepdims=True) / np.maximum(seen.sum((1, 2), keepdims=True), 1)
    colours *= means.mean(0) / np.maximum(means, 1)
    weights = seen * np.maximum(bare[..., None], 0.05) ** 4
    colour = (colours * weights).sum(0) / np.maximum(weights.sum(0), 1e-9)
    discord = (np.abs(colours - colour) * seen).max(-1).sum(0) / np.maximum(seen.sum(0)[..., 0], 1)
    return np.clip(colour, 0, 255).astype(np.uint8), discord.astype(np.float32)
