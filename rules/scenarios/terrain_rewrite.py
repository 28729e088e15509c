"""Adds terrain to a scenario's text, and leaves its comments and layout as the player had them."""

import tomllib
from collections.abc import Sequence

import tomlkit
from tomlkit.items import Array

from tableumpire.board.inputs.spelling import slug
from tableumpire.board.terrain import Terrain
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import scenario_toml


def with_terrain_added(text: str, before: Scenario, terrain: Sequence[Terrain]) -> str:
    """`text` is that of `before`."""
    if not terrain:
        return text
    after = before.but(terrain=(*before.terrain, *terrain))
    added = tomllib.loads(scenario_toml(after))["terrain"][len(before.terrain) :]
    document = tomlkit.parse(text)
    heading = next((key for key in document if slug(key) == "terrain"), "terrain")
    if isinstance(listed := document.get(heading), Array):
        listed.extend(added)
        return tomlkit.dumps(document)
    return f"{text.rstrip()}\n\n{tomlkit.dumps({heading: added})}"
