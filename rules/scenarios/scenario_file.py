"""Scenarios as TOML files."""

import contextlib
import re
from pathlib import Path

import numpy as np
import tomlkit
from pydantic import JsonValue, TypeAdapter

from tableumpire.board.inputs.complaints import Complaint, Place
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import read_text, write_atomically
from tableumpire.board.inputs.spelling import pick, slug
from tableumpire.board.inputs.toml_text import parse_toml
from tableumpire.rules.engine.catalogue import Switch
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.scenarios.keys import checked_scenario
from tableumpire.rules.scenarios.scenario import Scenario

_LIST_HEADING = re.compile(r"(?im)^[ \t]*\[\[[ \t]*([a-z_-]+)[ \t]*\]\]")


def load_scenario(path: Path) -> Scenario:
    return parse_scenario(read_text(path), str(path))


def parse_scenario(text: str, name: str) -> Scenario:
    """`name` is what messages call the file."""
    # To TOML, [[Pieces]] and [[pieces]] would be two lists.
    text = _LIST_HEADING.sub(lambda heading: f"[[{heading[1].lower().replace('-', '_')}]]", text)
    data = parse_toml(text, name)
    try:
        return scenario_from(data)
    except Complaint as complaint:
        line = _line_of(complaint.place, text)
        raise BadInput(f"{name}{f', line {line}' if line else ''}: {complaint}") from None


def scenario_from(data: object) -> Scenario:
    """Checks everything, the ruleset's options and words included."""
    scenario = checked_scenario(data)
    _check_floors(scenario)
    ruleset = ruleset_named(scenario.ruleset)
    ruleset.check(scenario)
    if not scenario.options:
        return scenario
    # The guide finds an option only as the ruleset spells it.
    switches = {
        slug(switch.key): switch for switch in ruleset.catalogue(scenario).switches if not switch.of_table
    }
    options = dict(_as_meant(switches.get(slug(key)), key, value) for key, value in scenario.options.items())
    return scenario if options == scenario.options else scenario.but(options=options)


def _check_floors(scenario: Scenario) -> None:
    for index, figure in enumerate(scenario.pieces):
        if figure.at and figure.z and not scenario.board.bears(*figure.at, figure.z):
            heights = " or ".join(f"{each:g}" for each in np.round(scenario.board.heights_at(*figure.at), 2))
            cause = f"there is nothing to stand on at {figure.z:g}. Use {heights}, or elevation for a flyer."
            raise Complaint(f'piece "{figure.name}", z: {cause}', ("pieces", index, "z"))


def _as_meant(switch: Switch | None, key: str, value: JsonValue) -> tuple[str, JsonValue]:
    if switch and isinstance(value, str):
        # A ruleset may take further words, which stay as they are.
        with contextlib.suppress(ValueError):
            if switch.choices:
                value = pick(value, switch.choices)
            elif isinstance(switch.default, bool):
                value = TypeAdapter(bool).validate_python(value)
            elif isinstance(switch.default, int | float):
                value = float(value)
    return switch.key if switch else key, value


def scenario_toml(scenario: Scenario) -> str:
    """Readable TOML that leaves out what is default."""
    data = scenario.model_dump(mode="json", exclude_defaults=True)
    for feature, written in zip(scenario.terrain, data.get("terrain", []), strict=True):
        written["height"] = feature.height
    first = {"format": scenario.format, "name": scenario.name, "ruleset": scenario.ruleset}
    return tomlkit.dumps({key: _plain(value) for key, value in {**first, **data}.items()})


def save_scenario(scenario: Scenario, path: Path) -> None:
    write_atomically(path, scenario_toml(scenario).encode())


def _plain(value: object) -> object:
    """Whole numbers without their `.0`, and no empty values, which TOML cannot hold."""
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_plain(each) for each in value if each is not None]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _line_of(place: Place, text: str) -> int | None:
    """The line of the deepest part of `place` that can be found."""
    lines = text.split("\n")
    found, start = None, 0
    for step, following in zip(place, (*place[1:], None), strict=False):
        if isinstance(step, int):
            continue
        key = re.escape(step)
        pattern = re.compile(rf"\s*(\[+\s*(\S+\.)?{key}\s*\]|\"?{key}\"?\s*=)", re.IGNORECASE)
        hits = [n for n in range(start, len(lines)) if pattern.match(lines[n])]
        if hits and found is not None and not lines[hits[0]].lstrip().startswith("["):
            # A key that is missing here must not be found in the next entry.
            hits = [] if any(line.startswith("[") for line in lines[start : hits[0]]) else hits
        if not hits:
            break
        listed = isinstance(following, int) and lines[hits[0]].lstrip().startswith("[[")
        index = following if isinstance(following, int) and listed else 0
        found = start = hits[min(index, len(hits) - 1)] + 1
    return found
