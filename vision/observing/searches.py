"""Deciding where to search each frame: where it has changed, and the rest in turn."""

import math
from collections import deque
from itertools import compress, cycle

import numpy as np

from tableumpire.calibration.camera import Camera
from tableumpire.vision.evidence import Evidence
from tableumpire.vision.figures.watch import FigureWatch
from tableumpire.vision.observing.dice_checks import DiceChecks
from tableumpire.vision.observing.overview import CALM_SECONDS, Area, Cells, Overview
from tableumpire.vision.observing.piece_checks import PieceChecks
from tableumpire.vision.observing.rolls import RollWatch
from tableumpire.vision.observing.tag_search import TagSearch
from tableumpire.vision.readings import Image, Reading, Stranger
from tableumpire.vision.tracks import Beliefs

# A search of the whole table is spread over the square of this many frames.
_PARTS_ACROSS = 2
# Unchanged places are searched too, a tile at a time, for whatever was missed.
_TILES_ACROSS, _TILE_SECONDS = 5, 6.0
_MOST_AREAS = 3
_SECOND_LOOK_SECONDS = 0.0, 0.3
_SOUGHT_SECONDS = 8.0
# A less pressing job waits for a free frame, but no longer than this.
_TURN_SECONDS = 1.0
# Seconds between looks: while something settles, while an arm may throw dice that are wanted, and otherwise.
_KEEN, _ARM_IN, _QUIET = 0.09, 0.19, 0.29


class Searches:
    def __init__(self, camera: Camera, beliefs: Beliefs, image: Image, evidence: Evidence) -> None:
        seconds = evidence.seconds
        self._tags = TagSearch(camera, beliefs.board, beliefs.roster, evidence.source)
        self._overview = overview = Overview(beliefs.board.table, camera, image, seconds)
        self.pieces = PieceChecks(overview, self._tags)
        self._dice = DiceChecks(overview, beliefs.board)
        self._figures = FigureWatch(overview, image, seconds)
        self._rolls = RollWatch(overview)
        self._strangers: dict[int | str, Stranger] = {}
        self._parts, self._tiles = overview.tiles(_PARTS_ACROSS), cycle(overview.tiles(_TILES_ACROSS))
        self._search_everywhere()
        self._last_tile = self._last_look = seconds
        self._last_turns = [seconds, seconds]  # of the figures and of the markers
        self._searched = self._settling = self._uncovered = False
        self._last_read: dict[str, float] = {}
        # Where something has been put down, with when to look once more for a tag there.
        self._second_looks: deque[tuple[float, Area]] = deque(maxlen=12)

    def is_due(self, seconds: float) -> bool:
        if self._owed or self._opening or (self._searched and self._settling):
            return True
        overview = self._overview
        if self._settling or self._rolls.is_reading:
            wait = _KEEN
        elif overview.has_cover:
            # What an arm has just uncovered needs a second look to be calm.
            wait = _KEEN if self._uncovered else _ARM_IN if self._rolls.is_wanted else _QUIET
        else:
            busy = self._searched or self._dice.is_busy or self._figures.unfinished
            wait = _KEEN if busy or overview.last_stir == self._last_look else _QUIET
        return seconds - self._last_look >= wait

    def look(self, camera: Camera, beliefs: Beliefs, image: Image, evidence: Evidence) -> None:
        """Fills in the evidence. A frame gets one dear job, the most pressing, so that none is slow."""
        self._last_look = seconds = evidence.seconds
        self._adapt(camera, beliefs, evidence.source)
        self._dice.learn(beliefs)
        self._last_read |= {each.name: seconds for each in beliefs.pieces if each.is_read}
        self._overview.update(image, seconds)
        self._uncovered = self._overview.is_withdrawing and not self._uncovered
        evidence.hands_in = self._overview.has_cover or self._figures.unfinished
        changed, for_tags = self._areas_to_search(beliefs, seconds)
        self._searched = bool(for_tags)
        if for_tags:
            evidence.readings = self._search_for_tags(image, for_tags)
            evidence.strangers = tuple(self._strangers.values())
        if self._figures.is_due(seconds) and not self._overview.has_cover:
            self.pieces.hurry()
        self.pieces.check(image, beliefs, evidence, measure=not for_tags)
        self._settling = any(each.name not in evidence.in_hand for each in evidence.readings)
        self._rolls.watch(image, beliefs, seconds, changed)
        if not for_tags:
            self._use_the_rest(image, beliefs, evidence)

    def _use_the_rest(self, image: Image, beliefs: Beliefs, evidence: Evidence) -> None:
        """Of a frame on which no tags were sought: for a throw, else figures, else markers."""
        seconds = evidence.seconds
        figures_late, dice_late = (seconds - last > _TURN_SECONDS for last in self._last_turns)
        # A tag that is about to settle spares the search for its figure.
        figures_late &= not self._settling or seconds - self._last_turns[0] > 2 * _TURN_SECONDS
        if self._rolls.is_due(seconds) and not figures_late:
            evidence.roll = self._rolls.read(image, beliefs)
            if evidence.roll or self._rolls.is_reading:
                return
        # Until the tracker knows that a tag has gone, his figure would not be sought.
        gone = any(
            each.is_read and evidence.spots.get(each.name, "hidden") != "hidden" for each in beliefs.pieces
        )
        self._settling |= gone
        if not gone and (not evidence.readings or figures_late):
            evidence.figures, self._last_turns[0] = self._figures.look(image, beliefs, seconds), seconds
            for wait in _SECOND_LOOK_SECONDS:
                self._second_looks.extend((seconds + wait, area) for area in self._figures.filled)
        if not self._figures.has_worked(seconds) and (not evidence.readings or dice_late):
            evidence.dice, self._last_turns[1] = self._dice.look(image, seconds), seconds
            self._opening &= self._dice.owes

    def _adapt(self, camera: Camera, beliefs: Beliefs, source: str) -> None:
        """To a new pose, terrain or roster."""
        if camera is not self._tags.camera:
            self._overview.aim(camera)
            self._tags.aim(camera)
        if beliefs.board is not self._tags.board or beliefs.roster != self._tags.roster:
            self._tags = self.pieces.tags = TagSearch(camera, beliefs.board, beliefs.roster, source)
            self._search_everywhere()

    def _search_everywhere(self) -> None:
        self._owed = deque(self._parts)
        # A die counts when it has been found twice, and one look in three may miss it.
        for part in self._parts * 3:
            self._dice.owe(part)
        self._opening = True

    def _areas_to_search(self, beliefs: Beliefs, seconds: float) -> tuple[list[Area], list[Area]]:
        """Those that have changed, and those in which to look for tags. Dice are looked for later."""
        overview = self._overview
        if self._owed:
            overview.mark_searched(part := self._owed.popleft())
            return [], [part]
        # Endless change, such as a screen on the table, must not keep a move from being measured.
        if self._searched:
            return [], []
        if changed := overview.changed_areas(_MOST_AREAS, self._parts[0].cells // 2):
            strangers, for_tags = self._strangers_cells(), []
            # Among armies with no tags, a stranger can wait for the tiles.
            tagged = not beliefs.roster or any(piece.code is not None for piece in beliefs.roster)
            for area in changed:
                tag, die = overview.may_hold(area)
                overview.mark_searched(area)
                if (tag and tagged) or area.holds(strangers).any():
                    for_tags.append(area)
                if die:
                    self._dice.owe(area, seconds - CALM_SECONDS)
            return changed, for_tags
        if self._rolls.is_reading:
            return [], []
        due: list[Area] = []
        while self._second_looks and self._second_looks[0][0] <= seconds and len(due) < _MOST_AREAS:
            due.append(self._second_looks.popleft()[1])
        if due := self._unexplained(list(dict.fromkeys(due)), beliefs, seconds):
            return [], due
        busy = overview.has_cover or self._settling or seconds - overview.last_stir < _QUIET
        if seconds - self._last_tile >= _TILE_SECONDS and not busy:
            self._last_tile, tile = seconds, next(self._tiles)
            self._dice.owe(tile)
            return [], [tile]
        return [], []

    def _unexplained(self, areas: list[Area], beliefs: Beliefs, seconds: float) -> list[Area]:
        """All, while a tag that has just gone has not turned up. Otherwise those with no tag read in them."""
        if not areas:
            return []
        read = [
            *beliefs.arrivals,
            *(Reading(each.name, each.stance) for each in beliefs.pieces if each.is_read),
        ]
        unread = {piece.name for piece in beliefs.roster if piece.code is not None} - {
            each.name for each in read
        }
        if any(seconds - self._last_read.get(name, -math.inf) < _SOUGHT_SECONDS for name in unread):
            return areas
        tags = self._overview.cells_of(self._tags.centres(read)[0])
        return [area for area in areas if unread and not area.holds(tags).any()]

    def _strangers_cells(self) -> Cells:
        places = [(each.x, each.y, 0) for each in self._strangers.values()]
        return self._overview.cells_of(np.array(places).reshape(-1, 3))

    def _search_for_tags(self, image: Image, areas: list[Area]) -> list[Reading]:
        readings, strangers = self._tags.search(image, [self._overview.region_px(area) for area in areas])
        tags = self._overview.cells_of(self._tags.centres(readings)[0])
        self._overview.accept_as_ground(tags)
        in_view = self._overview.is_in_view(self._strangers_cells(), areas)
        for code in list(compress(self._strangers, in_view)):
            del self._strangers[code]
        self._strangers |= {stranger.code: stranger for stranger in strangers}
        return readings
