"""`import`, `print` and `calibrate`."""

import json
from pathlib import Path

import cv2
import pypdfium2
import pytest
from click.testing import CliRunner

from tableumpire.calibration.lens_file import load_lens
from tableumpire.cli import cli
from tableumpire.cli.lens_option import lens_given
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tests.calibration.sheets import LENS, waved_sheet


@pytest.fixture(autouse=True)
def in_a_folder_with_a_roster(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("army.csv").write_text("name,side,points\nAnn,red,5\nBo,blue,7\n")


def run(line):
    return CliRunner().invoke(cli, line.split(), catch_exceptions=False)


def test_a_roster_becomes_a_scenario_and_then_a_kit():
    imported = run("import army.csv --out night-raid.toml")
    assert "2 added" in imported.stdout and '"points"' in imported.stderr
    assert load_scenario(Path("night-raid.toml")).name == "Night raid"
    printed = run("print night-raid.toml --out kit.pdf --paper Letter")
    assert "2 tags" in printed.stdout and "1080p: tags of" in printed.stdout
    assert "Ann" in pypdfium2.PdfDocument(Path("kit.pdf").read_bytes())[2].get_textpage().get_text_range()


def test_a_roster_goes_into_a_scenario_that_was_pasted_from_a_web_page():
    pasted = "```toml\n[table]\nwidth\u00a0= 48\ndepth = 48\n[[Pieces]]\nname = 'Bo'\nside = 'red'\n"
    Path("raid.toml").write_text(f"{pasted}[[pieces]]\nname = 'Cy'\nside = 'red'\n```\n", "utf-8")
    assert "1 added, 1 changed" in run("import army.csv --out raid.toml").stdout
    sides = [(piece.name, piece.side) for piece in load_scenario(Path("raid.toml")).pieces]
    assert sides == [("Bo", "blue"), ("Cy", "red"), ("Ann", "red")]


def test_a_failed_import_changes_nothing():
    run("import army.csv --out raid.toml")
    before = Path("raid.toml").read_bytes()
    Path("more.csv").write_text("name,side,at\nCy,red,1 1\nDi,red,99 1\n")
    for out in ("raid.toml", "new.toml"):
        failed = run(f"import more.csv --out {out}")
        assert failed.exit_code == 1 and "more.csv, row 3" in failed.stderr
    assert Path("raid.toml").read_bytes() == before and not Path("new.toml").exists()


@pytest.mark.parametrize(
    "line", ["import army.csv --out army.csv", "print a.toml --out a.toml", "calibrate b.jpg --out a.jpg"]
)
def test_an_input_is_not_written_over(line):
    assert "--out names" in run(line).stderr


def test_calibrate_takes_a_folder_and_names_the_photos_it_left_out():
    Path("photos").mkdir()
    for count, image in enumerate([*waved_sheet(), waved_sheet()[0] * 0, waved_sheet()[0][:500]]):
        cv2.imwrite(f"photos/{count}.jpg", image)
    Path("photos/cut.jpg").write_bytes(b"\xff\xd8")
    done = run("calibrate photos --out lens.yml --json")
    assert json.loads(done.stdout)["views"] == 12
    assert all(name in done.stderr for name in ("12.jpg: the sheet was not", "13.jpg: is 960×500", "cut.jpg"))
    assert load_lens(Path("lens.yml")).matrix == pytest.approx(LENS.matrix, abs=3)


@pytest.mark.parametrize(
    ("options", "advice"),
    [("", "add --chessboard"), ("--chessboard 10x7", "four squares meet"), ("--chessboard 9", "as 9x6")],
)
def test_calibrate_with_no_sheet_in_view_says_what_to_try(options, advice):
    cv2.imwrite("dark.png", waved_sheet()[0] * 0)
    failed = run(f"calibrate dark.png --out lens.yml {options}")
    assert failed.exit_code != 0 and advice in failed.stderr and not Path("lens.yml").exists()


def test_a_bad_lens_is_used_with_a_warning(capsys):
    Path("bad.yml").write_text("K: [900, 0, 320, 0, 900, 240, 0, 0, 1]\nD: [1, -20, 0, 0, 250]")
    assert lens_given(Path("bad.yml")).matrix[0, 0] == 900
    assert "Warning: bad.yml: looks like a bad calibration" in capsys.readouterr().err


def test_print_warns_of_letters_that_it_cannot_print_and_can_leave_out_inches(tmp_path):
    scenario = '[table]\nwidth = 36\ndepth = 36\n[[pieces]]\nname = "\\U00010000"\nside = "red"\naruco = 10\n'
    (tmp_path / "names.toml").write_text(scenario)
    arguments = ["print", str(tmp_path / "names.toml"), "--out", str(tmp_path / "kit.pdf"), "--centimetres"]
    result = CliRunner().invoke(cli, arguments)
    assert "Warning: No font" in result.stderr
    assert " cm above the table" in result.stdout and "″" not in result.stdout
