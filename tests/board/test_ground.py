import numpy as np
import pytest

from tableumpire.board.terrain import WOODED
from tests.board.layouts import board_with, box

FOOT = [(6, 6), (24, 6), (24, 24), (6, 24)]
HILL = box("hill", "hill", 10, 10, 20, 20, height=2, foot=FOOT)


def test_a_hillside_rises_from_its_foot_to_its_top():
    board = board_with(HILL)
    assert board.ground_heights([5, 6, 7, 9, 10, 15], 15) == pytest.approx([0, 0, 0.5, 1.5, 2, 2])
    assert board.ground_height(8, 8) == pytest.approx(2 * 2 / (2 + 8**0.5))
    assert board.features_at(7, 15) == [HILL]


def test_a_hill_of_the_usual_height_slopes_too():
    assert board_with(box("hill", "hill", 10, 10, 20, 20, foot=FOOT)).ground_height(8, 15) == pytest.approx(
        0.5
    )


def test_the_slope_is_how_fast_the_ground_rises():
    board = board_with(HILL)
    x, y = np.random.default_rng(0).uniform(4, 26, (2, 10, 20))
    rise = [board.ground_heights(x + dx, y + dy) - board.ground_heights(x, y) for dx, dy in np.eye(2) * 1e-6]
    np.testing.assert_allclose(board.ground_slopes(x, y), np.stack(rise, -1) / 1e-6, atol=1e-3)
    assert board.ground_slopes(7, 15) == pytest.approx([0.5, 0])


def test_higher_ground_buries_lower_but_a_floor_does_not():
    board = board_with(HILL, box("ruin", "ruin", 0, 14, 12, 16, floors=[0, 1]))
    z, _, exposed = board.surfaces_at([2, 7, 11], 15)
    assert [row[there].tolist() for row, there in zip(z.round(6), exposed, strict=True)] == [
        [0, 1],
        [0.5, 1],
        [2],
    ]


def test_what_is_under_a_hillside_is_solid_and_woods_only_if_asked():
    board = board_with(HILL, box("copse", "woods", 0, 0, 4, 4))
    assert board.solid_at(7, 15, [0.4, 0.5, 0.6]).tolist() == [True, False, False]
    assert (board.solid_at(2, 2, 1), board.solid_at(2, 2, 1, WOODED)) == (False, True)


@pytest.mark.parametrize(
    ("kind", "foot", "complaint"),
    [
        ("wall", FOOT, 'only a hill has "foot"'),
        ("hill", [(6, 6), (24, 24), (24, 6), (6, 24)], "its foot crosses itself"),
        ("hill", [(12, 12), (18, 12), (15, 18)], "does not go round its top"),
    ],
)
def test_a_foot_that_cannot_be_is_refused(kind, foot, complaint):
    with pytest.raises(ValueError, match=complaint):
        box("it", kind, 10, 10, 20, 20, foot=foot)
