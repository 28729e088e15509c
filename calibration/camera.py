"""A lens at a known place above the table."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from board.ground import Floats
from calibration.lens import Lens


@dataclass(frozen=True, eq=False)
class Camera:
    lens: Lens
    size: tuple[int, int]  # of the picture: width, height
    camera_from_table: Floats  # (3, 3) rotation
    position: Floats  # (3,) inches, in the table's frame

    def pixel_from_table(self, points: ArrayLike) -> Floats:
        """(..., 3) inches to (..., 2) pixels."""
        table = np.asarray(points, float)
        local = (table.reshape(-1, 3) - self.position) @ self.camera_from_table.T
        pixels, _ = cv2.projectPoints(local, np.zeros(3), np.zeros(3), self.lens.matrix, self.lens.distortion)
        return np.asarray(pixels, float).reshape(*table.shape[:-1], 2)

    def table_from_pixel(self, pixels: ArrayLike, z: ArrayLike = 0.0) -> Floats:
        """(..., 2) pixels to (..., 3) inches: where each ray meets the height `z`."""
        given = np.asarray(pixels, float)
        ideal = cv2.undistortPoints(given.reshape(-1, 1, 2), self.lens.matrix, self.lens.distortion)
        flat = np.asarray(ideal, float).reshape(given.shape)
        rays = np.concatenate([flat, np.ones_like(flat[..., :1])], -1) @ self.camera_from_table
        along = (np.asarray(z, float) - self.position[2]) / rays[..., 2]
        return np.asarray(self.position + rays * along[..., None])
