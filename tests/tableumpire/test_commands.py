import json

import cv2
import pytest
from click.testing import CliRunner

import tableumpire
from tableumpire.calibration.lens_file import save_lens
from tableumpire.cli import cli
from tableumpire.cli.demo import RAID
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.simulation import SimulatedTable


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def photographed(tmp_path_factory):
    """The raid, with a raider and a patrol die moved from where the scenario has them."""
    folder, scenario = tmp_path_factory.mktemp("photo"), load_scenario(RAID)
    table = SimulatedTable(scenario)
    table.put("Bravo 1", 25, 18, 90)
    table.put_die("green", 4, 12, 27)
    cv2.imwrite(str(folder / "photo.png"), table.draw(0))
    save_lens(table.lens, folder / "lens.yml")
    return folder / "photo.png", folder / "lens.yml"


def spotted(report):
    return {pair["to"] for pair in report["pairs"] if pair.get("spotted")}


def test_a_report_takes_its_positions_and_noises_from_the_photo(photographed):
    photo, lens = photographed
    plain = json.loads(run("report", RAID, "--json").stdout)
    seen = json.loads(run("report", RAID, "--photo", photo, "--lens", lens, "--json").stdout)
    assert (spotted(plain), spotted(seen)) == (set(), {"Bravo 1"})
    assert [any("noise" in move["why"] for move in each["sentry_moves"]) for each in (plain, seen)] == [
        False,
        True,
    ]
    assert tableumpire.report(RAID, photo=photo, lens=lens) == seen


def test_scanning_from_python_gives_what_the_command_prints(photographed):
    photo, lens = photographed
    printed = run("scan", photo, "--scenario", RAID, "--lens", lens, "--json").stdout
    assert tableumpire.scan(str(photo), RAID, lens=lens) == json.loads(printed)
    with pytest.raises(tableumpire.BadInput, match="camera_height"):
        tableumpire.scan(photo, RAID, camera_height=float("nan"))


def test_a_report_for_people_gives_reasons():
    assert {"Spotted", "Why", "Next", "moves"} <= set(run("report", RAID).stdout.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["report", "absent.toml"], "absent.toml: there is no such file"),
        (["report", RAID, "--photo", RAID], "raid.toml: is not a photo"),
        (["play", RAID, "--camera", "absent.mp4", "--data-dir", "data"], "absent.mp4: there is no such file"),
        (["play", "--camera", "none", "--data-dir", RAID], "Choose another --data-dir"),
    ],
)
def test_bad_input_gets_one_message_on_standard_error(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(*arguments)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert message in result.stderr


def test_the_doctor_passes_a_sound_installation_and_names_a_fault(tmp_path):
    sound = run("doctor", "--data-dir", tmp_path)
    assert (sound.exit_code, "Cameras:" in sound.stdout) == (0, True)
    (tmp_path / "rig.toml").write_text("format = 9")
    faulty = run("doctor", "--data-dir", tmp_path)
    assert (faulty.exit_code, "rig format 9" in faulty.stdout) == (1, True)
