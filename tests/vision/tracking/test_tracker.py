import random

import pytest

from tableumpire.board.pieces import Die, Stance
from tableumpire.vision.readings import Reading
from tableumpire.vision.tracking.dice_tracker import DiceTracker
from tableumpire.vision.tracking.tracker import Evidence, Tracker


class Scout:
    """Feeds a tracker readings of one piece, ten a second."""

    def __init__(self):
        self.tracker, self.seconds = Tracker(), 0.0

    def shows(self, evidence):
        self.seconds += 0.1
        return self.tracker.update(self.seconds, evidence)

    def reads(self, x, y=0.0, facing=0.0, times=5, in_hand=False):
        evidence = Evidence(
            [Reading("scout", Stance(x, y, 0, facing % 360))], {"scout"} if in_hand else set()
        )
        return [move for _ in range(times) for move in self.shows(evidence)]

    @property
    def track(self):
        return self.tracker.tracks["scout"]


@pytest.fixture
def scout():
    scout = Scout()
    assert scout.reads(0) == []
    return scout


def test_one_reading_makes_no_piece():
    scout = Scout()
    scout.reads(3, times=1)
    assert scout.tracker.tracks == {}


def test_a_stray_reading_moves_nothing(scout):
    assert scout.reads(9, times=2) + scout.reads(0, times=1) + scout.reads(9, times=2) == []
    assert scout.track.stance.x == 0


def test_a_move_counts_once_and_straight_whatever_the_way_taken(scout):
    on_the_way = [move for x in (1, 2, 7, 5) for move in scout.reads(x, 1, times=1)]
    assert [move.distance for move in on_the_way + scout.reads(3, 4, times=30)] == [5]


def test_a_piece_held_on_a_spot_has_not_moved_until_it_stays(scout):
    assert scout.reads(2, times=15, in_hand=True) == []
    assert [move.distance for move in scout.reads(2, times=10, in_hand=True)] == [2]


def test_readings_at_rest_are_averaged_even_across_north(scout):
    noise = random.Random(1)
    for _ in range(200):
        assert scout.reads(0.01 + noise.gauss(0, 0.008), facing=noise.gauss(0, 0.6), times=1) == []
    assert scout.track.stance.x == pytest.approx(0.01, abs=0.003)
    assert min(scout.track.stance.facing, 360 - scout.track.stance.facing) < 0.3


def test_small_shifts_are_followed_and_add_up_to_a_move(scout):
    assert scout.reads(0.1) == []
    assert scout.track.stance.x == pytest.approx(0.1)
    assert [move.distance for move in scout.reads(0.2)] == [pytest.approx(0.2)]


def test_a_hand_over_an_empty_spot_does_not_bring_the_casualty_back(scout):
    scout.shows(Evidence(empty={"scout"}))
    scout.shows(Evidence(covered={"scout"}))
    assert scout.track.state == "missing"


@pytest.mark.parametrize(("x", "moves"), [(0.3, 0), (0.5, 1)])
def test_a_new_pose_makes_no_move_of_a_shift_within_the_errors(x, moves):
    scout = Scout()
    scout.shows(Evidence([Reading("scout", Stance(0, 0, error=0.2))], final=True))
    scout.tracker.expect_another_pose()
    assert len(scout.shows(Evidence([Reading("scout", Stance(x, 0, error=0.2))], final=True))) == moves
    assert scout.reads(x + 0.1) == []


def look(dice, *values, changed=False):
    """Each value is one look at one spot. 0 is no die there, and None a die that is not read."""
    for value in values:
        tracks = list(dice.tracks)
        dice.update([] if value == 0 else [Die("red", value, 5, 5)], tracks, tracks if changed else [])
    return [die.value for die in dice.dice]


def test_a_die_seen_once_is_never_shown_and_soon_forgotten():
    dice = DiceTracker()
    assert look(dice, 4) == look(dice, 0, 0, 0) == dice.tracks == []


def test_one_misreading_does_not_change_a_die():
    assert look(DiceTracker(), 4, 4, 5) == look(DiceTracker(), 4, 4, None, None, None) == [4]


def test_readings_that_disagree_give_no_value():
    assert look(DiceTracker(), 4, 5) == [None]


def test_a_die_that_is_hard_to_see_stays_until_its_spot_changes():
    dice = DiceTracker()
    assert look(dice, *[4] * 5, *[0] * 20) == [4]
    assert look(dice, 0, 0, changed=True) == []
