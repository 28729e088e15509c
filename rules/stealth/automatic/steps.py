"""The places that a raider could move to, and which of them the rules allow."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Bools, Floats, Ints
from tableumpire.board.inputs.fields import Point
from tableumpire.board.paths import cut, shortest_path
from tableumpire.board.pieces import bearing
from tableumpire.board.terrain import BLOCKING
from tableumpire.rules.engine.commands import Drag
from tableumpire.rules.engine.moves import NUDGE
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.engine.state import Game, Move
from tableumpire.rules.stealth.automatic.goals import Goal
from tableumpire.rules.stealth.raid import activation_of
from tableumpire.rules.stealth.raiders.paces import stride_of

# Whether the rules allow the provisional move that this piece has in this game.
Allows = Callable[[Game, str], bool]

# A walk on the lattice is longer than the true one by up to this share, and a cell at each end.
_ZIGZAG = 1.09
_MOST_TRIES = 12


class Steps(NamedTuple):
    """The first is to stay where he is."""

    points: Floats  # (n, 2)
    cells: Ints
    lengths: Floats  # in a straight line
    arrives: Bools  # at the goal

    def best_first(self, costs: Floats) -> Iterator[Point]:
        return ((x, y) for x, y in self.points[np.argsort(costs, kind="stable")].tolist())


def steps_of(game: Game, name: str, goal: Goal, reach: float) -> Steps:
    lattice, here = goal.lattice, game.place(name).point
    own = np.array([lattice.cell_at(here)])
    points = np.vstack([here, goal.spots, lattice.points])
    cells = np.r_[own, goal.cells, np.arange(len(lattice.points))]
    lengths = np.hypot(*(points - here).T)
    arrives = np.arange(len(points)) <= len(goal.spots)
    arrives[0] = goal.is_reached(game, name)
    walks = lattice.distances(own, _ZIGZAG * reach + lattice.spacing)[cells]
    is_direct = walks <= _ZIGZAG * lengths + lattice.spacing
    kept = (lengths > NUDGE) & (lengths <= reach) & (is_direct | (walks <= reach))
    kept[0] = True
    return Steps(points[kept], cells[kept], lengths[kept], arrives[kept])


def straight_on(game: Game, name: str, goal: Goal, reach: float) -> Iterator[Point]:
    """Along the shortest way, hedges and all, the furthest first."""
    figure, here = game.figure(name), game.place(name).point
    if len(goal.spots):
        x, y = goal.spots[np.hypot(*(goal.spots - here).T).argmin()].tolist()
        way = shortest_path(game.board, here, (x, y), figure.radius, BLOCKING, height=figure.height)
        yield from (cut(way, length)[-1] for length in np.linspace(reach, 0, _MOST_TRIES).tolist())


def _is_a_fair_stride(game: Game, name: str) -> bool:
    """He runs only if he has rolled for it."""
    stride = stride_of(game, name)
    rolled = stride.pace != "run" or activation_of(game, name).dash is not None
    return rolled and not stride.faults and stride.length <= stride.allowance + NUDGE


def with_move(game: Game, name: str, move: Move | None) -> Game:
    return game.but(pieces={**game.pieces, name: game.pieces[name].but(move=move)})


def first_allowed(game: Game, name: str, points: Iterable[Point], allows: Allows = _is_a_fair_stride) -> Game:
    """With a provisional move to the first of these places that he may go to, unless that is his own."""
    game = with_move(game, name, None)
    here, radius = game.place(name).point, game.figure(name).radius
    others = [game.standing(other) for other in game.on_table() if other != name]
    tries, furthest = 0, math.inf
    for point in points:
        if (gap := math.dist(point, here)) <= NUDGE or tries == _MOST_TRIES:
            break
        if gap < furthest and all(math.dist(point, at.point) >= radius + each.radius for each, at in others):
            moved = with_move(game, name, Move(to=game.stance_at(name, point, bearing(here, point))))
            if allows(moved, name):
                return moved
            tries += 1
            # A climb, or a way round, is taking up some of his move.
            furthest = gap - NUDGE if tries >= _MOST_TRIES / 3 else furthest
    return game


def put_down(seat: Seat, planned: Game, name: str) -> None:
    """Makes his planned move on the table, if he has one."""
    if move := planned.pieces[name].move:
        seat.tell(Drag(piece=name, to=move.to.point, facing=move.to.facing))
