import cv2
import numpy as np
import pytest

from tableumpire.calibration.camera import UNKNOWNS, Camera, radius_95
from tableumpire.calibration.lens import Lens

POINTS = np.random.default_rng(0).uniform((0, 0, 0), (36, 36, 4), (40, 3))
DISTORTIONS = {
    "none": [0, 0, 0, 0, 0],
    "wide": [-0.33, 0.11, 0.002, -0.001, -0.015],
    "four terms": [-0.1, 0.03, 0.001, 0.002],
    "rational": [0.4, -0.1, 0.001, 0.002, 0.01, 0.6, -0.05, 0.02],
    "prism": [-0.1, 0.03, 0, 0, 0, 0, 0, 0, 0.002, 0.001, -0.003, 0.001],
}


def camera_with(distortion):
    lens = Lens(np.array([[1100, 0, 950], [0, 1110, 545], [0, 0, 1.0]]), np.array(distortion, float), None)
    return Camera(lens, (1920, 1080), cv2.Rodrigues(np.array([3.3, 0.1, 0]))[0], np.array([17, 12, 38.0]))


@pytest.mark.parametrize("distortion", DISTORTIONS.values(), ids=DISTORTIONS)
def test_projection_agrees_with_opencv_and_is_undone_exactly(distortion):
    camera = camera_with(distortion)
    turn, shift = cv2.Rodrigues(camera.camera_from_table)[0], -camera.camera_from_table @ camera.position
    expected = cv2.projectPoints(POINTS, turn, shift, camera.lens.matrix, camera.lens.distortion)[0][:, 0]
    assert camera.pixel_from_table(POINTS) == pytest.approx(expected, abs=1e-6)
    assert camera.table_from_pixel(expected, POINTS[:, 2]) == pytest.approx(POINTS, abs=1e-5)


@pytest.mark.parametrize("shape", [(), (0,), (2, 5)])
def test_any_shape_of_points_keeps_its_shape(shape):
    camera = camera_with(DISTORTIONS["wide"])
    pixels = camera.pixel_from_table(np.ones((*shape, 3)))
    assert (pixels.shape, camera.table_from_pixel(pixels).shape) == ((*shape, 2), (*shape, 3))


@pytest.mark.parametrize("unknown", range(UNKNOWNS))
def test_slopes_say_what_a_nudge_does(unknown):
    camera = camera_with(DISTORTIONS["wide"])
    pixels, _, by_unknown = camera.slopes(POINTS)
    moved = camera.nudged(np.eye(UNKNOWNS)[unknown] * 1e-6).pixel_from_table(POINTS)
    assert (moved - pixels) / 1e-6 == pytest.approx(by_unknown[..., unknown], abs=0.02)


@pytest.mark.parametrize("narrow", [0, 0.3, 0.6, 0.8, 1])
def test_the_error_circle_holds_95_in_100(narrow):
    misses = np.random.default_rng(1).normal(size=(100_000, 2)) * (2, 2 * narrow)
    radius = radius_95(np.diag([4, 4.0 * narrow**2]))
    assert (np.hypot(*misses.T) < radius).mean() == pytest.approx(0.95, abs=0.006)
