import pytest
from pytest import approx

from tableumpire.rules.engine.commands import Answer, Overrule
from tests.rules.stealth.tables import STEALTH, box, fight, post, raid, raider

STORE = box("the store", "building", 20, 26, 24, 30, objective=True)
BARN = box("the barn", "building", 4, 16, 16, 18)


def status(players, name):
    return players.game.pieces[name].out or " ".join(players.game.pieces[name].status)


def test_at_the_alarm_moves_on_the_table_stand_patrols_end_and_the_infiltrators_go_first():
    players = raid(post(10, 10), raider(33, 10), raider(40, 30, "Owl"), noises=[(40, 5)])
    players.drag("Owl", 44, 30)
    players.drag("Fox", 29, 10)
    players.act("confirm", "Fox")
    assert (players.game.pieces["Owl"].at.point, players.noises) == ((44, 30), [])
    assert [action.id for action in players.scene.actions if action.primary] == ["open-turn"]
    assert not players.scene.has_danger_map


@pytest.mark.parametrize(
    ("dice", "terrain", "result"),
    [
        ((6, 6), [], "casualty"),
        ((1, 6), [], "down"),
        ((3, 1), [], "hunkered"),
        ((3, 1), [box("a wall", "wall", 5, 10.6, 15, 10.9)], "pinned"),
        ((3, 1), [box("a trench", "trench", 5, 9, 15, 11)], "pinned"),
        ((3, 3), [], ""),
    ],
)
def test_what_a_shot_does(dice, terrain, result):
    players = fight(post(10, 10), post(40, 3, name="Far"), raider(10, 30), terrain=terrain)
    players.act("shoot", "Fox", target="Post")
    players.roll(*dice)
    assert status(players, "Post") == result


@pytest.mark.parametrize(("y", "fled"), [(10, False), (5, True)])
def test_one_who_bails_runs_6_for_home_and_may_leave_the_table(y, fled):
    players = fight(post(10, y), post(40, 3, name="Far"), raider(10, 30))
    players.act("shoot", "Fox", target="Post")
    players.roll(3, 6)
    assert status(players, "Post") == "fled" if fled else players.at("Post") == approx((10, 4))


def test_one_who_is_down_cannot_bail_and_the_shot_says_so():
    players = fight(post(10, 10), post(40, 3, name="Far"), raider(10, 30), raider(12, 30, "Owl"))
    for name, dice in (("Fox", (1, 3)), ("Owl", (3, 6))):
        players.act("shoot", name, target="Post")
        players.roll(*dice)
    assert (status(players, "Post"), players.at("Post")) == ("down", (10, 10))
    assert str(players.log[-1].text) == "Owl shoots at Post: kill 3, shock 6, no effect."


def test_a_stand_loses_its_figures_one_by_one():
    players = fight(post(10, 10, figures=2), raider(10, 30))
    players.act("shoot", "Fox", target="Post")
    players.roll(6, 2)
    assert (players.game.pieces["Post"].figures, players.game.outcome) == (1, None)


def test_the_turn_roll_says_who_may_do_what_and_only_warns():
    squad = [raider(10 + 3 * n, 30, name) for n, name in enumerate(["Fox", "Owl", "Ash"])]
    warnings = {}
    for opening in (1, 3, 6):
        players = fight(post(10, 10), *squad, opening=opening)
        for piece in squad:
            players.drag(piece["name"], piece["at"][0], 27)
        warnings[opening] = players.warnings.count("."), str(players.action("shoot", "Fox").why)
    assert warnings == {1: (0, "Fox may not shoot in a scurry."), 3: (1, ""), 6: (3, "")}


def test_a_dash_forbids_firing_and_makes_no_noise():
    players = fight(post(10, 10), raider(10, 30))
    players.drag("Fox", 18, 30)
    players.act("confirm", "Fox")
    players.roll(6)
    assert (str(players.action("shoot", "Fox").why), players.noises) == (
        "Fox may not both run and shoot in one turn.",
        [],
    )


def test_in_an_ordinary_turn_half_the_defenders_act():
    defenders = [post(10, 10), post(30, 10, name="Second"), post(44, 3, name="Third")]
    players = fight(*defenders, raider(10, 22), raider(26, 30, "Owl"), terrain=[BARN])
    players.act("end-turn")
    players.roll(4)
    shots = []
    while players.prompt:
        shots.append(str(players.prompt.text).split(" shoots at ")[0])
        players.roll(3, 3)
    assert len(set(shots)) == len(shots) == 2
    assert {errand.piece for errand in players.game.errands} <= set(shots)


def test_the_shaken_spend_an_activation_to_recover():
    players = fight(post(10, 10), raider(10, 30))
    players.act("shoot", "Fox", target="Post")
    players.roll(1, 3)
    players.act("end-turn")
    players.roll(6)
    assert (players.prompt, status(players, "Post")) == (None, "")
    players.act("open-turn")
    players.roll(3)
    players.act("end-turn")
    players.roll(6)
    players.roll(3, 1)
    players.act("open-turn")
    players.roll(3)
    assert "is hunkered" in str(players.action("shoot", "Fox").why)
    players.act("recover", "Fox")
    assert (status(players, "Fox"), "Fox" in players.scene.active) == ("", False)


def test_a_doubtful_line_of_fire_is_put_to_the_players_unless_they_have_ruled_on_it():
    players = fight(post(10, 10), raider(20, 14), terrain=[box("the barn", "building", 14, 10.01, 15, 20)])
    players.see("Fox", 20, 10.48, error=0.1)
    assert players.verdict().too_close
    before = players.game
    players.act("end-turn")
    players.roll(6)
    assert str(players.prompt.text) == "Too close to call: can Post see Fox?"
    players.game = before
    players.tell(Overrule(observer="Post", target="Fox", sight="blocked"))
    players.act("end-turn")
    players.roll(6)
    assert not players.prompt


def test_the_raid_can_be_won_after_the_alarm():
    players = fight(post(40, 3), raider(22, 30.6), terrain=[STORE])
    players.act("task", "Fox")
    players.roll(5)
    players.act("leave", "Fox")
    assert players.ending == "The infiltrators win: they blew up the store, and 1 of 1 got away."


def test_manual_combat_hands_over_to_plain_measuring():
    players = raid(post(10, 10), raider(33, 10), combat="manual")
    players.drag("Fox", 29, 10)
    players.act("end-turn")
    players.drag("Post", 13, 10)
    assert (players.game.ruleset, players.notices) == ("measure", "Post has moved 3″.")


def until_offered(players, action, piece):
    for _ in range(60):
        if players.prompt:
            players.tell(Answer(option=players.prompt.options[0].id) if players.prompt.options else Answer())
        elif players.action(action, piece):
            return players.act(action, piece)
        else:
            button = next(each for each in players.scene.actions if each.primary)
            players.act(button.id, button.piece)
    raise AssertionError(f"{action} was never offered")


def test_under_the_skirmish_rules_the_defenders_are_automatic_and_the_mission_decides():
    store = box("the store", "building", 10, 30, 34, 34.4, objective=True)
    players = raid(
        post(22, 3), raider(22, 35), terrain=[store], combat="sf-skirmish", aggression="aggressive"
    )
    players.act("alarm")
    assert STEALTH.handling(players.game, "Post") == "ruled"
    until_offered(players, "raid:task", "Fox")
    players.roll(1)
    until_offered(players, "raid:task", "Fox")
    players.roll(4)
    until_offered(players, "raid:leave", "Fox")
    assert players.game.turn > 2
    assert players.ending.startswith("The infiltrators win: they blew up the store")


def test_one_who_raises_the_alarm_on_his_way_out_takes_no_part_in_the_skirmish():
    players = raid(post(12, 35, facing=30), raider(22, 31), raider(40, 10, "Owl"), combat="sf-skirmish")
    players.act("leave", "Fox")
    players.choose("yes")
    while players.prompt:
        players.tell(Answer())
    assert (status(players, "Fox"), len(players.alarms)) == ("escaped", 1)
    assert players.scene.active == {"Owl"}


def test_nobody_is_still_sneaking_after_the_alarm():
    players = raid(post(10, 10), raider(40, 30))
    players.drag("Fox", 40, 30.8)
    players.act("confirm", "Fox")
    assert status(players, "Fox") == "sneaking"
    players.act("alarm")
    assert status(players, "Fox") == ""


def test_under_the_skirmish_rules_no_chit_is_drawn_once_the_last_raider_has_gone():
    players = raid(post(10, 10), raider(40, 0.6), combat="sf-skirmish")
    players.act("alarm")
    until_offered(players, "raid:leave", "Fox")
    assert [str(event.text) for event in players.log[-2:]] == ["Fox leaves the table.", players.ending]
