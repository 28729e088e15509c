"""What can be told of a spot where a tag or a die is no longer read."""

import cmath
import math

import numpy as np
import shapely

from tableumpire.board.ground import Board, Bools, Floats
from tableumpire.board.pieces import Stance
from tableumpire.board.terrain import SOLID, WOODED
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.sampling import Singles, grey, sample
from tableumpire.vision.observing.tones import LEAST_CHANGE
from tableumpire.vision.readings import Image
from tableumpire.vision.tracks import Beliefs

_SQUARE = np.stack(np.meshgrid(*[np.linspace(-1, 1, 11)] * 2, [0.0]), -1).reshape(-1, 3)
_DISC = _SQUARE[np.hypot(*_SQUARE[:, :2].T) <= 1]
_LEAST_LIKENESS = 0.7
# A colour is the ground's if this share of the ground round a spot has it.
_COMMON = 0.08


def looks_of(image: Image, camera: Camera, centres: Floats, radii: Floats, in_grey: bool = False) -> Singles:
    """(n, m): how each level disc looks, whatever the strength and colour of the light."""
    pixels = camera.pixel_from_table(centres[:, None] + radii[:, None, None] * _DISC)
    seen = sample(image, pixels)
    logs = np.log((grey(seen) if in_grey else seen) + np.float32(16))
    looks = (logs - logs.mean(1, keepdims=True)).reshape(len(centres), -1)
    return np.asarray(looks / (np.linalg.norm(looks, axis=1, keepdims=True) + 1e-6), np.float32)


def look_alike(one: Singles, other: Singles) -> bool:
    return float(one @ other) > _LEAST_LIKENESS


def is_bare_ground(spot: Image | Singles, around: Image | Singles) -> bool:
    """Whether (n, 3) tones are mostly those that lay round the spot before. A card's or a token's are not."""
    near = np.abs(spot[:, None].astype(np.int16) - around) <= (1.5, 1, 1) * LEAST_CHANGE
    return bool((near.all(2).mean(1) >= _COMMON).mean() > 0.35)


def is_on_a_figure(points: Floats, beliefs: Beliefs) -> Bools:
    """Whether each of (n, 3) points is over the base of one that is seen to stand there, or over his tag."""
    roster, discs = {piece.name: piece for piece in beliefs.roster}, []
    standing = [(each.name, each.stance, each.is_read) for each in beliefs.pieces if each.state == "seen"]
    for name, at, is_read in standing + [(each.name, each.stance, True) for each in beliefs.arrivals]:
        if not (piece := roster[name]).elevation:
            middle = complex(at.x, at.y)
            tag = middle - cmath.rect(piece.tag_behind, math.radians(at.facing))
            discs += [(middle, min(piece.base) / 2), (tag, is_read * piece.tag_size / 2)]
    middles, radii = np.array(discs).reshape(-1, 2).T
    return np.asarray((np.abs(points[:, :2] @ [[1], [1j]] - middles) < radii.real).any(1))


def is_out_of_sight(board: Board, camera: Camera, point: Floats) -> bool:
    """Whether it is outside the picture, or terrain is in the way that is or may be solid."""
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
