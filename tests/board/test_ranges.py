import pytest

from tableumpire.board.ranges import all_ranges, in_contact, range_between, within
from tests.board.layouts import board_with, box, stand

OPEN = board_with()


def test_range_runs_from_base_edge_to_base_edge_in_plan():
    board = board_with(box("hill", "hill", 10, 0, 20, 10, height=3))
    assert range_between(
        stand(board, 2, 5, base_mm=25.4), stand(board, 12, 5, base_mm=50.8)
    ) == pytest.approx(8.5)


def test_overlapping_bases_are_at_no_range():
    assert range_between(stand(OPEN, 2, 5), stand(OPEN, 2.3, 5)) == 0


@pytest.mark.parametrize(("facing", "expected"), [(0, 7.5), (90, 8.5)])
def test_a_rectangular_base_turns_with_its_piece(facing, expected):
    figure, tank = stand(OPEN, 2, 5, base_mm=25.4), stand(OPEN, 12, 5, facing, base_mm=(50.8, 101.6))
    assert range_between(figure, tank) == range_between(tank, figure) == pytest.approx(expected)
    assert all_ranges([figure, tank]).ravel().tolist() == pytest.approx([0, expected, expected, 0])


def test_touching_the_tab_is_contact():
    sentry = stand(OPEN, 10, 10, 0, aruco=17)
    assert in_contact(stand(OPEN, 8.1, 10), sentry)
    assert not in_contact(stand(OPEN, 11.9, 10), sentry)
    assert in_contact(stand(OPEN, 11.2, 10), sentry)


def test_a_length_within_the_error_of_a_limit_is_too_close_to_call():
    assert [within(length, 10, 0.05) for length in (9.9, 9.97, 10.04, 10.1)] == [True, None, None, False]
    assert within(10.0000001, 10) is True
