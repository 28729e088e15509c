import contextlib
import json
import re

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.lens import Lens
from tableumpire.calibration.lens_file import load_lens, parse_lens, save_lens

MATRIX = np.array([[1380.5, 0, 955.25], [0, 1381, 541], [0, 0, 1]])
DISTORTION = np.array([-0.08, 0.04, 1e-05, 0, 0])
LENS = Lens(MATRIX, DISTORTION, (1920, 1080))
ROS = """\
image_width: 1920
image_height: 1080
camera_name: overhead
camera_matrix:
  rows: 3
  cols: 3
  data: [1380.5, 0, 955.25, 0, 1381, 541, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.08, 0.04, 1e-05, 0, 0]
"""
VERSION_1 = """\
%YAML:1.0
---
tableumpire_format: 1
image_width: 1920
image_height: 1080
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 1380.5, 0.0, 955.25, 0.0, 1381.0, 541.0, 0.0, 0.0, 1.0 ]
distortion_coefficients: !!opencv-matrix
   rows: 1
   cols: 5
   dt: d
   data: [ -0.08, 0.04, 1e-05, 0.0, 0.0 ]
"""
SCRIPT = json.dumps({"mtx": MATRIX.tolist(), "dist": [DISTORTION.tolist()], "image_size": [1920, 1080]})


def is_the_lens(lens):
    return (lens.matrix == MATRIX).all() and (lens.distortion == DISTORTION).all() and lens.size == LENS.size


@pytest.mark.parametrize("suffix", ["yml", "xml", "json"])
@pytest.mark.parametrize(
    "keys",
    [
        ("camera_matrix", "distortion_coefficients"),
        ("Camera_Matrix", "Distortion_Coefficients"),
        ("cameraMatrix", "dist_coeffs"),
    ],
)
def test_what_opencv_writes_is_read(tmp_path, suffix, keys):
    path = tmp_path / f"lens.{suffix}"
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
    storage.writeComment("flags: +fix_k4")
    for key, value in zip(
        ("image_width", "image_height", *keys), (1920, 1080, MATRIX, DISTORTION[None]), strict=True
    ):
        storage.write(key, value)
    storage.release()
    assert is_the_lens(load_lens(path))


@pytest.mark.parametrize("text", [ROS, VERSION_1, SCRIPT], ids=["ros", "version 1", "script"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_other_makers_and_windows_give_the_same_lens(text, encoding):
    assert is_the_lens(parse_lens(text.replace("\n", "\r\n").encode(encoding), "lens"))


def test_a_lens_copied_from_a_web_page_is_read():
    for text in (ROS.replace(": ", ":\xa0"), SCRIPT.replace("]", ",]"), f"// ours\n{SCRIPT}"):
        assert is_the_lens(parse_lens(f"```\n{text}\n```".encode(), "lens"))


@pytest.mark.parametrize("text", [ROS.replace("plumb_bob", "equidistant"), VERSION_1 + "fisheye_model: 1\n"])
@pytest.mark.parametrize("name", ["lens.yml", "lens.xml", "lens.json"])
def test_a_fisheye_is_read_and_saved_as_one(tmp_path, text, name):
    save_lens(
        parse_lens(re.sub(r"(1e-05, 0|1e-05, 0.0), 0(.0)?", r"\1", text).encode(), "lens"), tmp_path / name
    )
    lens = load_lens(tmp_path / name)
    assert lens.fisheye and is_the_lens(lens) and not lens.warnings()
    assert lens.fitted((540, 960)).fisheye and lens.fitted((540, 960)).distortion[2] == 1e-05


@pytest.mark.parametrize(
    ("name", "start"), [("a.yml", "%YAML"), ("a", "%YAML"), ("a.XML", "<?xml"), ("a.json", "{")]
)
def test_a_lens_is_saved_as_its_name_says_and_read_by_us_and_by_opencv(tmp_path, name, start):
    save_lens(LENS, tmp_path / name)
    assert (tmp_path / name).read_text().startswith(start)
    assert is_the_lens(load_lens(tmp_path / name))
    storage = cv2.FileStorage(str(tmp_path / name), cv2.FILE_STORAGE_READ)
    assert (storage.getNode("camera_matrix").mat() == MATRIX).all()
    assert (storage.getNode("distortion_coefficients").mat() == DISTORTION).all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (VERSION_1.replace("format: 1", "format: 2"), "lens format 2"),
        (ROS.replace("plumb_bob", "equidistant").replace("05, 0, 0]", "05, 0, 0.1]"), "fisheye, whose"),
        (ROS.replace("1381", ".nan"), 'camera_matrix holds ".nan"'),
        (ROS.replace("1381, ", ""), "8 numbers"),
        (ROS.replace("1380.5", "-1380.5"), "should read fx"),
        (ROS.replace("image_height: 1080\n", ""), "image_height"),
        (ROS[: ROS.index("distortion_model")], "no distortion_coefficients"),
        (ROS[:-8], "line 12"),
        ("name = 'Raid'", "not a lens file"),
        ("[" * 5000, "nested too deeply"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
    ],
    ids=lambda each: each[:25],
)
def test_a_faulty_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput, match=f"^lens.yml: .*{cause}"):
        parse_lens(text.encode(), "lens.yml")


@given(
    st.sampled_from([ROS, VERSION_1, SCRIPT, "<a><K>900 0 9 0 900 9 0 0 1</K><D>0 0 0 0</D></a>"]),
    st.integers(0, 300),
    st.integers(0, 20),
    st.text(max_size=6) | st.sampled_from(["inf", "1e999", "[", "{}", "&a [*a]", "? [a]", '"\\U99999999"']),
)
def test_a_damaged_file_gives_a_usable_lens_or_a_message(text, at, lost, added):
    with contextlib.suppress(BadInput):
        lens = parse_lens((text[:at] + added + text[at + lost :]).encode(), "lens")
        assert np.isfinite(lens.matrix).all() and np.isfinite(lens.distortion).all()
        lens.warnings()
        assert lens.fitted((1280, 720)).size == (1280, 720)


def test_a_lens_scales_to_another_size_of_the_same_shape():
    half = LENS.fitted((960, 540))
    assert half.matrix[:2].ravel() == pytest.approx([690.25, 0, 477.375, 0, 690.5, 270.25])


def test_a_lens_for_another_shape_is_refused():
    with pytest.raises(BadInput, match="1920×1080, and this one is 640×480"):
        LENS.fitted((640, 480))


def test_a_lens_serves_a_picture_on_its_side():
    assert LENS.fitted((1080, 1920)).matrix[:2].ravel() == pytest.approx([1381, 0, 539.5, 0, 1380.5, 959.5])


def test_a_lens_with_no_size_is_taken_only_where_its_centre_fits():
    sizeless = Lens(MATRIX, DISTORTION, None)
    assert (sizeless.fitted((1920, 1080)).matrix == MATRIX).all()
    with pytest.raises(BadInput, match="does not say what size"):
        sizeless.fitted((3840, 2160))


def test_only_a_bad_calibration_is_warned_of():
    wide = Lens(
        np.array([[440.0, 0, 320], [0, 440, 240], [0, 0, 1]]), np.array([-0.36, 0.11, 0, 0, 0]), (640, 480)
    )
    assert LENS.warnings() == wide.warnings() == []
    assert "bends" in Lens(MATRIX, np.array([1, -20, 0, 0, 250.0]), None).warnings()[0]
    assert "centre" in Lens(MATRIX, DISTORTION, (3840, 2160)).warnings()[0]
    assert "focal" in Lens(MATRIX * [[1.05], [1], [1]], DISTORTION, None).warnings()[0]


def test_a_tab_among_lines_indented_with_spaces_is_one_step():
    for text, spaces in ((VERSION_1, "   rows"), (ROS, "  rows")):
        assert is_the_lens(parse_lens(text.replace(spaces, "\trows").encode(), "lens.yml"))
