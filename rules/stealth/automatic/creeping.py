"""The careful raiders' turn before the alarm."""

from collections.abc import Iterator
from random import Random

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.fields import Point
from tableumpire.rules.engine.judge import is_offered
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth import mission
from tableumpire.rules.stealth.automatic.distracting import distract
from tableumpire.rules.stealth.automatic.goals import carry_out, goal_of
from tableumpire.rules.stealth.automatic.knowledge import known
from tableumpire.rules.stealth.automatic.plans import Planner, on_arrival
from tableumpire.rules.stealth.automatic.steps import first_allowed, put_down, steps_of, straight_on
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.raid import activation_of, raid_of
from tableumpire.rules.stealth.raiders.activations import may_move, shaken
from tableumpire.rules.stealth.raiders.paces import walking_allowance
from tableumpire.rules.stealth.setup.keys import INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.spotting.sightings import spottings_next, spottings_now

# Places that are this near in worth, in turns, are a matter of taste.
_WHIM = 0.2
# Times that the moves are thought over after the page warns of them.
_SECOND_THOUGHTS = 4
# A warning is taken to hold for so many inches round its place.
_WARNING_COVERS = 1.1
# The chance of being spotted a step from a watched cell: with the page's warnings, and without.
_MISJUDGED, _MISJUDGED_BLIND = 0.02, 0.2
# The chance that a patroller turns round, if he has whims or his route is a guess.
_FICKLE = 0.2
# Turns to spare. Moves are whole, and few are straight.
_TOO_LATE_TO_WALK = 0.5


class _Choice:
    """One raider's possible moves, and what he reckons of each."""

    def __init__(self, planner: Planner, name: str, random: Random, *, shy: bool) -> None:
        game, goal, plan = planner.game, planner.goals[name], planner.plan(name, shy=shy)
        lattice, risks = goal.lattice, _risks(planner, name)
        dash = activation_of(game, name).dash or 0
        reach = walking_allowance(game, name) + dash
        self.goal, self.steps = goal, steps_of(game, name, goal, reach)
        cells, points = self.steps.cells, self.steps.points
        self._walks = self.steps.lengths > (0 if dash else options_of(game.scenario).sneak)
        self._ways = points[0] + np.linspace(0, 1, min(int(reach) * 2, 24) + 2)[:, None, None] * (
            points - points[0]
        )
        passed = lattice.under(self._ways)
        self._on_the_way = self._walks & plan.watched.passing[passed].any(0)
        self._at_the_end = np.where(self._walks, plan.watched.moved[cells], plan.watched.still[cells])
        self._spotted = plan.spotted[cells]
        quiet = np.where(self._walks, plan.moved[cells], plan.still[cells])
        risk = risks[self._walks.astype(int), cells]
        if is_blind(game):
            risk += _MISJUDGED_BLIND * self._walks * lattice.beside(plan.watched.passing)[passed].any(0)
        self._quiet = quiet + risk * np.maximum(planner.plan(name).spotted[cells] - quiet, 0)
        whims = np.random.default_rng(random.getrandbits(32)).random(len(cells))
        self._taste = _WHIM * whims * ~self.steps.arrives
        # Nobody moves for the sake of it, or waits when the plan is to go.
        self._taste[0] = _WHIM if plan.still[cells[0]] > plan.start[cells[0]] + _WHIM else -_WHIM / 3

    def costs(self) -> Floats:
        arrives = self.steps.arrives
        cost = np.where(self._at_the_end, self._spotted, self._quiet)
        cost = np.where(arrives, on_arrival(self.goal, cost), cost)
        cost = np.where(self._on_the_way, self._spotted - arrives, cost)
        return np.asarray(cost + self._taste)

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


def _risks(planner: Planner, name: str) -> Floats:
    """(2, cells): the chances of being spotted in spite of the plan, if still and if moving."""
    game, lattice, watched = planner.game, planner.goals[name].lattice, planner.plan(name).watched
    near = np.array([lattice.beside(watched.still), lattice.beside(watched.moved)])
    risks = near * (_MISJUDGED_BLIND if is_blind(game) else _MISJUDGED)
    if is_blind(game) or options_of(game.scenario).restless:
        risks += _FICKLE * planner.forecast.at_a_turn_of_the_head(lattice, game.figure(name))
    return np.asarray(risks)


def _choices(planner: Planner, random: Random) -> dict[str, _Choice]:
    """Only the best placed may choose to be spotted: the rest would spoil his chance."""

    def cost(name: str) -> float:
        return float(planner.plan(name).start[planner.cell_of(name)])

    leader = min(planner.needed, key=cost, default=None)
    names = sorted(planner.names, key=lambda name: name != leader)
    return {name: _Choice(planner, name, random, shy=name != leader and planner.care > 0) for name in names}


def _planned(planner: Planner, random: Random) -> Game:
    """The game as they know it, with everyone's move made provisionally."""
    game, choices = known(planner.game), _choices(planner, random)
    for name, goal in planner.goals.items():
        if name not in choices and may_move(game, name):
            way = straight_on(game, name, goal, walking_allowance(game, name))
            game = first_allowed(game, name, way)
    unsettled = list(choices)
    for left in range(0 if is_blind(game) else _SECOND_THOUGHTS, -1, -1):
        for name in unsettled:
            game = first_allowed(game, name, choices[name].best_first())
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
    planner = Planner(seat.game, goals)
    if distract(seat, planner):
        return
    if _roll_to_run(seat, planner):
        planner = Planner(seat.game, goals)
    planned = _planned(planner, seat.random)
    for name in sorted(goals, key=lambda name: not goals[name].is_reached(planned, name)):
        put_down(seat, planned, name)
        if _is_quiet(seat.game):
            carry_out(seat, name, goals[name])
        # A deed that is done leaves the rest with something else to do.
        if not _is_quiet(seat.game) or _progress(seat.game) != _progress(planned):
            return
    seat.act("end-turn")


def _roll_to_run(seat: Seat, planner: Planner) -> bool:
    """Noise or no noise, if walking would not beat the dawn. False if nobody does."""
    game = seat.game
    runners = [
        name
        for name in (planner.names if planner.turns_to_spare < _TOO_LATE_TO_WALK else ())
        if planner.goals[name].walk_for(game, name) > walking_allowance(game, name)
        and is_offered(game, "run", name)
    ]
    for name in runners:
        seat.act("run", name)
    return bool(runners)


def _progress(game: Game) -> tuple[bool, int]:
    return mission.is_done(game), len(mission.still_to_do(game))


def _is_quiet(game: Game) -> bool:
    return raid_of(game).phase == "stealth" and not game.outcome
