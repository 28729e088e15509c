"""What the raid's dice mean, and their exact odds."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, Literal

import icepool  # type: ignore[import-untyped]

from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.offers import Chance, chance
from tableumpire.rules.stealth.state import Opening

Hit = Literal["removed", "down", "bails", "pinned", "nothing"]

OPENINGS: dict[Opening, str] = {
    "scurry": "a scurry: all may move",
    "ordinary": "an ordinary turn: half may move and shoot",
    "firefight": "a firefight: all may shoot",
}
_HITS: dict[Hit, str] = {
    "removed": "removed",
    "down": "knocked down",
    "bails": "bails",
    "pinned": "pinned or hunkered",
    "nothing": "nothing",
}


def opening_of(die: int) -> Opening:
    return "scurry" if die == 1 else "firefight" if die == 6 else "ordinary"


def hit_of(kill: int, shock: int) -> Hit:
    """Only the worst result holds."""
    if kill in (1, 6):
        return "removed" if kill == 6 else "down"
    return "bails" if shock == 6 else "pinned" if shock == 1 else "nothing"


def route_of(die: int) -> tuple[int, ...]:
    return (1, 2, 3) if die <= 2 else (1, 2) if die <= 4 else (1, 3)


def _odds(meaning: Callable[..., Any], dice: int, labels: Mapping[Any, Text]) -> tuple[Chance, ...]:
    results = icepool.map(meaning, *[icepool.d(6)] * dice)
    return tuple(
        chance(label, Fraction(results.quantity(result), results.denominator()))
        for result, label in labels.items()
    )


@cache
def at_least(score: int, label: Text) -> tuple[Chance, ...]:
    return _odds(lambda die: die >= score, 1, {True: label})


def dash_odds(short_by: float) -> tuple[Chance, ...]:
    return at_least(math.ceil(short_by - ROUNDING), "he gets there")


@cache
def any_dash_odds() -> tuple[Chance, ...]:
    return tuple(
        each
        for score in (2, 4, 6)
        for each in at_least(score, say("dash-at-least", "{length} more, at least", score))
    )


@cache
def opening_odds() -> tuple[Chance, ...]:
    return _odds(opening_of, 1, {opening: opening for opening in OPENINGS})


@cache
def shot_odds() -> tuple[Chance, ...]:
    return _odds(hit_of, 2, _HITS)


@cache
def route_odds() -> tuple[Chance, ...]:
    labels = {(1, 2, 3): "a circuit", (1, 2): "between 1 and 2", (1, 3): "between 1 and 3"}
    even = _odds(lambda die: die % 2 == 0, 1, {True: "clockwise, or towards 1"})
    return (*_odds(route_of, 1, labels), *even)
