import random

import pytest

from tableumpire.board.pieces import Die, Piece, Stance
from tableumpire.vision.evidence import DiceLook, Evidence, players_word
from tableumpire.vision.readings import Reading
from tableumpire.vision.tracking.dice_tracker import DiceTracker
from tableumpire.vision.tracking.tracker import Tracker
from tests.vision.tracking.game import SCENARIO


class Scout:
    """Feeds a tracker readings of one piece, ten a second."""

    def __init__(self):
        self.tracker = Tracker(SCENARIO.board, [Piece(name="scout", side="blue", aruco=10)])
        self.seconds = 0.0

    def shows(self, source="left", **evidence):
        self.seconds += 0.1
        return list(self.tracker.weigh(Evidence(source, self.seconds, **evidence)).moves)

    def reads(self, x, y=0.0, facing=0.0, times=5, in_hand=False, error=0.0, source="left", **more):
        readings = [Reading("scout", Stance(x, y, 0, facing % 360, error), source)]
        more["in_hand"] = {"scout"} if in_hand else set()
        return [move for _ in range(times) for move in self.shows(source, readings=readings, **more)]

    @property
    def track(self):
        return self.tracker.beliefs.pieces[0]


@pytest.fixture
def scout():
    scout = Scout()
    assert scout.reads(0) == []
    return scout


def test_one_reading_makes_no_piece():
    scout = Scout()
    scout.reads(3, times=1)
    assert scout.tracker.beliefs.pieces == ()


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
    scout.shows(spots={"scout": "empty"})
    scout.shows(spots={"scout": "hidden"})
    assert scout.track.state == "missing"


@pytest.mark.parametrize(("x", "moves"), [(0.3, 0), (0.5, 1)])
def test_a_new_pose_makes_no_move_of_a_shift_within_the_errors(x, moves):
    scout = Scout()
    scout.reads(0, times=1, error=0.2, final=True, viewpoint=1)
    assert len(scout.reads(x, times=1, error=0.2, final=True, viewpoint=2)) == moves
    assert (scout.track.stance.x, scout.track.revision) == (x, 2)
    assert scout.reads(x + 0.1, viewpoint=3) == []


def test_the_revision_rises_only_when_there_is_news(scout):
    def news(step):
        before = scout.track.revision
        step()
        return scout.track.revision - before

    assert news(lambda: scout.reads(0.1)) == news(lambda: scout.shows(spots={"scout": "hidden"})) == 0
    assert news(lambda: scout.reads(0.2)) == news(lambda: scout.reads(0.2, facing=10)) == 1
    assert news(lambda: scout.shows(spots={"scout": "empty"})) == 1
    assert news(lambda: scout.reads(0.2, facing=10)) == 1


def test_a_move_is_settling_from_the_lift_until_it_counts(scout):
    scout.shows(spots={"scout": "empty"}, hands_in=True)
    assert scout.tracker.beliefs.settling == {"scout"}
    scout.reads(3, times=2, hands_in=False)
    assert scout.tracker.beliefs.settling == {"scout"}
    assert len(scout.reads(3, times=1)) == 1
    assert not scout.tracker.beliefs.settling


def test_the_players_word_holds_only_while_the_tag_is_out_of_sight(scout):
    scout.tracker.weigh(players_word("scout", Stance(5, 5)))
    assert scout.track.stance.x == 0
    scout.shows(spots={"scout": "empty"})
    scout.tracker.weigh(players_word("scout", Stance(5, 5)))
    assert (scout.track.stance.x, scout.track.state) == (5, "covered")


def test_two_cameras_are_weighed_by_their_errors():
    scout = Scout()
    for _ in range(5):
        assert scout.reads(0, times=3, error=0.04) + scout.reads(0.1, error=0.08, source="right") == []
    assert scout.track.stance.x == pytest.approx(0.02)
    assert (scout.track.source, scout.track.revision) == ("left", 1)


def test_a_hand_in_one_view_hides_nothing_and_a_dead_camera_moves_nothing(scout):
    scout.reads(0.05, source="right")
    scout.shows(spots={"scout": "hidden"})
    assert scout.track.state == "seen"
    assert scout.tracker.drop("right").moves == ()
    assert scout.track.state == "covered"


def test_a_move_that_two_cameras_see_counts_once(scout):
    scout.reads(0.05, source="right")
    both = [scout.reads(3, times=1) + scout.reads(3.05, times=1, source="right") for _ in range(9)]
    assert [move.distance for moves in both for move in moves] == [pytest.approx(3, abs=0.05)]


def test_a_camera_that_is_out_of_true_is_overruled_by_one_that_sees_no_move(scout):
    for _ in range(9):
        assert scout.reads(1, times=1, source="right") + scout.reads(0, times=1) == []


def look(dice, *values, changed=False):
    """Each value is one look at one spot. 0 is no die there, and None a die that is not read."""
    for value in values:
        known = frozenset(track.number for track in dice.tracks)
        found = () if value == 0 else (Die("red", value, 5, 5),)
        dice.weigh(DiceLook(found, known, known if changed else frozenset()))
    return [die.value for die in dice.dice]


def test_a_die_seen_once_is_never_shown_and_soon_forgotten():
    dice = DiceTracker()
    assert look(dice, 4) == look(dice, 0, 0, 0) == list(dice.tracks) == []


def test_one_misreading_does_not_change_a_die():
    assert look(DiceTracker(), 4, 4, 5) == look(DiceTracker(), 4, 4, None, None, None) == [4]


def test_readings_that_disagree_give_no_value():
    assert look(DiceTracker(), 4, 5) == [None]


def test_a_die_that_is_hard_to_see_stays_until_its_spot_changes():
    dice = DiceTracker()
    assert look(dice, *[4] * 5, *[0] * 20) == [4]
    assert look(dice, 0, 0, changed=True) == []
