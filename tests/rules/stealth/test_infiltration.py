from fractions import Fraction

import pytest
from pytest import approx

from tests.rules.stealth.tables import Raiders, box, fractions, patroller, post, raid, raider, sample

STORE = box("the store", "building", 20, 26, 24, 30, objective=True)
COPSE = box("the copse", "woods", 5, 25, 15, 35)
HEDGE = box("the hedge", "hedge", 20, 10, 20.4, 35)


@pytest.mark.parametrize(("length", "pace"), [(1.25, "sneak"), (1.3, "walk"), (6.25, "walk"), (6.3, "run")])
def test_the_length_of_a_move_gives_its_pace_with_a_quarter_inch_of_grace(length, pace):
    players = raid(raider(10, 30))
    players.drag("Fox", 10 + length, 30)
    assert (str(players.action("confirm", "Fox").label), players.warnings) == (f"Confirm the {pace}", "")


def test_a_move_in_two_goes_is_measured_from_where_it_began_and_round_walls():
    players = raid(raider(19, 28), terrain=[STORE])
    players.see("Fox", 19, 31)
    players.see("Fox", 21, 31)
    # 3.6″ in a straight line.
    assert players.notices == "Fox is 0.51″ short of touching the store. Fox walks 3.9″ of 6″."


def test_a_run_is_rolled_when_it_is_confirmed_and_leaves_a_noise():
    players = raid(raider(10, 30))
    players.drag("Fox", 19, 30)
    players.act("confirm", "Fox")
    players.roll(3)
    assert (players.at("Fox"), players.noises) == ((19, 30), [(19, 30)])


@pytest.mark.parametrize(("answer", "x"), [("yes", 17), ("no", 19)])
def test_a_run_that_falls_short_is_pulled_back_or_stands_with_a_warning(answer, x):
    players = raid(raider(10, 30))
    players.see("Fox", 19, 30)
    players.act("confirm", "Fox")
    players.roll(1)
    players.choose(answer)
    assert (players.at("Fox"), players.noises) == (approx((x, 30)), [approx((x, 30))])
    assert bool(players.game.errands) is (answer == "yes")
    assert any(event.kind == "illegal" for event in players.log) is (answer == "no")


def test_a_run_that_any_die_would_cover_is_not_rolled():
    players = raid(raider(10, 30))
    players.drag("Fox", 17, 30)
    players.act("confirm", "Fox")
    assert (players.prompt, players.noises) == (None, [(17, 30)])


def test_a_run_may_be_rolled_first_and_its_ring_shows_how_far():
    players = raid(raider(10, 30))
    players.act("run", "Fox")
    players.roll(5)
    assert players.scene.pieces["Fox"].rings[-1].radius == 11
    players.drag("Fox", 13, 30)
    players.act("confirm", "Fox")
    assert (players.prompt, players.noises) == (None, [(13, 30)])


def test_a_second_maneuver_action_is_given_by_a_tap_and_doubles_a_walk():
    players = raid(raider(10, 30))
    players.act("maneuvers", "Fox", target="2")
    players.drag("Fox", 21, 30)
    assert players.notices == "Fox walks 11″ of 12″."
    players.act("confirm", "Fox")
    assert "Fox" not in players.scene.active


@pytest.mark.parametrize(
    ("start", "maneuvers", "legal"),
    [(19.5, 1, True), (17, 1, False), (17, 2, True)],
    ids=["hop", "far", "breach"],
)
def test_a_hedge_takes_a_whole_move_or_a_breach(start, maneuvers, legal):
    players = raid(raider(start, 22, maneuvers=maneuvers), terrain=[HEDGE])
    players.drag("Fox", 21, 22)
    assert ("takes a whole move" not in players.warnings) is legal


def test_a_walk_goes_round_the_end_of_a_hedge_when_it_can():
    players = raid(raider(19, 11), terrain=[HEDGE])
    players.drag("Fox", 21.4, 11)
    assert (players.warnings, players.notices[:12]) == ("", "Fox walks 4.")


@pytest.mark.parametrize(
    ("option", "unit", "sneaks"),
    [
        ("carry_on", "vehicle", True),
        ("sneak_troops_and_recon_only", "vehicle", False),
        ("sneak_troops_and_recon_only", "recon", True),
        ("sneak_no_vehicles_in_woods", "recon", False),
        ("sneak_no_vehicles_in_woods", "troops", True),
    ],
)
def test_the_playtest_options_say_who_may_sneak(option, unit, sneaks):
    players = raid(raider(10, 30, unit=unit), terrain=[COPSE], **{option: True})
    players.drag("Fox", 11, 30)
    assert ("sneaks" in players.notices) is sneaks


@pytest.mark.parametrize("free", [False, True])
def test_a_vehicle_faces_along_its_sneak_unless_facing_is_free(free):
    players = raid(raider(10, 30, unit="vehicle"), sneak_free_facing=free)
    players.drag("Fox", 11, 30, facing=90)
    assert ("facing along its move" in players.warnings) is not free


@pytest.mark.parametrize(
    ("option", "maneuvers", "legal"), [(True, 2, True), (True, 1, False), (False, 2, False)]
)
def test_a_sneak_goes_with_another_action_only_by_option_and_with_an_action_to_spare(
    option, maneuvers, legal
):
    players = raid(raider(10, 30, maneuvers=maneuvers), sneak_and_act=option)
    players.drag("Fox", 11, 30)
    players.act("distract", "Fox", point=(15, 30))
    players.roll(6)
    assert any(event.kind == "illegal" for event in players.log) is not legal


def test_conforming_squares_the_base_up_and_gains_no_distance():
    players = raid(raider(18.4, 28), terrain=[STORE])
    players.drag("Fox", 19.4, 28, facing=30)
    players.act("conform", "Fox")
    assert (players.at("Fox"), players.game.place("Fox").facing) == ((19.4, 28), approx(0))
    assert "sneaking" in players.game.pieces["Fox"].status


def test_a_sneaking_vehicle_may_bog_down_and_spends_a_turn_getting_free():
    players = raid(raider(10, 30, unit="vehicle"), terrain=[COPSE])
    players.drag("Fox", 11, 30)
    players.act("end-turn")
    players.roll(1)
    assert "bogged" in players.scene.pieces["Fox"].badges
    players.act("recover", "Fox")
    players.drag("Fox", 14, 30)
    assert players.warnings == "Fox has spent this turn recovering."


@pytest.mark.parametrize(("die", "noise"), [(3, (40, 20)), (2, (44, 26))])
def test_a_distraction_lands_on_3_or_more_and_the_nearest_patroller_must_visit_it(die, noise):
    players = raid(patroller(27, 8, (1, 3), 1), patroller(21, 8, to=1, name="Second"), raider(44, 26))
    players.act("distract", "Fox", point=(40, 20))
    assert fractions(players.prompt.odds) == [Fraction(2, 3)]
    players.roll(die)
    assert (players.noises, "Fox" in players.scene.active) == ([noise], False)
    whys = [str(mark.why) for mark in players.scene.marks if mark.kind == "arrow"]
    assert [why.startswith("Goes to the distraction") for why in whys] == [True, False]


def behind_the_post(*others, **options):
    players = raid(post(10, 10), post(40, 3, name="Far"), *others, raider(5, 10), **options)
    players.drag("Fox", 8.8, 10)
    return players


@pytest.mark.parametrize(("die", "silent"), [(3, True), (2, False)])
def test_a_stealth_kill_needs_3_and_a_failure_raises_the_alarm(die, silent):
    players = behind_the_post()
    players.act("kill:Post", "Fox")
    players.roll(die)
    assert (players.game.pieces["Post"].out == "casualty", not players.alarms) == (silent, silent)


def test_a_kill_needs_contact_from_outside_the_arc_and_the_tab_counts():
    players = raid(post(10, 10, aruco=20), raider(5, 10))
    for x, offered in ((7.5, False), (8.1, True), (11, False)):
        players.drag("Fox", x, 10)
        assert bool(players.action("kill:Post", "Fox")) is offered


def test_touching_a_sentry_who_stands_a_little_off_his_ruled_place_is_contact():
    players = raid(post(10, 10), raider(5, 10))
    players.see("Fox", 8.5, 10)
    assert not players.action("kill:Post", "Fox")
    players.see("Post", 9.6, 10)
    assert players.action("kill:Post", "Fox")


@pytest.mark.parametrize(
    ("options", "found"),
    [
        ({}, False),
        ({"bodies": True}, True),
        ({"alarm": "suspicion"}, True),
        ({"alarm": "suspicion", "bodies": False}, False),
    ],
)
def test_a_body_raises_the_alarm_when_the_scenario_says_so(options, found):
    players = behind_the_post(post(10, 16, facing=315, name="Mate"), **options)
    players.act("kill:Post", "Fox")
    players.roll(6)
    players.act("end-turn")
    if found:
        assert str(players.prompt.text) == "Mate spots Post's body!"
        players.choose("yes")
    assert (players.prompt, bool(players.alarms)) == (None, found)


def test_any_shot_raises_the_alarm():
    players = raid(post(10, 10, facing=180), post(40, 3, name="Far"), raider(20, 30))
    players.act("shoot", "Fox")
    players.choose("Post")
    players.roll(6, 2)
    assert (players.game.pieces["Post"].out, players.alarms) == ("casualty", ["Alarm! Fox opens fire."])


def test_the_task_needs_contact_and_has_one_try_a_turn():
    players = raid(raider(15, 28), terrain=[STORE])
    players.drag("Fox", 19.2, 28)
    assert not players.action("task", "Fox")
    players.drag("Fox", 19.3, 28)
    players.act("task", "Fox")
    assert fractions(players.prompt.odds) == [Fraction(1, 2)]
    players.roll(3)
    assert not players.action("task", "Fox")
    players.end_turn()
    players.act("task", "Fox")
    players.roll(4)
    assert players.game.states["stealth"].charges == ("the store",)


def with_the_charge_set(*others):
    players = raid(post(40, 3), raider(22, 30.6), *others, terrain=[STORE])
    players.act("task", "Fox")
    players.roll(6)
    return players


def test_setting_the_charge_and_leaving_wins_with_no_alarm():
    players = with_the_charge_set()
    assert str(players.scene.headline).startswith("Get away")
    assert players.action("leave", "Fox").primary
    players.act("leave", "Fox")
    assert players.ending.startswith("The infiltrators win")
    assert "no alarm" in players.ending and players.game.outcome.winner == "infiltrators"
    assert players.game.errands == ()


def test_a_miniature_lifted_near_an_edge_is_asked_whether_he_left():
    players = with_the_charge_set()
    players.see("Fox", 22, 30.6)
    players.lift("Fox")
    players.act("end-turn")
    players.choose("yes")
    assert (players.game.pieces["Fox"].out, players.game.errands) == ("escaped", ())


def test_a_missing_sentry_is_asked_about_when_the_turn_ends():
    players = raid(post(10, 10), post(40, 3, name="Far"), raider(40, 30))
    players.see("Post", 10, 10)
    players.lift("Post")
    assert not players.prompt
    players.act("end-turn")
    players.choose("yes")
    assert (players.at("Post"), players.game.turn) == ((10, 10), 2)


def test_the_way_off_the_table_is_watched_like_any_move():
    players = raid(post(12, 35, facing=30), raider(22, 31), raider(40, 30, "Owl"))
    before = players.game
    players.act("leave", "Fox")
    assert str(players.prompt.text) == "Post would spot Fox on his way off the table."
    players.choose("no")
    assert players.game == before
    players.act("leave", "Fox")
    players.choose("yes")
    assert (players.game.pieces["Fox"].out, len(players.alarms)) == ("escaped", 1)


def test_the_outcome_follows_the_charge_and_who_got_away():
    players = with_the_charge_set()
    players.act("table:remove", "Fox")
    assert players.ending.startswith("A draw")
    players = raid(post(40, 3), raider(10, 33), terrain=[STORE])
    players.act("leave", "Fox")
    assert players.ending.startswith("The defenders win")


@pytest.mark.parametrize(("y", "winners"), [(3, "infiltrators"), (33, "defenders")])
def test_with_no_objective_the_mission_is_to_cross_the_table(y, winners):
    players = raid(post(40, 3), raider(2, y))
    players.act("leave", "Fox")
    assert players.ending.startswith(f"The {winners} win")


def test_the_first_game_is_won_by_waiting_for_the_patrol_and_lost_by_rushing():
    players = Raiders(sample("first-game"))
    players.act("start")
    start = players.game
    players.drag("Owl", 8, 11.1)
    players.act("end-turn")
    assert str(players.prompt.text) == "Patrol spots Owl!"
    players.game = start
    players.end_turn()
    players.drag("Owl", 8.6, 8.8)
    players.end_turn()
    players.drag("Owl", 9, 14.4)
    players.act("task", "Owl")
    players.roll(3)
    players.end_turn()
    players.drag("Owl", 10.8, 19.2)
    players.act("leave", "Fox")
    players.end_turn()
    players.act("leave", "Owl")
    assert players.ending.endswith("2 of 2 got away, with no alarm raised.")
    assert not [event for event in players.log if event.kind == "illegal"]


def test_a_sneaker_who_is_knocked_after_his_move_is_confirmed_is_still_sneaking():
    players = raid(post(10, 10), raider(26, 10))
    players.see("Fox", 25, 10)
    players.act("confirm", "Fox")
    players.see("Fox", 25, 10.4)
    assert players.log[-1].kind == "nudge"
    players.end_turn()
    assert (players.at("Fox"), players.alarms) == ((25, 10.4), [])


def test_a_second_move_that_is_no_accident_still_gets_its_warning():
    players = raid(raider(26, 10))
    players.see("Fox", 25, 10)
    players.act("confirm", "Fox")
    players.see("Fox", 25, 12)
    assert "no maneuver action left" in players.warnings


@pytest.mark.parametrize(("maneuvers", "spare"), [(1, False), (2, True)])
def test_an_unconfirmed_move_counts_against_a_distraction(maneuvers, spare):
    players = raid(raider(10, 30, maneuvers=maneuvers))
    players.drag("Fox", 14, 30)
    action = players.action("distract", "Fox")
    assert (action.minor, "no maneuver action left" in str(action.why)) == (not spare, not spare)


def test_the_roll_for_a_distraction_shows_where_it_is_aimed():
    players = raid(raider(10, 30))
    players.act("distract", "Fox", point=(15, 28))
    assert players.prompt.marks[-1].points == ((15, 28),)
