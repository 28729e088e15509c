"""Finds the round base of the miniature that a finger has pointed at, in one picture."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Board, Floats
from tableumpire.board.inputs.fields import MM_PER_INCH, Point
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.sampling import Singles, sample
from tableumpire.vision.readings import Image

USUAL_BASES_MM = (25.0, 32.0, 40.0, 50.0, 60.0)
# The patch has this many cells to the smallest base's radius, so a large base costs no more.
_CELLS = 16
_FINGER_INCHES = 0.25
# A rim has an outer and an inner edge, about this far in on average.
_RIM_IN_MM = 0.4
# Of an edge's direction. Each one more narrows the directions that count as along the rim.
_HARMONICS = (2, 4, 6)
# A whole sharp rim scores about 0.6, and bare ground under 0.1.
_LEAST_SCORE = 0.14


class Base(NamedTuple):
    x: float
    y: float
    radius: float


def find_base(
    image: Image,
    camera: Camera,
    board: Board,
    tap: Point,
    sizes_mm: Sequence[float] = USUAL_BASES_MM,
    height: float = 1.25,
) -> Base | None:
    """`tap` is where it appears on the ground, and may be anywhere on a figure that is `height` tall."""
    radii = np.divide(sizes_mm, 2 * MM_PER_INCH)
    cell = radii.min() / _CELLS
    # A figure appears to lean away from the camera, from its base to its head.
    drop = max(camera.position[2] - board.ground_height(*tap), 2 * height)
    lean = (tap - camera.position[:2]) * height / drop
    lean *= min(1, 6 * radii.min() / max(np.hypot(*lean), 1e-9))
    half = int((2 * radii.max() + _FINGER_INCHES + np.hypot(*lean) / 2) / cell) + 5
    offsets = np.stack(np.meshgrid(*[np.arange(-half, half + 1) * cell] * 2), -1) - lean / 2
    directions = _edge_directions(_patch(image, camera, board, tap + offsets))

    along = np.clip(-offsets @ lean / max(lean @ lean, 1e-9), 0, 1)
    misses = np.linalg.norm(offsets + along[..., None] * lean, axis=-1)
    best, found = 0.0, None
    for radius in radii:
        rim = round((radius - _RIM_IN_MM / MM_PER_INCH) / cell, 2)
        score = _rim_score(directions, rim)
        # A figure narrows towards its head, so in a crowd the one that is tapped most squarely wins.
        aimed = np.exp(-0.5 * (misses / (radius * (1 - along / 2) + _FINGER_INCHES)) ** 2)
        is_peak = score >= cv2.dilate(score, np.ones((5, 5), np.uint8))
        for row, column in np.argwhere(is_peak & (score > _LEAST_SCORE) & (misses < radius + _FINGER_INCHES)):
            roundness = score[row, column] - _squareness(directions, rim, row, column)
            if roundness > _LEAST_SCORE and roundness * aimed[row, column] > best:
                best = roundness * aimed[row, column]
                x, y = tap + offsets[row, column] + cell * _between_cells(score, row, column)
                found = Base(float(x), float(y), float(radius))
    return found if found and board.table.holds(found.x, found.y) else None


def _patch(image: Image, camera: Camera, board: Board, points: Floats) -> Singles:
    """The ground at (n, n, 2) points, from above, in Lab. Sampled finely, as a phone's pixels are small."""
    z = board.ground_heights(points[..., 0], points[..., 1])
    pixels = camera.pixel_from_table(np.dstack([points, z])).astype(np.float32)
    fine = sample(image, np.asarray(cv2.resize(pixels, None, fx=3, fy=3), np.float32))
    patch = cv2.resize(fine, z.shape, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.cvtColor(patch, cv2.COLOR_BGR2Lab), np.float32)


def _edge_directions(patch: Singles) -> list[NDArray[np.complex64]]:
    """For each harmonic. An edge counts by standing out from the ground's own grain, not by its contrast."""
    smooth = cv2.GaussianBlur(patch, (0, 0), 0.7)
    gradients = cv2.Scharr(smooth, -1, 1, 0) / 32 + 1j * cv2.Scharr(smooth, -1, 0, 1) / 32
    # Squaring doubles the angle, so that dark on light and light on dark agree, in every channel.
    doubled = (gradients**2).sum(-1)
    energy = np.abs(doubled)
    weight = energy / (energy + 4 * np.median(energy) + 1)
    return [(weight * np.exp(0.5j * k * np.angle(doubled))).astype(np.complex64) for k in _HARMONICS]


@lru_cache(maxsize=32)
def _rings(radius: float) -> list[NDArray[np.complex64]]:
    reach = np.arange(-int(radius) - 3, int(radius) + 4)
    places = reach + 1j * reach[:, None]
    ring = np.exp(-0.5 * ((np.abs(places) - radius) / 0.8) ** 2)
    return [(ring / ring.sum() * np.exp(1j * k * np.angle(places))).astype(np.complex64) for k in _HARMONICS]


def _rim_score(directions: list[NDArray[np.complex64]], radius: float) -> Singles:
    """For each centre, how much of that circle has an edge along it. Grain and straight edges cancel."""
    parts = [
        cv2.filter2D(part(edges).copy(), -1, part(ring).copy(), borderType=cv2.BORDER_CONSTANT)
        for edges, ring in zip(directions, _rings(radius), strict=True)
        for part in (np.real, np.imag)
    ]
    return np.asarray(np.sum(parts, 0) / len(_HARMONICS), np.float32)


def _squareness(directions: list[NDArray[np.complex64]], radius: float, row: int, column: int) -> float:
    """The part of a score that comes from four places a right angle apart, as round a die or a tag."""
    rings = _rings(radius)
    reach = len(rings[0]) // 2
    around = np.s_[row - reach : row + reach + 1, column - reach : column + reach + 1]
    along = sum((edges[around] * ring.conj()).real for edges, ring in zip(directions, rings, strict=True))
    return float(abs((along * np.exp(2j * np.angle(rings[0]))).sum())) / len(_HARMONICS)


def _between_cells(score: Singles, row: int, column: int) -> Floats:
    """The top of a parabola through a peak and its neighbours, as x and y from the peak."""
    lines = np.array([score[row, column - 1 : column + 2], score[row - 1 : row + 2, column]], float)
    return np.asarray((lines[:, 0] - lines[:, 2]) / np.minimum(2 * lines @ (1, -2, 1), -1e-9))
