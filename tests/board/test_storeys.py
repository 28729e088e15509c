"""Walls with windows, floors to stand on and under, and the conventions of range and sight."""

import itertools
from random import Random

import numpy as np
import pytest
import shapely

from tableumpire.board.conventions import Conventions
from tableumpire.board.eye_view import eye_view
from tableumpire.board.pairs import Pairs
from tableumpire.board.paths import length_of, shortest_path
from tableumpire.board.side_view import side_view
from tableumpire.board.sight import sight
from tableumpire.board.walks import climb_along, way_through
from tests.board.layouts import board_with, box, opening, random_town, ruin, stand
from tests.board.oracle import filled, shown_by_walking_rays

RUIN = board_with(*ruin())
BRIDGE = box("bridge", "floor", 10, 0, 12, 30, height=2, bottom=1.5)
ANYWHERE, CROWDED = Conventions(sight_from="anywhere"), Conventions(models_block=True)


def pairs(*standings, board=RUIN, **conventions):
    named = [s._replace(piece=s.piece.but(name=f"p{n}", side=f"s{n}")) for n, s in enumerate(standings)]
    return Pairs(board, named, None, Conventions(**conventions))


def test_a_piece_stands_on_the_lowest_surface_unless_another_is_asked_for():
    assert RUIN.heights_at(13, 12) == [0, 2.5]
    assert [RUIN.stance(13, 12, z=z).z for z in (0, 2.4)] == [0, 2.5]
    assert RUIN.ground_heights([10.1, 10.1, 12], [13, 15, 10.1]).tolist() == [0, 4.5, 0.6]
    assert RUIN.heights_from(2.5, [13, 20], 12).tolist() == [2.5, 0]


def test_nobody_stands_under_a_low_platform():
    assert board_with(box("stage", "floor", 5, 5, 9, 9, height=0.4)).heights_at(7, 7) == [0.4]


def test_what_is_solid_agrees_with_the_keys():
    board, _ = random_town(Random(0), 0)
    x, y, z = np.random.default_rng(0).uniform((3, 3, 0), (20, 20, 5), (60_000, 3)).T
    expected = np.any([filled(feature, x, y, z) for feature in board.terrain], 0)
    assert (board.solid_at(x, y, z) != expected).sum() < 0.005 * expected.sum()


def test_a_window_shows_the_top_half_of_him_and_the_wall_beside_it_nothing():
    through, beside = (sight(RUIN, stand(RUIN, x, 2), stand(RUIN, x, 11)) for x in (12, 14))
    assert through[2:] == (RUIN.terrain[0], True)
    assert through.shown == pytest.approx(0.58, abs=0.02)
    assert beside.verdict == "blocked"


def test_a_floor_hides_the_man_straight_below():
    below, above = stand(RUIN, 13, 12), stand(RUIN, 13, 12, z=2.5)
    assert {sight(RUIN, *pair).blocker.name for pair in [(below, above), (above, below)]} == {"ruin floor"}
    assert sight(RUIN, above, below).verdict == "blocked"


def test_the_side_view_shows_sills_lintels_and_floors():
    stretches = side_view(RUIN, stand(RUIN, 12, 2), stand(RUIN, 12, 13))
    assert sorted((each.bottom, each.top) for each in stretches) == [
        (0, 0.6),
        (1.6, 3.1),
        (2.375, 2.5),
        (4.1, 4.5),
    ]


def test_range_in_three_dimensions_counts_the_heights_of_the_bases():
    low, high = stand(RUIN, 13, 19, base_mm=25.4), stand(RUIN, 13, 12, z=2.5, base_mm=25.4)
    assert [pairs(low, high, range=how).ranges[0, 1] for how in ("plan", "3d")] == pytest.approx([6, 6.5])


def test_a_figure_is_in_the_way_only_if_models_block():
    row = stand(RUIN, 2, 30), stand(RUIN, 20, 30), stand(RUIN, 18, 30, height_mm=40)
    assert pairs(*row).sight(0, 1).verdict == "clear"
    found = pairs(*row, models_block=True).sight(0, 1)
    assert (found.verdict, found.blocker.name) == ("blocked", "p2")


def test_an_elbow_sees_round_a_corner_but_not_through_the_wall_that_it_leans_on():
    board = board_with(box("wall", "wall", 5, 15, 25, 15.2, height=3))
    peeping = stand(board, 24.8, 14.4), stand(board, 24.8, 25)
    leaning = stand(board, 12, 15.35), stand(board, 24, 14.4)
    assert pairs(*peeping, board=board).sight(0, 1).verdict == "blocked"
    assert pairs(*peeping, board=board, sight_from="anywhere").sight(0, 1).verdict == "clear"
    assert pairs(*leaning, board=board, sight_from="anywhere").sight(0, 1).verdict == "blocked"


@pytest.mark.parametrize("seed", range(3))
def test_sight_in_a_town_agrees_with_walking_the_rays(seed):
    board, figures = random_town(Random(seed), 8)
    found = Pairs(board, figures, None, Conventions(models_block=seed % 2))
    enemies = list(zip(*np.nonzero(found.enemies), strict=True))
    expected = [shown_by_walking_rays(board, figures[a], figures[b], found.bystanders) for a, b in enemies]
    assert found.lines.shown[found.enemies] == pytest.approx(expected, abs=0.08)
    assert any(0.1 < shown < 0.9 for shown in expected)


@pytest.mark.parametrize("seed", range(3))
def test_sight_from_anywhere_is_blocked_both_ways_or_neither_and_never_worse_than_from_the_head(seed):
    board, figures = random_town(Random(seed), 30)
    head, anywhere = Pairs(board, figures).lines, Pairs(board, figures, None, ANYWHERE).lines
    assert (head.blocked != head.blocked.T).any()
    assert (anywhere.blocked == anywhere.blocked.T).all()
    assert (anywhere.shown >= head.shown - 1e-6).all()


def test_what_is_blocked_from_anywhere_is_hidden_from_points_all_over_the_observer():
    random = Random(5)
    board, figures = random_town(random, 12)
    found = Pairs(board, figures, None, ANYWHERE)
    blocked = np.argwhere(found.enemies & found.lines.blocked)
    assert len(blocked) > 5
    for (a, b), _ in itertools.product(blocked[:10], range(4)):
        x, y = np.add(figures[a].stance.point, [random.uniform(-0.1, 0.1) for _ in "xy"])
        eye = (x, y, figures[a].feet + random.uniform(0.1, 1.2))
        assert shown_by_walking_rays(board, figures[a], figures[b], eye=eye) < 0.02


def test_a_bystander_who_moves_changes_the_sight_of_those_who_have_not():
    board, figures = random_town(Random(2), 20)
    after = [figures[0]._replace(stance=board.stance(11, 19.5)), *figures[1:]]
    before, fresh = Pairs(board, figures, None, CROWDED), Pairs(board, after, None, CROWDED)
    assert not np.allclose(before.lines.shown[1:, 1:], fresh.lines.shown[1:, 1:])
    np.testing.assert_allclose(Pairs(board, after, before, CROWDED).lines.shown, fresh.lines.shown, atol=1e-6)


@pytest.mark.parametrize("conventions", [CROWDED, ANYWHERE])
def test_the_view_from_his_eyes_shows_as_much_as_the_verdict_says(conventions):
    board, figures = random_town(Random(1), 10)
    found = Pairs(board, figures, None, conventions)
    for a, b in np.argwhere(found.enemies)[:25]:
        view = eye_view(found, a, b, 151, 120)
        assert view.seen.sum() / view.target.sum() == pytest.approx(found.lines.shown[a, b], abs=0.06)
        in_front = (view.thing >= 0) & ~view.behind
        assert (in_front == view.seen)[view.target].mean() < 0.03


@pytest.mark.parametrize(
    ("door", "straight"),
    [((1, 0, 1.3), True), ((0.9, 0, 2), False), ((2, 0, 1.2), False), ((2, 0.6, 2), False)],
    ids=["just fits", "narrow", "low", "a window"],
)
def test_he_goes_through_an_opening_that_starts_at_the_ground_and_fits_him(door, straight):
    board = board_with(box("wall", "wall", 10, 0, 10.5, 30, height=3, openings=[opening(10.25, 8, *door)]))
    assert (length_of(shortest_path(board, (5, 8), (15, 8), 25 / 50.8)) == pytest.approx(10)) == straight


def test_a_man_goes_under_a_bridge_and_a_giant_goes_round():
    man, giant = (shortest_path(board_with(BRIDGE), (5, 8), (15, 8), 0.5, height=h) for h in (1.3, 2))
    assert length_of(man) == 10
    assert length_of(giant) > 40


def moves(board, start, goal):
    (piece, start), (_, goal) = stand(board, *start[:2], z=start[2]), stand(board, *goal[:2], z=goal[2])
    way = way_through(board, piece, start, (), goal)
    return way, pytest.approx((length_of(way), climb_along(board, way, start, goal)), abs=0.02)


def test_a_move_to_an_upper_floor_goes_in_by_the_door_and_climbs():
    assert moves(RUIN, (6, 13, 0), (13, 13, 2.5))[1] == (7, 2.5)
    assert moves(RUIN, (13, 13, 2.5), (6, 13, 0))[1] == (7, 2.5)
    assert moves(RUIN, (12, 13, 2.5), (16, 13, 2.5))[1] == (4, 0)


def test_aloft_he_keeps_to_the_floor_and_between_two_he_climbs_down_and_up():
    hole = [(8, 3), (12, 3), (12, 9), (8, 9)]
    board = board_with(box("a", "floor", 2, 2, 18, 10, holes=[hole]), box("b", "floor", 22, 2, 26, 10))
    way, walked = moves(board, (5, 6, 2.5), (15, 6, 2.5))
    assert not shapely.LineString(way).intersects(shapely.Polygon(hole).buffer(-0.15))
    assert walked == (length_of(way), 0)
    assert moves(board, (15, 6, 2.5), (24, 6, 2.5))[1] == (9, 5)


def test_a_bridge_leads_from_one_hilltop_to_another_over_a_wall():
    hills = [box(f"hill {y}", "hill", 8, y, 14, y + 4, height=2) for y in (0, 28)]
    board = board_with(BRIDGE, *hills, box("dyke", "wall", 0, 15, 30, 15.3))
    assert moves(board, (11, 2, 2), (11, 30, 2))[1] == (28, 0)


def test_a_hillside_is_walked_along_its_slant_and_a_flat_topped_hill_costs_nothing():
    hill = box("hill", "hill", 10, 10, 20, 20, height=3, foot=[(6, 6), (24, 6), (24, 24), (6, 24)])
    assert moves(board_with(hill), (2, 15, 0), (15, 15, 3))[1] == (13, 1)
    assert moves(board_with(hill.but(foot=None)), (2, 15, 0), (15, 15, 3))[1] == (13, 0)


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"kind": "woods", "openings": [opening(1, 1, 1, 0, 1)]}, 'only a wall or a building has "openings"'),
        ({"kind": "wall", "openings": [opening(9, 9, 1, 0, 1)]}, "opening 1 does not touch it"),
        ({"kind": "wall", "openings": [opening(1, 1, 1, 2, 1)]}, "its top is not above its bottom"),
        ({"kind": "floor", "height": 2, "bottom": 2}, "its bottom is not below its height"),
    ],
)
def test_what_cannot_be_built_is_refused(keys, complaint):
    with pytest.raises(ValueError, match=complaint):
        box("it", left=0, near=0, right=4, far=4, **keys)
