"""Deciding where to look in each frame: where it has changed, at what is unsettled, and at the rest in turn."""

from collections import deque
from itertools import compress, cycle

import numpy as np

from calibration.sampling import Singles
from vision.readings import Image, Reading, Stranger
from vision.tracking.dice_lookout import DiceLookout
from vision.tracking.dice_tracker import DiceTracker
from vision.tracking.hiding import body_centre, collide, look_alike, looks_of, tag_centre
from vision.tracking.overview import Area, Cells, Overview
from vision.tracking.reader import Reader
from vision.tracking.tracker import Evidence, Tracker
from vision.tracks import Move

# A whole search is spread over the square of this many frames.
_PARTS_ACROSS = 2
# Unchanged places are searched too, a tile at a time, for whatever was missed.
_TILES_ACROSS, _TILE_SECONDS = 5, 1.0
_MOST_AREAS = 2
_MEASURE_SECONDS = 0.09
# Pieces at rest are measured this many at a time, to notice a turn too small to show in the overview.
_ROTATION, _ROTATION_SECONDS = 8, 0.5
_MOST_MEASURED = 24


class Lookout:
    def __init__(
        self, reader: Reader, tracker: Tracker, dice: DiceTracker, image: Image, seconds: float
    ) -> None:
        self._tracker = tracker
        self._overview = Overview(reader.board.table, reader.camera, image, seconds)
        self._dice = DiceLookout(dice, self._overview, reader.board)
        self._tiles = cycle(self._overview.tiles(_TILES_ACROSS))
        self._owed: deque[Area] = deque()
        self._image, self._now = image, seconds
        self._last_tile = self._last_measure = self._last_rotation = seconds
        self.strangers: dict[int | str, Stranger] = {}
        # For each piece: when it was last looked for, and when and how it last looked when found.
        self._tried: dict[str, float] = {}
        self._found: dict[str, tuple[float, Singles]] = {}
        self._reader = reader
        self.search_everywhere()

    def use(self, reader: Reader) -> None:
        """For a new pose, terrain or roster."""
        if reader.camera is not self._overview.camera:
            self._overview.aim(reader.camera)
        self._reader, self._dice.board = reader, reader.board

    def search_everywhere(self) -> None:
        self._owed = deque(self._overview.tiles(_PARTS_ACROSS))

    def forget(self, name: str) -> None:
        self._found.pop(name, None)

    def update(self, image: Image, seconds: float) -> list[Move]:
        self._image, self._now = image, seconds
        self._overview.update(image, seconds)
        evidence = Evidence()
        busy = bool(self._owed)
        areas = self._areas_to_search()
        self._check_pieces(evidence, measure=not busy)
        self._search_for_tags(areas, evidence)
        self._dice.update(image, seconds, areas)
        if evidence.readings:
            tags, bodies = self._cells(evidence.readings)
            near = self._overview.near_cover
            evidence.in_hand = {r.name for r in compress(evidence.readings, near[tags] | near[bodies])}
        moves = self._tracker.update(seconds, evidence)
        self._remember_pieces(evidence)
        return moves

    def _areas_to_search(self) -> list[Area]:
        overview = self._overview
        if self._owed:
            areas = [self._owed.popleft()]
        elif areas := overview.changed_areas()[:_MOST_AREAS]:
            areas = [self._within_budget(area) for area in areas]
        elif self._now - self._last_tile >= _TILE_SECONDS:
            areas, self._last_tile = [next(self._tiles)], self._now
        for area in areas:
            overview.mark_searched(area)
        return areas

    def _within_budget(self, area: Area) -> Area:
        """What is cut off is still unsearched, so it comes up again."""
        most = self._overview.tiles(_PARTS_ACROSS)[0].cells // _MOST_AREAS
        return area._replace(bottom=min(area.bottom, area.top + max(16, most // (area.right - area.left))))

    def _search_for_tags(self, areas: list[Area], evidence: Evidence) -> None:
        if not areas:
            return
        readings, strangers = self._reader.search(self._image, [self._overview.region_px(a) for a in areas])
        measured = {reading.name for reading in evidence.readings}
        evidence.readings += [self._same_level(each) for each in readings if each.name not in measured]
        if known := list(self.strangers.values()):
            cells = self._overview.cells_of(np.array([(each.x, each.y, 0) for each in known]))
            for stranger in compress(known, self._overview.is_in_view(cells, areas)):
                del self.strangers[stranger.code]
        self.strangers |= {stranger.code: stranger for stranger in strangers}

    def _check_pieces(self, evidence: Evidence, measure: bool) -> None:
        tracks = self._tracker.tracks
        rests = [Reading(name, track.stance) for name, track in tracks.items()]
        arrivals = self._tracker.arrivals
        if not rests and not arrivals:
            return
        overview = self._overview
        tags, bodies = self._cells(rests + arrivals)
        covered = overview.cover[tags] > 0
        evidence.covered = {rest.name for rest in compress(rests, covered)}
        if not measure or self._now - self._last_measure < _MEASURE_SECONDS:
            return
        clear = ~covered & overview.is_calm(tags)
        stirred = np.maximum(overview.stirred[tags], overview.altered[tags]).tolist()
        due, others = [], []
        for n in np.flatnonzero(clear[: len(rests)]).tolist():
            name, tried = rests[n].name, self._tried.get(rests[n].name, -np.inf)
            new = tracks[name].state == "seen" and not self._tracker.is_well_measured(name)
            (due if new or stirred[n] >= tried else others).append(n)
        if self._now - self._last_rotation >= _ROTATION_SECONDS:
            self._last_rotation = self._now
            due += sorted(others, key=lambda n: self._tried[rests[n].name])[:_ROTATION]
        due = sorted(due, key=lambda n: self._tried.get(rests[n].name, -np.inf))[:_MOST_MEASURED]
        arrivals = list(compress(arrivals, clear[len(rests) :]))
        if due or arrivals:
            unseen = self._measure([rests[n] for n in due], arrivals, evidence)
            for n in due:
                if rests[n].name in unseen:
                    self._judge(rests[n], (tags[0][n], tags[1][n]), (bodies[0][n], bodies[1][n]), evidence)

    def _measure(self, rests: list[Reading], arrivals: list[Reading], evidence: Evidence) -> set[str]:
        """Gives the pieces that are not at their rests."""
        self._last_measure = self._now
        self._tried |= {rest.name: self._now for rest in rests}
        again = self._reader.measure(self._image, arrivals + rests)
        evidence.refuted = {old.name for old, new in zip(arrivals, again, strict=False) if new is None}
        # A piece seen at its rest is there, even if a spare copy of its tag lies elsewhere.
        evidence.readings += {each.name: self._same_level(each) for each in again if each}.values()
        return {old.name for old, new in zip(rests, again[len(arrivals) :], strict=True) if new is None}

    def _judge(self, rest: Reading, tag: tuple[int, int], body: tuple[int, int], evidence: Evidence) -> None:
        """The tag is not to be seen. The piece is missing only if its spot has changed and the figure has gone."""
        overview, roster, name = self._overview, self._reader.pieces, rest.name
        evidence.covered.add(name)
        if name not in self._found:
            return
        if overview.near_cover[body] or overview.near_cover[tag]:
            del self._tried[name]  # again when the hand has gone
            return
        when, look = self._found[name]
        if max(overview.altered[tag], overview.altered[body]) <= when:
            return
        replaced = any(
            other.state == "seen"
            and other.name != name
            and collide(roster[name], rest.stance, roster[other.name], other.stance)
            for other in self._tracker.tracks.values()
        )
        if replaced or not look_alike(look, self._figures([rest])[0]):
            evidence.empty.add(name)

    def _same_level(self, reading: Reading) -> Reading:
        """At a hill's edge one tag can be read as on top or as below. If it has not stirred, it is no move."""
        track = self._tracker.tracks.get(reading.name)
        if track is None or track.stance.z == reading.stance.z:
            return reading
        rest, camera = Reading(track.name, track.stance, track.source), self._reader.camera
        piece = self._reader.pieces[track.name]
        was, now = camera.pixel_from_table([tag_centre(piece, each.stance) for each in (rest, reading)])
        return rest if np.hypot(*(now - was)) < 1.5 else reading

    def _remember_pieces(self, evidence: Evidence) -> None:
        tracks = self._tracker.tracks
        resting = [
            each
            for each in evidence.readings
            if each.name in tracks and tracks[each.name].stance.gap(each.stance) < 0.1
            if each.name not in evidence.in_hand or each.name not in self._found
        ]
        if resting:
            looks = self._figures(resting)
            self._found |= {each.name: (self._now, look) for each, look in zip(resting, looks, strict=True)}

    def _figures(self, readings: list[Reading]) -> Singles:
        roster = self._reader.pieces
        centres = np.array([body_centre(roster[each.name], each.stance) for each in readings])
        radii = np.array([0.9 * min(roster[each.name].base) / 2 for each in readings])
        return looks_of(self._image, self._reader.camera, centres, radii)

    def _cells(self, readings: list[Reading]) -> tuple[Cells, Cells]:
        """Of the tags, and of the figures."""
        roster = self._reader.pieces
        points = [
            place(roster[each.name], each.stance) for each in readings for place in (tag_centre, body_centre)
        ]
        rows, columns = self._overview.cells_of(np.array(points))
        return (rows[::2], columns[::2]), (rows[1::2], columns[1::2])
