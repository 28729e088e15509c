"""Explaining one changed patch of the table: where a base has come, and where one has gone.

A figure is a rim of its base's size with a body above it, which leans away from the camera. Each edge of
the change belongs to the picture that is the sharper there, so one difference tells arrivals from departures.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from statistics import median
from typing import Literal, NamedTuple

import cv2
import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.figures.looks import look_of
from tableumpire.vision.figures.plate import Patch
from tableumpire.vision.figures.rims import Complexes, Edges, edges_of, rim_scores, squareness

When = Literal["before", "now"]

# Bases are bevelled, and seldom measured. A smaller circle pays for it, or any helmet would do.
_SIZES, _SIZE_COSTS = (0.8, 0.9, 1.0), np.array([0.16, 0.06, 0.0], np.float32)[:, None, None]
_BODY_SHARE = 0.3
# The edges of a round thing line up this much by chance. Any more counts against it, as tags and dice do.
_SQUARE = 0.2
# A place is e times less likely for each step of this in its strength.
_LIKELIHOOD_STEP = 0.025
_UP_THE_BODY = (0.1, 0.4, 0.7)
# A change of brightness alone may be a shadow, and counts for this share at most.
_SHADE = 0.75
_FULL_CHANGE = np.array([14.0, 8.0, 10.0], np.float32)


class Base(NamedTuple):
    """On the table's plane, where a raised one looks further from the camera than it is."""

    point: Floats
    rim: float  # about the share of it that shows
    body: float  # the share of the figure's outline that has changed
    spread: float = 0.0  # inches: how far from `point` the places that fit as well typically lie

    @property
    def strength(self) -> float:
        return self.rim + _BODY_SHARE * self.body


class Change:
    def __init__(self, patch: Patch, eye: Floats, heights: Sequence[float]) -> None:
        """`heights` are those of the figures in play."""
        self._patch = patch
        middle = patch.point(np.array(patch.now.shape[1::-1]) / 2)
        lean = (middle - eye[:2]) / eye[2] * patch.per_inch
        self._lean_px, self._tallest_px = lean * median(heights), lean * max(heights)
        self._rims: dict[tuple[When, bool, float], Singles] = {}
        self._own: dict[When, Complexes] = {}

    def bases(self, when: When, radius: float, least: float, most: int = 4) -> list[Base]:
        """Those that are in that picture and not in the other, the clearest first."""
        rims, found = self._rim(when, radius), []
        square = squareness(self._own_edges(when), 2 * round(1.15 * radius * self._patch.per_inch) + 1)
        rims = rims - np.maximum(square - _SQUARE, 0)
        strengths = rims + _BODY_SHARE * self._body
        for _ in range(most):
            _, strength, _, (x, y) = cv2.minMaxLoc(strengths)
            if strength < least:
                break
            reach = round(radius * self._patch.per_inch)
            middle, spread = _middle_of(strengths, x, y, reach)
            point, base = self._patch.point(middle), self._base(rims, x, y)
            found.append(base._replace(point=point, spread=spread / self._patch.per_inch))
            # His head is round too.
            head = np.round(np.add((x, y), self._tallest_px)).astype(int)
            cv2.circle(strengths, (x, y), reach, (-1,), -1)
            cv2.line(strengths, (x, y), head.tolist(), (-1,), round(1.4 * reach))
        return found

    def base_near(self, when: When, radius: float, ends: Floats, reach: float, changed: bool = True) -> Base:
        """The best within reach of the line between two points. Unless `changed`, by that picture alone."""
        rims = self._rim(when, radius, changed)
        start, end = np.round(self._patch.pixel(ends)).astype(int).tolist()
        near = cv2.line(
            np.zeros(rims.shape, np.uint8), start, end, (1,), 2 * math.ceil(reach * self._patch.per_inch)
        )
        x, y = cv2.minMaxLoc(rims + _BODY_SHARE * self._body if changed else rims, near)[3]
        return self._base(rims, x, y) if x >= 0 else Base(ends[0], 0.0, 0.0)

    def look(self, when: When, point: Floats, radius: float) -> Singles:
        """The colours of the figure there, as far as it is what changed."""
        weights = self._changed * self._outline(point, 0.75 * radius)
        return look_of(getattr(self._patch, when)[weights > 0], weights[weights > 0])

    def resemblance(self, point: Floats, radius: float) -> float:
        """How well the two pictures correlate over the figure there and his outline, whatever the light."""
        within = self._outline(point, 1.3 * radius) > 0
        then, now = (each[within] - each[within].mean(0) for each in (self._patch.before, self._patch.now))
        return float(np.vdot(then, now) / (np.linalg.norm(then) * np.linalg.norm(now) + 1))

    def surrounds(self, point: Floats, radius: float) -> float:
        """The share that has changed of a ring round the figure there."""
        ring = self._outline(point, 1.6 * radius) > self._outline(point, 1.25 * radius)
        return float(self._changed[ring].mean()) if ring.any() else 0.0

    def colours_at(self, point: Floats, radius: float) -> tuple[Singles, Singles]:
        """(n, 3) each: tones of the base's place now, and of the ground round it before."""
        spot = self._outline(point, radius, leaning=False) > 0
        ring = self._outline(point, 2 * radius) > self._outline(point, 1.2 * radius)
        return self._patch.now[spot][::7], self._patch.before[ring][::7]

    def _own_edges(self, when: When) -> Complexes:
        if when not in self._own:
            share = self._newness if when == "now" else 1 - self._newness
            self._own[when] = self._difference.directions * share
        return self._own[when]

    def _outline(self, point: Floats, radius: float, leaning: bool = True) -> cv2.typing.MatLike:
        foot = self._patch.pixel(point)
        ends = np.round([foot, foot + _UP_THE_BODY[-1] * leaning * self._lean_px]).astype(int).tolist()
        blank = np.zeros(self._patch.now.shape[:2], np.uint8)
        return cv2.line(blank, ends[0], ends[1], (1,), round(2 * radius * self._patch.per_inch))

    def _base(self, rims: Singles, x: int, y: int) -> Base:
        return Base(self._patch.point(np.array([x, y])), float(rims[y, x]), float(self._body[y, x]))

    def _rim(self, when: When, radius: float, changed: bool = True) -> Singles:
        if (key := (when, changed, radius)) not in self._rims:
            directions = self._own_edges(when) if changed else self._edges[when].directions
            radii = tuple(round(2 * size * radius * self._patch.per_inch) / 2 for size in _SIZES)
            lean = complex(*self._lean_px)
            lean /= max(abs(lean), radius * self._patch.per_inch)
            self._rims[key] = (rim_scores(directions, radii, lean) - _SIZE_COSTS).max(0)
        return self._rims[key]

    @cached_property
    def _edges(self) -> dict[When, Edges]:
        return {"before": edges_of(self._patch.before), "now": edges_of(self._patch.now)}

    @cached_property
    def _difference(self) -> Edges:
        return edges_of(self._patch.now - self._patch.before)

    @cached_property
    def _newness(self) -> Singles:
        before, now = (cv2.blur(each.energy, (3, 3)) + 1 for each in self._edges.values())
        return np.asarray((2.5 * now / (now + before) - 0.75).clip(0, 1), np.float32)

    @cached_property
    def _changed(self) -> Singles:
        first, second, third = cv2.split(
            np.abs(cv2.blur(self._patch.now - self._patch.before, (3, 3))) / _FULL_CHANGE
        )
        most = np.maximum(np.maximum(np.minimum(first, _SHADE + 0.5), second), third)
        return np.asarray((most - 0.5).clip(0, 1), np.float32)

    @cached_property
    def _body(self) -> Singles:
        blurred = cv2.GaussianBlur(self._changed, (0, 0), 0.15 * self._patch.per_inch)
        shifts = [np.column_stack([np.eye(2), -up * self._lean_px]) for up in _UP_THE_BODY]
        return np.asarray(np.mean([cv2.warpAffine(blurred, each, blurred.shape[::-1]) for each in shifts], 0))


def _middle_of(strengths: Singles, x: int, y: int, reach: int) -> tuple[Floats, float]:
    """The mean of the likely pixels round a peak, and their spread. A short arc fits many circles."""
    left, top = max(x - reach, 0), max(y - reach, 0)
    near = strengths[top : y + reach + 1, left : x + reach + 1]
    sums = cv2.moments(np.exp(np.maximum((near - strengths[y, x]) / _LIKELIHOOD_STEP, -20)))
    middle = np.array([sums["m10"], sums["m01"]]) / sums["m00"] + (left, top)
    return middle, math.sqrt(max(sums["mu20"] + sums["mu02"], 0) / sums["m00"])
