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
from calibration.sampling import sample
from vision.readings import Image

Mask = NDArray[np.uint8]  # 0 or 255
Cells = tuple[NDArray[np.intp], NDArray[np.intp]]  # rows, columns
Window = tuple[slice, slice]

_PER_INCH, _MOST_CELLS = 6.0, 640
# Tall things at the edge lean out over it.
_MARGIN_INCHES = 2.0
# Brightness is kept as a logarithm, 80 levels to a factor of e, and flattened in the noisy dark.
_LEVELS, _DARK = 80.0, 16.0
_BRIGHTNESS = _DARK * np.expm1(np.arange(256, dtype=np.float32) / _LEVELS)
_CHANGE_LEVELS = 12
CALM_SECONDS = 0.12
# A hand that keeps still is not worth searching at once.
_CALM_COVER_SECONDS = 2.0
# By then a book left lying, or a new patch of sun, is part of the table.
_STALE_COVER_SECONDS = 30.0
_RELEARN_SECONDS = 2.0
# A patch that has kept still this long is asked whether it covers anything.
_UNMASK_SECONDS = 0.4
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
        self._point_at(camera)
        self._now = self._relearnt = self.last_stir = seconds
        self._level = _levels(self._sample(image), np.ones(3))
        self._bare = self._level.copy()  # the table without hands
        self._searched = self._level.copy()  # each place as it was when last searched
        self._tolerance = _CHANGE_LEVELS
        self.has_cover = False
        self.cover: Mask = np.zeros(self._shape, np.uint8)
        self.near_cover = self.cover
        # When something last moved at each place, and when it last came to rest looking different.
        self.stirred = np.full(self._shape, -np.inf, np.float32)
        self.altered = self.stirred.copy()

    def aim(self, camera: Camera, image: Image) -> None:
        rim = self._rim
        self._point_at(camera)
        # What has come into the picture or left it is no change on the table.
        small = self._sample(image)
        level = _levels(small, self._gains(small))
        for picture in (self._bare, self._searched):
            cv2.copyTo(level, (rim | self._rim).view(np.uint8), picture)

    def _point_at(self, camera: Camera) -> None:
        self.camera = camera
        # Exact at every eighth cell, with one spare all round because `resize` repeats its outermost values.
        down, across = ((np.arange(-1, n // _KNOT + 1) + 0.5) * _KNOT for n in self._shape)
        knots = self._pixels(np.stack(np.meshgrid(across, down), -1)).astype(np.float32)
        pixels = cv2.resize(knots, None, fx=_KNOT, fy=_KNOT)[_KNOT:-_KNOT, _KNOT:-_KNOT]
        self._map = np.ascontiguousarray(pixels, np.float32)
        shown = cv2.inRange(pixels, np.zeros(2), np.array(camera.size) - 1.0)
        self._rim = cv2.erode(shown, _square(7), borderValue=(0,)) == 0
        self._probes = np.flatnonzero(shown)[:: max(1, cv2.countNonZero(shown) // 400) | 1]

    def _pixels(self, cells: Floats) -> Floats:
        flat = cells / self._per_inch - _MARGIN_INCHES
        points = np.concatenate([flat, np.zeros_like(flat[..., :1])], -1)
        return np.asarray(np.nan_to_num(self.camera.pixel_from_table(points)).clip(-2e4, 2e4))

    def cells_of(self, points: Floats) -> Cells:
        """Where (..., 3) points show: each hides a spot of the table further from the camera."""
        eye = self.camera.position
        flat = eye[:2] + (points[..., :2] - eye[:2]) * eye[2] / np.maximum(eye[2] - points[..., 2:], 1.0)
        cells = ((flat + _MARGIN_INCHES) * self._per_inch).astype(np.intp)
        cells = np.minimum(np.maximum(cells, 0), (self._shape[1] - 1, self._shape[0] - 1))
        return cells[..., 1], cells[..., 0]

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
        step = cv2.absdiff(self._level, before)
        probed = step.reshape(-1)[3 * self._probes + 1]
        noise = int(np.partition(probed, len(probed) // 2)[len(probed) // 2])
        self._tolerance = max(_CHANGE_LEVELS, 6 * noise)
        moving = self._beyond_tolerance(step)
        if cv2.countNonZero(moving):
            self.last_stir = seconds
            self.stirred[self._grown(moving, 0.5) > 0] = seconds
        differs = self._beyond_tolerance(cv2.absdiff(self._level, self._bare))
        if cv2.countNonZero(differs) or self.has_cover:
            self._find_cover(differs)
            self._learn((differs > 0) & self.is_clear(_ALL), altered=True)
        if seconds - self._relearnt > _RELEARN_SECONDS:
            # Daylight drifts, and not evenly.
            self._relearnt = seconds
            self._learn(self.is_clear(_ALL), altered=False)

    def changed_areas(self, most: int, most_cells: int) -> list[Area]:
        """Where the picture has come to rest unlike it was when last searched, the smallest first."""
        differs = self._beyond_tolerance(cv2.absdiff(self._level, self._searched))
        if not cv2.countNonZero(differs) or not (due := differs * self._is_searchable(_ALL)).any():
            return []
        outlines = cv2.findContours(self._grown(due, 0.7), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        changed = [Area(x, y, x + w, y + h) for x, y, w, h in map(cv2.boundingRect, outlines)]
        areas: list[Area] = []
        for area in sorted(changed, key=lambda area: area.cells):
            if not self._has_new_detail(area.window):
                self.mark_searched(area)
            elif len(areas) < most and most_cells > 0:
                # What is cut off is still unsearched, so it comes up again.
                rows = max(2 * self._cells(1), most_cells // (area.right - area.left))
                areas.append(area._replace(bottom=min(area.bottom, area.top + rows)))
                most_cells -= area.cells
        return areas

    def _has_new_detail(self, window: Window) -> bool:
        """Of a die's size or a tag's. A shadow is too smooth, and the shimmer of an edge too fine."""
        change = cv2.subtract(self._level[window], self._searched[window], dtype=cv2.CV_16S)
        detail = cv2.absdiff(cv2.blur(change, (3, 3)), cv2.blur(change, (9, 9)))
        return bool((detail[self._is_searchable(window)] > self._tolerance).any())

    def mark_searched(self, area: Area) -> None:
        window, done = area.window, self._is_searchable(area.window)
        differs = self._beyond_tolerance(cv2.absdiff(self._level[window], self._searched[window]))
        self._mark_altered(window, (differs > 0) & done & (self.cover[window] == 0))
        np.copyto(self._searched[window], self._level[window], where=done[..., None])

    def _is_searchable(self, window: Window) -> NDArray[np.bool_]:
        stirred, uncovered = self.stirred[window], self.near_cover[window] == 0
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
            stirred = float(self.stirred[rows, columns].max())
            if self._now - stirred < _UNMASK_SECONDS:
                # The inside of a moving hand may be too plain to show that it moves.
                cv2.fillPoly(self.stirred, [outline], (stirred,))
            else:
                inside = np.asarray(cv2.fillPoly(np.zeros_like(cover), [outline], (255,)), np.uint8)
                if self._now - stirred > _STALE_COVER_SECONDS:
                    self._learn(self._grown(inside, 0.7) > 0, altered=False)
                    continue
                if self._hides_nothing(inside, (rows[~at_rim], columns[~at_rim])):
                    continue
            cv2.fillPoly(cover, [outline], (255,))
        self.has_cover = cv2.countNonZero(cover) > 0
        self.cover, self.near_cover = self._grown(cover, 0.3), self._grown(cover, 1.0)

    def _hides_nothing(self, inside: Mask, outline: Cells) -> bool:
        """Whether a patch is only lit differently, or is where something was that has now gone."""
        now, then = (cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in (self._level, self._bare))
        edge_now, edge_then = (
            int(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, _square(5))[outline].sum()) for grey in (now, then)
        )
        within = cv2.erode(inside, _square(5)) > 0
        grain_now, grain_then = (cv2.Laplacian(grey, cv2.CV_32F, ksize=3)[within] for grey in (now, then))
        shows_through = grain_now @ grain_then > 0.7 * np.linalg.norm(grain_now) * np.linalg.norm(grain_then)
        return bool(shows_through) or edge_then > 1.3 * edge_now

    def _sample(self, image: Image) -> Image:
        return np.asarray(cv2.blur(sample(image, self._map), (2, 2)), np.uint8)

    def _gains(self, small: Image) -> Floats:
        """For each colour, what undoes a change in the lamps or the exposure."""
        then = _BRIGHTNESS[self._bare.reshape(-1, 3).take(self._probes, 0)]
        ratios = (then + 1) / (small.reshape(-1, 3).take(self._probes, 0) + np.float32(1))
        return np.asarray(np.partition(ratios, len(ratios) // 2, axis=0)[len(ratios) // 2], float)

    def _beyond_tolerance(self, difference: cv2.typing.MatLike) -> Mask:
        within = cv2.inRange(difference, np.zeros(3), np.full(3, float(self._tolerance)))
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
