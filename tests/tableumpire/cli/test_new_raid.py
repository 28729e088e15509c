from pathlib import Path

import pytest
from click.testing import CliRunner

import tableumpire
from tableumpire.cli import cli
from tests.rules.stealth.rolled import in_haste

FIRST = Path(tableumpire.__file__).parent / "samples" / "first-game.toml"


def run(*words):
    return CliRunner().invoke(cli, list(map(str, words)))


def test_the_same_seed_writes_the_same_raid_and_the_other_commands_read_it(tmp_path, monkeypatch):
    in_haste(monkeypatch)
    one, two = tmp_path / "one.toml", tmp_path / "two.toml"
    two.write_text("mine")
    done = run("new-raid", FIRST, "--difficulty", "easy", "--seed", 1, "--out", one)
    assert "trial games" in done.output
    run("new-raid", FIRST, "--difficulty", "Easy", "--seed", 1, "--out", two, "--force")
    assert one.read_text() == two.read_text()
    assert run("report", one).exit_code == run("simulate", one, "--games", 1).exit_code == 0


@pytest.mark.parametrize(
    ("out", "complaint"),
    [("mine.toml", "add --force"), ("nowhere/new.toml", "no such folder"), ("", "a folder")],
)
def test_a_file_is_not_written_over(tmp_path, out, complaint):
    (tmp_path / "mine.toml").write_text("mine")
    done = run("new-raid", FIRST, "--out", tmp_path / out)
    assert (done.exit_code, (tmp_path / "mine.toml").read_text()) == (1, "mine")
    assert complaint in done.output
