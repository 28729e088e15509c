"""From readings to beliefs: where each piece rests, and which moves have settled. It sees no pictures."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from tableumpire.board.pieces import Stance, turn_between
from tableumpire.vision.readings import Reading
from tableumpire.vision.tracks import Move, Track, TrackState

# Readings this close are of one rest, and are averaged.
_SAME_INCHES, _SAME_DEGREES = 0.04, 2.5
# A new rest closer than this to the last move's end is taken up, but is no move. There is no dead band.
MOVE_INCHES, TURN_DEGREES = 0.15, 5.0
_SETTLE_SECONDS, _SETTLE_READINGS = 0.2, 3
# Players hold a figure on a spot to try it. One that stays this long has been put down, hand or no hand.
_HELD_SECONDS = 2.0
_WELL_MEASURED = 5
# Older readings fade, so that a rest follows a better pose.
_LONGEST_MEMORY = 40


@dataclass
class Evidence:
    """What one frame showed. It need not speak of every piece."""

    readings: list[Reading] = field(default_factory=list)
    in_hand: set[str] = field(default_factory=set)  # read, but with a hand at it
    covered: set[str] = field(default_factory=set)  # its rest cannot be seen
    empty: set[str] = field(default_factory=set)  # its rest is seen without it
    refuted: set[str] = field(default_factory=set)  # it is not where it seemed to have gone
    final: bool = False  # from a photo, which nothing will confirm


@dataclass
class _Rest:
    reading: Reading
    since: float
    count: int = 1
    in_hand: bool = False

    def agrees(self, stance: Stance, slack: float = 0.0) -> bool:
        own = self.reading.stance
        # A tab is about an inch from its base, so an inch of slack is a radian.
        turn = abs(turn_between(own.facing, stance.facing)) - math.degrees(slack)
        return own.gap(stance) - slack < _SAME_INCHES and turn < _SAME_DEGREES

    def explains(self, stance: Stance) -> bool:
        """A blurred or half-hidden tag reads worse than it did. That must not pass for a move."""
        worse = stance.error**2 - self.reading.stance.error**2 if self.count else 0.0
        return self.agrees(stance, 2 * math.sqrt(max(worse, 0.0)))

    def add(self, reading: Reading) -> None:
        self.count += 1
        old, new, share = self.reading.stance, reading.stance, 1 / min(self.count, _LONGEST_MEMORY)
        mean = Stance(
            old.x + share * (new.x - old.x),
            old.y + share * (new.y - old.y),
            new.z,
            (old.facing + share * turn_between(old.facing, new.facing)) % 360,
            # Most of the error is the pose's, which no averaging removes.
            old.error + share * (new.error - old.error),
        )
        self.reading = replace(reading, stance=mean)


class Tracker:
    def __init__(self) -> None:
        self.tracks: dict[str, Track] = {}
        self._rests: dict[str, _Rest] = {}
        self._arrivals: dict[str, _Rest] = {}  # places that have yet to settle
        self._starts: dict[str, Stance] = {}  # where each piece's next move begins
        self._from_another_pose: set[str] = set()

    @property
    def arrivals(self) -> list[Reading]:
        """Where pieces seem to have gone. More readings will settle or refute each."""
        return [rest.reading for rest in self._arrivals.values()]

    def is_new(self, name: str) -> bool:
        """Whether its rest is the mean of only a few readings."""
        return self._rests[name].count < _WELL_MEASURED

    def keep_only(self, names: Collection[str]) -> None:
        for known in (self.tracks, self._rests, self._arrivals, self._starts):
            for name in known.keys() - set(names):
                del known[name]

    def expect_another_pose(self) -> None:
        """One camera's errors cancel between two rests. Those of two poses add up, and are no move."""
        self._from_another_pose = set(self.tracks)

    def place(self, name: str, stance: Stance) -> None:
        """On the player's word. The piece is held there until it is seen."""
        self._arrivals.pop(name, None)
        self._rests[name], self._starts[name] = _Rest(Reading(name, stance), 0.0, count=0), stance
        self._show(name, "covered")

    def update(self, seconds: float, evidence: Evidence) -> list[Move]:
        for name in evidence.refuted:
            self._arrivals.pop(name, None)
        moves = []
        for reading in evidence.readings:
            if evidence.final:
                move = self._settle(_Rest(reading, seconds))
            else:
                move = self._take(reading, seconds, reading.name in evidence.in_hand)
            if move:
                moves.append(move)
        read = {reading.name for reading in evidence.readings}
        for name in (evidence.covered - read) & self.tracks.keys():
            # A hand over an empty spot does not bring the casualty back.
            if self.tracks[name].state == "seen":
                self._show(name, "covered")
        for name in evidence.empty & self.tracks.keys():
            arrival = self._arrivals.get(name)
            if arrival.in_hand if arrival else name not in read:
                self._show(name, "missing")
        return moves

    def _take(self, reading: Reading, seconds: float, in_hand: bool) -> Move | None:
        name = reading.name
        if (rest := self._rests.get(name)) and rest.explains(reading.stance):
            if not in_hand and rest.agrees(reading.stance):
                rest.add(reading)
            self._from_another_pose.discard(name)
            self._arrivals.pop(name, None)
            self._show(name, "seen")
            return None
        arrival = self._arrivals.get(name)
        if arrival and arrival.agrees(reading.stance) and arrival.in_hand == in_hand:
            arrival.add(reading)
        else:
            arrival = self._arrivals[name] = _Rest(reading, seconds, in_hand=in_hand)
        wait = _HELD_SECONDS if in_hand else _SETTLE_SECONDS
        if arrival.count >= _SETTLE_READINGS and seconds - arrival.since >= wait - 1e-6:
            return self._settle(arrival)
        return None

    def _settle(self, rest: _Rest) -> Move | None:
        name, end = rest.reading.name, rest.reading.stance
        start = self._starts.setdefault(name, end)
        before = self._rests.get(name)
        if before and before.agrees(start):
            start = before.reading.stance  # the same place, better measured
        self._arrivals.pop(name, None)
        self._rests[name] = rest
        self._show(name, "seen")
        doubt = start.error + end.error if name in self._from_another_pose else 0.0
        self._from_another_pose.discard(name)
        shifted = start.gap(end) >= max(MOVE_INCHES, doubt)
        moved = shifted or abs(turn_between(start.facing, end.facing)) >= TURN_DEGREES
        if moved or doubt:
            self._starts[name] = end
        return Move(name, start, end, start.gap(end) * shifted) if moved else None

    def _show(self, name: str, state: TrackState) -> None:
        reading = self._rests[name].reading
        self.tracks[name] = Track(name, reading.stance, state, reading.source)
