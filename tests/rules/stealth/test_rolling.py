import math
from random import Random
from statistics import fmean

import pytest
import shapely

from tableumpire.board.inputs.errors import BadInput
from tableumpire.rules.engine.headless import Result
from tableumpire.rules.engine.rolling import AIMS
from tableumpire.rules.scenarios.scenario_file import parse_scenario, scenario_from, scenario_toml
from tableumpire.rules.stealth.mission import mission_of
from tableumpire.rules.stealth.mission.keys import roles_of
from tableumpire.rules.stealth.mission.muster import trial_in_words
from tableumpire.rules.stealth.rolling import trials
from tableumpire.rules.stealth.setup.options import options_of
from tests.rules.stealth.rolled import KINDS, untried
from tests.rules.stealth.tables import Raiders, box, sample


def table(width, depth, raiders, guards, terrain=(), edge="far", **options):
    sides = ["infiltrators"] * raiders + ["defenders"] * guards
    return scenario_from(
        {
            "ruleset": "stealth",
            "table": {"width": width, "depth": depth, "defenders_edge": edge},
            "options": options,
            "terrain": list(terrain),
            "pieces": [{"name": f"No {n}", "side": side, "aruco": 10 + n} for n, side in enumerate(sides)],
        }
    )


TOWN = [box(f"{x} {y}", "building", x, y, x + 4, y + 4) for x in range(2, 30, 6) for y in range(2, 30, 6)]
TABLES = {
    "bare": table(36, 36, 3, 3, edge="left"),
    "small": table(14, 12, 2, 3, edge="near"),
    "large": table(144, 72, 18, 14, edge="right"),
    "crowded": table(32, 32, 6, 8, TOWN),
    "sample": sample("raid"),
    "skirmish": sample("meeting"),
    "measuring": sample("club"),
}


@pytest.mark.parametrize(("seed", "name"), list(enumerate(TABLES)))
def test_a_raid_has_the_same_figures_and_terrain_and_starts_without_a_warning(seed, name):
    def owned(scenario):
        figures = [(f.name, f.code, f.base_mm, f.mount, f.team) for f in scenario.pieces]
        return scenario.table, figures, [each.but(objective=False) for each in scenario.terrain]

    for kind in (KINDS[seed % 5], KINDS[(seed + 2) % 5]):
        raid = untried(TABLES[name], kind, seed, hardest=True)
        assert owned(raid) == owned(TABLES[name])
        assert len(mission_of(raid).briefing.splitlines()) == 2
        assert options_of(raid).dawn >= 6
        players = Raiders(raid)
        assert [
            str(each.text)
            for each in players.scene.notices
            if each.tone in ("warning", "danger") and not each.secret
        ] == []
        for figure in filter(lambda figure: figure.at, raid.pieces):
            assert {"building", "wall"}.isdisjoint(each.kind for each in raid.board.features_at(*figure.at))
        assert players.action("start").primary
    assert parse_scenario(scenario_toml(raid), "raid.toml") == raid


def test_tabs_lie_clear_of_buildings_where_there_is_room():
    for seed in range(5):
        raid = untried(TABLES["sample"], "steal", seed, hardest=True)
        station = raid.terrain[0].shape
        assert min(station.distance(shapely.Point(figure.at)) for figure in raid.pieces) > 1.5


def test_the_next_raid_has_the_whole_roster_and_the_players_options_but_nothing_of_the_last():
    first = untried(table(36, 36, 3, 4, arc=100), "rescue")
    assert sorted(roles_of(first).values()) == ["captive", "spare", "spare", "spare"]
    assert (options_of(first).arc, options_of(first).task_on) == (100, 2)
    second = untried(first, "slip-through", hardest=True)
    assert all(figure.at for figure in second.pieces)
    assert (options_of(second).arc, options_of(second).task_on, roles_of(second)) == (100, 4, {})


@pytest.mark.parametrize(
    ("scenario", "kind", "complaint"),
    [
        (table(36, 36, 3, 0), "steal", 'only "infiltrators"'),
        (table(36, 36, 3, 3, move=0), "steal", "None of the raiders can move"),
        (table(36, 36, 1, 3), "rescue", "another to free him"),
        (table(6, 6, 16, 3, [box("lake", "impassable", 0, 3, 6, 6)]), "steal", "too little open ground"),
        (table(36, 36, 3, 3, [box("lake", "impassable", 0, 0, 36, 4)]), "steal", "shuts the near edge"),
        (table(36, 36, 3, 3, [box("lake", "impassable", 0, 20, 36, 24)]), "slip-through", "shuts the way"),
    ],
)
def test_a_table_that_can_hold_no_such_raid_says_why(scenario, kind, complaint):
    with pytest.raises(BadInput, match=complaint):
        untried(scenario, kind)


def roll_against(monkeypatch, chance, difficulty, seed=0):
    """Trial games are coins with a known chance, so the search can be checked against the truth."""

    def player_of(raid):
        won = chance(raid)
        return lambda seed: Result(
            "end", "infiltrators" if Random(seed).random() < won else None, 8, None, None
        )

    monkeypatch.setattr(trials, "player_of", player_of)
    told = []
    raid = trials.roll_raid(table(36, 36, 4, 6), difficulty, seed, told.append, cores=1)
    assert told == sorted(told)
    return raid


@pytest.mark.parametrize("bias", [-3, 3])
def test_the_search_finds_the_aim_though_its_first_guess_is_far_out(monkeypatch, bias):
    def chance(raid):
        options, guards = options_of(raid), sum(f.side == "defenders" and bool(f.at) for f in raid.pieces)
        haste = 60 / options.dawn if options.dawn else 0
        return 1 / (1 + math.exp(0.9 * guards + options.arc / 60 + haste - 7 - bias))

    raids = {each: roll_against(monkeypatch, chance, each, seed) for seed, each in enumerate(AIMS)}
    misses = [abs(chance(raids[each]) - aim) for each, aim in AIMS.items()]
    # One raid is only 90% likely to be within 10 points.
    assert fmean(misses) < 0.1, misses
    assert min(mission_of(raid).rolled.games for raid in raids.values()) >= 40


def test_a_raid_that_cannot_be_made_hard_enough_says_so_and_one_that_is_never_won_is_refused(monkeypatch):
    monkeypatch.setattr(trials, "_MOST_IN_ALL", 60)
    assert "easier than was asked for" in str(trial_in_words(roll_against(monkeypatch, lambda _: 1, "hard")))
    with pytest.raises(BadInput, match="won none of"):
        roll_against(monkeypatch, lambda _: 0, "hard")
