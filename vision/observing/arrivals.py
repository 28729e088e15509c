"""How something came to be where it now lies, from the last few seconds of the overview."""

from collections import deque
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.vision.observing.overview import Window
from tableumpire.vision.observing.tones import LEAST_CHANGE, Mask, beyond
from tableumpire.vision.readings import Image

_MEMORY_SECONDS = 6.0
# Whatever happened in a longer gap between looks was not seen.
_GAP_SECONDS = 1.0
# In cells: a die's own, and the ground round it that tells how the light has changed.
_OWN, _AROUND = 2, 6
# Two looks differ when their difference has this share of the energy by which the die stands out.
_UNLIKE = 0.45
_FEWEST_CELLS = 4


class Arrival(NamedTuple):
    seconds: float
    in_the_open: bool  # no hand was near, so it was not put there


class _Look(NamedTuple):
    seconds: float
    tones: Image  # under a hand, as it was last seen
    near_hand: Mask


class History:
    def __init__(self) -> None:
        self._looks: deque[_Look] = deque()

    def add(self, seconds: float, tones: Image, near_hand: Mask, has_hand: bool) -> None:
        looks = self._looks
        if looks and seconds - looks[-1].seconds > _GAP_SECONDS:
            looks.clear()
        if looks and has_hand:
            tones = np.asarray(cv2.copyTo(looks[-1].tones, near_hand, tones.copy()), np.uint8)
        looks.append(_Look(seconds, tones, near_hand))
        while seconds - looks[0].seconds > _MEMORY_SECONDS:
            looks.popleft()

    def forget(self) -> None:
        """What lies on the table now has always been there."""
        while len(self._looks) > 1:
            self._looks.popleft()

    def has_landing(self, window: Window, since: float) -> bool:
        """Whether anything of a die's size has come to lie there with no hand near."""
        looks = [look for look in self._looks if look.seconds >= since]
        now = looks[-1].tones[window]
        unlike = [beyond(cv2.absdiff(look.tones[window], now), LEAST_CHANGE) > 0 for look in looks]
        landed = np.zeros_like(unlike[0])
        for (look, after), then in zip(pairwise(looks), unlike, strict=False):
            landed = np.where(then, (look.near_hand[window] | after.near_hand[window]) == 0, landed)
        return bool(np.count_nonzero(landed & unlike[0]) >= _FEWEST_CELLS)

    def arrival(self, row: int, column: int, lead: float) -> Arrival | None:
        """Of what is at that cell now. None if it was there `lead` seconds before it was last disturbed."""
        looks, unlike = self._looks, self._unlike_now(row, column)
        if not unlike.any():
            return None
        last = int(np.flatnonzero(unlike)[-1])
        before = max(
            0, int(np.searchsorted([look.seconds for look in looks], looks[last].seconds - lead)) - 1
        )
        # A die that another rolled past, or that a shadow crossed, has not arrived.
        if not unlike[before]:
            return None
        handled = any(looks[n].near_hand[row, column] for n in (last, last + 1))
        return Arrival(looks[last + 1].seconds, not handled)

    def _unlike_now(self, row: int, column: int) -> NDArray[np.bool_]:
        """For each look."""
        own, around = (
            np.array(
                [
                    look.tones[max(row - n, 0) : row + n + 1, max(column - n, 0) : column + n + 1]
                    for look in self._looks
                ]
            )
            for n in (_OWN, _AROUND)
        )
        # The change of light is what most of the ground round it shares.
        light = np.median((around.astype(np.int16) - around[-1]).reshape(len(around), -1, 3), 1)
        change = (own.astype(np.int16) - own[-1] - light[:, None, None]) / LEAST_CHANGE
        relief = (own[-1] - np.median(around[-1].reshape(-1, 3), 0)) / LEAST_CHANGE
        return np.asarray((change**2).mean((1, 2, 3)) > _UNLIKE * (relief**2).mean() + 0.1)
