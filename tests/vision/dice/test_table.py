import math

import numpy as np
import pytest

from tableumpire.board.pieces import Piece, Stance
from tableumpire.board.terrain import Terrain
from tableumpire.calibration.aruco import tag_cells
from tableumpire.vision.dice import find_dice
from tests.vision.tabletop import BLACK, BLUE, GREEN, RED, SAND, WHITE, Tabletop

HILL = Terrain(name="hill", kind="hill", height=2, outline=[(13, 12), (18, 12), (18, 18), (13, 18)])


def dice_on(table, region=None, blur=0.6):
    return find_dice(table.photo(blur), table.camera, table.board, region)


@pytest.mark.parametrize(
    ("px_per_inch", "tilt", "mat"),
    [
        (32, 0, SAND),
        (20, 0, SAND),
        (70, 0, SAND),
        (32, 30, SAND),
        (32, 0, (50, 70, 150)),
        (32, 0, (40, 100, 60)),
    ],
    ids=["overhead", "few pixels", "many pixels", "tripod", "red mat", "green mat"],
)
def test_every_value_is_read_in_both_colours(px_per_inch, tilt, mat):
    table = Tabletop(px_per_inch=px_per_inch, tilt=tilt, mat=mat)
    for value in range(1, 7):
        table.put_die(value, 2.5 * value, 5, turn=17 * value)
        table.put_die(value, 2.5 * value, 14, body=GREEN, turn=-23 * value)
    dice = dice_on(table)
    assert [(die.colour, die.value) for die in dice] == [
        (c, v) for c in ("red", "green") for v in range(1, 7)
    ]
    for die in dice:
        assert math.dist((die.x, die.y), (2.5 * die.value, 5 if die.colour == "red" else 14)) < 0.06


def test_a_die_on_a_hill_is_placed_where_it_lies_and_not_where_it_appears():
    table = Tabletop(HILL)
    table.put_die(4, 16, 16, z=2)
    [die] = dice_on(table)
    assert (die.x, die.y, die.z) == pytest.approx((16, 16, 2), abs=0.05)


def test_a_die_on_a_hillside_is_placed_on_the_slope():
    table = Tabletop(HILL.but(foot=((7, 6), (18, 6), (18, 18), (7, 18))))
    table.put_die(5, 10, 16, z=1)
    [die] = dice_on(table)
    assert (die.value, die.x, die.y, die.z) == pytest.approx((5, 10, 16, 1), abs=0.25)


def test_tags_in_red_or_green_ink_are_no_dice():
    table = Tabletop()
    tagged = []
    for code in range(30):
        x, y = 2 + 2.7 * (code % 6), 3 + 3 * (code // 6)
        piece = Piece(name=str(code), side="red", aruco=code)
        tagged.append((piece, Stance(x + piece.tag_behind, y, 0, 0)))
        cells = np.pad(
            tag_cells("DICT_4X4_100", code).repeat(10, 0).repeat(10, 1), code % 3 * 4, constant_values=1
        )
        paper = np.where(cells[..., None], WHITE, GREEN if code % 4 == 0 else RED).astype(np.uint8)
        table.put_paper(paper, x, y, 0.7 + code % 3 * 0.1, 13 * code)
    table.put_die(3, 2, 3.9)
    dice = find_dice(table.photo(), table.camera, table.board, tagged=tagged)
    assert [die.value for die in dice] == [3]


def test_a_die_just_behind_a_low_wall_is_not_put_on_top_of_it():
    wall = Terrain(name="wall", kind="wall", height=0.75, outline=[(15, 5), (15.4, 5), (15.4, 13), (15, 13)])
    table = Tabletop(wall, tilt=0)
    table.camera.position[0] = 0  # looking across the wall
    table.camera.lens.matrix[0, 2] = 100
    table.put_die(3, 15.8, 9, turn=0)
    [die] = dice_on(table)
    assert (die.x, die.z) == pytest.approx((15.8, 0), abs=0.05)


def test_dice_of_other_colours_and_blank_crates_mean_nothing():
    table = Tabletop()
    table.put_die(5, 3, 9, body=BLUE)
    table.put_die(5, 6, 9, body=BLACK)
    table.put_die(5, 9, 9, body=WHITE, ink=BLACK)
    table.put_die(5, 12, 9, body=(30, 200, 220), ink=BLACK)
    table.put_die(0, 15, 9)
    table.put_die(0, 15, 12, body=GREEN)
    assert dice_on(table) == []


def test_a_die_beside_the_table_is_ignored():
    table = Tabletop()
    table.put_die(2, -0.6, 9)
    table.put_die(6, 0.5, 12)
    assert [die.value for die in dice_on(table)] == [6]


@pytest.mark.parametrize("turn", [0, 25, 45, 70])
def test_two_touching_dice_are_told_apart(turn):
    table, step = Tabletop(), 0.66 * np.exp(1j * np.radians(turn))
    table.put_die(6, 9, 9, turn=turn)
    table.put_die(1, 9 + step.real, 9 + step.imag, turn=turn)
    assert [die.value for die in dice_on(table)] == [1, 6]


@pytest.mark.parametrize("die_mm", [12, 30])
def test_the_tables_size_of_die_is_honoured(die_mm):
    table = Tabletop(die_mm=die_mm)
    table.put_die(5, 16, 3)
    [die] = dice_on(table)
    assert (die.value, die.x, die.y) == pytest.approx((5, 16, 3), abs=0.05)


def test_a_far_larger_die_than_the_tables_is_not_a_marker():
    table = Tabletop(die_mm=26)
    table.put_die(5, 9, 9)
    assert find_dice(table.photo(), table.camera, Tabletop().board) == []


def test_a_region_gives_only_the_dice_whose_middles_are_in_it():
    table = Tabletop()
    table.put_die(2, 9, 9)
    table.put_die(3, 10, 9)
    assert [die.value for die in dice_on(table, table.box_round(10, 9, 0.63, reach=4))] == [3]


@pytest.mark.parametrize(
    "region", [(-50, -50, -5, -5), (5000, 0, 6000, 90), (300, 300, 300, 300), (0, 0, 99, 99)]
)
def test_a_region_with_no_table_in_it_is_empty(region):
    table = Tabletop()
    table.put_die(2, 9, 9)
    assert dice_on(table, region) == []


@pytest.mark.parametrize("blur", [1.5, 2.5, 3.5])
def test_a_blurred_die_is_never_given_the_wrong_value(blur):
    table = Tabletop()
    for value in range(1, 7):
        table.put_die(value, 2.5 * value, 9, turn=31 * value)
    dice = dice_on(table, blur=blur)
    assert all(die.value in (None, round(die.x / 2.5)) for die in dice)
    assert blur > 2 or len(dice) == 6


@pytest.mark.parametrize("most", [1, 256], ids=["black", "static"])
def test_a_dead_camera_shows_no_dice(most):
    table = Tabletop()
    image = np.random.default_rng(0).integers(0, most, (*table.camera.size, 3), np.uint8)
    assert find_dice(image, table.camera, table.board) == []
