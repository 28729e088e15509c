import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.rules.scenarios.scenario_file import parse_scenario, scenario_toml
from tableumpire.rules.stealth import mission
from tests.rules.playing import survives_saving
from tests.rules.stealth.tables import BASES, box, deploying, fight, post, raid, raider, scenario

# The raiders' own edge is y = 36. The sentry looks off the table.
AWAY = post(46, 2, facing=270)
HUT = box("the hut", "building", 2, 28, 6, 31, objective=True)
DOOR = (3, 31.6)
CAPTIVE = {"name": "Owl", "side": "infiltrators", "role": "captive"}
STEAL = {"kind": "steal", "prize": "the code book"}
ROLLED = {"difficulty": "hard", "seed": 1, "games": 40, "won": 11}


def do_task(players, name="Fox", die=6):
    players.act("task", name)
    players.roll(die)
    players.tidy()


def leave(players, *names):
    for name in names:
        players.act("leave", name)
        players.tidy()


def test_a_raider_who_stops_just_short_of_the_objective_is_told_so():
    players = raid(raider(3, 35), AWAY, terrain=[HUT])
    players.drag("Fox", 3, 32)
    assert "Fox is 0.51″ short of touching the hut." in players.notices
    players.drag("Fox", *DOOR)
    assert "short of" not in players.notices and players.action("task", "Fox")


def test_the_captive_comes_on_beside_his_rescuer_and_must_get_away():
    players = raid(raider(*DOOR), CAPTIVE, AWAY, terrain=[HUT])
    assert players.game.on_table("infiltrators") == ["Fox"]
    assert str(players.scene.headline).startswith("Fox can free Owl.")
    do_task(players, die=3)
    assert players.game.pieces["Owl"].out == "captive"
    players.end_turn()
    players.act("task", "Fox")
    players.roll(4)
    assert [errand.piece for errand in players.game.errands] == ["Owl"]
    assert BASES < players.game.place("Owl").gap(players.game.place("Fox")) < 1.5
    assert not players.game.board.features_at(*players.at("Owl"))
    assert mission.vip_of(players.game) == "Owl"
    leave(players, "Fox", "Owl")
    assert players.ending == (
        "The infiltrators win: they freed the captive, and 2 of 2 got away, with no alarm raised."
    )


def test_a_rescue_fails_if_the_captive_is_left_or_lost():
    left = raid(raider(*DOOR), CAPTIVE, AWAY, terrain=[HUT])
    leave(left, "Fox")
    assert left.ending == "The defenders win: the raid is beaten off, and the captive is still held."
    lost = raid(raider(*DOOR), CAPTIVE, AWAY, terrain=[HUT])
    do_task(lost)
    lost.act("table:remove", "Owl")
    assert lost.ending == "The defenders win: Owl is lost."


def test_the_prize_leaves_only_by_the_raiders_own_edge():
    players = raid(raider(1, 20), AWAY, mission={**STEAL, "at": [2, 20]})
    do_task(players)
    assert players.action("leave", "Fox") is None
    assert "get fox and the code book off the table by the far edge" in str(players.scene.headline).lower()
    assert mission.goal_of(players.game, "Fox").at == (1, 36)
    for y in (26, 32):
        players.drag("Fox", 1, y)
        players.end_turn()
    leave(players, "Fox")
    assert players.ending.startswith("The infiltrators win: they stole the code book")


def test_a_dropped_prize_is_picked_up_with_no_roll():
    players = raid(raider(*DOOR), raider(8, 33, "Hare"), AWAY, terrain=[HUT], mission=STEAL)
    do_task(players)
    players.act("table:remove", "Fox")
    assert survives_saving(players.game)
    goal = mission.goal_of(players.game, "Hare")
    assert (goal.deed, goal.shape.centroid.coords[0]) == ("task", pytest.approx(DOOR))
    players.drag("Hare", 4, 32)
    players.act("task", "Hare")
    assert mission.vip_of(players.game) == "Hare"
    players.end_turn()
    leave(players, "Hare")
    assert players.game.outcome.winner == "infiltrators"


def test_a_theft_fails_if_the_others_get_away_without_the_prize():
    players = raid(raider(*DOOR), raider(8, 33, "Hare"), AWAY, terrain=[HUT], mission=STEAL)
    do_task(players)
    players.act("table:remove", "Fox")
    leave(players, "Hare")
    assert players.ending == "The defenders win: the raid is beaten off, and they have kept the code book."


def test_the_officer_is_silenced_and_then_the_raiders_get_away():
    players = raid(raider(10, 32 + BASES), post(10, 32, 270, "Major", role="officer"), AWAY, terrain=[HUT])
    goal = mission.goal_of(players.game, "Fox")
    assert (goal.deed, goal.at, mission.objectives(players.game)) == ("kill", (10, 32), [])
    assert [ward.piece for ward in mission.wards(players.game)] == ["Major"]
    assert not players.action("leave", "Fox").primary
    players.act(goal.action, "Fox")
    players.roll(6)
    players.tidy()
    assert players.action("leave", "Fox").primary
    leave(players, "Fox")
    assert players.ending.startswith("The infiltrators win: they silenced the officer")


def test_an_officer_who_bails_off_the_table_has_escaped_though_no_defender_is_left():
    players = fight(raider(10, 20), post(10, 2, 90, "Major", role="officer"))
    players.act("shoot", "Fox", target="Major")
    players.roll(3, 6)
    assert players.ending == "The defenders win: their officer has escaped."


def test_a_secret_officer_is_not_named_or_ringed_for_the_players():
    players = raid(raider(*DOOR), post(4, 20, 270, "Major", role="officer", secret=True), AWAY, terrain=[HUT])
    assert players.game.pieces["Major"].secret
    assert "Major" not in " ".join([str(players.scene.headline), *(str(each.text) for each in players.log)])
    assert [mark.piece for mark in players.scene.marks if mark.label == "officer"] == ["Major"]


@pytest.mark.parametrize(("second", "winner"), [((9, 3), "infiltrators"), ((3, 20), "defenders")])
def test_enough_must_slip_through(second, winner):
    players = raid(raider(5, 3), raider(*second, "Hare"), AWAY, mission={"need": 2})
    assert "get 2 figures off the table by the near edge" in str(players.scene.headline).lower()
    leave(players, "Fox", "Hare")
    assert players.game.outcome.winner == winner


def test_a_rolled_raid_guides_each_miniature_and_die_and_old_dice_move_no_point():
    spare = {"name": "Spare", "side": "defenders", "role": "spare"}
    rover = {**post(24, 6, name="Rover"), "sentry": "patrol", "route": [1, 2, 3]}
    players = deploying(raider(*DOOR), rover, spare, mission={"briefing": "One.\nTwo.", "rolled": ROLLED})
    assert [errand.piece for errand in players.game.errands] == ["Fox", "Rover"]
    players.see("Fox", 20, 20)
    players.lay(("red", 1, 30, 30), ("red", 2, 9.3, 24), ("red", 3, 5, 5))
    assert (players.at("Fox"), players.points[1], players.action("number")) == (DOOR, (24, 4), None)
    assert players.notices == (
        "One. Two. Lay red dice on the patrol points: 1 at 24″ across, 4″ up; 3 at 39″ across, 24″ up. Keep "
        "Spare off the table. Hard: as it was rolled, the automatic raiders won 11 of 40 trial games."
    )
    assert ((30, 30), (24, 4)) in [mark.points for mark in players.scene.marks if mark.kind == "arrow"]
    players.see("Fox", *DOOR)
    assert [errand.piece for errand in players.game.errands] == ["Rover"]
    players.act("start")
    assert (players.game.outcome, players.questions) == (None, [])


def test_a_mission_is_written_and_read_back():
    written = scenario(
        raider(*DOOR), CAPTIVE, AWAY, mission={"kind": "Rescue", "at": [9, 9], "rolled": ROLLED}
    )
    assert parse_scenario(scenario_toml(written), "raid.toml") == written


@pytest.mark.parametrize(
    ("pieces", "keys", "complaint"),
    [
        ([], {"kind": "steal"}, "needs a place"),
        ([], {"kind": "silence"}, 'role = "officer"'),
        ([], {"kind": "heist"}, "sabotage"),
        ([], {"at": [60, 3]}, "off the 48 by 36 table"),
        ([], {"need": 2}, "2 cannot get through when 1 set out"),
        ([raider(5, 5, "Hare", role="officer")], {}, "is one of the defenders"),
        ([CAPTIVE], {"kind": "sabotage", "at": [3, 3]}, 'only a "rescue" mission'),
        ([CAPTIVE, {**CAPTIVE, "name": "Wren"}], {"at": [3, 3]}, '"Owl" is the captive already'),
    ],
)
def test_a_mission_that_cannot_be_played_is_refused(pieces, keys, complaint):
    with pytest.raises(BadInput, match=complaint):
        scenario(raider(*DOOR), AWAY, *pieces, mission=keys)
