"""A small top-down picture of the table: what is moving, what is covered, and what needs a closer look.

It is drawn in the table's frame, so it outlasts a knock to the camera, and costs the same at 4K.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.board.table import Table
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.sampling import Singles, sample
from tableumpire.vision.observing.tones import (
    LEAST_CHANGE,
    Mask,
    beyond,
    gains_to_match,
    has_left,
    shows_through,
    square,
    tolerance_for,
    tones_of,
)
from tableumpire.vision.readings import Image

Cells = tuple[NDArray[np.intp], NDArray[np.intp]]  # rows, columns
Window = tuple[slice, slice]

_PER_INCH, _MOST_CELLS = 6.0, 640
# Tall things at the edge lean out over it.
_MARGIN_INCHES = 2.0
CALM_SECONDS = 0.09
# A hand that keeps still is not worth searching at once.
_CALM_COVER_SECONDS = 2.0
# By then a book left lying, or a new patch of sun, is part of the table.
_STALE_COVER_SECONDS = 30.0
_RELEARN_SECONDS = 2.0
# A patch that has kept still this long is asked whether it covers anything.
_UNMASK_SECONDS = 0.4
# Square inches. An arm comes in over the rim; anything else must be larger than a vehicle or a few trees.
_LEAST_ARM, _LEAST_COVER = 2.0, 18.0
_WRIST_INCHES = 1.5
_WITHDRAWN = 0.8  # of its area at the look before
# The smallest die changes more cells than this.
_FEWEST_CELLS = 3
# In tones, and well under what a worn tag in poor light or a green die on grass gives.
_TAG_CONTRAST, _DIE_REDNESS = 40, 9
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

    def grown(self, cells: int) -> "Area":
        return Area(self.left - cells, self.top - cells, self.right + cells, self.bottom + cells)

    def inside(self, other: "Area") -> "Area":
        return Area(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def holds_cell(self, row: int, column: int) -> bool:
        return self.top <= row < self.bottom and self.left <= column < self.right

    def holds(self, cells: Cells) -> NDArray[np.bool_]:
        rows, columns = cells
        return (rows >= self.top) & (rows < self.bottom) & (columns >= self.left) & (columns < self.right)


class Overview:
    def __init__(
        self, table: Table, camera: Camera, image: Image, seconds: float, margin: float = _MARGIN_INCHES
    ) -> None:
        sides = table.depth + 2 * margin, table.width + 2 * margin
        self.per_inch = min(_PER_INCH, _MOST_CELLS / max(sides))
        rows, columns = (_KNOT * math.ceil(side * self.per_inch / _KNOT) for side in sides)
        self._shape, self.whole = (rows, columns), Area(0, 0, columns, rows)
        self.corner = np.full(2, -margin)  # inches
        self._point_at(camera)
        self._now = self._relearnt = self.last_stir = seconds
        self.gains = np.ones(3, np.float32)  # that bring the picture to the light of the first one
        self.tones = tones_of(self._colours(image), self.gains)
        self._bare = self.tones.copy()  # the table without hands
        self._searched = self.tones.copy()  # each place as it was when last searched
        self._tolerance = LEAST_CHANGE
        self._reframed: NDArray[np.bool_] | None = None
        self.has_cover = self.is_withdrawing = False
        self.cover: Mask = np.zeros(self._shape, np.uint8)
        self.near_cover = self.cover
        # When something last moved at each place, and when it last came to rest looking different.
        self.stirred = np.full(self._shape, -np.inf, np.float32)
        self.altered = self.stirred.copy()
        self.handled = self.stirred.copy()  # when a hand was last near

    def aim(self, camera: Camera) -> None:
        rim = self._rim
        self._point_at(camera)
        self._reframed = rim | self._rim

    def _point_at(self, camera: Camera) -> None:
        self.camera = camera
        # Exact at every eighth cell, with one spare all round because `resize` repeats its outermost values.
        down, across = ((np.arange(-1, n // _KNOT + 1) + 0.5) * _KNOT for n in self._shape)
        knots = self._pixels(np.stack(np.meshgrid(across, down), -1)).astype(np.float32)
        self._padded_map = cv2.resize(knots, None, fx=_KNOT, fy=_KNOT)[
            _KNOT - 1 : 1 - _KNOT, _KNOT - 1 : 1 - _KNOT
        ]
        pixels = self._padded_map[1:-1, 1:-1]
        self._map = np.ascontiguousarray(pixels, np.float32)
        shown = cv2.inRange(pixels, np.zeros(2), np.array(camera.size) - 1.0)
        self._rim = cv2.erode(shown, square(5), borderValue=(0,)) == 0
        self._probes = np.flatnonzero(shown)[:: max(1, cv2.countNonZero(shown) // 400) | 1]

    def _colours(self, image: Image) -> Image:
        return np.asarray(cv2.blur(sample(image, self._map), (2, 2)), np.uint8)

    def pixels_in(self, area: Area, zoom: int) -> Singles:
        """(rows, columns, 2): where in the picture that area is, at so many points across each cell."""
        coarse = self._padded_map[area.top : area.bottom + 2, area.left : area.right + 2]
        return np.asarray(cv2.resize(coarse, None, fx=zoom, fy=zoom)[zoom:-zoom, zoom:-zoom], np.float32)

    def _pixels(self, cells: Floats) -> Floats:
        flat = cells / self.per_inch + self.corner
        points = np.concatenate([flat, np.zeros_like(flat[..., :1])], -1)
        return np.asarray(np.nan_to_num(self.camera.pixel_from_table(points)).clip(-2e4, 2e4))

    def cells_of(self, points: Floats) -> Cells:
        """Where (..., 3) points show: each hides a spot of the table further from the camera."""
        eye = self.camera.position
        flat = eye[:2] + (points[..., :2] - eye[:2]) * eye[2] / np.maximum(eye[2] - points[..., 2:], 1.0)
        cells = ((flat - self.corner) * self.per_inch).astype(np.intp)
        cells = np.minimum(np.maximum(cells, 0), (self._shape[1] - 1, self._shape[0] - 1))
        return cells[..., 1], cells[..., 0]

    def region_px(self, area: Area) -> tuple[int, int, int, int]:
        left, top, right, bottom = area.inside(self.whole)
        # Each corner of a cell lies midway between the middles of two that meet there.
        corners = self._padded_map[top : bottom + 2, left : right + 2]
        pixels = (corners[1:, 1:] + corners[:-1, :-1]) / 2
        x, y, across, down = cv2.boundingRect(pixels.reshape(-1, 2))
        width, height = self.camera.size
        return max(x, 0), max(y, 0), min(x + across, width), min(y + down, height)

    def around(self, row: int, column: int, inches: float) -> Area:
        reach = self._cells(inches)
        return Area(column - reach, row - reach, column + reach + 1, row + reach + 1)

    def near(self, cells: NDArray[np.bool_], inches: float) -> NDArray[np.bool_]:
        return self._grown(cells.view(np.uint8), inches) > 0

    def may_hold(self, area: Area) -> tuple[bool, bool]:
        """Whether what has changed there could be a tag, and whether a red or green die."""
        tones = self.tones[area.window]
        changed = self._grown(beyond(cv2.absdiff(tones, self._searched[area.window]), self._tolerance), 0) > 0
        contrast = cv2.morphologyEx(tones[..., 0], cv2.MORPH_GRADIENT, square(3))[changed]
        redness = np.abs(tones[..., 1][changed] - np.median(tones[..., 1]))
        return bool((contrast > _TAG_CONTRAST).any()), bool((redness > _DIE_REDNESS).sum() >= _FEWEST_CELLS)

    def tones_near(self, row: int, column: int, inner: float, outer: float) -> Image:
        """(n, 3): of the cells that are between those many inches from that one."""
        rows, columns = _ring(inner * self.per_inch, outer * self.per_inch)
        rows, columns = (
            (rows + row).clip(0, self._shape[0] - 1),
            (columns + column).clip(0, self._shape[1] - 1),
        )
        return np.asarray(self.tones[rows, columns])

    def tiles(self, across: int) -> list[Area]:
        """The whole table in that many rows and columns."""
        ys, xs = (np.linspace(0, side, across + 1).astype(int).tolist() for side in self._shape)
        return [Area(xs[i], ys[j], xs[i + 1], ys[j + 1]) for j in range(across) for i in range(across)]

    def is_calm(self, cells: Cells | Window) -> NDArray[np.bool_]:
        return np.asarray(self.stirred[cells] <= self._now - CALM_SECONDS)

    def is_clear(self, cells: Cells | Window) -> NDArray[np.bool_]:
        """Calm, and with no hand near."""
        return np.asarray(self.is_calm(cells) & (self.near_cover[cells] == 0))

    def is_in_view(self, cells: Cells, areas: list[Area]) -> list[bool]:
        """Whether a search of those areas would have found something at each place."""
        clear = np.any([area.holds(cells) for area in areas], axis=0) & self.is_clear(cells)
        return [
            bool(yes) and self.shows_ground(row, column)
            for yes, row, column in zip(clear, *cells, strict=True)
        ]

    def shows_ground(self, row: int, column: int) -> bool:
        """With an arm in, a spot counts as seen only amid familiar ground: a hand can be the mat's colour."""
        if not self.has_cover:
            return True
        window = self.around(row, column, 1.7).window
        difference = cv2.absdiff(self.tones[window], self._bare[window])
        return bool(beyond(difference, self._tolerance / 2.5).mean() < 0.35 * 255)

    def update(self, image: Image, seconds: float) -> None:
        before, self._now = self.tones, seconds
        colours = self._colours(image)
        self.gains = gains_to_match(colours, self._bare, self._probes)
        self.tones = tones_of(colours, self.gains)
        if self._reframed is not None:
            # What has come into the picture or left it is no change on the table.
            before = before.copy()
            for picture in (before, self._bare, self._searched):
                cv2.copyTo(self.tones, self._reframed.view(np.uint8), picture)
            self._reframed = None
        step = cv2.absdiff(self.tones, before)
        self._tolerance = tolerance_for(step, self._probes)
        moving = beyond(step, self._tolerance)
        if cv2.countNonZero(moving) >= _FEWEST_CELLS:
            self.last_stir = seconds
            self.stirred[self._grown(moving, 0.5) > 0] = seconds
        differs = beyond(cv2.absdiff(self.tones, self._bare), self._tolerance)
        if cv2.countNonZero(differs) or self.has_cover:
            self._find_cover(differs)
            self._learn((differs > 0) & self._is_bare(), altered=True)
        if seconds - self._relearnt > _RELEARN_SECONDS and not self.has_cover:
            # Daylight drifts, and not evenly.
            self._relearnt = seconds
            self._learn(self.is_clear(_ALL), altered=False)

    def changed_areas(self, most: int, most_cells: int) -> list[Area]:
        """Where the picture has come to rest unlike it was when last searched, the smallest first."""
        differs = beyond(cv2.absdiff(self.tones, self._searched), self._tolerance)
        if not cv2.countNonZero(differs):
            return []
        searchable = self._is_searchable(_ALL)
        if not cv2.countNonZero(due := differs * searchable):
            return []
        outlines = cv2.findContours(self._grown(due, 0.7), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        changed = [Area(x, y, x + w, y + h) for x, y, w, h in map(cv2.boundingRect, outlines)]
        areas: list[Area] = []
        slight = np.zeros_like(due)
        for area in sorted(changed, key=lambda area: area.cells):
            if cv2.countNonZero(due[area.window]) < _FEWEST_CELLS or not self._has_new_detail(area.window):
                slight[area.window] = 1
            elif len(areas) < most and most_cells > 0:
                # What is cut off is still unsearched, so it comes up again.
                rows = max(2 * self._cells(1), most_cells // (area.right - area.left))
                areas.append(area._replace(bottom=min(area.bottom, area.top + rows)))
                most_cells -= area.cells
        if cv2.countNonZero(slight):
            self._mark_searched(_ALL, searchable & slight.view(np.bool_), differs)
        return areas

    def _has_new_detail(self, window: Window) -> bool:
        """Of a die's size or a tag's. A shadow is too smooth, and the shimmer of an edge too fine."""
        change = cv2.subtract(self.tones[window], self._searched[window], dtype=cv2.CV_16S)
        detail = cv2.absdiff(cv2.blur(change, (3, 3)), cv2.blur(change, (9, 9)))
        return bool((detail[self._is_searchable(window) & ~self._rim[window]] > 1.3 * self._tolerance).any())

    def mark_searched(self, area: Area) -> None:
        window = area.window
        differs = beyond(cv2.absdiff(self.tones[window], self._searched[window]), self._tolerance)
        self._mark_searched(window, self._is_searchable(window), differs)

    def _mark_searched(self, window: Window, done: NDArray[np.bool_], differs: Mask) -> None:
        self._mark_altered(window, (differs > 0) & done & (self.cover[window] == 0))
        cv2.copyTo(self.tones[window], done.view(np.uint8), self._searched[window])

    def accept_as_ground(self, cells: Cells) -> None:
        """Tags were found there. A cover that has a tag on top, and keeps still, is terrain or a tray."""
        still = self.stirred[cells] <= self._now - _CALM_COVER_SECONDS
        if (beneath := still & (self.cover[cells] > 0)).any():
            patches = cv2.connectedComponents(self.cover)[1]
            self._learn(np.isin(patches, patches[cells][beneath]), altered=False)

    def _is_searchable(self, window: Window) -> NDArray[np.bool_]:
        stirred, uncovered = self.stirred[window], self.near_cover[window] == 0
        return np.asarray(
            (stirred <= self._now - CALM_SECONDS) & uncovered | (stirred <= self._now - _CALM_COVER_SECONDS)
        )

    def _is_bare(self) -> NDArray[np.bool_]:
        wait = _CALM_COVER_SECONDS if self.has_cover else CALM_SECONDS
        return np.asarray((self.near_cover == 0) & (self.stirred <= self._now - wait))

    def _learn(self, where: NDArray[np.bool_], altered: bool) -> None:
        if where.any():
            cv2.copyTo(self.tones, where.view(np.uint8), self._bare)
            if altered:
                self._mark_altered(_ALL, where)

    def _mark_altered(self, window: Window, where: NDArray[np.bool_]) -> None:
        self.altered[window][self._grown(where.view(np.uint8), 0.3) > 0] = self._now

    def _find_cover(self, differs: Mask) -> None:
        # Closing mends a hand where it matches the mat. Opening then drops whatever is as thin as a figure.
        solid = cv2.morphologyEx(differs, cv2.MORPH_CLOSE, square(3))
        solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, square(2 * self._cells(0.5) + 1))
        cover = np.zeros(self._shape, np.uint8)
        for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
            columns, rows = np.asarray(outline, np.int32).reshape(-1, 2).T
            at_rim = self._rim[rows, columns]
            is_arm = at_rim.sum() >= self._cells(_WRIST_INCHES)
            if cv2.contourArea(outline) < (_LEAST_ARM if is_arm else _LEAST_COVER) * self.per_inch**2:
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
                outline_cells = rows[~at_rim], columns[~at_rim]
                if has_left(self.tones, self._bare, outline_cells) or shows_through(
                    self.tones, self._bare, inside
                ):
                    continue
            cv2.fillPoly(cover, [outline], (255,))
        self.has_cover, before = cv2.countNonZero(cover) > 0, cv2.countNonZero(self.cover)
        self.cover = self.near_cover = cover
        if self.has_cover:
            self.cover, self.near_cover = self._grown(cover, 0.3), self._grown(cover, 1.0)
            np.putmask(self.handled, self.near_cover > 0, self._now)
        self.is_withdrawing = cv2.countNonZero(self.cover) < _WITHDRAWN * before

    def _cells(self, inches: float) -> int:
        return max(1, round(inches * self.per_inch))

    def _grown(self, mask: cv2.typing.MatLike, inches: float) -> Mask:
        return np.asarray(cv2.dilate(mask, square(2 * self._cells(inches) + 1)), np.uint8)


@lru_cache(maxsize=32)
def _ring(inner: float, outer: float) -> Cells:
    rows, columns = np.mgrid[-int(outer) : int(outer) + 1, -int(outer) : int(outer) + 1]
    within = (np.hypot(rows, columns) >= inner) & (np.hypot(rows, columns) <= outer)
    return rows[within], columns[within]
