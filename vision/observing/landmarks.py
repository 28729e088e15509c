"""Sharp corners all over the table. They tell on every frame whether the camera has moved, and where to."""

import math
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Board, Floats
from tableumpire.calibration.camera import UNKNOWNS, Camera
from tableumpire.calibration.sampling import Singles, grey, sample
from tableumpire.vision.readings import Image

# The best of each square of a grid come first, or they would crowd on the anchor cards and go with them.
_ACROSS, _MOST = 8, 64
_FEWEST = 6
# Corners are noise below this share of the strongest, or this many times the usual.
_FAINTEST, _NOISE = 0.001, 8
_REACH = 4
# A swaying boom moves the picture by up to this much between two frames.
_SWAY_PX = 12
_GRID, _WIDE_GRID = (
    np.add.outer(1j * steps, steps).ravel().astype(np.complex64)
    for steps in (np.arange(-reach, reach + 1) for reach in (_REACH, _REACH + _SWAY_PX))
)
_SIDE, _WIDE_SIDE = 2 * _REACH + 1, 2 * (_REACH + _SWAY_PX) + 1
# A patch is still its landmark when a shift and a change of light explain this share of it.
_LEAST_FIT = 0.8
_LONGEST_STEP_PX = 1.2
# Corners are sought in a picture about this wide.
_SEARCH_PX = 960
# Landmarks in one corner cannot tell a slide from a turn.
_DAMPING = np.diag([0, 0, 0, 1, 1, 1]) + 1e-9 * np.eye(6)


class Check(NamedTuple):
    found: int  # landmarks about where they should be
    drift: float  # inches: how far they typically are from there
    contrast: float  # as a share of what it was: blur lowers it, but exposure does not
    pixels: Floats  # (n, 2) where each is; not a number for those not found


class Landmarks:
    def __init__(self, image: Image, camera: Camera, board: Board) -> None:
        self._shrink = max(1, round(max(camera.size) / _SEARCH_PX))
        # A green mat may be as bright as the wood round it.
        self._key_colours = self._shrunk(image)
        self._key: cv2.typing.MatLike = grey(self._key_colours)
        self._key_px = self._corners(camera, board)
        self._key_camera = camera
        self._points = _on_the_ground(self._key_px, camera, board)
        # At 4K a patch takes every other pixel, and so shows as much of the table.
        self._stride = max(1, self._shrink // 2)
        self._pixels = self._key_px
        self._per_inch = float(camera.lens.matrix[0, 0] / max(camera.position[2], 1.0))
        if self.are_enough:
            steps = ((0, 0), (0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5))
            (middle, self._light), (right, _), (left, _), (down, _), (up, _) = (
                self._patches(image, self._pixels + np.multiply(step, self._stride)) for step in steps
            )
            # A shifted patch is nearly a sum of the patch and its two slopes.
            self._basis = np.stack([middle, left - right, up - down], 1)
            self._solver = np.linalg.pinv(self._basis.transpose(0, 2, 1))

    @property
    def are_enough(self) -> bool:
        return len(self._points) >= _FEWEST

    def aim(self, camera: Camera) -> None:
        self._pixels = camera.pixel_from_table(self._points)

    def check(self, image: Image) -> Check:
        return self._check_at(image, self._pixels)

    def check_further(self, image: Image) -> Check:
        """At the one shift of the whole picture that suits the landmarks best."""
        some = slice(None, None, max(1, len(self._pixels) // 16))
        wide = self._round(image, self._pixels[some], _WIDE_GRID).reshape(-1, _WIDE_SIDE, _WIDE_SIDE)
        votes = sum(
            np.maximum(cv2.matchTemplate(area, patch.reshape(_SIDE, _SIDE), cv2.TM_CCOEFF_NORMED), 0) ** 4
            for area, patch in zip(wide, self._basis[some, 0], strict=True)
        )
        shift = np.array(cv2.minMaxLoc(np.asarray(votes))[3]) - _SWAY_PX
        return self._check_at(image, self._pixels + shift * self._stride)

    def _check_at(self, image: Image, expected: Floats) -> Check:
        patches, light = self._patches(image, expected)
        parts = (self._solver @ patches[..., None])[..., 0]
        explained = ((parts[:, None] @ self._basis)[:, 0] * patches).sum(1)
        shifts = parts[:, 1:] / np.maximum(parts[:, :1], 1e-3)
        lengths = np.hypot(*shifts.T)
        found = (explained > _LEAST_FIT * (patches**2).sum(1) + 1) & (lengths < _LONGEST_STEP_PX)
        pixels = np.where(found[:, None], expected + shifts * self._stride, np.nan)
        if not (count := int(found.sum())):
            return Check(0, math.inf, 0.0, pixels)
        contrasts = parts[:, 0] * self._light / light
        drift, contrast = np.sort([lengths[found], contrasts[found]])[:, count // 2].tolist()
        return Check(count, drift * self._stride / self._per_inch, contrast, pixels)

    def fitted(self, camera: Camera, pixels: Floats) -> Camera | None:
        """The camera, moved so that the landmarks fall on those pixels. Some may have moved themselves."""
        found = np.isfinite(pixels[:, 0])
        points, pixels = self._points[found], pixels[found]
        if len(points) < _FEWEST:
            return None
        weights = np.ones(len(points))
        for _ in range(3):
            predicted, _, by_unknown = camera.slopes(points)
            jacobian, offsets = by_unknown[..., :6], pixels - predicted
            for _ in range(4):
                weighed = (jacobian * weights[:, None, None]).reshape(-1, 6)
                step = np.linalg.solve(
                    weighed.T @ weighed + _DAMPING, weighed.T @ (offsets.T * weights).T.ravel()
                )
                residuals = np.hypot(*(offsets - jacobian @ step).T)
                typical = float(np.sort(residuals)[len(points) // 2])
                weights = 1 / (1 + (residuals / (2 * typical + 0.02)) ** 2)
            camera = replace(camera.nudged(np.pad(step, (0, UNKNOWNS - 6))), lens=camera.lens)
            if np.abs(jacobian @ step).max() < _SWAY_PX:
                break  # so short a step is as good as straight
        return camera if typical < self._stride else None

    def followed(self, image: Image, camera: Camera) -> Camera | None:
        """The camera after a knock, by optical flow from the picture in which the landmarks were chosen."""
        small = self._small(image)
        small = cv2.convertScaleAbs(small, alpha=cv2.mean(self._key)[0] / max(cv2.mean(small)[0], 1.0))
        start = ((self._key_px + 0.5) / self._shrink - 0.5).astype(np.float32)
        end, followed, _ = cv2.calcOpticalFlowPyrLK(self._key, small, start, start.copy(), maxLevel=4)
        agree = cv2.findHomography(start, end, cv2.RANSAC, 2.0)[1]
        if agree is None or (kept := np.logical_and(agree, followed)).sum() < _FEWEST:
            return None
        return self.fitted(camera, np.where(kept, (end + 0.5) * self._shrink - 0.5, np.nan))

    def is_blurred(self, image: Image) -> bool:
        """Against the picture in which the landmarks were chosen, as it is while the camera still swings."""
        return _crispness(self._small(image)) < 0.85 * _crispness(self._key)

    def outlines_agree(self, image: Image, camera: Camera) -> bool:
        """Whether edges, such as the mat's, are still where that camera had them when there were corners."""
        shift = (
            camera.pixel_from_table(self._points) - self._key_camera.pixel_from_table(self._points)
        ).mean(0)
        back = np.column_stack([np.eye(2), -shift / self._shrink])
        small = cv2.warpAffine(
            self._shrunk(image), back, self._key.shape[::-1], borderMode=cv2.BORDER_REPLICATE
        )
        # Across and down apart, as an edge does not show a slide along itself.
        for axis, step in (((1, 0), 3), ((0, 1), small[0].size)):
            then, now = (cv2.Sobel(each, cv2.CV_16S, *axis) for each in (self._key_colours, small))
            least = max(16, round(_NOISE * float(np.median(np.abs(now[::8, ::8])))))
            clear = np.flatnonzero(np.abs(now) > least)
            # Much has come or gone since. What is left must fit better here than a pixel to either side.
            left, here, right = (
                np.count_nonzero(np.abs(then.take(clear + aside, mode="wrap") / now.take(clear) - 1) < 0.25)
                for aside in (-step, 0, step)
            )
            if here < max(len(small), 1.3 * left, 1.3 * right):
                return False
        return True

    def _small(self, image: Image) -> cv2.typing.MatLike:
        return grey(self._shrunk(image))

    def _shrunk(self, image: Image) -> Image:
        height, width = (side // self._shrink for side in image.shape[:2])
        whole = image[: height * self._shrink, : width * self._shrink]
        return np.asarray(cv2.resize(whole, (width, height)), np.uint8)

    def _corners(self, camera: Camera, board: Board) -> Floats:
        width, depth = board.table.width, board.table.depth
        outline = camera.pixel_from_table([(0, 0, 0), (width, 0, 0), (width, depth, 0), (0, depth, 0)])
        hull = np.nan_to_num(outline / self._shrink).clip(-1e4, 1e4).astype(np.int32)
        table = cv2.fillConvexPoly(np.zeros_like(self._key), hull, (255,))
        # With its own corners, which may be all that a plain mat has.
        cv2.polylines(table, [hull], True, (255,), 2 * _REACH)
        x, y, across, down = cv2.boundingRect(table)
        if min(across, down) < 2 * _ACROSS:
            return np.zeros((0, 2))
        window = slice(y, y + down), slice(x, x + across)
        strength = cv2.cornerMinEigenVal(self._key[window], 3) * (table[window] > 0)
        faintest = max(_FAINTEST * strength.max(), _NOISE * float(np.median(strength[::4, ::4])))
        rows, columns = np.nonzero(
            (strength >= cv2.dilate(strength, np.ones((7, 7)))) & (strength > faintest)
        )
        order = np.argsort(-strength[rows, columns])
        rows, columns = rows[order], columns[order]
        squares = rows * _ACROSS // down * _ACROSS + columns * _ACROSS // across
        grouped = np.argsort(squares, kind="stable")
        rank = np.empty(len(squares), np.intp)
        rank[grouped] = np.arange(len(squares)) - np.searchsorted(squares[grouped], squares[grouped])
        corners = np.column_stack([x + columns, y + rows])[np.argsort(rank, kind="stable")[:_MOST]]
        return np.asarray((corners + 0.5) * self._shrink - 0.5)

    def _patches(self, image: Image, pixels: Floats) -> tuple[Singles, Singles]:
        """Each less its mean, and the means."""
        patches = self._round(image, pixels, _GRID)
        means = patches.mean(1)
        return patches - means[:, None], means + 1

    def _round(self, image: Image, pixels: Floats, grid: NDArray[np.complex64]) -> Singles:
        # As complex numbers, which numpy adds far faster than pairs.
        places = np.ascontiguousarray(pixels, np.float32).view(np.complex64) + grid * self._stride
        return grey(sample(image, places.view(np.float32))).astype(np.float32)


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
