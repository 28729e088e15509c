"""From likely spots to dice: square each face up, then read it."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import cv2
import numpy as np

from board.ground import Floats
from vision.dice import network
from vision.dice.faces import CLOSE, KIND, POSE, VALUE, WIDE, Faces, crop_inputs, crops
from vision.dice.network import Tensor
from vision.dice.spotter import likely_spots
from vision.readings import Image
from vision.window import scales

_VIEWS = {"aligner": WIDE, "reader": CLOSE}
# The networks have seen dice of up to this many pixels; larger ones are halved until they fit.
_LARGEST_PX = 32
_MOST_SPOTS = 500
# With no size given: the smallest die that is sought, in pixels and as a share of the picture.
_SMALLEST_GUESS_PX = 14.0
_MOST_SIDES_ACROSS = 120
# Log odds of being a die: to get another look after each correction, and to be reported.
_CORRECTIONS = (("aligner", -2.5), ("aligner", -2.0), ("reader", -3.0))
_SURE_OF_DIE = 2.7
# The aligner sees the base under a figure and the tree round a leaf; the reader sees fainter pips.
_ALIGNERS_SAY = 0.35
_SURE_OF_VALUE = 0.9
# Two dice cannot be nearer than a side, so faces nearer than this are one.
_SAME_DIE = 0.7


class SeenDie(NamedTuple):
    """`x` and `y` are the pixel at the middle of the top face."""

    colour: Literal["red", "green"]
    value: int | None
    x: float
    y: float
    side_px: float
    log_odds: float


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
    for name, least in _CORRECTIONS:
        if len(faces):
            answers = _look(name, image, faces)
            faces = faces.corrected(answers[:, POSE])[_log_odds(answers).max(1) > least]
    return _one_for_each_place(_read(image, faces, shrink)) if len(faces) else []


def _square_on(spots: Floats, side_px: float) -> Faces:
    return Faces(spots, np.tile(side_px * np.eye(2), (len(spots), 1, 1)), np.zeros_like(spots))


def _look(name: str, image: Image, faces: Faces) -> Tensor:
    stack = crops([image] * len(faces), faces, _VIEWS[name])
    return network.run(name, crop_inputs(stack, faces.leans))[:, 0, 0]


def _look_all_ways(name: str, image: Image, faces: Faces, turns: int) -> Tensor:
    """The mean answer over that many turns of each face, which seldom share a mistake."""
    each = faces[np.repeat(np.arange(len(faces)), turns)]
    answers = _look(name, image, each.turned(np.arange(len(each)) * 2 * np.pi / turns))
    return np.asarray(answers.reshape(len(faces), turns, -1).mean(1))


def _log_odds(answers: Tensor) -> Tensor:
    """(n, 2): of a red die and of a green one, each against nothing."""
    kinds = answers[:, KIND]
    return kinds[:, 1:] - kinds[:, :1]


def _read(image: Image, faces: Faces, shrink: int) -> list[SeenDie]:
    close, wide = _look_all_ways("reader", image, faces, 4), _look_all_ways("aligner", image, faces, 2)
    odds = (1 - _ALIGNERS_SAY) * _log_odds(close) + _ALIGNERS_SAY * _log_odds(wide)
    places = np.column_stack([faces.centres, scales(faces.axes)]) * shrink
    return [
        SeenDie("red" if red > green else "green", _value(scores), x, y, side, max(red, green))
        for (red, green), scores, (x, y, side) in zip(
            odds.tolist(), close[:, VALUE], places.tolist(), strict=True
        )
        if max(red, green) > _SURE_OF_DIE
    ]


def _value(scores: Tensor) -> int | None:
    chance = 1 / np.exp(scores - scores.max()).sum()
    return int(scores.argmax()) + 1 if chance > _SURE_OF_VALUE else None


def _one_for_each_place(dice: list[SeenDie]) -> list[SeenDie]:
    kept: list[SeenDie] = []
    for die in sorted(dice, key=lambda die: -die.log_odds):
        if all(_apart(die, other) for other in kept):
            kept.append(die)
    return kept


def _apart(one: SeenDie, other: SeenDie) -> bool:
    return bool(np.hypot(one.x - other.x, one.y - other.y) > _SAME_DIE * max(one.side_px, other.side_px))
