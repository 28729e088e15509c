"""Why a defender moves, as a player would put it. North is the far edge."""

import math

import shapely

from tableumpire.board.ground import Board
from tableumpire.board.inputs.fields import Point
from tableumpire.board.pieces import bearing
from tableumpire.board.terrain import SOLID, WOODED, Terrain
from tableumpire.board.wording import Message, Text, say
from tableumpire.rules.stealth.hunting.grid import COVERING
from tableumpire.rules.stealth.hunting.orders import Order
from tableumpire.rules.stealth.hunting.state import Trail

_COMPASS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")
# Inches: a place this near a feature, or a clue, goes by its name.
_BY = 5.0


def reason(board: Board, order: Order, start: Point) -> Message:
    name, task = order.name, order.task
    if order.aim == "hide":
        foe = say("named", "{piece}", order.quarry) if order.quarry else "the enemy"
        return say("ducks", "{piece} gets out of sight: {text} could shoot him where he stood.", name, foe)
    if order.aim == "shot" and order.to:
        cover = next((each for each in board.features_at(*order.to) if each.kind in COVERING), None)
        where = say("into-cover", " into {text}", cover.name) if cover else ""
        return say("moves-to-shoot", "{piece} moves{text} for a shot at {piece}.", name, where, order.quarry)
    if task.kind == "return":
        return say("returns-to-post", "{piece} goes back to his post: the trail is cold.", name)
    if task.ward and task.kind == "fall back":
        return say(
            "falls-back", "{piece} falls back on {text}: too few are left to hunt.", name, task.ward.name
        )
    if task.ward:
        return say("guards", "{piece} guards {text}: the raiders must come to it.", name, task.ward.name)
    return _hunting(board, order, start)


def holding(order: Order) -> Message:
    """For one who does not move."""
    if order.task.ward:
        return say("stands-guard", "{piece} stands guard at {text}.", order.name, order.task.ward.name)
    if order.task.kind == "return":
        return say("keeps-post", "{piece} keeps to his post: the trail is cold.", order.name)
    return say("keeps-watch", "{piece} keeps watch: no spot in reach is better.", order.name)


def _hunting(board: Board, order: Order, start: Point) -> Message:
    name, (_, goal, _, focus, trail, partner) = order.name, order.task
    assert focus
    assert trail
    side, why = _side(focus, goal if goal != focus else start), _clue(trail, focus)
    if partner and (other := _side(focus, partner[1])) != side:
        why = say("and-covers", "{text}, and {piece} covers the {text}", why, partner[0], other)
    between = [each for each in board.features_along([start, focus]) if each.kind in SOLID | WOODED]
    if screen := _nearest([each for each in between if each.kind in SOLID or _gap(each, focus)], focus):
        return say(
            "goes-round", "{piece} goes round {text} from the {text}: {text}.", name, screen.name, side, why
        )
    landmark = _nearest(list(board.terrain), focus)
    where = (
        landmark.name
        if landmark
        else say("open-ground", "the open ground to his {text}", _side(start, focus))
    )
    return say("closes-on", "{piece} closes on {text} from the {text}: {text}.", name, where, side, why)


def _clue(trail: Trail, focus: Point) -> Text:
    is_there = trail.still > 0 and math.dist(trail.at, focus) <= _BY
    if trail.piece is None:
        if not is_there:
            return "nobody has looked there yet"
        return "there was a noise there" if trail.clue == "heard" else "the alarm came from there"
    what = {"in sight": "is", "heard": "fired from"}.get(trail.clue, "was last seen")
    return say("clue", "{piece} {text} there", trail.piece, what if is_there else "could have got")


def _side(of: Point, point: Point) -> str:
    return _COMPASS[round(bearing(of, point) / 45) % 8]


def _gap(feature: Terrain, point: Point) -> float:
    return feature.footprint.distance(shapely.Point(point))


def _nearest(features: list[Terrain], point: Point) -> Terrain | None:
    return min(
        (each for each in features if _gap(each, point) <= _BY), key=lambda f: _gap(f, point), default=None
    )
