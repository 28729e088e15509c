from random import Random

import numpy as np
import pytest
import shapely

from tableumpire.board.pairs import Pairs
from tableumpire.board.paths import shortest_path
from tableumpire.board.side_view import side_view
from tableumpire.board.sight import is_behind_hard, sight
from tableumpire.board.terrain import Terrain
from tests.board.layouts import board_with, box, random_board, stand
from tests.board.oracle import shown_by_walking_rays

SLOPING = box("hill", "hill", 10, 10, 20, 20, height=2, foot=[(6, 6), (24, 6), (24, 24), (6, 24)])
U_SHAPE = [(10, 10), (20, 10), (20, 20), (17, 20), (17, 13), (13, 13), (13, 20), (10, 20)]


def verdict(board, start, end, **target):
    return sight(board, stand(board, *start), stand(board, *end, **target)).verdict


def test_a_tall_wall_blocks_and_is_named():
    board = board_with(box("dyke", "wall", 9, 0, 9.3, 20, height=2))
    found = sight(board, stand(board, 2, 5), stand(board, 15, 5))
    assert (found.verdict, found.blocker.name, found.behind_hard) == ("blocked", "dyke", True)


def test_a_low_wall_hides_the_man_behind_it_but_not_what_he_looks_at():
    board = board_with(box("wall", "wall", 14, 0, 14.3, 20, height=0.75))
    assert verdict(board, (2, 5), (15, 5)) == "partial"
    assert verdict(board, (15, 5), (2, 5)) == "clear"


def test_a_hill_sees_over_a_wall():
    wall = box("wall", "wall", 9, 0, 9.3, 20, height=1.5)
    assert verdict(board_with(wall), (2, 5), (25, 5)) == "blocked"
    assert verdict(board_with(wall, box("hill", "hill", 0, 3, 2.5, 7, height=2)), (2, 5), (25, 5)) == "clear"


def test_woods_are_seen_into_and_out_of_but_never_through():
    board = board_with(box("copse", "woods", 10, 0, 20, 20))
    assert verdict(board, (2, 5), (18, 5)) == verdict(board, (12, 5), (30, 5)) == "clear"
    assert verdict(board, (2, 5), (30, 5)) == "blocked"


def test_one_arm_of_a_u_shaped_wood_hides_the_other():
    board = board_with(Terrain(name="u", kind="woods", outline=U_SHAPE))
    assert verdict(board, (5, 17), (18, 17)) == "blocked"
    assert verdict(board, (11, 17), (18, 17)) == verdict(board, (15, 30), (15, 16)) == "clear"


def test_a_clearing_in_a_ring_of_woods_is_hidden_from_outside():
    board = board_with(box("ring", "woods", 10, 10, 24, 24, holes=[[(13, 13), (21, 13), (21, 21), (13, 21)]]))
    assert verdict(board, (2, 17), (17, 17)) == "blocked"
    assert verdict(board, (14, 17), (20, 17)) == "clear"


def test_nobody_in_smoke_sees_or_is_seen():
    board = board_with(box("smoke", "smoke", 10, 10, 20, 20))
    inside, also_inside, outside = (12, 15), (16, 15), (2, 15)
    assert {
        verdict(board, *pair) for pair in [(inside, also_inside), (inside, outside), (outside, inside)]
    } == {"blocked"}


def test_only_his_centre_says_whether_he_is_in_smoke():
    board = board_with(box("smoke", "smoke", 10, 10, 20, 20, height=0.75))
    # A low cloud lies over a part of his base. The share is the one that version 0.1 gave.
    assert sight(board, stand(board, 2, 9), stand(board, 15, 9.8)).shown == pytest.approx(0.850, abs=0.001)


def test_a_wall_is_found_behind_the_smoke_that_blocks_the_line():
    smoke, wall = box("smoke", "smoke", 6, 0, 10, 20), box("wall", "wall", 14, 0, 14.3, 20, height=0.75)
    for terrain, expected in (((smoke, wall), True), ((smoke,), False), ((), False)):
        board = board_with(*terrain)
        assert is_behind_hard(board, stand(board, 2, 5), stand(board, 15, 5)) == expected


def test_a_flyer_shows_over_a_building():
    board = board_with(box("shed", "building", 14, 0, 18, 20, height=2.5))
    assert verdict(board, (2, 5), (22, 5), elevation=6) == "clear"


def test_a_long_vehicle_shows_past_a_post_only_side_on():
    board = board_with(box("post", "wall", 16, 4.3, 17, 5.7, height=3))
    assert verdict(board, (2, 5), (22, 5), base_mm=(30, 120), facing=0) == "blocked"
    assert verdict(board, (2, 5), (22, 5), base_mm=(30, 120), facing=90) == "partial"


def test_the_side_view_lists_both_arms_of_a_u():
    board = board_with(Terrain(name="u", kind="woods", outline=U_SHAPE))
    stretches = side_view(board, stand(board, 5, 17), stand(board, 25, 17))
    assert [(each.start, each.end) for each in stretches] == [(5, 8), (12, 15)]


def test_the_side_view_follows_a_hillside():
    board = board_with(SLOPING)
    (hill,) = side_view(board, stand(board, 2, 15), stand(board, 15, 15))
    assert (hill.start, hill.end) == (4, 13)
    along = np.linspace(6, 15, len(hill.profile))
    assert hill.profile == pytest.approx(np.minimum((along - 6) / 2, 2), abs=1e-3)


def test_a_hillside_hides_what_its_top_would_not():
    assert verdict(board_with(SLOPING.but(foot=None)), (9, 2), (9, 28)) == "clear"
    assert verdict(board_with(SLOPING), (9, 2), (9, 28)) == "blocked"
    assert verdict(board_with(SLOPING), (7, 2), (7, 28)) == "partial"


def test_a_man_on_a_hillside_is_in_full_view_from_the_same_side():
    board = board_with(SLOPING)
    assert sight(board, stand(board, 8, 11), stand(board, 8, 19)).shown == pytest.approx(1)


def test_a_base_that_overlaps_a_thin_wall_is_neither_seen_through_it_nor_in_its_cover():
    board = board_with(box("wall", "wall", 5, 15, 25, 15.2, height=3))
    assert verdict(board, (24, 14.4), (12, 15.35)) == "blocked"
    assert sight(board, stand(board, 24, 16), stand(board, 12, 15.35)) == ("clear", 1, None, False)


def test_a_curve_costs_no_more_for_being_given_in_more_corners():
    def edges(corners):
        outline = shapely.Point(18, 18).buffer(8, quad_segs=corners // 4).exterior.coords[:-1]
        board = board_with(Terrain(name="tank", kind="building", outline=outline))
        return board.solids.corners.shape[1], len(shortest_path(board, (5, 18), (32, 20), 0.5))

    assert max(np.divide(edges(4000), edges(500))) < 1.2


@pytest.mark.parametrize("seed", range(6))
def test_sight_agrees_with_walking_the_rays(seed):
    random = Random(seed)
    kinds = ["wall", "hill", "woods", "ruin", "hedge", "building", "trench"] if seed % 2 else ["sloping hill"]
    board = random_board(random, [*kinds, "sloping hill"], 7 if seed % 2 else 3)
    pairs = [[stand(board, random.uniform(0, 36), random.uniform(0, 36)) for _ in "ab"] for _ in range(25)]
    expected = [shown_by_walking_rays(board, *pair) for pair in pairs]
    assert [sight(board, *pair).shown for pair in pairs] == pytest.approx(expected, abs=0.08)
    assert 0 < np.mean(expected) < 1


def test_pairs_that_are_carried_over_equal_fresh_ones():
    random = Random(1)
    board = random_board(random, ["wall", "hill", "woods"])

    def somewhere(n):
        return stand(board, random.uniform(0, 36), random.uniform(0, 36), name=f"p{n}", side=f"side-{n % 3}")

    before = [somewhere(n) for n in range(12)]
    after = [somewhere(12), *before[:4], somewhere(4), *before[6:]]
    carried, fresh = Pairs(board, after, Pairs(board, before)), Pairs(board, after)
    for got, expected in zip(carried.lines, fresh.lines, strict=True):
        np.testing.assert_allclose(got, expected)
    assert fresh.lines.one(board, (1, 2)).shown == pytest.approx(sight(board, after[1], after[2]).shown)
