from dataclasses import replace

import cv2
import numpy as np
import pytest

from tableumpire.board.ground import board_of
from tableumpire.calibration.pose import camera_from_corners
from tableumpire.simulation import SimulatedTable
from tableumpire.vision.evidence import players_word
from tableumpire.vision.frames import Frame
from tableumpire.vision.observer import Observer
from tableumpire.vision.observing.tag_search import TagSearch
from tableumpire.vision.tracking.tracker import Tracker
from tests.vision.tracking.game import MM, SCENARIO, Game


@pytest.fixture
def game():
    game = Game()
    assert game.play(1.6) == []
    return game


def values(game):
    return sorted((die.colour, die.value) for die in game.now.dice)


def cover_the_cards(table):
    for x, y in SCENARIO.table.anchor_centres().values():
        table.cover(x, y, 3.2)


def test_pieces_and_dice_are_found_and_keep_still(game):
    game.assert_all_seen_in_place()
    assert values(game) == [("red", 3), ("red", 5)]
    before = game.track("sniper").stance
    assert game.play(3) == []
    assert game.track("sniper").stance.gap(before) < 0.3 * MM


@pytest.mark.parametrize("rate", [5, 30])
def test_a_carried_piece_is_one_move_at_any_frame_rate(rate):
    game = Game(rate=rate)
    game.play(3)
    game.table.carry("guard", 11, 10, 90)
    (move,) = game.play(2.4)
    assert (move.name, move.distance) == ("guard", pytest.approx(5, abs=MM))
    game.assert_all_seen_in_place()


def test_a_hand_over_a_sentry_does_not_move_him(game):
    game.table.reach(8, 6, seconds=3)
    assert game.play(3) == []
    assert game.track("guard").state == "covered"
    assert game.play(1.5) == []
    assert game.states("guard") == {"seen", "covered"}
    game.assert_all_seen_in_place()


def test_a_hand_of_nearly_the_mats_colour_lifts_nothing(game):
    def hand(image):
        mat = cv2.mean(image[380:440, 330:420])[:3]
        cv2.line(image, (330, 720), (330, 440), (mat[0], mat[1] * 0.94, mat[2] * 1.1), 130)
        return cv2.line(image, (330, 720), (330, 640), (40, 30, 160), 140)

    game.spoil = hand
    game.play(3)
    assert game.states("guard") == {"seen", "covered"}


@pytest.mark.parametrize(("name", "facing"), [("guard", 90), ("guard", 8), ("truck", 38)])
def test_a_turn_on_the_spot_is_a_move_of_no_distance(game, name, facing):
    game.table.put(name, *game.table.stances[name].point, facing)
    (move,) = game.play(2)
    assert (move.name, move.distance, move.end.facing) == (name, 0, pytest.approx(facing, abs=1))


def test_a_casualty_is_lifted_once_and_coming_back_is_no_move(game):
    game.table.lift("raider")
    game.play(0.8)
    assert game.track("raider").state == "missing"
    game.table.reach(12, 12)
    game.play(1.5)
    assert [tracked.lifted for tracked in game.history if tracked.lifted] == [("raider",)]
    game.table.put("raider", 12, 12, 300)
    assert game.play(1) == []
    game.assert_all_seen_in_place()


def test_a_piece_that_the_first_look_misses_is_found_by_the_second(game, monkeypatch):
    search, misses = TagSearch.search, iter([([], [])])
    monkeypatch.setattr(TagSearch, "search", lambda *args: next(misses, None) or search(*args))
    game.table.put("reserve", 13, 4, 90)
    game.play(1.5)
    game.assert_all_seen_in_place()


def test_two_pieces_that_change_places_are_two_moves(game):
    game.table.put("guard", 12, 12, 300)
    game.table.put("raider", 8, 6, 0)
    assert sorted(move.name for move in game.play(1.5)) == ["guard", "raider"]
    game.assert_all_seen_in_place()


def test_a_piece_is_missing_when_its_twin_stands_in_its_place(game):
    game.table.lift("raider")
    game.table.put("reserve", 12, 12, 300)
    game.play(2.5)
    assert (game.track("raider").state, game.track("reserve").state) == ("missing", "seen")


def test_a_tab_under_another_base_keeps_its_place(game):
    game.table.carry("raider", 6.95, 6, 0)
    assert [move.name for move in game.play(3)] == ["raider"]
    assert game.track("guard").state == "covered"
    assert "missing" not in game.states("guard")


def test_a_book_covers_a_piece_however_long_it_lies(game):
    game.rate = 2
    game.table.cover(11.5, 12, 5)
    game.play(35)
    assert game.states("raider") == {"seen", "covered"}
    game.table.uncover()
    game.table.lift("raider")
    game.play(4)
    assert game.track("raider").state == "missing"


def test_a_piece_set_on_a_tray_is_followed(game):
    game.table.cover(12, 9, 5)
    game.table.put("truck", 12, 9, 0)
    assert [move.name for move in game.play(3.5)] == ["truck"]


def test_a_piece_put_behind_a_wall_is_held_where_the_player_says(game):
    game.table.put("guard", 4.4, 12, 270)
    game.play(1.5)
    assert game.track("guard").state == "missing"
    game.tracker.weigh(players_word("guard", SCENARIO.board.stance(4.4, 12, 270)))
    game.table.reach(4.4, 12)
    game.play(2)
    assert (game.track("guard").state, game.track("guard").stance.point) == ("covered", (4.4, 12))
    game.table.put("guard", 4.4, 7, 270)
    assert [move.distance for move in game.play(1.5)] == [pytest.approx(5, abs=MM)]


def test_dice_are_held_under_a_hand_and_followed_when_moved_or_turned(game):
    start = len(game.history)
    game.table.reach(12, 7, seconds=1)
    game.play(2)
    assert all(len(tracked.dice) == 2 for tracked in game.history[start:])
    game.table.put_die("red", 6, 12, 7)
    game.table.lift_die(8.5, 14)
    game.table.put_die("green", 2, 14, 4.5)
    game.play(1.5)
    assert values(game) == [("green", 2), ("red", 6)]


@pytest.mark.parametrize("degrees", [0.03, 0.15, 2])
@pytest.mark.parametrize("cards_covered", [False, True])
def test_a_knock_moves_nothing_and_play_goes_on(game, degrees, cards_covered):
    if cards_covered:
        cover_the_cards(game.table)
        game.play(1)
    game.table.knock(degrees)
    assert game.play(1.5) == []
    game.table.put("guard", 11, 10, 90)
    assert [move.distance for move in game.play(1.5)] == [pytest.approx(5, abs=MM)]
    game.assert_all_seen_in_place()
    assert values(game) == [("red", 3), ("red", 5)]
    assert game.observer.trouble is None


def test_a_knock_while_a_hand_is_in_loses_nothing(game):
    game.table.reach(8, 6, seconds=2)
    game.play(0.8)
    game.table.knock()
    assert game.play(3) == []
    assert "missing" not in game.states("guard")
    game.assert_all_seen_in_place()


def test_a_hand_in_the_first_picture_leaves_no_ghost():
    game = Game()
    game.table.reach(9, 9, seconds=1.5)
    game.table.draw(-0.4)
    assert game.play(3.5) == []
    game.assert_all_seen_in_place()
    game.table.lift("guard")
    game.play(1)
    assert game.track("guard").state == "missing"


def test_a_change_of_light_moves_nothing_and_play_goes_on(game):
    game.table.light(0.35, 0.5, 0.65)
    assert game.play(1) == []
    assert game.states("guard") == {"seen"}
    game.table.carry("guard", 11, 10, 90)
    assert len(game.play(2)) == 1


def test_a_shadow_over_half_the_table_covers_nothing(game):
    shade = np.interp(np.arange(960), [500, 560], [0.5, 1]).astype(np.float32)[:, None]
    game.spoil = lambda image: (image * shade).astype(np.uint8)
    assert game.play(2) == []
    game.assert_all_seen_in_place()
    game.table.put("guard", 11, 10, 90)
    assert len(game.play(1)) == 1


def test_a_camera_hunting_for_focus_loses_nothing(game):
    for side in (3, 7, 13, 21, 13, 5, 1):
        game.spoil = lambda image, side=side: cv2.blur(image, (side, side))
        assert game.play(0.8) == []
    assert not any(tracked.lifted or len(tracked.dice) != 2 for tracked in game.history[16:])
    game.assert_all_seen_in_place()


def test_in_the_dark_everything_is_held(game):
    game.spoil = np.zeros_like
    assert game.play(3) == []
    assert game.track("guard").state == "covered"
    assert "held where they were" in game.observer.trouble
    assert values(game) == [("red", 3), ("red", 5)]
    game.table.put("guard", 11, 10, 90)
    game.spoil = lambda image: image
    assert [move.name for move in game.play(2)] == ["guard"]
    assert game.observer.trouble is None
    assert "missing" not in game.states("raider")


def test_it_says_when_no_cards_show_and_starts_when_they_do():
    game = Game()
    cover_the_cards(game.table)
    game.play(0.5)
    assert game.camera is None
    assert "anchor card" in game.observer.trouble
    game.table.uncover()
    game.play(2)
    game.assert_all_seen_in_place()


def test_tapped_corners_do_without_cards(game):
    corners = game.camera.pixel_from_table([(0, 0, 0), (24, 0, 0), (24, 18, 0), (0, 18, 0)])
    tapped = Game(camera=camera_from_corners(corners, (960, 720), SCENARIO.table, game.table.lens).camera)
    cover_the_cards(tapped.table)
    tapped.play(1.5)
    tapped.assert_all_seen_in_place()


def test_a_mirrored_feed_is_turned_the_right_way_round():
    game = Game()
    game.spoil = lambda image: cv2.flip(image, 1)
    game.play(1.5)
    game.assert_all_seen_in_place()
    assert cv2.absdiff(game.observer.picture, game.table.draw(2)).mean() < 4


def test_another_camera_takes_over_without_a_move(game):
    game.table, game.seconds = SimulatedTable(SCENARIO, (1280, 960), tilt=15), 0.0
    assert game.play(2) == []
    assert game.camera.size == (1280, 960)
    game.assert_all_seen_in_place()


def test_forgetting_the_pose_keeps_the_tracks(game):
    before = game.camera
    game.observer.forget_pose()
    game.table.put("guard", 11, 10, 90)
    assert [move.distance for move in game.play(2)] == [pytest.approx(5, abs=MM)]
    assert game.camera is not before


def test_a_piece_taken_while_the_pose_was_forgotten_is_missing(game):
    game.observer.forget_pose()
    game.table.lift("guard")
    game.play(2)
    assert game.track("guard").state == "missing"


def test_the_roster_and_terrain_change_in_mid_game(game):
    board = board_of(SCENARIO.table, SCENARIO.terrain[:1])
    game.tracker.change(board, [piece for piece in SCENARIO.pieces if piece.name != "raider"])
    game.play(0.2)
    assert [track.name for track in game.now.pieces] == ["guard", "sniper", "truck"]
    assert game.play(1) == []
    assert [stranger.code for stranger in game.now.strangers] == [42]
    game.tracker.change(board, SCENARIO.pieces)
    assert game.play(1.5) == []
    game.assert_all_seen_in_place()
    assert game.now.strangers == ()


def test_qr_pieces_are_followed_too():
    pieces = [piece.but(aruco=None, qr=f"TU-{piece.aruco}", tag_mm=28) for piece in SCENARIO.pieces[:3]]
    game = Game(SCENARIO.but(pieces=tuple(pieces)), (1920, 1440))
    game.play(1.2)
    game.table.carry("guard", 11, 9, 90)
    assert [move.name for move in game.play(2)] == ["guard"]
    game.assert_all_seen_in_place()


def test_photos_from_new_places_count_at_once():
    def photo(seed, tilt, change=lambda table: None):
        table = SimulatedTable(SCENARIO, (1280, 960), seed, tilt)
        change(table)
        return tracker.weigh(observer.observe(Frame(table.draw(0), 0, True, table.lens), tracker.beliefs))

    def play(table):
        table.put("guard", 11, 10, 90)
        table.lift("truck")
        table.put("reserve", 11.45, 12.9, 300)

    tracker, observer = Tracker(SCENARIO.board, SCENARIO.pieces), Observer()
    first = photo(1, 5)
    assert (len(first.pieces), len(first.dice), first.moves) == (4, 2, ())
    second = photo(2, 20, play)
    assert [(move.name, move.distance) for move in second.moves] == [("guard", pytest.approx(5, abs=0.1))]
    states = {track.name: track.state for track in second.pieces}
    assert (states["truck"], states["raider"]) == ("missing", "covered")
    spoilt = photo(3, 5, cover_the_cards)
    assert "anchor card" in observer.trouble
    assert spoilt.pieces == tuple(
        replace(t, state="covered") if t.state == "seen" else t for t in second.pieces
    )
