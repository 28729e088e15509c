"""Comparing and averaging readings of a piece at rest."""

import math
from collections.abc import Collection
from dataclasses import replace

from tableumpire.board.ground import Board
from tableumpire.board.pieces import Stance, turn_between
from tableumpire.vision.fusion import agreeing, fuse
from tableumpire.vision.readings import Reading
from tableumpire.vision.tracks import MOVE_INCHES, TURN_DEGREES, MeanReading

# Readings from one viewpoint that are this close differ by noise alone, and are averaged.
_NOISE_INCHES, _NOISE_DEGREES = 0.04, 2.5
# Older readings fade, so that a rest follows a better pose.
_LONGEST_MEMORY = 40
_LEAST_ERROR = 0.005


def agree(one: Stance, other: Stance, slack: float = 0.0) -> bool:
    # A tab is about an inch from its base, so an inch of slack is a radian.
    turn = abs(turn_between(one.facing, other.facing)) - math.degrees(slack)
    return one.gap(other) - slack < _NOISE_INCHES and turn < _NOISE_DEGREES


def explains(rest: Stance, read: Stance) -> bool:
    """A blurred or half-hidden tag reads worse than it did. That must not pass for a move."""
    return agree(rest, read, 2 * math.sqrt(max(read.error**2 - rest.error**2, 0.0)))


def has_shifted(start: Stance, end: Stance, error: float = 0.0) -> bool:
    return start.gap(end) >= max(MOVE_INCHES, error)


def has_turned(start: Stance, end: Stance, error: float = 0.0) -> bool:
    return abs(turn_between(start.facing, end.facing)) >= max(TURN_DEGREES, math.degrees(error))


def rays_meet(one: Reading, other: Reading) -> bool:
    """On a crate that nobody traced, two cameras put one piece in two places."""
    return bool(one.sighting and other.sighting) and len(agreeing([one, other])) == 1


def with_reading(mean: MeanReading, reading: Reading) -> MeanReading:
    count = mean.count + 1
    stance = _between(mean.reading.stance, reading.stance, 1 / min(count, _LONGEST_MEMORY))
    return MeanReading(replace(reading, stance=stance._replace(z=reading.stance.z)), mean.viewpoint, count)


def fused(board: Board, means: Collection[MeanReading]) -> Reading:
    """Weighed by their errors. Cameras share the anchor cards' error, so the best one's is kept."""
    best, *others = sorted((each.reading for each in means), key=lambda each: each.stance.error)
    if others and all(each.sighting for each in (best, *others)):
        # Their rays cross at his true height, whatever the terrain says.
        return replace(best, stance=fuse(board, [best, *others]).stance)
    mean, weight = best.stance, _weight(best)
    for other in others:
        weight += _weight(other)
        mean = _between(mean, other.stance, _weight(other) / weight)
    return replace(best, stance=mean._replace(error=best.stance.error)) if others else best


def _weight(reading: Reading) -> float:
    return max(reading.stance.error, _LEAST_ERROR) ** -2


def _between(old: Stance, new: Stance, share: float) -> Stance:
    return Stance(
        old.x + share * (new.x - old.x),
        old.y + share * (new.y - old.y),
        old.z,
        (old.facing + share * turn_between(old.facing, new.facing)) % 360,
        # Most of the error is the pose's, which no averaging removes.
        old.error + share * (new.error - old.error),
    )
