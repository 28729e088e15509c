"""Deciding where to look for dice."""

from collections import deque
from itertools import compress
from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Board, Bools, Floats
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.pieces import Die
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.dice import find_dice
from tableumpire.vision.evidence import DiceLook
from tableumpire.vision.observing.hiding import is_on_a_figure, look_alike, looks_of
from tableumpire.vision.observing.overview import Area, Overview
from tableumpire.vision.readings import Image
from tableumpire.vision.tracking.dice_tracker import is_same_die
from tableumpire.vision.tracks import Beliefs, DieTrack

_MOST_RECHECKS, _MOST_OWED = 2, 64
_RECHECK_SECONDS = 0.09
# A die that shows another face is less like itself than this.
_UNCHANGED = 0.94
# The first, rough look puts a die this near to where it is.
_ROUGH_INCHES = 0.4


class _Read(NamedTuple):
    die: Die  # its look is compared at this very place, as the track's is an average and drifts
    seconds: float
    look: Singles


class DiceChecks:
    def __init__(self, overview: Overview, board: Board) -> None:
        self._overview, self._board = overview, board
        self._beliefs = Beliefs(board, ())
        self._tracks: tuple[DieTrack, ...] = ()
        self._owed: deque[tuple[Area, float]] = deque(maxlen=_MOST_OWED)
        self._last_recheck, self._has_news = -np.inf, False
        self._tried: dict[int, float] = {}  # when each die was last looked for
        self._read: dict[int, _Read] = {}
        self._just_found: list[_Read] = []

    @property
    def owes(self) -> bool:
        return bool(self._owed)

    @property
    def is_busy(self) -> bool:
        """Whether another look would soon tell more."""
        return self.owes or self._has_news

    def learn(self, beliefs: Beliefs) -> None:
        """What the tracker made of the last look."""
        self._beliefs, self._board, self._tracks = beliefs, beliefs.board, beliefs.die_tracks
        if not self._just_found:
            return
        for read in self._just_found:
            for track in self._tracks:
                if is_same_die(track.die, read.die):
                    self._tried[track.number] = read.seconds
                    if not track.in_doubt:
                        self._read[track.number] = read
        self._just_found = []
        for memory in (self._tried, self._read):
            for gone in memory.keys() - {track.number for track in self._tracks}:
                del memory[gone]

    def owe(self, area: Area, changed_since: float = -np.inf) -> None:
        """With a time, only what has changed since then is read."""
        self._owed.append((area, changed_since))

    def look(self, image: Image, seconds: float) -> DiceLook | None:
        """At the dice that are in doubt or that something has stirred, or else at what is owed."""
        # A sweep of the table reads those on its way.
        sweeping = self.owes and self._owed[0][1] == -np.inf
        areas = []
        if not sweeping and seconds - self._last_recheck >= _RECHECK_SECONDS:
            self._last_recheck, areas = seconds, self._doubtful(image, seconds)
        look = None
        if areas:
            look = self._search(image, seconds, areas, -np.inf)
        elif self._owed:
            area, since = self._owed.popleft()
            look = self._search(image, seconds, [area], since)
        self._has_news = bool(
            look and (look.found or look.in_view or any(each.in_doubt for each in self._tracks))
        )
        return look

    def _search(self, image: Image, seconds: float, areas: list[Area], since: float) -> DiceLook:
        overview = self._overview
        known = overview.cells_of(self._tops([track.die for track in self._tracks]))
        nearby = list(compress(self._tracks, np.any([area.grown(3).holds(known) for area in areas], 0)))
        plain = self._unchanged(image, nearby)
        tracks = [track for track in nearby if track not in plain]

        def wanted(tops: Floats) -> Bools:
            cells = overview.cells_of(tops)
            new = (overview.altered[cells] >= since) & ~is_on_a_figure(tops, self._beliefs)
            within = np.any([area.grown(1).holds(cells) for area in areas], 0)
            return np.asarray(within & (new & ~_are_at(tops, plain) | _are_at(tops, tracks)))

        roster = {piece.name: piece for piece in self._beliefs.roster}
        tagged = [(roster[each.name], each.stance) for each in self._beliefs.pieces if each.is_read]
        found = [
            die
            for area in areas
            for die in find_dice(
                image, overview.camera, self._board, overview.region_px(area), tagged, wanted
            )
        ]
        # A red sleeve, or a die between fingers, is not on the table.
        cells = overview.cells_of(self._tops(found))
        found = list(compress(found, overview.is_calm(cells) & (overview.cover[cells] == 0)))
        cells = overview.cells_of(self._tops([track.die for track in tracks]))
        shows = overview.is_in_view(cells, areas)
        in_view = [track.number for track in compress(tracks, shows)]
        suspects = [
            track
            for track, altered in compress(zip(tracks, overview.altered[cells].tolist(), strict=True), shows)
            if track.number in self._read and altered > self._read[track.number].seconds
        ]
        looks = self._looks(image, [self._read[track.number].die for track in suspects] + found)
        changed = [number for number in in_view if number not in self._read] + [
            track.number
            for track, look in zip(suspects, looks, strict=False)
            if not look_alike(look, self._read[track.number].look)
        ]
        self._just_found = [
            _Read(die, seconds, look) for die, look in zip(found, looks[len(suspects) :], strict=True)
        ]
        self._tried |= dict.fromkeys(in_view, seconds)
        return DiceLook(tuple(found), frozenset(in_view), frozenset(changed))

    def _doubtful(self, image: Image, seconds: float) -> list[Area]:
        overview, tracks = self._overview, self._tracks
        cells = overview.cells_of(self._tops([track.die for track in tracks]))
        touched = np.maximum(overview.stirred[cells], overview.altered[cells]).tolist()
        due = {
            track: overview.around(int(row), int(column), 0.4)
            for track, when, row, column in zip(tracks, touched, *cells, strict=True)
            if (track.in_doubt or when > self._tried.get(track.number, -np.inf))
            and overview.is_clear((row, column))
            and overview.shows_ground(row, column)
        }
        for track in self._unchanged(image, list(due)):
            self._tried[track.number] = seconds
            del due[track]
        longest = sorted(due, key=lambda track: self._tried.get(track.number, -np.inf))
        return [due[track] for track in longest[:_MOST_RECHECKS]]

    def _unchanged(self, image: Image, tracks: list[DieTrack]) -> list[DieTrack]:
        read = [track for track in tracks if not track.in_doubt and track.number in self._read]
        looks = self._looks(image, [self._read[track.number].die for track in read])
        return [
            track
            for track, look in zip(read, looks, strict=True)
            if self._read[track.number].look @ look > _UNCHANGED
        ]

    def _tops(self, dice: list[Die]) -> Floats:
        side = self._board.table.die_mm / MM_PER_INCH
        return np.array([(die.x, die.y, die.z + side) for die in dice]).reshape(-1, 3)

    def _looks(self, image: Image, dice: list[Die]) -> list[Singles]:
        if not dice:
            return []
        radii = np.full(len(dice), 0.65 * self._board.table.die_mm / MM_PER_INCH)
        # Pips show in grey, and the dark channels of a red die are mostly noise.
        return list(looks_of(image, self._overview.camera, self._tops(dice), radii, in_grey=True))


def _are_at(tops: Floats, tracks: list[DieTrack]) -> Bools:
    places = np.array([complex(track.die.x, track.die.y) for track in tracks])
    return np.asarray((np.abs(tops[:, :2] @ [[1], [1j]] - places) < _ROUGH_INCHES).any(1))
