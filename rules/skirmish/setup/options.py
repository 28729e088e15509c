"""The skirmish's switches and numbers. Each field's description is its label in the set-up guide."""

from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from tableumpire.board.inputs.complaints import checked
from tableumpire.board.inputs.fields import Inches, Name, Typed, Whole, forgiving
from tableumpire.rules.scenarios.scenario import Scenario

# A raid that hands over to these rules keeps their options in this table of its own.
NESTED = "skirmish"

Rounding = Literal["up", "down"]
Watchers = Literal["anybody", "power-armour"]
Ties = Literal["reroll", "stand"]
ArmourSave = Literal["faces", "under", "pool", "literal"]
Scoring = Literal["each-turn", "last-turn"]
Holding = Literal["most-models", "no-enemy"]
Sides = Annotated[
    tuple[Name, ...], BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])
]
Small = Annotated[Whole, Field(le=20)]


def _rule(default: object, label: str, *, length: bool = False, house: bool = False) -> Any:
    return Field(default, description=label, json_schema_extra={"length": length, "house": house})


# A number that the published rules do not give.
_house = partial(_rule, house=True)


class Options(Typed):
    automatic: Sides = _rule((), "The app plays this side")
    turn_limit: Whole = _rule(0, "The last turn (0: play until one side is left)")
    events: bool = _rule(True, "A random-event chit goes in the cup")
    own_cup: bool = _rule(False, "We draw real chits from our own cup")
    bystanders: tuple[Name, ...] = _rule(("civilians",), "Sides that take no part in the fight")

    half_rof: Annotated[Rounding, forgiving(Rounding)] = _rule("up", "Half ROF is rounded")
    overwatch: Annotated[Watchers, forgiving(Watchers)] = _rule("anybody", "Who may set overwatch")
    cover_helps_unarmoured: bool = _rule(True, "Cover gives a save to a suit that has none")
    one_fails_saves: bool = _rule(True, "A natural 1 fails a figure's save")
    six_saves_figures: bool = _rule(False, "A natural 6 saves figures as it does vehicles")
    armour_save: Annotated[ArmourSave, forgiving(ArmourSave)] = _rule("faces", "How vehicle armour saves")
    ties: Annotated[Ties, forgiving(Ties, {"re-roll": "reroll"})] = _rule("reroll", "Ties in hand to hand")
    lowest_score: Annotated[Whole, Field(le=1)] = _rule(0, "The lowest score in hand to hand, 0 or 1")
    capture_overrides: bool = _rule(False, "A declared capture overrides a killing double")

    murk_range: Inches = _rule(12, "How far a unit shoots in murk", length=True)
    meteor_radius: Inches = _rule(3, "The meteor's radius", length=True)
    meteor_ap: Small = _rule(5, "The meteor's AP")
    explosion_radius: Inches = _rule(4, "The reach of exploding cargo", length=True)
    explosion_ap: Small = _rule(1, "The AP of exploding cargo")

    scoring: Annotated[Scoring, forgiving(Scoring)] = _house("each-turn", "Objectives score after")
    holding: Annotated[Holding, forgiving(Holding)] = _house("most-models", "A side holds an objective with")
    objective_turns: Annotated[Whole, Field(ge=1)] = _house(6, "Turns, with objectives and no last turn")
    coherency: Inches = _house(2, "A figure stays this near a team-mate", length=True)
    among_civilians: Inches = _house(2, "This near a civilian, an enemy needs a positive ID", length=True)
    boarding: Inches = _house(2, "A team boards a vehicle from this near", length=True)
    smoke_radius: Annotated[Inches, Field(ge=0.5)] = _house(2, "The radius of smoke", length=True)
    smoke_turns: Small = _house(1, "Smoke outlasts its own turn by this many")
    crash_damage: bool = _house(True, "A crashing flyer explodes")
    crash_distance: Inches = _house(24, "How far ahead a flyer crashes", length=True)
    crash_radius: Inches = _house(4, "The radius of a crash", length=True)
    crash_ap: Small = _house(1, "The AP of a crash")


def options_of(scenario: Scenario) -> Options:
    if scenario.ruleset == "sf-skirmish":
        return checked(Options, scenario.options, ("options",))
    return checked(Options, scenario.options.get(NESTED, {}), ("options", NESTED))
