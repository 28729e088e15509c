"""Dice on a table, where the camera's pose gives their size, their tilt and their place."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Board, Bools, Floats
from tableumpire.board.pieces import Die, Piece, Stance
from tableumpire.calibration.camera import Camera
from tableumpire.vision.dice.faces import Faces
from tableumpire.vision.dice.reader import SURE_OF_DIE, SeenDie, read_dice
from tableumpire.vision.dice.rests import Rests, rests_at, side_of
from tableumpire.vision.readings import Image
from tableumpire.vision.window import Region, scales, window_on

# As shares of `die_mm`. Few players measure their dice, and 12 to 20 mm pass for the usual 16.
_SIZES = (0.72, 1.35)

# Given the (n, 3) tops of what may be dice, the likeliest first: which are worth the cost of reading.
Wanted = Callable[[Floats], Bools]


class LyingDie(NamedTuple):
    """Where it touches the ground, in inches."""

    seen: SeenDie
    x: float
    y: float
    z: float


def find_dice(
    image: Image,
    camera: Camera,
    board: Board,
    region: Region | None = None,
    tagged: Sequence[tuple[Piece, Stance]] = (),
    wanted: Wanted | None = None,
) -> list[Die]:
    """The red and green dice on the table; with `region`, those whose tops are in that box of pixels.

    `tagged` are pieces whose tags have been read, and so where no die is.
    """
    side = side_of(board)
    is_free = partial(_is_free, camera, side, tagged)
    dice = [
        Die(seen.colour, seen.value, x, y, z)
        for seen, x, y, z in likely_dice(image, camera, board, region, wanted=wanted or is_free)
        if seen.colour != "other" and seen.log_odds > SURE_OF_DIE and board.table.holds(x, y)
    ]
    if dice:
        dice = list(compress(dice, is_free(np.array([(die.x, die.y, die.z + side) for die in dice]))))
    return sorted(dice, key=lambda die: (die.colour != "red", die.value or 7))


def likely_dice(
    image: Image,
    camera: Camera,
    board: Board,
    region: Region | None,
    all_colours: bool = False,
    beyond: float = 0.0,
    wanted: Wanted | None = None,
) -> list[LyingDie]:
    """On the table, or up to `beyond` inches from it."""
    side, table = side_of(board), board.table
    window = window_on(image, camera, board, region, beyond=side + beyond, rim=1.5 * side)
    if window is None:
        return []

    def faces_at(spots: Floats) -> Faces:
        rests = rests_at(spots + window.origin, camera, board)
        half = np.array([table.width, table.depth]) / 2
        near = (np.abs(rests.feet[:, :2] - half) < half + side + beyond).all(1)
        if wanted:
            near[near] = wanted(rests.feet[near] + (0, 0, side))
        return _faces(spots, rests, camera, side)[near]

    seen = read_dice(window.image, side * window.px_per_inch, all_colours, faces_at)
    if not seen:
        return []
    pixels = np.array([(die.x, die.y) for die in seen]) + window.origin
    sides_px = np.array([die.side_px for die in seen])
    rests = rests_at(pixels, camera, board)
    sizes = sides_px / scales(_faces(pixels, rests, camera, side).axes)
    kept = window.holds(pixels) & (sizes > _SIZES[0]) & (sizes < _SIZES[1])
    return [LyingDie(die, *foot) for die, foot in compress(zip(seen, rests.feet.tolist(), strict=True), kept)]


def _is_free(camera: Camera, side: float, tagged: Sequence[tuple[Piece, Stance]], tops: Floats) -> Bools:
    """A die would hide a tag, so one seen there is its ink. One in the middle of a base is the miniature."""
    rows = [
        (*at[:4], piece.tag_behind, piece.tag_lift, piece.tag_size, 0 if piece.elevation else min(piece.base))
        for piece, at in tagged
    ]
    x, y, z, facing, behind, lift, size, base = np.reshape(rows, (-1, 8)).T
    bases, places, heights = x + 1j * y, tops[:, :2] @ [[1], [1j]], tops[:, 2:]
    below, above = complex(*camera.position[:2]), camera.position[2]
    at_tags = below + (places - below) * (above - z - lift) / (above - heights)
    on_tag = np.abs(at_tags - bases + behind * np.exp(1j * np.radians(facing))) < size / 2
    # A large base has room for a die at its rim.
    on_base = (np.abs(places - bases) < np.minimum(base / 2, 0.7 * side)) & (
        np.abs(heights - side - z) < side / 2
    )
    return np.asarray(~(on_tag | on_base).any(1))


def _faces(centres: Floats, rests: Rests, camera: Camera, side: float) -> Faces:
    """Seen from the ground that each lies on, so that a die on a hillside looks level."""
    up = rests.normals
    along = np.cross([0, 1, 0], up)
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    frames = np.stack([along, np.cross(up, along), up], -1)  # (n, 3, 3): the columns are the die's axes
    tops = rests.feet + side * up
    to_camera = np.einsum("ni,nij->nj", camera.position - tops, frames)
    return Faces(
        centres, side * camera.slopes(tops)[1] @ frames[..., :2], to_camera[:, :2] / to_camera[:, 2:]
    )
