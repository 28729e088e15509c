import json

import pytest
from click.testing import CliRunner

from tableumpire.cli import cli


def odds(*words):
    return CliRunner().invoke(cli, ["odds", *map(str, words)])


def first_fraction(*words):
    return json.loads(odds(*words, "--json").stdout)["odds"][0]["fraction"]


@pytest.mark.parametrize(
    ("words", "fraction"),
    [
        (["shoot", "Pirate, SAW", "combat suit", "--as", "stand"], "91/216"),
        (["shoot", "rocket", "gunship", "--as", "stand", "--range", 19], "1/36"),
        (["shoot", "marine", "combat", "--count", 2, "--cover", "hard"], "23/144"),
        (["save", "imp", "--ap", 3, "--face", "side", "--option", "armour_save=pool"], "91/216"),
        (["spot", "power armor", "--fired", "--clutter"], "2/3"),
        (["fight", "marine", "civilian", "--capture", "first", "--option", "lowest_score=1"], "7/15"),
        (["move", "paladin", "--fast"], "1"),
    ],
)
def test_it_answers_each_kind_of_question(words, fraction):
    assert first_fraction(*words) == fraction


def test_it_says_why_a_weapon_cannot_fire():
    assert "cannot fire on the move" in " ".join(odds("shoot", "rocket", "imp").stdout.split())


def test_it_uses_a_scenarios_pieces_and_data(tmp_path):
    path = tmp_path / "bikes.toml"
    path.write_text(
        'ruleset = "sf-skirmish"\n[table]\nwidth = 36\ndepth = 36\n[profiles.jet-bike]\nsave = 5\n'
        '[[pieces]]\nname = "Kit"\nside = "cats"\nprofile = "jet-bike"\n'
    )
    assert (
        first_fraction("save", "Kit", "--scenario", path)
        == first_fraction("save", "jet bike", "--scenario", path)
        == "1/3"
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["shoot", "marnie", "imp"], 'Did you mean "marine"?'),
        (["shoot", "civilian", "imp"], "is unarmed"),
        (["shoot", "marine", "imp", "--range", "nan"], "--range"),
        (["fight", "marine", "imp"], "does not fight"),
        (["move", "gunbot", "--fast"], "no fast move"),
        (["save", "imp", "--option", "pool"], "has no value"),
        (["save", "imp", "--option", "armour_save=pol"], 'Did you mean "pool"?'),
        (["save", "imp", "--scenario", "nowhere.toml"], "no such file"),
    ],
)
def test_bad_input_gets_one_message(words, message):
    result = odds(*words)
    assert result.exit_code and message in result.stderr
