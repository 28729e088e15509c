"""Deciding where to search each frame: where it has changed, and the rest in turn."""

from collections import deque
from itertools import compress, cycle

import numpy as np

from tableumpire.vision.readings import Image, Reading, Stranger
from tableumpire.vision.tracking.dice_checks import DiceChecks
from tableumpire.vision.tracking.dice_tracker import DiceTracker
from tableumpire.vision.tracking.overview import Area, Overview
from tableumpire.vision.tracking.piece_checks import PieceChecks
from tableumpire.vision.tracking.reader import Reader
from tableumpire.vision.tracking.tracker import Tracker
from tableumpire.vision.tracks import Move

# A search of the whole table is spread over the square of this many frames.
_PARTS_ACROSS = 2
# Unchanged places are searched too, a tile at a time, for whatever was missed.
_TILES_ACROSS, _TILE_SECONDS = 5, 2.0
_MOST_AREAS = 3
_SECOND_LOOK_SECONDS = 0.3
# Hands are slow, so looking more often than this adds nothing. A quiet table needs less still.
_LOOK_SECONDS, _QUIET_LOOK_SECONDS, _QUIET_SECONDS = 0.09, 0.24, 1.0


class Searches:
    def __init__(
        self, reader: Reader, tracker: Tracker, dice: DiceTracker, image: Image, seconds: float
    ) -> None:
        self._reader = reader
        self._overview = overview = Overview(reader.board.table, reader.camera, image, seconds)
        self.pieces = PieceChecks(tracker, overview, reader)
        self._dice = DiceChecks(dice, overview, reader.board)
        self.strangers: dict[int | str, Stranger] = {}
        self._parts, self._tiles = overview.tiles(_PARTS_ACROSS), cycle(overview.tiles(_TILES_ACROSS))
        self._search_everywhere()
        self._last_tile = self._last_look = seconds
        self._had_areas = False
        # Changes in which one look found nothing, with when to look once more.
        self._second_looks: deque[tuple[float, Area]] = deque(maxlen=8)

    def use(self, reader: Reader, image: Image) -> None:
        """For a new pose, terrain or roster."""
        if reader is self._reader:
            return
        if reader.camera is not self._reader.camera:
            self._overview.aim(reader.camera, image)
        if reader.board is not self._reader.board or reader.pieces != self._reader.pieces:
            self._search_everywhere()
        self._reader = self.pieces.reader = reader
        self._dice.board = reader.board

    def is_due(self, seconds: float) -> bool:
        busy = self._owed or self._had_areas or self._dice.owed
        quiet = seconds - self._overview.last_stir > _QUIET_SECONDS
        return bool(busy) or seconds - self._last_look >= (_QUIET_LOOK_SECONDS if quiet else _LOOK_SECONDS)

    def update(self, image: Image, seconds: float) -> list[Move]:
        """A frame is spent on searching or on measuring, never both, so that none is slow."""
        self._last_look = seconds
        self._overview.update(image, seconds)
        if self._owed:
            areas = [self._owed.popleft()]
        else:
            # Endless change, such as a screen on the table, must not keep a move from being measured.
            areas = [] if self._had_areas else self._areas_to_search(seconds)
            self._had_areas = bool(areas)
            if not areas:
                self._dice.recheck(image, seconds)
                return self.pieces.update(image, seconds, None)
            self._dice.search(image, seconds, areas)
        for area in areas:
            self._overview.mark_searched(area)
        return self.pieces.update(image, seconds, self._search_for_tags(image, areas))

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
        readings, strangers = self._reader.search(image, [self._overview.region_px(area) for area in areas])
        tags = self._overview.cells_of(self._reader.centres(readings)[0])
        self._overview.accept_as_ground(tags)
        for look in [each for each in self._second_looks if each[1].holds(tags).any()]:
            self._second_looks.remove(look)
        if known := list(self.strangers.values()):
            cells = self._overview.cells_of(np.array([(each.x, each.y, 0) for each in known]))
            for stranger in compress(known, self._overview.is_in_view(cells, areas)):
                del self.strangers[stranger.code]
        self.strangers |= {stranger.code: stranger for stranger in strangers}
        return readings
