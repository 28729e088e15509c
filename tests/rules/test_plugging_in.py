"""A ruleset that the program has never heard of: tests/plugin holds it as pip would install it."""

from contextlib import closing
from random import Random

import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.rules.engine.commands import Act, Answer, Undo
from tableumpire.rules.engine.installed import all_rulesets, ruleset_named
from tableumpire.rules.scenarios.scenario_file import parse_scenario, scenario_from, scenario_toml
from tableumpire.rules.skirmish.ruleset import Skirmish
from tableumpire.rules.stealth.fight.handover import RaidersSkirmish
from tableumpire.rules.storage.sitting import Sitting
from tests.conftest import forget_rulesets
from tests.rules.playing import Players, random_command
from tests.rules.stealth.tables import sample

HILL = {
    "ruleset": "Hill",
    "table": {"width": 12, "depth": 12},
    "pieces": [
        {"name": "Ann", "side": "red", "at": [6, 4], "Worth": 2},
        {"name": "Bo", "side": "blue", "at": [6, 8]},
    ],
}

pytestmark = pytest.mark.usefixtures("plugin")


def test_its_keys_are_checked_and_saved_like_any_other():
    text = scenario_toml(scenario_from(HILL))
    assert parse_scenario(text, "hill.toml") == scenario_from(HILL)
    with pytest.raises(BadInput, match=r'line \d+: piece "Ann", wroth: .* Did you mean "worth"'):
        parse_scenario(text.replace("worth", "wroth"), "hill.toml")
    with pytest.raises(BadInput, match='piece "Ann", worth: should be a whole number'):
        parse_scenario(text.replace("worth = 2", 'worth = "lots"'), "hill.toml")


def test_its_state_is_stored_restored_in_mid_question_and_undone(tmp_path):
    path = tmp_path / "hill.umpire"
    sitting = Sitting.begin(scenario_from(HILL), path, Random(0))
    for command in (Act(action="claim", piece="Ann"), Answer(dice=[5]), Act(action="claim", piece="Bo")):
        sitting.tell(command)
    sitting.journal.close()
    sitting = Sitting.restore(path, Random(0))
    with closing(sitting.journal):
        sitting.tell(Answer(dice=[6]))
        assert sitting.game.states["hill"].points == {"red": 2, "blue": 1}
        sitting.tell(Undo())
        assert sitting.game.states["hill"].points == {"red": 2}


def test_a_game_whose_rules_have_been_uninstalled_says_so(tmp_path, monkeypatch):
    Sitting.begin(scenario_from(HILL), tmp_path / "hill.umpire", Random(0)).journal.close()
    monkeypatch.undo()
    forget_rulesets()
    with pytest.raises(BadInput, match='The "hill" rules are not installed'):
        Sitting.restore(tmp_path / "hill.umpire", Random(0))


def test_a_scenario_may_hold_the_keys_of_rules_that_it_is_not_played_by():
    pieces = [{"name": "Ann", "side": "red", "Suit": "Power Armor", "route": [1, 2]}]
    scenario = scenario_from({**HILL, "pieces": pieces, "noises": [{"at": [1, 1]}]})
    assert scenario.pieces[0].model_extra == {"suit": "power-armour", "route": [1, 2]}
    assert "[[noises]]" in scenario_toml(scenario)


def test_every_ruleset_is_played_with_no_scene_built(monkeypatch):
    for kind in (*map(type, all_rulesets().values()), RaidersSkirmish):
        monkeypatch.setattr(kind, "scene", lambda *_: pytest.fail("a scene was built"))
    raid = sample("first-game")
    handed_over = Players(raid.but(options={"combat": "sf-skirmish"}))
    for action in ("start", "alarm"):
        handed_over.act(action)
    assert isinstance(ruleset_named("stealth").in_force(handed_over.game), Skirmish)
    hill = Players(HILL)
    for players in (hill, handed_over, Players(raid), Players(sample("meeting"))):
        for _ in range(60):
            if not players.game.outcome:
                players.tell(random_command(players.game, players.random))
        assert players.game.turn > 0
    assert hill.game.outcome.why.id == "held"
    assert hill.game.states["hill"].points[hill.game.outcome.winner] >= 3
