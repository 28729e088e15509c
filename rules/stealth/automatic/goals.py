"""Where each raider is making for, and doing what he came for."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.ground import Floats, Ints
from tableumpire.rules.engine.judge import legal_actions
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth import mission
from tableumpire.rules.stealth.automatic.lattice import Lattice, lattice_of

# After this turn a raid that has not done its task is called off.
GIVE_UP = 40
# Between a base and what it touches.
_GAP = 0.05


class Goal(NamedTuple):
    lattice: Lattice
    spots: Floats  # (n, 2): where he may stand to do it
    cells: Ints  # the nearest to each
    far: Floats  # each cell's walk to the nearest
    leaves: bool  # it is an edge, to leave by

    def is_reached(self, game: Game, name: str) -> bool:
        return bool((np.hypot(*(self.spots - game.place(name).point).T) < _GAP).any())


def goal_of(game: Game, name: str, *, giving_up: bool = False) -> Goal:
    figure, table = game.figure(name), game.scenario.table
    lattice = lattice_of(game.board, figure.radius, figure.height)
    left = mission.still_to_do(game)
    giving_up |= game.turn > GIVE_UP
    if left and not giving_up:
        return _goal(lattice, tuple(each.footprint for each in left), figure.radius, False)
    corners = [(0, 0), (table.width, 0), (table.width, table.depth), (0, table.depth), (0, 0)]
    edges = {
        e: shapely.LineString(corners[n : n + 2]) for n, e in enumerate(("near", "right", "far", "left"))
    }
    wanted = edges if giving_up or mission.objectives(game) else [table.defenders_edge]
    return _goal(lattice, tuple(edges[each] for each in wanted), figure.radius, True)


@lru_cache(maxsize=256)
def _goal(lattice: Lattice, shapes: tuple[BaseGeometry, ...], radius: float, leaves: bool) -> Goal:
    rims = shapely.boundary(shapely.buffer(np.array(shapes, object), radius + _GAP, quad_segs=2))
    spots = shapely.get_coordinates(shapely.segmentize(rims, lattice.spacing))
    spots = spots[shapely.intersects_xy(lattice.room, *spots.T)]
    cells = lattice.nearest(spots)
    return Goal(lattice, spots, cells, lattice.distances(cells), leaves)


def carry_out(seat: Seat, name: str, goal: Goal) -> bool:
    """Tries the task or leaves the table, if he has got there and it is on offer."""
    game, deed = seat.game, "leave" if goal.leaves else "task"
    if not (game.pieces[name].place and goal.is_reached(game, name)):
        return False
    offered = (a for a in legal_actions(game) if a.piece == name and a.id.rpartition(":")[2] == deed)
    if action := next(offered, None):
        seat.act(action.id, name)
    return action is not None
