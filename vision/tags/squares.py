"""Dark squares inside light margins, twelve pixels wide and at any angle, in a top-down view.

A bent tab looks shorter one way, so either pair of sides may also be nine pixels apart.

Every step works on the whole view, shifted, as one run of bytes, which numpy adds 32 or more at a time.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.calibration.sampling import Pixels
from tableumpire.vision.spots import Spots

Bytes = NDArray[np.int8]

SIDE_PX = 12
_WIDTHS = (SIDE_PX, 9)
# No square is found nearer than this to the view's edge.
REACH_PX = 10

# Angles tried in a quarter turn. The worst miss moves a corner by under half a cell.
_ANGLES = 8
# A shadow multiplies brightness and a reflection adds to it. On this scale a tag keeps its contrast in both:
# it is logarithmic in the darks, and follows the light itself in the highlights.
LEVELS = np.round(7 * np.log(np.arange(256) / 6 + 1) + 10 * (np.arange(256) / 255) ** 3).astype(np.uint8)
# Capped, so that one harsh edge cannot pass for four sides, and so that sixteen fit in a byte.
MOST_STEP = np.int8(7)
# Of a possible 112. The faintest tags of the sample scenes, bent or part-covered, score about 50.
_LEAST_SCORE = 42
# More things look like a squashed one by chance.
_LEAST_SQUASHED = 52
# What scores this share of the best is averaged with it. A squashed square fits more angles nearly.
_NEARLY = 0.75, 0.88
# A large table has 1,000 or so. A picture of pure noise has more than OpenCV can resample at once.
_MOST_SQUARES = 2_500
# Pixels scored at a time: few enough that the working copies stay in the processor's cache.
_STRIP = 160_000


class _Side(NamedTuple):
    """Whole-pixel offsets that sample one side in four places; the opposite side mirrors it."""

    across: NDArray[np.int_]  # from the border out to the margin
    short: NDArray[np.int_]  # from the first place to the second, and the third to the fourth
    long: NDArray[np.int_]  # from the first to the third
    first: NDArray[np.int_]  # from the square's centre
    nearer: NDArray[np.int_]  # the same, when it is squashed


def find_squares(view: Pixels) -> tuple[Spots, Spots]:
    """Those that are square, and squares round those that are squashed. Which side is the top is not known.

    Both are in the view's pixels, column + i row.
    """
    levels = np.asarray(cv2.LUT(view, LEVELS)).view(np.int8).ravel()
    width = view.shape[1]
    halo = REACH_PX * (width + 1)
    scores = np.zeros((len(_WIDTHS), levels.size), np.int8)
    for start in range(halo, levels.size - halo, _STRIP):
        end = min(start + _STRIP, levels.size - halo)
        _raise_to_scores(scores[:, start:end], levels[start - halo : end + halo], width)
    square, squashed = scores.view(np.uint8).reshape(-1, *view.shape)
    square[:, :REACH_PX] = square[:, -REACH_PX:] = squashed[:, :REACH_PX] = squashed[:, -REACH_PX:] = 0
    # A tag that is partly covered looks squashed too, so a square never gives way to a squashed one.
    best_square, best_squashed = (cv2.dilate(each, np.ones((7, 7), np.uint8)) for each in (square, squashed))
    squares = (square == best_square) & (square >= _LEAST_SCORE)
    others = (squashed == best_squashed) & (squashed >= _LEAST_SQUASHED) & (squashed > best_square)
    return _spots_at(squares, scores[0], levels, 0), _spots_at(others, scores[1], levels, 1)


def _spots_at(highest: NDArray[np.bool_], best: Bytes, levels: Bytes, squashed: int) -> Spots:
    width, peaks = highest.shape[1], np.flatnonzero(highest)
    if len(peaks) > _MOST_SQUARES:
        peaks = peaks[np.argpartition(best[peaks], -_MOST_SQUARES)[-_MOST_SQUARES:]]
    # Of equal neighbours, one will do.
    peaks = peaks[(best[peaks[:, None] - [1, width - 1, width, width + 1]] < best[peaks, None]).all(1)]

    near = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)])
    places = np.column_stack(np.divmod(peaks, width)[::-1]) + _mean_of_best(
        best[peaks[:, None] + near @ (1, width)], near, _NEARLY[0]
    )
    inner, outer = _taps()[:, : 1 + squashed] @ (1, width)
    steps = levels[np.add.outer(peaks, outer)] - levels[np.add.outer(peaks, inner)]
    pairs = steps.clip(-MOST_STEP, MOST_STEP).sum(-1)  # (n, width, angle, pair)
    by_angle = (pairs[:, 0] + pairs[:, squashed, :, ::-1]).max(-1)
    turns = 2 * np.pi * np.arange(_ANGLES) / _ANGLES
    cos, sin = _mean_of_best(by_angle, np.column_stack([np.cos(turns), np.sin(turns)]), _NEARLY[squashed]).T
    right = SIDE_PX * np.exp(0.25j * np.arctan2(sin, cos))
    return np.column_stack([places @ [1, 1j], right, 1j * right])


def _mean_of_best(scores: NDArray[np.integer], values: NDArray[np.number], nearly: float) -> Floats:
    """The mean of the values that score nearly best, which is finer than the steps between them."""
    weights = np.maximum(scores - nearly * scores.max(1, keepdims=True), 0)
    return np.asarray(weights @ values / (weights.sum(1, keepdims=True) + 1e-9))


def _raise_to_scores(scores: Bytes, levels: Bytes, width: int) -> None:
    """A score is the step from dark to light, summed over sixteen places round a square."""
    best, squashed = scores
    halo, count = (len(levels) - len(best)) // 2, len(best)
    steps: dict[int, Bytes] = {}
    for sides in _offsets(width):
        apart = []
        for across, short, long, *starts in sides:
            if across not in steps:
                steps[across] = (levels[across:] - levels[:-across]).clip(-MOST_STEP, MOST_STEP)
            pairs = steps[across][short:] + steps[across][:-short]
            fours = pairs[long:] + pairs[:-long]
            runs = [fours[halo + start : halo + start + count] for start in starts]
            apart += [runs[0] - runs[1], runs[2] - runs[3]]
        wide, narrow, tall, low = apart
        np.maximum(best, wide + tall, out=best)
        np.maximum(squashed, np.maximum(wide + low, narrow + tall), out=squashed)


@cache
def _sides() -> list[list[_Side]]:
    """For each angle, two sides at right angles."""

    def side(turn: float) -> _Side:
        out, along = np.array([np.cos(turn), np.sin(turn)]), np.array([-np.sin(turn), np.cos(turn)])
        across, short, long = np.round([2 * out, 3 * along, 6 * along]).astype(int)
        firsts = (np.round((width * out - across - short - long) / 2).astype(int) for width in _WIDTHS)
        return _Side(across, short, long, *firsts)

    return [[side(turn), side(turn + np.pi / 2)] for turn in np.arange(_ANGLES) * np.pi / 2 / _ANGLES]


@lru_cache(maxsize=64)
def _offsets(width: int) -> list[list[list[int]]]:
    """The sides as forward distances in a flattened view, with where the two opposite runs start."""
    offsets = []
    for sides in (np.array(_sides()) @ (1, width)).tolist():
        runs = []
        for across, short, long, *firsts in sides:
            run = [abs(across), abs(short), abs(long)]
            for first in firsts:
                start = first + min(across, 0) + min(short, 0) + min(long, 0)
                run += [start, -start - sum(run[:3])][:: 1 if across > 0 else -1]
            runs.append(run)
        offsets.append(runs)
    return offsets


@cache
def _taps() -> NDArray[np.int_]:
    """(2, widths, angles, 2, 8, 2): what each pair of sides compares, in the border and the margin."""
    across, short, long, *firsts = np.moveaxis(np.array(_sides()), 2, 0)
    inner = np.array(firsts)[..., None, :] + np.stack([0 * short, short, long, short + long], -2)
    one_side = np.array([inner, inner + across[..., None, :]])
    return np.concatenate([one_side, -one_side], -2)
