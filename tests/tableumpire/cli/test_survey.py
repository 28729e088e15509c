import json

import pytest
from click.testing import CliRunner

from tableumpire.cli import cli
from tableumpire.rules.scenarios.scenario_file import load_scenario, parse_scenario, scenario_toml
from tableumpire.rules.scenarios.terrain_rewrite import with_terrain_added
from tests.vision.survey.walk import BARE, BEARINGS, SCENARIO, jpeg_from


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.toml").write_text("# Friday\n" + scenario_toml(BARE.but(terrain=SCENARIO.terrain[:1])))


def run(*arguments):
    return CliRunner().invoke(cli, ["survey", *arguments, "--scenario", "game.toml"])


def test_terrain_is_added_to_what_was_traced_and_what_is_amiss_is_said(tmp_path):
    for bearing in BEARINGS[:5]:
        (tmp_path / f"{bearing}.jpg").write_bytes(jpeg_from(bearing))
    result = run(*(f"{bearing}.jpg" for bearing in BEARINGS), "--json", "--out", "game.toml")
    assert "310.jpg" in result.stderr and "No photo is from the near right" in result.stderr
    (barn,) = [each for each in json.loads(result.stdout)["terrain"] if each["kind"] == "building"]
    assert barn.keys() == {"name", "kind", "height", "outline"}
    terrain = load_scenario(tmp_path / "game.toml").terrain
    assert [each.name for each in terrain if each.kind == "building"] == ["barn"]
    assert next(each for each in terrain if each.name == "hill 1").foot
    assert (tmp_path / "game.toml").read_text().startswith("# Friday")


def test_another_file_is_not_overwritten_and_too_many_photos_are_refused(tmp_path):
    (tmp_path / "other.toml").write_text("mine")
    assert "other.toml: exists, and would be lost" in run("a.jpg", "--out", "other.toml").stderr
    assert "limit of 10" in run(*["a.jpg"] * 11).stderr


@pytest.mark.parametrize("terrain", ["", "terrain = []\n", "Terrain = []\n"])
def test_terrain_is_added_however_the_file_lists_it(terrain):
    text = f"{terrain}[table]\nwidth = 24\ndepth = 24\n"
    added = with_terrain_added(text, parse_scenario(text, "game"), SCENARIO.terrain)
    assert parse_scenario(added, "game").terrain == SCENARIO.terrain
