"""Ray-traced scenes, with grilles printed on the mat, part-covered tags and a stranger."""

import json
import math
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest

from tableumpire.board.pieces import turn_between
from tableumpire.calibration.lens_file import load_lens
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.vision.annotate import annotate
from tableumpire.vision.scan import scan

SCENES = Path(__file__).parents[1] / "fixtures" / "scenes"
CHANGES = {
    "as taken": lambda image: image,
    "mirrored": lambda image: cv2.flip(image, 1),
    "soft": lambda image: cv2.GaussianBlur(image, (0, 0), 0.6),
    "sharpened": lambda image: cv2.addWeighted(image, 2, cv2.GaussianBlur(image, (0, 0), 1.3), -1, 0),
    "overexposed": lambda image: cv2.convertScaleAbs(image, alpha=1.5),
    "grainy": lambda image: cv2.add(image, np.random.default_rng(0).integers(0, 30, image.shape, np.uint8)),
    "enlarged": lambda image: cv2.resize(image, None, fx=1.5, fy=1.5),
}


@cache
def scene(name):
    folder = SCENES / name
    truth = json.loads((folder / "truth.json").read_text())
    return (
        cv2.imread(str(folder / "photo.jpg")),
        load_scenario(folder / "scenario.toml"),
        load_lens(folder / "lens.yml"),
        truth,
    )


def assert_true_to(found, truth, within_mm):
    real = {piece["name"]: piece for piece in truth["pieces"]}
    assert {name for name in real if real[name]["visible"] >= 0.9} <= {each.name for each in found.pieces}
    for reading in found.pieces:
        twin, stance = real[reading.name], reading.stance
        assert math.dist(stance.point, (twin["x"], twin["y"])) < min(within_mm / 25.4, 1.3 * stance.error)
        assert stance.z == twin["z"]
        assert abs(turn_between(stance.facing, twin["facing"])) < 2.5
    assert [each.code for each in found.strangers] == [each["code"] for each in truth["strangers"]]


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("name", ["720p-2", "tripod-2"])
def test_every_piece_in_view_is_found_and_no_other(name, change):
    image, scenario, lens, truth = scene(name)
    assert_true_to(scan(CHANGES[change](image), scenario.board, scenario.pieces, lens), truth, 1.2)


@pytest.mark.parametrize("turn", [cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180])
def test_a_camera_hung_any_way_round_needs_only_its_height(turn):
    image, scenario, _, truth = scene("720p-2")
    height = round(truth["camera_height"])
    assert_true_to(
        scan(cv2.rotate(image, turn), scenario.board, scenario.pieces, camera_height=height), truth, 2
    )


def test_a_roster_with_the_wrong_tag_size_puts_no_piece_in_the_wrong_place():
    image, scenario, lens, _ = scene("720p-2")
    pieces = [piece.but(tag_mm=12) if piece.mount == "tab" else piece for piece in scenario.pieces]
    assert {each.name for each in scan(image, scenario.board, pieces, lens).pieces} == {
        "carrier-1",
        "carrier-2",
    }


def test_with_nothing_known_of_the_camera_the_errors_are_still_honest():
    image, scenario, _, truth = scene("720p-2")
    assert_true_to(scan(image, scenario.board, scenario.pieces), truth, 6)


@pytest.mark.parametrize("zoom", [1, 0.5])
def test_each_base_is_ringed_on_a_copy_of_the_picture_at_any_size(zoom):
    image, scenario, lens, _ = scene("720p-2")
    found = scan(image, scenario.board, scenario.pieces, lens)
    blank = np.zeros_like(cv2.resize(image, None, fx=zoom, fy=zoom))
    drawn = annotate(blank, found, scenario.board, scenario.pieces)
    assert not blank.any()
    for reading, piece in ((r, p) for r in found.pieces for p in scenario.pieces if p.name == r.name):
        x, y, z = reading.stance[:3]
        column, row = np.round(found.camera.pixel_from_table((x + piece.radius, y, z)) * zoom).astype(int)
        assert drawn[row - 1 : row + 2, column - 1 : column + 2].any()
