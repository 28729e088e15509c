"""Where each sentry goes next, and why."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from board.fields import MM_PER_INCH, ROUNDING, Point
from board.paths import Way, cut, length_of, points_along, shortest_path
from board.pieces import Stance, bearing, turn_between
from board.ranges import Standing, footprint, inches
from rules.caches import by_identity
from rules.state import Game
from rules.stealth.keys import DEFENDERS
from rules.stealth.options import options_of
from rules.stealth.raid import points_of, raid_of
from rules.stealth.state import Noise, Patrol

# Goals in one move, when he carries on: points that lie within `arrival` of each other cost nothing to reach.
_MOST_GOALS = 20


class SentryMove(NamedTuple):
    name: str
    path: Way
    stance: Stance  # where it ends
    why: str
    patrol: Patrol | None = None  # his orders afterwards
    reached: tuple[int, ...] = ()  # noises, by number

    def stirs(self, post: Stance) -> bool:
        return len(self.path) > 1 or abs(turn_between(post.facing, self.stance.facing)) > 0.01


class Crowd:
    """The pieces on the table, which a ruled move may pass but not end on."""

    def __init__(self, game: Game) -> None:
        self._standings = {name: game.standing(name) for name in game.on_table()}
        self._names = list(self._standings)
        circles = [(*s.stance.point, math.hypot(*s.piece.base) / 2) for s in self._standings.values()]
        self._circles = np.array(circles, float).reshape(-1, 3)
        self._die_radius = game.scenario.table.die_mm / MM_PER_INCH / 2

    def move(self, name: str, to: Stance) -> None:
        self._standings[name] = Standing(self._standings[name].piece, to)
        self._circles[self._names.index(name), :2] = to.point

    def stop_short(self, name: str, path: Way, dice: Iterable[Point] = ()) -> tuple[Way, str | None]:
        """As much of the path as ends clear of the others and those dice, and what was in the way."""
        dice = list(dice)
        in_the_way = self._under(name, path[-1], dice)
        if in_the_way is None or len(path) < 2:
            return path, None
        points = points_along(path, 0.01)
        walked = np.r_[0, np.cumsum(np.hypot(*np.diff(points, axis=0).T))]
        spots, radius = shapely.points(points), self._standings[name].piece.radius
        clear = np.ones(len(points), bool)
        for _, shape, grown in self._near(name, path[-1], walked[-1], dice):
            clear &= shapely.distance(spots, shape) >= radius + grown - ROUNDING
        return cut(path, float(walked[clear].max(initial=0))), in_the_way

    def _under(self, name: str, point: Point, dice: list[Point]) -> str | None:
        radius = self._standings[name].piece.radius
        for other, shape, grown in self._near(name, point, 0, dice):
            if shapely.distance(shape, shapely.Point(point)) < radius + grown - ROUNDING:
                return other
        return None

    def _near(
        self, name: str, point: Point, within: float, dice: list[Point]
    ) -> list[tuple[str, shapely.Geometry, float]]:
        x, y, reach = self._circles.T
        within += self._standings[name].piece.radius
        near = np.flatnonzero(np.hypot(x - point[0], y - point[1]) < within + reach).tolist()
        others = [self._names[n] for n in near if self._names[n] != name]
        pieces = [(other, *footprint(self._standings[other])) for other in others]
        close = [die for die in dice if math.dist(die, point) < within + self._die_radius]
        return [*pieces, *(("a die", shapely.Point(die), self._die_radius) for die in close)]


@by_identity
def next_moves(game: Game) -> tuple[SentryMove, ...]:
    """In order: each sentry finds the earlier ones where they have got to."""
    crowd, moves = Crowd(game), []
    for name in game.on_table(DEFENDERS):
        move = _Walk(game, name).plan(crowd) if game.figure(name).patrols else _keep_post(game, name)
        crowd.move(name, move.stance)
        moves.append(move)
    return tuple(moves)


def facing_after(path: Way, before: float) -> float:
    return bearing(path[-2], path[-1]) if len(path) > 1 else before


def _keep_post(game: Game, name: str) -> SentryMove:
    options, post = options_of(game.scenario), game.place(name)
    reach = min(options.chart.open[1], options.hearing or math.inf)
    gaps = {noise: math.dist(post.point, noise.at) for noise in raid_of(game).noises}
    noise = _nearest({noise: gap for noise, gap in gaps.items() if ROUNDING < gap <= reach + ROUNDING})
    if noise is None:
        return SentryMove(name, (post.point,), post, "Holds his post.")
    why = f"Holds his post and faces the noise {inches(gaps[noise])} away."
    return SentryMove(name, (post.point,), post._replace(facing=bearing(post.point, noise.at)), why)


def _nearest(gaps: dict[Noise, float]) -> Noise | None:
    """Of two as near, the newer."""
    return min(gaps, key=lambda noise: (round(gaps[noise], 6), -noise.number), default=None)


class _Walk:
    """One patroller's move, goal by goal."""

    def __init__(self, game: Game, name: str) -> None:
        self.game, self.name, self.options = game, name, options_of(game.scenario)
        self.points, self.noises = points_of(game), raid_of(game).noises
        self.patrol = raid_of(game).patrols.get(name)
        self.start = game.place(name)
        self.path: Way = (self.start.point,)
        self.reached: list[int] = []

    def plan(self, crowd: Crowd) -> SentryMove:
        if self.patrol is None:
            return self._move("Waits: his route has not been rolled.")
        self._pass_points()
        noise, why = self._choose_noise()
        goal = noise.at if noise else self._point()
        if goal is None:
            return self._move("Waits: no point of his route is on the table.")
        left = self.options.move_of(self.game.figure(self.name))
        # For each goal that he comes to: the inches walked by then, his orders, and the noises reached.
        marks = [(0.0, self.patrol, list(self.reached))]
        goals = [goal]
        while len(goals) < _MOST_GOALS:
            leg = self._leg(goals[-1])
            self.path += cut(leg, left)[1:]
            left -= length_of(leg)
            if left < -ROUNDING:
                break
            why += self._arrive(noise)
            marks.append((length_of(self.path), self.patrol, list(self.reached)))
            noise, goal = None, self._point()
            if not self.options.carry_on or left <= ROUNDING or goal in (None, goals[-1]):
                break
            assert goal
            goals.append(goal)
            why += " and carries on"
        return self._end_clear(crowd, goals, marks, why)

    def _end_clear(
        self, crowd: Crowd, goals: list[Point], marks: list[tuple[float, Patrol, list[int]]], why: str
    ) -> SentryMove:
        dice = [at for at in (*self.points.values(), *(noise.at for noise in self.noises)) if at not in goals]
        self.path, in_the_way = crowd.stop_short(self.name, self.path, dice)
        if in_the_way is None:
            return self._move(f"{why}.")
        walked = length_of(self.path)
        # He is as near as he can stand to a noise, and to a point if he cannot take another step towards it.
        if marks[0][1].noise is None and walked > 0.02:
            _, self.patrol, self.reached = [mark for mark in marks if mark[0] <= walked + ROUNDING][-1]
        return self._move(f"{why.split(', arrives')[0]}, and stops short of {in_the_way}.")

    def _move(self, why: str) -> SentryMove:
        end = self.start
        if len(self.path) > 1:
            end = self.game.stance_at(self.name, self.path[-1], facing_after(self.path, end.facing))
        return SentryMove(self.name, self.path, end, why, self.patrol, tuple(self.reached))

    def _number(self) -> int:
        assert self.patrol
        return self.patrol.route[self.patrol.leg]

    def _point(self) -> Point | None:
        return self.points.get(self._number())

    def _take_next_point(self) -> None:
        """Skips any that is not on the table."""
        assert self.patrol
        for _ in self.patrol.route:
            self.patrol = self.patrol.but(leg=(self.patrol.leg + 1) % len(self.patrol.route))
            if self._point():
                return

    def _pass_points(self) -> None:
        """One who starts at his point goes on to the next."""
        assert self.patrol
        for _ in self.patrol.route:
            point = self._point()
            if point and not self._is_at(point):
                return
            self._take_next_point()

    def _is_at(self, goal: Point) -> bool:
        return length_of(self._leg(goal)) <= 1e-4

    def _arrive(self, noise: Noise | None) -> str:
        assert self.patrol
        if noise:
            self.reached.append(noise.number)
            self.patrol = self.patrol.but(noise=None)
        else:
            self._take_next_point()
        return ", arrives"

    def _way(self, goal: Point) -> Way:
        return shortest_path(self.game.board, self.path[-1], goal, self.game.figure(self.name).radius)

    def _leg(self, goal: Point) -> Way:
        """From where he has got to, until his centre is `arrival` from the goal or as near as it can be."""
        way = self._way(goal)
        return cut(way, _length_to_circle(way, goal, self.options.arrival))

    def _distance(self, goal: Point) -> float:
        if not self.options.noise_by_path:
            return math.dist(self.start.point, goal)
        way = self._way(goal)
        return length_of(way) + math.dist(way[-1], goal)

    def _choose_noise(self) -> tuple[Noise | None, str]:
        """The noise that he makes for, if any, and the reason for his goal either way."""
        assert self.patrol
        while True:
            noise, why = self._loudest([each for each in self.noises if each.number not in self.reached])
            if noise is None or not self._is_at(noise.at):
                self.patrol = self.patrol.but(noise=noise.number if noise else None)
                return noise, why
            self.reached.append(noise.number)

    def _loudest(self, noises: list[Noise]) -> tuple[Noise | None, str]:
        assert self.patrol
        gaps = {noise: self._distance(noise.at) for noise in noises}
        if lure := _nearest({noise: gap for noise, gap in gaps.items() if noise.lures == self.name}):
            return lure, f"Goes to the distraction {inches(gaps[lure])} away"
        hearing = self.options.hearing or math.inf
        heard = {noise: gap for noise, gap in gaps.items() if gap <= hearing + ROUNDING}
        if kept := next((noise for noise in noises if noise.number == self.patrol.noise), None):
            if nearer := _nearest(
                {n: gap for n, gap in heard.items() if n.fresh and gap < gaps[kept] - ROUNDING}
            ):
                return nearer, f"Turns to a new and nearer noise, {inches(gaps[nearer])} away"
            return kept, f"Keeps on towards the noise, {inches(gaps[kept])} away"
        point, noise = self._point(), _nearest(heard)
        to_point = self._distance(point) if point else math.inf
        on_route = f"point {self._number()} ({inches(to_point)})" if point else "his route"
        if noise is None:
            return None, f"Patrols towards {on_route}"
        pull: float = getattr(self.options.noise_pull, self.options.aggression)
        times = "" if pull == 1 else f"{pull:g} times "
        if gaps[noise] < pull * to_point - ROUNDING:
            return noise, f"Goes to the noise: at {inches(gaps[noise])} it is nearer than {times}{on_route}"
        return None, f"Patrols on: the noise at {inches(gaps[noise])} is no nearer than {times}{on_route}"


def _length_to_circle(path: Way, centre: Point, radius: float) -> float:
    """How far along the path it first comes within `radius` of the centre; its whole length if never."""
    walked = 0.0
    for start, end in pairwise(path):
        step, gap = math.dist(start, end), math.dist(start, centre)
        if gap <= radius + ROUNDING:
            return walked
        along = (
            (centre[0] - start[0]) * (end[0] - start[0]) + (centre[1] - start[1]) * (end[1] - start[1])
        ) / step
        half_chord_squared = radius**2 - (gap**2 - along**2)
        if radius > 0 and half_chord_squared >= 0 and 0 <= along - math.sqrt(half_chord_squared) <= step:
            return walked + along - math.sqrt(half_chord_squared)
        walked += step
    return walked
