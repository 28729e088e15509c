"""A scenario's `[mission]`, and the parts that its figures play in it."""

from typing import Annotated, Literal

import shapely
from pydantic import Field

from tableumpire.board.inputs.complaints import Complaint
from tableumpire.board.inputs.fields import Name, Point, Typed, Whole, forgiving
from tableumpire.board.terrain import Terrain
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.rolling import Difficulty
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS

Kind = Literal["sabotage", "rescue", "steal", "silence", "slip-through"]
Role = Literal["officer", "captive", "spare"]

AT_A_PLACE: tuple[Kind, ...] = ("sabotage", "rescue", "steal")
MARKER_RADIUS = 0.5
MOST_SEED = 2**63 - 1  # that TOML holds
_OTHER_NAMES = {"silence-an-officer": "silence", "slip": "slip-through"}
# The kind of mission that has each role, and the side that it is on.
_CAST: dict[Role, tuple[Kind, str]] = {"officer": ("silence", DEFENDERS), "captive": ("rescue", INFILTRATORS)}


class Rolled(Typed):
    """How a raid was rolled, and how the automatic raiders fared in it."""

    difficulty: Annotated[Difficulty, forgiving(Difficulty)]
    seed: Annotated[int, Field(ge=-MOST_SEED, le=MOST_SEED)]
    games: Whole
    won: Whole
    tuned: tuple[Name, ...] = ()  # the options that were set for this raid alone


class Mission(Typed):
    kind: Annotated[Kind, forgiving(Kind, _OTHER_NAMES)] | None = None
    briefing: Annotated[str, Field(max_length=1000)] = ""
    # A marker on the table, in place of the terrain that is marked as the objective.
    at: Point | None = None
    marker: Name = "the marker"
    prize: Name = "the prize"
    need: Annotated[Whole, Field(ge=1)] = 1  # to slip through
    rolled: Rolled | None = None


class MissionKeys(Typed):
    mission: Mission = Mission()


class RoleKeys(Typed):
    role: Annotated[Role, forgiving(Role)] | None = None


@by_identity
def mission_of(scenario: Scenario) -> Mission:
    return scenario.keyed(MissionKeys).mission


@by_identity
def roles_of(scenario: Scenario) -> dict[str, Role]:
    return {figure.name: role for figure in scenario.pieces if (role := figure.keyed(RoleKeys).role)}


def cast_as(scenario: Scenario, role: Role) -> str | None:
    return next((name for name, his in roles_of(scenario).items() if his == role), None)


@by_identity
def kind_of(scenario: Scenario) -> Kind:
    if kind := mission_of(scenario).kind:
        return kind
    usual: Kind = "sabotage" if _marked(scenario) else "slip-through"
    return next((kind for role, (kind, _) in _CAST.items() if cast_as(scenario, role)), usual)


def _marked(scenario: Scenario) -> tuple[Terrain, ...]:
    mission = mission_of(scenario)
    if mission.at:
        return (marker_at(mission.marker, mission.at),)
    return tuple(feature for feature in scenario.terrain if feature.objective)


def marker_at(name: str, at: Point) -> Terrain:
    """It is never on the board, so it neither hides nor hinders."""
    disc = shapely.Point(at).buffer(MARKER_RADIUS, quad_segs=4)
    rim = tuple((x, y) for x, y in disc.exterior.coords[:-1])
    return Terrain.model_construct(name=name, kind="clutter", height=0, outline=rim, objective=True)


@by_identity
def sites_of(scenario: Scenario) -> tuple[Terrain, ...]:
    """Where the task is done."""
    return _marked(scenario) if kind_of(scenario) in AT_A_PLACE else ()


def check_mission(scenario: Scenario) -> None:
    _check_roles(scenario)
    mission, kind, sites = mission_of(scenario), kind_of(scenario), sites_of(scenario)
    if mission.at and (wrong := scenario.off_the_table("the mission's marker", mission.at)):
        raise Complaint(wrong, ("mission", "at"))
    if kind in AT_A_PLACE and not sites:
        raise Complaint(
            f'mission: "{kind}" needs a place. Mark a terrain feature as the objective, or add at = [x, y].',
            ("mission", "kind"),
        )
    if kind != "sabotage" and len(sites) > 1:
        raise Complaint(
            f'mission: "{kind}" has one objective, and {len(sites)} features are marked. Keep one.',
            ("mission", "kind"),
        )
    roles = roles_of(scenario)
    raiders = sum(each.side == INFILTRATORS and each.name not in roles for each in scenario.pieces)
    if mission.need > max(raiders, 1):
        raise Complaint(
            f"mission, need: {mission.need} cannot get through when {raiders} set out. Make it smaller.",
            ("mission", "need"),
        )


def _check_roles(scenario: Scenario) -> None:
    for role, (kind, side) in _CAST.items():
        cast = [(n, f) for n, f in enumerate(scenario.pieces) if roles_of(scenario).get(f.name) == role]
        if kind_of(scenario) == kind and not cast:
            cause = f'"{kind}" needs one of the {side} with role = "{role}". Give one that role first.'
            raise Complaint(f"mission: {cause}", ("mission", "kind"))
        for index, figure in cast:
            if figure.side != side:
                cause = f"the {role} is one of the {side}. Change his side, or his role."
            elif kind_of(scenario) != kind:
                cause = f'only a "{kind}" mission has this role. Remove it, or change the kind of mission.'
            elif figure is not cast[0][1]:
                cause = f'"{cast[0][1].name}" is the {role} already. Keep one.'
            else:
                continue
            raise Complaint(f'piece "{figure.name}", role: {cause}', ("pieces", index, "role"))
