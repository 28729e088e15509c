"""The straightened picture, and taps on it."""

import cv2
import numpy as np
import pytest

from tableumpire.board.ground import Board
from tableumpire.calibration.pose import find_camera
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.simulation import SimulatedTable
from tableumpire.vision.bases import find_base
from tableumpire.vision.overhead import lean, overhead

TOWER = {
    "name": "tower",
    "kind": "building",
    "height": 6,
    "outline": [(26, 26), (32, 26), (32, 32), (26, 32)],
}
# Place and base in mm. The last two touch.
FIGURES = {"corner": ((5, 30), 25), "ogre": ((20, 8), 50), "roof": ((29, 29), 32), "left": ((10, 16), 25)}
FIGURES["right"] = ((11, 16), 25)


@pytest.fixture(scope="module")
def seen():
    pieces = [{"name": name, "side": "red", "at": at, "base_mm": mm} for name, (at, mm) in FIGURES.items()]
    scenario = scenario_from({"table": {"width": 36, "depth": 36}, "terrain": [TOWER], "pieces": pieces})
    table = SimulatedTable(scenario)
    image = table.draw(0)
    return image, find_camera(image, scenario.table, table.lens).camera, scenario.board


@pytest.mark.parametrize("name", FIGURES)
def test_a_tap_on_a_figures_chest_finds_his_base_and_its_size(seen, name):
    _, camera, board = seen
    at, mm = FIGURES[name]
    ground = board.ground_height(*at)
    x, y, _ = camera.table_from_pixel(camera.pixel_from_table([*at, ground + 0.8]), ground)
    base = find_base(*seen, (x + 0.1, y - 0.2))
    assert base[:2] == pytest.approx(at, abs=0.08)
    assert base.radius == pytest.approx(mm / 50.8)


@pytest.mark.parametrize(
    "tap", [(16, 24), (26, 28), (1.5, 1.5), (0, 10)], ids=["mat", "wall", "card", "edge"]
)
def test_a_tap_on_anything_else_finds_no_base(seen, tap):
    assert find_base(*seen, tap) is None


def test_a_traced_roof_is_drawn_on_its_footprint_and_what_it_hides_is_hatched(seen):
    image, camera, board = seen
    marked = image.copy()
    cv2.circle(marked, camera.pixel_from_table([31, 27, 6]).round().astype(int), 3, (255, 0, 255), -1)

    def mark_on(picture):
        row, column = np.argwhere((np.abs(picture - np.array([255, 0, 255])) < 40).all(-1)).mean(0) + 0.5
        return np.array([column, len(picture) - row]) * 36 / len(picture)

    picture = overhead(marked, camera, board)
    assert mark_on(picture) == pytest.approx((31, 27), abs=0.06)
    shift = np.hypot(*(mark_on(overhead(marked, camera, Board(board.table))) - (31, 27)))
    assert 1 < shift < 6 * lean(camera, board.table)

    def is_grey(x, y):
        return np.ptp(picture[round((1 - y / 36) * len(picture)), round(x / 36 * len(picture))]) == 0

    assert is_grey(32.6, 30) and not is_grey(25.4, 28)


def test_nothing_of_the_room_is_in_the_picture(seen):
    image, camera, board = seen
    table = np.zeros(image.shape[:2], np.uint8)
    edge = [(x, y, 0) for x in np.linspace(-0.1, 36.1, 30) for y in np.linspace(-0.1, 36.1, 30)]
    cv2.fillConvexPoly(table, cv2.convexHull(camera.pixel_from_table(edge).round().astype(np.int32)), 1)
    other_room = np.where(table[..., None], image, 255 - image)
    assert np.array_equal(overhead(other_room, camera, board), overhead(image, camera, board))
