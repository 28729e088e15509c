import json
import os
import signal
from functools import partial

import pytest
from click.testing import CliRunner
from PIL import Image

from tableumpire.cli import cli, simulate
from tableumpire.rules.engine.headless import Result, on_cores
from tableumpire.rules.engine.results import interval

RAID = """
name = "[bold]Yard"
ruleset = "stealth"
table = { width = 16, depth = 16 }
terrain = [{ name = "hut", kind = "building", objective = true, outline = [[6, 9], [9, 9], [9, 11]] }]
pieces = [
    { name = "Fox", side = "infiltrators" },
    { name = "Post", side = "defenders" },
    { name = "Rover", side = "defenders", sentry = "patrol" },
]
"""
SKIRMISH = """
ruleset = "sf-skirmish"
table = { width = 16, depth = 16 }
pieces = [{ name = "Ash", side = "red" }, { name = "Birch", side = "black" }]
"""
WON = Result("got-away", "infiltrators", 9, None, None)
CAUGHT = Result("beaten-off", "defenders", 5, 3, (1.0, 1.0))


@pytest.fixture
def run(tmp_path):
    def run(text, *flags):
        (tmp_path / "game.toml").write_text(text)
        return CliRunner().invoke(cli, ["simulate", str(tmp_path / "game.toml"), *map(str, flags)])

    return run


def test_the_same_seed_plays_the_same_games_on_any_number_of_cores(run):
    def found(seed, cores):
        return json.loads(run(RAID, "--games", 4, "--seed", seed, "--cores", cores, "--json").stdout)

    first = found(1, 1)
    assert first == found(1, 2) != found(2, 1)
    assert first["games"] == first["wins"]["infiltrators"] + first["wins"]["defenders"] + first["draws"] == 4
    assert first["alarms"]
    assert not first["stalled"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signal masks")
def test_a_worker_is_deaf_to_ctrl_c_from_its_start_and_the_program_is_not():
    held = partial(signal.pthread_sigmask, signal.SIG_BLOCK)
    assert all(signal.SIGINT in each for each in on_cores(held, [(), ()], 2))
    assert signal.SIGINT not in held(())


def test_a_skirmish_is_deployed_and_played(run):
    found = json.loads(run(SKIRMISH, "--games", 2, "--cores", 1, "--json").stdout)
    assert list(found["wins"]) == ["red", "black"]
    assert sum(found["wins"].values()) == 2


def test_basic_combat_stands_in_for_the_players_own_rules(run):
    done = run(RAID + 'options = { Combat = "manual" }', "--games", 1, "--policy", "loud", "--json")
    assert "basic combat" in done.stderr
    assert not json.loads(done.stdout)["stalled"]


def test_an_option_outranks_the_scenarios(run):
    done = run(RAID + "options = { Dawn = 30 }", "--games", 1, "--option", "dawn=1", "--json")
    assert json.loads(done.stdout)["turns"] <= 3


def test_it_shows_the_wins_and_when_and_where_the_alarm_came(run, monkeypatch, tmp_path):
    results = [WON] * 6 + [CAUGHT] * 3 + [Result(None, None, 101, None, None)]
    monkeypatch.setattr(simulate, "play_games", lambda *_: (each for each in results))
    done = run(RAID, "--games", 10, "--picture", tmp_path / "alarms.png")
    rows = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert rows[0].startswith("[bold]Yard")
    assert "infiltrators 6 60% 31% to 83%" in rows
    assert {row.rstrip("# ") for row in rows} >= {"turn 3 3", "never 7"}
    assert [row for row in rows if row.startswith("|")][-2] == "| 3 |"
    assert "1 had not ended" in done.stderr
    with Image.open(tmp_path / "alarms.png") as picture:
        left, right = (picture.getpixel((x, picture.height - 140)) for x in (117, picture.width - 117))
    assert left[0] - left[2] > 100 > right[0] - right[2]


def test_ctrl_c_gives_the_games_so_far(run, monkeypatch):
    def interrupted(*_):
        yield WON
        raise KeyboardInterrupt

    monkeypatch.setattr(simulate, "play_games", interrupted)
    done = run(RAID, "--json")
    assert (done.exit_code, done.stderr) == (130, "Stopped after 1 of 200 games.\n")
    assert json.loads(done.stdout)["games"] == 1


@pytest.mark.parametrize(
    ("text", "flags", "said"),
    [
        (RAID, ["--games", 0], "1<=x<=10000"),
        (RAID, ["--games", 10**9], "1<=x<=10000"),
        (RAID, ["--policy", "carefull"], "careful"),
        (RAID, ["--option", "presure=blind"], "pressure"),
        (RAID, ["--option", "dawn=soon"], "--option: "),
        (RAID, ["--picture", "game.toml"], "ends in .png"),
        (RAID, ["--picture", "nowhere/alarms.png"], "no such folder"),
        (RAID.replace("infiltrators", "defenders"), [], "game.toml: it has no infiltrators"),
        (SKIRMISH.replace("black", "red"), [], "two sides"),
        (SKIRMISH.replace("sf-skirmish", "measure"), [], "cannot tell who wins"),
    ],
)
def test_what_cannot_be_played_is_refused(run, text, flags, said):
    done = run(text, *flags)
    assert done.exit_code
    assert said in done.stderr
    assert not done.stdout


def test_the_interval_is_wilsons():
    assert [interval(*each) for each in ((0, 10), (81, 263), (10, 10))] == [
        (0, 0.278),
        (0.255, 0.366),
        (0.722, 1),
    ]
