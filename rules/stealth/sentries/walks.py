"""A patroller's choice of goal, and his walk there on an empty table."""

import math
from itertools import pairwise
from typing import NamedTuple

from tableumpire.board.inputs.fields import ROUNDING, Point
from tableumpire.board.paths import Way, cut, is_cut_off, length_of, shortest_path
from tableumpire.board.wording import Text, say
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.state import Noise, Patrol, PatrolPoint

# Goals in one move, when he carries on: points within `arrival` of each other cost nothing to reach.
_MOST_GOALS = 20
# A shorter walk is none.
SHUFFLE = 0.02


class _Milestone(NamedTuple):
    """What holds once he has walked so far."""

    walked: float
    patrol: Patrol
    reached: tuple[int, ...]
    cut_off: bool  # he has come as near as he can to a goal that there is no way to


class _Why(NamedTuple):
    """How the walk ends is told between the two."""

    deed: Text
    reason: Text = ""


class Plan(NamedTuple):
    """A patroller's move on an empty table."""

    path: Way
    why: _Why
    milestones: tuple[_Milestone, ...]  # the start, and each goal that he comes to
    other_dice: tuple[Point, ...] = ()  # those that are not his goals


def nearest_noise(gaps: dict[Noise, float]) -> Noise | None:
    """Of two as near, the newer."""
    return min(gaps, key=lambda noise: (round(gaps[noise], 6), -noise.number), default=None)


class Walk:
    """Works out a plan, goal by goal."""

    def __init__(
        self,
        scenario: Scenario,
        points: tuple[PatrolPoint, ...],
        noises: tuple[Noise, ...],
        name: str,
        start: Point,
        patrol: Patrol,
    ) -> None:
        self.board, self.figure, self.options = scenario.board, scenario.roster[name], options_of(scenario)
        self.points, self.noises = {point.number: point.at for point in points}, noises
        self.patrol = patrol
        self.path: Way = (start,)
        self.reached: tuple[int, ...] = ()

    def plan(self) -> Plan:
        self._pass_points()
        noise, why = self._choose_noise()
        goal = noise.at if noise else self._point()
        goals: list[Point] = []
        milestones = [self._milestone()]
        if goal is None:
            return Plan(
                self.path, _Why("waits", ": no point of his route is on the table"), tuple(milestones)
            )
        left = self.options.move_of(self.figure)
        while goal and len(goals) < _MOST_GOALS:
            goals.append(goal)
            leg = self._leg(goal)
            self.path += cut(leg, left)[1:]
            left -= length_of(leg)
            if left < -ROUNDING:
                break
            self._arrive()
            short = math.dist(self.path[-1], goal) > self.options.arrival + SHUFFLE
            cut_off = short and is_cut_off(
                self.board, self.path[-1], goal, self.figure.radius, self.figure.height
            )
            milestones.append(self._milestone(cut_off))
            goal = self._point() if self.options.carry_on and left > ROUNDING else None
        dice = (*self.points.values(), *(each.at for each in self.noises))
        return Plan(self.path, why, tuple(milestones), tuple(at for at in dice if at not in goals))

    def earshot(self) -> float:
        """A new noise takes the place of the one that he would choose, or must outweigh his next point."""
        self._pass_points()
        noise, _ = self._choose_noise()
        if noise and noise.lures == self.figure.name:
            return 0.0
        point = self._point()
        pulled = self._pull() * self._distance(point) if point else math.inf
        return min(self.options.hearing or math.inf, self._distance(noise.at) if noise else pulled)

    def _pull(self) -> float:
        return float(getattr(self.options.noise_pull, self.options.aggression))

    def _milestone(self, cut_off: bool = False) -> _Milestone:
        return _Milestone(length_of(self.path), self.patrol, self.reached, cut_off)

    def _point(self) -> Point | None:
        return self.points.get(self.patrol.route[self.patrol.leg])

    def _take_next_point(self) -> None:
        """Passes by any that is not on the table."""
        for _ in self.patrol.route:
            self.patrol = self.patrol.but(leg=(self.patrol.leg + 1) % len(self.patrol.route))
            if self._point():
                return

    def _pass_points(self) -> None:
        """One who starts at his point goes on to the next."""
        for _ in self.patrol.route:
            point = self._point()
            if point and not self._is_at(point):
                return
            self._take_next_point()

    def _is_at(self, goal: Point) -> bool:
        return length_of(self._leg(goal)) <= 1e-4

    def _arrive(self) -> None:
        if self.patrol.noise is None:
            self._take_next_point()
        else:
            self.reached += (self.patrol.noise,)
            self.patrol = self.patrol.but(noise=None)

    def _way(self, goal: Point) -> Way:
        return shortest_path(self.board, self.path[-1], goal, self.figure.radius, height=self.figure.height)

    def _leg(self, goal: Point) -> Way:
        """From where he has got to, until his centre is `arrival` from the goal or as near as it can be."""
        way = self._way(goal)
        return cut(way, _length_to_circle(way, goal, self.options.arrival))

    def _distance(self, goal: Point) -> float:
        if not self.options.noise_by_path:
            return math.dist(self.path[0], goal)
        way = self._way(goal)
        return length_of(way) + math.dist(way[-1], goal)

    def _choose_noise(self) -> tuple[Noise | None, _Why]:
        """The noise that he makes for, if any, and the reason for his goal either way."""
        while True:
            noise, why = self._loudest([each for each in self.noises if each.number not in self.reached])
            if noise is None or not self._is_at(noise.at):
                self.patrol = self.patrol.but(noise=noise.number if noise else None)
                return noise, why
            self.reached += (noise.number,)

    def _loudest(self, noises: list[Noise]) -> tuple[Noise | None, _Why]:
        gaps = {noise: self._distance(noise.at) for noise in noises}
        if lure := nearest_noise(
            {noise: gap for noise, gap in gaps.items() if noise.lures == self.figure.name}
        ):
            return lure, _Why(say("to-distraction", "goes to the distraction {length} away", gaps[lure]))
        hearing = self.options.hearing or math.inf
        heard = {noise: gap for noise, gap in gaps.items() if gap <= hearing + ROUNDING}
        if kept := next((noise for noise in noises if noise.number == self.patrol.noise), None):
            if nearer := nearest_noise(
                {n: gap for n, gap in heard.items() if n.fresh and gap < gaps[kept] - ROUNDING}
            ):
                return nearer, _Why(
                    say("to-nearer-noise", "turns to a new and nearer noise, {length} away", gaps[nearer])
                )
            return kept, _Why(say("on-to-noise", "keeps on towards the noise, {length} away", gaps[kept]))
        point, noise = self._point(), nearest_noise(heard)
        to_point = self._distance(point) if point else math.inf
        on_route = (
            say("point-and-gap", "point {count} ({length})", self.patrol.route[self.patrol.leg], to_point)
            if point
            else "his route"
        )
        if noise is None:
            return None, _Why(say("patrols-towards", "patrols towards {text}", on_route))
        pull = self._pull()
        times = "" if pull == 1 else f"{pull:g} times "
        if gaps[noise] < pull * to_point - ROUNDING:
            return noise, _Why(
                "goes to the noise",
                say(
                    "noise-nearer",
                    ": at {length} it is nearer than {text}{text}",
                    gaps[noise],
                    times,
                    on_route,
                ),
            )
        return None, _Why(
            "patrols on",
            say(
                "noise-further",
                ": the noise at {length} is no nearer than {text}{text}",
                gaps[noise],
                times,
                on_route,
            ),
        )


def _length_to_circle(path: Way, centre: Point, radius: float) -> float:
    """How far along the path it first comes within `radius` of the centre; its whole length if never."""
    walked = 0.0
    for (x, y), end in pairwise(path):
        step, gap = math.dist((x, y), end), math.dist((x, y), centre)
        if gap <= radius + ROUNDING:
            return walked
        along = ((centre[0] - x) * (end[0] - x) + (centre[1] - y) * (end[1] - y)) / step
        half_chord_squared = radius**2 - (gap**2 - along**2)
        if radius > 0 and half_chord_squared >= 0 and 0 <= along - math.sqrt(half_chord_squared) <= step:
            return walked + along - math.sqrt(half_chord_squared)
        walked += step
    return walked
