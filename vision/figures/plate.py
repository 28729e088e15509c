"""The table as it was when last at rest, from above and finely enough to show the rim of a base."""

from typing import NamedTuple

import cv2
import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.observing.overview import Area, Overview
from tableumpire.vision.observing.tones import Mask, square, tones_of
from tableumpire.vision.readings import Image

_PER_INCH = 24
# In tones, beyond this share of any edge that is in both pictures: that shimmers with the pose and the focus.
_CHANGE, _SHIMMER = np.array([7.0, 5.0, 7.0]), 0.3
_STRONG = 6


class Patch(NamedTuple):
    """Tones of one part of the table, on its plane, in the same light."""

    before: Singles
    now: Singles
    corner: Floats  # inches, of the first pixel's middle
    per_inch: float

    def pixel(self, point: Floats) -> Floats:
        return (point - self.corner) * self.per_inch

    def point(self, pixel: Floats) -> Floats:
        return self.corner + pixel / self.per_inch

    def gain_in_detail(self, where: Mask) -> float:
        then, now = self._detail(where)
        return float(np.abs(now).sum() - np.abs(then).sum())

    def _detail(self, where: Mask) -> list[Singles]:
        return [
            (cv2.blur(each, (3, 3)) - cv2.blur(each, (9, 9)))[where > 0] for each in (self.before, self.now)
        ]

    def likeness(self, where: Mask) -> float:
        """How well the detail of the two correlates there, which no shadow or shimmer spoils."""
        # Clipped, or the edge of a wall would outweigh the figure beside it.
        then, now = (each.clip(-_STRONG, _STRONG) for each in self._detail(where))
        return float(np.vdot(then, now) / (np.linalg.norm(then) * np.linalg.norm(now) + 1))


class Plate:
    """Only the parts that have changed in the overview are ever drawn again."""

    def __init__(self, overview: Overview, image: Image) -> None:
        self._overview = overview
        self._zoom = round(_PER_INCH / overview.per_inch)  # pixels to a cell
        self._fine, self._coarse = self._sample(image, overview.whole), overview.tones.copy()
        self._lighting = np.full_like(self._coarse, 128)

    def changes(self) -> Mask:
        """How much of 255 has changed in the inch round each cell of the overview."""
        now, before = self._overview.tones, self._coarse
        difference = cv2.addWeighted(now, 1, before, -1, 128)
        # What differs over some inches is the lighting.
        lighting = cv2.medianBlur(cv2.resize(difference, None, fx=0.2, fy=0.2), 5)
        self._lighting = np.asarray(cv2.resize(lighting, now.shape[1::-1]), np.uint8)
        shimmer = cv2.min(*(cv2.morphologyEx(each, cv2.MORPH_GRADIENT, square(3)) for each in (now, before)))
        excess = cv2.addWeighted(cv2.absdiff(difference, self._lighting), 1, shimmer, -_SHIMMER, 0)
        return np.asarray(
            cv2.blur(cv2.bitwise_not(cv2.inRange(excess, np.zeros(3), _CHANGE)), (5, 5)), np.uint8
        )

    def patch(self, image: Image, area: Area) -> Patch:
        before, now = self._fine[self._pixels(area)].astype(np.float32), self._sample(image, area)
        lighting = cv2.resize(self._lighting[area.window], now.shape[1::-1])
        per_inch = self._zoom * self._overview.per_inch
        corner = self._overview.corner + (np.array(area[:2]) * self._zoom + 0.5) / per_inch
        relit = cv2.addWeighted(now, 1, lighting, -1, 128, dtype=cv2.CV_32F)
        return Patch(before, np.asarray(relit, np.float32), corner, per_inch)

    def keep(self, area: Area, patch: Patch, cells: Mask) -> None:
        """Those cells of the area are now as the patch shows them."""
        cv2.copyTo(cv2.convertScaleAbs(patch.now), self.magnified(cells), self._fine[self._pixels(area)])
        relit = cv2.addWeighted(self._overview.tones[area.window], 1, self._lighting[area.window], -1, 128)
        cv2.copyTo(relit, cells, self._coarse[area.window])

    def magnified(self, cells: Mask) -> Mask:
        return cells.repeat(self._zoom, 0).repeat(self._zoom, 1)

    def _pixels(self, area: Area) -> tuple[slice, slice]:
        return Area(*(side * self._zoom for side in area)).window

    def _sample(self, image: Image, area: Area) -> Image:
        colours = cv2.remap(image, self._overview.pixels_in(area, self._zoom), None, cv2.INTER_LINEAR)
        return tones_of(np.asarray(colours, np.uint8), self._overview.gains)
