"""Distances and bases as army lists write them."""

import re
from typing import NamedTuple

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.fields import MM_PER_INCH

# The shapes on one game's range gauges, in inches.
_SYMBOLS = {"▲": 1, "△": 1, "⬤": 2, "●": 2, "◯": 2, "○": 2, "⬛": 3, "■": 3, "◻": 3, "□": 3, "⬟": 6, "⬠": 6}
_NUMBER = r"\d{1,4}(?:[.,]\d{1,3})?"


class Distance(NamedTuple):
    inches: float
    symbol: str = ""  # if it was written as one


def distance(written: str) -> Distance | None:
    """Of a span or of several bands, the longest. None for a roll, a star or a word."""
    text = written[:80]
    if found := re.search(rf"(\d?)\s*([{''.join(_SYMBOLS)}])", text):
        return Distance(int(found[1] or 1) * _SYMBOLS[found[2]], found[2])
    numbers = [float(each.replace(",", ".")) for each in re.findall(_NUMBER, text)]
    if not numbers or re.search(r"(?i)(?<![a-z])d\d", text):
        return None
    inches = max(numbers) * (10 / MM_PER_INCH if re.search(r"(?i)cm\b", text) else 1)
    return Distance(round(inches, 3)) if inches <= limits.TABLE_INCHES else None


def base(written: str) -> float | tuple[float, float] | None:
    """Millimetres. An oval or an oblong is taken to run the way that the model faces."""
    sides = sorted(float(each.replace(",", ".")) for each in re.findall(_NUMBER, written[:80]))
    if not sides or len(sides) > 2 or not all(8 <= side <= 1000 for side in sides):
        return None
    return sides[0] if len(sides) == 1 else (sides[0], sides[1])
