"""The cheap first look, over a whole picture at six pixels to a die."""

import cv2
import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.vision.dice import network
from tableumpire.vision.dice.faces import halved, log_colours
from tableumpire.vision.readings import Image

PX_PER_SIDE = 6
# The network answers for every STRIDE pixels, from a square of FIELD pixels.
STRIDE, FIELD = 4, 16
# Its outputs: the log odds of a red or green die, the way to a die in sides, and the log odds of any die.
MARKER, WAY, ANY_DIE = 0, slice(1, 3), 3
_LEAST_LOG_ODDS = -2.0
_SAME_SPOT = 0.5  # sides
# Taken a band at a time, a large picture stays in the processor's cache.
_BAND_CELLS = 4096


def likely_spots(image: Image, side_px: float, most: int, all_colours: bool) -> Floats:
    """(n, 2) pixels where the top of a die may be, the likeliest first."""
    size = np.maximum(1, np.round(np.array(image.shape[1::-1]) * PX_PER_SIDE / side_px)).astype(int)
    small = halved(np.asarray(cv2.resize(image, (2 * size).tolist()), np.uint8))
    rim = FIELD // 2
    answers = _answers(np.asarray(cv2.copyMakeBorder(small, rim, rim, rim, rim, cv2.BORDER_REPLICATE)))
    odds = answers[..., ANY_DIE if all_colours else MARKER]
    rows, columns = np.nonzero(odds > _LEAST_LOG_ODDS)
    likeliest = np.argsort(-odds[rows, columns], kind="stable")[: 3 * most]
    spots = (np.stack([columns, rows], 1) * STRIDE + answers[rows, columns, WAY] * PX_PER_SIDE)[likeliest]
    # Cells are merged by where they point, since touching dice lie in neighbouring cells.
    places = spots @ [1, 1j]
    repeats = np.tril(np.abs(places[:, None] - places) < _SAME_SPOT * PX_PER_SIDE, -1).any(1)
    return np.asarray(spots[~repeats][:most] * image.shape[1::-1] / size - 0.5, float)


def _answers(small: Image) -> network.Tensor:
    step = STRIDE * max(8, _BAND_CELLS * STRIDE // small.shape[1])
    bands = (small[top : top + step + FIELD - STRIDE] for top in range(0, len(small) - FIELD + 1, step))
    return np.concatenate([network.run("spotter", log_colours(band)[None])[0] for band in bands])
