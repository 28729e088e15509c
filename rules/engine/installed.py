"""The rulesets that are installed. Each is an entry point, and none is imported until it is asked for."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.spelling import pick, slug

if TYPE_CHECKING:
    from tableumpire.rules.engine.ruleset import Ruleset

GROUP = "tableumpire.rulesets"


@cache
def installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=GROUP)}


@cache
def ruleset_named(name: str) -> "Ruleset":
    if name not in installed():
        raise BadInput(f'The "{name}" rules are not installed. Install the package that has them.')
    ruleset: Ruleset = installed()[name].load()()
    return ruleset


def all_rulesets() -> dict[str, "Ruleset"]:
    """In the order in which the set-up guide offers them."""
    found = {name: ruleset_named(name) for name in installed()}
    return dict(sorted(found.items(), key=lambda each: (each[1].rank, each[0])))


def name_meant(typed: object) -> str:
    """Raises a ValueError that suggests one."""
    if slug(str(typed)) in installed():
        return slug(str(typed))
    rulesets = all_rulesets()
    return pick(typed, rulesets, {also: name for name, each in rulesets.items() for also in each.also})
