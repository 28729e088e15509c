import numpy as np
import pytest

from tableumpire.board.groups import middle_of, moved
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.simulation import SimulatedTable
from tableumpire.vision.knocks import KnockWatch
from tests.board.layouts import box, ruin, surveyed_ruin
from tests.tableumpire.guide.tables import camera_over

HUT = box("hut", "building", 24, 22, 29, 26)


def town(by=(0, 0), degrees=0):
    """With the ruin knocked that far."""
    x, y = middle_of(ruin()[0])
    terrain = [*moved(ruin(), (x + by[0], y + by[1]), degrees), HUT]
    pieces = [{"name": "Ann", "side": "red", "at": (26, 24)}]
    return scenario_from({"table": {"width": 36, "depth": 36}, "terrain": terrain, "pieces": pieces})


@pytest.fixture(scope="module")
def table():
    return SimulatedTable(town())


def looks(table, pictures):
    watch, camera = KnockWatch(), camera_over(table)
    return [watch.look(picture, camera, table.board) for picture in pictures]


def test_a_knocked_ruin_is_told_of_at_the_second_look_and_until_it_is_put_back(table):
    before, after = table.draw(0), SimulatedTable(town((0.8, -0.5), 10)).draw(0)
    hidden = np.full_like(after, 90)
    _, first, (knock,), held, back = looks(table, [before, after, after, hidden, before])
    assert (first, held, back, knock.feature.name) == ([], [knock], [], "ruin")
    assert knock.by == pytest.approx((0.8, -0.5), abs=0.15)
    assert knock.degrees == pytest.approx(10, abs=1)


def test_a_figure_who_crosses_a_roof_and_a_book_on_a_wall_are_no_knock(table):
    before = table.draw(0)
    table.put("Ann", 27.5, 24.5)
    table.cover(12, 10)
    assert looks(table, [before, *[table.draw(0)] * 3]) == [[]] * 4


def test_a_surveyed_ruin_is_one_knock_and_not_one_for_each_part():
    before, after = (
        SimulatedTable(town().but(terrain=tuple(moved(surveyed_ruin(), *place))))
        for place in (((12, 12), 0), ((12.7, 11.4), -8))
    )
    (knock,) = looks(before, [before.draw(0), *[after.draw(0)] * 2])[-1]
    assert (knock.feature.name, *knock.by) == pytest.approx(("ruin 1", 0.7, -0.6), abs=0.15)
    assert knock.degrees == pytest.approx(-8, abs=1.5)
