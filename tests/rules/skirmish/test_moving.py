"""Moves and hand to hand."""

import pytest

from tests.rules.skirmish.battles import HULL, Battle, black, box, red

WALL = box("wall", "wall", 12, 0, 12.3, 48)


def alone(*terrain, **keys):
    return Battle(red("r", 11.4, 10, **keys), black("b", 40, 40), terrain=terrain)


def test_a_move_in_two_goes_is_measured_from_its_start_with_grace():
    battle = alone()
    battle.order("r", "advance", 3)
    battle.see("r", 13, 10)
    battle.see("r", 14.6, 10)
    assert str(battle.offered["confirm"].label) == "Confirm the move"
    battle.see("r", 15.4, 10)
    assert "r is 1″ over the 3″ allowed" in battle.notices


def test_an_illegal_move_is_warned_of_and_stands():
    battle = alone()
    battle.order("r", "stand")
    battle.move("r", 20, 10)
    assert "may not move" in battle.told and battle.game.pieces["r"].at.x == 20


def test_a_shift_out_of_turn_costs_nothing():
    battle = alone()
    battle.order("r", "advance", 3)
    battle.see("b", 39, 40)
    assert battle.game.pieces["b"].move is None and "costs nothing" in battle.told


def test_a_team_rolls_once_at_its_slowest_and_keeps_together():
    battle = Battle(
        red("r1", 10, 10, team="a", suit="power-armour"), red("r2", 12, 10, team="a"), black("b", 40, 40)
    )
    battle.order("r1", "advance", 5)
    assert "up to 5″" in str(battle.scene.headline)
    battle.drag("r2", 16, 10)
    assert "within 2″ of a team-mate" in battle.notices


@pytest.mark.parametrize(
    ("order", "dice", "legal"), [("advance", [6], False), ("low", [1, 1], False), ("bounce", [1, 1], True)]
)
def test_only_a_bounce_hops_an_obstacle(order, dice, legal):
    battle = alone(WALL, suit="power-armour")
    battle.order("r", order, *dice)
    battle.drag("r", 16, 10)
    assert ("crosses wall" not in battle.notices) == legal


def test_crossing_an_obstacle_goes_from_contact_to_just_beyond():
    battle = alone(WALL)
    battle.order("r", "cross")
    battle.drag("r", 13, 10)
    assert str(battle.offered["confirm"].label) == "Confirm the move"
    battle.drag("r", 16, 10)
    assert str(battle.offered["confirm"].label) == "Confirm anyway"


def test_a_walk_is_measured_round_a_short_wall():
    battle = alone(box("wall", "wall", 12, 6, 12.3, 14))
    battle.order("r", "advance", 6)
    battle.drag("r", 13, 10)
    assert "over the 6″ allowed, going round wall." in battle.notices


@pytest.mark.parametrize(("profile", "legal"), [("ferret", False), ("gunship", True)])
def test_a_crevasse_stops_a_vehicle_but_not_a_flyer(profile, legal):
    battle = alone(box("crevasse", "impassable", 13, 0, 14, 48), profile=profile)
    battle.order("r", "advance")
    battle.drag("r", 17, 10)
    assert ("impassable" not in battle.notices) == legal


def test_going_prone_obscures_until_the_next_move():
    battle = Battle(red("r", 10, 10), black("b", 20, 10))
    battle.order("r", "prone")
    assert "b" in battle.targets and battle.verdict("b", "r").cover == "obscured"
    battle.act("end")
    battle.rest("b")
    battle.order("r", "advance", 2)
    battle.move("r", 11, 10)
    assert battle.verdict("b", "r").cover == "none"


def test_a_bot_has_no_fast_move_and_no_shot_on_a_slow_one():
    battle = Battle(red("r", 10, 10, profile="gunbot"), black("b", 20, 10))
    battle.activate("r")
    assert "order:fast" not in battle.offered
    battle.act("order:advance")
    battle.roll(2)
    assert battle.targets == {}


def test_a_take_back_gives_no_second_look():
    battle = Battle(red("r", 10, 10), black("b", 20, 10), terrain=[box("woods", "woods", 18, 5, 24, 15)])
    battle.act("chit:red")
    battle.drag("r", 12, 10)
    battle.activate("r")
    assert battle.prompt is None
    battle.act("table:take-back", "r")
    assert "to spot b" in str(battle.prompt.text)
    battle.roll(1)
    battle.act("order:advance")
    battle.roll(3)
    battle.drag("r", 12, 10)
    battle.act("table:take-back", "r")
    battle.move("r", 12, 11)
    assert battle.prompt is None and battle.told.count("fails to spot") == 1


def charge(declares="nobody", *terrain, **options):
    battle = Battle(red("r", 10, 10), black("b", 14, 10), black("spare", 40, 40), terrain=terrain, **options)
    battle.order("r", "advance", 3)
    battle.drag("r", 12.8, 10)
    assert "they will fight" in battle.notices
    battle.act("confirm")
    battle.choose(declares)
    return battle


def test_a_double_kills_even_when_capture_was_declared():
    battle = charge("attacker")
    battle.roll(4, 2)
    assert battle.out("b") == "casualty"


def test_only_the_declarers_opponent_is_captured():
    won, lost = charge("attacker"), charge("attacker")
    won.roll(5, 4)
    lost.roll(4, 5)
    assert won.out("b") == "captured" and "how far r flees" in str(lost.prompt.text)


def test_the_loser_flees_directly_away_and_stops_at_a_wall():
    free, walled = charge(), charge("nobody", box("wall", "wall", 17, 0, 17.3, 48))
    for battle in (free, walled):
        battle.roll(5, 4)
        battle.roll(3, 4)
    assert free.game.errand_for("b").to.point == pytest.approx((21, 10))
    assert walled.game.place("b").x == pytest.approx(16.5, abs=0.15)


def test_a_tie_is_rolled_again_unless_ties_stand():
    again, stands = charge(), charge(ties="stand")
    for battle in (again, stands):
        battle.roll(3, 3)
    assert str(again.prompt.text).startswith("A tie.") and stands.prompt is None
    stands.act("end")
    stands.activate("b")
    assert stands.offered["fight"].primary


def test_vehicles_do_not_fight():
    battle = Battle(red("r", 10, 10), black("imp", 15, 10, profile="imp", **HULL))
    battle.order("r", "advance", 3)
    battle.move("r", 12.4, 10)
    assert battle.prompt is None


def test_the_mover_chooses_which_fight_comes_first_and_one_who_flees_fights_no_more():
    battle = Battle(red("r", 10, 10), black("b1", 14, 10.6), black("b2", 14, 9.4))
    battle.order("r", "advance", 3)
    battle.move("r", 13, 10)
    assert [str(option.label) for option in battle.prompt.options] == ["r against b1", "r against b2"]
    battle.choose("1")
    battle.choose("nobody")
    assert "b2" in str(battle.prompt.text) and "b1" not in str(battle.prompt.text)
    battle.roll(4, 5)
    battle.roll(1, 1)
    assert battle.prompt is None and battle.game.place("r").x < 12


def test_the_loser_stops_with_his_whole_base_on_the_table():
    battle = Battle(red("r", 40, 10), black("b", 44, 10))
    battle.order("r", "advance", 3)
    battle.move("r", 43, 10)
    battle.choose("nobody")
    battle.roll(5, 4)
    battle.roll(6, 6)
    assert 47.2 < battle.game.place("b").x <= 47.5 + 1e-6


def test_a_gap_too_narrow_for_the_base_is_named_as_the_reason_for_a_long_way():
    walls = [box("wall", "wall", 12, 2, 12.3, 9.7), box("fence", "wall", 12, 10.3, 12.3, 18)]
    battle = Battle(red("r", 10, 10), black("b", 40, 40), terrain=walls)
    battle.order("r", "advance", 6)
    battle.drag("r", 14, 10)
    assert "over the 6″ allowed, going round wall and fence." in battle.notices
