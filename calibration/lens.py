"""How a camera's lens maps directions to pixels."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.errors import BadInput

Size = tuple[int, int]  # width and height in pixels

# Sizes such as 854×480 are rounded, so shapes agree only this nearly.
_SAME_SHAPE = 0.005
# How far from the picture's middle a real lens's centre may lie, as a share of its width or height.
_OFF_CENTRE = 0.12


@dataclass(frozen=True, eq=False)
class Lens:
    """OpenCV's usual model, or its fisheye one. Pixel centres lie at whole numbers."""

    matrix: Floats  # (3, 3)
    distortion: Floats  # k1, k2, p1, p2, k3 and, in some files, more; of a fisheye, k1 to k4 and a zero
    size: Size | None  # some lens files do not say
    name: str = "the lens file"  # what messages call it
    fisheye: bool = False  # the distance from the centre grows with a ray's angle, not with its tangent

    def fitted(self, size: Size) -> "Lens":
        """This lens for a picture of that size."""
        if self.size is None:
            return self._guess_size(size)
        if _same_shape(self.size, size):
            return self._scaled(size)
        if _same_shape(self.size, (size[1], size[0])):
            return self._sideways()._scaled(size)
        raise BadInput(
            f"{self.name}: was made for pictures of {self.size[0]}×{self.size[1]}, and this one is "
            f"{size[0]}×{size[1]}, another shape. Calibrate again at this size, or go without a lens file."
        )

    def warnings(self) -> list[str]:
        """The signs of a bad calibration, in words."""
        (fx, _, _), (_, fy, _), _ = self.matrix
        signs = []
        if self._worst_bend() > 0.35:
            signs.append("it bends the picture more than any real lens")
        if abs(fx / fy - 1) > 0.02:
            signs.append(f"its two focal lengths differ by {abs(fx / fy - 1):.1%}")
        if self.size and not self._is_centred_in(self.size):
            signs.append("its centre is far from the middle of the picture")
        if not signs:
            return []
        return [
            f"{self.name}: looks like a bad calibration: {', and '.join(signs)}. "
            "Calibrate again with the sheet in every corner of the picture, or go without a lens file."
        ]

    def _worst_bend(self) -> float:
        """The largest shift that distortion causes, as a share of the distance from the centre.

        Only out to 27° from the axis: beyond that even a fair calibration may have had no views.
        """
        reach = 0.5 if self.size is None else min(0.5, math.hypot(*self.size) / 2 / self.matrix[0, 0])
        radii = np.linspace(0.1, 1, 10) * reach
        if self.fisheye:
            return float(np.abs(fisheye_radius(self.distortion, radii)[0] / radii - 1).max())
        rays = np.column_stack([radii * 0.8, radii * 0.6, np.ones_like(radii)])
        bent, _ = cv2.projectPoints(rays, np.zeros(3), np.zeros(3), np.eye(3), self.distortion)
        return float(np.max(np.linalg.norm(np.reshape(bent, (-1, 2)) - rays[:, :2], axis=1) / radii))

    def _is_centred_in(self, size: Size) -> bool:
        return bool(np.all(np.abs(self.matrix[:2, 2] / size - 0.5) <= _OFF_CENTRE))

    def _guess_size(self, size: Size) -> "Lens":
        for guess in (size, (size[1], size[0])):
            if self._is_centred_in(guess):
                return replace(self, size=guess).fitted(size)
        cx, cy = self.matrix[:2, 2]
        raise BadInput(
            f"{self.name}: does not say what size of picture it is for, and its centre ({cx:.0f}, {cy:.0f}) "
            f"is far from the middle of this {size[0]}×{size[1]} one. Add image_width and image_height "
            "to it, or calibrate again."
        )

    def _scaled(self, size: Size) -> "Lens":
        assert self.size
        sx, sy = size[0] / self.size[0], size[1] / self.size[1]
        scale = np.array([[sx, 0, (sx - 1) / 2], [0, sy, (sy - 1) / 2], [0, 0, 1]])
        return replace(self, matrix=scale @ self.matrix, size=size)

    def _sideways(self) -> "Lens":
        """Turned a quarter. Nothing says which way, so what depends on that is left out."""
        assert self.size
        width, height = self.size
        (fx, _, _), (_, fy, _), _ = self.matrix
        matrix = np.array([[fy, 0, (height - 1) / 2], [0, fx, (width - 1) / 2], [0, 0, 1]])
        distortion = self.distortion.ravel()[:8].copy()
        if not self.fisheye:
            distortion[2:4] = 0
        return replace(self, matrix=matrix, distortion=distortion, size=(height, width))


def fisheye_radius(distortion: Floats, angles: Floats) -> tuple[Floats, Floats]:
    """How many focal lengths from the centre rays at those angles to the axis land, and the derivative."""
    k1, k2, k3, k4 = distortion.ravel()[:4].tolist()
    a2 = angles * angles
    radii = angles * (1 + a2 * (k1 + a2 * (k2 + a2 * (k3 + a2 * k4))))
    return radii, 1 + a2 * (3 * k1 + a2 * (5 * k2 + a2 * (7 * k3 + a2 * 9 * k4)))


def _same_shape(one: Size, other: Size) -> bool:
    return abs(one[0] * other[1] / (one[1] * other[0]) - 1) <= _SAME_SHAPE
