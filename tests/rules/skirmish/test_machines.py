"""Vehicles, their passengers, and flyers."""

import pytest
import shapely

from tableumpire.board.ranges import range_between
from tests.rules.skirmish.battles import HULL, Battle, black, box, red

ROCKET = red("r", 10, 10, weapons="rocket-launcher")


def imp_takes(effect):
    """A rocket in the side of an Imp with a marine aboard."""
    imp = black("imp", 20, 10, profile="imp", facing=90, **HULL)
    battle = Battle(ROCKET, imp, black("rider", 30, 30), black("spare", 23, 10), start=False)
    battle.act("start-aboard", "rider", target="imp")
    battle.act("start")
    battle.order("r", "stand")
    battle.shoot("imp", (4,), (3,), (effect,))
    return battle


@pytest.mark.parametrize(("effect", "moves"), [(1, {"order:advance"}), (2, set())])
def test_a_mobility_hit_takes_away_moves(effect, moves):
    battle = imp_takes(effect)
    battle.activate("imp")
    assert {"order:advance", "order:fast"} & set(battle.offered) == moves


@pytest.mark.parametrize(("effect", "numbers"), [(3, ["3+", "4+"]), (4, ["3+"])])
def test_a_weapon_hit_spoils_or_silences_one_weapon(effect, numbers):
    battle = imp_takes(effect)
    battle.order("imp", "advance", 1)
    assert sorted(part[-2:] for part in str(battle.targets["r"].why).split("; ") if ": " in part) == numbers


def test_passengers_bail_out_beside_a_wreck_that_is_hard_cover():
    battle = imp_takes(5)
    assert battle.out("imp") == "wrecked" and battle.game.errand_for("imp") is None
    assert 2.5 < battle.game.place("rider").gap(battle.game.pieces["imp"].at) < 5
    assert battle.verdict("r", "spare").cover == "hard"


def test_passengers_die_with_the_crew():
    assert imp_takes(6).out("rider") == "casualty"


def test_a_vehicle_brought_back_takes_its_wreck_away():
    battle = imp_takes(6)
    battle.act("table:return", "imp")
    assert battle.game.scenario.terrain == () and battle.game.place("imp").z == 0


def test_rifles_cannot_harm_a_vehicle():
    battle = Battle(red("r", 10, 10), black("imp", 20, 10, profile="imp", **HULL))
    battle.order("r", "stand")
    assert "no target in range that it can harm" in str(battle.scene.headline)


def test_a_pool_save_rolls_a_die_for_each_point_of_armour_left():
    battle = Battle(ROCKET, black("imp", 20, 10, profile="imp", **HULL), armour_save="pool")
    battle.order("r", "stand")
    battle.shoot("imp", (4,))
    assert len(battle.prompt.dice) == 3
    battle.roll(1, 6, 1)
    assert not battle.game.states["sf-skirmish"].damage and battle.prompt is None


def riders(count):
    team = [red(f"r{n}", 13 + 2 * n, 10, team="alpha") for n in range(count)]
    return Battle(*team, red("imp", 10, 10, profile="imp", facing=90, **HULL), black("b", 30, 30))


def test_a_team_shoots_boards_rides_and_gets_out_elsewhere():
    battle = riders(2)
    battle.order("r0", "board", target="imp")
    battle.shoot("b", (1, 1))
    assert battle.out("r0") == "embarked" and "carrying 2" in battle.badges("imp")
    battle.order("imp", "fast", 6)
    battle.move("imp", 10, 18)
    battle.rest("b")
    battle.order("r0", "dismount")
    gaps = [range_between(battle.game.standing(name), battle.game.standing("imp")) for name in ("r0", "r1")]
    assert all(0.5 < gap < 2.5 for gap in gaps) and "b" in battle.targets


def test_a_team_too_large_cannot_board():
    battle = riders(5)
    battle.activate("r0")
    assert "order:board" not in battle.offered


def gunship_takes(*rolls, **options):
    ship = black("ship", 20, 10, profile="gunship", facing=90, elevation=2)
    battle = Battle(ROCKET, ship, black("below", 20, 36, suit="light-vac"), black("spare", 40, 40), **options)
    battle.order("r", "stand")
    battle.shoot("ship", *[(each,) for each in rolls])
    return battle


def test_an_evading_flyer_misses_the_next_turn_and_comes_back_at_its_edge():
    battle = gunship_takes(4, 3)
    battle.rest("below", "spare", "r", "below")
    assert (battle.game.turn, battle.out("ship")) == (2, "evading")
    battle.rest("spare")
    assert battle.game.turn == 3 and battle.game.place("ship").point == pytest.approx((20, 0.5))


def test_a_side_whose_only_flyer_is_evading_has_not_lost():
    battle = Battle(ROCKET, black("ship", 20, 10, profile="gunship"))
    battle.order("r", "stand")
    battle.shoot("ship", (6,), (1,))
    assert (battle.game.outcome, battle.game.turn) == (None, 2)


def test_a_damaged_flyer_withdraws():
    assert gunship_takes(4, 4, 1, 4).out("ship") == "withdrawn"


@pytest.mark.parametrize(("explodes", "below"), [(True, "casualty"), (False, None)])
def test_a_crash_falls_a_full_move_ahead_and_is_called_a_reconstruction(explodes, below):
    battle = gunship_takes(4, 4, 1, 5, crash_damage=explodes)
    assert (battle.out("ship"), battle.out("below")) == ("crashed", below)
    assert ("reconstruction" in battle.told) == explodes


def test_a_pop_up_fires_over_cover_at_minus_one_and_only_overwatch_answers():
    tower = box("tower", "building", 12, 5, 14, 15, height=6)
    battle = Battle(
        red("ship", 10, 10, profile="gunship"), black("b", 30, 10, weapons="hsw"), terrain=[tower]
    )
    battle.activate("b")
    battle.act("overwatch")
    battle.order("ship", "pop-up")
    battle.choose("best")
    battle.roll(1, 1, 1, 1, 1, 1)
    assert "heavy railgun: 1 die on 4+; missile pods: 1 die on 4+" in str(battle.targets["b"].why)
    battle.act("end")
    battle.order("b", "stand")
    assert battle.targets == {}


def test_a_team_may_get_out_anywhere_near_its_vehicle_and_stays_out():
    battle = riders(1)
    battle.order("r0", "board", target="imp")
    battle.act("end")
    battle.rest("imp", "b")
    battle.order("r0", "dismount")
    assert "alpha may stand anywhere within 2″ of imp" in battle.notices
    battle.drag("r0", 16, 10)
    assert "r0 should get out within 2″ of imp" in battle.notices
    battle.drag("r0", 10, 14)
    assert str(battle.offered["confirm"].label) == "Confirm the move"
    battle.act("confirm")
    battle.act("end")
    assert battle.game.place("r0").point == (10, 14)


def test_the_wedge_that_is_drawn_is_the_front_that_is_struck():
    battle = Battle(ROCKET, black("imp", 20, 10, profile="imp", facing=140, **HULL))
    battle.order("r", "stand")
    (wedge,) = (shapely.Polygon(mark.points) for mark in battle.scene.marks)
    assert "front armour" in str(battle.targets["imp"].why) and wedge.contains(shapely.Point(17, 10))
    assert not wedge.contains(shapely.Point(17, 9.5))


def test_overwatch_is_shown_where_the_passengers_get_out():
    battle = riders(2)
    battle.order("r0", "board", target="imp")
    battle.act("end")
    battle.rest("imp")
    battle.activate("b")
    battle.act("overwatch")
    battle.order("r0", "dismount")
    assert [mark.piece for mark in battle.prompt.marks if mark.kind == "ghost"] == ["r0", "r1"]
