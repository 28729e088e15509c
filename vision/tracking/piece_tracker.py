"""What is believed of one piece: where it rests, who sees it, and where it may have gone."""

import math
from dataclasses import dataclass, replace

from tableumpire.board.ground import Board
from tableumpire.board.pieces import Stance, bearing
from tableumpire.vision.evidence import PLAYER, Evidence
from tableumpire.vision.readings import Reading
from tableumpire.vision.tracking.means import (
    agree,
    explains,
    fused,
    has_shifted,
    has_turned,
    rays_meet,
    with_reading,
)
from tableumpire.vision.tracks import FacingFrom, MeanReading, SettledMove, Track, TrackState

_SETTLE_SECONDS, _SETTLE_READINGS = 0.2, 3
# Players hold a figure on a spot to try it. One that stays this long has been put down, hand or no hand.
_HELD_SECONDS = 2.0
# Two tags cannot lie nearer to each other than this.
_APART_INCHES = 0.5
# A figure that is found this near to where it was has only been turned, or measured again.
_FIGURE_INCHES = 0.28
# One that is put down this near to where the rules sent it faces as they said.
_SENT_INCHES = 1.0


@dataclass
class _Arrival:
    mean: MeanReading
    since: float
    in_hand: bool


class PieceTracker:
    def __init__(self, name: str, board: Board) -> None:
        self.name, self.board = name, board
        self.track: Track | None = None
        self.copy: Reading | None = None
        self.is_held = False  # covered by a token, or only guessed at, however still its place keeps
        self._facing_from: FacingFrom = "tag"
        # Each by source.
        self._means: dict[str, MeanReading] = {}
        self._states: dict[str, TrackState] = {}
        self._arrivals: dict[str, _Arrival] = {}
        self._start: Stance | None = None  # where its next move begins

    @property
    def arrivals(self) -> list[Reading]:
        """Where it seems to have gone. More readings will settle or refute each."""
        return [arrival.mean.reading for arrival in self._arrivals.values()]

    def place(self, stance: Stance | None) -> None:
        """On the player's word. It is held there until it is seen."""
        if stance and self.copy and stance.gap(self.copy.stance) < _APART_INCHES:
            # The other copy was taken for the piece.
            real, self.copy = self.copy, fused(self.board, self._means.values())
            self._rest_at(MeanReading(real), "covered")
        elif self.track and self.track.is_read:
            return
        elif stance:
            self._rest_at(MeanReading(Reading(self.name, stance, PLAYER), known_by="player"), "covered")
        elif self.track:
            self._states = {PLAYER: "missing"}
        # The game knows already, so this is no news.
        self._publish(news=False)

    def exchange(self, stance: Stance | None) -> None:
        """The player says that its figure is another piece's. It has that one's, or is still to be found."""
        if stance is None or (self.track and self.track.is_read):
            return self.place(None)
        mean = next(iter(self._means.values()))
        self._rest_at(replace(mean, reading=replace(mean.reading, stance=stance)), "seen")
        # The game has heard only of the other.
        return self._publish(news=True)

    def confirm_word(self, mean: MeanReading) -> None:
        """There is a figure where the player said."""
        if self.track and (self.track.known_by, self.track.state) == ("player", "covered"):
            self._rest_at(mean, "seen")
            self._publish()

    def follow(self, mean: MeanReading, guessed: bool, bound_for: Stance | None) -> SettledMove | None:
        """Its figure has been put down there. A guess is held, and is no move, until the player says."""
        assert self.track
        start, end, was = self.track.stance, mean.reading.stance, self.track.known_by
        moved = start.gap(end) >= _FIGURE_INCHES
        if not moved and was == "tag":
            # Its tag placed it better than this.
            self._states = {mean.reading.source: "covered"}
            self._publish()
            return None
        facing, facing_from = start.facing, self._facing_from
        if bound_for and bound_for.gap(end) < _SENT_INCHES:
            facing, facing_from = bound_for.facing, "rules"
        elif moved:
            facing, facing_from = bearing(start.point, end.point), "walk"
        end = end._replace(facing=facing)
        self._rest_at(
            replace(mean, reading=replace(mean.reading, stance=end)), "covered" if guessed else "seen"
        )
        self.is_held, self._facing_from = guessed, facing_from
        self._publish(news=moved or has_turned(start, end) or None)
        return SettledMove(self.name, start, end, start.gap(end)) if moved and not guessed else None

    def refute(self, reading: Reading) -> None:
        if reading is self.copy:
            self.copy = None
        else:
            self._arrivals.pop(reading.source, None)

    def lose(self, source: str, missing: bool = False) -> None:
        """That source does not see it at its rest."""
        arrival, before = self._arrivals.get(source), dict(self._states)
        # One that has been put down elsewhere is about to settle there.
        if missing and (arrival is None or arrival.in_hand):
            self._states[source] = "missing"
        # A hand over an empty spot does not bring the casualty back.
        elif self._states.get(source) == "seen":
            self._states[source] = "covered"
        if self._states != before:
            self._publish()

    def keep(self, source: str) -> None:
        """That source sees it just as it last read it."""
        if source in self._means and self._states.get(source) != "seen" and not self.is_held:
            self._see(source)
            self._publish()

    def drop(self, source: str) -> None:
        self._arrivals.pop(source, None)
        self.lose(source)

    def take(self, readings: list[Reading], evidence: Evidence) -> SettledMove | None:
        """One frame's readings of its tag, the likeliest first."""
        if self.copy and not evidence.final:
            spare = self.copy.stance
            readings = [each for each in readings if each.stance.gap(spare) >= _APART_INCHES]
        if not readings:
            return None
        in_hand = self.name in evidence.in_hand
        first = self._arrivals.get(evidence.source)
        if self.track is None and first and not (in_hand or first.in_hand):
            # The table is searched in parts. Of two copies, take the one that a scan would.
            earlier = first.mean.reading
            if all(each.stance.gap(earlier.stance) >= _APART_INCHES for each in readings):
                readings = sorted([earlier, *readings], key=lambda each: math.hypot(*each.stance.point))
        at_rest = next((each for each in readings if self._is_at_rest(each, evidence)), None)
        reading = at_rest or readings[0]
        others = [each for each in readings if each.stance.gap(reading.stance) >= _APART_INCHES]
        if evidence.final or (others and not in_hand):
            self.copy = others[0] if others else None
        if evidence.final:
            return self._settle(MeanReading(reading, evidence.viewpoint))
        if at_rest:
            self._confirm(at_rest, evidence, in_hand)
            return None
        return self._approach(reading, evidence, in_hand)

    def _own(self, source: str, viewpoint: int) -> MeanReading | None:
        own = self._means.get(source)
        return own if own and (own.viewpoint, own.known_by) == (viewpoint, "tag") else None

    def _is_at_rest(self, reading: Reading, evidence: Evidence) -> bool:
        if own := self._own(evidence.source, evidence.viewpoint):
            return explains(own.reading.stance, reading.stance)
        if self.track is None or PLAYER in self._means:
            return False
        # One viewpoint's errors cancel between two rests. Those of two add up, and are no move.
        rest, read = self.track.stance, reading.stance
        error = rest.error + read.error
        if self.track.known_by == "figure":
            return not has_shifted(rest, read, max(error, _FIGURE_INCHES))
        others = [each.reading for source, each in self._means.items() if source != evidence.source]
        same_place = not has_shifted(rest, read, error) or any(rays_meet(each, reading) for each in others)
        return same_place and not has_turned(rest, read, error)

    def _confirm(self, reading: Reading, evidence: Evidence, in_hand: bool) -> None:
        source, own = evidence.source, self._own(evidence.source, evidence.viewpoint)
        by_figure = self.track is not None and self.track.known_by == "figure"
        self.is_held = False
        if by_figure:
            self._rest_at(MeanReading(reading, evidence.viewpoint), "seen")
        elif own is None:
            self._means[source] = MeanReading(reading, evidence.viewpoint)
        elif not in_hand and agree(own.reading.stance, reading.stance):
            self._means[source] = with_reading(own, reading)
        # It is where it was, whatever another source makes of it.
        self._arrivals.clear()
        self._see(source)
        rest = fused(self.board, self._means.values()).stance
        corrected = own is None and self._start is not None and has_shifted(self._start, rest)
        if own is None:
            self._start = rest
        self._publish(news=corrected or by_figure or None)

    def _see(self, source: str) -> None:
        self._states = {name: state for name, state in self._states.items() if state != "missing"}
        self._states[source] = "seen"

    def _approach(self, reading: Reading, evidence: Evidence, in_hand: bool) -> SettledMove | None:
        arrival = self._arrivals.get(evidence.source)
        if arrival and arrival.in_hand == in_hand and _same_place(arrival.mean.reading, reading):
            arrival.mean = with_reading(arrival.mean, reading)
        else:
            arrival = _Arrival(MeanReading(reading, evidence.viewpoint), evidence.seconds, in_hand)
            self._arrivals[evidence.source] = arrival
        wait = _HELD_SECONDS if in_hand else _SETTLE_SECONDS
        if arrival.mean.count >= _SETTLE_READINGS and evidence.seconds - arrival.since >= wait - 1e-6:
            return self._settle(arrival.mean)
        return None

    def _settle(self, mean: MeanReading) -> SettledMove | None:
        end, first = mean.reading.stance, self._start
        start, own = first or end, self._own(mean.reading.source, mean.viewpoint)
        if own and agree(own.reading.stance, start):
            start = own.reading.stance  # the same place, better measured
        error = 0.0 if own or PLAYER in self._means else start.error + end.error
        shifted = has_shifted(start, end, error)
        by_figure = self.track is not None and self.track.known_by == "figure"
        moved = shifted or (has_turned(start, end, error) and not by_figure)
        self._rest_at(mean, "seen")
        if not moved and not error:
            self._start = start
        self._publish(news=first is None or moved or by_figure or has_shifted(start, end) or None)
        return SettledMove(self.name, start, end, start.gap(end) * shifted) if moved else None

    def _rest_at(self, mean: MeanReading, state: TrackState) -> None:
        source = mean.reading.source
        self._means, self._states = {source: mean}, {source: state}
        self._start, self.is_held = mean.reading.stance, False
        if mean.known_by != "figure":
            self._facing_from = mean.known_by
        self._arrivals.clear()

    def _publish(self, news: bool | None = None) -> None:
        """Unless told, it is news when the piece has gone missing or come back."""
        if not self._means:
            return
        states = self._states.values()
        state: TrackState = "seen" if "seen" in states else "missing" if "missing" in states else "covered"
        old, reading = self.track, fused(self.board, self._means.values())
        if news is None and old:
            news = (old.state == "missing") != (state == "missing") or (old.source, state) == (PLAYER, "seen")
        revision = (old.revision if old else 0) + bool(news)
        known_by = self._means[reading.source].known_by
        self.track = Track(
            self.name,
            reading.stance,
            state,
            reading.source,
            revision,
            known_by,
            self._facing_from,
            dict(self._means),
        )


def _same_place(one: Reading, other: Reading) -> bool:
    """Two frames' readings of a tag that reads poorly differ by more than those of a clear one."""
    return agree(one.stance, other.stance, min(one.stance.error, other.stance.error, _APART_INCHES) / 4)
