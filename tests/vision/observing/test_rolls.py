"""Dice that are thrown, among dice that only lie there or are put down."""

from dataclasses import replace

import pytest

from tableumpire.vision.rolls import Roll, RolledDie, once_each
from tableumpire.vision.tracking.roll_tracker import RollTracker
from tests.vision.tracking.game import Game


@pytest.fixture
def game():
    game = Game()
    game.play(1.2)
    return game


def throw(game, *dice, looks=4):
    """They tumble in from the left, and the last to stop is the first."""
    for left in range(looks, -1, -1):
        places = [(x - 0.8 * max(left - n, 0), y) for n, (_, x, y) in enumerate(dice)]
        for n, ((value, _, _), place) in enumerate(zip(dice, places, strict=True)):
            game.table.put_die("green" if n % 2 else "red", (value + max(left - n, 0) - 1) % 6 + 1, *place)
        game.play(0.1)
        for place in places if left else ():
            game.table.lift_die(*place)


def rolls(game):
    return [[die.value for die in roll.dice] for beliefs in game.history for roll in beliefs.rolls]


def test_a_throw_beside_a_patrol_point_is_one_roll_from_left_to_right(game):
    throw(game, (6, 14.5, 8.2), (1, 10.5, 9), (4, 13, 5.8))
    game.play(2.5)
    assert rolls(game) == [[1, 4, 6]]


def test_a_handful_that_takes_several_frames_to_read_is_one_roll(game):
    values = [3, 6, 1, 5, 2, 4, 6]
    throw(game, *((value, 10 + 0.9 * n, 3 + 1.2 * (n % 2)) for n, value in enumerate(values)), looks=1)
    game.play(1.8)
    assert rolls(game) == [values]


@pytest.mark.parametrize("camera_tilt", [3, 32])
def test_dice_that_land_cocked_get_no_value_and_the_level_ones_beside_them_do(camera_tilt):
    game = Game(tilt=camera_tilt)
    game.play(1.2)
    for n, tilt in enumerate([0, 25, 35, 0, 44]):
        game.table.put_die("green" if n % 2 else "red", n + 2, 9.5 + 1.3 * n, 3 + n % 2, tilt)
    game.play(1.5)
    [roll] = [roll for beliefs in game.history for roll in beliefs.rolls]
    assert [die.value or die.oddity for die in roll.dice] == [2, "cocked", "cocked", 5, "cocked"]


@pytest.mark.parametrize(
    ("value", "oddity", "x", "count"),
    [(None, "cocked", 0.4, 1), (None, None, 0.4, 1), (None, None, 0.7, 2), (3, None, 0.4, 2)],
)
def test_the_second_face_of_a_cocked_die_is_no_second_die(value, oddity, x, count):
    cocked = RolledDie("red", None, 0, 0, "cocked")
    dice = once_each([RolledDie("red", value, x, 0, oddity), cocked], side=0.63)
    assert len(dice) == count
    assert dice[0].oddity == "cocked"


def test_dice_that_are_left_lying_are_no_part_of_the_next_roll(game):
    throw(game, (2, 13, 4), (5, 14.5, 9))
    game.play(1.2)
    throw(game, (3, 14, 2.8))
    game.play(1.2)
    assert rolls(game) == [[2, 5], [3]]


def test_a_die_thrown_to_where_the_last_one_lay_is_a_new_roll(game):
    throw(game, (2, 13, 4))
    game.play(1.2)
    game.table.lift_die(13, 4)
    game.play(1.5)
    throw(game, (2, 13, 4))
    game.play(1.2)
    assert rolls(game) == [[2], [2]]


def test_a_marker_that_a_hand_puts_down_or_turns_is_no_roll(game):
    for value, x, y in ((2, 10, 9.5), (6, 12, 7)):
        game.table.reach(x, y, 0.6)
        game.play(0.7)
        game.table.put_die("red", value, x, y)
        game.play(2.2)
    assert sorted(die.value for die in game.now.dice) == [2, 5, 6]
    assert rolls(game) == []


def test_a_change_of_light_or_focus_rolls_nothing(game):
    game.table.light(0.5, 0.6, 0.7)
    game.play(0.6)
    game.table.defocus(1.5)
    game.play(0.6)
    game.table.defocus(0)
    game.play(1.2)
    assert rolls(game) == []


def test_dice_thrown_beside_the_table_count_while_a_roll_is_wanted():
    game = Game(size=(1440, 720))
    observe = game.observer.observe
    game.observer.observe = lambda frame, beliefs: observe(frame, replace(beliefs, roll_wanted=True))
    game.play(1.2)
    throw(game, (5, 29, 8), (3, 28, 10), looks=2)
    game.play(1.5)
    assert rolls(game) == [[3, 5]]


def test_two_cameras_that_see_one_throw_give_one_roll():
    tracker, roll = RollTracker(), Roll((RolledDie("other", 4, 10, 10),))
    again = Roll((RolledDie("other", 4, 10.1, 10),))
    told = [tracker.weigh(*each) for each in ((roll, "a"), (again, "b"), (again, "b"), (roll, "a"))]
    assert told == [(roll,), (), (again,), ()]
