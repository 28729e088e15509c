"""Places that may hold a tag: a dark square inside a light margin, of a known size, at any angle."""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from board.ground import Floats
from calibration.camera import Camera, ray_from_pixel
from calibration.sampling import Pixels, grey, sample
from vision.tags.spots import SIDE, points_in

Box = tuple[float, float, float, float]  # least x and y, then greatest

# The top-down picture is drawn so that a tag is this many pixels wide, whatever its size.
_SIDE = 12
_REACH = 10
# The map is worked out exactly this many pixels apart. Between, it is straight to a fraction of a pixel.
_COARSE = 16
# Angles tried in a quarter turn. The worst miss moves a corner by under half a cell.
_ANGLES = 8
_ALONG_SIDE = (-4.5, -1.5, 1.5, 4.5)
# A shadow multiplies brightness and a reflection adds to it. On this scale a tag keeps its contrast in both:
# it is logarithmic in the darks, and follows the light itself in the highlights.
_LEVELS = np.round(7 * np.log(np.arange(256) / 6 + 1) + 10 * (np.arange(256) / 255) ** 3).astype(np.uint8)
# Capped, so that one harsh edge cannot pass for four sides, and so that sixteen fit in a byte.
_MOST_STEP = 7
_LEAST_SCORE = 34
# The share of the border and margin that must look right. Covering 40% of a tag spoils about a third.
_LEAST_RIM = 0.62
# No code can be read from fewer.
_LEAST_TAG_PX = 7.0


@dataclass(frozen=True, eq=False)
class Layer:
    """A top-down view of part of the table's plane, scaled for tags that look `side` inches wide."""

    side: float
    origin: Floats  # (2,) inches at the first pixel's centre; rows run along +y
    pixels: NDArray[np.float32]  # (rows, columns, 2): where each lies in the camera's picture
    interpolation: int

    def propose(self, image: Pixels, box: Box | None = None) -> Floats:
        """Spots centred in `box`, or anywhere. Their bearings are known only up to quarter turns."""
        step = self.side / _SIDE
        low, high = np.zeros(2, int), np.array(self.pixels.shape[1::-1])
        if box is not None:
            low = np.clip((box[:2] - self.origin) / step - _REACH - 2, 0, high).astype(int)
            high = np.clip((box[2:] - self.origin) / step + _REACH + 4, 0, high).astype(int)
        if (high - low).min() <= 2 * _REACH + 2:
            return np.zeros((0, 4))
        places = self.pixels[low[1] : high[1], low[0] : high[0]]
        view = grey(sample(image, places, self.interpolation))
        peaks = _peaks(_square_scores(np.asarray(cv2.LUT(view, _LEVELS)).view(np.int8)))
        spots = peaks[_look_like_tags(view, peaks)]
        spots[:, :2] = self.origin + (spots[:, :2] + low) * step
        spots[:, SIDE] = self.side
        return spots


def layer_for(camera: Camera, side: float, box: Box) -> Layer | None:
    """For tags centred in `box`. None if the camera could read none there."""
    readable = _readable_part(camera, side, box)
    if readable is None:
        return None
    step = side / _SIDE
    origin = readable[0] - (_REACH + 2) * step
    counts = np.ceil(((readable[1] - origin) / step + _REACH + 2) / _COARSE).astype(int)
    # One spare knot all round, because `resize` repeats its outermost values.
    xs, ys = (
        at + ((np.arange(-1, n + 1) + 0.5) * _COARSE - 0.5) * step
        for at, n in zip(origin, counts, strict=True)
    )
    knots = camera.pixel_from_table(_grid(xs, ys)).clip(-1e4, 4e4).astype(np.float32)
    pixels = np.asarray(cv2.resize(knots, None, fx=_COARSE, fy=_COARSE), np.float32)
    # Where the picture is twice as fine as the view, the nearest pixel serves, at a third of the cost.
    fine = min(np.linalg.norm(np.diff(knots, axis=axis), axis=-1).min() for axis in (0, 1)) > 2 * _COARSE
    inside = np.ascontiguousarray(pixels[_COARSE:-_COARSE, _COARSE:-_COARSE])
    return Layer(side, origin, inside, cv2.INTER_NEAREST if fine else cv2.INTER_LINEAR)


def _grid(xs: Floats, ys: Floats) -> Floats:
    return np.stack(np.broadcast_arrays(xs, ys[:, None], 0.0), -1)


def _readable_part(camera: Camera, side: float, box: Box) -> Floats | None:
    """(2, 2): the corners of the part of `box` that is in the picture, and near enough."""
    low, high = np.array(box[:2]), np.array(box[2:])
    points = _grid(*np.linspace(low, high, 17).T).reshape(-1, 3)
    pixels, aside, ahead = camera.pixel_from_table(
        points + np.array([[0, 0, 0], [side, 0, 0], [0, side, 0]])[:, None]
    )
    width = np.minimum(np.hypot(*(aside - pixels).T), np.hypot(*(ahead - pixels).T))
    # Far outside the picture a lens model folds back into it, so directions are compared, not pixels.
    local = (points - camera.position) @ camera.camera_from_table.T
    rim = ray_from_pixel(
        camera.lens, [(x * camera.size[0], y * camera.size[1]) for x in (0, 0.5, 1) for y in (0, 0.5, 1)]
    )
    shown = ((local[:, :2] >= rim.min(0) * local[:, 2:]) & (local[:, :2] <= rim.max(0) * local[:, 2:])).all(1)
    good = points[shown & (width >= _LEAST_TAG_PX), :2]
    if not len(good):
        return None
    slack = (high - low) / 8
    return np.array([np.maximum(good.min(0) - slack, low), np.minimum(good.max(0) + slack, high)])


@cache
def _taps() -> list[list[tuple[NDArray[np.int_], NDArray[np.int_]]]]:
    """For each angle and each pair of opposite sides: the step across them, and the places along one."""
    taps = []
    for angle in np.arange(_ANGLES) * np.pi / 2 / _ANGLES:
        pairs = []
        for turn in (angle, angle + np.pi / 2):
            out, along = (
                np.array([math.cos(turn), math.sin(turn)]),
                np.array([-math.sin(turn), math.cos(turn)]),
            )
            across = np.round(2 * out)
            inner = np.round(_SIDE / 2 * out + np.outer(_ALONG_SIDE, along) - across / 2)
            pairs.append((across.astype(int), inner.astype(int)))
        taps.append(pairs)
    return taps


def _square_scores(view: NDArray[np.int8]) -> NDArray[np.int8]:
    """(angles, rows, columns): the steps from dark to light at sixteen places round a square, summed.

    Each term is the whole picture shifted, as one run of bytes, which the processor adds 32 or more at a time.
    """
    stride = np.array([1, view.shape[1]])
    flat, start = view.ravel(), _REACH * int(stride.sum())
    count = flat.size - 2 * start
    scores = np.zeros((_ANGLES, flat.size), np.int8)
    steps: dict[int, NDArray[np.int8]] = {}
    for score, pairs in zip(scores[:, start:-start], _taps(), strict=True):
        for across, inner in pairs:
            shift = int(across @ stride)
            if shift not in steps:
                steps[shift] = (np.roll(flat, -shift) - flat).clip(np.int8(-_MOST_STEP), np.int8(_MOST_STEP))
            for offset in (inner @ stride).tolist():
                score += steps[shift][start + offset :][:count]
                score -= steps[shift][start - offset - shift :][:count]
    return scores.reshape(_ANGLES, *view.shape)


def _peaks(scores: NDArray[np.int8]) -> Floats:
    """Spots, in the view's pixels."""
    best = scores.max(0).view(np.uint8)
    best = np.asarray(cv2.threshold(best, 127, 0, cv2.THRESH_TOZERO_INV)[1])
    best[:, :_REACH] = best[:, -_REACH:] = 0
    highest = np.asarray(cv2.dilate(best, np.ones((7, 7), np.uint8)))
    rows, columns = np.divmod(np.flatnonzero((best == highest) & (best >= _LEAST_SCORE)), best.shape[1])
    places = np.column_stack([columns, rows])
    near = np.arange(-1, 2)
    around = scores[:, rows[:, None, None] + near[:, None], columns[:, None, None] + near].astype(float)
    top = best[rows, columns].astype(float)
    # The mean of the nearly best is finer than the grid.
    weights = np.maximum(around - 0.75 * top[:, None, None], 0)
    weights /= weights.sum((0, 2, 3), keepdims=True)
    shifts = np.column_stack([weights.sum((0, 2)) @ near, weights.sum((0, 3)) @ near])
    angles = np.angle(np.exp(2j * np.pi * np.arange(_ANGLES) / _ANGLES) @ weights.sum((2, 3))) / 4
    return np.column_stack([places + shifts, angles, np.full(len(angles), _SIDE)])


def _look_like_tags(view: Pixels, spots: Floats) -> NDArray[np.bool_]:
    """Most of the margin is one white and most of the border one black, with some of that white inside."""
    if not len(spots):
        return np.zeros(0, bool)
    across = np.arange(-3.5, 4) / 6
    places = np.stack(np.meshgrid(across, across), -1).reshape(-1, 2)
    ring = np.abs(places).max(1) * 6
    values = sample(view, points_in(spots, places)[..., :2]).astype(np.float32)
    margin, border, inside = (
        np.sort(values[:, ring > 3]),
        np.sort(values[:, (ring > 2) & (ring < 3)]),
        values[:, ring < 2],
    )
    black, white = border[:, 8:9], margin[:, 17:18]
    contrast = np.maximum(white - black, 1)
    right = (np.abs(margin - white) < 0.4 * contrast).sum(1) + (np.abs(border - black) < 0.4 * contrast).sum(
        1
    )
    marked = inside.max(1) > (black + 0.4 * contrast)[:, 0]
    return np.asarray(marked & (right >= _LEAST_RIM * (ring > 2).sum()))
