"""The simulated camera. It shares no code with the pipeline's, so that their errors cannot cancel."""

import math
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from tableumpire.board.ground import Floats
from tableumpire.board.table import Table
from tableumpire.vision.readings import Image

# A webcam: 70° across the picture, with a little barrel distortion.
_FOCAL_PER_WIDTH = 0.714
_K1, _K2 = -0.09, 0.03
_MARGIN = 1.09
# Maps over the picture are smooth, so they are worked out on a coarse grid, which overhangs it.
_STEP = 8


def spin(degrees: float, axis: int = 2) -> Floats:
    """The rotation anticlockwise about x, y or z."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(3)
    matrix[[first, first, second, second], [first, second, first, second]] = cos, -sin, sin, cos
    return matrix


@dataclass(frozen=True, eq=False)
class Viewpoint:
    size: tuple[int, int]
    eye: Floats  # (3,) inches
    axes: Floats  # (3, 3): the picture's right, its down, and ahead

    @classmethod
    def over(cls, table: Table, size: tuple[int, int], tilt: float, random: np.random.Generator) -> Self:
        """Hung by hand so that the whole table shows, leaning `tilt` degrees towards the near edge."""
        focal = _FOCAL_PER_WIDTH * size[0]
        distance = _MARGIN * focal * max(table.width / size[0], table.depth / size[1])
        distance += table.depth / 2 * math.sin(math.radians(tilt)) * 0.6
        lean = spin(random.uniform(-1, 1)) @ spin(random.uniform(-2, 2), 1) @ spin(tilt, 0)
        axes = np.diag([1.0, -1.0, -1.0]) @ lean.T
        return cls(size, np.array([table.width / 2, table.depth / 2, 0]) - distance * axes[2], axes)

    def held_at(self, eye: Floats, target: Floats) -> Self:
        """The same camera in a hand, upright and pointed at the target."""
        ahead = (target - eye) / np.linalg.norm(target - eye)
        right = np.array([ahead[1], -ahead[0], 0]) / math.hypot(*ahead[:2])
        return replace(self, eye=eye, axes=np.array([right, np.cross(ahead, right), ahead]))

    def knocked(self, degrees: float, random: np.random.Generator) -> Self:
        pitch, yaw, roll = degrees * random.uniform(0.5, 1, 3) * random.choice([-1, 1], 3)
        axes = spin(roll) @ spin(yaw, 1) @ spin(pitch, 0) @ self.axes
        return replace(self, axes=axes, eye=self.eye + degrees * random.uniform(-0.2, 0.2, 3))

    @property
    def focal(self) -> float:
        return _FOCAL_PER_WIDTH * self.size[0]

    @property
    def centre(self) -> Floats:
        return np.array([(side - 1) / 2 for side in self.size])

    @property
    def distortion(self) -> Floats:
        return np.array([_K1, _K2, 0, 0, 0])

    def project(self, points: ArrayLike) -> Floats:
        """(..., 3) inches to (..., 2) pixels."""
        local = (np.asarray(points, float) - self.eye) @ self.axes.T
        flat = local[..., :2] / np.maximum(local[..., 2:], 1.0)
        return np.asarray(self.centre + self.focal * flat * _bulge(flat))

    def pixels_per_inch(self, point: ArrayLike) -> float:
        return self.focal / max(float((np.asarray(point, float) - self.eye) @ self.axes[2]), 1.0)

    def ground(self) -> NDArray[np.float32]:
        """(height, width, 2): the point of the table's plane that each pixel shows."""
        rays = self._coarse_rays()
        return self._fine(self.eye[:2] + rays[..., :2] * self.eye[2] / np.maximum(-rays[..., 2:], 0.05))

    def raised(self, ground: NDArray[np.float32], z: float) -> NDArray[np.float32]:
        """Where the rays to those points of the table's plane pass through a height."""
        return np.asarray(ground + (self.eye[:2] - ground) * (z / self.eye[2]), np.float32)

    def swung(self, picture: Image, right_px: float, down_px: float) -> Image:
        """The picture as it is once the camera has turned enough to shift its middle that far."""
        yaw, pitch = np.degrees(np.array([right_px, -down_px]) / self.focal)
        turned = replace(self, axes=spin(yaw, 1) @ spin(pitch, 0) @ self.axes)
        sources = self._fine(self.project(self.eye + 100 * turned._coarse_rays()))
        swung = cv2.remap(picture, sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(swung, np.uint8)

    def _coarse_rays(self) -> Floats:
        across, down = ((np.arange(-1, side // _STEP + 2) + 0.5) * _STEP - 0.5 for side in self.size)
        bent = (np.stack(np.meshgrid(across, down), -1) - self.centre) / self.focal
        flat = bent
        for _ in range(8):
            flat = bent / _bulge(flat)
        return np.asarray(np.concatenate([flat, np.ones_like(flat[..., :1])], -1) @ self.axes)

    def _fine(self, coarse: Floats) -> NDArray[np.float32]:
        fine = cv2.resize(coarse.astype(np.float32), None, fx=_STEP, fy=_STEP)
        return np.asarray(fine[_STEP : _STEP + self.size[1], _STEP : _STEP + self.size[0]], np.float32)


def _bulge(flat: Floats) -> Floats:
    squared = np.minimum((flat**2).sum(-1, keepdims=True), 2.0)
    return np.asarray(1 + _K1 * squared + _K2 * squared**2)
