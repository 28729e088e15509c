import json

import cv2
import pytest
from click.testing import CliRunner

from tableumpire.calibration.lens_file import save_lens
from tableumpire.cli import cli
from tableumpire.rules.scenarios.scenario_file import save_scenario
from tableumpire.simulation import SimulatedTable
from tests.vision.sources.test_files import write_video
from tests.vision.tracking.game import MM, SCENARIO

FRAMES = 40


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("clip"), SimulatedTable(SCENARIO, (960, 720))
    save_scenario(SCENARIO, folder / "game.toml")
    save_lens(table.lens, folder / "lens.yml")
    video = cv2.VideoWriter(str(folder / "game.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (960, 720))
    for frame in range(FRAMES):
        if frame == 16:
            table.carry("guard", 11, 10, 90)
        video.write(table.draw(frame / 10))
    video.release()
    return folder


def track(folder, video, *more):
    return CliRunner().invoke(
        cli, ["track", str(folder / video), "--scenario", str(folder / "game.toml"), *more]
    )


def test_json_gives_a_line_for_every_frame_and_the_move_once(folder):
    result = track(folder, "game.avi", "--lens", str(folder / "lens.yml"), "--json")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["frame"] for line in lines] == list(range(FRAMES))
    assert [move for line in lines for move in line["moves"]] == [
        {"name": "guard", "distance": pytest.approx(5, abs=MM)}
    ]
    guard, *others = lines[-1]["pieces"]
    assert (guard["x"], guard["y"], guard["state"]) == (
        pytest.approx(11, abs=0.06),
        pytest.approx(10, abs=0.06),
        "seen",
    )
    assert [piece["name"] for piece in others] == ["sniper", "raider", "truck"]
    assert sorted(die["value"] for die in lines[-1]["dice"]) == [3, 5]


def test_people_get_the_moves_and_the_last_positions_even_with_no_lens(folder):
    output = track(folder, "game.avi").stdout
    assert output.count("guard moves") == 1
    assert "truck" in output.partition("At the end")[2]


def test_a_video_without_anchor_cards_is_named_with_the_cure(folder):
    write_video(folder / "cat.avi", 3, 10)
    result = track(folder, "cat.avi")
    assert result.exit_code == 1
    assert "cat.avi" in result.stderr
    assert "anchor card" in result.stderr


def test_a_file_that_is_no_video_is_named(folder):
    result = track(folder, "game.toml")
    assert result.exit_code == 1
    assert "game.toml: is not a video" in result.stderr
