"""Deciding which pieces to measure again, and what it means when one is not there."""

import math
from itertools import compress

import numpy as np

from tableumpire.board.pieces import turn_between
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.readings import Image, Reading
from tableumpire.vision.tracking.hiding import collide, look_alike, looks_of
from tableumpire.vision.tracking.overview import Cells, Overview
from tableumpire.vision.tracking.reader import Reader
from tableumpire.vision.tracking.tracker import TURN_DEGREES, Evidence, Tracker
from tableumpire.vision.tracks import Move

# Measuring costs much the same for one piece as for several, so what can wait is gathered up.
_URGENT_SECONDS, _PATIENT_SECONDS = 0.09, 0.25
# Pieces at rest are measured in rotation, to notice a turn too small to show in the overview.
_ROTATION, _ROTATION_SECONDS = 10, 1.0
_NEARBY = 0.5 * np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])


class PieceChecks:
    def __init__(self, tracker: Tracker, overview: Overview, reader: Reader) -> None:
        self._tracker, self._overview, self.reader = tracker, overview, reader
        self._now = self._last_measure = self._last_rotation = -math.inf
        # When each piece was last looked for, and when it was last found and how its figure looked then.
        self._tried: dict[str, float] = {}
        self._found: dict[str, tuple[float, Singles]] = {}

    def recheck_all(self) -> None:
        self._tried.clear()

    def forget(self, name: str) -> None:
        self._found.pop(name, None)

    def update(self, image: Image, seconds: float, found: list[Reading] | None) -> list[Move]:
        """With what a search has `found`, or else None, which leaves time to measure."""
        self._now, evidence = seconds, Evidence(found or [])
        rests = [Reading(name, track.stance) for name, track in self._tracker.tracks.items()]
        if self._overview.has_cover:
            evidence.covered = {
                rest.name for rest in compress(rests, self._overview.cover[self._cells(rests)[0]])
            }
            for name in evidence.covered:
                self._tried.pop(name, None)
        if found is None and seconds - self._last_measure >= _URGENT_SECONDS:
            self._measure(image, rests, evidence)
        if not evidence.readings:
            return self._tracker.update(seconds, evidence)
        evidence.readings = [self._on_its_level(reading) for reading in evidence.readings]
        evidence.in_hand = self._near_a_hand(evidence.readings)
        moves = self._tracker.update(seconds, evidence)
        self._remember(image, evidence)
        return moves

    def _measure(self, image: Image, rests: list[Reading], evidence: Evidence) -> None:
        arrivals = self._in_view(self._tracker.arrivals)
        if not arrivals and self._now - self._last_measure < _PATIENT_SECONDS:
            return
        # A missing piece that comes back changes the picture, and is found by a search.
        arrivals = self.reader.affordable(arrivals)
        rests = self._due(
            self._in_view([r for r in rests if self._tracker.tracks[r.name].state != "missing"])
        )
        rests = self.reader.affordable(arrivals + rests)[len(arrivals) :]
        if not rests and not arrivals:
            return
        self._last_measure = self._now
        self._tried |= {rest.name: self._now for rest in rests}
        again = self.reader.measure(image, arrivals + rests)
        evidence.refuted = {old.name for old, new in zip(arrivals, again, strict=False) if new is None}
        # A piece seen at its rest is there, even if a spare copy of its tag lies elsewhere.
        evidence.readings = list({each.name: each for each in again if each}.values())
        for rest, reading in zip(rests, again[len(arrivals) :], strict=True):
            if reading is None:
                evidence.covered.add(rest.name)
                if self._has_gone(image, rest):
                    evidence.empty.add(rest.name)

    def _in_view(self, readings: list[Reading]) -> list[Reading]:
        if not readings:
            return []
        tags = self._cells(readings)[0]
        return list(compress(readings, self._overview.is_calm(tags) & (self._overview.cover[tags] == 0)))

    def _due(self, rests: list[Reading]) -> list[Reading]:
        """Those that something has stirred or that are new, and now and then the longest unmeasured."""
        rests = sorted(rests, key=lambda rest: self._tried.get(rest.name, -math.inf))
        tags, tracker = self._cells(rests)[0], self._tracker
        touched = np.maximum(self._overview.stirred[tags], self._overview.altered[tags]).tolist()
        rotation = 0
        if self._now - self._last_rotation >= _ROTATION_SECONDS:
            self._last_rotation, rotation = self._now, _ROTATION
        elsewhere = {arrival.name for arrival in tracker.arrivals}
        return [
            rest
            for n, (rest, when) in enumerate(zip(rests, touched, strict=True))
            if n < rotation
            or when >= self._tried.get(rest.name, -math.inf)
            or (
                tracker.tracks[rest.name].state == "seen"
                and (rest.name in elsewhere or tracker.is_new(rest.name))
            )
        ]

    def _has_gone(self, image: Image, rest: Reading) -> bool:
        """Its tag is not to be seen. It has gone only if the spot has changed and the figure is not there."""
        if rest.name not in self._found:
            return False
        tag, body = self._cells([rest])
        clear = self._overview.is_clear(tag) & self._overview.is_clear(body)
        if not (clear.all() and self._overview.shows_ground(body[0].item(), body[1].item())):
            del self._tried[rest.name]  # again, when the hand has left
            return False
        when, look = self._found[rest.name]
        if max(self._overview.altered[tag].item(), self._overview.altered[body].item()) <= when:
            return False
        roster = self.reader.pieces
        return not look_alike(look, self._figures(image, [rest])[0]) or any(
            collide(roster[rest.name], rest.stance, roster[other.name], other.stance)
            for other in self._tracker.tracks.values()
            if other.state == "seen" and other.name != rest.name
        )

    def _on_its_level(self, reading: Reading) -> Reading:
        """At a hill's edge one tag can be read as on top or as below. Unstirred, that is no move."""
        track = self._tracker.tracks.get(reading.name)
        if track is None or track.stance.z == reading.stance.z:
            return reading
        rest = Reading(track.name, track.stance, track.source)
        if rest.stance.z not in self.reader.board.ground_heights(*(rest.stance.point + _NEARBY).T):
            return reading  # the terrain has been redrawn
        was, now = self.reader.camera.pixel_from_table(self.reader.centres([rest, reading])[0])
        turned = abs(turn_between(rest.stance.facing, reading.stance.facing))
        return rest if math.dist(was, now) < 1.5 and turned < TURN_DEGREES else reading

    def _near_a_hand(self, readings: list[Reading]) -> set[str]:
        tags, bodies = self._cells(readings)
        near = self._overview.near_cover
        return {reading.name for reading in compress(readings, near[tags] | near[bodies])}

    def _remember(self, image: Image, evidence: Evidence) -> None:
        tracks = self._tracker.tracks
        resting = [
            each
            for each in evidence.readings
            if each.name in tracks and tracks[each.name].stance.gap(each.stance) < 0.1
            if each.name not in evidence.in_hand or each.name not in self._found
        ]
        if resting:
            looks = self._figures(image, resting)
            self._found |= {each.name: (self._now, look) for each, look in zip(resting, looks, strict=True)}

    def _figures(self, image: Image, readings: list[Reading]) -> Singles:
        radii = np.array([0.45 * min(self.reader.pieces[each.name].base) for each in readings])
        return looks_of(image, self.reader.camera, self.reader.centres(readings)[1], radii)

    def _cells(self, readings: list[Reading]) -> tuple[Cells, Cells]:
        """Of the tags, and of the figures."""
        rows, columns = self._overview.cells_of(self.reader.centres(readings))
        return (rows[0], columns[0]), (rows[1], columns[1])
