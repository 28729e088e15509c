import cv2
import numpy as np
import pytest

from tableumpire.board.pieces import Stance
from tableumpire.board.terrain import Terrain
from tableumpire.board.wording import CENTIMETRES, worded
from tableumpire.calibration.aruco import tag_cells
from tableumpire.calibration.camera import Camera
from tableumpire.vision.annotate import annotate
from tableumpire.vision.scan import scan
from tableumpire.vision.unseen import rejects, why_unseen
from tests.calibration.paper_table import MM, PaperTable
from tests.vision.tags.test_finder import figure

ANN = figure(20)


def ask(table, x=12, y=9, facing=90, piece=ANN, **photo):
    camera = Camera(table.lens, table.size, table.rotation, table.position)
    return why_unseen(table.photo(**photo), camera, table.board, [piece], piece.name, Stance(x, y, 0, facing))


def test_a_bare_mat_has_nothing_like_a_tag_and_the_patch_shows_the_spot():
    table = PaperTable()
    unseen = ask(table)
    left, top, right, bottom = unseen.box
    assert unseen.cause == "nothing"
    assert np.allclose([(left + right) / 2, (top + bottom) / 2], table.pixels([(12, 9, 0)])[0], atol=2)


@pytest.mark.parametrize("facing", [90, 205])
def test_a_blurred_tag_is_called_blurred_whichever_way_he_was_thought_to_face(facing):
    table = PaperTable()
    table.stand(ANN, 12, 9)
    assert ask(table, facing=facing, blur=4).cause == "blurred"


def test_a_tag_half_under_something_is_called_covered():
    table = PaperTable()
    x, y = table.stand(ANN, 12, 9)
    table.cover(x + 15 * MM, y, 30)
    assert ask(table).cause == "covered"


def test_a_base_that_shows_without_its_tag_is_called_covered_unless_it_is_another_pieces():
    table = PaperTable()
    photo = table.photo()
    rim = table.pixels(
        [(12 + ANN.radius * np.cos(a), 9 + ANN.radius * np.sin(a), 0) for a in np.arange(63) / 10]
    )
    camera = Camera(table.lens, table.size, table.rotation, table.position)
    bob = figure(21)
    table.stand(bob, 12, 9, facing=200)
    causes = []
    for picture in (photo, table.photo()):
        cv2.fillPoly(picture, [np.int32(16 * rim)], (40, 40, 40), cv2.LINE_AA, 4)
        causes.append(
            why_unseen(picture, camera, table.board, [ANN, bob], ANN.name, Stance(12, 9, 0, 90)).cause
        )
    assert causes == ["covered", "nothing"]


def test_a_building_is_blamed_only_on_the_side_that_the_camera_cannot_see():
    outline = ((17, 7), (19, 7), (19, 11), (17, 11))
    table = PaperTable(Terrain(name="the mill", kind="building", height=5, outline=outline))
    behind, before = ask(table, 19.8, 9), ask(table, 16.2, 9)
    assert (behind.cause, before.cause) == ("hidden", "nothing")
    assert "the mill" in str(behind.what)


def test_a_tag_cut_to_the_black_on_a_black_mat_is_said_to_have_lost_its_margin():
    table = PaperTable(mat=(35, 35, 35))
    table.lay(np.where(tag_cells(table.table.dictionary, 20), 215, 35), 12, 9 - 24.5 * MM)
    assert ask(table).cause == "margin"


def test_what_was_rejected_is_marked_with_its_cause():
    table = PaperTable()
    x, y = table.stand(ANN, 12, 9)
    table.cover(x + 4 * MM, y, 9, (20, 20, 20))
    table.cover(x - 2 * MM, y + 3 * MM, 8, (20, 20, 20))
    camera, photo = Camera(table.lens, table.size, table.rotation, table.position), table.photo()
    found = scan(photo, table.board, [ANN], camera=camera)
    (reject,) = marks = rejects(photo, found, table.board, [ANN])
    assert (found.pieces, reject.label) == ((), "figure-20? covered")
    assert reject.corners.mean(0) == pytest.approx((x, y), abs=0.1)
    assert (
        annotate(photo, found, table.board, [ANN], marks) != annotate(photo, found, table.board, [ANN])
    ).any()


def test_every_tag_that_is_too_blurred_to_have_an_outline_is_marked_and_one_that_is_away_is_not():
    table, pieces = PaperTable(), [ANN, figure(21), figure(22)]
    places = [table.stand(ANN, 12, 9), table.stand(pieces[1], 6, 12, facing=200)]
    camera, photo = Camera(table.lens, table.size, table.rotation, table.position), table.photo(blur=5)
    marks = rejects(photo, scan(photo, table.board, pieces, camera=camera), table.board, pieces)
    marks.sort(key=lambda each: each.name)
    assert [each.label for each in marks] == ["figure-20? too blurred", "figure-21? too blurred"]
    assert np.allclose([each.corners.mean(0) for each in marks], places, atol=0.15)


def test_another_tag_in_his_place_is_named():
    table = PaperTable()
    table.stand(figure(33), 12, 9)
    assert str(ask(table).what) == "The tag here is 33, not 20."


def test_two_copies_are_both_placed_in_the_readers_units():
    table = PaperTable()
    table.stand(ANN, 10, 10)
    table.stand(ANN, 5, 5)
    unseen = ask(table, 10, 10)
    assert unseen.cause == "copies"
    assert all(length in worded(unseen.what, CENTIMETRES) for length in ("12.7", "25.4"))


def test_a_tag_in_view_elsewhere_is_shown_where_it_is():
    table = PaperTable()
    table.stand(ANN, 5, 5)
    unseen = ask(table)
    assert unseen.cause == "seen"
    assert unseen.box[0] < table.pixels([(5, 5, 0)])[0, 0] < unseen.box[2]


def test_a_spot_outside_the_picture_or_a_tag_of_too_few_pixels_is_said_to_be_so():
    outside = ask(PaperTable(away=12), 1, 1)
    assert (outside.cause, outside.box[0] < outside.box[2], outside.box[1] < outside.box[3]) == (
        "outside",
        1,
        1,
    )
    assert ask(PaperTable(), piece=figure(20, tag_mm=4)).cause == "small"
