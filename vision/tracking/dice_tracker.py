"""Which red and green dice lie where."""

import itertools
import math
from collections import Counter, deque
from dataclasses import dataclass, field

from tableumpire.board.pieces import Die
from tableumpire.vision.evidence import DiceLook
from tableumpire.vision.tracks import MOVE_INCHES, DieTrack

_SAME_INCHES = 0.2
_READINGS_TO_SHOW = 2
_VOTES = 5


@dataclass(eq=False)
class _Votes:
    number: int
    die: Die
    values: deque[int | None] = field(default_factory=lambda: deque(maxlen=_VOTES))
    found: int = 0
    missed: int = 0  # since it was last found

    @property
    def shown(self) -> bool:
        return self.found >= _READINGS_TO_SHOW

    @property
    def in_doubt(self) -> bool:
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
        self.tracks: tuple[DieTrack, ...] = ()
        self.dice: tuple[Die, ...] = ()
        self.revision = 0
        self._told: tuple[Die, ...] | None = None
        self._votes: list[_Votes] = []
        self._numbers = itertools.count()

    def weigh(self, look: DiceLook, final: bool = False) -> None:
        """A `final` look shows all that there are."""
        if final:
            self._votes = [
                _Votes(next(self._numbers), die, deque([die.value] * _READINGS_TO_SHOW, _VOTES), _VOTES)
                for die in look.found
            ]
        else:
            self._count(look)
        self.tracks = tuple(DieTrack(each.number, each.die, each.in_doubt) for each in self._votes)
        self.dice = tuple(each.die for each in self._votes if each.shown)
        if self._told is None or not _same_dice(self._told, self.dice):
            self._told, self.revision = self.dice, self.revision + 1

    def _count(self, look: DiceLook) -> None:
        met: set[int] = set()
        for die in look.found:
            votes = min(self._votes, key=lambda each: _gap(each.die, die), default=None)
            if votes is None or not is_same_die(votes.die, die):
                self._votes.append(votes := _Votes(next(self._numbers), die))
            if votes.number not in met:
                votes.add(die, votes.number in look.changed)
                met.add(votes.number)
        for votes in [each for each in self._votes if each.number in look.in_view - met]:
            votes.missed += 1
            # A die that is merely hard to see stays, unless it was hardly ever found.
            gone = votes.number in look.changed and votes.shown and votes.missed >= _READINGS_TO_SHOW
            if gone or 2 * votes.found < min(votes.missed, 2 * _VOTES):
                self._votes.remove(votes)


def is_same_die(one: Die, other: Die) -> bool:
    return _gap(one, other) <= _SAME_INCHES


def _same_dice(told: tuple[Die, ...], now: tuple[Die, ...]) -> bool:
    return len(told) == len(now) and all(
        any(die.value == old.value and _gap(die, old) < MOVE_INCHES for old in told) for die in now
    )


def _gap(one: Die, other: Die) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) if one.colour == other.colour else math.inf
