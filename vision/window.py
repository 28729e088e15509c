"""The part of a picture that is worth searching for things on the table."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Board, Floats
from tableumpire.calibration.camera import Camera
from tableumpire.vision.readings import Image

Region = tuple[float, float, float, float]  # pixels: left, top, right, bottom


@dataclass(frozen=True, eq=False)
class Window:
    """Things whose middles lie from `low` to `high` are sought. `image` shows them whole."""

    low: Floats
    high: Floats
    image: Image
    origin: NDArray[np.intp]  # where `image` begins in the picture
    px_per_inch: float

    def holds(self, pixels: Floats, slack: float = 0.0) -> NDArray[np.bool_]:
        """`slack` is in inches."""
        beyond = np.maximum(self.low - pixels, pixels - self.high)
        return np.asarray((beyond <= slack * self.px_per_inch).all(-1))


def window_on(
    image: Image, camera: Camera, board: Board, region: Region | None, *, beyond: float, rim: float
) -> Window | None:
    """On the table, or on that region of it. None if they do not meet.

    What is sought may lie `beyond` inches over the edge or above the ground, and needs `rim` inches round it.
    """
    low, high, px_per_inch = _table_in_picture(camera, board, beyond)
    if region is not None:
        low, high = np.maximum(low, region[:2]), np.minimum(high, region[2:])
    if (low >= high).any():
        return None
    if region is not None:
        px_per_inch = _px_per_inch(camera, board, camera.table_from_pixel([(low + high) / 2]))
    left, top = origin = np.maximum(low - rim * px_per_inch, 0).astype(np.intp)
    right, bottom = np.ceil(high + rim * px_per_inch).astype(np.intp)
    return Window(low, high, image[top:bottom, left:right], origin, px_per_inch)


def pixel_axes(camera: Camera, points: Floats) -> Floats:
    """(n, 2, 2): the columns are an inch along x and along y, in pixels, at each of (n, 3) points."""
    return camera.slopes(points)[1][..., :2]


def scales(axes: Floats) -> Floats:
    """(n,): the side of a square as large as that which each pair of (n, 2, 2) axes spans."""
    return np.asarray(np.sqrt(np.abs(np.linalg.det(axes))))


@lru_cache(maxsize=4)
def _table_in_picture(camera: Camera, board: Board, beyond: float) -> tuple[Floats, Floats, float]:
    table, size = board.table, np.array(camera.size, float)
    xs, ys = (np.linspace(-beyond, length + beyond, 9) for length in (table.width, table.depth))
    points = np.stack(np.meshgrid(xs, ys, [0, board.levels()[-1] + beyond]), -1).reshape(-1, 3)
    pixels = camera.pixel_from_table(points)
    low, high = np.clip(pixels.min(0), 0, size), np.clip(pixels.max(0), 0, size)
    ahead = (points - camera.position) @ camera.camera_from_table[2] > 0
    if not ahead.all():
        low, high = 0 * size, size
    shown = ahead & ((pixels >= 0) & (pixels <= size)).all(1) & (points[:, 2] == 0)
    return low, high, _px_per_inch(camera, board, points[shown] if shown.any() else points)


def _px_per_inch(camera: Camera, board: Board, points: Floats) -> float:
    """Midway between the least and the most, at the nearest places on the table."""
    on_table = np.clip(points, 0, [board.table.width, board.table.depth, 0])
    each = scales(pixel_axes(camera, on_table))
    return float(np.sqrt(each.min() * each.max()))
