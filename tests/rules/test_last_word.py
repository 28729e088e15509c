"""Drags, undoing and bringing back, where a slip must not change the game."""

from contextlib import closing
from random import Random

import pytest

from tableumpire.rules.engine.commands import Act, Undo
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.rules.skirmish.battle import battle_of
from tableumpire.rules.storage.sitting import Sitting
from tests.rules.playing import Players, yard
from tests.rules.skirmish.battles import Battle, black, red, scenario
from tests.rules.stealth.tables import patroller, raid, raider


@pytest.mark.parametrize(("off", "stands"), [(1, True), (4, False)])
def test_a_guided_sentry_dropped_near_his_ghost_keeps_his_ruled_place_and_always_his_facing(off, stands):
    players = raid(patroller(24, 6), raider(45, 34))
    players.act("end-turn")
    ruled = players.game.place("Rover")
    players.drag("Rover", ruled.x + off, ruled.y, facing=ruled.facing + 170)
    assert players.game.place("Rover") == (ruled if stands else ruled._replace(x=ruled.x + off))
    assert not players.game.errands


def test_undoing_and_doing_the_same_draws_the_same_chit_even_after_a_restart(tmp_path):
    pieces = [
        each(f"{n}{each.__name__}", 5 * n, y) for n in range(1, 5) for each, y in ((red, 5), (black, 40))
    ]
    path, drawn = tmp_path / "game.umpire", set()
    Sitting.begin(scenario_from(scenario(*pieces, own_cup=False)), path, Random(0)).journal.close()
    for seed in range(8):
        sitting = Sitting.restore(path, Random(seed))
        with closing(sitting.journal):
            sitting.tell(Act(action="start"))
            drawn.add(battle_of(sitting.game).chit)
            sitting.tell(Undo())
    assert len(drawn) == 1
    firsts = {battle_of(started(pieces, seed).game).chit for seed in range(8)}
    assert firsts == {"red", "black"}


def started(pieces, seed):
    players = Players(scenario(*pieces, own_cup=False), seed)
    players.act("start")
    return players


def test_bringing_a_piece_back_after_the_ending_reopens_the_game():
    battle = Battle(red("r", 10, 10), black("b", 20, 10))
    battle.act("table:remove", "b")
    assert battle.game.outcome.winner == "red"
    battle.act("table:return", "b")
    assert battle.game.outcome is None and "chit:black" in battle.offered

    players = raid(patroller(24, 6), raider(45, 34))
    players.act("table:remove", "Fox")
    assert players.game.outcome.winner == "defenders"
    players.act("table:return", "Fox")
    assert players.game.outcome is None and players.action("end-turn")


def test_a_game_that_was_conceded_stays_over_when_a_piece_is_brought_back():
    battle = Battle(red("r", 10, 10), black("b", 20, 10), black("c", 30, 10))
    battle.act("table:remove", "c")
    battle.act("concede:black")
    battle.choose("yes")
    battle.act("table:return", "c")
    assert battle.game.outcome.why.id == "conceded"


@pytest.mark.parametrize(("gap", "warned"), [(0, True), (0.5, True), (0.9, False)])
def test_a_piece_dropped_on_another_gets_a_warning_and_one_in_contact_none(gap, warned):
    players = Players(yard())
    players.drag("Cedar", 20, 8 + gap)
    notices = [str(notice.text) for notice in players.scene.notices if "on top" in str(notice.text)]
    assert notices == ["Cedar is on top of Birch. Move one of them."] * warned
