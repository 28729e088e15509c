"""Cameras that will not keep still, and tables that are left as people leave them."""

import itertools

import cv2
import numpy as np
import pytest

from tableumpire.simulation import SimulatedTable
from tableumpire.vision.evidence import players_word
from tableumpire.vision.observer import Observer
from tableumpire.vision.scan import scan
from tableumpire.vision.tracking.tracker import Tracker
from tests.vision.tracking.game import MM, SCENARIO, Game


def started(**options):
    game = Game(**options)
    game.play(1.2)
    return game


def assert_a_move_is_followed(game):
    game.table.put("guard", 11, 10, 90)
    assert [(move.name, move.distance) for move in game.play(1.2)] == [("guard", pytest.approx(5, abs=MM))]
    assert game.observer.trouble is None


def test_a_move_is_followed_while_the_boom_sways():
    game = started()
    game.table.sway(4)
    assert game.play(1) == []
    assert_a_move_is_followed(game)
    game.assert_all_seen_in_place()
    assert game.states("raider") == {"seen"}


def test_a_camera_that_shakes_too_much_says_so():
    game, shifts = started(), itertools.cycle([5, 60, -45, 0, -70, 35])
    game.spoil = lambda image: np.roll(cv2.blur(image, (7, 1)), next(shifts), 1)
    assert game.play(3) == []
    assert "shaking" in game.observer.trouble
    game.spoil = lambda image: image
    assert game.play(2) == []
    assert_a_move_is_followed(game)


def test_a_camera_that_stays_out_of_focus_says_so():
    game = started()
    game.table.defocus(3)
    assert game.play(2.5) == []
    assert "blurred" in game.observer.trouble


def test_pumping_exposure_hides_nothing():
    game, gains = started(), itertools.cycle([0.8, 0.55, 0.7, 1.0, 1.25, 1.0])
    game.spoil = lambda image: cv2.convertScaleAbs(image, alpha=next(gains))
    assert game.play(1) == []
    assert_a_move_is_followed(game)
    assert game.states("raider") == {"seen"}


@pytest.mark.parametrize("felt", [False, True])
def test_with_the_cards_lifted_off_a_knock_and_a_sway_still_move_nothing(felt):
    game = started(felt=felt)
    game.table.lift_anchors()
    assert game.play(2) == []
    game.table.knock(0.7)
    assert game.play(1) == []
    game.table.sway(2)
    assert_a_move_is_followed(game)
    game.assert_all_seen_in_place()


def test_a_figure_under_a_playing_card_is_covered_and_missing_once_both_have_gone():
    game = started()
    game.table.lay_card_on("raider")
    assert game.play(2.5) == []
    assert (game.track("raider").state, game.states("raider")) == ("covered", {"seen", "covered"})
    game.table.uncover()
    game.table.lift("raider")
    game.play(1.2)
    assert game.track("raider").state == "missing"


def test_a_figure_under_a_token_is_covered():
    game = started()
    x, y = game.camera.pixel_from_table((7.6, 6, 0.5)).astype(int).tolist()
    game.spoil = lambda image: cv2.circle(image, (x, y), 38, (190, 90, 40), -1)
    game.play(1.5)
    assert (game.track("guard").state, game.states("guard")) == ("covered", {"seen", "covered"})


def test_a_spare_copy_of_a_tag_is_named_and_never_taken_for_a_move():
    game = started()
    game.table.put_copy("guard", 4, 8)
    assert game.play(1) == []
    assert [(copy.name, copy.stance.point) for copy in game.now.copies] == [
        ("guard", pytest.approx((4, 8), abs=0.1))
    ]
    game.table.lift("guard")
    assert game.play(1) == []
    assert game.track("guard").state == "missing"


def test_of_two_copies_video_takes_the_one_that_a_scan_does_until_the_player_says():
    game = Game()
    game.table.put_copy("sniper", 4, 8)
    game.play(1.5)
    scanned = scan(game.table.draw(2), SCENARIO.board, SCENARIO.pieces, game.table.lens).pieces[1]
    assert game.track("sniper").stance.gap(scanned.stance) < MM
    (other,) = game.now.copies
    game.tracker.weigh(players_word("sniper", other.stance))
    assert game.play(1.2) == []
    assert (game.track("sniper").state, game.track("sniper").stance.x) == (
        "seen",
        pytest.approx(17.5, abs=0.1),
    )


def test_a_bare_felt_mat_is_still_watched_when_every_landmark_has_gone():
    game = started(scenario=SCENARIO.but(terrain=(), pieces=SCENARIO.pieces[:1]), felt=True)
    game.table.lift_anchors()
    game.table.lift("guard")
    for die in game.table.dice:
        game.table.lift_die(die.x, die.y)
    game.play(2)
    assert_a_move_is_followed(game)


def test_a_second_camera_gives_the_height_of_a_hill_that_nobody_traced():
    flat = SCENARIO.but(terrain=())
    game, other = started(), Game()
    game.tracker = other.tracker = Tracker(flat.board, flat.pieces)
    other.table = SimulatedTable(SCENARIO, (1280, 960), tilt=28)
    game.observer, other.observer = Observer("above", game.table.lens), Observer("aside", other.table.lens)
    assert [move for _ in range(6) for each in (game, other) for move in each.play(0.2)] == []
    stance = other.track("sniper").stance
    assert (stance.z, stance.point) == (pytest.approx(2, abs=0.2), pytest.approx((17.5, 12), abs=0.1))
