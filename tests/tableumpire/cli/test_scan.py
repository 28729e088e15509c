import json
import shutil

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from tableumpire.cli import cli
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.simulation import SimulatedTable
from tests.vision.test_scan import SCENES

SCENE = SCENES / "720p-2"
TRUTH = json.loads((SCENE / "truth.json").read_text())


def run(*options, photo=SCENE / "photo.jpg"):
    arguments = ["scan", photo, "--scenario", SCENE / "scenario.toml", *options]
    return CliRunner().invoke(cli, list(map(str, arguments)))


def test_json_gives_pieces_dice_and_unknown_tags():
    answer = json.loads(run("--lens", SCENE / "lens.yml", "--json").stdout)
    first, twin = answer["pieces"][0], TRUTH["pieces"][0]
    assert list(first) == ["name", "x", "y", "z", "facing", "error"]
    assert (first["name"], first["x"], first["y"]) == pytest.approx(
        (twin["name"], twin["x"], twin["y"]), abs=0.04
    )
    assert {(die["colour"], die["value"]) for die in answer["dice"]} >= {("red", 1), ("red", 6)}
    assert answer["unknown_tags"] == [TRUTH["strangers"][0]["code"]]


def test_people_are_told_who_was_not_seen_and_whose_tag_is_strange():
    said = run("--camera-height", round(TRUTH["camera_height"])).stdout
    assert said.startswith("Found 30 of 35 tagged pieces.")
    assert "Not seen: " in said
    assert f"Tag {TRUTH['strangers'][0]['code']} at " in said


def test_the_drawing_is_saved_at_the_photos_size(tmp_path):
    assert run("--annotate", tmp_path / "found.PNG").exit_code == 0
    drawn, photo = cv2.imread(str(tmp_path / "found.PNG")), cv2.imread(str(SCENE / "photo.jpg"))
    assert 0.01 < (cv2.absdiff(drawn, photo).max(2) > 30).mean() < 0.2


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("photo.jpg", "is the photo itself"),
        ("found.pdf", "PNG or JPEG"),
        ("nowhere/found.png", "cannot be written"),
    ],
)
def test_a_drawing_that_cannot_be_saved_harms_nothing(tmp_path, name, said):
    photo = shutil.copy(SCENE / "photo.jpg", tmp_path / "photo.jpg")
    result = run("--annotate", tmp_path / name, photo=photo)
    assert (result.exit_code, result.stdout) == (1, "")
    assert said in result.stderr
    assert photo.read_bytes() == (SCENE / "photo.jpg").read_bytes()


def test_a_photo_with_no_cards_is_named_with_the_cure(tmp_path):
    cv2.imwrite(str(tmp_path / "floor.png"), np.full((360, 640, 3), 90, np.uint8))
    result = run(photo=tmp_path / "floor.png")
    assert result.exit_code == 1
    assert "floor.png: No anchor cards are in view. Lay the printed kit's cards" in result.stderr


def test_a_tag_that_is_there_twice_is_said_and_listed(tmp_path):
    photo = cv2.imread(str(SCENE / "photo.jpg"))
    photo[:, 640:900] = np.where(
        np.arange(720)[:, None, None] // 180 == 2, photo[:, 380:640], photo[:, 640:900]
    )
    cv2.imwrite(str(tmp_path / "twice.png"), photo)
    done = run("--lens", SCENE / "lens.yml", "--json", photo=tmp_path / "twice.png")
    answer = json.loads(done.stdout)
    assert f"The tag of {answer['copies'][0]['name']} is on the table more than once" in done.stderr
    assert len(answer["warnings"]) == len(answer["copies"])


def test_a_height_that_raised_tags_contradict_is_said():
    assert "above the table" in run("--camera-height", 2.54 * TRUTH["camera_height"]).stderr
    assert not run("--camera-height", round(TRUTH["camera_height"])).stderr


def test_a_photo_of_another_game_is_left_out_and_no_tag_is_called_a_spare(tmp_path):
    scenario = load_scenario(SCENE / "scenario.toml")
    table = SimulatedTable(scenario.but(terrain=()), (1280, 720))
    for n, piece in enumerate(TRUTH["pieces"][:6]):
        table.put(piece["name"], 6 + 4 * n, 18)
    cv2.imwrite(str(tmp_path / "later.jpg"), table.draw(0))
    (warning,) = json.loads(run(tmp_path / "later.jpg", "--json").stdout)["warnings"]
    assert "later.jpg is left out. It has 6 of 6 figures in other places" in warning
