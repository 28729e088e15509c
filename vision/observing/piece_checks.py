"""Deciding which pieces to measure again, and how the spot looks when one is not there."""

import math
from itertools import compress
from typing import NamedTuple

import numpy as np

from tableumpire.board.pieces import Stance, turn_between
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.evidence import Evidence, Spot
from tableumpire.vision.observing.hiding import look_alike, looks_of
from tableumpire.vision.observing.overview import Cells, Overview
from tableumpire.vision.observing.tag_search import TagSearch
from tableumpire.vision.readings import Image, Reading
from tableumpire.vision.tracks import MOVE_INCHES, TURN_DEGREES, Beliefs, Track

# Measuring costs much the same for one piece as for several, so what can wait is gathered up.
_URGENT_SECONDS, _PATIENT_SECONDS = 0.09, 0.25
# Pieces at rest are measured in rotation, to notice a turn too small to show in the overview.
_ROTATION, _ROTATION_SECONDS = 10, 1.0
_WELL_MEASURED = 5
_NEARBY = 0.5 * np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])


class _Memory(NamedTuple):
    """When and where a tag was last read at rest, and how its figure looked."""

    seconds: float
    stance: Stance
    look: Singles


class PieceChecks:
    def __init__(self, overview: Overview, tags: TagSearch) -> None:
        self._overview, self.tags = overview, tags
        self._now = self._last_measure = self._last_rotation = -math.inf
        self._source = ""
        self._tracks: dict[str, Track] = {}
        self._tried: dict[str, float] = {}  # when each piece was last looked for
        self._found: dict[str, _Memory] = {}

    def recheck_all(self) -> None:
        self._tried.clear()

    def check(self, image: Image, beliefs: Beliefs, evidence: Evidence, measure: bool) -> None:
        """Adds to the readings of a search; or, on a frame with none, has time to measure."""
        self._now, self._source = evidence.seconds, evidence.source
        self._tracks = {track.name: track for track in beliefs.pieces}
        rests = [self._rest(track) for track in beliefs.pieces]
        if self._overview.has_cover:
            for rest in compress(rests, self._overview.cover[self._cells(rests)[0]]):
                evidence.spots[rest.name] = "hidden"
                self._tried.pop(rest.name, None)
        if measure and self._now - self._last_measure >= _URGENT_SECONDS:
            self._measure(image, beliefs, rests, evidence)
        if evidence.readings:
            evidence.readings = [self._on_its_level(reading) for reading in evidence.readings]
            evidence.in_hand = self._near_a_hand(evidence.readings)
            self._remember(image, evidence)
            for reading in evidence.readings:
                if evidence.spots.get(reading.name) == "hidden":
                    del evidence.spots[reading.name]

    def _rest(self, track: Track) -> Reading:
        """As this source saw it, if it did: another's may be too far out to measure from."""
        own = track.sightings.get(self._source)
        return own.reading if own else Reading(track.name, track.stance, self._source)

    def _measure(self, image: Image, beliefs: Beliefs, rests: list[Reading], evidence: Evidence) -> None:
        arrivals = self._in_view([each for each in beliefs.arrivals if each.source == self._source])
        if not arrivals and self._now - self._last_measure < _PATIENT_SECONDS:
            return
        in_turn = self._now - self._last_rotation >= _ROTATION_SECONDS
        if in_turn:
            self._last_rotation = self._now
            arrivals += self._in_view([each for each in beliefs.copies if each.source == self._source])
        arrivals = self.tags.affordable(arrivals)
        # A missing piece that comes back changes the picture, and is found by a search.
        rests = self._in_view([rest for rest in rests if self._tracks[rest.name].state != "missing"])
        rests = self._due(rests, {each.name for each in beliefs.arrivals}, _ROTATION * in_turn)
        rests = self.tags.affordable(arrivals + rests)[len(arrivals) :]
        if not rests and not arrivals:
            return
        self._last_measure = self._now
        self._tried |= {rest.name: self._now for rest in rests}
        again = self.tags.measure(image, arrivals + rests)
        evidence.refuted = [old for old, new in zip(arrivals, again, strict=False) if new is None]
        evidence.readings = [each for each in again if each]
        for rest, reading in zip(rests, again[len(arrivals) :], strict=True):
            if reading is None:
                evidence.spots[rest.name] = self._spot(image, rest)

    def _in_view(self, readings: list[Reading]) -> list[Reading]:
        if not readings:
            return []
        tags = self._cells(readings)[0]
        return list(compress(readings, self._overview.is_calm(tags) & (self._overview.cover[tags] == 0)))

    def _due(self, rests: list[Reading], elsewhere: set[str], rotation: int) -> list[Reading]:
        """Those that are stirred, new or read elsewhere too, and a few of the longest unmeasured."""
        rests = sorted(rests, key=lambda rest: self._tried.get(rest.name, -math.inf))
        tags = self._cells(rests)[0]
        touched = np.maximum(self._overview.stirred[tags], self._overview.altered[tags]).tolist()
        return [
            rest
            for n, (rest, when) in enumerate(zip(rests, touched, strict=True))
            if n < rotation
            or when >= self._tried.get(rest.name, -math.inf)
            or (self._tracks[rest.name].state == "seen" and (rest.name in elsewhere or self._is_new(rest)))
        ]

    def _is_new(self, rest: Reading) -> bool:
        own = self._tracks[rest.name].sightings.get(self._source)
        return own is not None and own.count < _WELL_MEASURED

    def _spot(self, image: Image, rest: Reading) -> Spot:
        """Its tag is not to be seen. It has gone only if the spot has changed and the figure is not there."""
        found = self._found.get(rest.name)
        if found is None or found.stance.gap(rest.stance) >= MOVE_INCHES:
            return "hidden"
        tag, body = self._cells([rest])
        clear = self._overview.is_clear(tag) & self._overview.is_clear(body)
        if not (clear.all() and self._overview.shows_ground(body[0].item(), body[1].item())):
            del self._tried[rest.name]  # again, when the hand has left
            return "hidden"
        if max(self._overview.altered[tag].item(), self._overview.altered[body].item()) <= found.seconds:
            return "hidden"
        return "same" if look_alike(found.look, self._figures(image, [rest])[0]) else "empty"

    def _on_its_level(self, reading: Reading) -> Reading:
        """At a hill's edge one tag can be read as on top or as below. Unstirred, that is no move."""
        track = self._tracks.get(reading.name)
        if track is None or track.stance.z == reading.stance.z:
            return reading
        rest = self._rest(track)
        if rest.stance.z not in self.tags.board.ground_heights(*(rest.stance.point + _NEARBY).T):
            return reading  # the terrain has been redrawn
        was, now = self.tags.camera.pixel_from_table(self.tags.centres([rest, reading])[0])
        turned = abs(turn_between(rest.stance.facing, reading.stance.facing))
        return rest if math.dist(was, now) < 1.5 and turned < TURN_DEGREES else reading

    def _near_a_hand(self, readings: list[Reading]) -> set[str]:
        tags, bodies = self._cells(readings)
        near = self._overview.near_cover
        return {reading.name for reading in compress(readings, near[tags] | near[bodies])}

    def _remember(self, image: Image, evidence: Evidence) -> None:
        tracks = self._tracks
        resting = [
            each
            for each in evidence.readings
            if each.name in tracks and tracks[each.name].stance.gap(each.stance) < MOVE_INCHES
            if each.name not in evidence.in_hand or each.name not in self._found
        ]
        if resting:
            for each, look in zip(resting, self._figures(image, resting), strict=True):
                self._found[each.name] = _Memory(self._now, each.stance, look)

    def _figures(self, image: Image, readings: list[Reading]) -> Singles:
        radii = np.array([0.45 * min(self.tags.pieces[each.name].base) for each in readings])
        return looks_of(image, self.tags.camera, self.tags.centres(readings)[1], radii)

    def _cells(self, readings: list[Reading]) -> tuple[Cells, Cells]:
        """Of the tags, and of the figures."""
        rows, columns = self._overview.cells_of(self.tags.centres(readings))
        return (rows[0], columns[0]), (rows[1], columns[1])
