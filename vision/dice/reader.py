"""From likely spots to dice: square each face up, then read it."""

import math
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.vision.dice import network
from tableumpire.vision.dice.faces import (
    CLOSE,
    EMBLEM,
    KIND,
    OUTPUTS,
    POSE,
    VALUE,
    WIDE,
    Faces,
    crop_inputs,
    crops,
    rotations,
)
from tableumpire.vision.dice.network import Tensor
from tableumpire.vision.dice.spotter import likely_spots
from tableumpire.vision.dice.tilts import tilt_odds
from tableumpire.vision.readings import Image
from tableumpire.vision.window import scales

Colour = Literal["red", "green", "other"]
_Look = Callable[[str, Faces, int], Tensor]
_Judge = Callable[[Faces, Tensor, Tensor], list["SeenDie"]]

_COLOURS: tuple[Colour, ...] = ("red", "green", "other")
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
_STILL_HOPEFUL = -1.5  # and after one by the reader
_WORTH_ANOTHER_START = (-0.5, 1.5)  # in each round
SURE_OF_DIE = 2.5  # to be reported: leaves and crates in dim, grainy pictures stay under it
_CLEAR_PIPS = 1.8  # is added for a face that is read: what is mistaken for a die seldom has a clear value
_PLAINLY_A_DIE = 5.0  # to need no further look
# Limits on a value's chance: to be given, and to need no further look.
_SURE_OF_VALUE = 0.8
_PLAIN_VALUE = 0.998
# No value is given while an emblem has this much of a chance.
_MAYBE_EMBLEM = 0.15
# In sides. A face that had to be shifted further is not yet where it lies, however plain it is.
_CENTRED = 0.15
# The aligner sees the base under a figure and the tree round a leaf; the reader sees fainter pips.
_ALIGNERS_SAY = 0.25
# Two dice cannot be nearer than a side, so faces nearer than this are one.
_SAME_DIE = 0.7


class SeenDie(NamedTuple):
    """`x` and `y` are the pixel at the middle of the top face."""

    colour: Colour
    value: int | None
    x: float
    y: float
    side_px: float
    log_odds: float
    emblem: bool = False
    tilt_odds: float = -math.inf  # the log odds that it does not lie level, if that was asked and can be told
    emblem_chance: float = 0.0


def dice_in_photo(image: Image, side_px: float | None = None, all_colours: bool = False) -> list[SeenDie]:
    """In any picture taken from above. Without `side_px` every size is tried, which is slower."""
    least = max(_SMALLEST_GUESS_PX, max(image.shape) / _MOST_SIDES_ACROSS)
    guesses = [size for step in range(12) if (size := least * 1.8**step) < min(image.shape[:2])]
    dice = [
        die for size in ([side_px] if side_px else guesses) for die in read_dice(image, size, all_colours)
    ]
    return _one_for_each_place([die for die in dice if die.log_odds > SURE_OF_DIE])


def read_dice(
    image: Image, side_px: float, all_colours: bool, faces_at: Callable[[Floats], Faces] | None = None
) -> list[SeenDie]:
    """What is more likely a die than not, with a side from half of `side_px` to one and a half times it.

    `faces_at` tells how a face would look at (n, 2) pixels, and leaves out those where no die can be.
    """
    shrink = 1
    while side_px / shrink > _LARGEST_PX:
        image, shrink = np.asarray(cv2.pyrDown(image), np.uint8), 2 * shrink
    spots = likely_spots(image, side_px / shrink, _MOST_SPOTS, all_colours) * shrink
    if not len(spots):
        return []
    faces = faces_at(spots) if faces_at else _square_on(spots, side_px)
    if not len(faces):
        return []
    faces = Faces(faces.centres / shrink, faces.axes / shrink, faces.leans)
    dice = [
        die._replace(x=die.x * shrink, y=die.y * shrink, side_px=die.side_px * shrink)
        for die in _read(image, faces, all_colours)
    ]
    return [die for die in _one_for_each_place(dice) if all_colours or die.colour != "other"]


def _read(image: Image, faces: Faces, all_colours: bool) -> list[SeenDie]:
    """Each look squares the faces up a little more. Only the doubtful ones get every look."""
    # Red and green markers are put down by hand, and so lie level. With no pose, tilt cannot be told.
    may_be_cocked = all_colours and bool(faces.leans.any())
    look, judge = partial(_look, image), partial(_verdicts, image, may_be_cocked)
    for _ in range(2):
        wide = look("aligner", faces, 1)
        faces = faces.corrected(wide[:, POSE])
        best = _best_of_each(faces, _log_odds(wide, all_colours), _HOPEFUL, [])
        faces, wide = faces[best], wide[best]
    plain, faces, wide, odds = _sifted(look, judge, faces, wide)
    for least in _WORTH_ANOTHER_START:
        if not len(faces):
            return plain
        kept, again = np.flatnonzero(odds > _STILL_HOPEFUL), np.flatnonzero(_log_odds(wide) > least)
        starts, whose = faces[again].other_starts()
        more, faces, wide, odds = _sifted(
            look, judge, faces[kept] + starts, wide[np.concatenate([kept, again[whose]])]
        )
        plain += more
        best = _best_of_each(faces, odds, _STILL_HOPEFUL, plain)
        faces, wide, odds = faces[best], wide[best], odds[best]
    faces = faces.corrected(look("reader", faces, 1)[:, POSE])
    close, wide = look("reader", faces, 4), look("aligner", faces, 2)
    faces = faces.corrected(close[:, POSE])
    close = (close + look("reader", faces.mirrored(), 4)) / 2
    return plain + judge(faces, close, wide)


def _sifted(
    look: _Look, judge: _Judge, faces: Faces, wide: Tensor
) -> tuple[list[SeenDie], Faces, Tensor, Tensor]:
    """One look by the reader: the plain dice, and the rest with the aligner's answers and their odds."""
    close = look("reader", faces, 1)
    faces, odds = faces.corrected(close[:, POSE]), _log_odds(_joint(close, wide))
    centred = np.abs(close[:, _SHIFT]).max(1) < _CENTRED
    plain = centred & (odds > _PLAINLY_A_DIE) & (_chances(close).max(1) > _PLAIN_VALUE)
    return judge(faces[plain], close[plain], wide[plain]), faces[~plain], wide[~plain], odds[~plain]


def _best_of_each(faces: Faces, odds: Tensor, least: float, plain: list[SeenDie]) -> NDArray[np.intp]:
    """Those still hopeful, without the many starts that have led to one face or to a die already read."""
    read, kept = np.array([complex(die.x, die.y) for die in plain]), list[int]()
    places, sides = faces.centres @ [1, 1j], scales(faces.axes)
    for n in np.argsort(-odds)[: np.count_nonzero(odds > least)]:
        is_new = (np.abs(read - places[n]) > _SAME_DIE * sides[n]).all()
        if is_new and (np.abs(places[kept] - places[n]) > _CENTRED * sides[n]).all():
            kept.append(n)
    return np.array(kept, np.intp)


def _square_on(spots: Floats, side_px: float) -> Faces:
    return Faces(spots, np.tile(side_px * np.eye(2), (len(spots), 1, 1)), np.zeros_like(spots))


def _look(image: Image, name: str, faces: Faces, turns: int) -> Tensor:
    """The network's answers. The mean over several `turns` is surer."""
    if not len(faces):
        return np.zeros((0, OUTPUTS), np.float32)
    angles = np.arange(len(faces) * turns) * 2 * np.pi / turns
    each = faces[np.repeat(np.arange(len(faces)), turns)].turned(angles)
    batches = (each[some] for some in np.array_split(np.arange(len(each)), 1 + len(each) // _BATCH))
    inputs = (crop_inputs(crops([image] * len(some), some, _VIEWS[name]), some.leans) for some in batches)
    answers = np.concatenate([network.run(name, some)[:, 0, 0] for some in inputs])
    answers[:, _SHIFT] = np.einsum("nij,nj->ni", rotations(angles), answers[:, _SHIFT])
    return np.asarray(answers.reshape(len(faces), turns, -1).mean(1))


def _log_odds(answers: Tensor, all_colours: bool = True) -> Tensor:
    """Of a die of any colour, or of a red or green one."""
    nothing, red, green, other = answers[:, KIND].T
    marker = np.logaddexp(red, green)
    return np.asarray(
        np.logaddexp(marker, other) - nothing if all_colours else marker - np.logaddexp(nothing, other)
    )


def _joint(close: Tensor, wide: Tensor) -> Tensor:
    return (1 - _ALIGNERS_SAY) * close + _ALIGNERS_SAY * wide


def _chances(close: Tensor) -> Tensor:
    """(n, 7): of one to six and an emblem. The leveller tells a cocked die better than the reader does."""
    scores = close[:, VALUE[:EMBLEM]]
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores, 1, keepdims=True)))


def _verdicts(image: Image, may_be_cocked: bool, faces: Faces, close: Tensor, wide: Tensor) -> list[SeenDie]:
    joint = _joint(close, wide)
    chances = _chances(close)
    chance, shown = chances.max(1), chances.argmax(1) + 1
    clear = np.interp(chance, [_SURE_OF_VALUE, 0.9], [0, _CLEAR_PIPS]) * (shown < EMBLEM)
    clear[shown == 1] *= 2 / 3  # any speck passes for one pip
    shown *= (chance > _SURE_OF_VALUE) & ((shown == EMBLEM) | (chances[:, -1] < _MAYBE_EMBLEM))
    odds, tilts = _log_odds(joint) + clear, np.full(len(faces), -np.inf)
    if may_be_cocked and (odds > 0).any():
        tilts[odds > 0] = tilt_odds(image, faces[odds > 0])
    colours = joint[:, KIND[1:]].argmax(1).tolist()
    places = np.column_stack([faces.centres, scales(faces.axes), odds, tilts, chances[:, -1]]).tolist()
    return [
        SeenDie(
            _COLOURS[colour], face if 0 < face < EMBLEM else None, x, y, side, sure, face == EMBLEM, *doubts
        )
        for colour, face, (x, y, side, sure, *doubts) in zip(colours, shown.tolist(), places, strict=True)
        if sure > 0
    ]


def _one_for_each_place(dice: list[SeenDie]) -> list[SeenDie]:
    kept: list[SeenDie] = []
    for die in sorted(dice, key=lambda die: -die.log_odds):
        if all(_apart(die, other) for other in kept):
            kept.append(die)
    return kept


def _apart(one: SeenDie, other: SeenDie) -> bool:
    return bool(np.hypot(one.x - other.x, one.y - other.y) > _SAME_DIE * max(one.side_px, other.side_px))
