"""Nothing that the rules say has a length or a piece's name fixed in its words."""

import ast
import re
from collections import defaultdict
from pathlib import Path
from random import Random

import pytest
from pydantic import BaseModel

from tableumpire.board.wording import CENTIMETRES, Message, worded
from tableumpire.rules.engine.ruleset import rules_of
from tableumpire.web.view import Curtain
from tests.rules.playing import Players, random_command, yard
from tests.rules.skirmish import test_random_games as skirmishes
from tests.rules.skirmish.battles import Battle, black, box, red
from tests.rules.stealth import test_random_games as raids

TEXTS = ("text", "why", "label", "asks", "about", "badges", "headline", "phase")


def texts_in(shown, key=""):
    if isinstance(shown, BaseModel):
        for field, value in shown:
            # A piece's button bears its name alone.
            if not (field == "label" and value == getattr(shown, "id", None)):
                yield from texts_in(value, field)
    elif isinstance(shown, tuple | list | dict):
        for each in shown.values() if isinstance(shown, dict) else shown:
            yield from texts_in(each, key)
    elif key in TEXTS:
        yield shown


def plain_parts(text):
    if not isinstance(text, Message):
        return [text]
    return [text.form, *(value for kind, value in text.arguments() if kind == "text")]


def games():
    for seed in range(8):
        yield Players(raids.random_raid(Random(seed), raids.COMBATS[seed]), seed), raids.next_command
        scenario = skirmishes.random_scenario(Random(seed), turns=2)
        yield (
            Players(scenario, seed),
            lambda players, _: skirmishes.untidy_command(players.game, players.random),
        )
    yield Players(yard()), lambda players, _: random_command(players.game, players.random)


def test_in_whole_games_every_length_and_every_name_is_an_argument():
    said = 0
    for players, next_command in games():
        pieces = players.game.scenario.pieces
        names = re.compile(
            "|".join(rf"(?<!wreck of )\b{name}\b" for p in pieces for name in {p.name, p.team or p.name})
        )
        for count in range(60):
            if players.game.outcome:
                break
            events = players.tell(next_command(players, count))
            game, pair = players.game, players.game.on_table()[-1:] + players.game.on_table()[:-1][:1]
            verdict = rules_of(game).verdict(game, *pair) if len(pair) == 2 else ()
            for text in texts_in([events, players.scene, players.prompt, game.errands, verdict]):
                assert not re.search("″|inch", worded(text, CENTIMETRES)), text
                assert not any(map(names.search, plain_parts(text))), text
                said += isinstance(text, Message)
    assert said > 5000


def test_an_id_stands_for_one_form():
    forms = defaultdict(set)
    for path in (Path(__file__).parents[2] / "rules").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            is_said = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "say"
            if is_said and isinstance(node.args[0], ast.Constant):
                forms[node.args[0].value].add(ast.unparse(node.args[1]))
    assert len(forms) > 300
    assert {id: each for id, each in forms.items() if len(each) > 1} == {}


@pytest.mark.parametrize(
    ("order", "inches", "centimetres"),
    [
        ("advance", "Move d6+3″ and shoot", "Move 10.2–22.9 cm (d6+3) and shoot"),
        ("bounce", "Bounce 2d6+6″", "Bounce 20.3–45.7 cm (2d6+6)"),
    ],
)
def test_a_distance_that_is_rolled_is_given_whole_in_centimetres(order, inches, centimetres):
    battle = Battle(red("r", 10, 10, suit="power-armour"), black("b", 40, 40))
    battle.activate("r")
    label = battle.offered[f"order:{order}"].label
    assert (str(label), worded(label, CENTIMETRES).replace("\xa0", " ")) == (inches, centimetres)


def test_a_secret_piece_hides_what_tells_of_it_and_not_what_merely_has_its_name_in_it():
    hidden = black("Scout", 20, 10, secret=True)
    terrain = [box("block", "building", 0, 20, 48, 22, height=6)]
    battle = Battle(red("Scout leader", 10, 40), hidden, black("b", 40, 10), terrain=terrain)
    battle.rest("Scout leader", "Scout")
    told = [str(event.text) for event in Curtain(battle.game, "player").only_open(battle.log)]
    assert "Scout leader (red) is activated." in told
    assert "Scout (black) is activated." in battle.told and "Scout (black) is activated." not in told
