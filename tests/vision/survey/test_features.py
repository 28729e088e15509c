"""From reliefs drawn by hand, for what the simulated table has no model of."""

import numpy as np
import pytest
import shapely

from tableumpire.board.table import Table
from tableumpire.vision.survey.features import traced
from tableumpire.vision.survey.patches import cells_in
from tableumpire.vision.survey.sweep import Relief

TABLE, SHAPE = Table(width=20, depth=20), (160, 160)
HOUSE = shapely.box(6, 7, 11, 11)
RIM = HOUSE.exterior.buffer(0.2, join_style="mitre")
BRICK, GRASS = (70, 80, 150), (80, 120, 100)


class Drawn:
    def __init__(self, felt=False):
        maps = np.zeros((4, *SHAPE), np.float32)
        colours = np.full((2, *SHAPE, 3), GRASS, np.uint8)
        self.relief = Relief(np.ones(7), *maps[:3], *colours, maps[3])
        self.relief.table_agreement[:] = 0.1 if felt else 6

    def cells(self, shape):
        return cells_in(shape, np.zeros(SHAPE, bool))

    def plain(self, shape):
        self.relief.table_agreement[self.cells(shape)] = 0.1
        self.relief.colour[self.cells(shape)] = BRICK
        return self

    def top(self, shape, height, colour=BRICK):
        cells, relief = self.cells(shape), self.relief
        relief.height[cells] = np.broadcast_to(height, SHAPE)[cells]
        relief.agreement[cells], relief.top_colour[cells] = 3, colour
        relief.table_agreement[cells] = np.minimum(relief.table_agreement[cells], 0.7)
        return self

    def found(self):
        return [feature[0] for feature in traced(self.relief, TABLE).features]


@pytest.mark.parametrize("felt", [False, True])
def test_a_plain_building_is_measured_by_its_rim(felt):
    (house,) = Drawn(felt).plain(HOUSE).top(RIM, 3).found()
    assert (house.kind, house.height) == ("building", 3) and house.shape.hausdorff_distance(HOUSE) < 0.25


@pytest.mark.parametrize("felt", [False, True])
def test_a_walled_yard_is_not_filled_in(felt):
    (yard,) = Drawn(felt).top(RIM, 1).found()
    assert yard.kind == "wall" and not yard.shape.contains(HOUSE.centroid)


@pytest.mark.parametrize("felt", [False, True])
def test_a_thing_that_matches_nowhere_is_pointed_out_and_not_invented(felt):
    features, (outline,) = traced(Drawn(felt).plain(HOUSE).relief, TABLE)
    assert features == () and shapely.Polygon(outline).hausdorff_distance(HOUSE) < 0.7


@pytest.mark.parametrize(("discord", "kinds", "unmeasured"), [(8, ["woods"], 0), (45, [], 1)])
def test_specks_that_are_not_green_are_trees_only_if_the_ground_shows_between(discord, kinds, unmeasured):
    drawn = Drawn()
    for place in ((6.6, 7.6), (10.4, 7.6), (8.5, 9), (6.6, 10.4), (10.4, 10.4)):
        drawn.top(shapely.Point(place).buffer(0.35), 3)
    drawn.relief.discord[drawn.cells(HOUSE)] = discord
    drawn.relief.table_agreement[drawn.cells(HOUSE)] = 0.1 if unmeasured else 3
    found = traced(drawn.relief, TABLE)
    assert ([feature[0].kind for feature in found.features], len(found.unmeasured)) == (kinds, unmeasured)


def test_a_hill_whose_top_is_hidden_is_as_high_as_what_shows():
    from_middle = np.hypot(*(np.indices(SHAPE) / 8 - 10))
    sides = shapely.Point(10, 10).buffer(4.5) - shapely.Point(10, 10).buffer(1.5)
    (hill,) = Drawn().top(sides, 0.3 * (5 - from_middle)).found()
    assert (hill.kind, hill.height) == ("hill", pytest.approx(1.05, abs=0.2))


def test_a_pitched_roof_is_as_high_as_its_ridge():
    (house,) = Drawn().top(HOUSE, 3.5 - 0.6 * np.abs(np.arange(160)[:, None] / 8 - 9)).found()
    assert (house.kind, house.height) == ("building", pytest.approx(3.5, abs=0.2))


def test_neither_sentries_on_a_roof_nor_a_taller_neighbour_make_it_a_ruin():
    drawn = Drawn().top(HOUSE, 3).top(shapely.box(6, 11.9, 11, 12.3), 4.2)
    for x in (7, 8.2, 9.4):
        drawn.top(shapely.Point(x, 7.4).buffer(0.3), 4)
    assert sorted(each.kind for each in drawn.found()) == ["building", "wall"]


def test_a_tab_over_the_edge_of_a_crate_does_not_widen_it():
    crate, tab = shapely.box(8, 8, 10.5, 9.4), shapely.box(8.7, 9.4, 9.7, 10.2)
    drawn = Drawn().top(crate.buffer(0.1), 1).top(tab, 1, (230, 230, 230))
    drawn.relief.table_agreement[drawn.cells(tab)] = 3
    (found,) = drawn.found()
    assert found.name == "crate" and found.shape.hausdorff_distance(crate) < 0.2


def test_a_green_wall_is_a_hedge_and_a_round_step_is_a_hill():
    drawn = Drawn().top(shapely.box(5, 14, 12, 14.7), 0.8, (40, 90, 50)).top(shapely.Point(9, 8).buffer(3), 1)
    assert sorted(each.kind for each in drawn.found()) == ["hedge", "hill"]
