"""What many games add up to."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import median

from tableumpire.board.inputs.fields import Record
from tableumpire.rules.engine.headless import Result
from tableumpire.rules.engine.offers import Spot

# Standard deviations that hold 95 in 100.
_SURE = 1.96


class Alarm(Record):
    turn: int
    at: Spot | None


class Summary(Record):
    games: int
    wins: dict[str, int]
    draws: int
    stalled: int  # among the draws
    intervals: dict[str, tuple[float, float]]  # of each side's chance to win
    turns: float  # the median
    alarms: tuple[Alarm, ...]


def interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's, at 95%. Unlike the usual plus or minus, it holds for few games and for one-sided ones."""
    middle = wins + _SURE**2 / 2
    spread = _SURE * math.sqrt(wins * (games - wins) / games + _SURE**2 / 4)
    low, high = ((middle + each) / (games + _SURE**2) for each in (-spread, spread))
    return round(max(0, low), 3), round(high, 3)


def summary_of(sides: Sequence[str], results: Sequence[Result]) -> Summary:
    won = Counter(result.winner for result in results)
    wins = dict.fromkeys(sides, 0) | {side: count for side, count in won.items() if side}
    return Summary(
        games=len(results),
        wins=wins,
        draws=won[None],
        stalled=sum(result.ending is None for result in results),
        intervals={side: interval(count, len(results)) for side, count in wins.items()},
        turns=median(result.turns for result in results),
        alarms=tuple(
            Alarm(turn=each.alarm_turn, at=each.alarm_at) for each in results if each.alarm_turn is not None
        ),
    )
