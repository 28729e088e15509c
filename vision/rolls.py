"""A throw of dice, as the camera read it."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from tableumpire.vision.dice.reader import Colour, SeenDie

# What a face is seen to be when it gives no value.
Oddity = Literal["emblem", "cocked"]

# Compression and grain differ from frame to frame, so a doubtful face gets more looks.
_FEWEST_LOOKS, MOST_LOOKS = 2, 4
# Log odds. A needless question costs a tap, and a wrong value may cost the game.
_COCKED = -0.5
# No value is given if an emblem has the first chance, or the second when the dice are known to have one.
_MAYBE_EMBLEM, _JUST_POSSIBLY_EMBLEM = 0.05, 0.005


class RolledDie(NamedTuple):
    colour: Colour
    value: int | None  # None if it is doubtful, or has an oddity
    x: float
    y: float
    oddity: Oddity | None = None
    may_be_emblem: bool = False


class Roll(NamedTuple):
    dice: tuple[RolledDie, ...]  # from left to right


def face_in(looks: Sequence[SeenDie]) -> tuple[int | None, Oddity | None]:
    """What looks at one die agree on. It must lie level, and a face be seen twice, and no other at all."""
    if len(looks) >= _FEWEST_LOOKS and fmean(look.tilt_odds for look in looks) > _COCKED:
        return None, "cocked"
    faces = Counter((look.value, look.emblem) for look in looks if look.value or look.emblem)
    if len(faces) != 1 or faces.total() < _FEWEST_LOOKS:
        return None, None
    [(value, emblem)] = faces
    if emblem:
        return None, "emblem"
    return value if max(look.emblem_chance for look in looks) < _MAYBE_EMBLEM else None, None


def may_be_emblem(looks: Sequence[SeenDie]) -> bool:
    """Too slight a doubt to trouble a player whose dice have none."""
    return any(look.emblem_chance >= _JUST_POSSIBLY_EMBLEM for look in looks)


def once_each(dice: Sequence[RolledDie], side: float) -> list[RolledDie]:
    """A die on its edge may be found by both of its upper faces. One that is read lies level."""
    kept: list[RolledDie] = []
    for die in sorted(dice, key=lambda each: each.oddity != "cocked"):
        is_read = die.value or die.oddity == "emblem"
        gaps = (math.hypot(die.x - each.x, die.y - each.y) for each in kept if each.oddity == "cocked")
        if is_read or all(gap > side for gap in gaps):
            kept.append(die)
    return kept
