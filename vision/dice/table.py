"""Dice on a table, where the camera's pose gives their size, their tilt and their place."""

from itertools import compress

import numpy as np

from tableumpire.board.ground import Board, Floats
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.pieces import Die
from tableumpire.calibration.camera import Camera
from tableumpire.vision.dice.faces import Faces
from tableumpire.vision.dice.reader import read_dice
from tableumpire.vision.readings import Image
from tableumpire.vision.window import Region, pixel_axes, scales, window_on

# As shares of `die_mm`. Few players measure their dice, and 12 to 20 mm pass for the usual 16.
_SIZES = (0.72, 1.35)
# In sides from a die's middle. The middle counts for most, as a die may overhang an edge.
_FOOTPRINT = 0.4 * np.array([(0, 0), (0, 0), (0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])


def find_dice(image: Image, camera: Camera, board: Board, region: Region | None = None) -> list[Die]:
    """The dice on the table; with `region`, those of which the top face's middle is in that box of pixels."""
    side = board.table.die_mm / MM_PER_INCH
    window = window_on(image, camera, board, region, beyond=side, rim=1.5 * side)
    if window is None:
        return []

    def faces_at(spots: Floats) -> Faces:
        tops = _tops(spots + window.origin, camera, board, side)
        leans = (camera.position[:2] - tops[:, :2]) / (camera.position[2] - tops[:, 2:])
        on_table = (tops[:, :2] > -side) & (
            tops[:, :2] < [board.table.width + side, board.table.depth + side]
        )
        return Faces(spots, side * pixel_axes(camera, tops), leans)[np.flatnonzero(on_table.all(1))]

    seen = read_dice(window.image, side * window.px_per_inch, faces_at)
    if not seen:
        return []
    pixels = np.array([(die.x, die.y) for die in seen]) + window.origin
    tops = _tops(pixels, camera, board, side)
    sizes = np.array([die.side_px for die in seen]) / (side * scales(pixel_axes(camera, tops)))
    wanted = window.holds(pixels) & (sizes > _SIZES[0]) & (sizes < _SIZES[1])
    dice = [
        Die(die.colour, die.value, x, y, board.ground_height(x, y))
        for die, (x, y, _) in compress(zip(seen, tops.tolist(), strict=True), wanted)
        if board.table.holds(x, y)
    ]
    return sorted(dice, key=lambda die: (die.colour != "red", die.value or 7))


def _tops(pixels: Floats, camera: Camera, board: Board, side: float) -> Floats:
    """(n, 3) inches: each pixel as the top of a die, on the level of ground that bears it best.

    Between equals the highest wins, since it would hide the others.
    """
    levels = np.array([level for level in board.levels()[::-1] if level + side < camera.position[2]] or [0.0])
    tops = camera.table_from_pixel(pixels, levels[:, None] + side)  # (levels, n, 3)
    feet = tops[:, :, None, :2] + side * _FOOTPRINT
    borne = (board.ground_heights(feet[..., 0], feet[..., 1]) == levels[:, None, None]).sum(2)
    return np.asarray(tops[borne.argmax(0), np.arange(len(pixels))])
