"""The ways in which part of a tag can be covered, and how likely each is."""

from functools import cache
from typing import NamedTuple

import numpy as np

from tableumpire.calibration.sampling import Singles
from tableumpire.vision.tags.overlay import grid_of

# Far more than a tag can lose and still be read, so that such a tag is seen to be unreadable.
_MOST_COVERED = 0.7
# Half-widths in tag sides: a gun, a head, a body or branch, a wall.
_RADII = (0.12, 0.25, 0.45, 3)


class Covers(NamedTuple):
    """The smallest come first, starting with no cover at all."""

    showing: Singles  # (covers, cells): 1 where the cell shows
    priors: Singles  # (covers,) logarithms
    by_turn: Singles  # (covers, 4): added to the prior once the tag's quarter turn is known


@cache
def covers_of(cells: int) -> Covers:
    """Each is a round-ended finger that comes in from outside the tag."""
    middles = grid_of(cells).middles
    places = (middles - 1j * middles[:, None]).ravel()
    shapes = (
        np.arange(16) * np.pi / 8,
        np.linspace(-0.5, 0.5, 7),
        np.linspace(-0.55, 0.7, 11),
        np.array(_RADII),
    )
    turn, aside, tip, radius = (each[..., None] for each in np.ix_(*shapes))
    local = places * np.exp(1j * turn)
    past_tip, across = local.real - tip - radius, np.abs(local.imag - aside)
    fingers = across**2 < radius**2 - np.minimum(past_tip, 0) ** 2
    # Shoulders are wider than the legs that cross the margin.
    figures = fingers & ((across < 0.6 * radius) | (past_tip < 0.6 * radius))
    hidden = np.concatenate([fingers, figures[..., radius.ravel() == 0.45, :]], -2).reshape(-1, len(places))
    hidden = np.unpackbits(np.unique(np.packbits(hidden, axis=1), axis=0), axis=1, count=len(places))
    hidden = hidden[hidden.mean(1) <= _MOST_COVERED]
    hidden = hidden[np.argsort(hidden.sum(1), kind="stable")]
    chances = np.exp(-2 * hidden.mean(1))
    # Even odds that nothing is in the way.
    chances[0] = chances[1:].sum()
    # What covers a tag is most often its own figure, which stands at its top.
    towards_top = ((hidden @ places)[:, None] * (-1j) ** np.arange(1, 5)).real
    from_top = 0.3 + np.maximum(towards_top / (np.abs(towards_top).max(1, keepdims=True) + 1e-6), 0) ** 2
    parts = 1 - hidden, np.log(chances / chances.sum()), np.log(from_top / from_top.mean(1, keepdims=True))
    return Covers(*(part.astype(np.float32) for part in parts))
