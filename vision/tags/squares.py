"""Dark squares inside light margins, twelve pixels wide and at any angle, in a top-down view.

Every step works on the whole view, shifted, as one run of bytes, which numpy adds 32 or more at a time.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.calibration.sampling import Pixels

Bytes = NDArray[np.int8]

SIDE_PX = 12
# No square is found nearer than this to the view's edge.
REACH_PX = 10

# Angles tried in a quarter turn. The worst miss moves a corner by under half a cell.
_ANGLES = 8
# A shadow multiplies brightness and a reflection adds to it. On this scale a tag keeps its contrast in both:
# it is logarithmic in the darks, and follows the light itself in the highlights.
_LEVELS = np.round(7 * np.log(np.arange(256) / 6 + 1) + 10 * (np.arange(256) / 255) ** 3).astype(np.uint8)
# Capped, so that one harsh edge cannot pass for four sides, and so that sixteen fit in a byte.
_MOST_STEP = np.int8(7)
# Of a possible 112. The faintest tags of the sample scenes, in glare or part-covered, score about 50.
_LEAST_SCORE = 28
# A large table has 2,000 or so. A picture of pure noise has more than OpenCV can resample at once.
_MOST_SQUARES = 10_000
# Pixels scored at a time: few enough that the working copies stay in the processor's cache.
_STRIP = 100_000


class _Side(NamedTuple):
    """Whole-pixel offsets that sample one side in four places; the opposite side mirrors it."""

    across: NDArray[np.int_]  # from the border out to the margin
    short: NDArray[np.int_]  # from the first place to the second, and the third to the fourth
    long: NDArray[np.int_]  # from the first to the third
    first: NDArray[np.int_]  # from the square's centre


def find_squares(view: Pixels) -> Floats:
    """(n, 3): each one's column, row and angle in radians."""
    levels = np.asarray(cv2.LUT(view, _LEVELS)).view(np.int8).ravel()
    width = view.shape[1]
    halo = REACH_PX * (width + 1)
    best = np.zeros(levels.size, np.int8)
    for start in range(halo, levels.size - halo, _STRIP):
        end = min(start + _STRIP, levels.size - halo)
        _raise_to_scores(best[start:end], levels[start - halo : end + halo], width)
    scores = best.view(np.uint8).reshape(view.shape)
    scores[:, :REACH_PX] = scores[:, -REACH_PX:] = 0
    highest = np.asarray(cv2.dilate(scores, np.ones((7, 7), np.uint8))).ravel()
    peaks = np.flatnonzero((scores.ravel() == highest) & (best >= _LEAST_SCORE))
    if len(peaks) > _MOST_SQUARES:
        peaks = peaks[np.argpartition(best[peaks], -_MOST_SQUARES)[-_MOST_SQUARES:]]
    # Of equal neighbours, one will do.
    peaks = peaks[(best[peaks[:, None] - [1, width - 1, width, width + 1]] < best[peaks, None]).all(1)]

    near = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)])
    places = np.column_stack(np.divmod(peaks, width)[::-1]) + _mean_of_best(
        best[peaks[:, None] + near @ (1, width)], near
    )
    inner, outer = _taps() @ (1, width)
    steps = levels[peaks[:, None, None] + outer] - levels[peaks[:, None, None] + inner]
    by_angle = steps.clip(-_MOST_STEP, _MOST_STEP).sum(-1)
    turns = 2 * np.pi * np.arange(_ANGLES) / _ANGLES
    cos, sin = _mean_of_best(by_angle, np.column_stack([np.cos(turns), np.sin(turns)])).T
    return np.column_stack([places, np.arctan2(sin, cos) / 4])


def _mean_of_best(scores: NDArray[np.integer], values: NDArray[np.number]) -> Floats:
    """The mean of the values that score nearly best, which is finer than the steps between them."""
    weights = np.maximum(scores - 0.75 * scores.max(1, keepdims=True), 0)
    return np.asarray(weights @ values / weights.sum(1, keepdims=True))


def _raise_to_scores(best: Bytes, levels: Bytes, width: int) -> None:
    """A score is the step from dark to light, summed over sixteen places round a square."""
    halo, count = (len(levels) - len(best)) // 2, len(best)
    steps: dict[int, Bytes] = {}
    for sides in _offsets(width):
        score = np.zeros(count, np.int8)
        for across, short, long, first, opposite in sides:
            if across not in steps:
                steps[across] = (levels[across:] - levels[:-across]).clip(-_MOST_STEP, _MOST_STEP)
            pairs = steps[across][short:] + steps[across][:-short]
            fours = pairs[long:] + pairs[:-long]
            score += fours[halo + first :][:count]
            score -= fours[halo + opposite :][:count]
        np.maximum(best, score, out=best)


@cache
def _sides() -> list[list[_Side]]:
    """For each angle, two sides at right angles."""

    def side(turn: float) -> _Side:
        out, along = np.array([np.cos(turn), np.sin(turn)]), np.array([-np.sin(turn), np.cos(turn)])
        across, short, long = np.round([2 * out, 3 * along, 6 * along]).astype(int)
        return _Side(across, short, long, np.round((SIDE_PX * out - across - short - long) / 2).astype(int))

    return [[side(turn), side(turn + np.pi / 2)] for turn in np.arange(_ANGLES) * np.pi / 2 / _ANGLES]


@lru_cache(maxsize=64)
def _offsets(width: int) -> list[list[tuple[int, int, int, int, int]]]:
    """The sides as forward distances in a flattened view, with where the two opposite runs start."""
    offsets = []
    for sides in (np.array(_sides()) @ (1, width)).tolist():
        runs = []
        for across, short, long, first in sides:
            start = first + min(across, 0) + min(short, 0) + min(long, 0)
            ends = start, -start - abs(across) - abs(short) - abs(long)
            runs.append((abs(across), abs(short), abs(long), *(ends if across > 0 else ends[::-1])))
        offsets.append(runs)
    return offsets


@cache
def _taps() -> NDArray[np.int_]:
    """(2, angles, 16, 2): the places that a score compares, in the border and then in the margin."""
    across, short, long, first = np.moveaxis(np.array(_sides()), 2, 0)
    inner = np.concatenate([first, first + short, first + long, first + short + long], 1)
    one_half = np.array([inner, inner + np.tile(across, (1, 4, 1))])
    return np.concatenate([one_half, -one_half], 2)
