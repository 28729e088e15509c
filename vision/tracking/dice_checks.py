"""Deciding where to look for dice."""

from collections import deque
from itertools import compress

import numpy as np

from tableumpire.board.ground import Board, Floats
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.pieces import Die
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.dice import find_dice
from tableumpire.vision.readings import Image
from tableumpire.vision.tracking.dice_tracker import DiceTracker, DieTrack
from tableumpire.vision.tracking.hiding import look_alike, looks_of
from tableumpire.vision.tracking.overview import Area, Overview

_MOST_RECHECKS = 2
_RECHECK_SECONDS = 0.1


class DiceChecks:
    def __init__(self, tracker: DiceTracker, overview: Overview, board: Board) -> None:
        self._tracker, self._overview, self.board = tracker, overview, board
        self.owed: deque[Area] = deque()
        self._last_recheck = -np.inf
        # When each die was last looked for, and when and how it last looked when it was read.
        self._tried: dict[DieTrack, float] = {}
        self._read: dict[DieTrack, tuple[float, Singles]] = {}

    def recheck(self, image: Image, seconds: float) -> None:
        """Looks at what is owed, or else at the dice that are in doubt or that something has stirred."""
        if self.owed:
            self.search(image, seconds, [self.owed.popleft()])
        elif seconds - self._last_recheck >= _RECHECK_SECONDS:
            areas = self._doubtful()
            if len(areas) < _MOST_RECHECKS:
                self._last_recheck = seconds
            if areas:
                self.search(image, seconds, areas)

    def search(self, image: Image, seconds: float, areas: list[Area]) -> None:
        overview, tracks = self._overview, self._tracker.tracks
        found = [
            die
            for area in areas
            for die in find_dice(image, overview.camera, self.board, overview.region_px(area))
        ]
        # A red sleeve, or a die between fingers, is not on the table.
        cells = overview.cells_of(self._tops(found))
        found = list(compress(found, overview.is_calm(cells) & (overview.cover[cells] == 0)))
        cells = overview.cells_of(self._tops([track.die for track in tracks]))
        in_view = list(compress(tracks, overview.is_in_view(cells, areas)))
        altered = dict(zip(tracks, overview.altered[cells].tolist(), strict=True))
        suspects = [
            track for track in in_view if track not in self._read or altered[track] > self._read[track][0]
        ]
        changed = [
            track
            for track, look in zip(suspects, self._looks(image, suspects), strict=True)
            if track not in self._read or not look_alike(look, self._read[track][1])
        ]
        met = self._tracker.update(found, in_view, changed)
        sure = [track for track in met if not track.in_doubt]
        self._read |= {
            track: (seconds, look) for track, look in zip(sure, self._looks(image, sure), strict=True)
        }
        self._tried |= dict.fromkeys(in_view + met, seconds)
        for memory in (self._tried, self._read):
            for gone in memory.keys() - set(self._tracker.tracks):
                del memory[gone]

    def _doubtful(self) -> list[Area]:
        overview, tracks = self._overview, self._tracker.tracks
        cells = overview.cells_of(self._tops([track.die for track in tracks]))
        due = []
        for track, row, column, clear in zip(tracks, *cells, overview.is_clear(cells), strict=True):
            tried = self._tried.get(track, -np.inf)
            touched = max(overview.stirred[row, column], overview.altered[row, column]) > tried
            if clear and (touched or track.in_doubt) and overview.shows_ground(row, column):
                due.append((tried, overview.around(int(row), int(column), 0.4)))
        return [area for _, area in sorted(due)[:_MOST_RECHECKS]]

    def _tops(self, dice: list[Die]) -> Floats:
        side = self.board.table.die_mm / MM_PER_INCH
        return np.array([(die.x, die.y, die.z + side) for die in dice]).reshape(-1, 3)

    def _looks(self, image: Image, tracks: list[DieTrack]) -> list[Singles]:
        if not tracks:
            return []
        radii = np.full(len(tracks), 0.65 * self.board.table.die_mm / MM_PER_INCH)
        return list(
            looks_of(image, self._overview.camera, self._tops([track.die for track in tracks]), radii)
        )
