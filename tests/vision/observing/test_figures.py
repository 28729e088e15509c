"""Figures with no tag in sight, on the simulated table."""

import cv2
import pytest

from tableumpire.vision.evidence import players_word
from tests.vision.tracking.game import MM, SCENARIO, Game

BARE = SCENARIO.but(pieces=tuple(piece.but(aruco=None) for piece in SCENARIO.pieces[:3]))


@pytest.fixture
def game():
    game = Game(BARE)
    for name, stance in game.table.stances.items():
        game.tracker.weigh(players_word(name, stance._replace(x=stance.x + 0.05)))
    game.play(0.8)
    return game


def assert_in_place(game, *names):
    for name in names:
        track = game.track(name)
        assert (track.state, track.known_by) == ("seen", "figure")
        assert track.stance.gap(game.table.stances[name]) < min(4 * MM, track.stance.error)
        assert track.stance.z == game.table.stances[name].z


def test_a_careless_tap_is_drawn_towards_the_base(game):
    truth = game.table.stances["raider"]
    game.tracker.weigh(players_word("raider", truth._replace(y=truth.y + 0.19)))
    game.play(0.5)
    assert_in_place(game, "raider")


def test_a_walk_up_a_hill_and_a_sneak_are_followed(game):
    game.table.carry("guard", 18.8, 11.2, 90)
    assert [move.name for move in game.play(2.6)] == ["guard"]
    game.table.put("raider", 12.5, 12.4, 20)
    assert [move.distance for move in game.play(1)] == [pytest.approx(0.64, abs=4 * MM)]
    assert_in_place(game, "guard", "raider")


def test_dice_a_shadow_and_a_turn_on_the_spot_move_nobody_and_a_casualty_is_missing(game):
    game.table.lift("raider")
    game.table.put("guard", 8, 6, 140)
    assert game.play(1) == []
    game.table.put_die("red", 2, 12.5, 10)
    game.spoil = lambda image: cv2.vconcat([image[:380], cv2.convertScaleAbs(image[380:], alpha=0.7)])
    assert game.play(1.2) == []
    assert (game.track("raider").state, game.track("guard").state, game.now.doubts) == ("missing", "seen", ())


def test_one_put_where_another_stood_takes_his_place(game):
    game.table.lift("raider")
    game.table.put("guard", 12, 12, 0)
    assert [move.name for move in game.play(1.2)] == ["guard"]
    assert game.track("raider").state == "missing"
    assert_in_place(game, "guard")


def test_one_under_a_playing_card_is_covered_until_it_is_lifted(game):
    game.table.lay_card_on("raider")
    assert game.play(1.2) == []
    assert game.track("raider").state == "covered"
    game.table.uncover()
    assert game.play(1.2) == []
    assert game.track("raider").state == "seen"


def test_a_tagged_figure_is_followed_while_his_tab_is_hidden_and_corrected_when_it_shows():
    game = Game()
    game.play(1.2)
    game.table.put("guard", 5.95, 12.5, 0)  # his tab is under the wall
    assert [move.name for move in game.play(1.6)] == ["guard"]
    assert_in_place(game, "guard")
    game.table.put("guard", 5.95, 12.5, 170)
    assert game.play(1.2) == []
    game.assert_all_seen_in_place()
