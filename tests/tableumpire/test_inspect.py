import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from tableumpire.calibration.aruco import tag_cells
from tableumpire.cli import cli
from tests.vision.tabletop import BLACK, BLUE, GREEN, WHITE, die_face, qr_picture


def photo_of(path, *things):
    image = np.full((300, 480, 3), 200, np.uint8)
    for picture, left, top, side in things:
        small = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
        image[top : top + side, left : left + side] = np.atleast_3d(small)
    cv2.imwrite(str(path), cv2.GaussianBlur(image, (0, 0), 0.7))
    return str(path)


def tag(dictionary, code):
    return np.uint8(200 * tag_cells(dictionary, code)).repeat(20, 0).repeat(20, 1)


def run(*arguments):
    return CliRunner().invoke(cli, ["inspect", *arguments])


@pytest.fixture
def photo(tmp_path):
    return photo_of(
        tmp_path / "bits.png",
        (tag("DICT_4X4_100", 17), 30, 30, 60),
        (qr_picture("TS-17"), 300, 120, 145),
        (die_face(5), 150, 60, 24),
        (die_face(2, GREEN), 100, 200, 24),
    )


@pytest.mark.parametrize("hint", [(), ("--die-px", "17"), ("--die-px", "44")])
def test_tags_codes_and_dice_are_given_in_pixels(photo, hint):
    found = json.loads(run(photo, "--json", *hint).stdout)
    assert found["file"] == photo
    assert [each["code"] for each in found["tags"]] == [17, "TS-17"]
    corners = np.array([(30, 30), (90, 30), (90, 90), (30, 90)]) - 0.5
    np.testing.assert_allclose(found["tags"][0]["corners"], corners, atol=0.7)
    assert found["dice"] == [
        {"colour": "red", "value": 5, "x": pytest.approx(162, abs=2), "y": pytest.approx(72, abs=2)},
        {"colour": "green", "value": 2, "x": pytest.approx(112, abs=2), "y": pytest.approx(212, abs=2)},
    ]


def test_all_dice_adds_the_other_colours_and_gives_an_emblem_no_value(tmp_path):
    star = die_face(0, BLUE)
    points = np.tile([40, 16], 5) * np.exp(2j * np.pi * np.arange(10) / 10) + 50 + 50j
    cv2.fillPoly(star, [np.int32(np.column_stack([points.real, points.imag]))], WHITE)
    faces = [die_face(5), die_face(3, BLUE), die_face(4, (90, 220, 235), BLACK), star]
    photo = photo_of(tmp_path / "mixed.png", *((face, 60 + 90 * n, 100, 26) for n, face in enumerate(faces)))

    def dice(*flags):
        found = json.loads(run(photo, "--json", "--die-px", "26", *flags).stdout)["dice"]
        return [(die["colour"], die["value"], die.get("emblem", False)) for die in found]

    assert dice() == [("red", 5, False)]
    assert dice("--all-dice")[1:] == [("other", 3, False), ("other", 4, False), ("other", None, True)]


def test_a_close_up_of_a_die_needs_no_hint(tmp_path):
    photo = photo_of(tmp_path / "close.png", (die_face(6), 180, 90, 110))
    assert [die["value"] for die in json.loads(run(photo, "--json").stdout)["dice"]] == [6]


def test_people_get_a_table(photo):
    rows = [line.split()[:3] for line in run(photo).stdout.splitlines()]
    assert ["red", "die", "5"] in rows
    assert ["QR", "code", "'TS-17'"] in rows


def test_another_dictionary_may_be_named_loosely_and_copies_all_count(tmp_path):
    copies = [(tag("DICT_APRILTAG_36h11", 45), left, 50, 64) for left in (40, 200)]
    result = run(photo_of(tmp_path / "a.png", *copies), "--dictionary", "apriltag-36h11", "--json")
    assert [each["code"] for each in json.loads(result.stdout)["tags"]] == [45, 45]


def test_black_dice_are_not_taken_for_tags(tmp_path):
    dice = [
        (die_face(v, BLACK), 70 * v - 40, 90 * n + 20, 20 + 12 * n) for v in range(1, 7) for n in range(3)
    ]
    result = run(photo_of(tmp_path / "a.png", *dice), "--dictionary", "DICT_4X4_1000")
    assert "no DICT_4X4_1000 tags, QR codes, or red or green dice" in result.stdout


@pytest.mark.parametrize("shape", [(1, 1), (2, 900)])
def test_a_sliver_of_a_picture_holds_nothing(tmp_path, shape):
    cv2.imwrite(path := str(tmp_path / "a.png"), np.zeros(shape, np.uint8))
    assert json.loads(run(path, "--json", "--die-px", "500").stdout) == {"file": path, "tags": [], "dice": []}


def test_a_bad_file_is_named_and_the_others_are_still_read(photo, tmp_path):
    result = run(str(tmp_path / "gone.jpg"), photo, "--json", "--die-px", "24")
    assert result.exit_code == 1
    assert "gone.jpg: there is no such file" in result.stderr
    assert json.loads(result.stdout)["file"] == photo


@pytest.mark.parametrize(
    ("option", "cure"),
    [
        (("--dictionary", "DICT_4X4_10"), 'Did you mean "DICT_4X4_100"'),
        (("--die-px", "0"), "from 8 to"),
        (("--die-px", "nan"), "from 8 to"),
    ],
)
def test_a_bad_option_says_what_would_do(photo, option, cure):
    result = run(photo, *option)
    assert result.exit_code == 2
    assert cure in result.stderr
