"""Dice and their values.

Three small networks look in turn: the spotter at the whole picture, the aligner round each spot for the top
face's place, size and turn, and the reader at that face seen square on. In a roll a fourth, the leveller,
says whether the face lies level. They have only ever been shown the drawings of `tools/dice_training`.
"""

from tableumpire.vision.dice.reader import SeenDie, dice_in_photo
from tableumpire.vision.dice.table import find_dice

__all__ = ["SeenDie", "dice_in_photo", "find_dice"]
