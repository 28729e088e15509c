"""Which tags to hand out: those that a small, blurred picture is least likely to mix up."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.table import DICTIONARIES, RESERVED_IDS
from tableumpire.calibration.aruco import tag_cells

# A tag near the limit of reading is blurred by about this many cells.
_BLUR_CELLS = 0.6


def most_distinct(dictionary: str, taken: Collection[int], count: int) -> list[int]:
    """Up to `count` free ids. Each is the one most unlike those before it, the anchors and its own turns."""
    turns = _blurred(dictionary)
    nearest = np.min(np.sum((turns[1:] - turns[0]) ** 2, axis=2), axis=0)

    def take(code: int) -> None:
        np.minimum(nearest, np.sum((turns[0] - turns[:, code, None]) ** 2, axis=2).min(axis=0), out=nearest)
        nearest[code] = -1

    for code in {*range(RESERVED_IDS), *taken}.intersection(range(len(nearest))):
        take(code)
    chosen: list[int] = []
    while len(chosen) < count and nearest.max() >= 0:
        # Rounded, so that a tie falls the same way on every computer.
        chosen.append(int(np.argmax(nearest.round(6))))
        take(chosen[-1])
    return chosen


@lru_cache(maxsize=2)
def _blurred(dictionary: str) -> Floats:
    """(4 turns, codes, cells)."""
    cells = np.array([tag_cells(dictionary, code) for code in range(DICTIONARIES[dictionary])], float)
    steps = np.arange(cells.shape[1])
    blur = np.exp(-((steps[:, None] - steps) ** 2) / (2 * _BLUR_CELLS**2))
    soft = blur @ cells @ blur
    return np.array([np.rot90(soft, turn, axes=(1, 2)).reshape(len(cells), -1) for turn in range(4)])
