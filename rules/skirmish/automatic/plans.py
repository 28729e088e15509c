"""A unit's choice of order, before the dice, and of ground, once they have said how far it may go."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from tableumpire.board.ground import Bools, Floats
from tableumpire.board.inputs.fields import Point
from tableumpire.board.paths import ON_FOOT, Way, cut, length_of, standing_room
from tableumpire.board.pieces import Stance
from tableumpire.board.ranges import Standing, footprint
from tableumpire.board.walks import climb_along, in_the_way, way_through
from tableumpire.board.wording import Throw
from tableumpire.rules.skirmish.automatic.knowledge import Model
from tableumpire.rules.skirmish.automatic.prospects import Prospects, Task
from tableumpire.rules.skirmish.automatic.spots import elbow_room, gaps_from, half_length, spots_near
from tableumpire.rules.skirmish.fighting.chances import Pace, totals
from tableumpire.rules.skirmish.fighting.volley import Firing
from tableumpire.rules.skirmish.moving.movement import CROSSABLE, crossing_allowance
from tableumpire.rules.skirmish.state import Order

# As shares of the unit's strength: what a move must gain to be worth the trouble, and what overwatch gains.
_TROUBLE, _WATCHING = 0.02, 0.03
# A way round an obstacle is guessed at this many times the straight line, until it is measured.
_DETOUR = 1.5
# How far round the chosen spot each figure looks for a place of his own, and how many ways he tries.
_SPREAD, _MOST_TRIED = 2.5, 25


class Choice(NamedTuple):
    """Something that the rules let a unit do now."""

    order: Order | None  # None: overwatch, a fight, or nothing
    throw: Throw | None = None
    gain: float = 0.0  # from its best shot or fight where it stands
    may_shoot: bool = False


class Step(NamedTuple):
    name: str
    way: Way
    to: Stance


class Plan(NamedTuple):
    steps: tuple[Step, ...]
    prospects: Prospects
    ends: tuple[int, ...]  # where the team ends up, among the prospects' spots
    shot: float  # the gain from shooting there


def _hops(task: Task, order: Order) -> bool:
    return order in ("bounce", "cross") or task.team[0].kit.airborne


def _crossing(model: Model) -> float:
    """At the least."""
    return crossing_allowance(model.piece, 0)


@lru_cache(maxsize=4)
def survey(task: Task) -> Prospects:
    """Of all that it might reach."""
    team = task.team
    throws = [each for model in team for each in (model.kit.move, model.kit.fast) if each]
    reach = 0 if team[0].immobile else max(_crossing(team[0]), *(each.most for each in throws))
    return Prospects(task, spots_near(task, [model.point for model in team], reach))


def _walks(near: Prospects, order: Order) -> Floats:
    """About how far each spot is, for whoever is nearest."""
    starts = near.spots[: len(near.team)]
    gaps = np.hypot(*(near.spots[:, None] - starts).T)
    if _hops(near.task, order):
        return np.asarray(gaps.min(0))
    blocked = near.task.obstructed(starts[gaps.argmin(0)], near.spots)
    # No walk is shorter than what it takes off the way to the goal.
    round_about = np.maximum(gaps.min(0) * _DETOUR, near.to_go[: len(starts)].min() - near.to_go)
    return np.where(blocked, np.where(_can_walk_to(near), round_about, np.inf), gaps.min(0))


def _can_walk_to(near: Prospects) -> Bools:
    piece, start = near.lead.piece, shapely.Point(near.lead.point)
    areas = standing_room(near.board, piece.radius, height=piece.height).geoms
    own = min(areas, key=start.distance, default=start)
    return np.asarray(shapely.intersects_xy(own, *near.spots.T))


def _shots_after(near: Prospects, choice: Choice) -> Floats:
    if not choice.may_shoot:
        return np.zeros(len(near.spots))
    pace: Pace = "slow" if choice.order in ("advance", "cross") else "fast"
    shots = near.shots(Firing(pace=pace, over=choice.order == "bounce")).max(1, initial=0)
    # From where it stands the rules have said, and the players may have overruled the sight.
    shots[: len(near.team)] = choice.gain
    return np.asarray(shots)


def _worth(near: Prospects, choice: Choice) -> Floats:
    """It shoots before its move or after, whichever is better."""
    worth = near.worth + np.maximum(choice.gain, _shots_after(near, choice))
    worth[len(near.team) :] -= _TROUBLE * near.strength
    return np.asarray(worth)


def best_choice(task: Task, choices: Mapping[str, Choice]) -> str:
    """The one that is expected to gain most; of equals, the first."""
    near = survey(task)
    here = slice(len(near.team))
    # A move would not bring them all to the best spot either.
    staying = float(near.worth[here].max() + near.worth[here].mean()) / 2

    def expected(key: str) -> float:
        order, throw, gain, _ = choice = choices[key]
        if order == "prone":
            spared = near.risk(near.threats) - near.risk(near.dangers(prone=True))
            return staying + float(spared[here].mean()) + gain - _TROUBLE * near.strength
        if order is None or throw is None:
            return staying + gain + _WATCHING * near.strength * (key == "overwatch")
        worth, walks = _worth(near, choice), _walks(near, order)
        worth[here] = staying + gain
        return sum(float(odds) * worth[walks <= far].max() for far, odds in totals(throw).items())

    return max(choices, key=lambda key: round(expected(key), 6))


@lru_cache(maxsize=4)
def plan_move(task: Task, choice: Choice, allowance: float) -> Plan:
    """The unit makes for the best spot in reach, and each figure then picks his own place round it."""
    assert choice.order
    wide, team = survey(task), task.team
    in_reach = _walks(wide, choice.order) <= allowance + 0.5
    x, y = wide.spots[np.where(in_reach, _worth(wide, choice), -np.inf).argmax()].tolist()
    ways = [_way(task, model, choice.order, (x, y)) for model in team]
    limits = [cut(way, allowance)[-1] for way in ways]
    near = Prospects(task, spots_near(task, limits, _SPREAD, limits))
    worth = _worth(near, choice)
    # The last to arrive picks first, so that nobody is left behind.
    waiting = sorted(range(len(team)), key=lambda n: -length_of(ways[n]))
    placed: dict[int, tuple[int, Step]] = {}
    while waiting:
        n = min(
            waiting,
            key=lambda n: min((math.dist(limits[n], s.to.point) for _, s in placed.values()), default=0),
        )
        waiting.remove(n)
        mates = [Standing(team[m].piece, step.to) for m, (_, step) in placed.items()]
        score = worth + _company(near, team[n], mates, [team[m].standing for m in waiting])
        placed[n] = _first_in_reach(near, n, score, choice.order, allowance, cut(ways[n], allowance))
    ends = tuple(placed[n][0] for n in range(len(team)))
    steps = tuple(placed[n][1] for n in range(len(team)) if placed[n][0] != n)
    return Plan(steps, near, ends, float(_shots_after(near, choice)[list(ends)].mean()))


def _company(near: Prospects, model: Model, placed: list[Standing], waiting: list[Standing]) -> Floats:
    """What his team-mates add to each spot's worth for him: he stays close, but treads on nobody."""
    score, radius = np.zeros(len(near.spots)), half_length(model.piece)
    if placed:
        gaps = np.min([gaps_from(mate, near.spots) for mate in placed], 0) - radius
        score -= near.strength * 10 * np.maximum(0, gaps - 0.9 * near.options.coherency)
        score -= near.strength * 5 * (gaps < elbow_room(near.task, model.piece)) * ~near.contacts.any(1)
        score[gaps < 0] = -np.inf
    for mate in waiting:
        score[gaps_from(mate, near.spots) < radius] = -np.inf
    return score


def _first_in_reach(
    near: Prospects, n: int, score: Floats, order: Order, allowance: float, route: Way
) -> tuple[int, Step]:
    """The best spot that he can get to by the rules' own measure, or else his own."""
    model, board = near.team[n], near.board
    straight = np.hypot(*(near.spots - model.point).T)
    better = (score > score[n]) & np.isfinite(score) & (straight <= allowance + 0.01) & (straight >= 0.5)
    best_first = np.flatnonzero(better)[np.argsort(-score[better], kind="stable")]
    if not _hops(near.task, order):
        direct = ~near.task.obstructed(np.array(model.point), near.spots[best_first])
        by_his_route = length_of(route[:-1]) + np.hypot(*(near.spots[best_first] - route[-2:][0]).T)
        best_first = best_first[direct | (by_his_route <= allowance + 0.05)]
    for index in best_first[:_MOST_TRIED].tolist():
        x, y = near.spots[index].tolist()
        way = _way(near.task, model, order, (x, y))
        to = Stance(x, y, float(board.heights_from(model.stance.z, x, y)), _facing(near, index, way))
        climb = 0 if model.piece.elevation else climb_along(board, way, model.stance, to)
        crossed = [] if model.kit.airborne else in_the_way(board, model.piece, way, model.stance, to)
        may_cross = order == "bounce" or (order == "cross" and all(f.kind in CROSSABLE for f in crossed))
        if length_of(way) + climb <= allowance + 0.1 and (may_cross or not crossed):
            return index, Step(model.name, way, to)
    return n, Step(model.name, (model.point,), model.stance)


def _way(task: Task, model: Model, order: Order, to: Point) -> Way:
    if _hops(task, order):
        return model.point, to
    board = task.intel.board
    goal = Stance(*to, float(board.heights_from(model.stance.z, *to)))
    return tuple((float(x), float(y)) for x, y in way_through(board, model.piece, model.stance, (), goal))


def _facing(near: Prospects, index: int, way: Way) -> float:
    """The enemy, unless that would swing a hull into an obstacle."""
    (x0, y0), (x1, y1) = way[-2:] if len(way) > 1 else way * 2
    ahead, piece = math.degrees(math.atan2(y1 - y0, x1 - x0)) % 360, near.lead.piece
    if not near.foes:
        return ahead
    facing = math.degrees(near.facings[index]) % 360
    if piece.is_round or near.lead.kit.airborne:
        return facing
    hull = footprint(Standing(piece, Stance(x1, y1, facing=facing)))[0]
    return (
        ahead if any(f.kind in ON_FOOT and f.shape.intersects(hull) for f in near.board.terrain) else facing
    )
