"""The real program, in a process of its own."""

import http.client
import os
import signal
import socket
import threading
from random import Random

import pytest

from tableumpire.rules.scenarios.scenario_file import save_scenario
from tests.forking import Forked
from tests.rules.playing import yard
from tests.serving import Program, Tablet, afresh


@pytest.fixture
def play(tmp_path):
    save_scenario(yard(), tmp_path / "yard.toml")

    def start(new=True, **more):
        scenario = [tmp_path / "yard.toml"] * new
        return Program("play", *scenario, "--camera", "none", "--data-dir", tmp_path / "data", **more)

    return start


def tap_until_cut_off(tablet, random, acknowledged):
    try:
        while True:
            key, to = f"tap-{random.random()}", [random.randint(0, 36), random.randint(14, 36)]
            acknowledged.append((key, to, tablet.tap(key, type="drag", piece="Ash", to=to)["revision"]))
    except (OSError, ValueError, http.client.HTTPException):
        return to


def test_no_acknowledged_command_is_lost_in_fifty_kills(play):
    random, acknowledged, in_flight, game = Random(0), [], None, None
    for _ in range(51):
        with play(new=game is None, start=Forked if os.name == "posix" else afresh) as program:
            tablet = Tablet(program.link)
            if game:
                assert [each["id"] for each in tablet.ask("/api/setup/games")["saved"]] == [game]
                tablet.ask("/api/setup/resume", {"game": game})
                view = tablet.view()
                place = view["game"]["pieces"][0]["place"]
                assert [place["x"], place["y"]] in (acknowledged[-1][1], in_flight)
                assert view["trouble"] is None
                for key, _, revision in acknowledged[-5:]:
                    assert tablet.tap(key, type="undo") == {"revision": revision}
            game = tablet.view()["game_id"]
            key = f"first-{random.random()}"
            acknowledged.append(
                (key, [1, 1], tablet.tap(key, type="drag", piece="Ash", to=[1, 1])["revision"])
            )
            threading.Timer(random.uniform(0, 0.08), program.process.kill).start()
            in_flight = tap_until_cut_off(tablet, random, acknowledged)
    assert len({revision for *_, revision in acknowledged}) == len(acknowledged) > 51


def test_a_second_copy_cannot_open_the_first_ones_game(play):
    with play() as first, play(new=False) as second:
        one, other = Tablet(first.link), Tablet(second.link)
        refusal = other.ask("/api/setup/resume", {"game": one.view()["game_id"]})
        assert "open in another copy" in refusal["message"]
        assert one.tap(type="drag", piece="Ash", to=[1, 1]) == {"revision": 2}


def test_starting_afresh_points_out_the_game_that_was_cut_short(play):
    with play() as program:
        Tablet(program.link).tap(type="drag", piece="Ash", to=[1, 1])
    with play() as program:
        assert "unfinished game of Yard" in program.said


def test_play_goes_on_with_a_game_file_where_it_lies(play, tmp_path):
    with play() as program:
        Tablet(program.link).tap(type="drag", piece="Ash", to=[1, 1])
    (saved,) = (tmp_path / "data" / "games").glob("*.umpire")
    moved = saved.rename(tmp_path / "Club night.umpire")
    for x in (1, 2):
        with Program("play", moved, "--camera", "none", "--data-dir", tmp_path / "data") as program:
            tablet = Tablet(program.link)
            assert tablet.view()["game"]["pieces"][0]["place"]["x"] == x
            tablet.tap(type="drag", piece="Ash", to=[2, 1])


def test_a_busy_port_moves_to_the_next(play):
    with socket.create_server(("127.0.0.1", 0)) as busy, play(port=busy.getsockname()[1]) as program:
        assert f"Port {busy.getsockname()[1]} was busy" in program.said
        assert Tablet(program.link).view()["game"]["name"] == "Yard"


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one child alone")
def test_ctrl_c_ends_the_demo_quietly_with_a_screen_connected():
    with Program("demo") as program, Tablet(program.link).open("/api/events"):
        program.process.send_signal(signal.SIGINT)
        assert program.process.communicate(timeout=60) == ("", None)
        assert program.process.returncode == 0
