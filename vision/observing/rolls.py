"""Telling a throw of dice from the dice that lie about, and reading it once it has settled.

A thrown die comes to rest with no hand near it. A marker is put down, and so comes out from under one.
"""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from tableumpire.board.ground import Board, Bools, Floats
from tableumpire.vision.dice.reader import SURE_OF_DIE
from tableumpire.vision.dice.rests import side_of
from tableumpire.vision.dice.table import LyingDie, Wanted, likely_dice
from tableumpire.vision.observing.arrivals import Arrival, History
from tableumpire.vision.observing.hiding import is_on_a_figure
from tableumpire.vision.observing.overview import Area, Overview
from tableumpire.vision.readings import Image
from tableumpire.vision.rolls import MOST_LOOKS, Roll, RolledDie, face_in, may_be_emblem, once_each
from tableumpire.vision.tracks import Beliefs

# The dice of one throw stop within this long of each other, and this far.
_THROW_SECONDS, _SCATTER_INCHES = 1.0, 8.0
_SETTLE_SECONDS = 0.25
# A hand this near may hide more dice. One that stays is not waited for.
_HIDING_INCHES, _PATIENCE_SECONDS = 2.0, 2.5
# Two readings of one die lie this near; a reading and the first, rough look that near.
_SAME_INCHES, _ROUGH_INCHES = 0.25, 0.4
_AT_ONCE = 3  # dice read on one frame
_TRAY_INCHES = 14.0  # from the table
_MOST_AREAS = 6


@dataclass
class _Candidate:
    cell: tuple[int, int]
    arrival: Arrival
    looks: list[LyingDie] = field(default_factory=list)
    tries: int = 1

    @property
    def place(self) -> tuple[float, float]:
        return self.looks[0].x, self.looks[0].y

    @property
    def thrown(self) -> bool:
        return self.arrival.in_the_open and any(look.seen.log_odds > SURE_OF_DIE for look in self.looks)

    def verdict(self) -> RolledDie:
        seen, last = [look.seen for look in self.looks], self.looks[-1]
        value, oddity = face_in(seen)
        return RolledDie(last.seen.colour, value, last.x, last.y, oddity, may_be_emblem(seen))


class RollWatch:
    """Watches the table. While a roll is asked for it also watches round it, which costs more, for a tray."""

    def __init__(self, overview: Overview) -> None:
        self._table = _Throw(overview)
        self._around: _Throw | None = None

    @property
    def is_wanted(self) -> bool:
        return self._around is not None

    @property
    def is_reading(self) -> bool:
        return (self._around or self._table).has_dice

    def watch(self, image: Image, beliefs: Beliefs, seconds: float, changed: list[Area]) -> None:
        """After each update of the overview, with the areas that have just come to rest looking different."""
        board, camera = beliefs.board, self._table.overview.camera
        if not beliefs.roll_wanted:
            self._around = None
            self._table.watch(seconds, changed)
            return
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
        self._around.watch(seconds, changed)

    def is_due(self, seconds: float) -> bool:
        return (self._around or self._table).is_due(seconds)

    def read(self, image: Image, beliefs: Beliefs) -> Roll | None:
        """When it is due. A throw of many dice takes several frames."""
        return (self._around or self._table).read(image, beliefs)


class _Throw:
    """Waits for a die to land in one overview, and then for the rest."""

    def __init__(self, overview: Overview) -> None:
        self.overview, self._history = overview, History()
        self._changes: list[tuple[float, Area]] = []
        self._landings: deque[Area] = deque(maxlen=_MOST_AREAS)
        self._first: list[_Candidate] = []  # what showed that there is a throw
        self._unread: deque[Area] | None = None  # once it has settled
        self._tried: list[list[float]] = []  # the spots that have been read
        self._dice: list[_Candidate] = []

    @property
    def has_dice(self) -> bool:
        return bool(self._first)

    def watch(self, seconds: float, changed: list[Area]) -> None:
        overview = self.overview
        self._history.add(seconds, overview.tones, overview.near_cover, overview.has_cover)
        self._changes += [(seconds, area) for area in changed]
        if not self._first:
            self._changes = [each for each in self._changes if seconds - each[0] < _THROW_SECONDS]
            since = seconds - 2 * _THROW_SECONDS
            self._landings.extend(area for area in changed if self._history.has_landing(area.window, since))

    def is_due(self, seconds: float) -> bool:
        if not self._first:
            return bool(self._landings)
        first = min(die.arrival.seconds for die in self._first)
        return self._unread is not None or seconds - first >= _PATIENCE_SECONDS or self._has_settled(seconds)

    def read(self, image: Image, beliefs: Beliefs) -> Roll | None:
        if not self._first:
            self._first = [die for die in self._find(image, beliefs, self._landings) if die.thrown]
            self._tried = self._tried if self._landings and not self._first else []
            return None
        if self._unread is None:
            self._unread = deque(_joined(self._scatter()))
        if self._unread:
            self._dice += self._find(image, beliefs, self._unread)
        else:
            self._read_again(image, beliefs.board)
        more = self._unread or (self._doubtful() and any(die.thrown for die in self._dice))
        return None if more else self._finish(side_of(beliefs.board))

    def _has_settled(self, seconds: float) -> bool:
        overview = self.overview
        for die in self._first:
            far, near = (
                overview.around(*die.cell, each).window for each in (_SCATTER_INCHES, _HIDING_INCHES)
            )
            rolling = (overview.stirred[far] > seconds - _SETTLE_SECONDS) & (overview.near_cover[far] == 0)
            if rolling.any() or overview.near_cover[near].any():
                return False
        return True

    def _scatter(self) -> list[Area]:
        """Where the throw's dice may be. One that is the mat's colour may have made no area of its own."""
        near = [self.overview.around(*die.cell, _SCATTER_INCHES / 2) for die in self._first]
        return near + [area for _, area in self._changes]

    def _find(self, image: Image, beliefs: Beliefs, areas: deque[Area]) -> list[_Candidate]:
        """The next few dice that have just arrived. An area is taken off when it has no more."""
        read = len(self._tried)

        def wanted(tops: Floats) -> Bools:
            chosen = np.zeros(len(tops), bool)
            for n in np.flatnonzero(~is_on_a_figure(tops, beliefs)):
                place = tops[n, :2].tolist()
                known = any(math.dist(die.place, place) < _ROUGH_INCHES for die in self._dice)
                if known or any(math.dist(each, place) < _SAME_INCHES for each in self._tried):
                    continue
                arrival = self._arrival_at(tops[n])
                if arrival and (self._first or arrival.in_the_open):
                    chosen[n] = True
                    self._tried.append(place)
                    if len(self._tried) == read + _AT_ONCE:
                        break
            return chosen

        dice: list[_Candidate] = []
        while areas and len(self._tried) == read:
            for die in self._likely(image, beliefs.board, areas[0], wanted):
                top = np.array([die.x, die.y, die.z + side_of(beliefs.board)])
                known = any(math.dist(each.place, top[:2]) < _SAME_INCHES for each in self._dice)
                if not known and (arrival := self._arrival_at(top)):
                    dice.append(_Candidate(self._cell(top), arrival, [die]))
            if len(self._tried) < read + _AT_ONCE:
                areas.popleft()
        return dice

    def _read_again(self, image: Image, board: Board) -> None:
        dice = self._doubtful()[:_AT_ONCE]
        places = np.array([die.place for die in dice])

        def wanted(tops: Floats) -> Bools:
            return np.asarray((np.linalg.norm(tops[:, None, :2] - places, axis=2) < _ROUGH_INCHES).any(1))

        area = _round_all([self.overview.around(*die.cell, _SAME_INCHES) for die in dice])
        again = self._likely(image, board, area, wanted)
        for die in dice:
            die.tries += 1
            die.looks += [each for each in again if math.dist(die.place, each[1:3]) < _SAME_INCHES][:1]

    def _doubtful(self) -> list[_Candidate]:
        unsure = [die for die in self._dice if not (die.verdict().value or die.verdict().oddity)]
        return sorted((die for die in unsure if die.tries < MOST_LOOKS), key=lambda die: die.tries)

    def _likely(self, image: Image, board: Board, area: Area, wanted: Wanted) -> list[LyingDie]:
        region = self.overview.region_px(area)
        return likely_dice(image, self.overview.camera, board, region, True, _TRAY_INCHES, wanted)

    def _cell(self, top: Floats) -> tuple[int, int]:
        row, column = self.overview.cells_of(top)
        return int(row), int(column)

    def _arrival_at(self, top: Floats) -> Arrival | None:
        cell = self._cell(top)
        return None if self.overview.near_cover[cell] else self._history.arrival(*cell, _THROW_SECONDS)

    def _finish(self, side: float) -> Roll | None:
        dice, self._first, self._dice, self._changes, self._tried = self._dice, [], [], [], []
        self._unread = None
        self._landings.clear()
        if not any(die.thrown for die in dice):
            return None
        self._history.forget()
        began = min(die.arrival.seconds for die in dice if die.thrown) - _THROW_SECONDS
        verdicts = [each.verdict() for each in dice if each.arrival.seconds > began]
        return Roll(tuple(sorted(once_each(verdicts, side), key=lambda die: die.x)))


def _joined(areas: list[Area]) -> list[Area]:
    """Those that overlap become one, so that no die is looked at twice."""
    apart: list[Area] = []
    for area in areas:
        while met := [each for each in apart if _overlap(each, area)]:
            area = _round_all([area, *met])
            apart = [each for each in apart if each not in met]
        apart.append(area)
    return apart


def _round_all(areas: list[Area]) -> Area:
    corners = np.array(areas)
    return Area(*corners[:, :2].min(0).tolist(), *corners[:, 2:].max(0).tolist())


def _overlap(one: Area, other: Area) -> bool:
    return (
        one.left <= other.right
        and other.left <= one.right
        and one.top <= other.bottom
        and other.top <= one.bottom
    )
