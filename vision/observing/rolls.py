"""Telling a throw of dice from the dice that lie about, and reading it once it has settled.

A thrown die comes to rest with no hand near it. A marker is put down, and so comes out from under one.
"""

import math
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from tableumpire.board.ground import Board
from tableumpire.vision.dice.reader import SURE_OF_DIE
from tableumpire.vision.dice.rests import side_of
from tableumpire.vision.dice.table import LyingDie, likely_dice
from tableumpire.vision.observing.arrivals import Arrival, History
from tableumpire.vision.observing.overview import Area, Overview
from tableumpire.vision.readings import Image
from tableumpire.vision.rolls import Roll, RolledDie
from tableumpire.vision.tracks import Beliefs

# The dice of one throw stop within this long of each other, and this far.
_THROW_SECONDS, _SCATTER_INCHES = 1.0, 8.0
_SETTLE_SECONDS = 0.25
# A hand this near may hide more dice. One that stays is not waited for.
_HIDING_INCHES, _PATIENCE_SECONDS = 2.0, 2.5
# Compression and grain differ from frame to frame, so a doubtful face gets more looks.
_FEWEST_LOOKS, _MOST_LOOKS = 2, 4
_SAME_INCHES = 0.25
_TRAY_INCHES = 14.0  # from the table
_MOST_AREAS = 6


@dataclass
class _Candidate:
    cell: tuple[int, int]
    arrival: Arrival
    looks: list[LyingDie] = field(default_factory=list)

    @property
    def thrown(self) -> bool:
        return self.arrival.in_the_open and any(look.seen.log_odds > SURE_OF_DIE for look in self.looks)

    def verdict(self) -> RolledDie:
        """A face must be seen twice, and no other at all."""
        faces = Counter((look.seen.value, look.seen.oddity) for look in self.looks)
        del faces[None, None]
        value, oddity = (
            next(iter(faces)) if len(faces) == 1 and faces.total() >= _FEWEST_LOOKS else (None, None)
        )
        last = self.looks[-1]
        return RolledDie(last.seen.colour, value, last.x, last.y, oddity)


class RollWatch:
    """Watches the table. While a roll is asked for it also watches round it, which costs more, for a tray."""

    def __init__(self, overview: Overview) -> None:
        self._table = _Throw(overview)
        self._around: _Throw | None = None

    @property
    def is_reading(self) -> bool:
        return (self._around or self._table).has_dice

    def update(self, image: Image, beliefs: Beliefs, seconds: float, changed: list[Area]) -> Roll | None:
        """After each update of the overview, with the areas that have just come to rest looking different."""
        board, camera = beliefs.board, self._table.overview.camera
        if not beliefs.roll_wanted:
            self._around = None
            return self._table.update(image, board, seconds, changed)
        if self._around is None:
            self._table = _Throw(self._table.overview)
            self._around = _Throw(Overview(board.table, camera, image, seconds, _TRAY_INCHES))
        wide = self._around.overview
        if wide.camera is not camera:
            wide.aim(camera)
        wide.update(image, seconds)
        changed = wide.changed_areas(_MOST_AREAS, wide.cover.size)
        for area in changed:
            wide.mark_searched(area)
        return self._around.update(image, board, seconds, changed)


class _Throw:
    """Waits for a die to land in one overview, and then for the rest."""

    def __init__(self, overview: Overview) -> None:
        self.overview, self._history = overview, History()
        self._changes: list[tuple[float, Area]] = []
        self._dice: list[_Candidate] = []
        self._looks = 0

    @property
    def has_dice(self) -> bool:
        return bool(self._dice)

    def update(self, image: Image, board: Board, seconds: float, changed: list[Area]) -> Roll | None:
        overview = self.overview
        self._history.add(seconds, overview.tones, overview.near_cover, overview.has_cover)
        self._changes += [(seconds, area) for area in changed]
        if not self._dice:
            self._changes = [each for each in self._changes if seconds - each[0] < _THROW_SECONDS]
            since = seconds - 2 * _THROW_SECONDS
            landings = [area for area in changed if self._history.has_landing(area.window, since)]
            self._dice = [die for die in self._look(image, board, landings, []) if die.thrown]
            return None
        first = min(die.arrival.seconds for die in self._dice if die.thrown or not self._looks)
        if seconds - first < _PATIENCE_SECONDS and not self._has_settled(seconds):
            return None
        if self._looks:
            areas = [overview.around(*die.cell, _SAME_INCHES) for die in self._dice]
        else:
            areas, self._dice = self._scatter(), []
        self._dice, self._looks = self._look(image, board, _joined(areas), self._dice), self._looks + 1
        sure = all(die.verdict().value or die.verdict().oddity for die in self._dice)
        if not sure and self._looks < _MOST_LOOKS and any(die.thrown for die in self._dice):
            return None
        return self._finish()

    def _has_settled(self, seconds: float) -> bool:
        overview = self.overview
        for die in self._dice:
            far, near = (
                overview.around(*die.cell, each).window for each in (_SCATTER_INCHES, _HIDING_INCHES)
            )
            rolling = (overview.stirred[far] > seconds - _SETTLE_SECONDS) & (overview.near_cover[far] == 0)
            if rolling.any() or overview.near_cover[near].any():
                return False
        return True

    def _scatter(self) -> list[Area]:
        """Where the throw's dice may be. One that is the mat's colour may have made no area of its own."""
        near = [self.overview.around(*die.cell, _SCATTER_INCHES / 2) for die in self._dice]
        return near + [area for _, area in self._changes]

    def _look(
        self, image: Image, board: Board, areas: list[Area], known: list[_Candidate]
    ) -> list[_Candidate]:
        """The known dice with one more look, and any others that have just arrived."""
        overview, dice = self.overview, list(known)
        for area in areas:
            for die in likely_dice(
                image, overview.camera, board, overview.region_px(area), True, _TRAY_INCHES
            ):
                if same := [each for each in dice if math.dist(each.looks[0][1:3], die[1:3]) < _SAME_INCHES]:
                    same[0].looks.append(die)
                    continue
                rows, columns = overview.cells_of(np.array([[die.x, die.y, die.z + side_of(board)]]))
                cell = int(rows[0]), int(columns[0])
                if not overview.near_cover[cell] and (
                    arrival := self._history.arrival(*cell, _THROW_SECONDS)
                ):
                    dice.append(_Candidate(cell, arrival, [die]))
        return dice

    def _finish(self) -> Roll | None:
        dice, self._dice, self._changes, self._looks = self._dice, [], [], 0
        if not any(die.thrown for die in dice):
            return None
        self._history.forget()
        began = min(die.arrival.seconds for die in dice if die.thrown) - _THROW_SECONDS
        rolled = [die.verdict() for die in dice if die.arrival.seconds > began]
        return Roll(tuple(sorted(rolled, key=lambda die: die.x)))


def _joined(areas: list[Area]) -> list[Area]:
    """Those that overlap become one, so that no die is looked at twice."""
    apart: list[Area] = []
    for area in areas:
        while met := [each for each in apart if _overlap(each, area)]:
            corners = np.array([area, *met])
            area = Area(*corners[:, :2].min(0).tolist(), *corners[:, 2:].max(0).tolist())
            apart = [each for each in apart if each not in met]
        apart.append(area)
    return apart


def _overlap(one: Area, other: Area) -> bool:
    return (
        one.left <= other.right
        and other.left <= one.right
        and one.top <= other.bottom
        and other.top <= one.bottom
    )
