"""Which code a tag carries, and how sure that is, when part of it may be covered.

Every code of the dictionary competes, in all four turns, with "some other pattern". Each is weighed over the
shapes that a figure, a branch or a wall can cover, so a covered cell counts neither for it nor against it.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.board.table import DICTIONARIES
from tableumpire.calibration.aruco import tag_cells
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.spots import FULL_MARGIN
from tableumpire.vision.tags.covers import covers_of
from tableumpire.vision.tags.overlay import grid_of

# Only the likeliest few codes and covers are weighed against each other.
_SHORTLIST = 32
# The chance that a white cell lies in shadow: a figure's often falls on its own tag.
_SHADED = np.float32(0.2)
# The least odds on a cell of the margin. A base, a neighbour or the scissors often nick it in several places.
_NICKED = np.float32(0.1)
# The most that a black cell adds to the log odds that nothing covers it: a dark uniform is as black all over.
_BLACK_SHOWS = np.float32(0.3)
# Before looking, against one piece of the roster: a pattern that is in no dictionary of ours.
_OTHER_PATTERN = 0.5


class Decoded(NamedTuple):
    codes: NDArray[np.intp]
    turns: NDArray[np.intp]  # quarter turns anticlockwise from the spot's bearing to the tag's top
    odds: Floats  # the logarithm of the odds on that code and turn, against all others together
    clarity: Floats  # and, for each cell, on there being a tag at all: nearly 2 at best


@cache
def patterns_of(dictionary: str) -> Singles:
    """(codes, cells + 2, cells + 2), with the margin."""
    cells = np.array([tag_cells(dictionary, code) for code in range(DICTIONARIES[dictionary])])
    return np.pad(cells, ((0, 0), (1, 1), (1, 1)), constant_values=True).astype(np.float32)


def decode(dictionary: str, cells: Singles, colours: Singles, margin: Floats, expected: Floats) -> Decoded:
    """`expected` is the logarithm of how likely each code is to be on the table; a piece's is 0."""
    count, covers = len(cells), covers_of(cells.shape[1] - 2)
    blank = grid_of(cells.shape[1] - 2).blank.ravel()
    coded = blank == 0.5
    plain_black, white = _evidence(cells.reshape(count, -1), colours, blank)
    # A margin says the less, the more of it has been cut off.
    weights = np.where(blank == 1, np.clip(margin / FULL_MARGIN * 1.5, 0, 1)[:, None], 1).astype(np.float32)
    white *= weights
    black = np.minimum(plain_black, _BLACK_SHOWS)
    any_code = _any_code(black, white, blank)

    # Where every cell looks right, the likeliest covers are the smallest, which come first.
    likeliest = np.tile(np.arange(_SHORTLIST), (count, 1))
    marred = any_code.min(1) < -0.5
    likeliest[marred] = _best(any_code[marred] @ covers.showing.T + covers.priors)
    showing, cover_priors = covers.showing[likeliest], covers.priors[likeliest]
    by_cover = (showing @ any_code[..., None])[..., 0] + cover_priors
    clarity = _log_sum((showing @ _any_code(plain_black, white, blank)[..., None])[..., 0] + cover_priors)
    any_pattern = _log_sum(by_cover)

    # From here on each of the code's cells is scored against "either colour".
    black, white, showing = (black - any_code)[:, coded], (white - any_code)[:, coded], showing[..., coded]
    shows = (_exp(by_cover - any_pattern[:, None])[:, None] @ showing)[:, 0].clip(0, 0.99)
    soft_black, soft_white = (np.log(shows * np.exp(each) + 1 - shows) for each in (black, white))
    bits, priors = _turned_bits(dictionary), np.repeat(expected, 4) - np.log(4)
    rivals = _best((soft_white - soft_black) @ bits.T + priors)
    by_cell = black[:, None] + bits[rivals] * (white - black)[:, None]  # (n, rivals, bits)
    by_side = covers.by_turn[likeliest[:, None], rivals[..., None] % 4]
    scores = _log_sum(by_cell @ showing.transpose(0, 2, 1) + by_cover[:, None] + by_side) + priors[rivals]

    rows, winners = np.arange(count), scores.argmax(1)
    best = scores[rows, winners]
    scores[rows, winners] = any_pattern + np.log(_OTHER_PATTERN)
    codes, turns = np.divmod(rivals[rows, winners], 4)
    return Decoded(codes, turns, best - _log_sum(scores), clarity.astype(float) / weights.sum(1))


def nearest_codes(dictionary: str, cells: Singles) -> tuple[NDArray[np.intp], NDArray[np.intp], Singles]:
    """The code and turn that each tag's cells are most like, and how far its worst cell is from that."""
    bits, inner = _turned_bits(dictionary), cells[:, 2:-2, 2:-2].reshape(len(cells), -1)
    nearest = ((inner - 0.5) @ bits.T).argmax(1)
    return *np.divmod(nearest, 4), np.abs(inner - bits[nearest]).max(1)


def _any_code(black: Singles, white: Singles, blank: Singles) -> Singles:
    """For each cell, the log odds that it shows as it should, whatever the code."""
    either = np.logaddexp(black, white) - np.float32(np.log(2))
    return np.where(blank == 0.5, either, np.where(blank == 1, np.maximum(white, np.log(_NICKED)), black))


def _evidence(values: Singles, colours: Singles, blank: Singles) -> tuple[Singles, Singles]:
    """For each cell, the log odds that it is black, and that it is white, against its being covered."""
    strays = np.where(blank == 0.5, np.minimum(np.abs(values), np.abs(values - 1)), np.abs(values - blank))
    # Never trusted beyond a tenth of the contrast: shadows and glints are not noise.
    spread = np.clip(1.5 * _median(strays), 0.1, 0.25)
    # Most things that cover a tag are about as dark as its ink.
    covered = np.log(0.28 + 0.6 * np.exp(_bell(values - 0.05, np.float32(0.15))))
    covered += _colourful(colours, blank)
    lit, shaded = _bell(values - 1, 1.3 * spread), _bell(values - 0.55, np.float32(0.16))
    white = np.logaddexp(lit + np.log(1 - _SHADED), shaded + np.log(_SHADED))
    return _bell(values, 0.8 * spread) - covered, white - covered


def _bell(away: Singles, spread: Singles | np.float32) -> Singles:
    """The log density of Student's t with five degrees of freedom."""
    return np.asarray(-3 * np.log1p((away / spread) ** 2 / 5) - np.log(2.63 * spread), np.float32)


def _colourful(colours: Singles, blank: Singles) -> Singles:
    """The log odds that each cell is covered, by how far its hue is from those of the tag's paper and ink."""
    lightest = np.argpartition(np.where(blank == 0, -1, colours.min(-1)), -8, axis=1)[:, -8:, None]
    paper = _median(np.take_along_axis(colours, lightest, 1)) + 1
    level = paper.mean(-1, keepdims=True)
    hues = (colours - colours.mean(-1, keepdims=True) * paper / level) / level
    # Cameras blur colour more than brightness, so any cell may have any share of the ink's hue.
    ink = _median(hues[:, blank == 0])
    share = (hues * ink).sum(-1, keepdims=True) / ((ink * ink).sum(-1, keepdims=True) + 1e-6)
    tint = np.linalg.norm(hues - share.clip(-0.5, 1.5) * ink, axis=-1)
    third = len(blank) // 3
    usual = np.maximum(1.4 * np.partition(tint, third, axis=1)[:, third, None], 0.03)
    return np.asarray(np.clip(tint / usual - 3.5, -0.5, 4), np.float32)


def _median(values: Singles) -> Singles:
    middle = values.shape[1] // 2
    return np.partition(values, middle, axis=1)[:, middle : middle + 1]


def _best(scores: Singles) -> NDArray[np.intp]:
    return np.argpartition(scores, -_SHORTLIST, axis=1)[:, -_SHORTLIST:]


def _exp(logarithms: Singles) -> Singles:
    """Never a denormal number, which is slow."""
    return np.exp(np.maximum(logarithms, np.float32(-40)))


def _log_sum(scores: Singles) -> Singles:
    top = scores.max(-1)
    return np.asarray(top + np.log(_exp(scores - top[..., None]).sum(-1)))


@cache
def _turned_bits(dictionary: str) -> Singles:
    """(codes × 4, bits): each code's cells, turned anticlockwise by 0 to 3 quarters."""
    inner = patterns_of(dictionary)[:, 2:-2, 2:-2]
    return np.stack([np.rot90(inner, turn, (1, 2)) for turn in range(4)], 1).reshape(4 * len(inner), -1)
