"""Brings a game of format 1 up to date. That format stored sentences, so here alone they are parsed."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from tableumpire.board.wording import Message, Team, Throw
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.judge import run
from tableumpire.rules.engine.state import TURN_BEGINS, Event, Game, Reply
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.storage.changes import changed, changes_between
from tableumpire.rules.storage.journal import Entry

Json = dict[str, Any]

_STATES = {"raid": "stealth", "battle": "sf-skirmish"}
# The id of a message that was a sentence.
_SENTENCE = "format-1"
_LENGTH = r"(?:(?P<count>\d*)d(?P<faces>\d+)(?P<plus>[+-]\d+)?|(?P<inches>\d+(?:\.\d+)?))″"


def is_format_1(entries: Sequence[Entry]) -> bool:
    """By what it holds, as the number in the file's header may be what is damaged."""
    return "states" not in changed(None, entries[0].changes)


def upgraded(entries: Sequence[Entry]) -> Iterator[Entry]:
    old: Json = {}
    before: Game | None = None
    for entry in entries:
        old = changed(old, entry.changes)
        after, reader = _game(old), _reader(old["scenario"])
        yield entry.but(changes=changes_between(before, after), events=tuple(map(reader.event, entry.events)))
        before = after


def asked_again(game: Game) -> Game:
    """A question that was open in format 1, with its answers put under the ids that the rules now ask by."""
    held = game.question
    if held is None or held.prompt.text.id != _SENTENCE:
        return game
    given, replies = iter(held.replies), tuple[Reply, ...]()
    while now := run(game.but(question=None), held.command, replies)[0].question:
        asked = now.prompt.text
        if (reply := next((each for each in given if str(each.asked) == str(asked)), None)) is None:
            same = str(asked) == str(held.prompt.text)
            return game.but(question=now if same else held.but(replies=replies))
        replies += (reply.but(asked=asked),)
    return game.but(question=held.but(replies=replies))


class _Reader:
    """Finds the pieces, teams and lengths in the sentences of a game with that scenario."""

    def __init__(self, old: Json) -> None:
        self.scenario = Scenario.model_validate({**_given(old), "pieces": list(map(_given, old["pieces"]))})
        pieces = self.scenario.pieces
        self._teams = {
            each.team: Team(each.team, each.side, tuple(p.name for p in pieces if p.team == each.team))
            for each in pieces
            if each.team and each.team not in self.scenario.roster
        }
        names = "|".join(map(re.escape, sorted([*self.scenario.roster, *self._teams], key=len, reverse=True)))
        self._blank = re.compile(rf"{_LENGTH}|(?<![\w-])(?P<name>{names or '(?!)'})(?![\w-])")

    def message(self, said: str, id: str = _SENTENCE) -> Message:
        form, args, start = "", list[object](), 0
        for found in self._blank.finditer(said):
            blank, value = self._argument(found)
            form += "{text}" + blank
            args += [said[start : found.start()], value]
            start = found.end()
        return Message(id, form + "{text}", *args, said[start:])

    def _argument(self, found: re.Match[str]) -> tuple[str, object]:
        if name := found["name"]:
            return ("{team}", self._teams[name]) if name in self._teams else ("{piece}", name)
        if inches := found["inches"]:
            return "{length:fine}" if re.fullmatch(r"[1-9]\d*\.\d\d", inches) else "{length}", float(inches)
        return "{roll}", Throw(int(found["count"] or 1), int(found["faces"]), int(found["plus"] or 0))

    def event(self, event: Event) -> Event:
        said = str(event.text)
        opens_a_turn = event.kind == "phase" and re.match(r"Turn \d+[.:]", said)
        return event.but(text=self.message(said, TURN_BEGINS if opens_a_turn else _SENTENCE))

    def within(self, old: Any, key: str = "") -> Any:
        if isinstance(old, dict):
            return {key: each if key == "command" else self.within(each, key) for key, each in old.items()}
        if isinstance(old, list):
            return [self.within(each) for each in old]
        return self.message(old) if old and key in ("text", "why", "label", "asked") else old


_reader = by_identity(_Reader)


def _given(keys: Json) -> Json:
    """Every ruleset's keys were stored with every scenario, mostly empty."""
    return {k: v for k, v in keys.items() if v not in (None, [], {}) and (k, v) != ("maneuvers", 1)}


def _game(old: Json) -> Game:
    reader = _reader(old["scenario"])
    game = {key: value for key, value in old.items() if key not in _STATES}
    game |= {key: reader.within(old[key]) for key in ("errands", "question")}
    states = {name: dict(old[key]) for key, name in _STATES.items() if old[key]}
    if battle := states.get("sf-skirmish"):
        battle["impacts"] = reader.within(battle["impacts"])
        if raid := states.get("stealth"):
            raid["phase"] = "skirmish"
    if said := old["outcome"]:
        won = (s for s in reader.scenario.sides if re.match(rf"(?i)(the )?{re.escape(s)} wins?:", said))
        by_word = bool(re.search("players ended|concedes", said))
        game["outcome"] = {"winner": next(won, None), "why": reader.message(said), "by_word": by_word}
    return Game.model_validate({**game, "scenario": reader.scenario, "states": states})
