"""What a die lies on, given the pixel at the middle of its top."""

from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Board, Floats, Ints, Surface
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
    best = _on(board.surfaces[0], eye, rays, side)
    near = {
        n: rows for n, each in enumerate(board.surfaces) if n and len(rows := _near(each, eye, rays, side))
    }
    if not near:
        return best
    near[0] = np.unique(np.concatenate(list(near.values())))
    order = sorted(near, key=lambda n: (board.surfaces[n].height, n))
    tried = [_on(board.surfaces[n], eye, rays[near[n]], side) for n in order]
    feet, normals = map(np.concatenate, zip(*tried, strict=True))
    dice = np.concatenate([near[n] for n in order])
    bearings = _bearings(np.repeat(order, [len(near[n]) for n in order]), feet, board)
    most = np.zeros(len(rays))
    for row in np.flatnonzero(bearings):
        if bearings[row] >= most[die := dice[row]]:
            most[die], best.feet[die], best.normals[die] = bearings[row], feet[row], normals[row]
    return best


def _near(surface: Surface, eye: Floats, rays: Floats, side: float) -> Ints:
    """The rays that pass anywhere near it, if a die can be put on it."""
    assert surface.shape and surface.feature
    if surface.feature.kind == "ruin" or surface.height + side >= eye[2]:
        return np.zeros(0, int)
    below, above = (eye[:2] + rays[:, :2] * (eye[2] - z) for z in (0, surface.height + side))
    left, low, right, high = surface.shape.bounds
    within = (np.minimum(below, above) - side < (right, high)) & (
        np.maximum(below, above) + side > (left, low)
    )
    return np.flatnonzero(within.all(1))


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


def _bearings(surfaces: Ints, feet: Floats, board: Board) -> Floats:
    """The share of each die's footprint that lies on its one of the board's surfaces."""
    x, y = np.moveaxis(feet[:, None, :2] + side_of(board) * _FOOTPRINT, -1, 0)
    return np.asarray(board.surfaces_at(x, y).exposed[np.arange(len(feet)), :, surfaces].mean(1))
