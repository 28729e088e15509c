"""Each fault is put into a picture of the simulated table, and must be the only one named."""

from functools import cache

import cv2
import numpy as np
import pytest

from tableumpire.board.pieces import Piece, Stance
from tableumpire.calibration.pose import find_camera
from tableumpire.calibration.rig_check import check_rig
from tests.tableumpire.guide.tables import PLACES, TAGS, camera_over, real_table

table = cache(real_table)
camera = cache(lambda: camera_over(table()))


@pytest.fixture
def image():
    return table().draw(0).copy()


def checked(image, tag_mm=18, lens=True):
    pose = find_camera(image, table().board.table, table().lens if lens else None)
    pieces = [Piece(name="scout", side="red", aruco=TAGS[0], tag_mm=tag_mm)]
    upright = cv2.flip(image, 1) if pose.mirrored else image
    return check_rig(upright, table().board.table, pieces, pose, {"scout": Stance(*PLACES[0], facing=90)})


def said(image, **changes):
    return {finding.topic: f"{finding.what} {finding.cure}" for finding in checked(image, **changes).findings}


def card_pixel(code):
    return camera().pixel_from_table((*table().board.table.anchor_centres()[code], 0))


def with_card_warped(image, code, scale=1.0, shift=(0, 0)):
    x, y = card_pixel(code)
    warp = cv2.getRotationMatrix2D((x, y), 0, scale)
    warp[:, 2] += shift
    near = np.s_[max(0, int(y) - 70) : int(y) + 70, int(x) - 70 : int(x) + 70]
    image[near] = cv2.warpAffine(image, warp, image.shape[1::-1])[near]


def test_a_good_rig_has_nothing_to_mend(image):
    check = checked(image)
    assert check.findings == () and 0.01 < check.error < 0.1


def test_without_a_lens_it_asks_for_the_cameras_height(image):
    assert said(image, lens=False).keys() == {"height"}


def test_tags_too_small_are_given_a_size(image):
    ((topic, words),) = said(image, tag_mm=8).items()
    assert (
        topic == "pixels" and "The 8 mm tags are only 8 pixels wide" in words and "Print them at 1" in words
    )


def test_blur_is_named(image):
    assert said(cv2.GaussianBlur(image, (0, 0), 2.2)).keys() == {"blur"}


def test_darkness_is_named(image):
    assert said(image // 4).keys() == {"dark"}


def test_glare_on_the_table_is_placed(image):
    cv2.circle(image, camera().pixel_from_table((8, 28, 0)).astype(int), 60, (255, 255, 255), -1)
    assert said(image)["glare"].startswith("Glare burns out the picture at the far left")


def test_glare_on_a_card_is_placed(image):
    veil = cv2.circle(np.zeros_like(image), card_pixel(1).astype(int), 70, (255, 255, 255), -1)
    washed = np.where(veil, image // 3 + 165, image)
    assert "card at the near right corner" in said(washed)["glare"]


def test_a_reflection_on_a_figures_tag_is_placed_and_a_bright_or_soft_tag_is_none(image):
    x, y = camera().pixel_from_table((*PLACES[0], 0)).astype(int)
    near = np.s_[y - 20 : y + 40, x - 25 : x + 25]
    tag = image[near].copy()
    for harmless in (cv2.convertScaleAbs(tag, alpha=1.3), cv2.GaussianBlur(tag, (0, 0), 2.5)):
        image[near] = harmless
        assert said(image) == {}
    image[near] = cv2.convertScaleAbs(tag, beta=100)
    assert said(image)["glare"].startswith("Glare washes out the tag of scout, at the near left.")


def test_a_mirrored_picture_is_named(image):
    assert said(cv2.flip(image, 1)).keys() == {"mirrored"}


def test_a_misplaced_card_is_named(image):
    with_card_warped(image, 4, shift=(19, 0))
    ((topic, words),) = said(image).items()
    assert topic == "card" and "Card 4 lies 0.7″" in words and "middle of the near edge" in words


def test_a_page_printed_at_94_percent_is_named(image):
    for code in range(8):
        with_card_warped(image, code, scale=0.94)
    assert "measure 94%" in said(image)["print"]


def test_a_table_cut_off_by_the_picture_is_named(image):
    findings = said(np.ascontiguousarray(image[150:-20]), lens=False)
    assert "outside the picture" in findings["framing"] and "2, 3, 6 cannot be seen" in findings["unseen"]
