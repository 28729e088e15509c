"""Moves, overwatch and hand to hand."""

import pytest

from tests.rules.skirmish.battles import HULL, Battle, black, box, fractions, red

WALL = box("wall", "wall", 12, 0, 12.3, 48)


def alone(*terrain, **keys):
    return Battle(red("r", 11.4, 10, **keys), black("b", 40, 40), terrain=terrain)


def test_a_move_in_two_goes_is_measured_from_its_start_with_grace():
    battle = alone()
    battle.order("r", "advance", 3)
    battle.see("r", 13, 10)
    battle.see("r", 14.6, 10)
    assert battle.offered["confirm"].label == "Confirm the move"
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
    assert "up to 5″" in battle.scene.headline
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
    assert battle.offered["confirm"].label == "Confirm the move"
    battle.drag("r", 16, 10)
    assert battle.offered["confirm"].label == "Confirm anyway"


def test_a_walk_is_measured_round_a_short_wall():
    battle = alone(box("wall", "wall", 12, 6, 12.3, 14))
    battle.order("r", "advance", 6)
    battle.drag("r", 13, 10)
    assert "over the 6″ allowed" in battle.notices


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


GAP = [box("west", "building", 0, 14, 18, 16), box("east", "building", 20, 14, 48, 16)]


def dash_past_the_gap(watcher=None, dice=(6, 6), order="low", **keys):
    """The mover is out of the watcher's sight at both ends."""
    battle = Battle(
        red("r", 14, 10, suit="power-armour", **keys),
        red("spare", 2, 2),
        black("b", 19, 22, **watcher or {}),
        terrain=GAP,
    )
    battle.activate("b")
    battle.act("overwatch")
    battle.order("r", order, *dice)
    battle.see("r", 24, 10)
    return battle


def test_overwatch_interrupts_a_move_between_two_hidden_ends():
    battle = dash_past_the_gap()
    assert "b is on overwatch and may fire during this move" in battle.notices
    battle.act("confirm")
    assert fractions(battle.prompt.options[0].odds)["A casualty"] * 6 == 1
    battle.choose("best")
    assert battle.prompt.dice == (6,)
    battle.roll(4)
    battle.roll(1)
    assert battle.out("r") == "casualty" and 17 < battle.game.pieces["r"].at.x < 21
    assert battle.game.errand_for("r").start.x == 24
    assert "overwatch" not in battle.game.pieces["b"].status


def test_a_survivor_of_overwatch_finishes_the_move():
    battle = dash_past_the_gap()
    battle.act("confirm")
    battle.choose("best")
    battle.roll(1)
    assert battle.game.pieces["r"].at.x == 24 and not battle.game.errands


def test_held_fire_lasts_until_the_next_activation():
    battle = dash_past_the_gap()
    battle.act("confirm")
    battle.choose("hold")
    battle.act("end")
    battle.rest("spare")
    assert "overwatch" in battle.game.pieces["b"].status
    battle.activate("b")
    assert "overwatch" not in battle.game.pieces["b"].status


def test_a_vehicle_immobilised_by_overwatch_goes_back_to_where_it_was_hit():
    battle = dash_past_the_gap({"weapons": "rocket-launcher"}, (), "fast", profile="ferret")
    battle.act("confirm")
    battle.choose("best")
    for dice in (4, 1, 2):
        battle.roll(dice)
    assert 16 < battle.game.place("r").x < 22
    assert battle.game.errand_for("r").to == battle.game.place("r")


@pytest.mark.parametrize(("rolled", "fires"), [(3, False), (4, True)])
def test_overwatch_must_first_spot_a_mover_in_cover(rolled, fires):
    battle = Battle(red("r", 10, 10), black("b", 30, 10), terrain=[box("woods", "woods", 5, 5, 15, 15)])
    battle.activate("b")
    battle.roll(1)
    battle.act("overwatch")
    battle.order("r", "advance", 3)
    battle.move("r", 12, 10)
    battle.roll(rolled)
    assert bool(battle.prompt and "overwatch" in battle.prompt.text) == fires


@pytest.mark.parametrize(("suit", "may"), [("combat", False), ("power-armour", True)])
def test_an_option_keeps_overwatch_for_power_armour(suit, may):
    battle = Battle(red("r", 10, 10, suit=suit), black("b", 30, 10), overwatch="Power Armor")
    battle.activate("r")
    assert ("overwatch" in battle.offered) == may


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
    assert won.out("b") == "captured" and "how far r flees" in lost.prompt.text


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
    assert again.prompt.text.startswith("A tie.") and stands.prompt is None
    stands.act("end")
    stands.activate("b")
    assert stands.offered["fight"].primary


def test_vehicles_do_not_fight():
    battle = Battle(red("r", 10, 10), black("imp", 15, 10, profile="imp", **HULL))
    battle.order("r", "advance", 3)
    battle.move("r", 12.4, 10)
    assert battle.prompt is None
