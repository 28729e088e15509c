"""Gathers views while a player waves the lens sheet before the camera."""

import numpy as np
from numpy.typing import NDArray

from tableumpire.calibration.lens import Size
from tableumpire.calibration.lens_fit import (
    ENOUGH_COVERAGE,
    ENOUGH_VIEWS,
    LEAST_VIEWS,
    MOST_VIEWS,
    LensFit,
    covered,
    fit_lens,
    shift_between,
)
from tableumpire.calibration.sheet import SheetCorners, find_kit_sheet

# As shares of the picture's long side. A moving sheet is smeared and, by a rolling shutter, sheared.
_STILL, _SOMEWHERE_NEW = 0.004, 0.05


class Waving:
    def __init__(self, size: Size) -> None:
        self.size = size
        self.views: list[SheetCorners] = []
        self.seen: SheetCorners | None = None  # in the last picture
        self.hint = "Hold the lens sheet where the camera can see it."

    @property
    def patches(self) -> NDArray[np.bool_]:
        return covered(self.views, self.size)

    @property
    def usable(self) -> bool:
        return len(self.views) >= LEAST_VIEWS

    @property
    def enough(self) -> bool:
        return len(self.views) >= ENOUGH_VIEWS and bool(self.patches.mean() >= ENOUGH_COVERAGE)

    def offer(self, image: NDArray[np.uint8], still: bool) -> None:
        """Keeps the view if the sheet is at rest somewhere new. A photo is `still` by nature."""
        if image.shape[1::-1] != self.size:
            self.seen, self.hint = None, "This picture is another size. Hold the camera the same way up."
            return
        before, view = self.seen, find_kit_sheet(image)
        self.seen, side = view, max(self.size)
        if view is None:
            self.hint = "The sheet cannot be seen. Bring it nearer the camera."
        elif any(shift_between(view, kept) < _SOMEWHERE_NEW * side for kept in self.views):
            self.hint = self._what_next()
        elif not still and (before is None or shift_between(view, before) > _STILL * side):
            self.hint = "Hold it still for a moment."
        else:
            reaches_further = (covered([view], self.size) & ~self.patches).any()
            if len(self.views) < MOST_VIEWS or reaches_further:
                self.views.append(view)
            self.hint = self._what_next()

    def fit(self, name: str) -> LensFit:
        return fit_lens(self.views, self.size, name)

    def _what_next(self) -> str:
        if self.enough:
            return "That is enough. Finish whenever you like."
        return "Got it. Move to a part that is not yet green, and tilt the sheet another way."
