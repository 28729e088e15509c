import math
from random import Random

import numpy as np
import pytest
import shapely
from pytest import approx

from tableumpire.board.sight import length_within
from tableumpire.board.terrain import Terrain
from tableumpire.rules.engine.commands import Overrule, Redraw
from tableumpire.rules.engine.ruleset import SAFE, SAFE_IF_SNEAKING, SPOTTED
from tableumpire.rules.stealth.sentries.patrols import next_moves
from tableumpire.rules.stealth.spotting.sightings import spottings_next, spottings_now
from tests.rules.stealth.tables import (
    BASES,
    STEALTH,
    Raiders,
    box,
    deploying,
    patroller,
    post,
    raid,
    raider,
    sample,
)

SPARSE = box("the copse", "woods", 20, 4, 30, 16)
DENSE = box("the thicket", "woods", 20, 4, 30, 16, density="dense")
RUIN = box("the ruin", "ruin", 20, 4, 30, 16)


@pytest.mark.parametrize(
    ("terrain", "x", "distances"),
    [
        ([], 21, (10, 20)),
        ([box("a wall", "wall", 20, 4, 20.3, 16)], 20.9, (5, 10)),
        ([SPARSE], 21 + BASES / 2, (5, 10)),
        ([SPARSE], 21.6, (2, 5)),
        ([DENSE], 21, (2, 5)),
        ([RUIN], 21, (2, 5)),
        ([DENSE], 22.2, (None, 2)),
        ([SPARSE, DENSE], 21, (2, 5)),
    ],
)
def test_the_chart_gives_the_best_concealment_that_applies(terrain, x, distances):
    for status, distance in zip(([], ["moved"]), distances, strict=True):
        for beyond in (0, 0.01) if distance else ():
            pieces = post(x - BASES - distance - beyond, 10), raider(x, 10, status=status)
            assert deploying(*pieces, terrain=terrain).verdict().spotted is (not beyond)


def test_a_vehicle_is_seen_twice_as_far_and_measured_from_its_hull():
    truck = raider(32 + BASES / 2, 10, unit="vehicle", base_mm=[50.8, 101.6])
    verdict = deploying(post(10, 10), truck).verdict()
    assert (verdict.spotted, str(verdict.why)) == (True, "20″, still in the open, seen at 20″")


def test_a_scenario_may_change_one_row_of_the_chart():
    players = deploying(
        post(10, 10), raider(23, 10), raider(10, 20, "Owl"), chart={"open": [14, 20]}, arc=200
    )
    assert [players.verdict(target=name).spotted for name in ("Fox", "Owl")] == [True, True]


@pytest.mark.parametrize(("y", "spotted"), [(15, True), (15.01, False)])
def test_the_arc_includes_its_rim(y, spotted):
    assert deploying(post(10, 10), raider(15, y)).verdict().spotted is spotted


def test_blocked_sight_never_spots():
    verdict = deploying(
        post(18, 10), raider(22, 10), terrain=[box("the barn", "building", 19, 5, 21, 15)]
    ).verdict()
    assert (verdict.spotted, str(verdict.why)) == (False, "3″, sight blocked by the barn")


def test_the_warning_comes_at_once_and_only_the_confirmed_move_raises_the_alarm():
    players = raid(post(10, 10), raider(33, 10))
    players.see("Fox", 29, 10)
    assert players.warnings == "Post spots Fox: 18″, moving in the open, seen at 20″."
    assert (players.scene.tone, players.alarms) == ("danger", [])
    players.see("Fox", 33, 14)
    assert players.warnings == ""
    players.see("Fox", 29, 10)
    players.act("confirm", "Fox")
    assert len(players.alarms) == 1


def test_the_warning_shows_in_deployment_and_starting_raises_no_alarm():
    players = deploying(post(10, 10), raider(33, 10))
    players.see("Fox", 15, 10)
    assert "Post spots Fox" in players.warnings
    players.act("start")
    assert not players.alarms
    players.act("end-turn")
    assert players.alarms


def test_nobody_skips_through_a_cone_unless_the_way_is_redrawn():
    players = raid(post(10, 10), raider(11, 12))
    players.drag("Fox", 11, 8)
    assert "spots Fox on the way" in players.warnings
    assert players.verdict().spotted is False
    assert "spotted on the way" in str(players.verdict().why)
    players.tell(Redraw(piece="Fox", via=((9, 10),)))
    players.act("confirm", "Fox")
    assert not players.alarms


def test_one_who_moved_is_seen_further_only_until_the_next_turn():
    players = raid(post(10, 10, facing=180), raider(30, 10))
    players.drag("Fox", 26, 10)
    players.end_turn()
    players.drag("Post", 10, 10, facing=0)
    assert players.verdict().spotted is False


@pytest.mark.parametrize(
    ("start", "end", "terrain", "doubt"),
    [
        ((35, 10), (30 + BASES - 0.02, 10), [], "range"),
        ((15, 19), (15, 15.01), [], "arc"),
        ((20, 14), (20, 10.52), [box("the barn", "building", 14, 10.01, 15, 20)], "sight"),
    ],
)
def test_a_reading_within_its_error_of_a_limit_is_too_close_to_call(start, end, terrain, doubt):
    players = raid(post(10, 10), raider(*start), terrain=terrain, chart={"edge": [5, 12]})
    players.see("Fox", *end, error=0.05)
    verdict = players.verdict()
    assert (verdict.spotted, verdict.too_close, verdict.reported) == (None, True, {"spotted": None})
    assert doubt in str(verdict.why)
    players.drag("Fox", *end)
    assert players.verdict().spotted is not None


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_a_doubt_raises_the_alarm_only_on_the_players_word(answer):
    players = raid(post(10, 10), raider(35, 10))
    players.see("Fox", 30 + BASES - 0.02, 10)
    players.act("end-turn")
    assert str(players.prompt.text) == "Too close to call: does Post spot Fox?"
    players.choose(answer)
    assert (players.prompt, bool(players.alarms)) == (None, answer == "yes")


def test_a_doubt_may_be_settled_before_the_move_is_confirmed():
    players = raid(post(10, 10), raider(35, 10))
    players.see("Fox", 30 + BASES, 10)
    players.answer("Not spotted")
    players.act("end-turn")
    assert (players.prompt, players.alarms, players.game.turn) == (None, [], 2)


@pytest.mark.parametrize(
    "word",
    [
        {"observer": "Post", "target": "Fox", "spotted": False},
        {"observer": "Post", "target": "Fox", "sight": "blocked"},
        {"observer": "Post", "target": "Fox", "sight": "partial"},
        {"observer": "Fox", "target": "Post", "range": 20.5},
    ],
)
def test_the_players_word_outranks_the_measurement(word):
    players = raid(post(10, 10), raider(35, 10))
    players.drag("Fox", 30.5, 10)
    assert players.verdict().spotted
    players.tell(Overrule(**word))
    assert players.verdict().spotted is False
    players.act("end-turn")
    assert not players.alarms


def test_a_word_on_where_a_move_ends_does_not_excuse_the_way_there():
    players = raid(post(10, 10), raider(30, 10))
    players.drag("Fox", 25, 10)
    players.tell(Overrule(observer="Post", target="Fox", sight="blocked"))
    assert "on the way" in players.warnings
    players.act("unseen:Post", "Fox")
    assert players.warnings == ""


def test_taping_the_range_does_not_settle_a_doubt_about_the_arc():
    players = raid(post(10, 10), raider(15, 19))
    players.see("Fox", 15, 14.99)
    players.tell(Overrule(observer="Post", target="Fox", range=6))
    assert "the arc is too close to call" in str(players.verdict().why)


def test_the_players_may_rule_a_spotting_that_the_app_does_not_see():
    players = raid(post(10, 10), raider(40, 30))
    players.tell(Overrule(observer="Post", target="Fox", spotted=True))
    players.act("end-turn")
    assert "by the players' word" in players.alarms[0]


def test_a_sentry_who_spots_as_he_walks_stops_there_and_the_rest_stay():
    players = raid(patroller(21, 8), patroller(27, 8, (1, 3), 3, "Second"), raider(12.6, 19.2))
    assert "Rover will see Fox on his next move" in players.notices
    assert players.warnings == ""
    players.act("end-turn")
    players.choose("yes")
    assert players.alarms
    assert math.dist(players.at("Rover"), (12.6, 19.2)) - BASES == approx(9.75, abs=0.26)
    assert players.at("Second") == (27, 8)


def test_a_spotting_on_his_walk_can_be_overruled():
    players = raid(patroller(21, 8), raider(12.6, 19.2))
    players.act("end-turn")
    players.choose("no")
    assert (players.alarms, players.at("Rover"), players.warnings) == ([], approx((17.4, 12.8)), "")


def test_under_suspicion_a_first_distant_spotting_is_a_noise_and_a_later_one_the_alarm():
    players = raid(post(10, 10), raider(33, 10), alarm="suspicion")
    players.drag("Fox", 29, 10)
    assert "glimpses" in players.warnings
    assert [str(mark.label) for mark in players.scene.marks if mark.kind == "line" and mark.piece] == [
        "glimpsed"
    ]
    players.end_turn()
    assert (players.alarms, len(players.noises)) == ([], 1)
    players.drag("Fox", 27, 10)
    players.act("confirm", "Fox")
    assert players.alarms


def test_under_suspicion_a_move_that_comes_within_half_the_distance_raises_the_alarm():
    players = raid(post(10, 10), raider(25, 10), alarm="suspicion")
    players.drag("Fox", 20, 10)
    players.act("confirm", "Fox")
    assert players.alarms


def test_a_secret_sentry_stays_out_of_public_view_until_he_is_seen():
    barn = box("the barn", "building", 20, 5, 22, 12)
    players = raid(post(15, 10, secret=True), raider(24, 10), terrain=[barn])
    players.drag("Fox", 22, 14.5)
    scene = players.scene
    public = [str(scene.headline), *(str(each) for each in (*scene.notices, *scene.marks) if not each.secret)]
    public += [str(action) for action in scene.actions if action.piece != "Post"]
    assert "Post spots Fox" in players.notices
    assert "Post" not in " ".join(public)
    players.act("confirm", "Fox")
    assert not players.game.pieces["Post"].secret


def moved_to(game, name, point, status):
    state = game.pieces[name].but(at=game.stance_at(name, point, 90), status=status)
    return game.but(pieces={**game.pieces, name: state})


@pytest.mark.parametrize("later", [False, True])
def test_the_danger_map_agrees_with_the_verdicts(later):
    players = Raiders(sample("raid"))
    players.act("start")
    game, random = players.game, Random(1)
    points = np.array([[random.uniform(0, 36), random.uniform(0, 36)] for _ in range(190)])

    def is_spotted(point, status):
        there = moved_to(game, "Alpha 1", point, status)
        if not later:
            return any(STEALTH.verdict(there, name, "Alpha 1").spotted for name in game.on_table("defenders"))
        posts = any(STEALTH.verdict(there, f"Door guard {n}", "Alpha 1").spotted for n in (1, 2))
        return posts or any(each.target == "Alpha 1" for each in spottings_next(there))

    # Standing where a patrol would stop changes that patrol's move.
    points = np.array([p for p in points if next_moves(moved_to(game, "Alpha 1", p, ())) == next_moves(game)])
    if later:
        # So does the noise of a run, which test_danger.py tries.
        points = points[np.hypot(*(points - players.at("Alpha 1")).T) > 12.25]
    expected = [
        SPOTTED if is_spotted(p, ("sneaking",)) else SAFE_IF_SNEAKING if is_spotted(p, ("moved",)) else SAFE
        for p in points
    ]
    assert STEALTH.danger(game, "Alpha 1", points, later).tolist() == expected
    assert min(expected.count(grade) for grade in (SAFE, SAFE_IF_SNEAKING, SPOTTED)) >= 10


def test_the_depth_of_woods_along_a_line_is_what_shapely_finds():
    outline = [[0, 0], [10, 0], [10, 10], [7, 10], [7, 4], [5, 4], [5, 10], [0, 10]]
    woods = Terrain(name="woods", kind="woods", outline=outline, holes=[[[1, 1], [3, 1], [3, 8], [1, 8]]])
    ends = np.random.default_rng(0).uniform(-3, 13, (300, 2, 2))
    expected = shapely.length(shapely.intersection(shapely.linestrings(ends), woods.shape))
    assert length_within(woods, ends[:, 0], ends[:, 1]) == approx(expected)


def test_what_is_remembered_between_moves_is_what_a_fresh_look_finds():
    players, random, counts = Raiders(sample("raid")), Random(2), []
    for _ in range(25):
        name = random.choice(players.game.on_table())
        players.drag(name, random.uniform(10, 30), random.uniform(12, 26), random.uniform(0, 360))
        fresh = players.game.but(scenario=players.game.scenario.but())
        for spottings in (spottings_now, spottings_next):
            assert spottings(players.game) == spottings(fresh)
            counts.append(len(spottings(fresh)))
    assert max(counts) > 5
