"""From likely spots to dice: square each face up, then read it."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import cv2
import numpy as np

from board.ground import Floats
from vision.dice import network
from vision.dice.faces import CLOSE, KIND, POSE, VALUE, WIDE, Faces, View, crop_inputs, crops
from vision.dice.network import Tensor
from vision.dice.spotter import likely_spots
from vision.readings import Image

# The networks have seen dice of up to this many pixels; larger ones are halved until they fit.
_LARGEST_PX = 32
_MOST_SPOTS = 500
_SMALLEST_GUESS_PX = 14.0
_MOST_SIDES_ACROSS = 120
# Chances: of being a die, to go on to the next look and to be reported; of a value, to be given.
_WORTH_A_LOOK = 0.05
_SURE_OF_DIE = 0.998
_SURE_OF_VALUE = 0.85
# Two dice cannot be nearer than a side, so faces nearer than this are one.
_SAME_DIE = 0.7


class SeenDie(NamedTuple):
    """`x` and `y` are the pixel at the middle of the top face."""

    colour: Literal["red", "green"]
    value: int | None
    x: float
    y: float
    side_px: float
    chance: float


def dice_in_photo(image: Image, side_px: float | None = None) -> list[SeenDie]:
    """In any picture taken from above. Without `side_px` every size is tried, which is slower."""
    if side_px is not None:
        return read_dice(image, side_px)
    least = max(_SMALLEST_GUESS_PX, max(image.shape) / _MOST_SIDES_ACROSS)
    sizes = [size for step in range(12) if (size := least * 1.8**step) < min(image.shape[:2])]
    return _one_for_each_place([die for size in sizes for die in read_dice(image, size)])


def read_dice(
    image: Image, side_px: float, faces_at: Callable[[Floats], Faces] | None = None
) -> list[SeenDie]:
    """The dice whose side is from half of `side_px` to one and a half times it.

    `faces_at` tells how a face would look at (n, 2) pixels, and leaves out those where no die can be.
    """
    shrink = 1
    while side_px / shrink > _LARGEST_PX:
        image, shrink = np.asarray(cv2.pyrDown(image), np.uint8), 2 * shrink
    spots = likely_spots(image, side_px / shrink, _MOST_SPOTS) * shrink
    if not len(spots):
        return []
    faces = faces_at(spots) if faces_at else _square_on(spots, side_px)
    faces = Faces(faces.centres / shrink, faces.axes / shrink, faces.leans)
    for name, view in (("aligner", WIDE), ("aligner", WIDE), ("reader", CLOSE)):
        faces = _squared_up(name, view, image, faces)
    return _one_for_each_place(_read(image, faces, shrink)) if len(faces) else []


def _one_for_each_place(dice: list[SeenDie]) -> list[SeenDie]:
    kept: list[SeenDie] = []
    for die in sorted(dice, key=lambda die: -die.chance):
        if all(_apart(die, other) for other in kept):
            kept.append(die)
    return kept


def _apart(one: SeenDie, other: SeenDie) -> bool:
    return bool(np.hypot(one.x - other.x, one.y - other.y) > _SAME_DIE * max(one.side_px, other.side_px))


def _square_on(spots: Floats, side_px: float) -> Faces:
    return Faces(spots, np.tile(side_px * np.eye(2), (len(spots), 1, 1)), np.zeros_like(spots))


def _look(name: str, view: View, image: Image, faces: Faces) -> Tensor:
    return network.run(name, crop_inputs(crops([image] * len(faces), faces, view), faces.leans))[:, 0, 0]


def _chances(scores: Tensor) -> Tensor:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def _squared_up(name: str, view: View, image: Image, faces: Faces) -> Faces:
    if not len(faces):
        return faces
    answers = _look(name, view, image, faces)
    return faces.corrected(answers[:, POSE])[1 - _chances(answers[:, KIND])[:, 0] > _WORTH_A_LOOK]


def _read(image: Image, faces: Faces, shrink: int) -> list[SeenDie]:
    """Each face is read in its four turns, which seldom share a mistake."""
    each = faces[np.repeat(np.arange(len(faces)), 4)]
    turned = each.turned(np.arange(len(each)) * np.pi / 2)
    scores = _look("reader", CLOSE, image, turned).reshape(len(faces), 4, -1).mean(1)
    kinds, values = _chances(scores[:, KIND]), _chances(scores[:, VALUE])
    places = np.column_stack([faces.centres, faces.sides]) * shrink
    return [
        SeenDie(
            "red" if red > green else "green",
            int(value.argmax()) + 1 if value.max() > _SURE_OF_VALUE else None,
            x,
            y,
            side,
            max(red, green),
        )
        for (_, red, green), value, (x, y, side) in zip(kinds.tolist(), values, places.tolist(), strict=True)
        if max(red, green) > _SURE_OF_DIE
    ]
