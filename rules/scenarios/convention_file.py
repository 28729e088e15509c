"""A game's conventions: a small file of options, with the table's size and the units to measure in."""

from typing import Annotated, Literal

import tomlkit
from pydantic import BeforeValidator, Field, JsonValue

from tableumpire.board.inputs.complaints import Complaint, checked
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import MM_PER_INCH, Name, Number, Typed, forgiving
from tableumpire.board.inputs.spelling import pick
from tableumpire.board.inputs.toml_text import parse_toml
from tableumpire.board.table import Table
from tableumpire.board.wording import say
from tableumpire.rules.engine.catalogue import Switch
from tableumpire.rules.engine.installed import name_meant, ruleset_named
from tableumpire.rules.scenarios.scenario import USUAL_RULESET, Data, Scenario
from tableumpire.rules.scenarios.scenario_file import scenario_from

UnitName = Literal["in", "cm"]
_UNITS = forgiving(UnitName, {"inches": "in", "centimetres": "cm", "centimeters": "cm"})


class Size(Typed):
    width: Number
    depth: Number


class ConventionSet(Typed):
    """Its lengths are inches. In its file they are in its `units`."""

    format: Literal[1] = 1
    name: Name
    about: Annotated[str, Field(max_length=300)] = ""
    ruleset: Annotated[str, BeforeValidator(name_meant)] = USUAL_RULESET
    units: Annotated[UnitName, _UNITS] = "in"
    table: Size
    options: Data = Field(default_factory=dict)


def parse_conventions(text: str, name: str) -> ConventionSet:
    data = parse_toml(text, name)
    try:
        written = checked(ConventionSet, data)
        return checked_conventions(_scaled(written, 1 / _per_inch(written)))
    except Complaint as complaint:
        raise BadInput(say("in-file", "{text}: {text}", name, complaint.text)) from None


def checked_conventions(given: ConventionSet) -> ConventionSet:
    scenario = scenario_from(given.model_dump(mode="json", include={"ruleset", "table", "options"}))
    return given.but(options=scenario.options)


def conventions_toml(conventions: ConventionSet) -> str:
    data = _scaled(conventions, _per_inch(conventions)).model_dump(mode="json", exclude_defaults=True)
    return tomlkit.dumps({"format": conventions.format, "units": conventions.units, **data})


def _per_inch(conventions: ConventionSet) -> float:
    return MM_PER_INCH / 10 if conventions.units == "cm" else 1.0


def _scaled(conventions: ConventionSet, by: float) -> ConventionSet:
    bare = Scenario(ruleset=conventions.ruleset, table=Table(width=36, depth=36))
    switches = {s.key: s for s in ruleset_named(bare.ruleset).catalogue(bare).switches if not s.of_table}

    def scaled(length: float) -> float:
        return round(length * by, 2 if by > 1 else 3)

    def option(switch: Switch, value: JsonValue) -> tuple[str, JsonValue]:
        if not switch.length:
            return switch.key, value
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise ValueError(f"{switch.key} should be a number, with no quotes or unit.")
        return switch.key, scaled(value)

    try:
        options = dict(option(switches[pick(key, switches)], v) for key, v in conventions.options.items())
    except ValueError as error:
        raise Complaint(f"options: {error}") from None
    size = conventions.table
    return conventions.but(
        table=size.but(width=scaled(size.width), depth=scaled(size.depth)), options=options
    )
