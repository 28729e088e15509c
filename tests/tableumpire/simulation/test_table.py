import cv2
import numpy as np
import pytest
import zxingcpp

from tableumpire.simulation import SimulatedSource, SimulatedTable
from tests.vision.tracking.game import MM, SCENARIO

SIZE = 1280, 960


def tags_in(image):
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_100), settings)
    corners, codes, _ = detector.detectMarkers(image)
    return {int(code): each[0] for code, each in zip(np.ravel(codes), corners, strict=True)}


@pytest.fixture
def table():
    return SimulatedTable(SCENARIO, SIZE)


def test_opencv_alone_finds_each_tag_where_the_conventions_put_it(table):
    table.put("sniper", 17.5, 12, 20)
    tags, lens = tags_in(table.draw(0)), table.lens
    centres = np.array([(*centre, 0) for centre in SCENARIO.table.anchor_centres().values()])
    seen = np.array([tags[code].mean(0) for code in range(8)])
    _, turn, shift = cv2.solvePnP(centres, seen, lens.matrix, lens.distortion, flags=cv2.SOLVEPNP_SQPNP)
    hill = np.array([17.5, 12, 2]) - 24.5 * MM * np.array([np.cos(np.radians(20)), np.sin(np.radians(20)), 0])
    for code, place in {17: (8 - 24.5 * MM, 6, 0), 23: hill, 51: (18, 5.5, 32 * MM)}.items():
        pixel = cv2.projectPoints(np.array([place]), turn, shift, lens.matrix, lens.distortion)[0].ravel()
        assert tags[code].mean(0) == pytest.approx(pixel, abs=1.5)
    # The guard faces +x, to the right, and so must his tag's top. An anchor card's is up the picture.
    assert (tags[17][0] - tags[17][3])[0] > 20
    assert (tags[0][0] - tags[0][3])[1] < -60


def test_a_qr_piece_can_be_read():
    piece = SCENARIO.pieces[0].but(aruco=None, qr="TU-17", tag_mm=40)
    image = SimulatedTable(SCENARIO.but(pieces=(piece,)), SIZE).draw(0)
    assert [code.text for code in zxingcpp.read_barcodes(image)] == ["TU-17"]


def test_a_tall_wall_hides_a_tag(table):
    table.put("guard", 4.4, 12, 270)
    assert 17 not in tags_in(table.draw(0))


def test_patched_frames_are_the_same_as_one_drawn_afresh(table):
    table.draw(0)
    table.carry("guard", 11.5, 11, 40)
    table.carry("raider", 9, 9, 10)
    table.lift_die(12, 7)
    for tenth in range(25):
        patched = table.draw(tenth / 10)
    assert not table.busy
    fresh = SimulatedTable(SCENARIO, SIZE)
    fresh.put("guard", 11.5, 11, 40)
    fresh.put("raider", 9, 9, 10)
    fresh.lift_die(12, 7)
    assert cv2.absdiff(patched, fresh.draw(0)).max() <= 7  # the noise


def test_the_source_waits_between_frames_and_ends_when_closed(table):
    source = SimulatedSource(table, rate=0.01)
    assert source.read(0).image.shape == (960, 1280, 3)
    assert source.read(0.01) is None
    source.close()
    assert source.read(1000) is None
