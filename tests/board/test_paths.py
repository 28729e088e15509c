import math
from itertools import pairwise
from random import Random

import numpy as np
import pytest
import shapely

from tableumpire.board.paths import cut, is_cut_off, length_of, points_along, shortest_path
from tableumpire.board.terrain import BLOCKING
from tests.board.layouts import board_with, box, random_board


def test_open_ground_woods_and_hills_are_crossed_straight():
    board = board_with(box("copse", "woods", 5, 0, 9, 20), box("hill", "hill", 12, 0, 16, 20))
    assert shortest_path(board, (1, 5), (30, 5), 0.5) == ((1, 5), (30, 5))


def test_a_path_goes_round_the_end_of_a_wall_and_never_off_the_table():
    board = board_with(box("wall", "wall", 25.999, 0, 26.001, 20))
    assert length_of(shortest_path(board, (21, 8), (31, 8), 0)) == pytest.approx(26, abs=0.01)


def test_a_base_does_not_fit_through_a_narrow_gap():
    board = board_with(box("a", "wall", 10, 0, 11, 10), box("b", "wall", 10, 10.8, 11, 30))
    assert len(shortest_path(board, (5, 10.4), (15, 10.4), 0.3)) == 2
    assert max(y for _, y in shortest_path(board, (5, 10.4), (15, 10.4), 0.5)) == pytest.approx(30.5)


def test_a_hedge_is_walked_round_unless_it_may_be_crossed():
    board = board_with(box("hedge", "hedge", 10, 2, 11, 10))
    assert length_of(shortest_path(board, (5, 6), (15, 6), 0.5)) > 13
    assert length_of(shortest_path(board, (5, 6), (15, 6), 0.5, BLOCKING)) == 10


def test_a_goal_inside_a_building_is_approached_as_near_as_can_be():
    board = board_with(box("shed", "building", 10, 2, 20, 12))
    assert shortest_path(board, (2, 7), (11, 7), 0.5)[-1] == pytest.approx((9.5, 7))
    assert shortest_path(board, (2, 7), (11, 7), 0.5, onto=True)[-1] == (11, 7)


def test_a_man_shut_in_a_yard_stays_in_it():
    board = board_with(box("yard", "wall", 10, 10, 20, 20, holes=[[(11, 11), (19, 11), (19, 19), (11, 19)]]))
    assert shortest_path(board, (15, 15), (30, 15), 0.5)[-1] == pytest.approx((18.5, 15))


def test_a_man_leaning_on_a_wall_does_not_step_through_it():
    board = board_with(box("wall", "wall", 10, 2, 10.2, 20))
    path = shortest_path(board, (9.9, 10), (15, 10), 0.5)
    assert not shapely.LineString(path).intersects(board.terrain[0].shape)


@pytest.mark.parametrize("gap", [0.9, 0.5])
def test_a_man_in_an_alley_narrower_than_his_base_leaves_by_its_end(gap):
    board = board_with(box("a", "building", 1, 10, 4.5, 26), box("b", "building", 4.5 + gap, 10, 8.5, 24))
    path = shortest_path(board, (4.5 + gap / 2, 18), (30, 18), 0.5)
    assert path[-1] == (30, 18)
    assert not any(shapely.LineString(path).intersects(each.shape) for each in board.terrain)


def test_a_man_in_a_cell_smaller_than_his_base_stays_in_it():
    cell = box(
        "cell", "wall", 10, 10, 11, 11, holes=[[(10.1, 10.1), (10.9, 10.1), (10.9, 10.9), (10.1, 10.9)]]
    )
    end = shortest_path(board_with(cell), (10.5, 10.5), (30, 18), 0.5)[-1]
    assert math.dist(end, (10.5, 10.5)) < 0.2
    assert is_cut_off(board_with(cell), end, (30, 18), 0.5)


def test_a_goal_beyond_a_closed_wall_is_cut_off_and_one_on_a_roof_is_not():
    barn = box("barn", "building", 25, 19, 31, 25)
    board = board_with(box("wall", "wall", 20, 0, 21, 36), box("shed", "building", 8, 2, 14, 12), barn)
    for goal, cut_off in (((30, 7), True), ((11, 7), False), ((17, 7), False), ((28, 22), True)):
        assert is_cut_off(board, shortest_path(board, (2, 7), goal, 0.5)[-1], goal, 0.5) == cut_off


def test_a_path_is_cut_and_sampled_round_its_corners():
    path = ((0, 0), (3, 0), (3, 4))
    assert cut(path, 5) == ((0, 0), (3, 0), (3, 2))
    assert cut(path, 99) == path
    assert cut(path, 0) == ((0, 0),)
    assert points_along(path, 2).tolist() == [[0, 0], [1.5, 0], [3, 0], [3, 2], [3, 4]]


def shortest_by_trying_every_corner(free, start, goal):
    points = np.array([start, goal, *shapely.get_coordinates(free)])
    legs = shapely.linestrings(np.stack(np.broadcast_arrays(points[:, None], points[None]), 2))
    room = free.buffer(1e-6, join_style="mitre")
    shapely.prepare(room)
    lengths = np.where(shapely.covers(room, legs), shapely.length(legs), math.inf)
    for via in range(len(points)):
        lengths = np.minimum(lengths, lengths[:, via, None] + lengths[via])
    return lengths[0, 1]


@pytest.mark.parametrize("seed", range(6))
def test_paths_are_as_short_as_trying_every_corner(seed):
    random = Random(seed)
    board = random_board(random, ["wall", "building", "impassable", "hedge"], 6)
    blocked = shapely.union_all([each.shape.buffer(0.5, quad_segs=4) for each in board.terrain])
    free = max(shapely.get_parts(shapely.box(0, 0, 36, 36).difference(blocked)), key=lambda part: part.area)
    spots = [(random.uniform(0, 36), random.uniform(0, 36)) for _ in range(60)]
    spots = [spot for spot in spots if free.contains(shapely.Point(spot))]
    hard = [pair for pair in pairwise(spots) if not free.covers(shapely.LineString(pair))]
    assert hard
    for start, goal in hard[:3]:
        path = shortest_path(board, start, goal, 0.5)
        assert (path[0], path[-1]) == (start, goal)
        assert length_of(path) == pytest.approx(shortest_by_trying_every_corner(free, start, goal), abs=1e-3)
