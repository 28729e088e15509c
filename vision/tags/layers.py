"""Top-down views of the table, one for each size that the roster's tags can appear to have."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from tableumpire.board.ground import Board, Bools, Floats
from tableumpire.board.pieces import Piece
from tableumpire.calibration.camera import Camera, ray_from_pixel
from tableumpire.calibration.sampling import grey, sample
from tableumpire.vision.spots import NO_SPOTS, Spots, magnified, true_sides
from tableumpire.vision.tags.ghosts import Picture, worth_fitting
from tableumpire.vision.tags.outlines import outlined
from tableumpire.vision.tags.squares import REACH_PX, SIDE_PX, find_squares

Box = tuple[float, float, float, float]  # least x and y, then greatest

# A view's map is worked out exactly this many pixels apart. Between, it is straight to a fraction of one.
_COARSE = 16
# Room round the area searched, for the squares' own reach and for telling a peak from a slope.
_PAD = REACH_PX + 3
# No code can be read from fewer.
_LEAST_TAG_PX = 7.0
# One layer finds tags 7% either side of its size, with as much again to spare for a shrunken print.
_SPAN = 1.14
# An outline whose size is further than this logarithm from the layer's is something else.
_OTHER_SIZE = 0.2


@dataclass(frozen=True, eq=False)
class Layer:
    """A top-down view of part of the table's plane, scaled for tags that look `side` inches wide."""

    camera: Camera
    side: float
    origin: Floats  # (2,) inches at the first pixel's centre; rows run along +y
    pixels: NDArray[np.float32]  # (rows, columns, 2): where each lies in the camera's picture
    interpolation: int

    def propose(self, picture: Picture, box: Box | None = None) -> tuple[Spots, Bools]:
        """Spots centred in `box`, or anywhere, with any side as the top; and which have lost their margin."""
        step = self.side / SIDE_PX
        low, high = np.zeros(2, int), np.array(self.pixels.shape[1::-1])
        if box is not None:
            low = np.clip((box[:2] - self.origin) / step - _PAD, 0, high).astype(int)
            high = np.clip((box[2:] - self.origin) / step + _PAD + 1, 0, high).astype(int)
        if (high - low).min() <= 2 * REACH_PX + 2:
            return NO_SPOTS, np.zeros(0, bool)
        places = self.pixels[low[1] : high[1], low[0] : high[0]]
        view = grey(sample(picture.quick, places, self.interpolation))
        squares, squashed = find_squares(view)
        in_view = np.concatenate([squares, outlined(view, np.concatenate([squares, squashed]))])
        spots = in_view * step + [complex(*(self.origin + low * step)), 0, 0]
        sized = np.abs(np.log(true_sides(self.camera, spots) / self.side + 1e-9)) < _OTHER_SIZE
        if not sized.any():
            return NO_SPOTS, np.zeros(0, bool)
        chosen, trimmed = worth_fitting(view, in_view[sized], picture.paper)
        return spots[sized][chosen], trimmed


def layers_for(camera: Camera, board: Board, pieces: Sequence[Piece]) -> list[Layer]:
    kinds = {(piece.tag_size, piece.tag_lift, piece.tag_behind) for piece in pieces}
    below = np.tile(camera.position[:2], 2)
    wanted = []
    for surface in board.surfaces:
        bounds = (
            shapely.bounds(surface.shape) if surface.shape else (0, 0, board.table.width, board.table.depth)
        )
        for size, lift, behind in kinds:
            if surface.height + lift < 0.9 * camera.position[2]:
                gain = magnified(camera, surface.height + lift)
                box = bounds + np.array([-1, -1, 1, 1]) * (behind + 0.25)
                wanted.append([size * gain * camera.print_scale, *(below + (box - below) * gain)])
    layers = []
    left = np.reshape(wanted, (-1, 5))
    while len(left):
        alike = left[:, 0] <= left[:, 0].min() * _SPAN
        low, high = left[alike].min(0).tolist(), left[alike].max(0).tolist()
        layers.append(_layer(camera, (low[0] * high[0]) ** 0.5, (low[1], low[2], high[3], high[4])))
        left = left[~alike]
    return [layer for layer in layers if layer is not None]


def _layer(camera: Camera, side: float, box: Box) -> Layer | None:
    """For tags centred in `box`. None if the camera could read none there."""
    readable = _readable_part(camera, side, box)
    if readable is None:
        return None
    step = side / SIDE_PX
    # `resize` repeats its outermost values for half a step, so the pad is that much wider.
    pad = (_PAD + _COARSE / 2) * step
    origin = readable[0] - pad
    counts = np.ceil((readable[1] + pad - origin) / step / _COARSE).astype(int)
    xs, ys = (
        at + ((np.arange(n) + 0.5) * _COARSE - 0.5) * step for at, n in zip(origin, counts, strict=True)
    )
    knots = camera.pixel_from_table(_grid(xs, ys)).clip(-1e4, 4e4).astype(np.float32)
    pixels = np.asarray(cv2.resize(knots, None, fx=_COARSE, fy=_COARSE), np.float32)
    # Where the picture is twice as fine as the view, the nearest pixel serves, at a third of the cost.
    fine = min(np.linalg.norm(np.diff(knots, axis=axis), axis=-1).min() for axis in (0, 1)) > 2 * _COARSE
    return Layer(camera, side, origin, pixels, cv2.INTER_NEAREST if fine else cv2.INTER_LINEAR)


def _grid(xs: Floats, ys: Floats) -> Floats:
    return np.stack(np.broadcast_arrays(xs, ys[:, None], 0.0), -1)


def _readable_part(camera: Camera, side: float, box: Box) -> Floats | None:
    """(2, 2): the corners of the part of `box` that is in the picture, and near enough."""
    low, high = np.array(box[:2]), np.array(box[2:])
    points = _grid(*np.linspace(low, high, 17).T).reshape(-1, 3)
    pixels, aside, ahead = camera.pixel_from_table(
        points + np.array([[0, 0, 0], [side, 0, 0], [0, side, 0]])[:, None]
    )
    width = np.minimum(np.hypot(*(aside - pixels).T), np.hypot(*(ahead - pixels).T))
    # Far outside the picture a lens model folds back into it, so directions are compared, not pixels.
    local = (points - camera.position) @ camera.camera_from_table.T
    rim = ray_from_pixel(
        camera.lens, [(x * camera.size[0], y * camera.size[1]) for x in (0, 0.5, 1) for y in (0, 0.5, 1)]
    )
    shown = ((local[:, :2] >= rim.min(0) * local[:, 2:]) & (local[:, :2] <= rim.max(0) * local[:, 2:])).all(1)
    good = points[shown & (width >= _LEAST_TAG_PX), :2]
    if not len(good):
        return None
    slack = (high - low) / 8
    return np.array([np.maximum(good.min(0) - slack, low), np.minimum(good.max(0) + slack, high)])
