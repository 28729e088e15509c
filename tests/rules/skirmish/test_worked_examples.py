"""Worked examples E1 to E50, whose answers were computed apart from this code."""

from fractions import Fraction

import pytest

from tableumpire.rules.skirmish.fighting.chances import any_of, reaches, totals
from tableumpire.rules.skirmish.fighting.what_if import Position, WhatIf
from tableumpire.rules.skirmish.turn.events import SCATTER
from tests.rules.skirmish.battles import HULL, Battle, black, box, fractions, red


def exactly(written):
    return [Fraction(each) for each in written.split()]


def spot(observer, teams=1, bouncing=False, fired=False, clutter=False):
    odds = WhatIf().spot(observer, teams, bouncing=bouncing, fired=fired, clutter=clutter).odds
    return Fraction(odds[-1].fraction)


def save(target, ap=0, cover="none", face="front", **options):
    return fractions(WhatIf(options=options).save(target, ap, Position(cover=cover, face=face)).odds)["Saves"]


def shoot(firer, target, manner="slow", count=1, options=None, **position):
    answer = WhatIf(options=options).shoot(firer, target, count, manner, Position(**position))
    return fractions(answer.odds) | {"mean": Fraction(answer.mean)}


def casualty(*question, **more):
    return shoot(*question, **more)["At least one casualty"]


def fight(one, other, captures=(False, False), **options):
    return fractions(WhatIf(options=options).fight(one, other, captures).odds)


def test_e1_a_combat_suit_looks_for_a_quiet_team():
    assert spot("combat") == Fraction(1, 2)


def test_e2_a_light_suit_looks_for_a_bouncer():
    assert spot("light-vac", bouncing=True) == Fraction(1, 2)


def test_e3_clutter_hides_completely_from_a_light_suit():
    assert spot("light-vac", clutter=True) == 0


def test_e4_power_armour_looks_for_fire_from_clutter():
    assert spot("power-armour", fired=True, clutter=True) == Fraction(2, 3)


def test_e5_a_drone_cannot_miss_a_bouncer():
    assert spot("drone", bouncing=True) == 1


@pytest.mark.parametrize(
    ("order", "fires", "answer"), [("bounce", 0, "2/3"), ("low", 0, "1/2"), ("bounce", 1, "1")]
)
def test_e6_fast_power_armour_is_spotted_by_how_it_moved(order, fires, answer):
    battle = Battle(red("r", 10, 10, suit="power-armour"), black("b", 30, 10))
    battle.order("r", order, 1, 1)
    if fires:
        battle.shoot("b", (1, 1))
    assert battle.verdict("b", "r").reported["spot_chance"] == answer


def test_e7_three_teams_look_into_clutter():
    assert spot("combat", teams=3, clutter=True) == Fraction(91, 216)


def test_e8_cover_gives_a_light_suit_a_save():
    covers = ("none", "obscured", "hard", "trench")
    assert [save("light-vac", cover=each) for each in covers] == exactly("0 1/6 1/3 1/2")
    assert save("light-vac", cover="trench", cover_helps_unarmoured=False) == 0


def test_e9_a_natural_one_fails_in_a_trench():
    assert [save("combat", cover="trench", one_fails_saves=each) for each in (True, False)] == exactly(
        "5/6 1"
    )


def test_e10_ap_wears_power_armour_down():
    assert [save("power-armour", ap) for ap in range(6)] == exactly("2/3 1/2 1/3 1/6 0 0")


def test_e11_hard_cover_cancels_a_ugl():
    assert save("combat", 2, "hard") == Fraction(1, 2)


def test_e12_a_six_saves_a_figure_only_by_option():
    assert [save("work", 1, six_saves_figures=each) for each in (False, True)] == exactly("0 1/6")


def test_e13_a_missile_ignores_a_trench():
    hits = Fraction(1, 2)
    assert 1 - casualty("rocket-launcher", "power-armour", "stand", cover="trench") / hits == Fraction(1, 6)
    assert save("power-armour", 3, "trench") == Fraction(2, 3)


def test_e14_a_marine_fires_at_a_work_suit():
    assert casualty("marine, rifle", "work") == Fraction(5, 12)


def test_e15_four_marines_stand_and_shoot():
    odds = shoot("marine", "combat", "stand", 4, cover="obscured")
    per_die = casualty("marine", "combat", cover="obscured")
    assert [per_die, odds["At least one casualty"], odds["mean"]] == exactly("1/6 1288991/1679616 4/3")


def test_e16_a_pirate_saw_stands():
    odds = shoot("pirate, saw", "combat", "stand")
    assert [p for label, p in odds.items() if "failed" in label] == exactly("125/216 25/72 5/72 1/216")


def test_e17_half_rof_rounds_by_option():
    odds = [casualty("power-armour", "combat", "fast", options={"half_rof": each}) for each in ("up", "down")]
    assert odds == exactly("5/9 1/3")


def test_e18_an_hsw_against_power_armour_in_hard_cover():
    odds = shoot("hsw", "power-armour", cover="hard")
    assert [odds["At least one casualty"], odds["mean"]] == exactly("31031/46656 1")


def test_e19_a_civilian_pistol_against_power_armour():
    assert casualty("civilian, pistol", "power-armour") == Fraction(1, 18)


def test_e20_a_sniper_against_a_light_suit_in_hard_cover():
    assert casualty("sniper", "light-vac", cover="hard") == Fraction(4, 9)


def test_e21_a_ugl_heeds_cover_and_a_grenade_does_not():
    odds = [
        casualty(arm, "combat", range=7, cover=cover)
        for arm in ("ugl", "power-armour, grenades")
        for cover in ("none", "trench")
    ]
    assert odds == exactly("5/12 1/6 1/6 1/6")


def test_e22_a_gunbot_gains_nothing_by_standing():
    assert casualty("gunbot", "combat", "stand") == Fraction(604, 729)


@pytest.mark.parametrize(
    ("vehicle", "face", "ap", "answers"),
    [
        pytest.param("paladin", "front", 5, "5/6 1 1/3 4651/7776", id="e23"),
        pytest.param("paladin", "side", 5, "1/2 2/3 2/3 91/216", id="e24"),
        pytest.param("imp", "front", 3, "5/6 1 1/3 4651/7776", id="e25"),
        pytest.param("imp", "side", 3, "1/2 2/3 2/3 91/216", id="e26"),
        pytest.param("imp", "side", 5, "1/6 1/3 1 1/6", id="e27"),
        pytest.param("paladin", "front", 1, "1 1 1/6 8124571/10077696", id="e28"),
    ],
)
def test_armour_saves_under_each_reading(vehicle, face, ap, answers):
    readings = ("faces", "under", "literal", "pool")
    assert [save(vehicle, ap, face=face, armour_save=each) for each in readings] == exactly(answers)


def test_e29_a_shoulder_missile_at_the_side_of_an_imp():
    odds = shoot("rocket-launcher", "imp", "stand", face="side")
    assert [odds["Any damage"], odds["Disabled"] + odds["Destroyed"], odds["Destroyed"]] == exactly(
        "1/4 1/12 1/24"
    )


def test_e30_a_paladin_duel():
    duels = [shoot("paladin", "paladin", manner) for manner in ("slow", "stand")]
    assert [odds["Disabled"] + odds["Destroyed"] for odds in duels] == exactly("1/27 53/729")


def test_e31_a_pop_up_railgun_at_the_side_of_a_paladin():
    odds = shoot("gunship, heavy-railgun", "paladin", "pop-up", face="side")
    assert [odds["Any damage"], odds["Destroyed"]] == exactly("1/4 1/24")


def test_e32_a_ferret_harms_only_the_side_of_an_imp():
    assert [shoot("ferret", "imp", face=each)["Any damage"] for each in ("side", "front")] == exactly(
        "217/729 0"
    )


@pytest.mark.parametrize(
    ("gap", "answers"),
    [
        pytest.param(10, "1/2 1/4 1/6 1/18 1/36", id="e33"),
        pytest.param(12, "2/3 1/6 1/9 1/27 1/54", id="e34"),
        pytest.param(18, "2/3 1/6 1/9 1/27 1/54", id="e35"),
        pytest.param(19, "5/6 1/12 1/18 1/54 1/108", id="e36"),
    ],
)
def test_a_shoulder_missile_at_a_gunship(gap, answers):
    odds = shoot("rocket-launcher", "gunship", "stand", range=gap)
    assert [odds[each] for each in ("Missed", "Evades", "Saved", "Withdraws", "Crashes")] == exactly(answers)


@pytest.mark.parametrize(
    ("one", "other", "options", "answers"),
    [
        pytest.param("marine", "pirate", {}, "3/10 1/5 1/5 3/10", id="e37"),
        pytest.param("marine", "pirate", {"ties": "stand"}, "1/4 1/6 1/6 1/4", id="e38"),
        pytest.param("marine", "civilian", {}, "15/31 6/31 4/31 6/31", id="e39"),
        pytest.param("marine", "civilian", {"lowest_score": 1}, "7/15 1/5 2/15 1/5", id="e40"),
        pytest.param("power armour", "marine", {}, "25/54 7/27 1/9 1/6", id="e41"),
        pytest.param("power armour", "civilian", {}, "7/11 2/11 4/55 6/55", id="e42"),
    ],
)
def test_hand_to_hand(one, other, options, answers):
    odds = {label.lower(): each for label, each in fight(one, other, **options).items()}
    assert [
        odds[each] for each in (f"{other} dies", f"{other} flees", f"{one} flees", f"{one} dies")
    ] == exactly(answers)
    assert sum(odds.values()) == 1


def test_e43_a_marine_takes_a_civilian_alive():
    fights = [fight("marine", "civilian", (True, False), capture_overrides=each) for each in (False, True)]
    assert [odds["Civilian is captured"] for odds in fights] == exactly("6/31 21/31")


def test_e44_the_cup_holds_a_chit_for_each_unit_and_the_event():
    pieces = [red(f"r{n}", 5 + 5 * n, 5) for n in range(3)] + [
        black(f"b{n}", 5 + 5 * n, 40) for n in range(2)
    ]
    offered = Battle(*pieces, events=True).offered
    odds = [Fraction(offered[chit].odds[0].fraction) for chit in ("chit:red", "chit:black", "chit:")]
    assert odds == exactly("1/2 1/3 1/6")


def after_event(rolled):
    battle = Battle(red("r", 5, 5), red("imp", 12, 5, profile="imp", **HULL), black("b", 5, 40), events=True)
    battle.order("imp", "fast", 1)
    battle.move("imp", 14, 5)
    battle.event("r", rolled)
    return battle


def test_e45_two_events_in_six_stop_a_move_and_one_is_a_meteor():
    battles = [after_event(rolled) for rolled in range(1, 7)]
    stopped = sum(not each.prompt and "order:advance" not in each.offered for each in battles)
    meteors = sum(bool(each.prompt) and "meteor" in str(each.prompt.text) for each in battles)
    assert [Fraction(stopped, 6), any_of((Fraction(meteors, 6), 6))] == exactly("1/3 31031/46656")


def test_e46_one_event_in_twelve_bogs_a_vehicle():
    prompts = [battle.prompt for rolled in range(1, 7) if (battle := after_event(rolled)).prompt]
    assert sum(fractions(prompt.odds).get("Stuck", 0) for prompt in prompts) / 6 == Fraction(1, 12)


def test_e47_how_far_a_meteor_scatters():
    assert [totals(SCATTER)[14], 1 - reaches(SCATTER, 11), reaches(SCATTER, 19)] == exactly(
        "73/648 103/648 7/72"
    )


def test_e48_a_meteor_never_reaches_the_very_centre():
    assert reaches(SCATTER, 4) == 1


def test_e49_casualties_under_the_meteor_and_by_the_cargo():
    assert 1 - save("power-armour", 5) == 1
    battle = Battle(
        red("r", 5, 5), black("b", 5, 40), terrain=[box("shed", "building", 7, 4, 9, 6)], events=True
    )
    battle.event("r", 5)
    assert 1 - fractions(battle.prompt.odds)["It saves"] == Fraction(2, 3)


def test_e50_covering_ten_inches_in_one_fast_move():
    movers = ("light-vac", "power-armour", "imp", "paladin")
    odds = [fractions(WhatIf().move(each, fast=True).odds).get("10″ or more", 0) for each in movers]
    assert odds == exactly("1/6 11/12 0 1/2")
