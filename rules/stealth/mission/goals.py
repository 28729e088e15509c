"""The mission as the automatic sides need it: where a raider goes next, and what the defenders guard."""

from typing import Literal, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.inputs.fields import Point
from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.mission.edges import line_of
from tableumpire.rules.stealth.mission.keys import kind_of
from tableumpire.rules.stealth.mission.progress import edges_for, objectives, officer_of, still_to_do


class Goal(NamedTuple):
    deed: Literal["task", "kill", "leave"]
    action: str  # the id of the action that is offered there
    shape: BaseGeometry  # the place to touch, the spot where the officer stands, or the edges that count
    at: Point  # the nearest point of it, in a straight line
    piece: str | None = None  # the officer


class Ward(NamedTuple):
    name: Text
    shape: BaseGeometry
    piece: str | None = None  # the officer


def goal_of(game: Game, name: str) -> Goal:
    """For a raider on the table."""
    here = shapely.Point(game.place(name).point)
    if (officer := officer_of(game)) and (place := game.pieces[officer].place):
        return Goal("kill", f"kill:{officer}", shapely.Point(place.point), place.point, officer)
    if sites := still_to_do(game):
        shape = min((site.footprint for site in sites), key=here.distance)
        return Goal("task", "task", shape, _nearest(shape, here))
    edges = shapely.MultiLineString([line_of(game.scenario.table, edge) for edge in edges_for(game, name)])
    return Goal("leave", "leave", edges, _nearest(edges, here))


def _nearest(shape: BaseGeometry, here: shapely.Point) -> Point:
    x, y = shapely.shortest_line(shape, here).coords[0]
    return x, y


def wards(game: Game) -> list[Ward]:
    """They depend on no raider, so the defenders learn nothing from them."""
    table = game.scenario.table
    if kind_of(game.scenario) == "slip-through":
        edge = table.defenders_edge
        return [Ward(say("their-edge", "the {text} edge", edge), line_of(table, edge))]
    if (officer := officer_of(game)) and (place := game.pieces[officer].place):
        return [Ward(say("piece", "{piece}", officer), shapely.Point(place.point), officer)]
    return [Ward(site.name, site.footprint) for site in objectives(game)]
