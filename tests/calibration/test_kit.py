"""The PDF is rasterised and read back by the program's own detectors."""

import re

import cv2
import numpy as np
import pypdfium2
import pytest
import zxingcpp

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.pieces import Piece
from tableumpire.board.table import Table
from tableumpire.board.wording import CENTIMETRES
from tableumpire.calibration.advice import advise
from tableumpire.calibration.aruco import detect_tags, tag_cells
from tableumpire.calibration.kit import kit_pdf, lettering, lettering_warnings, tabs_pdf
from tableumpire.calibration.sheet import find_kit_sheet
from tableumpire.calibration.tag_choice import most_distinct
from tests.calibration.sheets import rasterised

TABLE = Table(width=48, depth=36)
PX_PER_MM = 10


def piece(aruco=None, **keys):
    return Piece(**{"name": f"figure {aruco}", "side": "red", "aruco": aruco, **keys})


def tags_in(pdf, dictionary=TABLE.dictionary):
    """Each tag's code, and its corners in millimetres."""
    for image, scale in rasterised(pdf, 6):
        for tag in detect_tags(image, dictionary, (50, 400)):
            yield tag.code, tag.corners_px / scale


def words_in(pdf):
    return " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))


@pytest.mark.parametrize(
    ("paper", "dictionary", "count"), [("a4", "DICT_4X4_100", 60), ("letter", "DICT_APRILTAG_16h5", 20)]
)
def test_every_tag_is_there_once_upright_and_at_its_size(paper, dictionary, count):
    shapes = [{}, {"tag_mm": 12}, {"tag_mm": 30, "mount": "top"}, {"base_mm": (40, 20)}, {"base_mm": 40}]
    pieces = [piece(10 + n, **shapes[n % len(shapes)]) for n in range(count)]
    sizes = dict.fromkeys(range(8), 60) | {each.aruco: each.tag_mm for each in pieces}
    pdf = kit_pdf("Raid", TABLE.but(dictionary=dictionary), [*pieces, piece()], paper)
    found = list(tags_in(pdf, dictionary))
    assert sorted(code for code, _ in found) == sorted(sizes)
    for code, corners in found:
        sides = np.roll(corners, -1, 0) - corners
        assert sides == pytest.approx(np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) * sizes[code], abs=0.2)


def ink(image, shade):
    """Left, top, right and bottom of what is darker than that, in pixels."""
    x, y, width, height = cv2.boundingRect((image < shade).astype(np.uint8))
    return np.array([x, y, x + width, y + height])


def only_tab(figure):
    """The page between its instructions and its ruler."""
    ((image, _),) = rasterised(tabs_pdf("Raid", TABLE, [figure]), PX_PER_MM)
    page = image[: -30 * PX_PER_MM]
    _, _, boxes, _ = cv2.connectedComponentsWithStats((page < 230).astype(np.uint8))
    x, y, width, height, _ = max(boxes[1:], key=lambda box: box[2] * box[3])
    return page[y : y + height, x : x + width]


@pytest.mark.parametrize(("base_mm", "tag_mm"), [(25, 18), (40, 12), ((50, 25), 24)])
def test_the_base_stands_against_the_tags_margin(base_mm, tag_mm):
    width, length = base_mm if isinstance(base_mm, tuple) else (base_mm, base_mm)
    tab = only_tab(piece(17, base_mm=base_mm, tag_mm=tag_mm))
    (tag,) = detect_tags(tab, TABLE.dictionary, (100, 400))
    x, y = (tag.corners_px.mean(0) + 0.5) / PX_PER_MM
    height, across = np.divide(tab.shape, PX_PER_MM)
    # The tab's front is the base's, half a length beyond its centre.
    assert y - length / 2 == pytest.approx(length / 2 + tag_mm / 6 + tag_mm / 2, abs=0.2)
    assert (across, x) == pytest.approx((width, width / 2), abs=0.3)
    assert height - y == pytest.approx(tag_mm / 2 + tag_mm / 6, abs=0.5)

    def square(half_mm):
        left, top, right, bottom = np.round(
            (np.array([x, y, x, y]) + half_mm * np.array([-1, -1, 1, 1])) * PX_PER_MM
        )
        return np.s_[int(top) : int(bottom), int(left) : int(right)]

    margin = tab.copy()
    margin[square(tag_mm / 2 + 0.2)] = 255
    assert margin[square(tag_mm / 2 + tag_mm / 6 - 0.2)].min() == 255


def test_a_qr_tab_is_a_full_qr_code_upright_and_at_its_size():
    tab = only_tab(piece(qr="T1", tag_mm=24))
    (code,) = zxingcpp.read_barcodes(tab)
    assert (code.text, code.format) == ("T1", zxingcpp.BarcodeFormat.QRCode)
    top_left, bottom_right = code.position.top_left, code.position.bottom_right
    assert top_left.x < bottom_right.x and top_left.y < bottom_right.y
    left, top, right, bottom = ink(tab[26 * PX_PER_MM :], 60) / PX_PER_MM
    assert (right - left, bottom - top, 26 + top) == pytest.approx((24, 24, 25 + 4), abs=0.2)


def test_the_lens_sheet_has_all_its_corners_25_mm_apart():
    *_, (image, scale) = rasterised(kit_pdf("Raid", TABLE, [], "letter"), 5)
    view = find_kit_sheet(image)
    assert len(view.corners_px) == 48
    assert np.ptp(view.corners_px / scale - 25 * view.on_sheet, axis=0).max() < 0.2


@pytest.mark.parametrize(("paper", "points"), [("a4", (595.3, 841.9)), ("letter", (612, 792))])
def test_it_is_drawn_in_vectors_and_asks_not_to_be_scaled(paper, points):
    pdf = kit_pdf("Raid", TABLE, [piece(10)], paper)
    assert b"/PrintScaling /None" in pdf and b"/Subtype /Image" not in pdf
    assert pypdfium2.PdfDocument(pdf)[0].get_size() == pytest.approx(points, abs=0.1)


def test_the_ruler_is_four_inches_long():
    ((image, scale),) = rasterised(tabs_pdf("Raid", TABLE, [piece(10)]), PX_PER_MM)
    longest = max((row < 128).sum() for row in image[-18 * PX_PER_MM : -16 * PX_PER_MM, : 116 * PX_PER_MM])
    assert longest / scale[0] == pytest.approx(101.6, abs=0.3)


def test_names_are_printed_as_text_whatever_they_hold():
    names = ["<b>Zoë</b>", "(a) \\ b)", "Łukasz", "兵士 😀"]
    words = words_in(tabs_pdf("Raid", TABLE, [piece(10 + n, name=name) for n, name in enumerate(names)]))
    assert all(name in words for name in (*names[:2], "ukasz", "tag 13"))


def test_letters_that_no_font_has_are_warned_of_and_the_rest_print(monkeypatch):
    monkeypatch.setattr(lettering, "_SYSTEM_FONTS", ("Vera.ttf",))  # ReportLab's own
    pieces = [piece(10, name="山田 Łuk"), piece(11, name="Zoë?"), piece(name="兵士")]
    (warning,) = lettering_warnings("Raid", pieces)
    assert 'every letter of "山田 Łuk", so' in warning
    assert "?? Łuk" in words_in(tabs_pdf("Raid", TABLE, pieces))
    assert lettering_warnings("Raid", pieces[1:]) == []


@pytest.mark.parametrize("mount", ["tab", "top"])
def test_long_names_keep_the_number_at_their_end(mount):
    pieces = [piece(n, name=f"Third Company Heavy Weapons Trooper {n + 100}", mount=mount) for n in (11, 12)]
    words = words_in(tabs_pdf("Raid", TABLE, pieces))
    assert re.findall(r"Third.*….*er (\d+)", words) == ["111", "112"]


def test_a_kit_in_centimetres_has_no_inch_in_it():
    inches = r"\d in\b|\bcm\s+in\b"
    assert re.search(inches, words_in(kit_pdf("Raid", TABLE, [piece(10)])))
    words = words_in(kit_pdf("Raid", TABLE, [piece(10)], units=CENTIMETRES))
    assert "121.9 × 91.4 cm" in words and not re.search(inches, words)


def test_a_base_larger_than_the_page_still_gets_a_tab_but_a_tag_does_not():
    assert [code for code, _ in tags_in(tabs_pdf("Raid", TABLE, [piece(10, base_mm=(300, 900))]))] == [10]
    with pytest.raises(BadInput, match=r"figure 10.*too large for the page"):
        tabs_pdf("Raid", TABLE, [piece(10, tag_mm=150)])


def test_a_larger_table_needs_a_higher_camera_and_larger_tags():
    small, large = advise(Table(width=36, depth=36)), advise(Table(width=72, depth=48))
    assert large.height > small.height and large.tag_mm > small.tag_mm
    assert advise(Table(width=48, depth=72)) == large
    # 90° across the diagonal of 1600×1200 is a focal length of 1000 pixels; a tenth is kept spare.
    assert advise(Table(width=36, depth=36), (1600, 1200), 90).height == pytest.approx(1000 / 1200 * 36 * 1.1)


def test_the_tags_handed_out_first_differ_more_than_the_dictionarys_first():
    def nearest(codes):
        cells = [tag_cells(TABLE.dictionary, code) for code in (*range(10), *codes)]
        blurred = [
            cv2.GaussianBlur(each.astype(float), (0, 0), 0.7, borderType=cv2.BORDER_CONSTANT)
            for each in cells
        ]
        return min(
            np.linalg.norm(np.rot90(one, turn) - other)
            for n, one in enumerate(blurred[10:], 10)
            for other in blurred[:n]
            for turn in range(4)
        )

    assert nearest(most_distinct(TABLE.dictionary, [], 20)) > 1.15 * nearest(range(10, 30))


def test_tags_in_use_and_anchors_are_never_handed_out():
    assert sorted(most_distinct("DICT_4X4_50", [17, 20], 99)) == sorted(set(range(10, 50)) - {17, 20})


@pytest.mark.parametrize("family", ["DICT_4X4", "DICT_5X5", "DICT_6X6", "DICT_7X7"])
def test_a_printed_tag_is_the_same_in_the_larger_dictionaries_of_its_family(family):
    for codes in (50, 100, 250):
        assert (tag_cells(f"{family}_{codes}", codes - 1) == tag_cells(f"{family}_1000", codes - 1)).all()
