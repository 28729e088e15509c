"""Deciding where to search each frame: where it has changed, and the rest in turn."""

from collections import deque
from itertools import compress, cycle

import numpy as np

from tableumpire.calibration.camera import Camera
from tableumpire.vision.evidence import Evidence
from tableumpire.vision.observing.dice_checks import DiceChecks
from tableumpire.vision.observing.overview import Area, Overview
from tableumpire.vision.observing.piece_checks import PieceChecks
from tableumpire.vision.observing.tag_search import TagSearch
from tableumpire.vision.readings import Image, Reading, Stranger
from tableumpire.vision.tracks import Beliefs

# A search of the whole table is spread over the square of this many frames.
_PARTS_ACROSS = 2
# Unchanged places are searched too, a tile at a time, for whatever was missed.
_TILES_ACROSS, _TILE_SECONDS = 5, 4.0
_MOST_AREAS = 3
_SECOND_LOOK_SECONDS = 0.3
# Hands are slow, so looking more often than this adds nothing. A quiet table needs less still.
_LOOK_SECONDS, _QUIET_LOOK_SECONDS, _QUIET_SECONDS = 0.09, 0.24, 1.0


class Searches:
    def __init__(self, camera: Camera, beliefs: Beliefs, image: Image, evidence: Evidence) -> None:
        seconds = evidence.seconds
        self._tags = TagSearch(camera, beliefs.board, beliefs.roster, evidence.source)
        self._overview = overview = Overview(beliefs.board.table, camera, image, seconds)
        self.pieces = PieceChecks(overview, self._tags)
        self._dice = DiceChecks(overview, beliefs.board)
        self._strangers: dict[int | str, Stranger] = {}
        self._parts, self._tiles = overview.tiles(_PARTS_ACROSS), cycle(overview.tiles(_TILES_ACROSS))
        self._search_everywhere()
        self._last_tile = self._last_look = seconds
        self._had_areas = False
        # Changes in which one look found nothing, with when to look once more.
        self._second_looks: deque[tuple[float, Area]] = deque(maxlen=8)

    def is_due(self, seconds: float) -> bool:
        busy = self._owed or self._had_areas or self._dice.owed
        quiet = seconds - self._overview.last_stir > _QUIET_SECONDS
        return bool(busy) or seconds - self._last_look >= (_QUIET_LOOK_SECONDS if quiet else _LOOK_SECONDS)

    def look(self, camera: Camera, beliefs: Beliefs, image: Image, evidence: Evidence) -> None:
        """Fills in the evidence. A frame is spent on searching or on measuring, so that none is slow."""
        self._last_look = seconds = evidence.seconds
        self._adapt(camera, beliefs, evidence.source)
        self._dice.learn(beliefs)
        self._overview.update(image, seconds)
        evidence.hands_in = self._overview.has_cover
        if self._owed:
            areas = [self._owed.popleft()]
        else:
            # Endless change, such as a screen on the table, must not keep a move from being measured.
            areas = [] if self._had_areas else self._areas_to_search(seconds)
            self._had_areas = bool(areas)
            dice = self._dice
            evidence.dice = dice.search(image, seconds, areas) if areas else dice.recheck(image, seconds)
        for area in areas:
            self._overview.mark_searched(area)
        if areas:
            evidence.readings = self._search_for_tags(image, areas)
            evidence.strangers = tuple(self._strangers.values())
        self.pieces.check(image, beliefs, evidence, measure=not areas)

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

    def _areas_to_search(self, seconds: float) -> list[Area]:
        if areas := self._overview.changed_areas(_MOST_AREAS, self._parts[0].cells // 2):
            self._second_looks.extend((seconds + _SECOND_LOOK_SECONDS, area) for area in areas)
        elif self._second_looks and self._second_looks[0][0] <= seconds:
            areas = [self._second_looks.popleft()[1]]
        elif seconds - self._last_tile >= _TILE_SECONDS:
            areas, self._last_tile = [next(self._tiles)], seconds
        return areas

    def _search_for_tags(self, image: Image, areas: list[Area]) -> list[Reading]:
        readings, strangers = self._tags.search(image, [self._overview.region_px(area) for area in areas])
        tags = self._overview.cells_of(self._tags.centres(readings)[0])
        self._overview.accept_as_ground(tags)
        for look in [each for each in self._second_looks if each[1].holds(tags).any()]:
            self._second_looks.remove(look)
        if known := list(self._strangers.values()):
            cells = self._overview.cells_of(np.array([(each.x, each.y, 0) for each in known]))
            for stranger in compress(known, self._overview.is_in_view(cells, areas)):
                del self._strangers[stranger.code]
        self._strangers |= {stranger.code: stranger for stranger in strangers}
        return readings
