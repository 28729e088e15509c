"""A small top-down picture of the table: what is moving, what is covered, and what needs a closer look.

It is drawn in the table's frame, so it outlasts a knock to the camera, and costs the same at 4K.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from board.ground import Floats
from board.table import Table
from calibration.camera import Camera
from vision.readings import Image

Mask = NDArray[np.uint8]  # 0 or 255
Cells = tuple[NDArray[np.intp], NDArray[np.intp]]  # rows, columns
Window = tuple[slice, slice]

_PER_INCH, _MOST_CELLS = 6.0, 640
# Tall things at the edge lean out over it.
_MARGIN_INCHES = 2.0
# Brightness is kept as a logarithm, 80 levels to a factor of e, and flattened in the noisy dark.
_LEVELS, _DARK = 80.0, 16.0
_CHANGE_LEVELS = 12
CALM_SECONDS = 0.12
# A hand that keeps still is not worth searching at once.
_CALM_COVER_SECONDS = 1.0
# By then a book left lying, or a new patch of sun, is part of the table.
_STALE_COVER_SECONDS = 30.0
_RELEARN_SECONDS = 2.0
# Square inches. An arm comes in over the rim; anything else must be larger than a vehicle or a few trees.
_LEAST_ARM, _LEAST_COVER = 2.0, 18.0
_KNOT = 8
_ALL = slice(None), slice(None)


class Area(NamedTuple):
    """In cells of the overview."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def window(self) -> Window:
        return slice(max(self.top, 0), self.bottom), slice(max(self.left, 0), self.right)

    @property
    def cells(self) -> int:
        return (self.right - self.left) * (self.bottom - self.top)

    def holds(self, cells: Cells) -> NDArray[np.bool_]:
        rows, columns = cells
        return (rows >= self.top) & (rows < self.bottom) & (columns >= self.left) & (columns < self.right)


class Overview:
    def __init__(self, table: Table, camera: Camera, image: Image, seconds: float) -> None:
        sides = table.depth + 2 * _MARGIN_INCHES, table.width + 2 * _MARGIN_INCHES
        self._per_inch = min(_PER_INCH, _MOST_CELLS / max(sides))
        rows, columns = (_KNOT * math.ceil(side * self._per_inch / _KNOT) for side in sides)
        self._shape = rows, columns
        self.aim(camera)
        self._now = self._relearnt = seconds
        self._level = _levels(self._sample(image), np.ones(3))
        self._bare = self._level.copy()  # the table without hands
        self._searched = self._level.copy()  # each place as it was when last searched
        self._tolerance = (_CHANGE_LEVELS,) * 3
        self._fresh = True
        self.cover: Mask = np.zeros(self._shape, np.uint8)
        self.near_cover = self.cover
        # When something last moved at each place, and when it last came to rest looking different.
        self.stirred = np.full(self._shape, -np.inf, np.float32)
        self.altered = self.stirred.copy()

    def aim(self, camera: Camera) -> None:
        self.camera = camera
        # Exact at every eighth cell, with one spare all round because `resize` repeats its outermost values.
        down, across = ((np.arange(-1, n // _KNOT + 1) + 0.5) * _KNOT for n in self._shape)
        knots = self._pixels(np.stack(np.meshgrid(across, down), -1)).astype(np.float32)
        pixels = cv2.resize(knots, None, fx=_KNOT, fy=_KNOT)[_KNOT:-_KNOT, _KNOT:-_KNOT]
        self._maps = cv2.convertMaps(pixels, None, cv2.CV_16SC2)  # type: ignore[call-overload]
        shown = cv2.inRange(pixels, np.zeros(2), np.array(camera.size) - 1.0)
        self._rim = cv2.erode(shown, _square(7), borderValue=(0,)) == 0
        self._probes = np.flatnonzero(shown)[:: max(1, cv2.countNonZero(shown) // 600) | 1]
        self._fresh = True

    def _pixels(self, cells: Floats) -> Floats:
        flat = cells / self._per_inch - _MARGIN_INCHES
        points = np.concatenate([flat, np.zeros_like(flat[..., :1])], -1)
        return np.asarray(np.nan_to_num(self.camera.pixel_from_table(points)).clip(-2e4, 2e4))

    def cells_of(self, points: Floats) -> Cells:
        """Where (n, 3) points show: each hides a spot of the table further from the camera."""
        eye = self.camera.position
        flat = eye[:2] + (points[:, :2] - eye[:2]) * eye[2] / np.maximum(eye[2] - points[:, 2:], 1.0)
        columns, rows = ((flat + _MARGIN_INCHES) * self._per_inch).astype(np.intp).T
        return rows.clip(0, self._shape[0] - 1), columns.clip(0, self._shape[1] - 1)

    def region_px(self, area: Area) -> tuple[int, int, int, int]:
        across, down = np.linspace(area[:2], area[2:], 3).T
        pixels = (
            self._pixels(np.stack(np.meshgrid(across, down), -1)).reshape(-1, 2).clip(0, self.camera.size)
        )
        (left, top), (right, bottom) = np.floor(pixels.min(0)), np.ceil(pixels.max(0))
        return int(left), int(top), int(right), int(bottom)

    def around(self, row: int, column: int, inches: float) -> Area:
        reach = self._cells(inches)
        return Area(column - reach, row - reach, column + reach + 1, row + reach + 1)

    def tiles(self, across: int) -> list[Area]:
        """The whole table in that many rows and columns."""
        ys, xs = (np.linspace(0, side, across + 1).astype(int).tolist() for side in self._shape)
        return [Area(xs[i], ys[j], xs[i + 1], ys[j + 1]) for j in range(across) for i in range(across)]

    def is_calm(self, cells: Cells | Window) -> NDArray[np.bool_]:
        return np.asarray(self.stirred[cells] <= self._now - CALM_SECONDS)

    def is_clear(self, cells: Cells | Window) -> NDArray[np.bool_]:
        """Calm, and with no hand near."""
        return np.asarray(self.is_calm(cells) & (self.near_cover[cells] == 0))

    def is_in_view(self, cells: Cells, areas: list[Area]) -> NDArray[np.bool_]:
        return np.asarray(np.any([area.holds(cells) for area in areas], axis=0) & self.is_clear(cells))

    def update(self, image: Image, seconds: float) -> None:
        small = self._sample(image)
        before, self._level, self._now = self._level, _levels(small, self._gains(small)), seconds
        if self._fresh:
            # The pose has changed, so every edge has shifted a little, and none has moved.
            before, self._searched, self._fresh = self._level, self._level.copy(), False
        step = cv2.absdiff(self._level, before)
        noise = int(np.median(step.reshape(-1, 3)[self._probes]))
        self._tolerance = (max(_CHANGE_LEVELS, 6 * noise),) * 3
        moving = self._beyond_tolerance(step)
        if cv2.countNonZero(moving):
            self.stirred[self._grown(moving, 0.5) > 0] = seconds
        differs = self._beyond_tolerance(cv2.absdiff(self._level, self._bare))
        if cv2.countNonZero(differs) or cv2.countNonZero(self.cover):
            self._find_cover(differs)
            self._learn((differs > 0) & self.is_clear(_ALL), altered=True)
        if seconds - self._relearnt > _RELEARN_SECONDS:
            # Daylight drifts, and not evenly.
            self._relearnt = seconds
            self._learn(self.is_clear(_ALL), altered=False)

    def changed_areas(self) -> list[Area]:
        """Where the picture has come to rest unlike it was when last searched. The smallest come first."""
        differs = self._beyond_tolerance(cv2.absdiff(self._level, self._searched))
        if not cv2.countNonZero(differs):
            return []
        due = self._grown(differs * self._is_searchable(Area(0, 0, *self._shape[::-1])), 0.7)
        outlines = cv2.findContours(due, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        areas = [Area(x, y, x + w, y + h) for x, y, w, h in map(cv2.boundingRect, outlines)]
        return sorted(areas, key=lambda area: area.cells)

    def mark_searched(self, area: Area) -> None:
        window, done = area.window, self._is_searchable(area)
        differs = self._beyond_tolerance(cv2.absdiff(self._level[window], self._searched[window]))
        self._mark_altered(window, (differs > 0) & done & (self.cover[window] == 0))
        np.copyto(self._searched[window], self._level[window], where=done[..., None])

    def _is_searchable(self, area: Area) -> NDArray[np.bool_]:
        stirred, uncovered = self.stirred[area.window], self.near_cover[area.window] == 0
        return np.asarray(
            (stirred <= self._now - CALM_SECONDS) & uncovered | (stirred <= self._now - _CALM_COVER_SECONDS)
        )

    def _learn(self, where: NDArray[np.bool_], altered: bool) -> None:
        if where.any():
            cv2.copyTo(self._level, where.view(np.uint8), self._bare)
            if altered:
                self._mark_altered(_ALL, where)

    def _mark_altered(self, window: Window, where: NDArray[np.bool_]) -> None:
        self.altered[window][self._grown(where.view(np.uint8), 0.3) > 0] = self._now

    def _find_cover(self, differs: Mask) -> None:
        # Closing mends a hand where it matches the mat. Opening then drops whatever is as thin as a figure.
        solid = cv2.morphologyEx(differs, cv2.MORPH_CLOSE, _square(3))
        solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, _square(2 * self._cells(0.5) + 1))
        cover = np.zeros(self._shape, np.uint8)
        for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
            columns, rows = outline.reshape(-1, 2).T
            at_rim = self._rim[rows, columns]
            if cv2.contourArea(outline) < (_LEAST_ARM if at_rim.any() else _LEAST_COVER) * self._per_inch**2:
                continue
            still_for = self._now - self.stirred[rows, columns].max()
            if still_for > _STALE_COVER_SECONDS:
                inside = cv2.fillPoly(np.zeros_like(cover), [outline], (255,))
                self._learn(self._grown(inside, 0.7) > 0, altered=False)
            elif still_for < 4 * CALM_SECONDS or not self._has_left(rows[~at_rim], columns[~at_rim]):
                cv2.fillPoly(cover, [outline], (255,))
        self.cover, self.near_cover = self._grown(cover, 0.3), self._grown(cover, 1.0)

    def _has_left(self, rows: NDArray[np.int32], columns: NDArray[np.int32]) -> bool:
        """Whether an outline is of something that was there and has gone: its edge is in the old picture."""
        now, then = (
            int(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _square(5))[rows, columns].sum())
            for picture in (self._level, self._bare)
        )
        return then > 1.3 * now

    def _sample(self, image: Image) -> Image:
        return np.asarray(cv2.blur(cv2.remap(image, *self._maps, cv2.INTER_LINEAR), (2, 2)), np.uint8)  # type: ignore[call-overload]

    def _gains(self, small: Image) -> Floats:
        """For each colour, what undoes a change in the lamps or the exposure."""
        then = _DARK * np.expm1(self._bare.reshape(-1, 3)[self._probes] / _LEVELS)
        return np.asarray(np.median((then + 1) / (small.reshape(-1, 3)[self._probes] + 1.0), axis=0))

    def _beyond_tolerance(self, difference: cv2.typing.MatLike) -> Mask:
        within = cv2.inRange(difference, np.zeros(3), np.array(self._tolerance, float))
        # One cell alone is noise, or an edge that shimmers.
        return np.asarray(cv2.bitwise_not(cv2.dilate(within, _square(2))), np.uint8)

    def _cells(self, inches: float) -> int:
        return max(1, round(inches * self._per_inch))

    def _grown(self, mask: cv2.typing.MatLike, inches: float) -> Mask:
        return np.asarray(cv2.dilate(mask, _square(2 * self._cells(inches) + 1)), np.uint8)


def _square(side: int) -> Mask:
    return np.ones((side, side), np.uint8)


def _levels(small: Image, gains: Floats) -> Image:
    table = (_LEVELS * np.log1p(np.arange(256)[:, None] * gains / _DARK)).round().clip(0, 255)
    return np.asarray(cv2.LUT(small, table.astype(np.uint8)[None]), np.uint8)
