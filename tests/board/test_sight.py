from random import Random

import numpy as np
import pytest
import shapely

from tableumpire.board.sight import side_view, sight
from tableumpire.board.survey import Survey
from tableumpire.board.terrain import SOLID, WOODED, Terrain
from tests.board.layouts import board_with, box, random_board, stand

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


def shown_by_walking_rays(board, observer, target):
    """Steps along rays to a grid on the target, asking at each step what it is inside."""
    eye, foot = np.array(observer.eye), np.array([*target.stance.point, target.feet])
    across = np.array([eye[1] - foot[1], foot[0] - eye[0], 0]) / observer.stance.gap(target.stance)
    steps = np.linspace(0, 1, 1500)
    tops = foot[2] + (np.arange(20) + 0.5) / 20 * target.piece.height
    heights = eye[2] + np.outer(tops - eye[2], steps)
    seen = []
    for side in (np.arange(20) + 0.5) / 20 - 0.5:
        ray = eye + np.outer(steps, foot + across * side * target.piece.base[0] - eye)
        stopped = np.zeros(len(tops), bool)
        for feature in (each for each in board.terrain if each.kind in SOLID | WOODED):
            inside = shapely.contains_xy(feature.shape, ray[:, 0], ray[:, 1])
            if feature.kind in WOODED:
                inside &= ~np.minimum.accumulate(inside) & ~np.minimum.accumulate(inside[::-1])[::-1]
            stopped |= (inside & (heights < feature.height)).any(1)
        seen.append(~stopped)
    return np.mean(seen)


@pytest.mark.parametrize("seed", range(6))
def test_sight_agrees_with_walking_the_rays(seed):
    random = Random(seed)
    board = random_board(random, ["wall", "hill", "woods", "ruin", "hedge", "building", "trench"])
    pairs = [[stand(board, random.uniform(0, 36), random.uniform(0, 36)) for _ in "ab"] for _ in range(25)]
    expected = [shown_by_walking_rays(board, *pair) for pair in pairs]
    assert [sight(board, *pair).shown for pair in pairs] == pytest.approx(expected, abs=0.08)
    assert 0 < np.mean(expected) < 1


def test_a_survey_that_is_carried_over_equals_a_fresh_one():
    random = Random(1)
    board = random_board(random, ["wall", "hill", "woods"])

    def somewhere(n):
        return stand(board, random.uniform(0, 36), random.uniform(0, 36), name=f"p{n}", side=f"side-{n % 3}")

    before = [somewhere(n) for n in range(12)]
    after = [somewhere(12), *before[:4], somewhere(4), *before[6:]]
    carried, fresh = Survey(board, after, Survey(board, before)), Survey(board, after)
    for got, expected in zip(carried.lines, fresh.lines, strict=True):
        np.testing.assert_allclose(got, expected)
    assert fresh.lines.one(board, (1, 2)).shown == pytest.approx(sight(board, after[1], after[2]).shown)
