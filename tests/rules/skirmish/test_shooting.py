"""Spotting, volleys, smoke and close calls."""

import pytest

from tableumpire.board.inputs.complaints import Complaint
from tests.rules.playing import survives_saving
from tests.rules.skirmish.battles import Battle, black, box, piece, red

WOODS = box("woods", "woods", 18, 5, 24, 15)
BLOCK = box("block", "building", 13, 5, 15, 15)


def test_a_unit_in_cover_is_hidden_until_a_roll_finds_it():
    battle = Battle(red("r1", 10, 10), red("r2", 10, 14), black("b", 20, 10), terrain=[WOODS])
    assert "hidden" in battle.badges("b") and "hidden" not in battle.badges("r1")
    battle.activate("r1")
    battle.roll(3)
    battle.act("order:advance")
    battle.roll(2)
    battle.move("r1", 11, 10)
    assert battle.prompt is None and "spotted nobody" in str(battle.scene.headline)
    battle.act("end")
    battle.activate("r2")
    battle.roll(4)
    assert battle.verdict("r1", "b").spotted


def test_a_team_rolls_once_with_its_best_sensor():
    team = red("r1", 10, 10, team="a", suit="work"), red("r2", 10, 12, team="a", suit="power-armour")
    battle = Battle(*team, black("b", 20, 10), terrain=[WOODS])
    battle.activate("r1")
    assert battle.prompt.dice == (6,) and "b on 3+" in str(battle.prompt.why)


def test_a_spotting_is_lost_with_the_line_of_sight():
    battle = Battle(
        red("r", 10, 20), black("b", 20, 10), terrain=[box("trench", "trench", 19, 9, 21, 11), BLOCK]
    )
    battle.drag("r", 16, 20)
    battle.activate("r")
    battle.roll(6)
    battle.act("order:bounce")
    battle.roll(6, 6)
    battle.move("r", 10, 10)
    battle.rest("b")
    assert "hidden" not in battle.badges("b")
    battle.activate("r")
    assert "hidden" in battle.badges("b")


def test_crossing_open_ground_into_cover_gives_a_unit_away():
    terrain = [BLOCK, box("woods", "woods", 14, 19, 24, 24)]
    battle = Battle(red("r", 5, 15), black("b", 17, 12), terrain=terrain)
    assert "hidden" in battle.badges("b")
    battle.order("b", "bounce", 6, 6)
    battle.roll(1)
    battle.move("b", 17, 21)
    assert "hidden" not in battle.badges("b")


def test_an_enemy_among_civilians_needs_a_positive_id():
    battle = Battle(
        red("r", 10, 10), black("b", 20, 10), piece("c", "civilians", 22, 10, training="civilian")
    )
    battle.activate("r")
    battle.roll(4)
    battle.act("order:stand")
    assert "r identifies b" in battle.told and list(battle.targets) == ["b"]


def test_a_secret_piece_is_looked_for_by_the_app_and_revealed_when_spotted():
    battle = Battle(
        red("r", 10, 10, profile="drone"), black("b", 20, 10, secret=True, status="fired"), terrain=[WOODS]
    )
    assert battle.game.pieces["b"].secret
    battle.activate("r")
    assert not battle.game.pieces["b"].secret and battle.game.errand_for("b").to.point == (20, 10)


@pytest.mark.parametrize(("suit", "shoots"), [("combat", False), ("power-armour", True)])
def test_any_bouncer_spots_over_a_building_but_only_power_armour_shoots(suit, shoots):
    battle = Battle(red("r", 10, 10, suit=suit), black("b", 30, 10), terrain=[BLOCK])
    battle.order("r", "bounce", 1, 1)
    battle.roll(6)
    assert "hidden" not in battle.badges("b") and bool(battle.targets) == shoots


def test_hits_are_spread_evenly_nearest_first_each_with_its_own_save():
    team = black("far", 22, 10, team="t"), black("near", 20, 10, team="t", suit="power-armour")
    battle = Battle(red("r", 10, 10, weapons="saw"), *team, black("beyond", 47.5, 10, team="t"))
    battle.order("r", "stand")
    battle.shoot("t", (4, 5, 6))
    assert str(battle.prompt.text) == "Roll 2 saves for near: 3+."
    battle.roll(3, 3)
    assert str(battle.prompt.text) == "Roll 1 save for far: 4+."
    battle.roll(3)
    assert [name for name in battle.game.pieces if battle.out(name)] == ["far"]


def test_a_stand_fires_and_falls_figure_by_figure():
    battle = Battle(red("r", 10, 10, figures=2), black("b", 20, 10, figures=3, suit="light-vac"))
    battle.order("r", "stand")
    battle.shoot("b", (6, 6, 1, 1))
    assert (battle.game.pieces["b"].figures, battle.out("b")) == (1, None)


def test_the_shot_may_come_before_the_move_and_only_once():
    battle = Battle(red("r", 10, 10), black("b", 20, 10))
    battle.order("r", "advance", 3)
    battle.shoot("b", (1,))
    assert battle.targets == {}
    battle.move("r", 12, 10)
    assert battle.game.states["sf-skirmish"].activation is None


def test_a_unit_that_has_moved_still_glows_and_the_log_tells_its_shot_plainly():
    battle = Battle(red("r", 10, 10, weapons="saw"), black("b", 20, 10))
    battle.order("r", "advance", 3)
    battle.move("r", 12, 10)
    assert "r" in battle.scene.active
    battle.shoot("b", (2, 5), (4,))
    assert (
        "r fires SAW at b: 1 hit (rolled 2, 5, needing 4+). b: saved (rolled 4, needing 4+)." in battle.told
    )


def test_a_figure_fires_its_best_weapon_unless_told_otherwise():
    battle = Battle(red("r", 10, 10, weapons="AR/UGL"), black("b", 20, 10))
    battle.order("r", "advance", 1)
    assert "UGL" in str(battle.targets["b"].why) and "shoot:UGL" not in battle.offered
    assert not battle.offered["shoot:rifle"].minor
    battle.act("shoot:rifle", target="b")
    assert "fires rifle" in str(battle.prompt.text)


def test_a_grenade_reaches_what_a_friend_can_see():
    battle = Battle(
        red("r", 10, 10, suit="power-armour"), red("eyes", 17, 30), black("b", 17, 10), terrain=[BLOCK]
    )
    battle.order("r", "stand")
    assert "grenades: 1 die on 5+" in str(battle.targets["b"].why)


def test_smoke_takes_the_shot_and_blocks_sight_to_the_end_of_the_next_turn():
    battle = Battle(red("r", 10, 10, suit="power-armour"), black("b", 30, 10))
    battle.order("r", "stand")
    battle.act("smoke", point=(16, 10))
    battle.rest("b", "r")
    assert battle.verdict("b", "r").sight == "blocked"
    battle.rest("b")
    assert (battle.game.turn, battle.verdict("b", "r").sight) == (3, "clear")


def test_smoke_beyond_its_range_is_questioned():
    battle = Battle(red("r", 10, 10, suit="power-armour"), black("b", 30, 10))
    battle.order("r", "stand")
    battle.act("smoke", point=(25, 10))
    battle.choose("no")
    assert not battle.game.scenario.terrain and "b" in battle.targets


def test_a_blast_hits_friends_too_after_a_warning():
    pieces = (
        red("bot", 10, 10, profile="missilebot"),
        red("friend", 20, 12.4),
        black("b", 20, 10),
        black("clear", 23, 10),
    )
    battle = Battle(*pieces)
    battle.order("bot", "stand")
    battle.shoot("b")
    assert "would also hit friend" in str(battle.prompt.text)
    battle.choose("yes")
    battle.roll(3)
    assert [name for name in battle.game.pieces if battle.out(name)] == ["friend", "b"]


@pytest.mark.parametrize(("answer", "fires"), [("yes", True), ("no", False)])
def test_the_players_settle_a_range_inside_the_measuring_error(answer, fires):
    battle = Battle(red("r", 10, 10, weapons="pistol"), black("b", 23, 10))
    battle.see("b", 23.02, 10, error=0.05)
    assert battle.verdict("r", "b").too_close
    battle.order("r", "stand")
    battle.shoot("b")
    assert str(battle.prompt.text).startswith("Too close to call")
    battle.choose(answer)
    assert bool(battle.prompt) == fires


def test_the_players_overrule_sight_spotting_cover_and_range():
    battle = Battle(red("r", 10, 10, weapons="pistol"), black("b", 30, 10), terrain=[BLOCK])
    battle.order("r", "stand")
    battle.overrule("r", "b", sight="partial", range=11)
    assert battle.targets == {}
    battle.overrule("r", "b", spotted=True)
    assert "in hard cover" in str(battle.targets["b"].why)
    battle.overrule("r", "b", cover="obscured")
    assert "saves on 3+ (obscured)" in str(battle.targets["b"].why)
    battle.overrule("r", "b", spotted=False)
    assert battle.targets == {}


def test_a_verdict_gives_standing_odds_for_a_weapon_that_cannot_fire_on_the_move():
    verdict = Battle(red("r", 10, 10, weapons="rocket-launcher"), black("b", 20, 10)).verdict("r", "b")
    assert [(str(each.label), each.fraction) for each in verdict.odds] == [
        ("A casualty, standing still", "1/2")
    ]


def test_a_figure_that_only_some_can_reach_does_not_leave_another_with_two_hits():
    firers = red("r1", 10, 10, team="a"), red("r2", 10, 12, team="a", weapons="pistol")
    battle = Battle(*firers, black("near", 22, 12, team="t"), black("far", 26, 12, team="t"))
    battle.order("r1", "advance", 1)
    battle.shoot("t", (6, 6))
    assert "In order: near, far." in str(battle.prompt.why)


def test_no_save_is_rolled_for_a_figure_that_has_already_fallen():
    firers = red("r1", 10, 10, team="a"), red("r2", 10, 12, team="a", weapons="ugl")
    battle = Battle(*firers, black("b", 20, 10, suit="work"), black("spare", 40, 40))
    battle.order("r1", "advance", 1)
    battle.shoot("b", (6,), (6,))
    assert battle.prompt is None and battle.out("b") == "casualty"


def test_an_order_to_shoot_shows_its_odds_and_comes_last_when_it_has_no_target():
    facing, screened = (Battle(red("r", 10, 10), black("b", 20, 10), terrain=each) for each in ([], [BLOCK]))
    for battle in (facing, screened):
        battle.activate("r")
    assert [(str(each.label), each.fraction) for each in facing.offered["order:stand"].odds] == [
        ("Harms b", "7/16")
    ]
    assert facing.offered["order:stand"].primary and not screened.offered["order:stand"].primary
    assert "no spotted target" in str(screened.offered["order:stand"].why)


def horde(rof, *stands, **target):
    """A team of stands of those sizes, about to fire."""
    team = [red(f"r{n}", 10, 10 + n, team="a", figures=size, weapons="hose") for n, size in enumerate(stands)]
    battle = Battle(*team, black("b", 20, 10, **target), tables={"weapons": {"hose": {"rof": rof, "ap": 1}}})
    battle.order("r0", "advance", 1)
    return battle


def test_the_players_roll_up_to_sixty_dice_and_the_app_any_more():
    sixty, more = horde(20, 3), horde(20, 4, suit="light-vac")
    sixty.shoot("b")
    more.shoot("b")
    assert len(sixty.prompt.dice) == 60
    assert "rolled 80 dice" in more.told and more.out("b") == "casualty"


def test_the_largest_volley_has_rounded_odds_and_is_played_and_saved():
    battle = horde(19, *[10] * 25, profile="vehicle")
    assert [each.fraction for each in battle.targets["b"].odds] == ["999999999999/1000000000000"] * 2
    battle.shoot("b")
    assert battle.out("b") == "wrecked" and survives_saving(battle.game)


def test_a_unit_with_too_many_dice_is_refused_with_the_cure():
    with pytest.raises(Complaint, match=r"5020 dice at once, and the limit is 5000\. Split the unit"):
        horde(19, *[10] * 25, 1)
