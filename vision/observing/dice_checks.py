"""Deciding where to look for dice."""

from collections import deque
from itertools import compress

import numpy as np

from tableumpire.board.ground import Board, Floats
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.pieces import Die
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.dice import find_dice
from tableumpire.vision.evidence import DiceLook
from tableumpire.vision.observing.hiding import look_alike, looks_of
from tableumpire.vision.observing.overview import Area, Overview
from tableumpire.vision.readings import Image
from tableumpire.vision.tracking.dice_tracker import is_same_die
from tableumpire.vision.tracks import Beliefs, DieTrack

_MOST_RECHECKS = 2
_RECHECK_SECONDS = 0.1
# A die that shows another face is less like itself than this.
_UNCHANGED = 0.95


class DiceChecks:
    def __init__(self, overview: Overview, board: Board) -> None:
        self._overview, self._board = overview, board
        self._beliefs = Beliefs(board, ())
        self._tracks: tuple[DieTrack, ...] = ()
        self.owed: deque[Area] = deque()
        self._last_recheck = -np.inf
        # When each die was last looked for, and when and how it last looked when it was read.
        self._tried: dict[int, float] = {}
        self._read: dict[int, tuple[float, Singles]] = {}
        self._just_found: list[tuple[Die, float, Singles]] = []

    def learn(self, beliefs: Beliefs) -> None:
        """What the tracker made of the last look."""
        self._beliefs, self._board, self._tracks = beliefs, beliefs.board, beliefs.die_tracks
        if not self._just_found:
            return
        for die, seconds, look in self._just_found:
            for track in self._tracks:
                if is_same_die(track.die, die):
                    self._tried[track.number] = seconds
                    if not track.in_doubt:
                        self._read[track.number] = seconds, look
        self._just_found = []
        for memory in (self._tried, self._read):
            for gone in memory.keys() - {track.number for track in self._tracks}:
                del memory[gone]

    def recheck(self, image: Image, seconds: float) -> DiceLook | None:
        """Looks at what is owed, or else at the dice that are in doubt or that something has stirred."""
        if self.owed:
            return self.search(image, seconds, [self.owed.popleft()])
        if seconds - self._last_recheck < _RECHECK_SECONDS:
            return None
        areas = self._doubtful(image, seconds)
        if len(areas) < _MOST_RECHECKS:
            self._last_recheck = seconds
        return self.search(image, seconds, areas) if areas else None

    def search(self, image: Image, seconds: float, areas: list[Area]) -> DiceLook:
        overview, tracks = self._overview, self._tracks
        roster = {piece.name: piece for piece in self._beliefs.roster}
        tagged = [(roster[each.name], each.stance) for each in self._beliefs.pieces if each.is_read]
        found = [
            die
            for area in areas
            for die in find_dice(image, overview.camera, self._board, overview.region_px(area), tagged)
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
            if track.number in self._read and altered > self._read[track.number][0]
        ]
        looks = self._looks(image, [track.die for track in suspects] + found)
        changed = [number for number in in_view if number not in self._read] + [
            track.number
            for track, look in zip(suspects, looks, strict=False)
            if not look_alike(look, self._read[track.number][1])
        ]
        self._just_found = [
            (die, seconds, look) for die, look in zip(found, looks[len(suspects) :], strict=True)
        ]
        self._tried |= dict.fromkeys(in_view, seconds)
        return DiceLook(tuple(found), frozenset(in_view), frozenset(changed))

    def _doubtful(self, image: Image, seconds: float) -> list[Area]:
        overview, tracks = self._overview, self._tracks
        cells = overview.cells_of(self._tops([track.die for track in tracks]))
        due = []
        for track, row, column, clear in zip(tracks, *cells, overview.is_clear(cells), strict=True):
            tried = self._tried.get(track.number, -np.inf)
            touched = max(overview.stirred[row, column], overview.altered[row, column]) > tried
            if not (clear and (touched or track.in_doubt) and overview.shows_ground(row, column)):
                continue
            read = None if track.in_doubt else self._read.get(track.number)
            if read and read[1] @ self._looks(image, [track.die])[0] > _UNCHANGED:
                self._tried[track.number] = seconds
            else:
                due.append((tried, overview.around(int(row), int(column), 0.4)))
        return [area for _, area in sorted(due)[:_MOST_RECHECKS]]

    def _tops(self, dice: list[Die]) -> Floats:
        side = self._board.table.die_mm / MM_PER_INCH
        return np.array([(die.x, die.y, die.z + side) for die in dice]).reshape(-1, 3)

    def _looks(self, image: Image, dice: list[Die]) -> list[Singles]:
        if not dice:
            return []
        radii = np.full(len(dice), 0.65 * self._board.table.die_mm / MM_PER_INCH)
        return list(looks_of(image, self._overview.camera, self._tops(dice), radii))
