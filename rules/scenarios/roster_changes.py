"""What an import did to the figures, in words."""

from typing import NamedTuple

from pydantic import JsonValue

from tableumpire.rules.scenarios.scenario import Figure, Scenario


class RosterChanges(NamedTuple):
    added: int
    changed: list[str]  # a sentence for each figure


def roster_changes(before: Scenario, after: Scenario) -> RosterChanges:
    kept = [(old, after.roster[old.name]) for old in before.pieces]
    return RosterChanges(
        len(after.pieces) - len(kept), [_change(old, new) for old, new in kept if old != new]
    )


def _change(old: Figure, new: Figure) -> str:
    was, now = (each.model_dump(mode="json", exclude_defaults=True) for each in (old, new))
    words = [
        f"{key} {_becomes(key, now[key])}" if key in now else f"{key} cleared"
        for key in {**was, **now}
        if was.get(key) != now.get(key)
    ]
    return f"{new.name}: {'; '.join(words)}."


def _becomes(key: str, value: JsonValue) -> str:
    parts = value if isinstance(value, list) else [value]
    # Other decimals are inches, which the reader may not be using.
    if key == "notes" or (any(isinstance(part, float) for part in parts) and not key.endswith("_mm")):
        return "changed"
    return "is now " + ", ".join(f"{part:g}" if isinstance(part, float) else str(part) for part in parts)
