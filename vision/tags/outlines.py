"""From a square's rough place to the outline that is really there, which a bent tab squashes and skews."""

from functools import cache

import cv2
import numpy as np

from tableumpire.calibration.sampling import Pixels, Singles, sample
from tableumpire.vision.spots import Spots, pixels_in, stepped
from tableumpire.vision.tags.squares import LEVELS, MOST_STEP, SIDE_PX

# In tag sides. Each of the four sides is crossed in five places, from the middle outwards.
_ALONG = np.linspace(-0.3, 0.3, 5)
_OUT = np.arange(11) / SIDE_PX
_EDGES = _OUT[1:-1].astype(np.float32)
_SKEWS = np.linspace(-0.36, 0.36, 7, dtype=np.float32)
_CROSSINGS = (1j ** np.arange(4)[:, None, None] * (_OUT[:, None] + 1j * _ALONG)).reshape(-1, 1).view(float)
# Against a side's score of up to 35, so that where a side is covered the outline stays square.
_COSTS = (12 * np.abs(_EDGES - 0.5) + 4 * np.abs(_SKEWS[:, None])).astype(np.float32)
# Of all four sides together.
_LEAST_SCORE = 85


def outlined(view: Pixels, squares: Spots) -> Spots:
    """The outlines of those squares that have four clear sides. Most have not."""
    if not len(squares):
        return squares
    spots, scores = _refined(view, squares)
    spots = spots[scores >= _LEAST_SCORE]
    return _refined(view, spots)[0] if len(spots) else spots


def _refined(view: Pixels, spots: Spots) -> tuple[Spots, Singles]:
    """Each side goes to where the view steps best from dark to light. Opposite sides stay parallel."""
    count = len(spots)
    seen = np.asarray(cv2.LUT(sample(view, pixels_in(spots, _CROSSINGS)), LEVELS), np.float32)
    seen = seen.reshape(4 * count, len(_OUT), len(_ALONG))
    steps = seen[:, 2:] - seen[:, :-2]
    # A little of what the cap takes off is kept, to tell the middle of a strong edge from its flanks.
    steps = 0.85 * steps.clip(-MOST_STEP, MOST_STEP) + 0.15 * steps
    scores = (steps.reshape(4 * count, -1) @ _lines()).reshape(count, 2, 2, *_COSTS.shape) - _COSTS
    best = scores.reshape(count, 4, -1).max(-1)
    likely = np.exp(
        np.maximum(scores - best.reshape(count, 2, 2, 1, 1), -60) / 2
    )  # (n, side, pair, skew, edge)
    likely *= np.einsum("nspke->nspk", likely)[:, ::-1, ..., None]
    likely /= np.einsum("nspke->nsp", likely)[..., None, None]
    (right, top), (left, bottom) = np.einsum("nspke,e->spn", likely, _EDGES)
    upright, level = np.einsum("npke,k->pn", likely[:, 0], _SKEWS)
    width, height = right + left, top + bottom
    change = [(right - left) / 2, (top - bottom) / 2, width - 1, -level * width, upright * height, height - 1]
    return stepped(spots, np.column_stack(change)), best.sum(1)


@cache
def _lines() -> Singles:
    """(edges × along, skews × edges): the steps that lie on each line that a side may take."""
    lines = _EDGES + _SKEWS[:, None] * _ALONG[:, None, None]
    shares = np.maximum(1 - SIDE_PX * np.abs(_EDGES[:, None, None, None] - lines), 0)
    return np.asarray(shares.reshape(len(_EDGES) * len(_ALONG), -1), np.float32)
