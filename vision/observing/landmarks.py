"""Sharp corners all over the table. They tell on every frame whether the camera has moved, and where to."""

import math
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from tableumpire.board.ground import Board, Floats
from tableumpire.calibration.camera import UNKNOWNS, Camera
from tableumpire.calibration.sampling import Singles, grey, sample
from tableumpire.vision.readings import Image

# One is chosen in each square of a grid, or they would crowd on the anchor cards and be covered with them.
_ACROSS = 8
FEWEST = 8
# Of the strongest corner. Fainter ones are noise.
_FAINTEST = 0.001
_REACH = 4
_GRID = np.stack(np.meshgrid(*[np.arange(-_REACH, _REACH + 1, dtype=np.float32)] * 2), -1).reshape(-1, 2)
# A patch is still its landmark when a shift and a change of light explain this share of it.
_LEAST_FIT = 0.8
_LONGEST_STEP_PX = 1.2
# Corners are sought in a picture about this wide.
_SEARCH_PX = 960


class Check(NamedTuple):
    found: int  # landmarks about where they should be
    drift: float  # inches: how far they typically are from there
    contrast: float  # as a share of what it was: blur lowers it, and so does dim light
    pixels: Floats  # (n, 2) where each is; not a number for those not found


class Landmarks:
    def __init__(self, image: Image, camera: Camera, board: Board) -> None:
        self._shrink = max(1, round(max(camera.size) / _SEARCH_PX))
        self._key = self._small(image)
        self._key_px = self._corners(camera, board)
        self._points = _on_the_ground(self._key_px, camera, board)
        # At 4K a patch takes every other pixel, and so shows as much of the table.
        self._stride = max(1, self._shrink // 2)
        self._pixels = self._key_px
        self._per_inch = float(camera.lens.matrix[0, 0] / max(camera.position[2], 1.0))
        if self.are_enough:
            steps = ((0, 0), (0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5))
            middle, right, left, down, up = (
                self._patches(image, self._pixels + np.multiply(step, self._stride)) for step in steps
            )
            # A shifted patch is nearly a sum of the patch and its two slopes.
            self._basis = np.stack([middle, left - right, up - down], 1)
            self._solver = np.linalg.pinv(self._basis.transpose(0, 2, 1))

    @property
    def are_enough(self) -> bool:
        return len(self._points) >= FEWEST

    def aim(self, camera: Camera) -> None:
        self._pixels = camera.pixel_from_table(self._points)

    def check(self, image: Image) -> Check:
        patches = self._patches(image, self._pixels)
        parts = (self._solver @ patches[..., None])[..., 0]
        explained = ((parts[:, None] @ self._basis)[:, 0] * patches).sum(1)
        shifts = parts[:, 1:] / np.maximum(parts[:, :1], 1e-3)
        lengths = np.hypot(*shifts.T)
        found = (explained > _LEAST_FIT * (patches**2).sum(1) + 1) & (lengths < _LONGEST_STEP_PX)
        pixels = np.where(found[:, None], self._pixels + shifts * self._stride, np.nan)
        if not (count := int(found.sum())):
            return Check(0, math.inf, 0.0, pixels)
        drift, contrast = np.sort([lengths[found], parts[found, 0]])[:, count // 2].tolist()
        return Check(count, drift * self._stride / self._per_inch, contrast, pixels)

    def fitted(self, camera: Camera, pixels: Floats) -> Camera | None:
        """The camera, moved so that the landmarks fall on those pixels. Some may have moved themselves."""
        found = np.isfinite(pixels[:, 0])
        points, pixels = self._points[found], pixels[found]
        if len(points) < FEWEST:
            return None
        weights = np.ones(len(points))
        for _ in range(6):
            predicted, _, by_unknown = camera.slopes(points)
            slopes = (by_unknown[..., :6] * weights[:, None, None]).reshape(-1, 6)
            # A little damping: landmarks in one corner cannot tell a slide from a turn.
            damped = slopes.T @ slopes + np.diag([0, 0, 0, 1, 1, 1]) + 1e-9 * np.eye(6)
            step = np.linalg.solve(damped, slopes.T @ ((pixels - predicted) * weights[:, None]).ravel())
            camera = replace(camera.nudged(np.pad(step, (0, UNKNOWNS - 6))), lens=camera.lens)
            misses = np.hypot(*(pixels - predicted - by_unknown[..., :6] @ step).T)
            weights = 1 / (1 + (misses / (2 * np.median(misses) + 0.02)) ** 2)
        return camera if np.median(misses) < self._stride else None

    def followed(self, image: Image, camera: Camera) -> Camera | None:
        """The camera after a knock, by optical flow from the picture in which the landmarks were chosen."""
        small = self._small(image)
        small = cv2.convertScaleAbs(small, alpha=cv2.mean(self._key)[0] / max(cv2.mean(small)[0], 1.0))
        start = ((self._key_px + 0.5) / self._shrink - 0.5).astype(np.float32)
        end, followed, _ = cv2.calcOpticalFlowPyrLK(self._key, small, start, start.copy(), maxLevel=4)
        agree = cv2.findHomography(start, end, cv2.RANSAC, 2.0)[1]
        if agree is None or (kept := np.logical_and(agree, followed)).sum() < FEWEST:
            return None
        return self.fitted(camera, np.where(kept, (end + 0.5) * self._shrink - 0.5, np.nan))

    def is_blurred(self, image: Image) -> bool:
        """Against the picture in which the landmarks were chosen, as it is while the camera still swings."""
        return _crispness(self._small(image)) < 0.85 * _crispness(self._key)

    def _small(self, image: Image) -> cv2.typing.MatLike:
        height, width = (side // self._shrink for side in image.shape[:2])
        whole = image[: height * self._shrink, : width * self._shrink]
        return grey(np.asarray(cv2.resize(whole, (width, height)), np.uint8))

    def _corners(self, camera: Camera, board: Board) -> Floats:
        width, depth = board.table.width, board.table.depth
        outline = camera.pixel_from_table([(0, 0, 0), (width, 0, 0), (width, depth, 0), (0, depth, 0)])
        hull = np.nan_to_num(outline / self._shrink).clip(-1e4, 1e4).astype(np.int32)
        table = cv2.fillConvexPoly(np.zeros_like(self._key), hull, (255,))
        x, y, across, down = cv2.boundingRect(table)
        if min(across, down) < 2 * _ACROSS:
            return np.zeros((0, 2))
        window = slice(y, y + down), slice(x, x + across)
        strength = cv2.cornerMinEigenVal(self._key[window], 3) * (table[window] > 0)
        high, wide = down // _ACROSS, across // _ACROSS
        grid = strength[: high * _ACROSS, : wide * _ACROSS].reshape(_ACROSS, high, _ACROSS, wide)
        squares = grid.transpose(0, 2, 1, 3).reshape(_ACROSS**2, -1)
        (row, column), (dy, dx) = divmod(np.arange(_ACROSS**2), _ACROSS), divmod(squares.argmax(1), wide)
        corners = np.column_stack([x + column * wide + dx, y + row * high + dy])
        return np.asarray((corners[squares.max(1) > _FAINTEST * strength.max()] + 0.5) * self._shrink - 0.5)

    def _patches(self, image: Image, pixels: Floats) -> Singles:
        patches = grey(sample(image, pixels.astype(np.float32)[:, None] + _GRID * self._stride)).astype(
            np.float32
        )
        return np.asarray(patches - patches.mean(1, keepdims=True))


def _crispness(small: cv2.typing.MatLike) -> float:
    """Short steps in brightness as a share of long ones, the way that blur is worst. Contrast cancels."""
    down = cv2.norm(small[1:], small[:-1]) / max(cv2.norm(small[4:], small[:-4]), 1.0)
    across = cv2.norm(small[:, 1:], small[:, :-1]) / max(cv2.norm(small[:, 4:], small[:, :-4]), 1.0)
    return min(down, across)


def _on_the_ground(pixels: Floats, camera: Camera, board: Board) -> Floats:
    """Where each ray meets the highest ground in its way. One on a figure or a tree is a little off."""
    points = camera.table_from_pixel(pixels)
    for level in board.levels()[1:]:
        raised = camera.table_from_pixel(pixels, level)
        on_top = board.ground_heights(raised[:, 0], raised[:, 1]) >= level
        points[on_top] = raised[on_top]
    return points
