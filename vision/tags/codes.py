"""Which code a tag carries, and how sure that is, when part of it may be covered.

Every code of the dictionary competes, in all four turns, with "some other pattern". Each is weighed over the
shapes that a figure, a branch or a wall can cover, so a covered cell counts neither for it nor against it.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from board.ground import Floats
from board.table import DICTIONARIES
from calibration.aruco import tag_cells
from calibration.sampling import Singles
from vision.tags.patches import Grid, grid_of

# Only the likeliest few codes and covers are weighed against each other.
_SHORTLIST = 32
_MOST_COVERED = 0.5
# Before looking, against one piece of the roster: a pattern that is in no dictionary of ours.
_OTHER_PATTERN = 1.0


@dataclass(frozen=True)
class Decoded:
    codes: NDArray[np.intp]
    turns: NDArray[np.intp]  # quarter turns anticlockwise from the spot's bearing to the tag's top
    odds: Floats  # the logarithm of the odds on that code and turn, against all others together
    tag_odds: Floats  # and on there being a tag at all


@cache
def patterns_of(dictionary: str) -> Singles:
    """(codes, cells + 2, cells + 2), with the margin."""
    cells = np.array([tag_cells(dictionary, code) for code in range(DICTIONARIES[dictionary])])
    return np.pad(cells, ((0, 0), (1, 1), (1, 1)), constant_values=True).astype(np.float32)


def decode(dictionary: str, cells: Singles, colours: Singles, expected: Floats) -> Decoded:
    """`expected` is the logarithm of how likely each code is to be on the table; a piece's is 0."""
    count = len(cells)
    grid = grid_of(cells.shape[1] - 2)
    blank = grid.blank.ravel()
    coded = blank == 0.5
    black, white = _evidence(cells.reshape(count, -1), colours, blank)
    either = np.logaddexp(black, white) - np.float32(np.log(2))
    any_code = np.where(coded, either, np.where(blank == 1, white, black))

    clear, cover_priors = _covers(len(grid.blank) - 2)
    by_cover = any_code @ clear.T + cover_priors
    covers = _best(by_cover)
    by_cover = np.take_along_axis(by_cover, covers, 1)
    tag_odds = _log_sum(by_cover)
    showing = clear[:, coded][covers]  # (n, covers, bits)

    # From here on each cell is scored against "either colour".
    black, white = (black - either)[:, coded], (white - either)[:, coded]
    shows = (np.exp(by_cover - tag_odds[:, None])[:, None] @ showing)[:, 0].clip(0, 0.99)
    soft_black, soft_white = (np.log(shows * np.exp(each) + 1 - shows) for each in (black, white))
    bits, priors = _turned_bits(dictionary), np.repeat(expected, 4) - np.log(4)
    rivals = _best((soft_white - soft_black) @ bits.T + priors)
    by_cell = black[:, None] + bits[rivals] * (white - black)[:, None]  # (n, rivals, bits)
    scores = _log_sum(by_cell @ showing.transpose(0, 2, 1) + by_cover[:, None]) + priors[rivals]

    rows, winners = np.arange(count), scores.argmax(1)
    best = scores[rows, winners]
    scores[rows, winners] = tag_odds + np.log(_OTHER_PATTERN)
    codes, turns = np.divmod(rivals[rows, winners], 4)
    return Decoded(codes, turns, best - _log_sum(scores), tag_odds.astype(float))


def _evidence(values: Singles, colours: Singles, blank: Singles) -> tuple[Singles, Singles]:
    """For each cell, the log odds that it is black, and that it is white, against its being covered."""
    strays = np.where(blank == 0.5, np.minimum(np.abs(values), np.abs(values - 1)), np.abs(values - blank))
    # Never trusted beyond a tenth of the contrast: shadows and glints are not noise.
    spread = np.clip(1.5 * _median(strays), 0.1, 0.25)
    # Most things that cover a tag are about as dark as its ink.
    covered = np.log(0.35 + 0.5 * np.exp(_bell(values - 0.05, np.float32(0.15))))
    covered += _colourful(colours, blank)
    return _bell(values, 0.8 * spread) - covered, _bell(values - 1, 1.3 * spread) - covered


def _bell(away: Singles, spread: Singles | np.float32) -> Singles:
    """The log density of Student's t with five degrees of freedom."""
    return np.asarray(-3 * np.log1p((away / spread) ** 2 / 5) - np.log(2.63 * spread), np.float32)


def _colourful(colours: Singles, blank: Singles) -> Singles:
    """The log odds that each cell is covered, by how far its hue is from that of the paper and ink."""
    brightness = colours.mean(-1, keepdims=True)
    paper = _median(colours[:, blank == 1]) + 1
    level = paper.mean(-1, keepdims=True)
    tint = np.linalg.norm(colours - brightness * paper / level, axis=-1) / level[..., 0]
    usual = np.maximum(_median(tint), 0.03)
    return np.asarray(np.clip(tint / usual - 3.5, -0.5, 4), np.float32)


def _median(values: Singles) -> Singles:
    middle = values.shape[1] // 2
    return np.partition(values, middle, axis=1)[:, middle : middle + 1]


def _best(scores: Singles) -> NDArray[np.intp]:
    return np.argpartition(scores, -_SHORTLIST, axis=1)[:, -_SHORTLIST:]


def _log_sum(scores: Singles) -> Singles:
    top = scores.max(-1)
    return np.asarray(top + np.log(np.exp(scores - top[..., None]).sum(-1)))


@cache
def _turned_bits(dictionary: str) -> Singles:
    """(codes × 4, bits): each code's cells, turned anticlockwise by 0 to 3 quarters."""
    inner = patterns_of(dictionary)[:, 2:-2, 2:-2]
    return np.stack([np.rot90(inner, turn, (1, 2)) for turn in range(4)], 1).reshape(4 * len(inner), -1)


@cache
def _covers(cells: int) -> tuple[Singles, Singles]:
    """Which cells show (covers, cells) under each way of being covered, and its log prior.

    A cover is a round-ended finger that comes in from outside, from a gun's width to a wall's.
    """
    grid: Grid = grid_of(cells)
    middles = (grid.edges[1:] + grid.edges[:-1]) / 2
    places = (middles + 1j * middles[:, None]).ravel()
    turn, aside, tip, radius = (
        each.reshape(-1, 1)
        for each in np.meshgrid(
            np.arange(16) * np.pi / 8,
            np.linspace(-0.5, 0.5, 7),
            np.linspace(-0.3, 0.7, 9),
            [0.12, 0.25, 0.45, 3],
        )
    )
    local = places * np.exp(1j * turn)
    hidden = np.hypot(np.minimum(local.real - tip - radius, 0), local.imag - aside) < radius
    hidden = np.unpackbits(np.unique(np.packbits(hidden, axis=1), axis=0), axis=1, count=len(places))
    hidden = hidden[(hidden.mean(1) > 0) & (hidden.mean(1) <= _MOST_COVERED)]
    chances = np.exp(-4 * hidden.mean(1))
    # Even odds that nothing is in the way.
    priors = np.log(np.concatenate([[1], chances / chances.sum()]) / 2)
    return np.vstack([np.ones(len(places)), 1 - hidden]).astype(np.float32), priors.astype(np.float32)
