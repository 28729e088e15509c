"""OpenCV alone measures what is drawn, so that these hold whatever the tag finder does."""

import cv2
import numpy as np
import pytest
import zxingcpp

from tableumpire.board.terrain import Terrain
from tableumpire.rules.stealth.setup.keys import Markers
from tableumpire.simulation import SimulatedTable, Wear
from tests.tableumpire.simulation.test_table import SIZE, tags_in
from tests.vision.tracking.game import MM, SCENARIO

HILL = Terrain(
    name="knoll",
    kind="hill",
    height=1.5,
    outline=[(13, 6), (16, 6), (16, 12), (13, 12)],
    foot=[(9, 3), (20, 3), (20, 15), (9, 15)],
)
LARGE = SCENARIO.but(terrain=(), pieces=(SCENARIO.pieces[0].but(tag_mm=36),)).with_keys(Markers())
BEHIND = 24 * MM  # from the hinge to the middle of that tag


def assert_drawn_at(table, corners):
    tags, lens = tags_in(table.draw(0)), table.lens
    centres = np.array([(*centre, 0) for centre in SCENARIO.table.anchor_centres().values()])
    seen = np.array([tags[code].mean(0) for code in range(8)])
    _, turn, shift = cv2.solvePnP(centres, seen, lens.matrix, lens.distortion, flags=cv2.SOLVEPNP_SQPNP)
    pixels = cv2.projectPoints(np.array(corners), turn, shift, lens.matrix, lens.distortion)[0]
    assert tags[17] == pytest.approx(pixels[:, 0], abs=1.5)


def square(hinge, back, left):
    half = 18 * MM
    ends = (BEHIND - half, half), (BEHIND - half, -half), (BEHIND + half, -half), (BEHIND + half, half)
    return [np.array(hinge) + along * np.array(back) + across * np.array(left) for along, across in ends]


def test_a_tab_bends_and_twists_about_the_edge_of_the_base():
    table = SimulatedTable(LARGE, SIZE)
    table.wear("guard", Wear(bend=30, twist=20))
    (cos, twist_cos), (sin, twist_sin) = np.cos(np.radians([30, 20])), np.sin(np.radians([30, 20]))
    left = sin * twist_sin, twist_cos, cos * twist_sin
    assert_drawn_at(table, square((8 - 12.5 * MM, 6, 0), (-cos, 0, sin), left))


def test_a_figure_and_his_tab_lean_with_the_hillside():
    table = SimulatedTable(LARGE.but(terrain=(HILL,)), SIZE)
    table.put("guard", 12, 9)
    back = -np.array([4, 0, 1.5]) / np.hypot(4, 1.5)
    assert_drawn_at(table, square((12, 9, 1.5 * 3 / 4) + 12.5 * MM * back, back, (0, 1, 0)))


def test_a_bent_qr_tab_is_foreshortened_and_can_be_read():
    table = SimulatedTable(LARGE.but(pieces=(LARGE.pieces[0].but(aruco=None, qr="TU-17", at=(14, 9)),)), SIZE)
    table.wear("guard", Wear(bend=30))
    (code,) = zxingcpp.read_barcodes(table.draw(0))
    length = code.position.top_left.x - code.position.bottom_left.x
    width = code.position.top_right.y - code.position.top_left.y
    assert (code.text, length / width) == ("TU-17", pytest.approx(np.cos(np.radians(30)), abs=0.04))


def test_a_trimmed_tab_on_felt_has_no_white_round_it():
    table = SimulatedTable(LARGE, SIZE, felt=True)
    picture = table.draw(0)
    x, y = (tags_in(picture)[17][:2].mean(0) + np.array([5, 0])).astype(int)
    table.wear("guard", Wear(margin=0))
    assert picture[y, x].min() > 200
    assert table.draw(0)[y, x].max() < 120
    assert picture[400:600, 700:900].std(axis=(0, 1)).max() < 2.5  # the noise


def test_a_swaying_boom_swings_the_picture_and_comes_to_rest():
    table = SimulatedTable(LARGE, SIZE)
    rest = tags_in(table.draw(0))[17].mean(0)
    table.sway(4)
    swings = [tags_in(table.draw(seconds))[17].mean(0)[0] - rest[0] for seconds in (0.19, 0.58)]
    table.sway(0)
    assert swings == pytest.approx([4, -4], abs=0.5)
    assert tags_in(table.draw(1))[17].mean(0) == pytest.approx(rest, abs=0.2)


def test_a_playing_card_hides_a_tag_and_anchors_can_be_lifted():
    table = SimulatedTable(SCENARIO, SIZE)
    table.put("sniper", 17.5, 12, 20)
    table.lay_card_on("guard")
    table.lift_anchors()
    assert tags_in(table.draw(0)).keys() == {23, 42, 51}
    table.uncover()
    assert 17 in tags_in(table.draw(0))
