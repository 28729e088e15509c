"""Why a defender moves, as a player would put it. North is the far edge."""

import math

import shapely

from tableumpire.board.ground import STEP, Board
from tableumpire.board.inputs.fields import Point
from tableumpire.board.pieces import Stance, bearing
from tableumpire.board.terrain import SOLID, WOODED, Terrain
from tableumpire.board.wording import Message, Text, say
from tableumpire.rules.stealth.hunting import stakes
from tableumpire.rules.stealth.hunting.grid import COVERING
from tableumpire.rules.stealth.hunting.orders import Order
from tableumpire.rules.stealth.hunting.situation import Lead, Situation
from tableumpire.rules.stealth.hunting.state import Trail
from tableumpire.rules.stealth.hunting.tasks import Task

_COMPASS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")
# Inches: a place this near a feature, or a clue, goes by its name.
_BY = 4.0
# Inches: from further off, nobody is going round a place or covering a side of it.
_CLOSE = 13.0
_SCREENS = (SOLID | WOODED) - {"floor"}


def reason(situation: Situation, order: Order, start: Stance, end: Stance) -> Message:
    """Says so if he changes floors, which an arrow on the plan does not show."""
    grid, task = situation.grid, order.task
    was, now = (grid.perch_of(grid.cell_of(each.point, each.z)) for each in (start, end))
    if now and end.z > start.z and task.trail and task.focus:
        form, clue = "{piece} climbs onto {text} to overlook {text}: {text}.", _clue(task.trail, task.focus)
        landmark = _nearest(list(grid.board.terrain), task.focus)
        if now.feature.shape.intersects(shapely.Point(task.focus)) or not landmark:
            return say("climbs", "{piece} climbs onto {text}: {text}.", order.name, now.feature.name, clue)
        return say("climbs-to-see", form, order.name, now.feature.name, landmark.name, clue)
    why = _on_the_level(situation, order, start.point, end.point)
    if was != now and abs(end.z - start.z) > STEP:
        where = now.feature.name if now else "the ground"
        return say(
            "changes-floor",
            "{text} He climbs {text} to {text}.",
            why,
            "up" if end.z > start.z else "down",
            where,
        )
    return why


def _on_the_level(situation: Situation, order: Order, start: Point, end: Point) -> Message:
    name, task, board = order.name, order.task, situation.grid.board
    cover = next((each for each in board.features_at(*end) if each.kind in COVERING), None)
    enters = cover not in board.features_at(*start)
    where = say("into-cover", " into {text}", cover.name) if cover and enters else ""
    if task.kind == "hide":
        return say("officer-hides", "{piece} keeps his head down: the raiders have come for him.", name)
    if order.quarry and order.aim == "shot":
        form, why = "{piece} moves{text} for a shot at {piece}{text}.", _why_him(situation, order.quarry)
        return say("moves-to-shoot", form, name, where, order.quarry.trail.piece, why)
    if order.quarry and order.aim == "hide":
        form = "{piece} takes cover{text}: {text} could shoot him where he stood."
        there = say("in-cover", " in {text}", cover.name) if cover else ""
        return say("ducks", form, name, there, _who(order.quarry.trail))
    if order.quarry and order.quarry.in_sight:
        form, why = "{piece} moves{text} to keep {piece} in view{text}.", _why_him(situation, order.quarry)
        return say("keeps-in-view", form, name, where, order.quarry.trail.piece, why)
    if order.quarry:
        form = "{piece} moves{text} for a better view: {text} may be hiding nearby."
        return say("looks-out", form, name, where, _who(order.quarry.trail))
    if task.kind == "return":
        return say("returns-to-post", "{piece} goes back to his post: the trail is cold.", name)
    if task.ward and task.kind == "fall back":
        return say(
            "falls-back", "{piece} falls back on {text}: too few are left to hunt.", name, task.ward.name
        )
    if task.ward:
        return say(
            "goes-to-guard", "{piece} guards {text}: the raiders must come that way.", name, task.ward.name
        )
    return _hunting(situation, name, task, start, end)


def holding(order: Order) -> Message:
    """For one who does not move."""
    if order.task.ward:
        return say("stands-guard", "{piece} stands guard at {text}.", order.name, order.task.ward.name)
    if order.to:
        return say("held-up", "{piece} can get no further this turn, and keeps watch.", order.name)
    if order.task.kind == "return":
        return say("keeps-post", "{piece} keeps to his post: the trail is cold.", order.name)
    return say("keeps-watch", "{piece} keeps watch: no spot in reach is better.", order.name)


def _who(trail: Trail) -> Text:
    return say("piece", "{piece}", trail.piece) if trail.piece else "a raider"


def _why_him(situation: Situation, lead: Lead) -> Text:
    if lead.trail.prized:
        return ", who must not get away"
    if not stakes.is_pressing(situation, lead):
        return ""
    ward = min(situation.at_stake, key=lambda each: each.shape.distance(shapely.Point(lead.trail.at)))
    return say("nearly-there", ", who is within a run of {text}", ward.name)


def _hunting(situation: Situation, name: str, task: Task, start: Point, end: Point) -> Message:
    board, focus, trail = situation.grid.board, task.focus, task.trail
    assert focus
    assert trail
    why, landmark = _clue(trail, focus), _nearest(list(board.terrain), focus)
    if math.dist(end, focus) > _CLOSE:
        towards = say("for-place", "for {text}", landmark.name) if landmark else _side(start, focus)
        return say("heads-for", "{piece} heads {text}: {text}.", name, towards, why)
    screen = _screen(board, start, focus)
    middle = (screen.footprint.centroid.x, screen.footprint.centroid.y) if screen else focus
    side = _side(middle, end)
    if partner := _partner(situation, task, middle, end):
        why = say("and-covers", "{text}, and {piece} covers the {text}", why, *partner)
    if screen:
        form = "{piece} goes round {text} from the {text}: {text}."
        return say("goes-round", form, name, screen.name, side, why)
    where = say("in-on", " on {text}", landmark.name) if landmark else ""
    return say("closes-in", "{piece} closes in{text} from the {text}: {text}.", name, where, side, why)


def _partner(situation: Situation, task: Task, middle: Point, end: Point) -> tuple[str, str] | None:
    """A comrade on the same errand who really is on another side of it, and that side."""
    for man in situation.squad:
        apart = abs((bearing(middle, man.at) - bearing(middle, end) + 180) % 360 - 180)
        if man.name in task.partners and math.dist(man.at, middle) <= _CLOSE and apart > 50:
            return man.name, _side(middle, man.at)
    return None


def _screen(board: Board, start: Point, focus: Point) -> Terrain | None:
    """What hides the place from him. Woods that it lies in are not gone round."""
    between = [each for each in board.features_along([start, focus]) if each.kind in _SCREENS]
    return _nearest([each for each in between if each.kind in SOLID or _gap(each, focus)], focus)


def _clue(trail: Trail, focus: Point) -> Text:
    is_there = trail.still > 0 and math.dist(trail.at, focus) <= 1.5 * _BY
    if trail.piece is None:
        if not is_there:
            return "there may be more of them there"
        return "there was a noise there" if trail.clue == "heard" else "the alarm came from there"
    what = {"in sight": "is", "heard": "fired from"}.get(trail.clue, "was last seen")
    return say("clue", "{piece} {text} there", trail.piece, what if is_there else "could have got")


def _side(of: Point, point: Point) -> str:
    return _COMPASS[round(bearing(of, point) / 45) % 8]


def _gap(feature: Terrain, point: Point) -> float:
    return feature.footprint.distance(shapely.Point(point))


def _nearest(features: list[Terrain], point: Point) -> Terrain | None:
    near = [each for each in features if _gap(each, point) <= _BY]
    return min(near, key=lambda each: (each.kind == "floor", _gap(each, point)), default=None)
