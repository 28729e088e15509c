import math
from itertools import combinations

import pytest
import shapely
from pytest import approx

from tableumpire.board.inputs.complaints import Complaint
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.table import ANCHOR_CARD_MM
from tableumpire.board.terrain import RAISED
from tableumpire.rules.scenarios.scenario_file import parse_scenario
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.setup.checks import winding
from tests.rules.stealth.tables import (
    BASES,
    STEALTH,
    TRIANGLE,
    Raiders,
    box,
    deploying,
    patroller,
    post,
    raid,
    raider,
    sample,
    scenario,
    unplaced,
)

RED = [("red", number, *at) for number, at in TRIANGLE.items()]


@pytest.mark.parametrize("edge", ["near", "far", "left", "right"])
def test_the_suggested_triangle_is_large_clockwise_and_starts_by_the_defenders_edge(edge):
    barn = box("barn", "building", 6, 21, 12, 27)
    players = deploying(unplaced("Rover"), terrain=[barn], points={}, edge=edge)
    players.act("suggest")
    points, table = players.points, players.game.scenario.table
    assert winding(points[1], points[2], points[3]) < -48 * 36 / 4
    assert table.distance_to_edge(*points[1], edge) <= 8
    assert not any(players.game.board.features_at(*at) for at in points.values())


def test_red_dice_are_the_points_and_follow_the_hand_until_the_start():
    players = deploying(patroller(21, 8), points={1: (30, 5)})
    players.lay(*RED)
    assert players.points == TRIANGLE
    players.lay(("red", 2, 12, 20), RED[2])
    assert players.points == {1: (30, 5), 2: (12, 20), 3: TRIANGLE[3]}


def test_a_red_die_rolled_during_deployment_does_not_move_a_point():
    players = deploying(patroller(21, 8), points={})
    players.lay(*RED)
    players.lay(*RED, ("red", 2, 30, 30), ("red", 5, 31, 33))
    assert players.points == TRIANGLE
    assert "More than one red die shows 2" in players.warnings


def test_the_app_numbers_three_dice_clockwise_whatever_they_show():
    players = deploying(unplaced("Rover"), points={})
    dice = [("red", 1, 39, 24), ("red", None, 24, 4), ("red", 6, 9, 24)]
    players.lay(*dice)
    players.act("number")
    players.lay(*dice)
    players.act("start")
    assert (players.points, players.questions) == (TRIANGLE, [])


def test_the_players_break_a_tie_for_point_1():
    players = deploying(unplaced("Rover"), points={1: (24, 30), 2: (10, 4), 3: (38, 4)})
    assert "Patrol point 1 is 30″ from the defenders' edge" in players.warnings
    players.act("number")
    players.choose(players.prompt.options[1].id)
    assert players.points == {1: (38, 4), 2: (10, 4), 3: (24, 30)}


def test_dice_in_a_line_are_refused():
    players = deploying(patroller(21, 8), raider(40, 33), points={})
    players.lay(("red", 1, 24, 4), ("red", 2, 24.1, 14), ("red", 3, 24, 24))
    assert "in a line" in str(players.scene.headline)
    assert not players.action("start")
    players.act("suggest")
    assert players.action("start").primary


def test_sentries_on_one_spot_take_the_nearest_free_ones_in_the_band():
    names = ["One", "Two", "Three", "Four"]
    players = deploying(*map(unplaced, names))
    players.act("deploy")
    for dice in ((3, 1), (4, 2), (1, 2), (2, 1)):
        players.roll(*dice)
    places = [players.at(name) for name in names]
    assert [errand.piece for errand in players.game.errands] == names
    assert all(y <= 8 + 1e-6 for _, y in places)
    assert min(math.dist(*pair) for pair in combinations(places, 2)) >= BASES
    assert [
        math.dist(at, to) < 1.2 for at, to in zip(places, [(21, 8)] * 2 + [(24, 4)] * 2, strict=True)
    ] == [True] * 4
    assert all(event.secret for event in players.log if event.kind == "route")


def test_with_none_of_his_route_in_the_band_he_starts_nearest_point_1():
    players = deploying(unplaced("Rover", route=[1, 2]), points={**TRIANGLE, 1: (24, 12)})
    players.act("deploy")
    assert players.at("Rover") == approx((24, 8), abs=0.1)


def test_a_static_sentry_is_posted_in_front_of_the_objective():
    players = deploying(
        unplaced("Post", "static"), terrain=[box("store", "building", 20, 6, 24, 10, objective=True)]
    )
    players.act("deploy")
    assert (players.at("Post"), players.game.place("Post").facing) == (approx((22, 11), abs=0.1), 90)


def test_a_patroller_who_comes_on_late_has_his_route_rolled_before_he_walks():
    players = raid(unplaced("Rover"), raider(40, 33))
    players.drag("Rover", 21, 8)
    players.act("end-turn")
    players.roll(3, 5)
    assert players.at("Rover") == approx((17.4, 12.8))


def locked():
    players = deploying(patroller(21, 8), raider(40, 33), points={})
    players.lay(*RED)
    players.act("start")
    return players


@pytest.mark.parametrize(
    ("dice", "yes", "no", "after"),
    [
        ([*RED, ("red", 5, 30, 30)], "Add it", "Ignore", {5: (30, 30)}),
        ([*RED, ("red", 2, 30, 30)], "Move point 2", "Ignore", {2: (30, 30)}),
        ([RED[0], ("red", 3, 9, 24), RED[2]], "Make it point 3", "Ignore", {2: (39, 24), 3: (9, 24)}),
        (RED[:2], "Drop", "Keep", {3: None}),
    ],
    ids=["new", "doubled", "turned", "missing"],
)
def test_after_the_start_a_red_die_changes_nothing_until_it_is_confirmed(dice, yes, no, after):
    for answer, points in ((no, TRIANGLE), (yes, {n: at for n, at in (TRIANGLE | after).items() if at})):
        players = locked()
        players.lay(*dice)
        assert (players.points, len(players.questions), players.prompt) == (TRIANGLE, 1, None)
        players.answer(answer)
        assert players.points == points
        assert answer == yes or not players.questions


def test_the_question_goes_when_a_rolled_die_is_picked_up():
    players = locked()
    players.lay(*RED, ("red", 4, 30, 30), ("green", 2, 31, 31))
    assert len(players.questions) == 2
    players.lay(*RED)
    assert (players.questions, players.noises) == ([], [])


def test_a_green_die_marks_a_noise_and_once_spent_is_ignored_until_it_is_lifted():
    players = raid(patroller(21, 8), noises=[(21, 12)])
    players.lay(("green", 3, 21.8, 12))
    assert players.questions == []
    players.end_turn()
    assert (players.noises, players.questions) == ([], [])
    players.lay()
    players.lay(("green", 3, 21.8, 12))
    players.answer("A noise")
    assert players.noises == [(21.8, 12)]


def test_a_green_die_may_be_a_distraction_thrown_before_any_tap():
    players = raid(patroller(21, 8), raider(40, 33))
    players.lay(("green", 1, 36, 30))
    action = next(each for each in players.scene.actions if str(each.label) == "A distraction")
    players.act(action.id, target="Fox")
    players.roll(5)
    assert (players.noises, players.questions, players.game.states["stealth"].noises[0].lures) == (
        [(36, 30)],
        [],
        "Rover",
    )


def test_dice_mean_nothing_after_the_alarm():
    players = locked()
    players.act("alarm")
    players.lay(("green", 1, 36, 30), ("red", 2, 5, 5))
    assert players.questions == []


@pytest.mark.parametrize(
    ("pieces", "more", "message"),
    [
        ([], {"arival": 2}, 'Did you mean "arrival"?'),
        ([], {"aggression": "angry"}, "cautious, normal, aggressive"),
        ([], {"kill_on": 7}, "kill_on: should be at most 6"),
        ([], {"chart": {"open": [20, 10]}}, "Put [still, moving]"),
        ([], {"chart": {"edge": 5}}, "should be two distances"),
        ([], {"combat": "sf-skirmish", "skirmish": {"nonsense": 1}}, "nonsense"),
        ([], {"points": {1: (1, 1), 2: (5, 5), 3: (9, 9)}}, "lie in a line"),
        ([post(1, 1, side="defender")], {}, 'Did you mean "defenders"?'),
        ([post(1, 1, route=[1, 2])], {}, "a static sentry walks no route"),
        ([patroller(1, 1, to=3)], {}, "point 3 is not on his route"),
        ([patroller(1, 1, route=())], {}, "needs a route"),
        ([raider(1, 1, sentry="static")], {}, "for defenders only"),
    ],
)
def test_a_mistake_in_a_scenario_is_named_with_its_cure(pieces, more, message):
    with pytest.raises(Complaint) as complaint:
        scenario(*pieces, **more)
    assert message in str(complaint.value)


def test_options_may_be_typed_in_any_case_and_a_bad_one_has_its_line():
    text = 'ruleset = "stealth"\n[table]\nwidth = 36\ndepth = 36\n[options]\n"Carry On" = true\n'
    assert parse_scenario(text, "raid.toml").options == {"carry_on": True}
    with pytest.raises(BadInput, match=r"raid\.toml, line 7: options, arc"):
        parse_scenario(text + "arc = 400\n", "raid.toml")


def test_the_catalogue_offers_only_what_a_scenario_accepts():
    catalogue = STEALTH.catalogue(scenario())
    pieces = [{"name": preset.label, **preset.keys} for preset in catalogue.presets]
    options = {switch.key: switch.default for switch in catalogue.switches if not switch.of_table}
    assert len(scenario(*pieces, **options).pieces) == 6


@pytest.mark.parametrize("name", ["raid", "first-game"])
def test_a_sample_starts_in_one_tap_with_nobody_seen_and_survives_a_turn_of_waiting(name):
    players = Raiders(sample(name))
    assert (players.warnings, [each.id for each in players.scene.actions if each.primary]) == ("", ["start"])
    players.act("start")
    players.end_turn()
    assert (players.prompt, players.alarms, players.game.turn) == (None, [], 2)


@pytest.mark.parametrize("name", ["raid", "first-game"])
def test_every_tab_in_a_sample_lies_flat_and_uncovered(name):
    game = Raiders(sample(name)).game
    half = ANCHOR_CARD_MM / 2 / MM_PER_INCH
    things = [
        shapely.Point(at).buffer(half, cap_style="square")
        for at in game.scenario.table.anchor_centres().values()
    ]
    things += [
        feature.shape for feature in game.scenario.terrain if feature.kind in RAISED | {"hedge", "woods"}
    ]
    things += [shapely.Point(point.at).buffer(0.5) for point in raid_of(game).points]
    for figure in game.scenario.pieces:
        (x, y), way = figure.at, math.radians(figure.facing)
        tag = x - figure.tag_behind * math.cos(way), y - figure.tag_behind * math.sin(way)
        piece = shapely.LineString([figure.at, tag]).buffer(0.5, cap_style="square")
        assert not any(piece.intersects(thing) for thing in things), figure.name
        things.append(piece)


def test_the_cameras_last_hundredth_of_an_inch_brings_no_warning_to_the_first_game():
    players = Raiders(sample("first-game"))
    players.see("Patrol", 18.01, 13.49)
    players.lay(("red", 1, 19.41, 15.99), ("red", 2, 4.2, 13.4))
    assert players.warnings == ""
