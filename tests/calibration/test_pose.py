from functools import cache

import cv2
import numpy as np
import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.table import Table
from tableumpire.calibration.anchors import anchors_in_view
from tableumpire.calibration.camera import Camera, radius_95
from tableumpire.calibration.card_layout import card_corners
from tableumpire.calibration.pose import camera_from_corners, find_camera, refit_camera
from tableumpire.calibration.pose_fit import Cards, Fit, expected, fit_cards
from tableumpire.calibration.pose_search import LAID_BY_HAND
from tests.calibration.paper_table import MM, PaperTable

CORNERS = [(0, 0, 0), (24, 0, 0), (24, 18, 0), (0, 18, 0)]


@cache
def tidy():
    table = PaperTable().lay_cards()
    return table, table.photo()


def pose_of(table):
    return find_camera(table.photo(), table.table, table.lens)


@pytest.mark.parametrize(("tilt", "roll"), [(0, 0), (35, 5), (5, 180), (4, 90)])
def test_the_camera_is_found_from_any_side(tilt, roll):
    table = PaperTable(tilt=tilt, roll=roll, away=30).lay_cards()
    pose = pose_of(table)
    assert table.worst_miss(pose.camera, z=2) < 0.3 * MM
    assert [card.code for card in pose.cards] == list(range(8))
    assert not pose.mirrored


@pytest.mark.parametrize("codes", [(0, 1, 2), (4, 5, 6), (0, 4, 7)])
def test_any_three_cards_not_in_a_line_are_enough(codes):
    table = PaperTable().lay_cards(codes)
    pose = pose_of(table)
    assert table.worst_miss(pose.camera) < 0.5 * MM
    assert pose.error > find_camera(tidy()[1], table.table, table.lens).error


@pytest.mark.parametrize(
    ("codes", "said"),
    [
        ((), "No anchor cards are in view"),
        ((2,), "card 2 is in view"),
        ((0, 4, 1), "0, 1, 4 .* not in a line"),
    ],
)
def test_too_few_cards_are_named(codes, said):
    table = PaperTable().lay_cards(codes)
    with pytest.raises(BadInput, match=said):
        pose_of(table)
    assert {tag.code for tag in anchors_in_view(table.photo(), table.table.dictionary)} == set(codes)


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 3000, 3), (300, 400, 3)])
def test_a_blank_picture_of_any_shape_has_no_cards(shape):
    with pytest.raises(BadInput, match="No anchor cards"):
        find_camera(np.zeros(shape, np.uint8), Table(width=36, depth=36))


@pytest.mark.parametrize(("width", "depth"), [(48, 36), (18, 24), (24, 24), (24, 20)])
@pytest.mark.parametrize("calibrated", [True, False])
def test_a_table_of_another_size_is_refused(width, depth, calibrated):
    table, photo = tidy()
    with pytest.raises(BadInput, match=f"do not fit a table of {width}″ by {depth}″"):
        find_camera(photo, Table(width=width, depth=depth), table.lens if calibrated else None)


@pytest.mark.parametrize("height", [6, 600])
def test_a_height_that_no_lens_could_explain_is_questioned(height):
    table, photo = tidy()
    with pytest.raises(BadInput, match=f"Is the camera {height}″ above"):
        find_camera(photo, table.table, camera_height=height)


def test_a_mirrored_picture_is_noticed():
    table, photo = tidy()
    pose = find_camera(cv2.flip(photo, 1), table.table, table.lens)
    assert pose.mirrored
    assert table.worst_miss(pose.camera) < 0.2 * MM


def test_cards_printed_small_do_not_shrink_the_table():
    table = PaperTable().lay_cards(scale=0.945)
    camera = pose_of(table).camera
    assert camera.print_scale == pytest.approx(0.945, abs=0.003)
    assert table.worst_miss(camera) < 0.2 * MM


def test_one_badly_laid_card_is_reported_and_moves_nothing():
    table = PaperTable().lay_cards(range(7))
    x, y = table.table.anchor_centres()[7]
    table.lay_tag(7, x + 0.3, y, facing=96, mm=60)
    pose = pose_of(table)
    assert (pose.cards[7].misfit, pose.cards[7].turn) == pytest.approx((0.3, 6), rel=0.05)
    assert table.worst_miss(pose.camera) < 0.3 * MM


@pytest.mark.parametrize("right_way_up", [(0, 1, 3, 4, 5, 6, 7), (0, 1, 3)])
def test_a_card_laid_sideways_still_counts(right_way_up):
    table = PaperTable().lay_cards(right_way_up)
    table.lay_tag(2, *table.table.anchor_centres()[2], facing=180, mm=60)
    pose = pose_of(table)
    assert (pose.cards[2].used, round(pose.cards[2].turn)) == (True, 90)
    assert table.worst_miss(pose.camera) < 0.3 * MM


def test_swapped_and_spare_cards_are_left_out():
    table = PaperTable().lay_cards([0, 1, 2, 3, 4, 6])
    places = table.table.anchor_centres()
    for code, place in ((5, places[7]), (7, places[5]), (0, (9, 9))):
        table.lay_tag(code, *place, mm=60)
    pose = pose_of(table)
    assert [card.code for card in pose.cards if not card.used] == [5, 7]
    assert table.worst_miss(pose.camera) < 0.2 * MM


def test_with_no_lens_file_the_distortion_comes_from_the_cards():
    table = PaperTable(k1=-0.2).lay_cards()
    pose = find_camera(table.photo(), table.table, camera_height=24)
    assert pose.camera.lens.distortion[0] == pytest.approx(-0.2, abs=0.02)
    assert table.worst_miss(pose.camera) < 0.3 * MM


def test_with_no_height_either_the_doubt_about_raised_things_is_owned_up_to():
    table = PaperTable(tilt=0).lay_cards()
    camera = find_camera(table.photo(), table.table).camera
    flat, raised = radius_95(camera.doubt(np.array([(2, 2, 0), (2, 2, 3.0)])))
    assert flat < 1.5 * MM
    assert table.worst_miss(camera, z=3) < raised
    assert raised > 5 * flat


@pytest.mark.parametrize("careless_mm", [0.5, 2.0])
def test_the_stated_error_is_borne_out_by_repeated_trials(careless_mm):
    places = np.array([(3, 3, 0), (12, 9, 0), (21, 15, 0.0)])
    ratios = []
    for seed in range(10):
        table = PaperTable().lay_cards(careless_mm=careless_mm, seed=seed)
        camera = pose_of(table).camera
        misses = np.linalg.norm(camera.table_from_pixel(table.pixels(places)) - places, axis=1)
        ratios += list(misses / radius_95(camera.doubt(places)))
    assert np.mean(np.array(ratios) < 1) >= 0.85
    assert np.median(ratios) > 0.25


def test_the_stated_error_holds_with_three_cards_whose_scatter_says_little():
    table, random = PaperTable(), np.random.default_rng(0)
    true = Camera(table.lens, table.size, table.rotation, table.position)
    centres, square = np.array(list(table.table.anchor_centres().values()))[:3], np.zeros((3, 3))
    places, inside = np.array([(3, 3, 0), (12, 9, 0), (21, 15, 0.0)]), []
    for _ in range(120):
        corners = card_corners(centres, random.normal(0, 1.6 * LAID_BY_HAND, (3, 3)))
        pixels = true.pixel_from_table(corners) + random.normal(0, 0.05, (3, 4, 2))
        cards, prior = Cards(centres, pixels, square, LAID_BY_HAND), expected(table.size, table.lens, None)
        camera = fit_cards(Fit(true, square), cards, prior).cautious_camera
        misses = np.linalg.norm(camera.table_from_pixel(table.pixels(places)) - places, axis=1)
        inside += list(misses < radius_95(camera.doubt(places)))
    assert 0.9 < np.mean(inside) < 0.99


@pytest.mark.parametrize("showing", [range(8), (0, 2), (4, 5, 6)])
def test_after_a_knock_the_table_keeps_its_frame_whichever_cards_show(showing):
    table = PaperTable().lay_cards(careless_mm=1.5)
    before, spots = pose_of(table), [(3, 3, 0), (21, 15, 0)]
    believed = before.camera.table_from_pixel(table.pixels(spots))
    table.aim(tilt=6, roll=-1)
    for code in set(range(8)) - set(showing):
        table.cover(*table.table.anchor_centres()[code], mm=85)
    after = refit_camera(table.photo(), table.table, before)
    assert after.camera.table_from_pixel(table.pixels(spots)) == pytest.approx(believed, abs=0.25 * MM)
    assert len(after.cards) == 8


def test_moving_the_camera_leaves_the_doubt_about_the_table_as_it_was():
    table = PaperTable(tilt=0).lay_cards()
    before, spots = find_camera(table.photo(), table.table, camera_height=24), np.array(CORNERS, float)
    table.aim(tilt=3, roll=40, away=30)
    after = refit_camera(table.photo(), table.table, before)
    assert radius_95(after.camera.doubt(spots)) == pytest.approx(
        radius_95(before.camera.doubt(spots)), rel=0.4
    )


def test_a_card_that_was_bumped_does_not_drag_the_frame_after_a_knock():
    table, photo = tidy()
    before = find_camera(photo, table.table, table.lens)
    knocked = PaperTable(tilt=5).lay_cards(range(7))
    knocked.lay_tag(7, 1.9, 9.2, mm=60)
    assert knocked.worst_miss(refit_camera(knocked.photo(), table.table, before).camera) < 0.2 * MM


def test_one_card_is_too_few_to_recover_by():
    table, photo = tidy()
    before = find_camera(photo, table.table, table.lens)
    assert refit_camera(PaperTable().lay_cards([3]).photo(), table.table, before) is None


@pytest.mark.parametrize("calibrated", [True, False])
def test_four_tapped_corners_give_a_camera_and_a_wider_error(calibrated):
    table = PaperTable(tilt=20)
    taps = table.pixels(CORNERS) + np.array([(1, -2), (-1, 1), (2, 1), (0, -1)])
    pose = camera_from_corners(taps, table.size, table.table, table.lens if calibrated else None)
    assert table.worst_miss(pose.camera) < pose.error < 0.6
    assert pose.error > 2 * MM


@pytest.mark.parametrize(
    ("order", "said"),
    [
        ([0, 1, 2], "Four corners"),
        ([0, 2, 1, 3], "in order"),
        ([3, 2, 1, 0], "in order"),
        ([1, 2, 3, 0], "do not fit"),
    ],
)
def test_corners_tapped_wrongly_are_refused(order, said):
    table = PaperTable()
    with pytest.raises(BadInput, match=said):
        camera_from_corners(table.pixels(CORNERS)[order], table.size, table.table, table.lens)
