"""What a player knows of the defenders, and so can foresee."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Bools
from tableumpire.board.paths import points_along
from tableumpire.board.pieces import Stance, bearing, turn_between
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Figure
from tableumpire.rules.stealth.automatic.lattice import Lattice, View
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.raid import points_of, raid_of
from tableumpire.rules.stealth.sentries.patrols import SentryMove, guard_changes, next_moves
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS, is_patroller
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.state import Patrol, Raid

# Inches between the places that a walking sentry is imagined to look from.
_GLANCES = 2.0

_Pose = tuple[str, Stance]


class Watched(NamedTuple):
    """The cells where a raider would be spotted in one turn."""

    passing: Bools  # on his way, by the sentries where they stand
    moved: Bools  # at the end of a move, by then or as they walk
    still: Bools  # the same, after a sneak or no move


def _without(game: Game, names: list[str]) -> Game:
    gone = {name: game.pieces[name].but(at=None, move=None) for name in names}
    return game.but(pieces=game.pieces | gone) if gone else game


def _with_raid(game: Game, raid: Raid) -> Game:
    return game.but(states=game.states | {raid.ruleset: raid})


@by_identity
def known(game: Game) -> Game:
    """Without the defenders that nobody has seen yet. In blind play the routes are guesses."""
    game = _without(game, [name for name in game.on_table(DEFENDERS) if game.pieces[name].secret])
    if not (is_blind(game) and points_of(game)):
        return game
    patrols = {name: _guess(game, name) for name in game.on_table(DEFENDERS) if name in raid_of(game).patrols}
    return _with_raid(game, raid_of(game).but(patrols=patrols))


def _guess(game: Game, name: str) -> Patrol:
    """To the point that he faces, and back to the one behind him."""
    post, points = game.place(name), points_of(game)
    ahead = sorted(points, key=lambda n: abs(turn_between(post.facing, bearing(post.point, points[n]))))
    return Patrol(route=(ahead[0], ahead[-1]))


def _after(game: Game, moves: tuple[SentryMove, ...]) -> Game:
    raid, reached = raid_of(game), {number for move in moves for number in move.reached}
    raid = raid.but(
        patrols=raid.patrols | {move.name: move.patrol for move in moves if move.patrol},
        noises=tuple(noise.but(fresh=False) for noise in raid.noises if noise.number not in reached),
    )
    pieces = {move.name: game.pieces[move.name].but(at=move.stance) for move in moves}
    return _with_raid(game.but(pieces=game.pieces | pieces, turn=game.turn + 1), raid)


class Forecast:
    """The sentries' next turns, if nothing new disturbs them."""

    def __init__(self, game: Game, turns: int) -> None:
        self.games = [_without(known(game), game.on_table(INFILTRATORS))]
        self.moves: list[tuple[SentryMove, ...]] = []
        for _ in range(turns):
            self.moves.append(next_moves(self.games[-1]))
            self.games.append(_after(self.games[-1], self.moves[-1]))
        self._names = self.games[0].on_table(DEFENDERS)
        self._patrollers = [name for name in self._names if is_patroller(game.figure(name))]

    def watched(self, lattice: Lattice, raider: Figure) -> list[Watched]:
        """In each of those turns; and last, by those who keep their posts for ever."""
        arc = options_of(self.games[0].scenario).arc

        @cache
        def seen(name: str, at: Stance) -> Bools:
            return self._view(lattice, raider, name, at).spotted & lattice.ahead(at.point, at.facing, arc)

        def by(poses: list[_Pose]) -> Bools:
            nobody = np.zeros((2, len(lattice.points)), bool)
            return np.asarray(np.logical_or.reduce([nobody, *(seen(*pose) for pose in poses)]))

        found = []
        for now, moves in zip(self.games, self.moves, strict=False):
            standing = by([(name, now.place(name)) for name in self._names])
            still, moved = standing | by([pose for move in moves for pose in _poses(move)])
            found.append(Watched(standing[1], moved, still))
        last = self.games[-2 if guard_changes(self.games[-1], turns_ago=1) else -1]
        still, moved = by([(name, last.place(name)) for name in self._names if name not in self._patrollers])
        return [*found, Watched(moved, moved, still)]

    def at_a_turn_of_the_head(self, lattice: Lattice, raider: Figure) -> Bools:
        """(2, n): where a patroller who turned round would spot him, if still and if moving."""
        views = (self._view(lattice, raider, name, self.games[0].place(name)) for name in self._patrollers)
        nobody = np.zeros((2, len(lattice.points)), bool)
        return np.asarray(np.logical_or.reduce([nobody, *(view.spotted for view in views)]))

    def _view(self, lattice: Lattice, raider: Figure, name: str, at: Stance) -> View:
        game = self.games[0]
        eye = lattice.coarse(at.point) if name in self._patrollers else at
        return lattice.view(options_of(game.scenario), game.figure(name), eye, raider)


def _poses(move: SentryMove) -> list[_Pose]:
    points = points_along(move.path, _GLANCES).tolist() if len(move.path) > 1 else []
    on_the_way = [Stance(a[0], a[1], facing=bearing(a, b)) for a, b in pairwise(points)]
    return [(move.name, stance) for stance in (*on_the_way, move.stance)]
