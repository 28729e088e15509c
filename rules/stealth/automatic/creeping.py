"""The careful raiders' turn before the alarm."""

import math
from collections.abc import Iterator

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.fields import Point
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth import mission
from tableumpire.rules.stealth.automatic.goals import Goal, carry_out, goal_of
from tableumpire.rules.stealth.automatic.knowledge import Forecast, known
from tableumpire.rules.stealth.automatic.plans import Gait, Plan, care_of, on_arrival, plan_for
from tableumpire.rules.stealth.automatic.steps import (
    first_allowed,
    is_a_walk,
    put_down,
    steps_of,
    straight_on,
)
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.raiders.activations import may_move, shaken
from tableumpire.rules.stealth.raiders.paces import walking_allowance
from tableumpire.rules.stealth.setup.keys import INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.spotting.sightings import spottings_next, spottings_now

# Turns that they think ahead.
_FORESIGHT = 4
# Places that are this near in worth, in turns, are a matter of taste.
_WHIM = 0.3
# Times that the moves are thought over after the page warns of them.
_SECOND_THOUGHTS = 4
# A warning is taken to hold for so many inches round its place.
_WARNING_COVERS = 1.1
# The chance of being spotted a step from a watched cell: with the page's warnings, and without.
_MISJUDGED, _MISJUDGED_BLIND = 0.02, 0.2
# The chance that a patroller turns round, if he has whims or his route is a guess.
_FICKLE = 0.2
_NEVER = 10_000.0


class _Choice:
    """One raider's possible moves, and what he reckons of each."""

    def __init__(self, seat: Seat, name: str, goal: Goal, plan: Plan, risks: Floats) -> None:
        """`risks` (2, cells) are the chances of being spotted all the same: if still, and if moving."""
        game, lattice = seat.game, goal.lattice
        reach = walking_allowance(game, name)
        self.goal, self.steps = goal, steps_of(game, name, goal, reach)
        self.leads = True
        cells, points = self.steps.cells, self.steps.points
        self._walks = self.steps.lengths > options_of(game.scenario).sneak
        self._ways = points[0] + np.linspace(0, 1, min(int(reach) * 2, 24) + 2)[:, None, None] * (
            points - points[0]
        )
        passed = lattice.under(self._ways)
        self._on_the_way = self._walks & plan.watched.passing[passed].any(0)
        self._at_the_end = np.where(self._walks, plan.watched.moved[cells], plan.watched.still[cells])
        self._spotted = plan.spotted[cells]
        quiet = np.where(self._walks, plan.moved[cells], plan.still[cells])
        self._quiet = quiet + risks[self._walks.astype(int), cells] * np.maximum(self._spotted - quiet, 0)
        if is_blind(game):
            close = lattice.beside(plan.watched.passing)[passed].any(0)
            self._quiet += self._walks * close * _MISJUDGED_BLIND * np.maximum(self._spotted - self._quiet, 0)
        whims = np.random.default_rng(seat.random.getrandbits(32)).random(len(cells))
        self._taste = _WHIM * whims * ~self.steps.arrives + 0.02 * goal.far[cells]

    def costs(self) -> Floats:
        """Only he who leads may choose to be spotted: the rest would spoil his chance."""
        arrives = self.steps.arrives
        cost = np.where(self._at_the_end, self._spotted, self._quiet)
        cost = np.where(arrives, on_arrival(self.goal, cost), cost)
        cost = np.where(self._on_the_way, self._spotted - arrives, cost)
        loud = self._on_the_way | (self._at_the_end & ~(arrives & self.goal.is_final))
        return np.asarray(cost + self._taste + _NEVER * loud * (not self.leads))

    def best_first(self) -> Iterator[Point]:
        return self.steps.best_first(self.costs())

    def heed(self, to: Point, spot: Point, *, at_once: bool) -> bool:
        """A warning that, going `to` there, he is seen at that spot. False if he knew as much."""
        chosen = int(np.hypot(*(self.steps.points - to).T).argmin())
        if self._on_the_way[chosen] or (self._at_the_end[chosen] and not at_once):
            return False
        near = np.hypot(*np.moveaxis(self._ways - spot, -1, 0)) <= _WARNING_COVERS
        if at_once and self._walks[chosen]:
            self._on_the_way |= near.any(0) & self._walks
        elif self._walks[chosen]:
            self._at_the_end |= near[-1] & self._walks
        else:
            self._at_the_end[chosen] = True
            self._on_the_way[chosen] = at_once
        return True

    def lose_heart(self) -> None:
        """With no time for more second thoughts, keeping still is the safer course."""
        self._taste = self._taste + 3 * self._walks


def _risks(game: Game, name: str, goal: Goal, forecast: Forecast, plan: Plan) -> Floats:
    lattice, blind = goal.lattice, is_blind(game)
    near = np.array([lattice.beside(plan.watched.still), lattice.beside(plan.watched.moved)])
    risks = near * (_MISJUDGED_BLIND if blind else _MISJUDGED)
    if blind or options_of(game.scenario).restless:
        risks += _FICKLE * forecast.at_a_turn_of_the_head(lattice, game.figure(name))
    return np.asarray(risks)


def _choices(seat: Seat, goals: dict[str, Goal]) -> dict[str, _Choice]:
    """For those who may move, and whom the lattice can guide."""
    game, vip = seat.game, mission.vip_of(seat.game)
    names = [n for n, goal in goals.items() if may_move(game, n) and math.isfinite(goal.walk_for(game, n))]
    if not names:
        return {}
    forecast, sneak = Forecast(game, _FORESIGHT), options_of(game.scenario).sneak
    gaits = {name: Gait(walking_allowance(game, name), sneak) for name in names}
    needed = [vip] if vip in names else names
    care = max(care_of(game, name, goals[name], gaits[name]) for name in needed if name)
    choices, plans = {}, {}
    for name in names:
        goal, key = goals[name], (goals[name], gaits[name])
        if key not in plans:
            plan = plan_for(forecast, forecast.watched(goal.lattice, game.figure(name)), *key, care)
            plans[key] = plan, _risks(game, name, goal, forecast, plan)
        choices[name] = _Choice(seat, name, goal, *plans[key])
    leader = min(choices, key=lambda name: (name != vip, choices[name].costs().min()))
    for name, choice in choices.items():
        choice.leads = name == leader or not care
    return choices


def _planned(seat: Seat, goals: dict[str, Goal]) -> Game:
    """The game as they know it, with everyone's move made provisionally."""
    game, choices = known(seat.game), _choices(seat, goals)
    for name, goal in goals.items():
        if name not in choices and may_move(game, name):
            way = straight_on(game, name, goal, walking_allowance(game, name))
            game = first_allowed(game, name, way, is_a_walk)
    unsettled = sorted(choices, key=lambda name: not choices[name].leads)
    for left in range(0 if is_blind(game) else _SECOND_THOUGHTS, -1, -1):
        for name in unsettled:
            game = first_allowed(game, name, choices[name].best_first(), is_a_walk)
        unsettled = _warned(game, choices) if left else []
        if not unsettled:
            break
        for name in unsettled if left == 1 else ():
            choices[name].lose_heart()
    return game


def _warned(game: Game, choices: dict[str, _Choice]) -> list[str]:
    """Those to whom the page's warnings are news."""
    warned = []
    for at_once, spottings in ((True, spottings_now(game)), (False, spottings_next(game))):
        for each in spottings:
            name, choice = each.target, choices.get(each.target)
            if not choice or (not at_once and choice.goal.is_final and choice.goal.is_reached(game, name)):
                continue
            if choice.heed(game.place(name).point, each.spot, at_once=at_once):
                warned.append(name)
    return list(dict.fromkeys(warned))


def creep(seat: Seat) -> None:
    for name in seat.game.on_table(INFILTRATORS):
        if shaken(seat.game, name):
            seat.act("recover", name)
    goals = {name: goal_of(seat.game, name) for name in seat.game.on_table(INFILTRATORS)}
    planned = _planned(seat, goals)
    for name in sorted(goals, key=lambda name: not goals[name].is_reached(planned, name)):
        put_down(seat, planned, name)
        if _is_quiet(seat.game):
            carry_out(seat, name, goals[name])
        # A deed that is done leaves the rest with something else to do.
        if not _is_quiet(seat.game) or _progress(seat.game) != _progress(planned):
            return
    seat.act("end-turn")


def _progress(game: Game) -> tuple[bool, int]:
    return mission.is_done(game), len(mission.still_to_do(game))


def _is_quiet(game: Game) -> bool:
    return raid_of(game).phase == "stealth" and not game.outcome
