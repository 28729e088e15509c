"""A photo laid flat on the table's plane.

Any level plane then appears in it merely enlarged about the point under the camera, so each step of a sweep
through the heights is one affine warp.
"""

from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.board.table import Table
from tableumpire.calibration.camera import Camera, ray_from_pixel
from tableumpire.calibration.sampling import Singles, grey, sample
from tableumpire.vision.readings import Image

# Row 0 is at the near edge, so that columns and rows run as x and y do.
PX_PER_INCH = 16
TALLEST_INCHES = 8.0
_FURTHEST_OFF_TABLE_INCHES = 16
_GRAIN_PX = 1.6
# Contrast, in the logarithm of brightness, that a camera's noise alone gives.
_NOISE = 0.008


@dataclass(frozen=True, eq=False)
class FlatView:
    eye: Floats  # (3,) inches
    origin: Floats  # (2,) inches: the corner of pixel 0, 0
    colour: Image
    grain: Singles  # the texture, with a local mean of 0 and spread of 1; 0 where it is plain or unseen

    @classmethod
    def of(cls, image: Image, camera: Camera, table: Table) -> Self:
        eye, corners = camera.position, np.array([(0, 0), (table.width, table.depth)])
        behind = eye[:2] + (corners - eye[:2]) * eye[2] / max(eye[2] - TALLEST_INCHES, 1)
        behind = np.clip(behind, -_FURTHEST_OFF_TABLE_INCHES, corners[1] + _FURTHEST_OFF_TABLE_INCHES)
        low, high = (
            np.floor(np.minimum(corners[0], behind[0])) - 1,
            np.ceil(np.maximum(corners[1], behind[1])) + 1,
        )
        width, depth = ((high - low) * PX_PER_INCH).astype(int).tolist()
        pixels, inside = _pixels_at(camera, low, high)
        # Sampled twice as finely and then averaged, as a near photo would alias.
        fine = cv2.remap(
            image,
            cv2.resize(pixels, (2 * width, 2 * depth)),
            None,
            cv2.INTER_LINEAR,
            None,
            cv2.BORDER_REPLICATE,
        )
        colour = np.asarray(cv2.resize(fine, (width, depth), interpolation=cv2.INTER_AREA), np.uint8)
        seen = np.asarray(cv2.resize(inside, (width, depth)) > 0.99, bool)
        return cls(eye, low, colour * seen[..., None], _grain(colour) * seen)

    def at_height(self, layer: NDArray[Any], z: float, corner: Floats, size: tuple[int, int]) -> NDArray[Any]:
        """Its colour or grain as it falls on a level plane, for `size` pixels from the point `corner` on."""
        zoom = self.eye[2] / max(self.eye[2] - z, 1)
        start = (self.eye[:2] + (corner - self.eye[:2]) * zoom - self.origin) * PX_PER_INCH
        x, y = start + (zoom - 1) / 2
        warp = np.array([[zoom, 0, x], [0, zoom, y]])
        return cv2.warpAffine(layer, warp, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    def at_points(self, layer: Image, places: Floats, heights: Singles) -> Image:
        """The same for (..., 2) places, each at its own height."""
        zoom = self.eye[2] / np.maximum(self.eye[2] - heights[..., None], 1)
        return sample(
            layer, (self.eye[:2] + (places - self.eye[:2]) * zoom - self.origin) * PX_PER_INCH - 0.5
        )

    def layer_of(self, cells: Image, corner: float, per_inch: int) -> Image:
        """From a coarser map of the table's plane, which starts at x = y = `corner`."""
        zoom = PX_PER_INCH / per_inch
        x, y = (corner - self.origin) * PX_PER_INCH + (zoom - 1) / 2
        warp = np.array([[zoom, 0, x], [0, zoom, y]])
        return np.asarray(
            cv2.warpAffine(cells, warp, self.grain.shape[::-1], flags=cv2.INTER_NEAREST), np.uint8
        )


def _pixels_at(camera: Camera, low: Floats, high: Floats) -> tuple[Singles, Singles]:
    """Where each quarter inch of the table's plane appears, and 1 if it does."""
    x, y = np.meshgrid(*(np.arange(start + 1 / 8, end, 1 / 4) for start, end in zip(low, high, strict=True)))
    points = np.stack([x, y, np.zeros_like(x)], -1)
    local = (points - camera.position) @ camera.camera_from_table.T
    # Beyond the picture's corners a lens's polynomial folds back into the picture.
    widest = np.linalg.norm(ray_from_pixel(camera.lens, [(0, 0), camera.size]), axis=1).max()
    ahead = np.linalg.norm(local[..., :2], axis=-1) < 1.05 * widest * local[..., 2]
    pixels = np.full((*x.shape, 2), -1, np.float32)
    pixels[ahead] = camera.pixel_from_table(points[ahead])
    return pixels, np.asarray(((pixels >= 0) & (pixels < camera.size)).all(-1), np.float32)


def _grain(colour: Image) -> Singles:
    light = np.log(grey(colour).astype(np.float32) + 10)
    detail = light - cv2.GaussianBlur(light, (0, 0), _GRAIN_PX)
    return np.asarray(
        detail / np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), _GRAIN_PX) + _NOISE**2), np.float32
    )
