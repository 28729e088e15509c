"""Which figure that was put down is which piece that was lifted."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from tableumpire.board.pieces import Stance
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.evidence import SeenFigure

# A pair's worth is the strength of the base, and how alike they look, less what speaks against it.
_LEAST_WORTH = 1.2
# While hands are in, more may come to light. A pair that is worth this need not wait, and a lesser one does.
_SURE_WORTH, _PATIENCE_SECONDS = 1.62, 3.0
_FULL_STRENGTH = 0.75
# What a lifted figure uncovers can pass for a rim this faint, so such a one must have his paint too.
_FAINT = 0.5
_LOOK_WEIGHT, _UNKNOWN_LIKENESS = 1.5, 0.87
# For each square inch. It keeps the order of a rank of twins, and decides nothing else.
_DISTANCE_COST, _FAR_INCHES = 0.0004, 15.0
# In favour of a figure being the one that stood there before.
_STAYING = 0.1
# For each second between the lifting and the putting down.
_WAIT_COST, _LONG_WAIT = 0.04, 4.0
# Two pairs that are worth as much the other way round, to within this, are in doubt.
_DOUBT = 0.07


@dataclass(frozen=True, eq=False)
class Candidate:
    """A piece that may have been moved; with no name, a thing that is not on the roster."""

    name: str | None
    start: Stance
    base: float
    look: Singles | None
    cost: float  # nothing if it was plainly seen to go
    seconds: float | None = None  # when, if that is known
    in_place: Mapping[str, float] = field(default_factory=dict)  # when each source last saw him there
    reach: float = math.inf  # how far from the start he may be


@dataclass(frozen=True, eq=False)
class Arrival:
    figure: SeenFigure
    source: str
    viewpoint: int
    seconds: float


Pair = tuple[Candidate, Arrival]


def match(candidates: Sequence[Candidate], arrivals: Sequence[Arrival], seconds: float) -> list[Pair]:
    """The best pairs first, then any exchange that is better still. No two bases overlap.

    `seconds` is the time now, or infinity once the hands have gone.
    """
    pairs: list[Pair] = []
    options = [(candidate, arrival) for candidate in candidates for arrival in arrivals]
    for candidate, arrival in sorted(options, key=lambda pair: -worth(*pair)):
        haste = max(1 - (seconds - arrival.seconds) / _PATIENCE_SECONDS, 0)
        if worth(candidate, arrival) < _LEAST_WORTH + haste * (_SURE_WORTH - _LEAST_WORTH):
            continue
        if all(candidate is not taken and not overlap(arrival.figure, at.figure) for taken, at in pairs):
            pairs.append((candidate, arrival))
    for _ in pairs:
        for i, j in combinations(range(len(pairs)), 2):
            if _lead(pairs[i], pairs[j]) < 0:
                pairs[i], pairs[j] = (pairs[i][0], pairs[j][1]), (pairs[j][0], pairs[i][1])
    return pairs


def rivals(pair: Pair, pairs: Sequence[Pair], candidates: Sequence[Candidate]) -> list[str]:
    """The other pieces that this figure could as well be."""
    paired = [candidate for candidate, _ in pairs]
    others = [other[0] for other in pairs if other is not pair and _lead(pair, other) < _DOUBT] + [
        each for each in candidates if each not in paired and worth(*pair) - worth(each, pair[1]) < _DOUBT
    ]
    return [each.name for each in others if each.name]


def worth(candidate: Candidate, arrival: Arrival) -> float:
    figure = arrival.figure
    if abs(candidate.base - figure.base) > 0.01 or candidate.start.gap(figure.stance) > candidate.reach:
        return 0.0
    if arrival.seconds < candidate.in_place.get(arrival.source, -math.inf):
        return 0.0  # he was not in two places
    likeness = _UNKNOWN_LIKENESS if candidate.look is None else float(candidate.look @ figure.look)
    if figure.strength < _FAINT and likeness <= _UNKNOWN_LIKENESS:
        return 0.0
    far = _DISTANCE_COST * min(candidate.start.gap(figure.stance), _FAR_INCHES) ** 2
    if candidate.start.gap(figure.stance) < figure.base / 4:
        far = -_STAYING
    wait = 0.0 if candidate.seconds is None else min(abs(arrival.seconds - candidate.seconds), _LONG_WAIT)
    # Past a point a clearer rim says little more, and dice have the clearest of all.
    strength = min(figure.strength, _FULL_STRENGTH) + 0.1 * figure.strength
    return strength + 1 - _LOOK_WEIGHT * (1 - likeness) - candidate.cost - far - _WAIT_COST * wait


def overlap(one: SeenFigure, other: SeenFigure) -> bool:
    return one.stance.gap(other.stance) < 0.7 * (one.base + other.base) / 2


def _lead(one: Pair, other: Pair) -> float:
    return worth(*one) + worth(*other) - worth(one[0], other[1]) - worth(other[0], one[1])
