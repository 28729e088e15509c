"""Pictures that are not what the lens file or the typed height says."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from tableumpire.board.wording import CENTIMETRES, worded
from tableumpire.calibration.camera import UNKNOWNS, radius_95
from tableumpire.calibration.lens import Lens
from tableumpire.calibration.pose import find_camera, refit_camera
from tableumpire.calibration.rig_check import check_rig
from tests.calibration.paper_table import MM, PaperTable

SPOTS = np.array([(x, y, z) for x in (3, 12, 21) for y in (3, 15) for z in (0, 2.5)])
FISHEYE = Lens(
    np.array([[400, 0, 481], [0, 400, 358], [0, 0, 1.0]]),
    np.array([0.05, -0.02, 0.03, -0.01, 0]),
    (960, 720),
    fisheye=True,
)


@cache
def laid(tilt=3):
    table = PaperTable(tilt=tilt, away=30, k1=-0.12).lay_cards(careless_mm=0.5)
    return table, table.photo()


def rescaled(across, down, tilt=3):
    """The photo, and where the spots now are in it."""
    table, photo = laid(tilt)
    warp = np.array([[across, 0, (1 - across) * 479.5], [0, down, (1 - down) * 359.5]])
    return cv2.warpAffine(photo, warp, table.size, flags=cv2.INTER_CUBIC), table.pixels(SPOTS) @ warp[
        :, :2
    ].T + warp[:, 2]


@cache
def through_a_fisheye():
    """The same from 11 inches, bent by OpenCV's own fisheye model."""
    table = PaperTable(tilt=0, roll=0, away=27, k1=0).lay_cards()
    turn, shift = np.array([np.pi + 0.06, 0, 0]), np.array([-12, 9, 11.5])
    optics = FISHEYE.matrix, FISHEYE.distortion[:4]
    pixels = np.mgrid[:720, :960][::-1].reshape(2, -1).T[None].astype(float)
    rays = np.pad(cv2.fisheye.undistortPoints(pixels, *optics)[0], ((0, 0), (0, 1)), constant_values=1)
    rotation = cv2.Rodrigues(turn)[0]
    eye, rays = -rotation.T @ shift, rays @ rotation
    ground = np.clip(eye - rays * eye[2] / np.minimum(rays[:, 2:], -0.01), -2, 26)
    sources = table.pixels(ground.reshape(720, 960, 3)[4::8, 4::8].reshape(-1, 3)).reshape(90, 120, 2)
    fine = cv2.warpAffine(
        sources, np.array([[8, 0, 4], [0, 8, 4.0]]), (960, 720), borderMode=cv2.BORDER_REPLICATE
    )
    photo = cv2.remap(table.photo(), fine.astype(np.float32), None, cv2.INTER_LINEAR)
    return table.table, photo, cv2.fisheye.projectPoints(SPOTS[None], turn, shift, *optics)[0][0]


def assert_honest(camera, pixels, within_mm):
    misses = np.linalg.norm(camera.table_from_pixel(pixels, SPOTS[:, 2]) - SPOTS, axis=1)
    assert (misses < radius_95(camera.doubt(SPOTS)) + 0.2 * MM).all()
    assert misses.max() < within_mm * MM


@pytest.mark.parametrize("calibrated", [True, False])
@pytest.mark.parametrize(("across", "down", "said"), [(4 / 3, 1, "33% too wide"), (1, 1.05, "5% too tall")])
def test_a_stretched_picture_is_corrected_and_named(across, down, said, calibrated):
    table, (photo, pixels) = laid()[0], rescaled(across, down)
    pose = find_camera(photo, table.table, table.lens if calibrated else None, 30)
    assert said in str(pose.notices[0])
    assert_honest(pose.camera, pixels, 2)
    assert "stretched" in [finding.topic for finding in check_rig(photo, table.table, [], pose, {}).findings]


@pytest.mark.parametrize(("zoom", "said"), [(1.25, "zoomed in"), (0.8, "zoomed out")])
def test_a_zoomed_picture_is_corrected_and_named(zoom, said):
    table, (photo, pixels) = laid()[0], rescaled(zoom, zoom)
    pose = find_camera(photo, table.table, table.lens)
    assert said in str(pose.notices[0])
    assert_honest(pose.camera, pixels, 2.5)


def test_a_zoom_in_mid_game_is_told_from_a_lowered_camera():
    table, photo = laid()
    before, (zoomed, pixels) = find_camera(photo, table.table, table.lens), rescaled(1.15, 1.15)
    after = refit_camera(zoomed, table.table, before)
    assert (before.notices, after.mismatch.topic) == ((), "zoomed")
    assert_honest(after.camera, pixels, 2.5)
    lowered = PaperTable(away=26, k1=-0.12).lay_cards(careless_mm=0.5)
    assert refit_camera(lowered.photo(), table.table, before).notices == ()


def test_from_a_tripod_a_mistyped_height_is_not_taken_for_a_stretch():
    table, (photo, pixels) = laid(30)[0], rescaled(1, 1, 30)
    pose = find_camera(photo, table.table, camera_height=36)
    assert "about 66\N{NO-BREAK SPACE}cm above the table, not 91.4" in worded(pose.notices[0], CENTIMETRES)
    assert_honest(pose.camera, pixels, 2)


@pytest.mark.parametrize(
    ("lens", "said"),
    [
        (FISHEYE, ""),
        (None, ""),
        (replace(FISHEYE, fisheye=False), "only as a fisheye's"),
        (PaperTable().lens, "estimated from them instead"),
    ],
)
def test_a_fisheye_works_with_its_own_file_with_none_or_with_a_wrong_one(lens, said):
    table, photo, pixels = through_a_fisheye()
    pose = find_camera(photo, table, lens, 11)
    assert said in str(pose.mismatch.what) and bool(pose.notices) == bool(said)
    assert pose.camera.lens.fisheye and len([card for card in pose.cards if card.used]) == 8
    assert_honest(pose.camera, pixels, 1 if lens is FISHEYE else 6)


def test_a_fisheyes_jacobian_agrees_with_small_steps():
    table, photo, _ = through_a_fisheye()
    camera = find_camera(photo, table, FISHEYE).camera
    pixels, _, jacobian = camera.slopes(SPOTS)
    steps = [(camera.nudged(step).pixel_from_table(SPOTS) - pixels) * 1e6 for step in np.eye(UNKNOWNS) / 1e6]
    assert np.stack(steps, -1) == pytest.approx(jacobian, abs=0.01)
