"""Rolling a mission: its objective, its patrol points, and where every figure would start."""

import math
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from statistics import median_low

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import Point
from tableumpire.board.pieces import bearing, turn_between
from tableumpire.board.terrain import Terrain
from tableumpire.rules.scenarios.scenario import Data, Figure, Scenario
from tableumpire.rules.stealth.mission.edges import line_of
from tableumpire.rules.stealth.mission.keys import AT_A_PLACE, Kind, marker_at
from tableumpire.rules.stealth.rolling.briefing import MARKERS
from tableumpire.rules.stealth.rolling.ground import Ground
from tableumpire.rules.stealth.sentries.routes import numbered_clockwise, rolled_patrol
from tableumpire.rules.stealth.setup.checks import in_a_line
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS, keys_of, unit_of
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.setup.table_dice import FLAT

# More make a long wait, and a long turn. The rest are spare.
MOST_RAIDERS, MOST_GUARDS = 16, 12
# How far up the table the objective lies, as shares of the way from the raiders' edge.
_DEEP = (0.55, 0.85)
_START_WITHIN = 5.0
_SECOND_TRIES = 8
_NO_ROOM = "The terrain leaves too little open ground for a raid with these figures. Take some of it off."


class _NoRoom(BadInput):
    pass


@dataclass(frozen=True)
class Layout:
    kind: Kind
    site: Terrain | None  # a feature of the table, or a marker
    heart: Point  # the middle of that, or the officer's post
    points: dict[int, Point]
    walker: Figure  # a raider with the usual base
    starts: list[Point]
    # The keys that each figure gets, by name. Guards are in the order in which they are called on.
    raiders: dict[str, Data]
    guards: dict[str, Data]


def lay_out(scenario: Scenario, random: Random, kinds: list[Kind]) -> Layout:
    """The first of those kinds that the table and the roster allow."""
    # On a cramped table one roll may leave no room where another would.
    for _ in range(_SECOND_TRIES):
        with suppress(_NoRoom):
            return _Roll(scenario, random).layout(kinds)
    return _Roll(scenario, random).layout(kinds)


class _Roll:
    def __init__(self, scenario: Scenario, random: Random) -> None:
        self.scenario, self.random, self.options = scenario, random, options_of(scenario)
        raiders = [figure for figure in scenario.pieces if figure.side == INFILTRATORS]
        self.raiders = [figure for figure in raiders if self.options.move_of(figure)][:MOST_RAIDERS]
        guards = [figure for figure in scenario.pieces if figure.side == DEFENDERS]
        self.guards = [figure for figure in guards if keys_of(figure).sentry != "reserve"] or guards
        if not self.raiders:
            raise BadInput("None of the raiders can move. Give one a movement above 0.")
        usual = median_low(figure.radius for figure in self.raiders)
        self.walker = next(figure for figure in self.raiders if figure.radius == usual)
        self.ground = Ground(scenario.board, self.walker)
        self.starts: dict[str, Point] = {}

    def layout(self, kinds: list[Kind]) -> Layout:
        kind = next((kind for kind in kinds if not self._why_not(kind)), None)
        if kind is None:
            raise BadInput(f'"{kinds[0]}" cannot be played here: {self._why_not(kinds[0])}')
        captive = self.random.choice(self._on_foot(self.raiders)) if kind == "rescue" else None
        raiders = self._set_out([figure for figure in self.raiders if figure is not captive])
        if captive:
            raiders[captive.name] = {"role": "captive"}
        site = self._site(kind) if kind in AT_A_PLACE else None
        ward = site.footprint if site else shapely.Point(self._somewhere_deep())
        heart = round(ward.centroid.x, 2), round(ward.centroid.y, 2)
        points = self._triangle(heart)
        guards = self._post_the_guard(kind, ward, points)
        return Layout(kind, site, heart, points, self.walker, list(self.starts.values()), raiders, guards)

    def _on_foot(self, figures: list[Figure]) -> list[Figure]:
        return [each for each in figures if unit_of(each) == "troops" and each.figures == 1]

    def _why_not(self, kind: Kind) -> str | None:
        table = self.scenario.table
        if kind == "rescue" and not (len(self.raiders) > 1 and self._on_foot(self.raiders)):
            return "it needs a raider on foot to be the captive, and another to free him."
        if kind == "silence" and not self._on_foot(self.guards):
            return "it needs a single defender on foot to be the officer."
        far_edge = line_of(table, table.defenders_edge)
        if kind == "slip-through" and self.ground.room.distance(far_edge) > self.walker.radius:
            return f"terrain shuts the way to the {table.defenders_edge} edge."
        return None

    def _take(self, cost: Floats, figure: Figure | None = None) -> Point:
        if (spot := self.ground.take(cost, figure)) is None:
            raise _NoRoom(_NO_ROOM)
        return spot

    def _set_out(self, raiders: list[Figure]) -> dict[str, Data]:
        """Along their own edge, in one party or two."""
        ground, random = self.ground, self.random
        line = min(_START_WITHIN, ground.span / 8)
        lanes = [random.uniform(0.15, 0.85)]
        if len(raiders) > 3 and random.random() < 0.6:
            lanes = [random.uniform(0.1, 0.4), random.uniform(0.6, 0.9)]
        facing = round(bearing(ground.point(0.5, 0), ground.point(0.5, 1)))
        for n, figure in enumerate(raiders):
            wanted = ground.point(lanes[n * len(lanes) // len(raiders)], line)
            cost = ground.gaps(wanted) + 10 * np.maximum(ground.depths - line, 0)
            self.starts[figure.name] = self._take(cost, figure)
        return {name: {"at": list(at), "facing": facing} for name, at in self.starts.items()}

    def _somewhere_deep(self) -> Point:
        return self.ground.point(
            self.random.uniform(0.15, 0.85), self.ground.span * self.random.uniform(*_DEEP)
        )

    def _site(self, kind: Kind) -> Terrain:
        ground = self.ground
        features = [
            feature
            for feature in self.scenario.terrain
            if feature.kind in ("building", "ruin")
            and feature.footprint.distance(line_of(ground.table, ground.home)) >= 0.4 * ground.span
            and feature.footprint.distance(ground.room) <= self.walker.radius + 0.05
        ]
        # One building would otherwise be the objective of every raid on its table.
        if self.random.random() < len(features) / (len(features) + 0.6):
            return self.random.choice(features)
        return marker_at(self.random.choice(MARKERS[kind]), self._take(ground.gaps(self._somewhere_deep())))

    def _triangle(self, heart: Point) -> dict[int, Point]:
        """Point 1 is by the defenders' edge, behind the objective. The others flank the way to it."""
        ground, random = self.ground, self.random
        across = min(max(ground.across(heart), 0.3), 0.7)
        back = min(self.options.deploy_within, ground.span / 4)
        wanted = ground.point(
            min(max(across + random.uniform(-0.25, 0.25), 0.15), 0.85),
            ground.span - back * random.uniform(0.4, 0.9),
        )
        first = self._take(ground.gaps(wanted) + 10 * np.maximum(ground.span - back - ground.depths, 0))
        behind = 10 * np.maximum(ground.depths - ground.depth_of(first) + 2, 0)
        # No wider than two or three moves to either side, or patrols on a large table would guard nothing.
        reach = min(0.35, 2.5 * self.options.move / math.dist(ground.point(0, 0), ground.point(1, 0)))
        flanks: list[Point] = []
        for side in (-1, 1):
            lane = min(max(across + side * reach * random.uniform(0.5, 1), 0.12), 0.88)
            depth = ground.depth_of(heart) - min(ground.span, 48) * random.uniform(0.05, 0.3)
            cost = ground.gaps(ground.point(lane, depth)) + behind + self._too_near()
            if flanks:
                line = shapely.LineString([first, flanks[0]])
                cost += 10 * np.maximum(3 - shapely.distance(line, shapely.points(ground.spots)), 0)
            flanks.append(self._take(cost))
        points = numbered_clockwise(first, *flanks)
        if in_a_line(points, FLAT):
            raise _NoRoom(_NO_ROOM)
        return points

    def _sight(self, figure: Figure) -> float:
        """The furthest that he could be spotted from before he moves."""
        return self.options.chart_for(figure).open[0] + max(figure.base) + 1

    def _too_near(self) -> Floats:
        """For each spot, how far it is inside the distance at which a raider would be seen at the start."""
        roster = self.scenario.roster
        inside = [self._sight(roster[name]) - self.ground.gaps(at) for name, at in self.starts.items()]
        return np.asarray(np.maximum(np.max(inside, 0), 0))

    def _post_the_guard(self, kind: Kind, heart: BaseGeometry, points: dict[int, Point]) -> dict[str, Data]:
        guards = self.random.sample(self.guards, len(self.guards))
        posted: dict[str, Data] = {}
        if kind == "silence":
            officer = min(self._on_foot(guards), key=self._patrols)
            guards.remove(officer)
            at = self._take(self.ground.gaps((heart.centroid.x, heart.centroid.y)), officer)
            posted[officer.name] = self._post(at, self.random.uniform(0, 360)) | {
                "role": "officer",
                "secret": False,
            }
            heart = shapely.Point(at)
        walkers = [figure for figure in guards if self._patrols(figure)]
        if not walkers:
            walkers = [figure for figure in guards if self.options.move_of(figure)][: (len(guards) + 1) // 2]
        standers = [figure for figure in guards if figure not in walkers]
        # In turn, so that a small guard has both.
        order = {
            f.name: (n + 0.5 * some) / len(each)
            for some, each in enumerate((walkers, standers))
            for n, f in enumerate(each)
        }
        for figure in sorted(guards, key=lambda each: order[each.name])[: MOST_GUARDS - len(posted)]:
            if figure in walkers:
                keys = self._patroller(figure, points)
            else:
                keys = self._sentry(figure, None if kind == "slip-through" else heart)
            if keys:
                posted[figure.name] = keys
        if not posted:
            raise _NoRoom(_NO_ROOM)
        return posted

    def _patrols(self, figure: Figure) -> bool:
        return keys_of(figure).sentry == "patrol" and bool(self.options.move_of(figure))

    def _patroller(self, figure: Figure, points: dict[int, Point]) -> Data | None:
        """His route is rolled as at the table, and he starts on it, near his own edge."""
        ground = self.ground
        patrol = rolled_patrol(points, self.random.randint(1, 6), self.random.randint(1, 6))
        goal, leg = points[patrol.route[patrol.leg]], [points[n] for n in patrol.route[:2]]
        wanted = shapely.LineString(leg).interpolate(self.random.uniform(0.1, 0.7), normalized=True)
        beyond = np.maximum(ground.span - self.options.deploy_within - ground.depths, 0)
        at = ground.take(ground.gaps((wanted.x, wanted.y)) + 10 * beyond + self._too_near(), figure)
        route: Data = {"sentry": "patrol", "route": list(patrol.route), "next": patrol.route[patrol.leg]}
        return None if at is None else self._post(at, bearing(at, goal)) | route

    def _sentry(self, figure: Figure, ward: BaseGeometry | None) -> Data | None:
        """By what he guards and looking out from it, or else anywhere in a picket line."""
        ground, random = self.ground, self.random
        wanted = self._somewhere_deep()
        facing = bearing(ground.point(0.5, 1), ground.point(0.5, 0)) + random.uniform(-60, 60)
        if ward is not None:
            facing += random.uniform(-30, 30)
            middle, angle = ward.centroid, math.radians(facing)
            out = shapely.Point(
                middle.x + ground.span * math.cos(angle), middle.y + ground.span * math.sin(angle)
            )
            x, y = shapely.shortest_line(ward.buffer(random.uniform(1.5, 4)), out).coords[0]
            wanted, facing = (x, y), facing + random.uniform(-25, 25)
        at = ground.take(ground.gaps(wanted) + self._too_near(), figure)
        return None if at is None else self._post(at, facing)

    def _post(self, at: Point, facing: float) -> Data:
        """On a small table he may have to begin with his back to the raiders."""
        roster = self.scenario.roster
        near = [
            start for name, start in self.starts.items() if math.dist(at, start) < self._sight(roster[name])
        ]

        def margin(turn: int) -> float:
            off = (abs(turn_between(facing + turn, bearing(at, start))) for start in near)
            return min(max(self.options.arc, 180) / 2 + 15, *off, 180)

        turn = max(sorted(range(-180, 180, 15), key=abs), key=margin)
        return {"sentry": "static", "at": list(at), "facing": 5 * round((facing + turn) / 5) % 360}
