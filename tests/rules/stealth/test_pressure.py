"""The house rules that press and surprise the raiders."""

from collections import Counter
from random import Random

import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.rules.engine.commands import Act, Amend, Drag, Placing, Undo
from tableumpire.rules.engine.headless import play_out
from tableumpire.rules.engine.seat import Seat, at_random
from tableumpire.rules.stealth.pressure.luck import pressure_of
from tableumpire.rules.stealth.sentries.patrols import next_moves
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.storage.sitting import Sitting
from tests.rules.playing import survives_saving
from tests.rules.stealth.tables import (
    BASES,
    Raiders,
    box,
    deploying,
    fight,
    patroller,
    post,
    raid,
    raider,
    scenario,
    unplaced,
)

# Far from everything, and behind whoever faces the usual way.
FOX = raider(1, 35)
SHORT_SIGHTED = {"open": [1, 2]}
STORE = box("the store", "building", 22, 14, 26, 18, objective=True)


def said(players, *kinds):
    return [str(event.text) for event in players.log if event.kind in kinds]


def always(whim):
    return {"restless": True, "whims": {"pause": 0, "turn": 0, "reroute": 0, whim: 1}, "chart": SHORT_SIGHTED}


def test_a_calm_game_has_no_clock_and_rolls_nothing_more():
    players = raid(FOX, patroller(24, 4), chart=SHORT_SIGHTED)
    for _ in range(13):
        players.end_turn()
    assert not players.game.outcome and not players.game.rolled
    assert str(players.scene.phase) == "Infiltrators' turn" and not players.notices


def test_one_tap_in_deployment_sets_the_pressure_and_the_scenarios_own_parts_stand():
    players = deploying(FOX, post(40, 4), dawn=7, Pressure="Tense")
    players.act("pressure", target="blind")
    options = options_of(players.game.scenario)
    assert (options.blind, options.contacts, options.restless, options.dawn) == (True, True, True, 7)
    assert "Dawn in 7 turns" in str(players.scene.phase)
    players.act("start")
    assert not players.action("pressure")


def test_dawn_is_later_on_a_deeper_table():
    assert options_of(scenario(pressure="tense")).dawn == 12
    assert options_of(scenario(pressure="tense", edge="left")).dawn == 16


@pytest.mark.parametrize(
    "options",
    [{"pressure": "grim"}, {"dawn": -1}, {"guard_change": -2}, {"decoys": 2}, {"whims": {"pause": 0.9}}],
)
def test_a_bad_setting_is_refused_by_name(options):
    with pytest.raises(BadInput, match=next(iter(options))):
        scenario(**options)


@pytest.mark.parametrize("put_down", ["drag", "see"])
def test_blind_a_raider_who_is_put_down_in_view_is_surprised_at_once(put_down):
    players = raid(raider(32, 10), post(10, 10), blind=True)
    getattr(players, put_down)("Fox", 28, 10)
    assert str(players.prompt.text) == "Surprise! Post spots Fox!"
    players.choose("yes")
    assert players.alarms and players.at("Fox") == (28, 10)


def test_blind_a_climb_stands_as_any_move_does():
    terrain = [box("wall", "wall", 20, 4, 20.3, 16, height=2), box("loft", "floor", 21, 8, 24, 12)]
    players = raid(raider(22, 10), post(10, 10), terrain=terrain, blind=True)
    players.act("table:floor", "Fox")
    assert str(players.prompt.text) == "Surprise! Post spots Fox!"


def test_blind_the_players_may_still_overrule_a_spotting():
    players = raid(raider(32, 10), post(10, 10), blind=True)
    players.drag("Fox", 28, 10)
    players.choose("no")
    players.end_turn()
    assert not players.alarms and players.game.turn == 2


def test_blind_going_back_is_more_walking_but_the_camera_may_settle():
    players = raid(raider(40, 30), post(4, 4), blind=True)
    for x in (38.2, 38, 40):
        players.see("Fox", x, 30)
    assert "Fox walks 4″" in players.notices


def test_blind_a_team_that_is_dragged_together_has_all_moved_before_the_alarm():
    players = raid(raider(32, 10), raider(32, 12, "Owl"), post(10, 10), blind=True)
    players.tell(Drag(piece="Fox", to=(28, 10), along=(Placing(piece="Owl", to=(28, 12)),)))
    players.choose("yes")
    assert players.at("Owl") == (28, 12) and not players.game.pieces["Owl"].move


def test_blind_the_alarm_brings_hidden_defenders_out():
    players = raid(raider(20, 16), post(28, 16, secret=True), terrain=[STORE], blind=True)
    assert not players.game.errands
    players.act("alarm")
    assert players.game.errand_for("Post").to.point == (28, 16)


def test_blind_the_app_rolls_the_routes_and_gives_no_reasons():
    players = deploying(FOX, unplaced("Rover"), blind=True, chart=SHORT_SIGHTED)
    players.act("deploy")
    assert not players.prompt and [errand.why for errand in players.game.errands] == [""]
    players.tidy()
    players.act("start")
    players.act("end-turn")
    assert [(bool(errand.path), errand.why) for errand in players.game.errands] == [(True, "")]


def test_a_patroller_who_pauses_stays_where_he_is():
    players = raid(FOX, patroller(18, 12), **always("pause"))
    players.act("end-turn")
    assert players.at("Rover") == (18, 12) and not players.game.errands
    assert said(players, "whim") == ["Rover stops to listen."]
    assert len(next_moves(players.game)[0].path) > 1


def test_a_patroller_who_turns_round_makes_for_the_point_that_he_left():
    players = raid(FOX, patroller(18, 12, route=(1, 2, 3)), **always("turn"))
    players.end_turn()
    assert players.at("Rover") == pytest.approx((21.6, 7.2))


def test_a_patroller_who_changes_route_visits_other_points():
    players = raid(FOX, patroller(18, 12), **always("reroute"))
    players.end_turn()
    assert 3 in players.game.states["stealth"].patrols["Rover"].route


def test_no_whim_keeps_a_patroller_from_a_noise():
    players = raid(FOX, patroller(18, 12), noises=[(18, 16)], **always("pause"))
    players.end_turn()
    assert not players.noises and not said(players, "whim")


def test_the_forecast_of_a_restless_patroller_is_no_promise():
    assert "Rover is likely to see Fox" in raid(raider(9, 24), patroller(18, 12), restless=True).notices


def test_undo_and_reopening_bring_the_same_whims_and_contacts(tmp_path):
    rovers = [patroller(18 + 3 * n, 12, name=f"Rover {n}") for n in range(4)]
    whims = {"pause": 0.3, "turn": 0.3}
    night = scenario(FOX, *rovers, restless=True, whims=whims, contacts=True, chart=SHORT_SIGHTED)

    def play(sitting):
        for action in ("start", "end-turn", "end-turn"):
            sitting.tell(Act(action=action))
        return sitting.game.pieces, sitting.game.states

    first = Sitting.begin(night, tmp_path / "game", Random(1))
    played = play(first)
    for _ in range(3):
        first.tell(Undo())
    first.journal.close()
    again, other = (
        Sitting.restore(tmp_path / "game", Random(2)),
        Sitting.begin(night, tmp_path / "b", Random(2)),
    )
    assert play(again) == played and play(other)[0] != played[0]
    again.journal.close()
    other.journal.close()


def with_a_decoy(*pieces, **more):
    """Of the two posts, Post is nothing."""
    for seed in range(20):
        players = Raiders(scenario(*pieces, post(46, 2, 270, "Real"), contacts=True, decoys=1, **more), seed)
        players.act("start")
        if pressure_of(players.game).decoys == ("Post",):
            return players
    raise AssertionError("Post is never the decoy")


def test_a_contact_is_made_out_from_near_by_once_the_move_cannot_be_taken_back():
    players = with_a_decoy(raider(26, 10), post(10, 10, 180))
    players.drag("Fox", 22, 10)
    assert "may be nothing" in players.scene.pieces["Post"].badges
    players.act("confirm", "Fox")
    assert said(players, "removed") == ["Post was only a shadow."]
    assert [(errand.piece, errand.to) for errand in players.game.errands] == [("Post", None)]


def test_a_wall_keeps_a_contact_in_doubt():
    players = with_a_decoy(raider(14, 10), post(10, 10, 180), terrain=[box("hut", "building", 11, 6, 13, 14)])
    players.end_turn()
    assert "Post" in pressure_of(players.game).contacts


def test_a_shadow_raises_no_alarm():
    players = with_a_decoy(raider(32, 10), post(10, 10))
    players.drag("Fox", 28, 10)
    players.end_turn()
    assert not players.alarms and players.game.pieces["Post"].out == "nothing"


def test_an_officer_is_never_a_contact():
    pieces = [FOX, post(46, 2), post(40, 2, name="Major", role="officer")]
    keys = {
        "table": {"width": 48, "depth": 36},
        "mission": {"kind": "silence"},
        "options": {"contacts": True},
    }
    players = Raiders({"ruleset": "stealth", "pieces": pieces, **keys})
    players.act("start")
    assert pressure_of(players.game).contacts == ("Post",)


def test_the_alarm_settles_every_contact():
    players = with_a_decoy(FOX, post(30, 10))
    players.act("alarm")
    assert players.game.on_table("defenders") == ["Real"] and not pressure_of(players.game).contacts


@pytest.mark.parametrize("alarm", [False, True])
def test_dawn_catches_whoever_is_still_on_the_table(alarm):
    players = raid(FOX, post(46, 2), terrain=[STORE], dawn=2, guard_change=5)
    players.end_turn()
    assert "Dawn breaks as this turn ends" in players.warnings and "guard" not in players.notices
    if alarm:
        players.act("alarm")
        assert not players.game.outcome and "Last turn before dawn" in str(players.scene.phase)
        players.act("table:dice")
        players.act("open-turn")
    players.act("end-turn")
    assert players.game.outcome.winner == "defenders" and players.ending.startswith("Dawn has broken.")


def test_one_who_got_through_before_dawn_has_won():
    players = raid(FOX, raider(4, 1, "Owl"), post(46, 2), dawn=1)
    players.act("leave", "Owl")
    players.act("end-turn")
    assert players.ending == "Dawn has broken. The infiltrators win: 1 of 2 got through."


def test_at_the_change_of_guard_posts_face_about_for_a_turn_and_patrols_take_new_routes():
    players, facings = raid(FOX, post(40, 4), patroller(24, 4), guard_change=3, chart=SHORT_SIGHTED), []
    for _ in range(4):
        players.end_turn()
        facings.append(players.game.place("Post").facing)
    assert facings == [0, 0, 180, 0]
    assert 3 in players.game.states["stealth"].patrols["Rover"].route


def test_a_silenced_sentry_is_missed_at_the_change_of_guard():
    players = raid(raider(10 - BASES, 10), post(10, 10), post(46, 2, name="Far"), guard_change=2)
    players.act("kill:Post", "Fox")
    players.roll(6)
    players.end_turn()
    assert not players.alarms and "a missing sentry raises the alarm" in players.warnings
    players.end_turn()
    assert players.alarms == ["Alarm! Post is missed at the change of guard."]


def pass_turns(players, until):
    while players.game.turn < until:
        players.tidy()
        if players.prompt:
            players.choose(players.prompt.options[0].id)
        else:
            action = next((a for a in players.scene.actions if a.primary), None) or players.action("round")
            players.act(action.id, action.piece)


@pytest.mark.parametrize("combat", ["basic", "sf-skirmish", "manual"])
def test_a_reserve_is_guided_on_after_the_alarm_whatever_the_rules_of_the_fight(combat):
    hut = box("hut", "building", 0, 30, 5, 33)
    reserve = unplaced("Relief", "reserve", at=[40, 3])
    players = raid(FOX, post(46, 2), reserve, terrain=[hut], combat=combat, reinforce_after=2)
    players.end_turn()
    players.act("table:dice")
    players.act("alarm")
    pass_turns(players, 3)
    assert "1 reinforcement will arrive as this turn ends" in players.notices
    assert not players.game.pieces["Relief"].place
    pass_turns(players, 4)
    assert players.game.errand_for("Relief").to.point == pytest.approx((40, 3), abs=1.5)
    assert survives_saving(players.game)


def test_with_no_spare_figures_a_casualtys_miniature_comes_back_as_a_fresh_guard():
    pieces = raider(10 - BASES, 10), post(10, 10), post(46, 34, name="Far")
    players = raid(*pieces, reinforcements=2, reinforce_after=1)
    players.act("kill:Post", "Fox")
    players.roll(6)
    players.act("alarm")
    assert said(players, "reinforcement") == ["Reinforcement: a fresh guard arrives, with Post's miniature."]
    assert players.at("Post") == pytest.approx((24, 5), abs=1.5) and not players.game.states["stealth"].bodies


def test_a_spare_figure_is_called_up():
    players = raid(FOX, post(46, 2), unplaced("Cook", role="spare"), reinforcements=2, reinforce_after=1)
    players.act("alarm")
    assert said(players, "reinforcement") == ["Reinforcement: Cook arrives."]


def test_a_figure_that_the_players_removed_is_never_called_up():
    players = fight(FOX, post(46, 2), post(40, 2, name="Broken"), reinforcements=1, reinforce_after=2)
    players.act("table:remove", "Broken")
    players.act("table:dice")
    pass_turns(players, 4)
    assert not said(players, "reinforcement")


def test_a_sentry_who_is_made_a_reserve_in_mid_game_leaves_the_table():
    players = raid(FOX, post(46, 2), post(40, 2, name="Spare"))
    players.tell(Amend(scenario=scenario(FOX, post(46, 2), unplaced("Spare", "reserve"))))
    assert players.game.on_table("defenders") == ["Post"] and players.game.errand_for("Spare").to is None


@pytest.mark.parametrize("combat", ["basic", "sf-skirmish"])
def test_under_pressure_even_aimless_raids_end_by_dawn(combat):
    pieces = (
        raider(20, 30),
        raider(30, 30, "Owl"),
        post(24, 12),
        patroller(24, 4),
        unplaced("Late", "reserve"),
    )
    night = scenario(*pieces, terrain=[STORE], pressure="blind", combat=combat, dawn=5, guard_change=2)
    kinds = Counter()
    for seed in range(8):
        seat = Seat(night, seed)
        assert play_out(seat, at_random).ending and seat.game.turn <= 7 and survives_saving(seat.game)
        kinds.update(event.kind for event in seat.log)
    assert kinds.keys() >= {"alarm", "contact", "dawn", "reinforcement"}
