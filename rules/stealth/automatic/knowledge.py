"""What a player knows of the defenders, and so can foresee."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Bools
from tableumpire.board.paths import points_along
from tableumpire.board.pieces import bearing
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Figure
from tableumpire.rules.stealth.automatic.lattice import Lattice
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.sentries.patrols import SentryMove, next_moves
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS, is_patroller
from tableumpire.rules.stealth.setup.options import options_of

# Inches between the places that a walking sentry is imagined to look from.
_GLANCES = 2.0


class Watched(NamedTuple):
    """The cells where a raider would be spotted in one turn."""

    passing: Bools  # on his way, by the sentries where they stand
    moved: Bools  # at the end of a move, by then or as they walk
    still: Bools  # the same, after a sneak or no move


def _without(game: Game, names: list[str]) -> Game:
    gone = {name: game.pieces[name].but(at=None, move=None) for name in names}
    return game.but(pieces=game.pieces | gone) if gone else game


@by_identity
def known(game: Game) -> Game:
    """Without the defenders that nobody has seen yet."""
    return _without(game, [name for name in game.on_table(DEFENDERS) if game.pieces[name].secret])


def _after(game: Game, moves: tuple[SentryMove, ...]) -> Game:
    raid, reached = raid_of(game), {number for move in moves for number in move.reached}
    raid = raid.but(
        patrols=raid.patrols | {move.name: move.patrol for move in moves if move.patrol},
        noises=tuple(noise.but(fresh=False) for noise in raid.noises if noise.number not in reached),
    )
    pieces = {move.name: game.pieces[move.name].but(at=move.stance) for move in moves}
    return game.but(pieces=game.pieces | pieces, states=game.states | {raid.ruleset: raid})


class Forecast:
    """The sentries' next turns, if nothing new disturbs them."""

    def __init__(self, game: Game, turns: int) -> None:
        self.games = [_without(known(game), game.on_table(INFILTRATORS))]
        self.moves: list[tuple[SentryMove, ...]] = []
        for _ in range(turns):
            self.moves.append(next_moves(self.games[-1]))
            self.games.append(_after(self.games[-1], self.moves[-1]))

    def watched(self, lattice: Lattice, raider: Figure) -> list[Watched]:
        """In each of those turns; and last, by those who keep their posts for ever."""
        game, last = self.games[0], self.games[-1]
        options = options_of(game.scenario)

        @cache
        def seen(name: str, x: float, y: float, facing: float) -> Bools:
            """(2, n): if still, and if moving."""
            figure = game.figure(name)
            eye = lattice.coarse((x, y)) if is_patroller(figure) else game.place(name)
            view = lattice.view(options, figure, eye, raider)
            return np.array([view.still, view.moving]) & lattice.ahead((x, y), facing, options.arc)

        def by(poses: list[tuple[str, float, float, float]]) -> Bools:
            nobody = np.zeros((2, len(lattice.points)), bool)
            return np.asarray(np.logical_or.reduce([nobody, *(seen(*pose) for pose in poses)]))

        def posts(now: Game, names: list[str]) -> Bools:
            return by([(name, *now.place(name).point, now.place(name).facing) for name in names])

        found, names = [], game.on_table(DEFENDERS)
        for now, moves in zip(self.games, self.moves, strict=False):
            standing, walking = posts(now, names), by([pose for move in moves for pose in _poses(move)])
            still, moved = standing | walking
            found.append(Watched(standing[1], moved, still))
        still, moved = posts(last, [name for name in names if not is_patroller(game.figure(name))])
        return [*found, Watched(moved, moved, still)]


def _poses(move: SentryMove) -> list[tuple[str, float, float, float]]:
    points = points_along(move.path, _GLANCES).tolist()
    on_the_way = [(move.name, *a, bearing(a, b)) for a, b in pairwise(points)]
    return [*on_the_way, (move.name, *move.stance.point, move.stance.facing)]
