"""A change of set-up in mid-game changes nothing else."""

from contextlib import closing
from random import Random

from tableumpire.rules.engine.commands import Act, Amend, Overrule
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.rules.skirmish.battle import battle_of
from tableumpire.rules.storage.sitting import Sitting
from tests.rules.skirmish.battles import Battle, black, box, red, scenario
from tests.rules.stealth.tables import patroller, post, raid, raider


def amended(game, **changes):
    data = game.scenario.model_dump(mode="json")
    return Amend(scenario=scenario_from(data | {key: change(data[key]) for key, change in changes.items()}))


def test_a_raider_ruled_unseen_stays_unseen_when_a_figure_is_added():
    players = raid(post(10, 10), raider(15, 10))
    players.tell(Overrule(observer="Post", target="Fox", spotted=False))
    players.tell(amended(players.game, pieces=lambda pieces: [*pieces, raider(40, 30, "Owl")]))
    players.end_turn()
    assert (players.alarms, players.game.turn) == ([], 2)


def test_a_renamed_side_keeps_its_chit_its_activation_and_what_it_has_spotted():
    battle = Battle(red("r", 10, 10), black("b", 20, 10), black("c", 30, 10), own_cup=True)
    battle.order("r", "advance", 4)
    before = battle_of(battle.game)
    rename = amended(
        battle.game, pieces=lambda all: [p | {"side": p["side"].replace("red", "Reds")} for p in all]
    )
    assert [event.kind for event in battle.tell(rename)] == ["amend"]
    after = battle_of(battle.game)
    assert (after.chit, after.activation, after.spotted["Reds"]) == ("Reds", before.activation, ("b", "c"))


def test_putting_a_wall_back_hides_again_what_moving_it_revealed(tmp_path):
    wall = box("wall", "building", 14, 0, 16, 20, height=6)
    first = scenario_from(scenario(red("r", 10, 10), black("b", 20, 10, secret=True), terrain=[wall]))
    sitting = Sitting.begin(first, tmp_path / "game.umpire", Random(0))
    with closing(sitting.journal):
        sitting.tell(Act(action="start"))
        before = sitting.game
        sitting.tell(amended(before, terrain=lambda _: [box("wall", "building", 14, 25, 16, 45, height=6)]))
        assert not sitting.game.pieces["b"].secret
        sitting.tell(Amend(scenario=first))
        assert sitting.game == before
        assert all(event.kind != "spot" for event in sitting.history.newest_events())


def test_a_smaller_table_brings_in_those_left_outside_with_a_warning():
    players = raid(patroller(24, 6), raider(24, 20, "Owl"), raider(5, 30))
    players.drag("Owl", 44, 30)
    players.act("table:free", "Owl")
    smaller = amended(
        players.game, table=lambda table: table | {"width": 36}, patrol_points=lambda all: all[:2]
    )
    warnings = [str(event.text) for event in players.tell(smaller) if event.tone == "warning"]
    assert warnings == ["The smaller table left Owl outside, so its place is now by the edge."]
    assert 35 < players.at("Owl")[0] < 36 and players.game.errand_for("Owl").start.x == 44
    assert list(players.points) == [1, 2]
