"""Deciding which pieces to measure again, and how the spot looks when one is not there."""

import math
from itertools import compress
from typing import NamedTuple

import numpy as np

from tableumpire.board.pieces import Stance, turn_between
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.evidence import Evidence, Spot
from tableumpire.vision.observing.hiding import (
    is_among_trees,
    is_bare_ground,
    is_out_of_sight,
    look_alike,
    looks_of,
)
from tableumpire.vision.observing.overview import Cells, Overview
from tableumpire.vision.observing.tag_search import TagSearch
from tableumpire.vision.readings import Image, Reading
from tableumpire.vision.tracking.means import agree
from tableumpire.vision.tracks import TURN_DEGREES, Beliefs, Track

# Measuring costs much the same for one piece as for several, so what can wait is gathered up.
_URGENT_SECONDS, _PATIENT_SECONDS = 0.09, 0.25
# Every tag is compared with how it looked, to notice a turn too small to show in the overview.
_COMPARE_SECONDS = 1.0
# A tag that has moved by a millimetre is less like itself than this.
_UNCHANGED = 0.93
# A figure whose tab a neighbour has stood on is still this much like itself.
_UNTOUCHED = 0.88
# A few are measured even so, for a rest to follow a pose that has improved.
_ROTATION, _ROTATION_SECONDS = 6, 8.0
_NEARBY = 0.5 * np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])


class _Memory(NamedTuple):
    """From when a tag was last read at some place."""

    seconds: float
    stance: Stance
    tag: Singles
    figure: Singles
    ground: Image  # tones from round the figure


class PieceChecks:
    def __init__(self, overview: Overview, tags: TagSearch) -> None:
        self._overview, self.tags = overview, tags
        self._now = self._last_measure = self._last_comparison = self._last_rotation = -math.inf
        self._source = ""
        self._tracks: dict[str, Track] = {}
        self._tried: dict[str, float] = {}  # when each piece was last looked at
        self._measured: dict[str, float] = {}
        self._memories: dict[str, list[_Memory]] = {}  # of its rest, and of where it was last read
        self._unread: dict[str, Singles] = {}  # how its tag's place looked when it could not be read

    def recheck_all(self) -> None:
        self._tried.clear()
        self._unread.clear()

    def hurry(self) -> None:
        """Whatever has been stirred is looked at in the next check."""
        self._last_measure = -math.inf

    def check(self, image: Image, beliefs: Beliefs, evidence: Evidence, measure: bool) -> None:
        """Adds to the readings of a search; or, on a frame with none, has time to measure."""
        self._now, self._source = evidence.seconds, evidence.source
        self._tracks = {track.name: track for track in beliefs.pieces}
        if self._overview.has_cover:
            rests = [self._rest(track) for track in beliefs.pieces]
            for rest in compress(rests, self._overview.cover[self._cells(rests)[0]]):
                evidence.spots[rest.name] = "hidden"
                self._tried.pop(rest.name, None)
        if measure and self._now - self._last_measure >= _URGENT_SECONDS:
            self._measure(image, beliefs, evidence)
        if evidence.readings:
            evidence.readings = [self._on_its_level(reading) for reading in evidence.readings]
            evidence.in_hand = self._near_a_hand(evidence.readings)
            self._remember(image, evidence)
            for reading in evidence.readings:
                if evidence.spots.get(reading.name) == "hidden":
                    del evidence.spots[reading.name]

    def _has_a_tag_to_measure(self, track: Track) -> bool:
        """Where only the figure was seen, nothing says where its tab lies."""
        return self.tags.pieces[track.name].code is not None and track.known_by != "figure"

    def _rest(self, track: Track) -> Reading:
        """As this source saw it, if it did: another's may be too far out to measure from."""
        own = track.means.get(self._source)
        return own.reading if own else Reading(track.name, track.stance, self._source)

    def _measure(self, image: Image, beliefs: Beliefs, evidence: Evidence) -> None:
        arrivals = self._in_view([each for each in beliefs.arrivals if each.source == self._source])
        if not arrivals and self._now - self._last_measure < _PATIENT_SECONDS:
            return
        self._last_measure = self._now
        if compare_all := self._now - self._last_comparison >= _COMPARE_SECONDS:
            self._last_comparison = self._now
            arrivals += self._in_view([each for each in beliefs.copies if each.source == self._source])
        arrivals = self.tags.affordable(arrivals)
        # A missing piece that comes back changes the picture, and is found by a search.
        tagged = [each for each in beliefs.pieces if self._has_a_tag_to_measure(each)]
        if rests := self._in_view([self._rest(each) for each in tagged if each.state != "missing"]):
            rests = self._due(image, rests, {each.name for each in beliefs.arrivals}, compare_all, evidence)
        rests = self.tags.affordable(arrivals + rests)[len(arrivals) :]
        if not rests and not arrivals:
            return
        for times in (self._tried, self._measured):
            times |= {rest.name: self._now for rest in rests}
        again = self.tags.measure(image, arrivals + rests)
        evidence.refuted = [old for old, new in zip(arrivals, again, strict=False) if new is None]
        evidence.readings = [each for each in again if each]
        if unread := [rest for rest, new in zip(rests, again[len(arrivals) :], strict=True) if new is None]:
            for rest, tag, figure in zip(unread, *self._looks(image, unread), strict=True):
                self._unread[rest.name] = tag
                evidence.spots[rest.name] = self._spot(rest, figure)

    def _in_view(self, readings: list[Reading]) -> list[Reading]:
        if not readings:
            return []
        tags = self._cells(readings)[0]
        return list(compress(readings, self._overview.is_calm(tags) & (self._overview.cover[tags] == 0)))

    def _due(
        self, image: Image, rests: list[Reading], elsewhere: set[str], compare_all: bool, evidence: Evidence
    ) -> list[Reading]:
        """Measuring is dear, so it is kept for tags that look different, or that were read elsewhere too."""
        rests = sorted(rests, key=lambda rest: self._measured.get(rest.name, -math.inf))
        due = [rest for rest in rests if rest.name in elsewhere and self._tracks[rest.name].state == "seen"]
        if self._now - self._last_rotation >= _ROTATION_SECONDS:
            self._last_rotation = self._now
            due += [rest for rest in rests[:_ROTATION] if rest not in due]
        cells = self._cells(rests)
        touched = np.max(
            [times[at] for at in cells for times in (self._overview.stirred, self._overview.altered)], 0
        )
        suspects = [
            rest
            for rest, when in zip(rests, touched.tolist(), strict=True)
            if (compare_all or when >= self._tried.get(rest.name, -math.inf)) and rest not in due
        ]
        for rest, tag, figure in zip(suspects, *self._looks(image, suspects), strict=True):
            memory, unread = self._recall(rest), self._unread.get(rest.name)
            if memory and memory.tag @ tag > _UNCHANGED:
                self._tried[rest.name] = self._now
                evidence.unchanged.add(rest.name)
            elif unread is not None and unread @ tag > _UNCHANGED:
                self._tried[rest.name] = self._now
                evidence.spots[rest.name] = self._spot(rest, figure)
            else:
                due.append(rest)
        return due

    def _recall(self, rest: Reading) -> _Memory | None:
        return next((each for each in self._memories.get(rest.name, ()) if _is_at(each, rest.stance)), None)

    def _spot(self, rest: Reading, figure: Singles) -> Spot:
        """Its tag is not to be seen. It has gone only if the spot has changed and the ground shows."""
        overview, memory = self._overview, self._recall(rest)
        if memory is None:
            return "hidden"
        tag, body = self._cells([rest])
        row, column = body[0].item(), body[1].item()
        if not (
            (overview.is_clear(tag) & overview.is_clear(body)).all() and overview.shows_ground(row, column)
        ):
            del self._tried[rest.name]  # again, when the hand has left
            return "hidden"
        if max(overview.altered[tag].item(), overview.altered[body].item()) <= memory.seconds:
            return "hidden"
        # Whatever is laid over a piece, and keeps its tag from being read, lies on both.
        piece = self.tags.pieces[rest.name]
        spots = (
            overview.tones_near(row, column, 0, piece.radius),
            overview.tones_near(tag[0].item(), tag[1].item(), 0, piece.tag_size / 2),
        )
        at_body, at_tag = (is_bare_ground(spot, memory.ground) for spot in spots)
        if look_alike(memory.figure, figure):
            # A wall beside him may be most of how he looked, and a floor above him all of it.
            chest = self.tags.centres([rest])[1, 0]
            never_showed = at_body and is_out_of_sight(self.tags.board, self.tags.camera, chest)
            return "unknown" if at_tag and (never_showed or memory.figure @ figure < _UNTOUCHED) else "filled"
        return "empty" if at_body or at_tag or is_among_trees(self.tags.board, rest.stance) else "filled"

    def _on_its_level(self, reading: Reading) -> Reading:
        """At a hill's edge one tag can be read as on top or as below. Unstirred, that is no move."""
        track = self._tracks.get(reading.name)
        if track is None or track.known_by != "tag" or track.stance.z == reading.stance.z:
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
        free = [
            each for each in evidence.readings if not (each.name in evidence.in_hand and self._recall(each))
        ]
        rows, columns = self._cells(free)[1]
        for each, tag, figure, row, column in zip(
            free, *self._looks(image, free), rows, columns, strict=True
        ):
            radius = max(self.tags.pieces[each.name].base) / 2
            ground = self._overview.tones_near(row, column, radius + 0.1, radius + 0.6)
            track = self._tracks.get(each.name)
            of_rest = self._recall(self._rest(track)) if track else None
            kept = [of_rest] if of_rest and not _is_at(of_rest, each.stance) else []
            self._memories[each.name] = [*kept, _Memory(self._now, each.stance, tag, figure, ground)]
            self._unread.pop(each.name, None)

    def _looks(self, image: Image, readings: list[Reading]) -> list[list[Singles]]:
        """Of the tags, and of the figures."""
        if not readings:
            return [[], []]
        pieces = [self.tags.pieces[each.name] for each in readings]
        radii = [0.6 * each.tag_size for each in pieces] + [0.45 * min(each.base) for each in pieces]
        centres = self.tags.centres(readings).reshape(-1, 3)
        looks = list(looks_of(image, self.tags.camera, centres, np.array(radii)))
        return [looks[: len(readings)], looks[len(readings) :]]

    def _cells(self, readings: list[Reading]) -> tuple[Cells, Cells]:
        """Of the tags, and of the figures."""
        rows, columns = self._overview.cells_of(self.tags.centres(readings))
        return (rows[0], columns[0]), (rows[1], columns[1])


def _is_at(memory: _Memory, stance: Stance) -> bool:
    return agree(memory.stance, stance, min(memory.stance.error, 0.1))
