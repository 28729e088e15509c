"""Where a tag may lie that is too blurred to have an outline. Its picture is slid over the whole table."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.table import Table
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.sampling import Singles, grey, sample
from tableumpire.vision.readings import Image
from tableumpire.vision.spots import Spots

# Samples to a tag's side, and from its middle to its paper's edge. So much blur leaves no finer detail.
_SIDE, _HALF = 9, 5
_TURNS = np.exp(2j * np.pi * np.arange(20) / 20)
# A tag's spread of shades, of 255. The correlation alone would find one in any faint mottling.
_LEAST_SPREAD = 10
_LEAST_LIKENESS = 0.65


class Smudges:
    def __init__(self, image: Image, camera: Camera, table: Table, size: float) -> None:
        """For tags of that side, in inches."""
        self._size, self._step = size, size / _SIDE
        x, y = np.meshgrid(np.arange(0, table.width, self._step), np.arange(0, table.depth, self._step))
        pixels = camera.pixel_from_table(np.stack([x, y, np.zeros_like(x)], -1))
        self._plan = plan = grey(sample(image, pixels)).astype(np.float32)
        window = (2 * _HALF + 1,) * 2
        variance = cv2.blur(plan * plan, window) - cv2.blur(plan, window) ** 2
        self._open = (variance > _LEAST_SPREAD**2).astype(np.uint8)

    def rule_out(self, places: Sequence[Floats], reach: float) -> None:
        for place in places:
            centre = np.round(place[:2] / self._step).astype(int).tolist()
            cv2.circle(self._open, centre, math.ceil(reach / self._step), (0,), -1)

    def likest(self, drawn: Singles, side: int) -> Iterator[tuple[float, Spots]]:
        """For each turn of a tag that is drawn `side` pixels wide, its best correlation and (3,) spot."""
        steps = np.arange(-_HALF, _HALF + 1) * side / _SIDE
        for ahead in _TURNS:
            own = (steps + 1j * steps[:, None]) / ahead
            # The picture's rows run down, and the table's y up.
            columns, rows = (
                ((len(drawn) - 1) / 2 + each).astype(np.float32) for each in (own.real, -own.imag)
            )
            turned = cv2.remap(drawn, columns, rows, cv2.INTER_LINEAR)
            scores = cv2.matchTemplate(self._plan, turned, cv2.TM_CCOEFF_NORMED)
            _, score, _, (x, y) = cv2.minMaxLoc(scores, self._open[_HALF:-_HALF, _HALF:-_HALF])
            if score > _LEAST_LIKENESS:
                centre = complex(x + _HALF, y + _HALF) * self._step
                yield score, np.array([centre, ahead * self._size, 1j * ahead * self._size])
