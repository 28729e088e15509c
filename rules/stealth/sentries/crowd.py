"""The pieces on the table, which a ruled move may pass but not end on."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely

from tableumpire.board.inputs.fields import MM_PER_INCH, ROUNDING, Point
from tableumpire.board.paths import Way, cut, length_of, points_along
from tableumpire.board.pieces import Stance
from tableumpire.board.ranges import Standing, footprint
from tableumpire.rules.engine.state import Game

# How finely a place to stop is looked for.
_FINE = 0.01


class Crowd:
    def __init__(self, game: Game) -> None:
        self._index = {name: n for n, name in enumerate(game.on_table())}
        self._standings = [game.standing(name) for name in self._index]
        self._places = np.array([complex(*stance.point) for _, stance in self._standings])
        self._reach = np.array(
            [p.radius if p.is_round else math.hypot(*p.base) / 2 for p, _ in self._standings]
        )
        self._die = game.scenario.table.die_mm / MM_PER_INCH / 2

    def move(self, name: str, to: Stance) -> None:
        index = self._index[name]
        self._standings[index] = Standing(self._standings[index].piece, to)
        self._places[index] = complex(*to.point)

    def stop_short(self, name: str, path: Way, dice: Sequence[Point] = ()) -> tuple[Way, str | None]:
        """As much of the path as ends clear of the others and those dice, and what was in the way."""
        radius, end = self._standings[self._index[name]].piece.radius, path[-1]
        gaps = np.abs(self._places - complex(*end)) - self._reach - radius
        gaps[self._index[name]] = np.inf
        if len(path) < 2 or (
            gaps.min() >= 0 and all(math.dist(at, end) >= self._die + radius for at in dice)
        ):
            return path, None
        near = tuple(self._standings[n] for n in np.flatnonzero(gaps < length_of(path)))
        return _last_clear_spot(path, radius, near, tuple(dice), self._die)


@lru_cache(maxsize=1024)
def _last_clear_spot(
    path: Way, radius: float, others: tuple[Standing, ...], dice: tuple[Point, ...], die_radius: float
) -> tuple[Way, str | None]:
    points = points_along(path, _FINE)
    spots = points[:, 0] + 1j * points[:, 1]
    gaps = [
        np.abs(spots - complex(*other.stance.point)) - other.piece.radius
        if other.piece.is_round
        else shapely.distance(shapely.points(points), footprint(other)[0])
        for other in others
    ]
    gaps += [np.abs(spots - complex(*at)) - die_radius for at in dice]
    overlaps = np.array(gaps) < radius - ROUNDING  # (things, spots)
    if not overlaps[:, -1].any():
        return path, None
    names = [*(other.piece.name for other in others), *["a die"] * len(dice)]
    walked = np.r_[0, np.cumsum(np.abs(np.diff(spots)))]
    return cut(path, float(walked[~overlaps.any(0)].max(initial=0))), names[int(overlaps[:, -1].argmax())]
