"""Which unit goes where: to hold something, to fight somebody, or to look for the enemy."""

import math
from collections.abc import Sequence
from functools import lru_cache

from tableumpire.board.inputs.fields import Point
from tableumpire.board.wording import Text, say
from tableumpire.rules.skirmish.automatic.knowledge import Intel, Model
from tableumpire.rules.skirmish.automatic.searching import sweep, trails
from tableumpire.rules.skirmish.automatic.worth import can_harm, fails
from tableumpire.rules.skirmish.briefing import Briefing, Goal
from tableumpire.rules.skirmish.setup.forces import Kit, Unit

Team = tuple[Model, ...]

# Passengers get out this near their goal or an enemy, and nobody boards for less than twice as far.
_SHORT_WALK = 6.0


def gap(team: Sequence[Model], point: Point) -> float:
    return min(math.dist(model.point, point) for model in team)


@lru_cache(maxsize=16)
def goal_for(intel: Intel, briefing: Briefing, unit: Unit) -> Goal | None:
    team = intel.team(unit)
    holds = [goal for goal in briefing.goals if goal.kind == "hold"]
    if held := _shared_out(intel, holds).get(unit):
        return held
    foes = [foe for foe in intel.foes if can_harm(team, foe, intel.options)]
    shared = [goal for goal in holds if goal.by is None and _can_hold(team)]
    # A unit to spare joins the fight for the nearest objective that the enemy is at.
    if disputed := [goal for goal in shared if _models_at(goal, intel.foes)]:
        return min(disputed, key=lambda goal: gap(team, goal.at))
    if spotted := [foe for foe in foes if not foe.remembered]:
        foe = min(spotted, key=lambda foe: gap(team, foe.point))
        return Goal("fight", foe.point, say("team", "{team}", foe.unit), radius=0)
    if shared:
        return min(shared, key=lambda goal: gap(team, goal.at))
    searches = [goal for goal in briefing.goals if goal.kind == "search"] or trails(foes) or sweep(intel)
    nearest = min(searches, key=lambda goal: gap(team, goal.at), default=None)
    return _shared_out(intel, searches).get(unit, nearest)


def _can_hold(team: Team) -> bool:
    return team[0].kit.kind != "flyer" or bool(team[0].riders)


def _models_at(goal: Goal, models: Sequence[Model]) -> int:
    return sum(m.figures for m in models if math.dist(m.point, goal.at) <= goal.radius + m.piece.radius)


def _shared_out(intel: Intel, goals: Sequence[Goal]) -> dict[Unit, Goal]:
    """A goal to a unit, to whichever can be there soonest. Of two that are there, the larger stays."""
    teams = {unit: intel.team(unit) for unit in dict.fromkeys(model.unit for model in intel.own)}
    given = {unit: goal for goal in goals for unit in teams if goal.by in unit.members}
    pairs = sorted(
        (_turns_to(team, goal), -sum(model.figures for model in team), n, unit)
        for n, goal in enumerate(goals)
        for unit, team in teams.items()
        if goal.by is None and (goal.kind != "hold" or _can_hold(team))
    )
    taken = set()
    for turns, _, n, unit in pairs:
        if unit not in given and n not in taken and math.isfinite(turns):
            given[unit] = goals[n]
            taken.add(n)
    return given


def speed(team: Sequence[Model]) -> float:
    """In a turn, going fast."""
    return min(0 if model.immobile else (model.kit.fast or model.kit.move).mean for model in team)


def _turns_to(team: Team, goal: Goal) -> float:
    far = gap(team, goal.at) - goal.radius - team[0].piece.radius
    return 0 if far <= 0 else far / speed(team) if speed(team) > 0 else math.inf


def reason_to_get_out(intel: Intel, briefing: Briefing, vehicle: Model, riders: Sequence[Kit]) -> Text:
    """Empty while they are better off aboard."""
    if vehicle.immobile:
        return say("ride-is-stuck", "{piece} can go no further", vehicle.name)
    goal = goal_for(intel, briefing, vehicle.unit)
    if goal and goal.kind == "hold" and gap([vehicle], goal.at) <= goal.radius + _SHORT_WALK:
        return say("ride-is-over", "{text} is a short walk away", goal.what)
    for foe in intel.foes:
        harmed = any(fails(w, foe.kit, intel.options).any() for kit in riders for w in kit.weapons)
        if harmed and not foe.remembered and gap([vehicle], foe.point) <= 2 * _SHORT_WALK:
            return say("ride-meets-enemy", "{team} is close", foe.unit)
    return ""


def is_worth_boarding(intel: Intel, briefing: Briefing, unit: Unit, vehicle: Model, under_fire: bool) -> bool:
    """For a long way, in something faster than walking or safer."""
    team, goal = intel.team(unit), goal_for(intel, briefing, unit)
    if goal is None or gap(team, goal.at) < goal.radius + 2 * _SHORT_WALK:
        return False
    better = speed([vehicle]) > speed(team) or (under_fire and bool(vehicle.kit.armour))
    return better and not reason_to_get_out(intel, briefing, vehicle, [model.kit for model in team])
