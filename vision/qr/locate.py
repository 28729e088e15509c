"""Where QR codes lie, found by their finder patterns before anything is decoded.

A code at any height and tilt covers a parallelogram of the table's plane, so that is what is sought.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.sampling import Pixels, Singles, grey, light
from tableumpire.vision.qr.pattern import CORNERS, FINDER, correlation, fixed_modules
from tableumpire.vision.spots import Spots, stepped
from tableumpire.vision.window import Window

Kind = tuple[float, int]  # a side in inches, and the modules across it
Shape = tuple[complex, complex]  # the right and up sides of a code whose side is 1

# The first look draws a code this many pixels wide, and wants this much flicker in it, in grey levels.
_ROUGH_PX = 28
_LEAST_FLICKER = 4
# Closer looks take this many samples to a module.
_FINE = 2
# How far the first look may be out, as a share of the code's side.
_SLACK = 0.35
# How long a bent tab may look, against its width.
_HEIGHTS = (1.08, 0.98, 0.89, 0.8, 0.71)
# The share of a patch that is edges: over a half in a code, and a quarter on an anchor card.
_LEAST_EDGES = 0.36
# Edges in a code's two directions, against the mean for one. Foliage has little more than 2.
_LEAST_GRAIN = 2.6
# Correlations. With the best three finder patterns: to try other angles, and to go on to a fit.
_NEAR_MISS = 0.4
_LEAST_FINDERS = 0.45
# With all the modules that codes share, after the fit.
_LEAST_FIT = 0.45


@dataclass(frozen=True)
class Square:
    """As it covers the table's plane, in inches. Places are complex numbers, x + iy."""

    centre: complex
    right: complex  # the top edge, from left to right
    up: complex  # the left edge, from bottom to top
    across: int  # modules

    @property
    def spot(self) -> Spots:
        return np.array([self.centre, self.right, self.up])

    def turned(self, quarters: int) -> "Square":
        sides = (self.right, self.up, -self.right, -self.up)
        return replace(self, right=sides[quarters % 4], up=sides[(quarters + 1) % 4])

    def stepped(self, steps: Floats) -> "Square":
        centre, right, up = stepped(self.spot, steps).tolist()
        return Square(centre, right, up, self.across)

    def look(self, image: Pixels, camera: Camera, rim: int, fine: int = _FINE) -> Singles:
        """The light on it and on `rim` modules round it, with `fine` samples to a module."""
        count = (self.across + 2 * rim) * fine
        flat = self.centre + (1 + 2 * rim / self.across) * (CORNERS - 0.5) @ [self.right, -self.up]
        pixels = camera.pixel_from_table(np.column_stack([flat.real, flat.imag, np.zeros(4)]))
        # Over so small a patch the lens bends nothing.
        warp = cv2.getPerspectiveTransform(CORNERS * count - 0.5, pixels.astype(np.float32))
        patch = cv2.warpPerspective(
            image, warp, (count, count), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        )
        return light(np.asarray(patch, np.uint8))


@dataclass(frozen=True)
class Fit:
    square: Square
    likeness: float  # correlation with the modules that all codes share
    covariance: Floats  # (6, 6) of the square's steps


def busy_spots(window: Window, side: float, most: int) -> Floats:
    """(n, 2) pixels round which the picture flickers as a code of that side would, the busiest first."""
    scale = min(1.0, _ROUGH_PX / (side * window.px_per_inch))
    if min(window.image.shape[:2]) * scale < 1:
        return np.zeros((0, 2))
    small = cv2.resize(grey(window.image), None, fx=scale, fy=scale)
    span = max(3, round(0.8 * side * window.px_per_inch * scale) | 1)
    flicker = cv2.blur(cv2.absdiff(small, cv2.blur(small, (3, 3))), (span, span))
    busy = cv2.boxFilter(flicker[::2, ::2], cv2.CV_32F, (span // 4 | 1,) * 2)
    highest = cv2.dilate(busy, np.ones((span // 2 | 1,) * 2, np.uint8))
    rows, columns = np.nonzero((busy == highest) & (busy >= _LEAST_FLICKER))
    busiest = np.argsort(-busy[rows, columns], kind="stable")
    spots = (2 * np.column_stack([columns, rows])[busiest] + 0.5) / scale - 0.5 + window.origin
    return np.asarray(spots[window.holds(spots, slack=_SLACK * side)][:most])


def fits_near(
    image: Pixels, camera: Camera, place: complex, kinds: Sequence[Kind], *, bent: bool = False
) -> Iterator[Fit]:
    """Codes that may lie at about that place, the likeliest first. Later ones are found only if asked for."""
    side, across = kinds[0]
    grains = _grains(Square(place, side, side * 1j, across).look(image, camera, rim=5))
    if grains is None:
        return
    for shapes in (_bent if bent else _level)(*grains):
        guesses = [
            Square(place, side * right, side * up, across) for right, up in shapes for side, across in kinds
        ]
        tries = sorted((_by_finders(image, camera, guess) for guess in guesses), key=lambda each: -each[0])
        for likeness, square in tries[:2]:
            if likeness > _LEAST_FINDERS and (fit := fitted(image, camera, square)):
                yield fit
                # With a finder pattern covered, the code may lie another way round.
                others = (fitted(image, camera, fit.square.turned(quarters)) for quarters in (1, 2, 3))
                yield from sorted(filter(None, others), key=lambda other: -other.likeness)
        if tries[0][0] < _NEAR_MISS:
            return


def _level(right: complex, up: complex) -> list[list[Shape]]:
    mean = (right - 1j * up) / abs(right - 1j * up)
    return [[(way, 1j * way)] for way in mean * np.exp(1j * np.radians([0, 10, -10]))]


def _bent(right: complex, up: complex) -> list[list[Shape]]:
    """The side at the hinge keeps its length, and it may be either."""
    sine = (up / right).imag
    return [
        [shape for height in _HEIGHTS for shape in ((right, up * height / sine), (right * height / sine, up))]
    ]


def _grains(patch: Singles) -> Shape | None:
    """The two directions in which the modules' edges run, or None if they are few or run all ways."""
    slopes = (cv2.Scharr(patch, -1, 1, 0) - 1j * cv2.Scharr(patch, -1, 0, 1)).ravel()
    steepness = np.abs(slopes)
    if steepness.sum() ** 2 <= _LEAST_EDGES * steepness.size * (steepness @ steepness):
        return None
    degrees = np.round(np.angle(slopes, deg=True) + 90).astype(int) % 180
    energy = np.bincount(degrees, steepness**2, 180) @ _round_the_circle()
    first = int(energy.argmax())
    second = first + 55 + int(np.roll(energy, -first)[55:126].argmax())
    if energy[first] + energy[second % 180] <= _LEAST_GRAIN * energy.mean():
        return None
    right, up = np.exp(1j * np.radians([first, second])).tolist()
    return right, up


@cache
def _round_the_circle() -> Floats:
    """(180, 180): it smooths a count by degrees."""
    apart = (np.arange(180) - np.arange(180)[:, None] + 90) % 180 - 90
    return np.asarray(np.exp(-0.5 * np.minimum(np.abs(apart) / 6, 6) ** 2))


@cache
def _finder() -> Singles:
    return np.asarray(
        cv2.GaussianBlur(FINDER.repeat(_FINE, 0).repeat(_FINE, 1), (0, 0), 0.35 * _FINE), np.float32
    )


def _by_finders(image: Pixels, camera: Camera, guess: Square) -> tuple[float, Square]:
    slack = round(_SLACK * guess.across)
    patch = guess.look(image, camera, rim=1 + slack)
    likeness = cv2.matchTemplate(patch, _finder(), cv2.TM_CCOEFF_NORMED)
    # A sample's leeway, for a side that is a few per cent from the guess.
    likeness = (likeness + cv2.dilate(likeness, np.ones((3, 3), np.uint8))) / 2
    apart = (guess.across - 7) * _FINE
    near, far = slice(None, -apart), slice(apart, None)
    corners = np.stack([likeness[far, far], likeness[near, far], likeness[near, near], likeness[far, near]])
    _, best, _, (column, row) = cv2.minMaxLoc((corners.sum(0) - corners.min(0)) / 3)
    shift = ((column / _FINE - slack) * guess.right + (slack - row / _FINE) * guess.up) / guess.across
    # The corner without a finder pattern is the bottom right.
    return best, replace(guess, centre=guess.centre + shift).turned(int(corners[:, row, column].argmin()))


@cache
def _model(across: int) -> tuple[NDArray[np.bool_], Floats]:
    """Where to look, and there: the shared modules, 1, the margin, and the change with each of the steps."""
    fixed = fixed_modules(across).repeat(_FINE, 0).repeat(_FINE, 1)
    soft = cv2.GaussianBlur(fixed, (0, 0), 0.4 * _FINE, borderType=cv2.BORDER_REPLICATE)
    down, along = np.gradient(soft)
    known = cv2.erode(np.abs(fixed), np.ones((3, 3), np.uint8)) > 0
    steps = (np.arange(len(fixed)) - (len(fixed) - 1) / 2) / _FINE
    x, y = (each[known] / across for each in np.meshgrid(steps, -steps))
    rightward, upward = -along[known] * _FINE * across, down[known] * _FINE * across
    moves = [place * way for place in (1, x, y) for way in (rightward, upward)]
    # The margin has a level of its own, as it may have been cut off.
    rim = np.pad(np.zeros((across * _FINE,) * 2, np.float32), _FINE, constant_values=1)
    margin = cv2.GaussianBlur(rim, (0, 0), 0.4 * _FINE, borderType=cv2.BORDER_REPLICATE)
    return known, np.column_stack([soft[known], np.ones(len(x)), margin[known], *moves])


def fitted(image: Pixels, camera: Camera, square: Square) -> Fit | None:
    """The square moved onto the code, by least squares that discount whatever covers a part of it."""
    known, terms = _model(square.across)
    weights = np.ones(len(terms))
    for _ in range(10):
        seen = square.look(image, camera, rim=1)[known]
        weighted = terms.T * weights
        inverse = np.linalg.inv(weighted @ terms + 1e-6 * np.eye(terms.shape[1]))
        contrast, _, margin, *change = answer = inverse @ (weighted @ seen)
        if contrast < 1e-3:
            return None
        misses = (seen - terms @ answer) / contrast
        weights = 1 / (1 + (misses / 0.6) ** 2)
        steps = np.array(change) / contrast
        square = square.stepped(steps)
        if np.abs(steps).max() * square.across < 0.03:
            break
    likeness = float(correlation(seen - margin * terms[:, 2], terms[:, 0].astype(np.float32)))
    # Neighbouring samples share their pixels, so there are fewer independent ones than it seems.
    variance = _FINE**2 * (weights @ misses**2) / weights.sum()
    return Fit(square, likeness, variance * inverse[3:, 3:]) if likeness > _LEAST_FIT else None
