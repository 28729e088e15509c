from functools import cache

import cv2
import numpy as np
import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.lens_fit import fit_lens
from tableumpire.calibration.sheet import SheetCorners, find_any_charuco, find_chessboard, find_kit_sheet
from tableumpire.calibration.waving import Waving
from tests.calibration.sheets import LENS, sheet_seen, waved_sheet


@cache
def views():
    return [find_kit_sheet(image) for image in waved_sheet()]


def test_the_kits_sheet_gives_the_true_lens():
    fit = fit_lens(views(), LENS.size, "lens")
    assert fit.lens.matrix == pytest.approx(LENS.matrix, abs=3)
    assert fit.lens.distortion[0] == pytest.approx(LENS.distortion[0], abs=0.01)
    assert fit.warnings == ()


def test_a_bent_sheet_is_left_out():
    bent = SheetCorners(views()[5].on_sheet, views()[5].corners_px + 6 * np.sin(views()[5].on_sheet[:, ::-1]))
    fit = fit_lens([*views(), bent], LENS.size, "lens")
    assert fit.views == len(views()) and fit.rms_px < 0.3


def test_few_views_in_one_part_of_the_picture_are_warned_of():
    warnings = " ".join(fit_lens(views()[:4], LENS.size, "lens").warnings)
    assert "4 views are too few" in warnings and "corners too" in warnings


def test_the_same_photo_many_times_is_one_view():
    with pytest.raises(BadInput, match="at least 3"):
        fit_lens(views()[:1] * 12, LENS.size, "lens")


def test_a_sheet_never_tilted_is_not_trusted():
    flat = [find_kit_sheet(sheet_seen(x, 0, (0, 0, 0))) for x in (-150, -50, 50, 150)]
    try:
        said = " ".join(fit_lens(flat, LENS.size, "lens").warnings)
    except BadInput as error:
        said = str(error)
    assert "tilt it" in said


def slanted(sheet):
    lean = np.array([[0.8, 0.1, 60], [-0.05, 0.85, 70], [1e-4, 1e-4, 1]])
    return cv2.warpPerspective(sheet, lean, (900, 900), borderValue=255)


def is_flat_grid(view):
    pixel_from_sheet, _ = cv2.findHomography(view.on_sheet, view.corners_px)
    return np.abs(cv2.perspectiveTransform(view.on_sheet[None], pixel_from_sheet) - view.corners_px).max() < 1


@pytest.mark.parametrize(
    ("squares", "dictionary", "legacy"), [((5, 7), "DICT_6X6_250", False), ((8, 6), "DICT_4X4_50", True)]
)
def test_another_makers_charuco_sheet_is_recognised(squares, dictionary, legacy):
    board = cv2.aruco.CharucoBoard(
        squares, 1, 0.6, cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, dictionary))
    )
    board.setLegacyPattern(legacy)
    view = find_any_charuco(slanted(board.generateImage((100 * squares[0], 100 * squares[1]))))
    assert len(view.corners_px) == (squares[0] - 1) * (squares[1] - 1) and is_flat_grid(view)


def test_a_chessboard_is_found_only_by_its_own_count():
    image = slanted(np.kron(np.indices((7, 10)).sum(0) % 2 * 255, np.ones((70, 70))).astype(np.uint8))
    assert is_flat_grid(find_chessboard(image, (9, 6)))
    assert find_chessboard(image, (10, 7)) is None and find_any_charuco(image) is None


def test_a_phones_large_photo_has_its_corners_in_the_same_places():
    large = find_kit_sheet(cv2.resize(waved_sheet()[5], None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC))
    assert (large.corners_px - 1) / 3 == pytest.approx(views()[5].corners_px, abs=0.8)


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 5000, 3), (40, 40)])
def test_an_odd_picture_holds_no_sheet(shape):
    assert (
        find_any_charuco(np.zeros(shape, np.uint8))
        is find_chessboard(np.zeros(shape, np.uint8), (9, 6))
        is None
    )


def test_a_waved_sheet_counts_once_in_each_place_where_it_rests():
    waving, (one, other, third, *_) = Waving(LENS.size), waved_sheet()
    counts = []
    for image in (one, other, other, other, third, third):
        waving.offer(image, still=False)
        counts.append(len(waving.views))
    assert counts == [0, 0, 1, 1, 1, 2]
    waving.offer(one, still=True)
    assert waving.usable and not waving.enough
