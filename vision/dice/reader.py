"""From likely spots to dice: square each face up, then read it."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import cv2
import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.vision.dice import network
from tableumpire.vision.dice.faces import CLOSE, KIND, POSE, VALUE, WIDE, Faces, crop_inputs, crops, rotations
from tableumpire.vision.dice.network import Tensor
from tableumpire.vision.dice.spotter import likely_spots
from tableumpire.vision.readings import Image
from tableumpire.vision.window import scales

_VIEWS = {"aligner": WIDE, "reader": CLOSE}
_SHIFT = slice(POSE.start, POSE.start + 2)
# The networks have seen dice of up to this many pixels; larger ones are halved until they fit.
_LARGEST_PX = 32
_MOST_SPOTS = 500
_BATCH = 64  # crops at a time, which bounds the memory that a heap of dice can take
# With no size given: the smallest die that is sought, in pixels and as a share of the picture.
_SMALLEST_GUESS_PX = 14.0
_MOST_SIDES_ACROSS = 120
# Limits on the log odds of being a die.
_HOPEFUL = -2.5  # to go on after a look by the aligner
_STILL_HOPEFUL = (-1.5, 0.0)  # and after the reader's first and second
_WORTH_ANOTHER_START = 1.5
_SURE_OF_DIE = 2.5  # to be reported: nearly all leaves and crates in dim, grainy pictures stay under 2
_PLAINLY_A_DIE = 6.0  # to need no further look
# Limits on a value's chance: to be given, and to need no further look.
_SURE_OF_VALUE = 0.9
_PLAIN_VALUE = 0.9995
# In sides. A face that had to be shifted further is not yet where it lies, however plain it is.
_CENTRED = 0.15
# The aligner sees the base under a figure and the tree round a leaf; the reader sees fainter pips.
_ALIGNERS_SAY = 0.25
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
    dice = [
        die._replace(x=die.x * shrink, y=die.y * shrink, side_px=die.side_px * shrink)
        for die in _read(image, faces)
    ]
    return _one_for_each_place(dice)


def _read(image: Image, faces: Faces) -> list[SeenDie]:
    """Each look squares the faces up a little more. Only the doubtful ones get every look."""
    for _ in range(2):
        wide = _look("aligner", image, faces)
        hopeful = _log_odds(wide).max(1) > _HOPEFUL
        faces, wide = faces.corrected(wide[:, POSE])[hopeful], wide[hopeful]
    plain, faces, wide = _sifted(image, faces, wide, _STILL_HOPEFUL[0])
    again = _log_odds(wide).max(1) > _WORTH_ANOTHER_START
    faces, wide = faces.and_backed_off(again), np.concatenate([wide, wide[again]])
    more, faces, _ = _sifted(image, faces, wide, _STILL_HOPEFUL[1])
    close, wide = _look("reader", image, faces, turns=4), _look("aligner", image, faces, turns=2)
    return plain + more + _verdicts(faces.corrected(close[:, POSE]), close, wide)


def _sifted(image: Image, faces: Faces, wide: Tensor, least: float) -> tuple[list[SeenDie], Faces, Tensor]:
    """One look by the reader: the plain dice, and the faces still in doubt with the aligner's answers."""
    close = _look("reader", image, faces)
    faces, odds = faces.corrected(close[:, POSE]), _joint_odds(close, wide).max(1)
    centred = np.abs(close[:, _SHIFT]).max(1) < _CENTRED
    plain = centred & (odds > _PLAINLY_A_DIE) & (_value_chance(close) > _PLAIN_VALUE)
    doubtful = ~plain & (odds > least)
    return _verdicts(faces[plain], close[plain], wide[plain]), faces[doubtful], wide[doubtful]


def _square_on(spots: Floats, side_px: float) -> Faces:
    return Faces(spots, np.tile(side_px * np.eye(2), (len(spots), 1, 1)), np.zeros_like(spots))


def _look(name: str, image: Image, faces: Faces, turns: int = 1) -> Tensor:
    """The network's answers. The mean over 2 or 4 `turns` is surer."""
    if not len(faces):
        return np.zeros((0, POSE.stop), np.float32)
    angles = np.arange(len(faces) * turns) * 2 * np.pi / turns
    each = faces[np.repeat(np.arange(len(faces)), turns)].turned(angles)
    batches = (each[some] for some in np.array_split(np.arange(len(each)), 1 + len(each) // _BATCH))
    inputs = (crop_inputs(crops([image] * len(some), some, _VIEWS[name]), some.leans) for some in batches)
    answers = np.concatenate([network.run(name, some)[:, 0, 0] for some in inputs])
    answers[:, _SHIFT] = np.einsum("nij,nj->ni", rotations(angles), answers[:, _SHIFT])
    return np.asarray(answers.reshape(len(faces), turns, -1).mean(1))


def _log_odds(answers: Tensor) -> Tensor:
    """(n, 2): of a red die and of a green one, each against nothing."""
    kinds = answers[:, KIND]
    return kinds[:, 1:] - kinds[:, :1]


def _joint_odds(close: Tensor, wide: Tensor) -> Tensor:
    return (1 - _ALIGNERS_SAY) * _log_odds(close) + _ALIGNERS_SAY * _log_odds(wide)


def _value_chance(close: Tensor) -> Tensor:
    scores = close[:, VALUE]
    return np.asarray(1 / np.exp(scores - scores.max(1, keepdims=True)).sum(1))


def _verdicts(faces: Faces, close: Tensor, wide: Tensor) -> list[SeenDie]:
    odds = _joint_odds(close, wide).tolist()
    values = ((close[:, VALUE].argmax(1) + 1) * (_value_chance(close) > _SURE_OF_VALUE)).tolist()
    places = np.column_stack([faces.centres, scales(faces.axes)]).tolist()
    return [
        SeenDie("red" if red > green else "green", value or None, x, y, side, max(red, green))
        for (red, green), value, (x, y, side) in zip(odds, values, places, strict=True)
        if max(red, green) > _SURE_OF_DIE
    ]


def _one_for_each_place(dice: list[SeenDie]) -> list[SeenDie]:
    kept: list[SeenDie] = []
    for die in sorted(dice, key=lambda die: -die.log_odds):
        if all(_apart(die, other) for other in kept):
            kept.append(die)
    return kept


def _apart(one: SeenDie, other: SeenDie) -> bool:
    return bool(np.hypot(one.x - other.x, one.y - other.y) > _SAME_DIE * max(one.side_px, other.side_px))
