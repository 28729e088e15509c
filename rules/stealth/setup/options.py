"""A scenario's switches and numbers, laid over those in defaults.toml."""

import tomllib
from importlib import resources
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from tableumpire.board.inputs.complaints import checked
from tableumpire.board.inputs.fields import Inches, Number, Typed, Whole, forgiving
from tableumpire.board.inputs.spelling import slug
from tableumpire.board.table import Table
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.scenarios.scenario import Data, Figure, Scenario
from tableumpire.rules.stealth.hunting.temper import HuntOptions
from tableumpire.rules.stealth.setup.keys import keys_of, unit_of

Combat = Literal["basic", "sf-skirmish", "manual"]
Alarm = Literal["spotting", "suspicion"]
Aggression = Literal["cautious", "normal", "aggressive"]
Level = Literal["calm", "tense", "blind"]

DEFAULTS = tomllib.loads((resources.files(__package__) / "defaults.toml").read_text("utf-8"))
_LEVELS = DEFAULTS.pop("levels")
_USUAL_SPAN = 36


def _two_distances(given: object) -> object:
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise ValueError("should be two distances, [still, moving], such as [5, 10].")
    return given


def _still_first(row: tuple[float, float]) -> tuple[float, float]:
    if row[0] > row[1]:
        raise ValueError("a still target would be seen further off than a moving one. Put [still, moving].")
    return row


Row = Annotated[tuple[Inches, Inches], BeforeValidator(_two_distances), AfterValidator(_still_first)]
Score = Annotated[Whole, Field(ge=1, le=6)]
Factor = Annotated[Number, Field(ge=0, le=100)]
Likelihood = Annotated[Number, Field(ge=0, le=1)]


class Chart(Typed):
    open: Row
    edge: Row
    deep: Row
    dense: Row

    @property
    def rows(self) -> tuple[Row, ...]:
        """From the least concealment to the most."""
        return self.open, self.edge, self.deep, self.dense


class NoisePull(Typed):
    cautious: Factor
    normal: Factor
    aggressive: Factor


class Whims(Typed):
    pause: Likelihood
    turn: Likelihood
    reroute: Likelihood

    @model_validator(mode="after")
    def _leave_room_to_walk(self) -> Self:
        if round(self.pause + self.turn + self.reroute, 6) > 1:
            raise ValueError("pause, turn and reroute add up to more than 1. Lower one of them.")
        return self


class Options(Typed):
    combat: Annotated[Combat, forgiving(Combat, {"skirmish": "sf-skirmish", "measure": "manual"})]
    alarm: Annotated[Alarm, forgiving(Alarm)]
    bodies: bool | None = None
    aggression: Annotated[Aggression, forgiving(Aggression)]
    pressure: Annotated[Level, forgiving(Level, {"none": "calm"})]
    blind: bool
    restless: bool
    whims: Whims
    contacts: bool
    decoys: Likelihood
    contact_range: Inches
    dawn: Whole
    guard_change: Whole
    reinforcements: Annotated[Whole, Field(le=100)]
    reinforce_after: Annotated[Whole, Field(ge=1)]
    move: Inches
    sneak: Inches
    deploy_within: Annotated[Inches, Field(ge=1)]
    arrival: Inches
    carry_on: bool
    noise_by_path: bool
    hearing: Inches
    arc: Annotated[Number, Field(ge=1, le=360)]
    woods_edge: Inches
    doubt: Factor
    distract_range: Inches
    distract_on: Score
    kill_on: Score
    task_on: Score
    bog_on: Annotated[Whole, Field(le=6)]
    bail: Inches
    sneak_troops_and_recon_only: bool
    sneak_no_vehicles_in_woods: bool
    sneak_free_facing: bool
    sneak_and_act: bool
    noise_pull: NoisePull
    hunt: HuntOptions
    chart: Chart
    vehicle_chart: Chart
    # The options of the fight after the alarm, which that ruleset checks.
    skirmish: Data = Field(default_factory=dict)

    @property
    def bodies_raise_the_alarm(self) -> bool:
        """They go with the slower alarm, unless the scenario says otherwise."""
        return self.alarm == "suspicion" if self.bodies is None else self.bodies

    def chart_for(self, target: Figure) -> Chart:
        return self.chart if unit_of(target) == "troops" else self.vehicle_chart

    def move_of(self, figure: Figure) -> float:
        return max(keys_of(figure).movement, default=self.move)


def _laid_over(defaults: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """Keeps the given keys as they were spelt, so that a complaint can find their line."""
    left = {slug(key): (key, value) for key, value in defaults.items()}
    merged = {}
    for key, value in given.items():
        _, default = left.pop(slug(key), (key, None))
        both_tables = isinstance(default, dict) and isinstance(value, dict)
        merged[key] = _laid_over(default, value) if both_tables else value
    return merged | dict(left.values())


def defaults_at(level: Level, table: Table) -> dict[str, Any]:
    defaults: dict[str, Any] = DEFAULTS | _LEVELS[level]
    return defaults | {"dawn": round(defaults["dawn"] * max(1, span_of(table) / _USUAL_SPAN))}


def span_of(table: Table) -> float:
    """From the defenders' edge to the infiltrators'."""
    return table.depth if table.defenders_edge in ("near", "far") else table.width


@by_identity
def options_of(scenario: Scenario) -> Options:
    def over(defaults: dict[str, Any]) -> Options:
        return checked(Options, _laid_over(defaults, scenario.options), ("options",))

    return over(defaults_at(over(DEFAULTS).pressure, scenario.table))
