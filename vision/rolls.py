"""A throw of dice, as the camera read it."""

from typing import NamedTuple

from tableumpire.vision.dice.reader import Colour, Oddity


class RolledDie(NamedTuple):
    colour: Colour
    value: int | None  # None if it is doubtful, or has an oddity
    x: float
    y: float
    oddity: Oddity | None = None


class Roll(NamedTuple):
    dice: tuple[RolledDie, ...]  # from left to right
