"""Deployment, the cup, random events and the end of the game."""

import math

import pytest

from tableumpire.rules.engine.commands import Act, Amend, Answer
from tableumpire.rules.engine.judge import judge
from tests.rules.skirmish.battles import HULL, Battle, black, box, piece, red


def duel(**more):
    return Battle(red("r", 10, 10), black("b", 30, 10), **more)


def test_pieces_with_no_place_are_lined_up_apart_on_their_own_edges():
    pieces = [
        {"name": f"{side}{n}", "side": side, "team": "a"} for side in ("red", "black") for n in range(3)
    ]
    battle = Battle(*pieces, start=False)
    assert "start" not in battle.offered
    battle.act("line-up")
    battle.act("start")
    assert battle.game.turn == 1
    assert battle.game.place("red0").y < 8 < 40 < battle.game.place("black0").y
    assert battle.game.place("red0").gap(battle.game.place("red1")) > 1.9


def test_a_piece_left_off_the_table_joins_when_it_is_put_down():
    battle = Battle(red("r", 10, 10), black("b", 30, 10), {"name": "late", "side": "red"})
    battle.choose("yes")
    battle.drag("late", 5, 5)
    assert "2 red" in battle.notices


def test_the_app_draws_every_chit_with_equal_chance():
    battle = Battle(red("r1", 5, 5), red("r2", 9, 5), black("b", 30, 10), start=False, own_cup=False)
    asked, _ = judge(battle.game, Act(action="start"))
    assert asked.question.prompt.by_app
    drawn = [judge(asked, Answer(dice=[face]))[0].states["sf-skirmish"].chit for face in (1, 2, 3)]
    assert (asked.question.prompt.dice, drawn) == ((3,), ["red", "red", "black"])


def test_a_team_shares_a_chit_and_the_turn_ends_when_the_cup_is_empty():
    battle = Battle(
        red("r1", 5, 5, team="a"), red("r2", 7, 5, team="a"), black("b", 30, 10), piece("g", "green", 40, 40)
    )
    battle.rest("r2", "g")
    assert battle.game.turn == 1 and "acted" in battle.badges("r1")
    battle.rest("b")
    assert battle.game.turn == 2 and "acted" not in battle.badges("r1")


def test_a_lost_unit_takes_its_chit_out_of_the_cup():
    battle = Battle(red("r", 10, 10), black("b1", 20, 10), black("b2", 40, 40))
    battle.order("r", "stand")
    battle.shoot("b1", (6, 1), (1,))
    battle.rest("b2")
    assert battle.game.turn == 2


def test_a_unit_may_be_moved_first_and_named_afterwards():
    battle = Battle(red("r1", 5, 5), red("r2", 15, 5), black("b", 30, 10))
    battle.act("chit:red")
    battle.see("r2", 18, 5)
    assert battle.offered["activate:r2"].primary
    battle.order("r2", "advance", 3)
    battle.act("confirm")
    assert "r2 moved 3″" in battle.told


def test_an_event_chit_drawn_last_waits_and_two_events_both_apply():
    battle = duel(events=True)
    battle.rest("r", "b")
    assert battle.game.turn == 2 and "random event" in battle.notices
    battle.event("b", 1)
    battle.roll(3)
    assert "overhead" in battle.notices and "Murk" in battle.notices


def test_a_craft_overhead_stops_the_move_but_not_the_shot():
    battle = duel(events=True)
    battle.event("r", 1)
    assert [key for key in battle.offered if key.startswith("order:")] == ["order:stand"]


def test_a_meteor_strikes_friend_and_foe_through_cover_but_no_flyer():
    pieces = red("r", 5, 5), red("under", 34, 24), black("b", 37.4, 24), black("far", 34, 27.6)
    trench = box("trench", "trench", 33, 23, 38, 25)
    battle = Battle(*pieces, black("ship", 34, 22, profile="gunship"), terrain=[trench], events=True)
    battle.event("r", 2)
    asked, _ = judge(battle.game, Answer(dice=(1, 2, 3, 4)))
    battle.game, _ = judge(asked, Answer(dice=(360,)))
    assert [name for name in battle.game.pieces if battle.out(name)] == ["under", "b"]
    (ring,) = (mark for mark in battle.scene.marks if str(mark.label) == "meteor")
    assert math.dist(ring.points[0], (34, 24)) < 1e-6 and ring.radius == 3


def test_murk_cuts_range_for_that_activation_only():
    battle = Battle(red("r", 10, 10), black("near", 22, 10), black("far", 30, 20), events=True)
    battle.event("r", 3)
    battle.act("order:stand")
    assert list(battle.targets) == ["near"]
    battle.act("end")
    battle.order("far", "stand")
    assert list(battle.targets) == ["r"]


@pytest.mark.parametrize(("rolled", "stuck"), [(3, False), (4, True)])
def test_a_crevasse_tests_the_last_vehicle_that_the_side_moved(rolled, stuck):
    battle = Battle(red("r", 5, 5), red("car", 10, 20, profile="ferret"), black("b", 40, 40), events=True)
    battle.order("car", "fast")
    battle.move("car", 15, 20)
    battle.event("r", 4)
    battle.roll(rolled)
    assert ("immobilised" in battle.badges("car")) == stuck


def test_a_crevasse_does_nothing_to_a_side_that_has_not_driven():
    battle = duel(events=True)
    battle.event("r", 4)
    assert battle.prompt is None and "no ground vehicle" in battle.told


def test_the_nearest_building_explodes_into_a_ruin_and_a_wall_shelters():
    terrain = [
        box("hut", "building", 12, 8, 14, 12),
        box("barn", "building", 30, 30, 35, 35),
        box("wall", "wall", 15, 5, 15.3, 15),
    ]
    battle = Battle(red("r", 10, 10), black("b", 16, 10), black("far", 19, 10), terrain=terrain, events=True)
    battle.event("r", 5)
    assert "for r: 5+" in str(battle.prompt.text)
    battle.roll(5)
    assert "for b: 3+" in str(battle.prompt.text)
    battle.roll(2)
    assert [feature.kind for feature in battle.game.scenario.terrain] == ["ruin", "building", "wall"]
    assert (battle.out("b"), battle.out("far")) == ("casualty", None)


def test_a_cyber_attack_spends_the_activation():
    battle = duel(events=True)
    battle.event("r", 6)
    assert "Cyber-attack" in battle.notices
    assert [key for key, action in battle.offered.items() if not action.minor] == ["end"]


def test_a_missing_piece_is_asked_about_when_the_turn_ends():
    battle = Battle(red("r", 10, 10), black("b1", 30, 10), black("b2", 30, 20))
    battle.see("b2", 30, 20)
    battle.lift("b2")
    battle.rest("r", "b1")
    assert battle.prompt is None
    battle.rest("b2")
    battle.choose("no")
    assert (battle.out("b2"), battle.game.turn) == ("removed", 2)


def test_the_game_ends_at_the_turn_limit():
    battle = duel(turn_limit=1)
    battle.rest("r", "b")
    assert battle.ending == "Turn 1 was the last. Models left: red 1 of 1, black 1 of 1."


def test_the_last_side_standing_wins_whatever_bystanders_remain():
    battle = Battle(
        red("r", 10, 10), black("b", 30, 10), piece("c", "civilians", 40, 40, training="civilian")
    )
    assert "chit:civilians" not in battle.offered
    battle.act("table:remove", "b")
    assert battle.ending.startswith("Red wins")


def test_with_three_sides_the_game_goes_on_after_one_concedes():
    battle = Battle(red("r", 10, 10), black("b", 30, 10), piece("g", "green", 40, 40))
    battle.act("concede:green")
    battle.choose("yes")
    assert (battle.out("g"), battle.game.outcome) == ("conceded", None)
    battle.act("concede:red")
    battle.choose("yes")
    assert battle.ending.startswith("Black wins: red concedes.")


def test_play_goes_on_when_the_acting_unit_is_struck_off_the_roster():
    battle = Battle(red("r1", 5, 5), red("r2", 15, 5), black("b", 30, 10))
    battle.order("r1", "advance", 3)
    battle.tell(Amend(scenario=battle.game.scenario.but(pieces=battle.game.scenario.pieces[1:])))
    assert {"chit:red", "chit:black"} <= set(battle.offered)


def test_passengers_of_a_vehicle_struck_off_the_roster_wait_to_be_deployed():
    battle = Battle(red("imp", 15, 5, profile="imp", **HULL), red("r", 5, 5), black("b", 30, 10), start=False)
    battle.act("start-aboard", "r", target="imp")
    battle.tell(Amend(scenario=battle.game.scenario.but(pieces=battle.game.scenario.pieces[1:])))
    assert "1 piece to go" in str(battle.scene.headline)


def amend(battle, name, **changes):
    scenario = battle.game.scenario
    pieces = tuple(each.but(**changes) if each.name == name else each for each in scenario.pieces)
    battle.tell(Amend(scenario=scenario.but(pieces=pieces)))


@pytest.mark.parametrize(("start", "listed", "left"), [(False, 5, 5), (True, 5, 3), (True, 2, 2)])
def test_a_stand_follows_the_roster_but_grows_only_at_deployment(start, listed, left):
    battle = Battle(red("r", 10, 10, figures=3), black("b", 30, 10), start=start)
    amend(battle, "r", figures=listed)
    assert battle.game.pieces["r"].figures == left


def test_an_acting_unit_that_changes_sides_loses_the_activation():
    battle = Battle(red("r", 10, 10), red("spare", 10, 20), black("b", 30, 10))
    battle.activate("r")
    amend(battle, "r", side="black")
    assert battle.game.states["sf-skirmish"].activation is None and "chit:red" in battle.offered


def test_a_piece_struck_off_the_roster_comes_back_fresh():
    battle = Battle(red("r", 10, 10), red("spare", 10, 20), black("b", 30, 10))
    whole = battle.game.scenario
    battle.rest("r")
    battle.tell(Amend(scenario=whole.but(pieces=whole.pieces[1:])))
    battle.tell(Amend(scenario=whole))
    assert "acted" not in battle.badges("r")
