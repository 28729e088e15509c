"""Deciding where to search each frame: where it has changed, and the rest in turn."""

import math
from collections import deque
from itertools import compress, cycle

import numpy as np

from tableumpire.calibration.camera import Camera
from tableumpire.vision.evidence import Evidence
from tableumpire.vision.figures.watch import FigureWatch
from tableumpire.vision.observing.dice_checks import DiceChecks
from tableumpire.vision.observing.overview import Area, Cells, Overview
from tableumpire.vision.observing.piece_checks import PieceChecks
from tableumpire.vision.observing.rolls import RollWatch
from tableumpire.vision.observing.tag_search import TagSearch
from tableumpire.vision.readings import Image, Reading, Stranger
from tableumpire.vision.tracks import Beliefs

# A search of the whole table is spread over the square of this many frames.
_PARTS_ACROSS = 2
# Unchanged places are searched too, a tile at a time, for whatever was missed.
_TILES_ACROSS, _TILE_SECONDS = 5, 4.0
_MOST_AREAS = 3
_SECOND_LOOK_SECONDS = 0.0, 0.3
_SOUGHT_SECONDS = 8.0
# Seconds between looks: while something settles, while an arm is in, and when all is quiet.
_KEEN, _ARM_IN, _QUIET = 0.09, 0.19, 0.29
_QUIET_SECONDS = 0.6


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
        self._had_areas = self._settling = False
        self._last_read: dict[str, float] = {}
        # Where something has been put down, with when to look once more for a tag there.
        self._second_looks: deque[tuple[float, Area]] = deque(maxlen=12)

    def is_due(self, seconds: float) -> bool:
        if self._owed or self._had_areas or self._dice.owed:
            return True
        quiet = seconds - self._overview.last_stir > _QUIET_SECONDS
        keen = self._settling or self._rolls.is_reading
        wait = _KEEN if keen else _QUIET if quiet else _ARM_IN if self._overview.has_cover else _KEEN
        return seconds - self._last_look >= wait

    def look(self, camera: Camera, beliefs: Beliefs, image: Image, evidence: Evidence) -> None:
        """Fills in the evidence. A frame is spent on searching or on measuring, so that none is slow."""
        self._last_look = seconds = evidence.seconds
        self._adapt(camera, beliefs, evidence.source)
        self._dice.learn(beliefs)
        self._last_read |= {each.name: seconds for each in beliefs.pieces if each.is_read}
        self._overview.update(image, seconds)
        evidence.hands_in = self._overview.has_cover or self._figures.unfinished
        if self._owed:
            areas = for_tags = [self._owed.popleft()]
        else:
            # Endless change, such as a screen on the table, must not keep a move from being measured.
            areas, for_tags, for_dice = (
                ([], [], []) if self._had_areas else self._areas_to_search(beliefs, seconds)
            )
            self._had_areas = bool(for_tags or for_dice)
            dice = self._dice
            evidence.dice = (
                dice.search(image, seconds, for_dice) if for_dice else dice.recheck(image, seconds)
            )
        evidence.roll = self._rolls.update(image, beliefs, seconds, areas)
        for area in areas:
            self._overview.mark_searched(area)
        if for_tags:
            evidence.readings = self._search_for_tags(image, for_tags)
            evidence.strangers = tuple(self._strangers.values())
        self.pieces.check(image, beliefs, evidence, measure=not for_tags)
        if not (for_tags or evidence.readings):
            evidence.figures = self._figures.look(image, beliefs, seconds)
            for wait in _SECOND_LOOK_SECONDS:
                self._second_looks.extend((seconds + wait, area) for area in self._figures.filled)
        self._settling = any(each.name not in evidence.in_hand for each in evidence.readings)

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
        self._dice.owed = deque(self._parts * 3)

    def _areas_to_search(self, beliefs: Beliefs, seconds: float) -> tuple[list[Area], list[Area], list[Area]]:
        """Those that have changed; and where to look for tags, and for dice. Both are dear."""
        overview = self._overview
        if areas := overview.changed_areas(_MOST_AREAS, self._parts[0].cells // 2):
            tags, dice = zip(*map(overview.may_hold, areas), strict=True)
            strangers = self._strangers_cells()
            for_tags = [
                area for area, may in zip(areas, tags, strict=True) if may or area.holds(strangers).any()
            ]
            return areas, for_tags, list(compress(areas, dice))
        due: list[Area] = []
        while self._second_looks and self._second_looks[0][0] <= seconds and len(due) < _MOST_AREAS:
            due.append(self._second_looks.popleft()[1])
        if due := self._unexplained(due, beliefs, seconds):
            return [], due, []
        if seconds - self._last_tile >= _TILE_SECONDS and not overview.has_cover:
            self._last_tile, tile = seconds, next(self._tiles)
            return [], [tile], [tile]
        return [], [], []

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
