"""Where each sentry goes next, and why."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tableumpire.board.ground import Board
from tableumpire.board.inputs.fields import ROUNDING, Point
from tableumpire.board.paths import Way, cut, is_cut_off, length_of, shortest_path
from tableumpire.board.pieces import Stance, bearing, turn_between
from tableumpire.board.wording import Message, Text, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.sentries.crowd import Crowd
from tableumpire.rules.stealth.setup.keys import DEFENDERS, is_patroller
from tableumpire.rules.stealth.setup.options import Options, options_of
from tableumpire.rules.stealth.state import Noise, Patrol, PatrolPoint

# Goals in one move, when he carries on: points within `arrival` of each other cost nothing to reach.
_MOST_GOALS = 20
# A shorter walk is none.
_SHUFFLE = 0.02


class SentryMove(NamedTuple):
    name: str
    path: Way
    stance: Stance  # where it ends
    what: Text  # reads on from his name
    patrol: Patrol | None = None  # his orders afterwards
    reached: tuple[int, ...] = ()  # noises, by number

    @property
    def why(self) -> Message:
        return say("capital", "{Text}", self.what)

    def stirs(self, post: Stance) -> bool:
        return len(self.path) > 1 or abs(turn_between(post.facing, self.stance.facing)) > 0.01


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


class _Plan(NamedTuple):
    """A patroller's move on an empty table."""

    path: Way
    why: _Why
    milestones: tuple[_Milestone, ...]  # the start, and each goal that he comes to
    other_dice: tuple[Point, ...] = ()  # those that are not his goals


@by_identity
def next_moves(game: Game) -> tuple[SentryMove, ...]:
    """In order: each sentry finds the earlier ones where they have got to."""
    raid, options, crowd, moves = raid_of(game), options_of(game.scenario), Crowd(game), []
    for name in game.on_table(DEFENDERS):
        post = game.place(name)
        if not is_patroller(game.figure(name)):
            move = _keep_post(name, post, raid.noises, options)
        elif name not in raid.patrols:
            move = SentryMove(name, (post.point,), post, "waits: his route has not been rolled.")
        else:
            plan = _planner(game.scenario)(raid.points, raid.noises, name, post.point, raid.patrols[name])
            move = _follow(game, name, plan, crowd)
        crowd.move(name, move.stance)
        moves.append(move)
    return tuple(moves)


@by_identity
def _planner(scenario: Scenario) -> Callable[..., _Plan]:
    """Plans are remembered, so that an infiltrator's move costs no path-finding."""
    return lru_cache(maxsize=2048)(lambda *given: _Walk(scenario, *given).plan())


@lru_cache(maxsize=4096)
def stance_after(board: Board, path: Way) -> Stance:
    """He faces the way he last walked."""
    return board.stance(*path[-1], bearing(path[-2], path[-1]))


def earshot(game: Game, name: str) -> float:
    """How near a new noise would have to be for him to face it, or make for it."""
    raid, options, post = raid_of(game), options_of(game.scenario), game.place(name).point
    if not is_patroller(game.figure(name)):
        return min([_heard_from_a_post(options), *(math.dist(post, noise.at) for noise in raid.noises)])
    if name not in raid.patrols:
        return 0.0
    return _Walk(game.scenario, raid.points, raid.noises, name, post, raid.patrols[name]).earshot()


def _heard_from_a_post(options: Options) -> float:
    return min(options.chart.open[1], options.hearing or math.inf)


def _keep_post(name: str, post: Stance, noises: tuple[Noise, ...], options: Options) -> SentryMove:
    reach = _heard_from_a_post(options)
    gaps = {noise: math.dist(post.point, noise.at) for noise in noises}
    noise = _nearest({noise: gap for noise, gap in gaps.items() if ROUNDING < gap <= reach + ROUNDING})
    if noise is None:
        return SentryMove(name, (post.point,), post, "holds his post.")
    why = say("faces-noise", "holds his post and faces the noise {length} away.", gaps[noise])
    return SentryMove(name, (post.point,), post._replace(facing=bearing(post.point, noise.at)), why)


def _nearest(gaps: dict[Noise, float]) -> Noise | None:
    """Of two as near, the newer."""
    return min(gaps, key=lambda noise: (round(gaps[noise], 6), -noise.number), default=None)


def _follow(game: Game, name: str, plan: _Plan, crowd: Crowd) -> SentryMove:
    path, in_the_way = crowd.stop_short(name, plan.path, plan.other_dice)
    first, last = plan.milestones[0], plan.milestones[-1]
    ending: Text
    if in_the_way:
        walked, ending = length_of(path), _stops_short(game, in_the_way)
        # He is as near to a noise as he can stand; and to a point, once he cannot take another step.
        if first.patrol.noise is None and walked > _SHUFFLE:
            last = [each for each in plan.milestones if each.walked <= walked + ROUNDING][-1]
    elif last is first:
        ending = ""
    elif plan.milestones[1].cut_off:
        ending = ", but finds no way there"
    else:
        ending = (
            ", and arrives" if length_of(path) <= plan.milestones[1].walked else ", arrives and carries on"
        )
    stance = stance_after(game.board, path) if len(path) > 1 else game.place(name)
    return SentryMove(
        name,
        path,
        stance,
        say("sentry-move", "{text}{text}{text}.", plan.why.deed, ending, plan.why.reason),
        last.patrol,
        last.reached,
    )


def _stops_short(game: Game, of: str) -> Text:
    if of not in game.pieces:
        return f", and stops short of {of}"
    return (
        ", and stops short"
        if game.pieces[of].secret
        else say("stops-short-of", ", and stops short of {piece}", of)
    )


class _Walk:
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

    def plan(self) -> _Plan:
        self._pass_points()
        noise, why = self._choose_noise()
        goal = noise.at if noise else self._point()
        goals: list[Point] = []
        milestones = [self._milestone()]
        if goal is None:
            return _Plan(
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
            short = math.dist(self.path[-1], goal) > self.options.arrival + _SHUFFLE
            cut_off = short and is_cut_off(
                self.board, self.path[-1], goal, self.figure.radius, self.figure.height
            )
            milestones.append(self._milestone(cut_off))
            goal = self._point() if self.options.carry_on and left > ROUNDING else None
        dice = (*self.points.values(), *(each.at for each in self.noises))
        return _Plan(self.path, why, tuple(milestones), tuple(at for at in dice if at not in goals))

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
        if lure := _nearest({noise: gap for noise, gap in gaps.items() if noise.lures == self.figure.name}):
            return lure, _Why(say("to-distraction", "goes to the distraction {length} away", gaps[lure]))
        hearing = self.options.hearing or math.inf
        heard = {noise: gap for noise, gap in gaps.items() if gap <= hearing + ROUNDING}
        if kept := next((noise for noise in noises if noise.number == self.patrol.noise), None):
            if nearer := _nearest(
                {n: gap for n, gap in heard.items() if n.fresh and gap < gaps[kept] - ROUNDING}
            ):
                return nearer, _Why(
                    say("to-nearer-noise", "turns to a new and nearer noise, {length} away", gaps[nearer])
                )
            return kept, _Why(say("on-to-noise", "keeps on towards the noise, {length} away", gaps[kept]))
        point, noise = self._point(), _nearest(heard)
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
