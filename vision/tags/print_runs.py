"""The scales at which the tabs were printed, learnt from the tags themselves.

A tag that looks 2% too large is an inch nearer the camera than it should be, or comes from another sheet.
Sizes here are logarithms of a tag's side over the roster's.
"""

from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.vision.spots import Spots

# Tags within this of a run's size belong to it.
_SAME_RUN = 0.012
# Printers shrink a page and do not enlarge it. Tags that seem larger by more than this share something
# that they stand on, unless they are this large a share of all and are spread over this many inches.
_TOO_LARGE, _MANY, _WIDELY = 0.008, 0.25, 4.0
# How far one tag's size may be from the cards', with no others to go by. The least is for any number.
_UNKNOWN, _LEAST = 0.025, 0.001
# The share of tabs that were printed again by themselves, at full size or as the cards were.
_REPRINTED = 0.02
# And of those whose size is simply odd, by about this much.
_ODD, _ODD_BY = 0.004, 0.05


class Runs(NamedTuple):
    """The commonest comes first."""

    sizes: Floats
    deviations: Floats
    shares: Floats


def any_run(cards: float) -> Runs:
    return Runs(np.array([cards]), np.array([_ODD_BY]), np.ones(1))


def runs_among(sizes: Floats, deviations: Floats, places: Spots, cards: float) -> Runs:
    """From the size that each tag would have on the traced ground, and the size of the anchor cards."""
    found, left = [], np.ones(len(sizes), bool)
    for _ in range(3):
        alike = (np.abs(sizes[:, None] - sizes) < _SAME_RUN) & left & left[:, None]
        members = alike[alike.sum(1).argmax()]
        if members.sum() < 2:
            break
        size = float(np.median(sizes[members]))
        left &= np.abs(sizes - size) > 1.5 * _SAME_RUN
        if size < max(cards, 0) + _TOO_LARGE or (members.mean() >= _MANY and places[members].std() > _WIDELY):
            found.append((size, float(members.mean())))
    centres, shares = np.array(found or [(cards, 1)]).T
    # Real lenses and real paper scatter sizes by more than each fit can know.
    scatter = 1.48 * np.median(np.abs(sizes[:, None] - centres).min(1)) if len(sizes) > 2 else 0
    excess = max(scatter**2 - float(np.median(deviations)) ** 2, 0)
    deviation = np.sqrt(excess + (_UNKNOWN / len(sizes)) ** 2 + _LEAST**2)
    runs = [(size, deviation, share / shares.sum()) for size, share in zip(centres, shares, strict=True)]
    for size in (0, cards):
        if all(abs(size - other) > 1.5 * _SAME_RUN for other, _, _ in runs):
            runs.append((size, np.hypot(deviation, _SAME_RUN / 3), _REPRINTED))
    return Runs(*np.array([*runs, (centres[0], _ODD_BY, _ODD)]).T)
