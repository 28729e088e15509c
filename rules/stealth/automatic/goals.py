"""Where each raider is making for, and doing what he came for."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.ground import Floats, Ints
from tableumpire.rules.engine.judge import is_offered
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth import mission
from tableumpire.rules.stealth.automatic.lattice import Lattice, lattice_of
from tableumpire.rules.stealth.mission.edges import EDGES, line_of
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.setup.options import options_of

# To wait is to keep by the way out until the captive or the prize has gone.
Deed = Literal["task", "kill", "leave", "wait"]

# After this turn the raid is called off.
GIVE_UP = 40
# Between a base and what it touches.
_GAP = 0.05
# Degrees outside an officer's arc, to be sure.
_BEHIND = 5.0
# Turns that a task usually takes, with one to spare.
_TRIES = 2


@dataclass(frozen=True, eq=False)
class Goal:
    lattice: Lattice
    deed: Deed
    officer: str | None
    spots: Floats  # (n, 2): where he may stand to do it
    cells: Ints  # the nearest to each
    far: Floats  # each cell's walk to the nearest

    @property
    def is_final(self) -> bool:
        """Once he is there, it does not matter where the sentries walk next."""
        return self.deed in ("kill", "leave")

    def is_reached(self, game: Game, name: str) -> bool:
        return bool((np.hypot(*(self.spots - game.place(name).point).T) < _GAP).any())

    def walk_for(self, game: Game, name: str) -> float:
        """Endless if the lattice has no way: it takes a hedge, or a gap that falls between the cells."""
        return float(self.far[self.lattice.cell_at(game.place(name).point)])


def goal_of(game: Game, name: str) -> Goal:
    figure, vip = game.figure(name), mission.vip_of(game)
    lattice = lattice_of(game.board, figure.radius, figure.height)
    if (game.turn > GIVE_UP and name != vip) or still_to_get_through(game) <= 0:
        edges = shapely.MultiLineString([line_of(game.scenario.table, edge) for edge in EDGES])
        return _goal(lattice, "leave", edges, figure.radius)
    if vip and vip != name and game.pieces[vip].place:
        return _goal(lattice, "wait", mission.goal_of(game, vip).shape, figure.radius)
    told = mission.goal_of(game, name)
    if told.piece is None:
        return _goal(lattice, told.deed, told.shape, figure.radius)
    reach, facing = figure.radius + game.figure(told.piece).radius + _GAP, game.place(told.piece).facing
    side = min(options_of(game.scenario).arc / 2 + _BEHIND, 180)
    angles = np.radians(facing + np.linspace(side, 360 - side, 9))
    behind = shapely.multipoints(told.at + reach * np.c_[np.cos(angles), np.sin(angles)])
    return _goal(lattice, "kill", behind, 0, told.piece)


def still_to_get_through(game: Game) -> int:
    """1 in any mission but slipping through."""
    through = sum(state.out == "got through" for state in game.pieces.values())
    return max(1, mission.mission_of(game.scenario).need) - through


@lru_cache(maxsize=256)
def _goal(
    lattice: Lattice, deed: Deed, shape: BaseGeometry, radius: float, officer: str | None = None
) -> Goal:
    if radius:
        shape = shape.buffer(radius + _GAP, quad_segs=2).boundary.segmentize(lattice.spacing)
    spots = shapely.get_coordinates(shape)
    spots = spots[shapely.intersects_xy(lattice.room, *spots.T)]
    cells = lattice.nearest(spots)
    return Goal(lattice, deed, officer, spots, cells, lattice.distances(cells))


def turns_needed(game: Game, name: str, goal: Goal, move: float) -> float:
    """To do the deed and get away, if nothing hinders him."""
    if goal.deed in ("leave", "wait"):
        return goal.walk_for(game, name) / move
    table, at = game.scenario.table, mission.goal_of(game, name).at
    steals = mission.kind_of(game.scenario) == "steal"
    edges = [mission.home_edge(table, game.figure(name).side)] if steals else EDGES
    return (goal.walk_for(game, name) + min(table.distance_to_edge(*at, e) for e in edges)) / move + _TRIES


def carry_out(seat: Seat, name: str, goal: Goal) -> None:
    """If he has got there, and it is on offer."""
    game, phase = seat.game, raid_of(seat.game).phase
    if goal.deed == "wait" or (goal.officer and phase != "stealth"):
        return
    action = f"kill:{goal.officer}" if goal.officer else "raid:" * (phase == "skirmish") + goal.deed
    if game.pieces[name].place and goal.is_reached(game, name) and is_offered(game, action, name):
        seat.act(action, name)
