"""The table from straight above, with the terrain that the board knows of put back in its place."""

from functools import lru_cache

import cv2
import numpy as np

from tableumpire.board.ground import Board, Bools, Floats
from tableumpire.board.table import Table
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.sampling import sample
from tableumpire.vision.readings import Image

# Along the table's longer side: the cells in which the ground is worked out, and the picture's most pixels.
_CELLS, _MOST_PX = 360, 2400
_STEPS_UP = 24
_HATCH = np.array([[70, 70, 70], [45, 45, 45]], np.uint8)


def overhead(image: Image, camera: Camera, board: Board) -> Image:
    """It ends at the table's edges, the near one at the bottom. What the camera cannot see is hatched."""
    ground = _ground(board)
    pixels = camera.pixel_from_table(ground).astype(np.float32)
    # As fine as the camera's own pixels, over most of the table.
    px_per_cell = np.percentile(np.linalg.norm(np.diff(pixels[::8], axis=1), axis=-1), 75)
    zoom = float(np.clip(np.nan_to_num(px_per_cell), 1, _MOST_PX / _CELLS))
    picture = sample(image, np.asarray(cv2.resize(pixels, None, fx=zoom, fy=zoom), np.float32))

    # A camera that sways hides much the same.
    unseen = _behind_terrain(board, tuple(np.round(camera.position * 2) / 2))
    unseen = unseen | ~((pixels >= 0) & (pixels < camera.size)).all(-1)
    rows, columns = np.nonzero(cv2.resize(unseen * np.uint8(255), picture.shape[1::-1]) > 127)
    picture[rows, columns] = _HATCH[((rows + columns) / zoom / 2).astype(int) % 2]
    return picture


def lean(camera: Camera, table: Table) -> float:
    """How far a raised point may appear from its place, as a share of its height."""
    x, y, z = camera.position
    return float(np.hypot(max(x, table.width - x), max(y, table.depth - y)) / z)


@lru_cache(maxsize=2)
def _ground(board: Board) -> Floats:
    """(rows, columns, 3): the middle of each cell."""
    width, depth = board.table.width, board.table.depth
    columns, rows = (max(2, round(side * _CELLS / max(width, depth))) for side in (width, depth))
    x, y = np.meshgrid(
        (np.arange(columns) + 0.5) * width / columns, (np.arange(rows)[::-1] + 0.5) * depth / rows
    )
    return np.dstack([x, y, board.ground_heights(x, y)])


@lru_cache(maxsize=4)
def _behind_terrain(board: Board, viewpoint: tuple[float, ...]) -> Bools:
    """Follows each cell's ray towards the camera, up to the top of the highest terrain."""
    ground = _ground(board)
    heights = ground[..., 2].astype(np.float32)
    hidden = np.zeros(heights.shape, bool)
    if not heights.any():
        return hidden
    cell = ground[1, 1, :2] - ground[0, 0, :2]
    to_the_top = np.clip((heights.max() - heights) / np.maximum(viewpoint[2] - heights, 1e-6), 0, 1)
    rays = (viewpoint - ground) * to_the_top[..., None]
    for share in np.arange(1, _STEPS_UP + 1) / _STEPS_UP:
        points = ground + share * rays
        cells = ((points[..., :2] - ground[0, 0, :2]) / cell).astype(np.float32)
        # The margin keeps a hillside from hiding itself between one cell and the next.
        hidden |= cv2.remap(heights, cells, None, cv2.INTER_NEAREST) > points[..., 2] + cell[0]
    return hidden
