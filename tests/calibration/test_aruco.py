import cv2
import numpy as np
import pytest

from tableumpire.board.table import DICTIONARIES
from tableumpire.calibration.aruco import cells_across, detect_tags, opencv_dictionary, tag_cells


def page(codes, side=48, size=(300, 400)):
    image = np.full(size, 255, np.uint8)
    for n, code in enumerate(codes):
        marker = opencv_dictionary("DICT_4X4_100").generateImageMarker(code, side)
        image[50 : 50 + side, 40 + 80 * n : 40 + 80 * n + side] = marker
    return cv2.GaussianBlur(image, (0, 0), 0.6)


@pytest.mark.parametrize("codes", [[], [17], [3, 40, 99]])
def test_none_one_and_many_tags_come_back_alike(codes):
    found = detect_tags(page(codes), "DICT_4X4_100")
    assert sorted(tag.code for tag in found) == codes
    assert all(type(tag.code) is int and tag.corners_px.shape == (4, 2) for tag in found)


def test_corners_start_at_the_tags_own_top_left_however_it_is_turned():
    (tag,) = detect_tags(cv2.rotate(page([40]), cv2.ROTATE_180), "DICT_4X4_100")
    assert tag.corners_px[:2] == pytest.approx(np.array([(359.5, 249.5), (311.5, 249.5)]), abs=0.6)


def test_a_small_tag_in_a_large_picture_is_not_dropped():
    image = page([40], side=18, size=(200, 3840))
    assert not cv2.aruco.ArucoDetector(opencv_dictionary("DICT_4X4_100")).detectMarkers(image)[0]
    assert [tag.code for tag in detect_tags(image, "DICT_4X4_100", (14, 24))] == [40]


def test_a_tag_of_another_size_is_left_out():
    assert detect_tags(page([40], side=60), "DICT_4X4_100", (12, 24)) == []


@pytest.mark.parametrize(("dictionary", "count"), DICTIONARIES.items())
def test_the_last_code_of_every_dictionary_is_drawn_with_its_border(dictionary, count):
    cells = tag_cells(dictionary, count - 1)
    assert len(opencv_dictionary(dictionary).bytesList) == count
    assert cells.shape == (cells_across(dictionary),) * 2
    assert cells.sum() == cells[1:-1, 1:-1].sum() > 0
