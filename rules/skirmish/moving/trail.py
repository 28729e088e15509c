"""A unit's move as a row of moments, and what its enemies see of each."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Bools, Floats, Ints
from tableumpire.board.paths import Way, length_of
from tableumpire.board.pieces import bearing
from tableumpire.board.sight import sight_lines
from tableumpire.rules.engine.state import Game, Move
from tableumpire.rules.skirmish.seeing.field import ground_cover, screen_cover

_STEP = 0.5
_MOST_STEPS = 100


class Exposure(NamedTuple):
    """Arrays are (watchers, moments, movers)."""

    seen: Bools
    cover: Ints
    gap: Floats


class Trail:
    """The figures move together, each the same share of its own way."""

    def __init__(self, game: Game, ways: Mapping[str, Way]) -> None:
        self.game, self.movers = game, list(ways)
        self._longest = max(map(length_of, ways.values()))
        self.last = min(_MOST_STEPS, math.ceil(self._longest / _STEP))
        shares = np.linspace(0, 1, self.last + 1)
        self.points = np.stack([_along(way, shares) for way in ways.values()], 1)  # (moments, movers, 2)

    def walked(self, moment: int) -> float:
        """By the figure that goes furthest."""
        return self._longest * moment / max(1, self.last)

    def game_at(self, moment: int) -> Game:
        if moment == self.last:
            return self.game
        pieces = dict(self.game.pieces)
        for n, name in enumerate(self.movers):
            here, onward = map(tuple, self.points[moment : moment + 2, n].tolist())
            if here != onward:
                to = self.game.stance_at(name, here, bearing(here, onward), self.game.place(name).error)
                pieces[name] = pieces[name].but(move=Move(to=to))
        return self.game.but(pieces=pieces)

    def exposure(self, watchers: Sequence[str]) -> Exposure:
        game, figures = self.game, [self.game.figure(name) for name in self.movers]
        shape, flat = (len(watchers), *self.points.shape[:2]), self.points.reshape(-1, 2)

        def spread(values: Sequence[float]) -> Floats:
            return np.broadcast_to(np.array(values), shape).ravel()

        lift = np.tile([figure.elevation for figure in figures], self.last + 1)
        floors = [
            game.board.heights_from(game.place(name).z, *self.points[:, n].T)
            for n, name in enumerate(self.movers)
        ]
        feet = np.tile(np.c_[flat, np.transpose(floors).ravel() + lift], (len(watchers), 1))
        eyes = np.repeat([game.standing(name).eye for name in watchers], len(flat), 0)
        widths, heights = spread([f.base[0] for f in figures]), spread([f.height for f in figures])
        lines = sight_lines(game.board, eyes, feet, widths, heights)
        ground = np.tile(ground_cover(game.board, flat) * (lift == 0), len(watchers))
        cover = np.maximum(screen_cover(game.board, lines), ground)
        gap = np.hypot(*(feet - eyes)[:, :2].T)
        return Exposure(~lines.blocked.reshape(shape), cover.reshape(shape), gap.reshape(shape))


def _along(way: Way, shares: Floats) -> Floats:
    points = np.array(way, float)
    walked = np.r_[0, np.cumsum(np.hypot(*np.diff(points, axis=0).T))]
    return np.stack([np.interp(shares * walked[-1], walked, points[:, axis]) for axis in (0, 1)], 1)
