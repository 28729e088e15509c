import contextlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.rig_file import Rig, load_rig, save_rig
from tests.calibration.sheets import LENS

VERSION_1 = """\
format = 1

[[devices]]
kind = "camera"
name = "HD Webcam"

[[devices.lenses]]
size = [960, 540]
focal = [700.0, 700.0]
centre = [484.0, 266.0]
distortion = [-0.15, 0.05, 0.0, 0.0, 0.0]
"""


def loaded(folder, text):
    (folder / "rig.toml").write_bytes(text.encode())
    return load_rig(folder / "rig.toml")


def test_version_1_is_read(tmp_path):
    assert loaded(tmp_path, VERSION_1) == Rig().with_lens("HD Webcam", LENS.size, LENS)


def test_a_lens_is_remembered_for_its_camera_and_resolution_alone(tmp_path):
    rig = (
        load_rig(tmp_path / "rig.toml")
        .with_lens("one", (960, 540), LENS)
        .with_lens("one", (1920, 1080), LENS)
    )
    save_rig(rig.using(rig.device("other")), tmp_path / "rig.toml")
    rig = load_rig(tmp_path / "rig.toml")
    assert [device.name for device in rig.devices] == ["other", "one"]
    assert (rig.lens("one", (960, 540)).matrix == LENS.matrix).all()
    assert rig.lens("one", (1920, 1080)).matrix[0, 0] == 1400
    assert rig.lens("one", (1280, 720)) is rig.lens("other", (960, 540)) is None
    assert rig.with_lens("one", (960, 540), None).lens("one", (960, 540)) is None


def test_a_newer_format_is_refused_by_name(tmp_path):
    with pytest.raises(BadInput, match="rig format 2"):
        loaded(tmp_path, "format = 2\nprojector = true")


@given(
    at=st.integers(0, 180), lost=st.integers(0, 9), added=st.text(max_size=5) | st.sampled_from(["nan", "[]"])
)
def test_a_damaged_file_gives_a_rig_or_a_message(tmp_path_factory, at, lost, added):
    with contextlib.suppress(BadInput):
        rig = loaded(tmp_path_factory.getbasetemp(), VERSION_1[:at] + added + VERSION_1[at + lost :])
        lens = rig.lens("HD Webcam", (960, 540))
        assert lens is None or len(lens.distortion) in (5, 8, 12, 14)


def test_a_file_that_was_emptied_or_retyped_is_still_read(tmp_path):
    assert loaded(tmp_path, "") == Rig()
    retyped = VERSION_1.replace('"camera"', '"Camera"').replace("focal ", "Focal\u00a0")
    assert loaded(tmp_path, retyped) == loaded(tmp_path, VERSION_1)


def test_a_fisheye_is_remembered_as_one(tmp_path):
    save_rig(Rig().with_lens("one", LENS.size, replace(LENS, fisheye=True)), tmp_path / "rig.toml")
    assert load_rig(tmp_path / "rig.toml").lens("one", LENS.size).fisheye
