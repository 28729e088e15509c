"""What can be told of a spot where a tag or a die is no longer read."""

import numpy as np
import shapely

from tableumpire.board.ground import Board, Floats
from tableumpire.board.pieces import Piece, Stance
from tableumpire.board.terrain import SOLID, WOODED
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.sampling import Singles, sample
from tableumpire.vision.observing.tones import LEAST_CHANGE
from tableumpire.vision.readings import Image
from tableumpire.vision.tags import tag_corners

_SQUARE = np.stack(np.meshgrid(*[np.linspace(-1, 1, 11)] * 2, [0.0]), -1).reshape(-1, 3)
_DISC = _SQUARE[np.hypot(*_SQUARE[:, :2].T) <= 1]
_LEAST_LIKENESS = 0.7
# A colour is the ground's if this share of the ground round a spot has it.
_COMMON = 0.08


def looks_of(image: Image, camera: Camera, centres: Floats, radii: Floats) -> Singles:
    """(n, m): how each level disc looks, whatever the strength and colour of the light."""
    pixels = camera.pixel_from_table(centres[:, None] + radii[:, None, None] * _DISC)
    logs = np.log(sample(image, pixels) + np.float32(16))
    looks = (logs - logs.mean(1, keepdims=True)).reshape(len(centres), -1)
    return np.asarray(looks / (np.linalg.norm(looks, axis=1, keepdims=True) + 1e-6), np.float32)


def look_alike(one: Singles, other: Singles) -> bool:
    return float(one @ other) > _LEAST_LIKENESS


def is_bare_ground(spot: Image | Singles, around: Image | Singles) -> bool:
    """Whether (n, 3) tones are mostly those that lay round the spot before. A card's or a token's are not."""
    near = np.abs(spot[:, None].astype(np.int16) - around) <= (1.5, 1, 1) * LEAST_CHANGE
    return bool((near.all(2).mean(1) >= _COMMON).mean() > 0.35)


def is_out_of_sight(board: Board, camera: Camera, piece: Piece, stance: Stance) -> bool:
    """Whether its tag is outside the picture, or terrain is in the way that is or may be solid."""
    point = tag_corners(piece, stance).mean(0)
    pixel = camera.pixel_from_table(point)
    if not ((pixel >= 0) & (pixel < camera.size)).all():
        return True
    tallest = max((feature.height for feature in board.terrain), default=0.0)
    climb = max(tallest - point[2], 0.0) / max(camera.position[2] - point[2], 1.0)
    ray = point + np.linspace(0, climb, 40)[:, None] * (camera.position - point)
    return bool((board.solid_at(ray[:, 0], ray[:, 1], ray[:, 2] + 0.05, SOLID | WOODED)).any())


def is_among_trees(board: Board, stance: Stance) -> bool:
    """Players shift trees to let a figure in, and put them back where he stood. They are no cover."""
    x, y = (stance.point + _DISC[:, :2]).T
    return any(
        each.kind == "woods" and shapely.intersects_xy(each.shape, x, y).any() for each in board.terrain
    )
