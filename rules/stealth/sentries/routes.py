"""The patrol triangle, the dice for routes, and where each sentry starts."""

import math
from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.inputs.fields import MM_PER_INCH, Point
from tableumpire.board.paths import standing_room
from tableumpire.board.pieces import Stance, bearing
from tableumpire.board.table import Edge, Table
from tableumpire.board.wording import Message, say
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Figure
from tableumpire.rules.stealth import odds
from tableumpire.rules.stealth.mission import home_edge, objectives, on_edge
from tableumpire.rules.stealth.raid import change_raid, points_of, raid_of
from tableumpire.rules.stealth.setup.checks import winding
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS, is_patroller, keys_of
from tableumpire.rules.stealth.setup.options import options_of, span_of
from tableumpire.rules.stealth.state import Patrol

# Just clear of an anchor card.
_INSET = 4.0
_AWAY_FROM: dict[Edge, float] = {"near": 90, "far": 270, "left": 0, "right": 180}


def _from_edge(table: Table, edge: Edge, across: float, inset: float) -> Point:
    """`across` is a share of the edge's length."""
    return on_edge(table, (table.width * across, table.depth * across), edge, inset)


def _nearest_in(room: BaseGeometry, point: Point) -> Point:
    if room.is_empty or shapely.intersects_xy(room, *point):
        return point
    x, y = shapely.shortest_line(room, shapely.Point(point)).coords[0]
    return x, y


def suggested_points(game: Game) -> dict[int, Point]:
    """A large triangle on open ground."""
    table, edge = game.scenario.table, game.scenario.table.defenders_edge
    first = min(_INSET, options_of(game.scenario).deploy_within, span_of(table) / 4)
    corners = [(1 / 2, first), (3 / 16, span_of(table) * 2 / 3), (13 / 16, span_of(table) * 2 / 3)]
    room = standing_room(game.board, 1.0)
    one, two, three = (_nearest_in(room, _from_edge(table, edge, *corner)) for corner in corners)
    return numbered_clockwise(one, two, three)


def numbered_clockwise(first: Point, one: Point, other: Point) -> dict[int, Point]:
    return {1: first, 2: one, 3: other} if winding(first, one, other) < 0 else {1: first, 2: other, 3: one}


def rolled_patrol(points: dict[int, Point], route_die: int, direction_die: int) -> Patrol:
    route, even = odds.route_of(route_die), direction_die % 2 == 0
    if len(route) == 2:
        return Patrol(route=route, leg=0 if even else 1)
    clockwise = not points.keys() >= {1, 2, 3} or winding(points[1], points[2], points[3]) < 0
    # He counts as having just visited the first point.
    return Patrol(route=(1, 2, 3) if clockwise == even else (1, 3, 2), leg=1)


def route_in_words(patrol: Patrol) -> Message:
    numbers = [str(number) for number in patrol.route]
    walk = f"between {' and '.join(numbers)}" if len(numbers) == 2 else f"round {', '.join(numbers)}"
    return say("route", "{text}, making for {count}", walk, patrol.route[patrol.leg])


def roll_route(ruling: Ruling, name: str) -> None:
    dice = ruling.roll(
        say("roll-route", "Roll {piece}'s route die, then his direction die.", name),
        (6, 6),
        piece=name,
        why="Route: 1-2 a circuit, 3-4 between points 1 and 2, 5-6 between 1 and 3. "
        "Direction: even is clockwise, or towards point 1.",
        odds=odds.route_odds(),
        by_app=options_of(ruling.game.scenario).blind,
    )
    patrol = rolled_patrol(points_of(ruling.game), *dice)
    change_raid(ruling, patrols={**raid_of(ruling.game).patrols, name: patrol})
    ruling.log(
        "route", say("patrols", "{piece} patrols {text}.", name, route_in_words(patrol)), name, secret=True
    )


def needs_a_route(game: Game, name: str) -> bool:
    return is_patroller(game.figure(name)) and name not in raid_of(game).patrols


def roll_missing_routes(ruling: Ruling) -> None:
    for name in ruling.game.on_table(DEFENDERS):
        if needs_a_route(ruling.game, name):
            roll_route(ruling, name)


def band(table: Table, edge: Edge, depth: float) -> BaseGeometry:
    corners = [_from_edge(table, edge, across, inset) for across in (0, 1) for inset in (0, depth)]
    return shapely.box(*shapely.MultiPoint(corners).bounds).intersection(
        shapely.box(0, 0, table.width, table.depth)
    )


def starting_place(game: Game, name: str) -> tuple[Stance, Message]:
    """The nearest free spot to where he should be, and the reason."""
    figure, table, depth = game.figure(name), game.scenario.table, options_of(game.scenario).deploy_within
    edge = home_edge(table, figure.side)
    area, facing = band(table, edge, depth), _AWAY_FROM[edge]
    patrol, points = raid_of(game).patrols.get(name), points_of(game)
    goal = points.get(patrol.route[patrol.leg]) if patrol else None
    if patrol and goal:
        wanted, where = _on_his_route(
            [points[number] for number in patrol.route if number in points], goal, area
        )
        why = say("starts-within", "{text}, within {length} of the {text} edge.", where, depth, edge)
    elif figure.side == DEFENDERS and objectives(game):
        area, objective = band(table, edge, span_of(table)), objectives(game)[0]
        middle = objective.shape.centroid
        front = shapely.Point(on_edge(table, (middle.x, middle.y), home_edge(table, INFILTRATORS)))
        x, y = shapely.shortest_line(objective.shape.buffer(room_for(figure) + 0.5), front).coords[0]
        wanted, why = (x, y), say("guards", "He guards {text}.", objective.name)
    else:
        wanted, why = (
            _from_edge(table, edge, 1 / 2, min(_INSET + 1, depth)),
            say("starts-edge", "He starts by the {text} edge.", edge),
        )
    spot = _nearest_in(_free_room(game, name, area), wanted)
    return game.stance_at(name, spot, bearing(spot, goal) if goal else facing), why


def gate_of(game: Game, name: str) -> Point:
    """Where a reinforcement comes on: a reserve's `at`, or the middle of the defenders' edge."""
    figure, table = game.figure(name), game.scenario.table
    if figure.at and keys_of(figure).sentry == "reserve":
        return figure.at
    return _from_edge(table, table.defenders_edge, 1 / 2, min(_INSET, span_of(table) / 4))


def arrival_place(game: Game, name: str) -> Stance:
    table = game.scenario.table
    room = _free_room(game, name, shapely.box(0, 0, table.width, table.depth))
    return game.stance_at(name, _nearest_in(room, gate_of(game, name)), _AWAY_FROM[table.defenders_edge])


def _on_his_route(stops: Sequence[Point], goal: Point, area: BaseGeometry) -> tuple[Point, str]:
    if len(stops) == 2:
        in_band = shapely.LineString(stops).intersection(area)
        if not in_band.is_empty:
            middle = ((stops[0][0] + stops[1][0]) / 2, (stops[0][1] + stops[1][1]) / 2)
            return _nearest_in(in_band, middle), "As near the middle of his route as he may be"
    # A step towards his goal, so that he stands on that side of the die.
    (x, y), gap = stops[0], max(math.dist(stops[0], goal), 1.0)
    return (x + (goal[0] - x) / gap / 10, y + (goal[1] - y) / gap / 10), "By the first point of his route"


def room_for(figure: Figure) -> float:
    """From the centre to the end of his tab, which the camera must see."""
    has_tab = figure.code is not None and figure.mount == "tab"
    return max(figure.base) / 2 + (figure.tag_size * 4 / 3 if has_tab else 0)


def _free_room(game: Game, name: str, area: BaseGeometry) -> BaseGeometry:
    figure, die = game.figure(name), game.scenario.table.die_mm / MM_PER_INCH / 2
    discs = [(at, die + room_for(figure)) for at in points_of(game).values()]
    for other in game.on_table():
        if other != name:
            them = game.figure(other)
            apart = max(room_for(figure) + max(them.base) / 2, room_for(them) + max(figure.base) / 2)
            discs.append((game.place(other).point, apart))
    taken = shapely.union_all([shapely.Point(at).buffer(radius + 0.05) for at, radius in discs])
    return area.intersection(standing_room(game.board, figure.radius)).difference(taken)
