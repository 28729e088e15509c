"""A side that the app plays. It is black in all of these."""

import math
from random import Random

import pytest

from tableumpire.board.inputs.complaints import Complaint
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.paths import length_of
from tableumpire.rules.engine.commands import Answer
from tableumpire.rules.engine.headless import play_game, play_out
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.rules.skirmish import unattended
from tableumpire.rules.skirmish.battle import battle_of
from tests.rules.skirmish.battles import HULL, Battle, black, box, red, scenario
from tests.rules.skirmish.test_random_games import random_scenario

CLIFF = box("the cliff", "building", 0, 36, 48, 40, height=9)
FAR_AWAY = red("r", 4, 46, weapons=["none"])


def mast(x, y):
    return {"objectives": [{"name": "the mast", "at": [x, y]}]}


class Solo(Battle):
    def __init__(self, *pieces, **more):
        super().__init__(*pieces, automatic="black", **more)

    @property
    def reasons(self):
        return [str(event.text) for event in self.log if event.kind == "reason"]

    def settle(self):
        while self.prompt:
            self.tell(Answer(option=self.prompt.options[0].id) if self.prompt.options else Answer())

    def play(self):
        """One of black's activations."""
        if "chit:black" in self.offered:
            self.act("chit:black")
        while True:
            self.act("play")
            self.settle()
            if not battle_of(self.game).activation:
                return

    def play_turns(self, count, until=lambda: False):
        """Red does nothing."""
        last = self.game.turn + count
        while self.game.turn < last and not self.game.outcome and not until():
            if self.offered.keys() & {"chit:black", "play"}:
                self.play()
            else:
                self.activate(
                    next(n for n in self.game.on_table("red") if n not in battle_of(self.game).acted)
                )
                self.settle()
                self.act("end")
                self.settle()

    def at(self, name):
        return self.game.place(name).point


@pytest.mark.parametrize("storeys", [1, 2])
def test_a_team_climbs_after_an_enemy_who_has_ducked_out_of_sight_upstairs(storeys):
    room = [[20.25, 14.25], [27.75, 14.25], [27.75, 19.75], [20.25, 19.75]]
    top = 2.5 * storeys
    holes = [
        {"at": [22, 14.1], "width": 1.5, "top": 1.8},
        {"at": [26, 14.1], "width": 1, "bottom": top, "top": 9},
    ]
    terrain = [box("the house", "wall", 20, 14, 28, 20, height=9, holes=[room], openings=holes)]
    terrain += [
        {"name": f"floor {n + 1}", "kind": "floor", "height": 2.5 * n + 2.5, "outline": room}
        for n in range(storeys)
    ]
    team = [black(f"b{n}", 23 + 2 * n, 5, team="Squad") for n in range(2)]
    battle = Solo(red("r", 26, 14.9, z=top, weapons=["none"], figures=9), *team, terrain=terrain)
    battle.overrule("b0", "r", spotted=True)
    battle.activate("r")
    battle.settle()
    battle.act("order:advance")
    battle.roll(6)
    battle.drag("r", 22.5, 18.8)
    while battle_of(battle.game).activation:
        battle.act(next(key for key, action in battle.offered.items() if action.primary))
        battle.settle()
    battle.play_turns(14, until=lambda: "fires" in battle.told)
    assert f"Squad climbs onto floor {storeys}, after r." in battle.reasons and "fires" in battle.told
    assert not [event for event in battle.log if event.kind == "warning"]


def test_it_shoots_at_the_best_odds_and_not_the_nearest():
    trench = box("the trench", "trench", 14, 8, 17, 12)
    battle = Solo(red("near", 15, 10), red("far", 10, 30), black("b", 10, 10, suit="work"), terrain=[trench])
    battle.overrule("b", "near", spotted=True)
    battle.play()
    assert "b picks far: of its 2 targets" in battle.told and "b fires rifle at far" in battle.told


def test_it_goes_round_an_obstacle_to_an_objective_and_holds_it_on_overwatch():
    pit = box("the pit", "impassable", 5, 12, 16, 14)
    car = black("car", 10, 8, profile="ferret", base_mm=[40, 60])
    battle = Solo(FAR_AWAY, car, terrain=[CLIFF, pit], tables=mast(10, 24))
    battle.play()
    errand = battle.game.errand_for("car")
    assert len(errand.path) > 2 and length_of(errand.path) <= 12.25 and errand.to == battle.game.place("car")
    assert str(errand.why).startswith("car makes for the mast")
    battle.play_turns(3)
    assert "Black holds the mast" in battle.told and "overwatch" in battle.game.pieces["car"].status
    assert battle.reasons[-1] == "car holds the mast: it has no target, and waits for one to show."
    assert not [event for event in battle.log if event.kind == "warning"]


def test_a_vehicle_crosses_a_wall_that_it_cannot_go_round():
    wall = box("the wall", "wall", 0, 14, 48, 14.4)
    car = black("car", 10, 8, profile="ferret", base_mm=[40, 60], facing=90)
    battle = Solo(FAR_AWAY, car, terrain=[CLIFF, wall], tables=mast(10, 24))
    battle.play_turns(4)
    assert "car crosses an obstacle" in battle.told and "Black holds the mast" in battle.told
    assert not [event for event in battle.log if event.kind == "warning"]


def test_a_figure_bounces_up_to_an_objective_on_a_wide_roof():
    hall = box("the hall", "building", 4, 12, 18, 26, height=2)
    battle = Solo(FAR_AWAY, black("b", 10, 8, weapons=["pistol"]), terrain=[CLIFF, hall], tables=mast(11, 19))
    battle.play_turns(3)
    assert battle.game.place("b").z == 2 and "Black holds the mast" in battle.told
    assert not [event for event in battle.log if event.kind == "warning"]


def test_units_share_out_the_objectives():
    objectives = [{"name": "west", "at": [10, 16]}, {"name": "east", "at": [26, 16]}]
    pieces = black("a", 12, 10), black("b", 16, 10)
    battle = Solo(FAR_AWAY, *pieces, terrain=[CLIFF], tables={"objectives": objectives})
    battle.play_turns(4)
    assert "Black holds west" in battle.told and "Black holds east" in battle.told


def test_under_fire_a_team_takes_cover_together():
    team = [black(f"b{n}", 10 + 2 * n, 10, team="B") for n in range(3)]
    gunner = red("r", 12, 34, suit="power-armour", weapons=["saw"], figures=3)
    battle = Solo(gunner, *team, terrain=[box("the trench", "trench", 6, 10.6, 18, 13)])
    battle.play()
    assert all(battle.game.board.features_at(*battle.at(each["name"])) for each in team)
    assert "in the cover of the trench" in " ".join(battle.reasons) and "should be within" not in battle.told


@pytest.mark.parametrize(("suit", "charges"), [("heavy-work", True), ("light-vac", False)])
def test_it_charges_only_with_the_better_of_the_fight(suit, charges):
    battle = Solo(red("r", 12.5, 10), black("b", 10, 10, suit=suit, training="civilian"))
    battle.play()
    assert ("b charges r" in battle.told, "Hand to hand" in battle.told) == (charges, charges)


def test_in_a_fight_the_player_rolls_only_his_own_die():
    battle = Solo(red("r", 14, 10), black("b", 10, 10))
    battle.order("r", "advance", 6)
    battle.move("r", 11.1, 10)
    battle.choose("nobody")
    assert (str(battle.prompt.text), battle.prompt.dice) == ("Roll d6 for r.", (6,))
    battle.roll(6)
    so_far = battle.game.question.so_far if battle.prompt else battle.log
    assert any("r scores 6" in str(event.text) for event in so_far)


def test_a_team_rides_to_a_far_objective_and_gets_out_there():
    team = [black(f"b{n}", 4, 8 + 2 * n, team="B") for n in range(2)]
    truck = black("truck", 7, 9, profile="lorry", **HULL)
    tables = {"profiles": {"lorry": {"move": 8, "fast": 14, "carries": 4}}, **mast(40, 20)}
    battle = Solo(FAR_AWAY, *team, truck, terrain=[CLIFF], tables=tables)
    battle.play_turns(5, until=lambda: "got out" in battle.told)
    assert battle.reasons[0] == "B boards truck: the mast is a long way off."
    assert "B gets out: the mast is a short walk away." in battle.reasons
    assert all(math.dist(battle.at(each["name"]), (40, 20)) < 14 for each in team)


def test_a_tank_keeps_its_front_to_the_gun_that_can_harm_it():
    tank = black("tank", 24, 10, profile="paladin", facing=0, **HULL)
    battle = Solo(red("gun", 24, 34, profile="paladin", facing=270, **HULL), red("r", 44, 10), tank)
    battle.play()
    assert "front armour" in str(battle.verdict("gun", "tank").why)


def test_a_move_is_shown_before_the_players_overwatch_is_asked_about():
    battle = Solo(red("r", 10, 40), black("b", 10, 10, weapons=["pistol"]), tables=mast(10, 22))
    battle.activate("r")
    battle.act("overwatch")
    battle.act("play")
    to = battle.game.errand_for("b").to
    assert not battle.prompt and str(battle.offered["play"].label) == "Go on with b"
    # The camera sees the miniature arrive, and then a little to one side.
    for aside in (0, 0.3):
        battle.see("b", to.x + aside, to.y, to.facing)
    assert not battle.game.errands
    battle.act("play")
    assert "r is on overwatch and sees b" in str(battle.prompt.text)


def test_it_follows_an_enemy_who_has_slipped_out_of_sight_and_finds_him():
    shed = box("the shed", "building", 20, 26, 30, 30, height=4)
    battle = Solo(red("r", 18, 32), black("b", 18, 10, profile="ferret"), terrain=[shed])
    battle.order("r", "advance", 6)
    battle.move("r", 23, 31)
    battle.act("end")
    battle.play_turns(6, until=lambda: "b fires" in battle.told)
    assert "goes to search where r may have gone" in battle.reasons[0] and "b fires" in battle.told


def test_it_sweeps_the_table_for_an_enemy_that_it_has_never_seen():
    shed = box("the shed", "building", 34, 34, 44, 44, height=4)
    battle = Solo(red("r", 46, 46), black("b", 5, 5, profile="ferret"), terrain=[shed])
    battle.play_turns(15, until=lambda: "b fires" in battle.told)
    assert "goes to search" in battle.reasons[0] and "b fires" in battle.told


def test_moving_an_enemy_that_it_has_not_spotted_changes_nothing_that_it_does():
    def played(x, y, **keys):
        clutter = box("the junk", "clutter", 18, 14, 36, 34)
        team = [black(f"b{n}", 10 + 2 * n, 6, team="B", suit="work") for n in range(2)]
        car = black("car", 30, 6, profile="truck", weapons=["saw"], **HULL)
        tables = {"profiles": {"truck": {"label": "truck", "spot": 5}}, **mast(8, 20)}
        seen = red("seen", 44, 32, figures=20)
        battle = Solo(seen, red("r", x, y, **keys), *team, car, terrain=[CLIFF, clutter], tables=tables)
        battle.play_turns(2)
        return battle.reasons, [battle.game.place(name) for name in battle.game.on_table("black")]

    # Clutter hides a figure completely from such poor sensors, though he is in their sight and range.
    assert played(20, 16) == played(22, 32) == played(34, 16, weapons=["hsw"]) != played(14, 30)


def test_a_side_is_handed_to_the_app_and_back_before_the_battle():
    battle = Battle(red("r", 10, 10), black("b", 10, 30), start=False)
    battle.act("automatic", target="red")
    battle.act("by-hand:red")
    battle.act("automatic", target="black")
    assert "The app plays black." in battle.notices
    battle.act("start")
    battle.act("chit:black")
    assert list(battle.offered) == ["play", "concede:red"]


def test_the_scenario_must_name_a_side_that_fights():
    pieces = red("r", 10, 10), black("b", 10, 30)
    assert "The app plays black." in Battle(*pieces, automatic="BLACK", start=False).notices
    with pytest.raises(Complaint, match=r'automatic: "blak" is not a side that fights.*black'):
        scenario_from(scenario(*pieces, automatic=["blak"]))


def test_with_nobody_at_the_table_battles_end_and_no_move_breaks_a_rule():
    for seed in range(12):
        played, _ = unattended.unattended(scenario_from(random_scenario(Random(seed), turns=3)))
        seat = Seat(played, seed)
        assert play_out(seat, unattended.automatic).ending
        # These teams are scattered to begin with.
        assert {event.text.id for event in seat.log if event.kind == "warning"} <= {"strays"}


def test_a_battle_that_nobody_can_win_is_a_draw_and_one_side_is_no_battle():
    tanks = red("r", 10, 10, profile="truck"), black("b", 10, 30, profile="truck")
    walled = scenario(*tanks, tables={"profiles": {"truck": {"move": 0, "fast": 0}}})
    assert play_game(scenario_from(walled), 1)[:3] == ("turn-limit", None, unattended.LAST_TURN)
    with pytest.raises(BadInput, match="two sides"):
        play_game(scenario_from(scenario(tanks[0])), 1)
