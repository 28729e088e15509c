"""One roll for each throw, however many cameras saw it."""

import math

from tableumpire.vision.rolls import Roll

# Two cameras place one die within this of each other.
_SAME_INCHES = 0.4


class RollTracker:
    def __init__(self) -> None:
        self._last, self._seen_by = Roll(()), set[str]()

    def weigh(self, roll: Roll, source: str) -> tuple[Roll, ...]:
        """The first camera to read a throw speaks for all."""
        same = any(
            math.hypot(die.x - old.x, die.y - old.y) < _SAME_INCHES
            for die in roll.dice
            for old in self._last.dice
        )
        if same and source not in self._seen_by:
            self._seen_by.add(source)
            return ()
        self._last, self._seen_by = roll, {source}
        return (roll,)
