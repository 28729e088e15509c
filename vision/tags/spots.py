"""Squares on the table's plane.

A level tag at any height looks exactly like a larger one lying on the table, further from the camera. So the
search knows only squares on that plane, and height is settled last.
"""

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.pieces import Piece, Stance
from tableumpire.calibration.anchors import SQUARE
from tableumpire.calibration.camera import Camera

# Spots are arrays (n, 4) of these: the centre, the bearing of the tag's top in radians, and the side.
X, Y, BEARING, SIDE = range(4)


def magnified(camera: Camera, height: float) -> float:
    """How much larger a thing at that height looks than it would on the table."""
    above = float(camera.position[2])
    return above / max(above - height, 1e-3)


def points_in(spots: Floats, places: Floats) -> Floats:
    """(n, m, 3) inches, for (m, 2) places in a tag's own frame: x right, y to its top, the side 1."""
    right = -1j * np.exp(1j * spots[:, BEARING]) * spots[:, SIDE]
    flat = (spots[:, X] + 1j * spots[:, Y])[:, None] + right[:, None] * (places @ [1, 1j])
    return np.stack([flat.real, flat.imag, np.zeros(flat.shape)], -1)


def tag_corners(piece: Piece, stance: Stance) -> Floats:
    """(4, 3) inches: the black square of a piece that stands there, from its top left corner clockwise."""
    corners: Floats = points_in(_own_spot(piece, stance)[None], SQUARE)[0]
    corners[:, 2] = stance.z + piece.tag_lift
    return corners


def spot_of(camera: Camera, piece: Piece, stance: Stance, print_scale: float) -> Floats:
    """(4,): how the tag of a piece that stands there looks."""
    spot, gain = _own_spot(piece, stance), magnified(camera, stance.z + piece.tag_lift)
    spot[:2] = camera.position[:2] + (spot[:2] - camera.position[:2]) * gain
    spot[SIDE] *= gain * print_scale
    return spot


def _own_spot(piece: Piece, stance: Stance) -> Floats:
    bearing = np.radians(stance.facing)
    x, y = stance.x - piece.tag_behind * np.cos(bearing), stance.y - piece.tag_behind * np.sin(bearing)
    return np.array([x, y, bearing, piece.tag_size])
