"""What the headline, the large button and the warnings tell the players."""

import pytest

from tests.rules.stealth.tables import box, deploying, fight, patroller, post, raid, raider, unplaced

STORE = box("the store", "building", 20, 26, 24, 30, objective=True)


def steps(players):
    return [action.id for action in players.scene.actions if action.primary]


def test_the_charge_comes_before_the_end_of_the_turn_until_it_has_been_tried():
    players = raid(raider(22, 30.6), terrain=[STORE])
    assert str(players.scene.headline).startswith("Fox can set the charge.")
    assert steps(players) == ["task", "end-turn"]
    players.act("task", "Fox")
    players.roll(1)
    assert str(players.scene.headline).startswith("The next try is next turn.")
    players.drag("Fox", 26, 31)
    players.act("confirm", "Fox")
    assert str(players.scene.headline) == "Nobody has a move left. End the turn."


def test_a_raid_with_no_raider_on_the_table_is_started_only_from_the_menu():
    players = deploying(unplaced("Rover"), {"name": "Fox", "side": "infiltrators"})
    assert players.action("start").minor
    players.drag("Fox", 10, 30)
    assert not players.action("start").minor


def test_while_the_sentries_are_moved_the_next_turn_keeps_out_of_the_way():
    players = raid(patroller(21, 8), raider(9, 27), raider(22, 30.6, "Owl"), terrain=[STORE])
    players.act("end-turn")
    assert (steps(players), players.action("end-turn").minor, players.notices) == (["table:done"], True, "")
    players.tidy()
    assert "Rover will see Fox on his next move" in players.notices


def test_a_question_on_a_sentrys_walk_belongs_to_the_sentries_turn():
    players = raid(patroller(21, 8), raider(12.6, 19.2), raider(30, 30, "Owl"))
    players.drag("Owl", 39, 30)
    players.act("end-turn")
    assert (players.prompt.piece, str(players.scene.phase)) == ("Owl", "Infiltrators' turn")
    players.roll(6)
    assert (players.prompt.piece, str(players.scene.phase)) == ("Rover", "Sentries' turn")


def test_the_forecast_allows_for_the_noise_that_an_unconfirmed_run_will_make():
    players = raid(patroller(21, 8), raider(42, 8))
    assert "next move" not in players.notices
    players.drag("Fox", 35, 8)
    assert "Rover will see Fox on his next move" in players.notices
    (arrow,) = (mark for mark in players.scene.marks if mark.kind == "arrow")
    assert players.noises == []
    players.act("end-turn")
    players.choose("no")
    assert players.at("Rover") == arrow.points[-1] == pytest.approx((27, 8))


def test_one_who_is_only_glimpsed_is_warned_of_the_sentry_whom_that_will_draw():
    players = raid(post(48, 8, 180), patroller(21, 8), raider(33, 5), alarm="suspicion")
    players.drag("Fox", 33, 8)
    assert "Post glimpses Fox" in players.notices
    assert "Rover will see Fox on his next move" in players.notices
    players.act("end-turn")
    assert str(players.prompt.text) == "Rover spots Fox!"


def test_the_forecast_tells_a_glimpse_from_an_alarm():
    players = raid(patroller(21, 8), raider(12.6, 19.2), alarm="suspicion")
    assert "Rover will glimpse Fox on his next move" in players.notices
    players.end_turn()
    assert (players.alarms, len(players.noises)) == ([], 1)


def test_an_alarm_is_not_hidden_behind_another_sentrys_glimpse():
    players = raid(post(10, 10), post(31, 10, 180, "Near"), raider(25, 13), alarm="suspicion")
    players.drag("Fox", 25, 10)
    assert players.warnings.startswith("Near spots Fox")


def test_after_the_alarm_the_headline_says_who_may_still_act():
    players = fight(post(10, 10), raider(20, 10), raider(20, 20, "Owl"))
    assert str(players.scene.headline) == "Move and shoot with 1 of your figures, then end the turn."
    players.drag("Fox", 23, 10)
    assert str(players.scene.headline) == "Fox may still shoot. Then end the turn."
    players.drag("Fox", 28, 10)
    assert str(players.scene.headline) == "Nobody else may act. End the turn."
    assert "may not both run and shoot" in str(players.action("shoot", "Fox").why)


def test_one_who_has_shot_has_no_ring_for_a_run_and_the_defenders_rolls_are_in_their_turn():
    players = fight(post(10, 10), raider(20, 10))
    players.act("shoot", "Fox", target="Post")
    players.roll(3, 3)
    assert [str(ring.label) for ring in players.scene.pieces["Fox"].rings] == ["walk 6″"]
    players.act("end-turn")
    assert str(players.scene.phase) == "Alarm: defenders' turn"
