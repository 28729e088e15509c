"""Lengths as a reader sees them. Everything is held in inches."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Throw:
    """Dice as the rules write them: `2d6+6`, `d10`, or a plain `8`."""

    count: int = 0
    faces: int = 6
    plus: int = 0

    def __str__(self) -> str:
        if not self.count:
            return str(self.plus)
        return f"{self.count if self.count > 1 else ''}d{self.faces}{f'{self.plus:+}' if self.plus else ''}"

    @property
    def dice(self) -> tuple[int, ...]:
        return (self.faces,) * self.count

    @property
    def mean(self) -> float:
        return self.count * (self.faces + 1) / 2 + self.plus

    @property
    def least(self) -> int:
        return self.total((1,) * self.count)

    @property
    def most(self) -> int:
        return self.total(self.dice)

    def total(self, rolled: Sequence[int]) -> int:
        return max(0, sum(rolled) + self.plus)


@dataclass(frozen=True)
class Units:
    per_inch: float
    symbol: str

    def number(self, inches: float, fine: bool = False) -> str:
        """To about a millimetre or two; `fine` gives another place, for a length that is near a limit."""
        length = inches * self.per_inch
        return f"{round(length, 2 if fine or length < 1 else 1) + 0.0:g}"

    def length(self, inches: float, fine: bool = False) -> str:
        return self.number(inches, fine) + self.symbol

    def roll(self, throw: Throw) -> str:
        """A pip is an inch, so in other units the dice alone would mislead."""
        if self.per_inch == 1:
            return f"{throw}{self.symbol}"
        if not throw.count:
            return self.length(throw.plus)
        return f"{self.number(throw.least)}–{self.length(throw.most)} ({throw})"


INCHES = Units(1, "″")
CENTIMETRES = Units(2.54, "\N{NO-BREAK SPACE}cm")
