"""Brings a game of format 1 up to date. It reads only data, and names what that release stored."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from tableumpire.rules.engine.state import Game
from tableumpire.rules.storage.changes import changed, changes_between
from tableumpire.rules.storage.journal import Entry

Json = dict[str, Any]

_STATES = {"raid": "stealth", "battle": "sf-skirmish"}


def is_format_1(entries: Sequence[Entry]) -> bool:
    """By what it holds, as the number in the file's header may be what is damaged."""
    return "states" not in changed(None, entries[0].changes)


def upgraded(entries: Sequence[Entry]) -> Iterator[Entry]:
    old: Json = {}
    before: Game | None = None
    for entry in entries:
        was, old = old, changed(old, entry.changes)
        same = before and old["scenario"] is was["scenario"]
        scenario = before.scenario if before and same else _scenario(old["scenario"])
        after = Game.model_validate({**_game(old), "scenario": scenario})
        yield entry.but(changes=changes_between(before, after))
        before = after


def _game(old: Json) -> Json:
    game = {key: value for key, value in old.items() if key not in _STATES}
    states = game["states"] = {name: old[key] for key, name in _STATES.items() if old[key]}
    if len(states) == 2:
        states["stealth"] = {**states["stealth"], "phase": "skirmish"}
    if old["outcome"]:
        game["outcome"] = _outcome(old["outcome"], {piece["side"] for piece in old["scenario"]["pieces"]})
    return game


def _scenario(old: Json) -> Json:
    """Every ruleset's keys were stored with every scenario, mostly empty."""

    def given(keys: Json) -> Json:
        return {k: v for k, v in keys.items() if v not in (None, [], {}) and (k, v) != ("maneuvers", 1)}

    return {**given(old), "pieces": [given(piece) for piece in old["pieces"]]}


def _outcome(said: str, sides: set[str]) -> Json:
    won = (side for side in sides if re.match(rf"(the )?{re.escape(side)} wins?:", said, re.IGNORECASE))
    return {
        "winner": next(won, None),
        "why": said,
        "by_word": bool(re.search("players ended|concedes", said)),
    }
