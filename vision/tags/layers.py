"""The few apparent sizes that the roster's tags can have, and where on the table each can occur."""

from collections.abc import Sequence

import numpy as np

from board.ground import Board
from board.pieces import Piece
from calibration.camera import Camera
from vision.tags.proposals import Layer, layer_for
from vision.tags.spots import magnified
from vision.tags.standing import footings

# One layer finds tags 7% either side of its size, with as much again to spare for a shrunken print.
_SPAN = 1.14
# With no roster at all, tags of the usual size are still listed.
_ANYONE = Piece(name="anyone", side="any", aruco=0)


def layers_for(camera: Camera, board: Board, roster: Sequence[Piece]) -> list[Layer]:
    tagged = [piece for piece in roster if piece.code is not None] or [_ANYONE]
    kinds = {(p.tag_size, p.tag_lift, p.tag_behind) for p in tagged if p.aruco is not None}
    below = np.tile(camera.position[:2], 2)
    wanted = []
    for footing in footings(board):
        bounds = (
            footing.feature.shape.bounds if footing.feature else (0, 0, board.table.width, board.table.depth)
        )
        for size, lift, behind in kinds:
            if footing.z + lift < 0.9 * camera.position[2]:
                gain = magnified(camera, footing.z + lift)
                box = bounds + np.array([-1, -1, 1, 1]) * (behind + 0.25)
                wanted.append([size * gain * camera.print_scale, *(below + (box - below) * gain)])
    layers = []
    left = np.reshape(wanted, (-1, 5))
    while len(left):
        alike = left[:, 0] <= left[:, 0].min() * _SPAN
        low, high = left[alike].min(0).tolist(), left[alike].max(0).tolist()
        layers.append(layer_for(camera, (low[0] * high[0]) ** 0.5, (low[1], low[2], high[3], high[4])))
        left = left[~alike]
    return [layer for layer in layers if layer is not None]
