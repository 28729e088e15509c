"""Finding room on the table for pieces that the rules put there."""

import math

import numpy as np
import shapely

from tableumpire.board.inputs.fields import Point
from tableumpire.board.paths import standing_room
from tableumpire.board.pieces import Stance, bearing
from tableumpire.board.ranges import footprint
from tableumpire.board.table import Table
from tableumpire.board.wording import say
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.skirmish.setup.forces import forces_of

# Left clear round a base, for its paper tab.
_ELBOW_ROOM = 1.0
# How far from its edge a side lines up: past the anchor cards.
_LINE = 5.0
_GRID = np.stack(np.meshgrid(*[np.arange(-12, 12.1, 0.5)] * 2), -1).reshape(-1, 2)
_OFFSETS = _GRID[np.argsort(np.hypot(*_GRID.T), kind="stable")]


def on_the_table(table: Table, point: Point, inset: float = 0.0) -> Point:
    x, y = point
    return min(max(x, inset), table.width - inset), min(max(y, inset), table.depth - inset)


def reach_of(game: Game, name: str) -> float:
    """From the base's centre to its furthest edge."""
    figure = game.figure(name)
    return figure.radius if figure.is_round else math.hypot(*figure.base) / 2


def room_near(game: Game, name: str, point: Point, facing: float) -> Stance:
    """The nearest spot that is clear of obstacles and other pieces; on a packed table, the point itself."""
    table, reach = game.scenario.table, reach_of(game, name)
    point = on_the_table(table, point, min(reach, 3))
    spots = _OFFSETS + point
    spots = spots[((spots >= reach) & (spots <= (table.width - reach, table.depth - reach))).all(1)]
    spots = spots[shapely.intersects_xy(standing_room(game.board, reach), *spots.T)]
    points = shapely.points(spots)
    free = np.ones(len(spots), bool)
    for other in game.on_table():
        if other != name and math.dist(game.place(other).point, point) < 20 + reach_of(game, other):
            core, radius = footprint(game.standing(other))
            free &= shapely.distance(points, core) >= radius + reach + _ELBOW_ROOM
    x, y = spots[free][0] if free.any() else point
    return game.stance_at(name, (x, y), facing)


def undeployed(game: Game) -> list[str]:
    return [name for name, state in game.pieces.items() if state.at is None and not state.out]


def line_up(ruling: Ruling) -> None:
    """Sets out whoever is not yet on the table: a side to an edge, and bystanders in the middle."""
    forces, table = forces_of(ruling.game.scenario), ruling.game.scenario.table
    waiting, centre = set(undeployed(ruling.game)), (table.width / 2, table.depth / 2)
    for side in ruling.game.scenario.sides:
        units = [unit for unit in forces.units if unit.side == side and waiting.intersection(unit.members)]
        edge = forces.sides.index(side) % 4 if side in forces.sides else None
        for n, unit in enumerate(units):
            point = _along(table, edge, (n + 1) / (len(units) + 1))
            facing = bearing(_along(table, edge, 0.5), centre)
            for name in (each for each in unit.members if each in waiting):
                ruling.send(
                    name,
                    room_near(ruling.game, name, point, facing),
                    say("deploys-here", "{piece} deploys here.", name),
                )
    ruling.log("deploy", say("lined-up", "The rest were set out along their edges."))


def _along(table: Table, edge: int | None, share: float) -> Point:
    x, y = share * table.width, share * table.depth
    if edge is None:
        return x, table.depth / 2
    return [(x, _LINE), (x, table.depth - _LINE), (_LINE, y), (table.width - _LINE, y)][edge]


def open_ground_between_sides(game: Game) -> list[Point]:
    """Three spots across the table, as far from the first side as from the second."""
    table, sides = game.scenario.table, forces_of(game.scenario).sides
    one, other = (_home(game, sides[n] if n < len(sides) else None, n) for n in range(2))
    across = 1j * (other - one) / abs(other - one) if other != one else 1
    middle, centre = (one + other) / 2, complex(table.width, table.depth) / 2
    middle += across * ((centre - middle) / across).real
    half = min(table.width / max(abs(across.real), 0.01), table.depth / max(abs(across.imag), 0.01)) / 2
    room, spots = standing_room(game.board, _ELBOW_ROOM), []
    for share in (-0.6, 0, 0.6):
        spot = middle + share * half * across
        point = shapely.Point(on_the_table(table, (spot.real, spot.imag), _ELBOW_ROOM))
        x, y = (point if room.is_empty else shapely.shortest_line(room, point)).coords[0]
        spots.append((round(x, 1), round(y, 1)))
    return sorted(spots)


def _home(game: Game, side: str | None, edge: int) -> complex:
    """The middle of its pieces, or of the edge that it would line up on."""
    points = [game.place(name).point for name in (game.on_table(side) if side else ())]
    return complex(*np.mean(points or [_along(game.scenario.table, edge, 0.5)], 0))
