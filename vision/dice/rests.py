"""What a die lies on, given the pixel at the middle of its top."""

from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Board, Floats, Surface
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.calibration.camera import Camera

# In sides from a die's middle. The middle counts for most, as a die may overhang an edge.
_FOOTPRINT = 0.4 * np.array([(0, 0), (0, 0), (0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])


class Rests(NamedTuple):
    feet: Floats  # (n, 3) inches: the middles of the bottom faces
    normals: Floats  # (n, 3)


def side_of(board: Board) -> float:
    return board.table.die_mm / MM_PER_INCH


def rests_at(pixels: Floats, camera: Camera, board: Board) -> Rests:
    """On the surface that bears each best. Between equals the highest wins, since it would hide the others.

    A ruin's floor seldom fills its outline, and a die's size is too rough a guide, so none is put on one.
    """
    side, eye = side_of(board), camera.position
    rays = (camera.table_from_pixel(pixels) - eye) / eye[2]  # for each inch of fall
    near = [n for n, each in enumerate(board.surfaces) if n and _may_bear(each, eye, rays, side)]
    best = _on(board.surfaces[0], eye, rays, side)
    most = _bearing(0, best, board) if near else 0
    for n in sorted(near, key=lambda n: board.surfaces[n].height):
        rests = _on(board.surfaces[n], eye, rays, side)
        bearing = _bearing(n, rests, board)
        better = (bearing >= most) & (bearing > 0)
        best.feet[better], best.normals[better] = rests.feet[better], rests.normals[better]
        most = np.where(better, bearing, most)
    return best


def _may_bear(surface: Surface, eye: Floats, rays: Floats, side: float) -> bool:
    """Whether the rays pass anywhere near it."""
    assert surface.shape and surface.feature
    ends = eye[:2] + rays[:, :2] * (eye[2] - np.array([0, surface.height + side]))[:, None, None]
    low, high = np.reshape(surface.shape.bounds, (2, 2))
    near = (ends.min(0) < high + side) & (ends.max(0) > low - side)
    return bool(surface.feature.kind != "ruin" and surface.height + side < eye[2] and near.all(1).any())


def _on(surface: Surface, eye: Floats, rays: Floats, side: float) -> Rests:
    z, normals = np.full(len(rays), float(surface.height)), np.tile([0.0, 0, 1], (len(rays), 1))

    def feet() -> Floats:
        return np.asarray(eye + rays * (eye[2] - z - side * normals[:, 2])[:, None] - side * normals)

    for _ in range(4 if surface.slopes else 0):  # Newton's method
        ground, slope = surface.at(*feet()[:, :2].T)
        z = np.clip(z + (ground - z) / np.maximum(1 + (slope * rays[:, :2]).sum(1), 0.5), 0, surface.height)
        normals = np.column_stack([-slope, np.ones(len(z))])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return Rests(np.column_stack([feet()[:, :2], z]), normals)


def _bearing(surface: int, rests: Rests, board: Board) -> Floats:
    """The share of each die's footprint that lies on that one of the board's surfaces."""
    x, y = np.moveaxis(rests.feet[:, None, :2] + side_of(board) * _FOOTPRINT, -1, 0)
    return np.asarray(board.surfaces_at(x, y).exposed[..., surface].mean(1))
