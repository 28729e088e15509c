"""Which red and green dice lie where. Like the pieces' tracker, it sees no pictures."""

import math
from collections import Counter, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from tableumpire.board.pieces import Die

_SAME_INCHES = 0.2
_READINGS_TO_SHOW = 2
_VOTES = 5


@dataclass(eq=False)
class DieTrack:
    die: Die
    values: deque[int | None] = field(default_factory=lambda: deque(maxlen=_VOTES))
    found: int = 0
    missed: int = 0  # since it was last found

    @property
    def shown(self) -> bool:
        return self.found >= _READINGS_TO_SHOW

    @property
    def in_doubt(self) -> bool:
        """Whether another look would soon settle something."""
        if self.missed:
            return self.missed == 1 or not self.shown
        undecided = self.found < _VOTES and self.die.value is None
        return undecided or (bool(self.values) and self.values[-1] != self.die.value)

    def add(self, die: Die, changed: bool) -> None:
        self.found, self.missed = self.found + 1, 0
        # An unread face takes nothing from what was read before, unless the die looks different.
        if die.value or changed:
            self.values.append(die.value)
        value, votes = (Counter(reversed(self.values)).most_common(1) or [(None, 0)])[0]
        share = 1 / (2 if changed else min(self.found, 20))
        x, y = self.die.x + share * (die.x - self.die.x), self.die.y + share * (die.y - self.die.y)
        self.die = Die(die.colour, value if votes >= _READINGS_TO_SHOW else None, x, y, die.z)


class DiceTracker:
    def __init__(self) -> None:
        self.tracks: list[DieTrack] = []

    @property
    def dice(self) -> tuple[Die, ...]:
        return tuple(track.die for track in self.tracks if track.shown)

    def accept(self, dice: Sequence[Die]) -> None:
        """All there are, from a photo."""
        self.tracks = [DieTrack(die, deque([die.value] * _READINGS_TO_SHOW, _VOTES), _VOTES) for die in dice]

    def update(
        self, found: Sequence[Die], in_view: Collection[DieTrack], changed: Collection[DieTrack]
    ) -> list[DieTrack]:
        """One look at part of the table, giving the tracks that it found.

        `in_view` are those that it should have found, and `changed` those whose spots look different.
        """
        met: list[DieTrack] = []
        for die in found:
            track = min(self.tracks, key=lambda each: _gap(each.die, die), default=None)
            if track is None or _gap(track.die, die) > _SAME_INCHES:
                self.tracks.append(track := DieTrack(die))
            if track not in met:
                track.add(die, track in changed)
                met.append(track)
        for track in set(in_view) - set(met):
            track.missed += 1
            # A die that is merely hard to see stays, unless it was hardly ever found.
            gone = track in changed and track.shown and track.missed >= _READINGS_TO_SHOW
            if gone or 2 * track.found < min(track.missed, 2 * _VOTES):
                self.tracks.remove(track)
        return met


def _gap(one: Die, other: Die) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) if one.colour == other.colour else math.inf
