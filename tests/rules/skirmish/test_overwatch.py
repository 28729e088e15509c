"""Held fire."""

import pytest

from tests.rules.skirmish.battles import HULL, Battle, black, box, fractions, red
from tests.rules.stealth.tables import sample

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
    assert [(mark.piece, str(mark.label)) for mark in battle.scene.marks] == [("b", "overwatch")]
    battle.activate("b")
    assert "overwatch" not in battle.game.pieces["b"].status and not battle.scene.marks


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
    assert bool(battle.prompt and "overwatch" in str(battle.prompt.text)) == fires


@pytest.mark.parametrize(("suit", "may"), [("combat", False), ("power-armour", True)])
def test_an_option_keeps_overwatch_for_power_armour(suit, may):
    battle = Battle(red("r", 10, 10, suit=suit), black("b", 30, 10), overwatch="Power Armor")
    battle.activate("r")
    assert ("overwatch" in battle.offered) == may


def labels(battle):
    return {str(option.label): option.id for option in battle.prompt.options}


def watched(mover, *watchers, terrain=()):
    battle = Battle(mover, red("spare", 2, 2), *watchers, black("idle", 46, 46), terrain=terrain)
    for watcher in watchers:
        battle.activate(watcher["name"])
        if battle.prompt:
            battle.roll(1)
        battle.act("overwatch")
    return battle


def fire_at(battle, walked):
    battle.choose("elsewhere")
    battle.choose(labels(battle)[f"{walked}″ into the move"])


def test_overwatch_fires_at_any_spot_that_the_player_picks():
    battle = watched(red("r", 10, 10), black("b", 30, 10))
    battle.order("r", "advance", 6)
    battle.move("r", 16, 10)
    battle.choose("elsewhere")
    assert list(labels(battle)) == [*(f"{n}″ into the move" for n in range(7)), "Hold fire"]
    battle.choose(labels(battle)["4″ into the move"])
    battle.roll(4)
    battle.roll(1)
    assert battle.game.pieces["r"].at.point == pytest.approx((14, 10))


def test_other_spots_are_offered_when_the_best_is_the_end_of_the_move():
    battle = watched(red("r", 10, 10), black("b", 30, 10), terrain=[box("ditch", "trench", 9, 9, 11, 11)])
    battle.overrule("b", "r", spotted=True)
    battle.order("r", "advance", 6)
    battle.move("r", 16, 10)
    assert list(labels(battle)) == [
        "Fire at the best spot",
        "Fire at first sight",
        "Fire at another spot",
        "Hold fire",
    ]


def test_the_spots_run_from_where_the_mover_is_first_in_the_open_to_where_it_is_last_seen():
    battle = dash_past_the_gap()
    battle.act("confirm")
    battle.choose("elsewhere")
    spots = [mark.points[0][0] for mark in battle.prompt.marks if mark.kind == "spot"]
    assert spots == [18, 19, 20, 21]


def two_watchers(mover, *dice, **keys):
    """The watcher who is asked first fires last."""
    battle = watched(mover, black("late", 13, 30, **keys), black("early", 15, 30, **keys))
    battle.order("r", "advance", *dice)
    battle.move("r", 16, 10)
    fire_at(battle, 5)
    fire_at(battle, 2)
    return battle


def test_watchers_fire_in_the_order_that_the_mover_reaches_their_spots():
    battle = two_watchers(red("r", 10, 10), 6)
    assert str(battle.prompt.text).startswith("early fires")
    battle.roll(1)
    assert str(battle.prompt.text).startswith("late fires")


def test_a_watcher_whose_target_fell_earlier_stays_on_overwatch():
    battle = two_watchers(red("r", 10, 10), 6)
    battle.roll(4)
    battle.roll(1)
    assert battle.prompt is None and battle.game.pieces["r"].at.x == pytest.approx(12)
    assert "overwatch" in battle.game.pieces["late"].status


def test_an_immobilised_vehicle_takes_the_later_volley_where_it_stopped():
    battle = two_watchers(red("r", 10, 10, profile="ferret", **HULL), weapons="rocket-launcher")
    for die in (4, 1, 2, 1):
        battle.roll(die)
    assert "late on overwatch interrupts r" in battle.told
    assert battle.game.place("r").x == pytest.approx(12)
    assert (battle.game.errand_for("r").start.x, battle.game.errand_for("r").to) == (
        16,
        battle.game.place("r"),
    )


def test_a_watcher_that_can_do_no_harm_is_not_announced():
    battle = watched(red("r", 10, 10, profile="ferret", **HULL), black("b", 30, 10))
    battle.order("r", "advance")
    battle.drag("r", 16, 10)
    assert "overwatch" not in battle.notices


def test_a_hidden_mover_is_looked_for_where_it_is_easiest_to_spot():
    terrain = [box("woods", "woods", 5, 5, 18, 15), box("heat", "clutter", 8, 8, 12, 12)]
    battle = watched(red("r", 10, 10), black("b", 30, 10), terrain=terrain)
    battle.order("r", "advance", 6)
    battle.move("r", 16, 10)
    assert "r on 4+" in str(battle.prompt.why)
    battle.roll(4)
    assert all(mark.points[0][0] > 12 for mark in battle.prompt.marks if mark.kind == "spot")


def test_a_flyer_that_evades_loses_its_overwatch():
    battle = Battle(red("r", 10, 10, weapons="rocket-launcher"), black("ship", 20, 10, profile="gunship"))
    battle.activate("ship")
    battle.act("overwatch")
    battle.order("r", "stand")
    battle.shoot("ship", (6,), (1,))
    assert battle.out("ship") == "evading" and "overwatch" not in battle.game.pieces["ship"].status


def test_a_team_mate_who_moves_after_confirm_is_measured_fired_at_and_logged():
    team = red("r1", 10, 10, team="A", weapons="none"), red("r2", 11.5, 10, team="A", weapons="none")
    hut = box("hut", "building", 0, 14, 14, 16, height=6)
    battle = Battle(*team, black("b", 14, 30), terrain=[hut])
    battle.activate("b")
    battle.act("overwatch")
    battle.order("r1", "advance", 3)
    battle.move("r1", 10, 12)
    assert str(battle.scene.headline) == "r2 may still move."
    battle.drag("r2", 20.5, 10)
    assert "r2 is 6″ over the 3″ allowed" in battle.notices
    battle.act("confirm")
    assert battle.prompt.text.id == "overwatch-fires"
    battle.choose("hold")
    assert "r2 moved 9″." in battle.told


def test_one_who_moves_again_after_confirm_has_only_what_is_left():
    battle = Battle(red("r", 10, 10), black("b", 20, 30))
    battle.order("r", "advance", 5)
    battle.move("r", 14, 10)
    battle.drag("r", 17, 10)
    assert "r is 2″ over the 1″ allowed" in battle.notices


def roll_high(battle):
    while battle.prompt and battle.prompt.dice:
        battle.roll(*battle.prompt.dice)


def test_the_best_spot_is_the_best_of_the_whole_move():
    meeting = sample("meeting").model_dump(mode="json")
    pieces = [each for each in meeting["pieces"] if each["name"] == "Imp" or each["team"] == "Delta"]
    battle = Battle(*pieces, terrain=meeting["terrain"], tables={"table": meeting["table"]})
    battle.activate("Delta 1")
    battle.act("overwatch")
    battle.activate("Imp")
    roll_high(battle)
    battle.act("order:advance")
    roll_high(battle)
    battle.drag("Imp", 21, 10.5)
    battle.act("confirm")
    roll_high(battle)
    best = battle.prompt.options[0]
    assert (best.id, best.odds[0].percent) == ("best", 25)
