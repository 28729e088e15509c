import math

import pytest
import shapely
from pytest import approx

from tableumpire.rules.engine.commands import Amend
from tableumpire.rules.engine.state import new_game
from tests.rules.stealth.tables import BASES, STEALTH, box, patroller, post, raid, raider, scenario


def next_move(*pieces, **more):
    return STEALTH.reported(new_game(scenario(*pieces, **more)))["sentry_moves"][0]


def test_he_stops_beside_the_die_and_then_turns_back():
    players = raid(patroller(21, 8, to=1))
    players.end_turn()
    assert players.at("Rover") == approx((23.4, 4.8))
    players.end_turn()
    assert players.at("Rover") == approx((19.8, 9.6))
    assert players.game.place("Rover").facing == approx(126.87, abs=0.01)


def test_one_who_starts_at_his_point_goes_on_to_the_next():
    assert next_move(patroller(23.4, 4.8, to=1))["to"] == [19.8, 9.6]


def test_a_route_may_visit_a_point_twice():
    points = {1: (10, 4), 2: (10, 9), 3: (15, 4)}
    players, visited = raid(patroller(10, 4, (1, 2, 1, 3)), points=points, arrival=0), []
    for _ in range(5):
        players.end_turn()
        visited.append(players.at("Rover"))
    assert visited == [approx(points[number]) for number in (2, 1, 3, 1, 2)]


def test_he_stops_short_of_a_comrade_and_of_a_die_that_is_not_his_goal():
    move = next_move(patroller(21, 8), post(17.4, 12.8))
    assert math.dist(move["to"], (17.4, 12.8)) == approx(BASES, abs=0.02)
    assert "stops short of Post" in move["why"]
    move = next_move(patroller(21, 8), points={1: (24, 4), 2: (9, 24), 4: (17.4, 12.8)})
    assert math.dist(move["to"], (17.4, 12.8)) == approx((25 + 16) / 2 / 25.4, abs=0.02)


def test_he_stops_short_of_the_hull_of_a_vehicle():
    truck = post(10, 11, name="Truck", base_mm=[50.8, 101.6])
    move = next_move(patroller(10, 4.5), truck, points={1: (10, 2), 2: (10, 30)})
    assert move["to"] == approx([10, 10 - BASES / 2], abs=0.02)


def test_a_later_sentry_finds_an_earlier_one_where_he_has_got_to():
    players = raid(patroller(21, 8), patroller(13.8, 17.6, to=1, name="Second"))
    players.end_turn()
    assert players.at("Rover") == approx((17.4, 12.8))
    assert math.dist(players.at("Rover"), players.at("Second")) == approx(BASES, abs=0.02)


def test_a_comrade_beside_the_die_does_not_hold_him_there_for_ever():
    players = raid(patroller(21, 8, to=1), post(23.4, 4.8))
    for _ in range(4):
        players.end_turn()
    assert players.at("Rover")[1] > 12


@pytest.mark.parametrize(("kind", "straight"), [("hedge", False), ("building", False), ("woods", True)])
def test_he_walks_round_what_blocks_him_and_through_woods(kind, straight):
    move = next_move(patroller(21, 8), terrain=[box("it", kind, 17, 10, 21, 11)])
    gap = shapely.LineString(move["path"]).distance(shapely.box(17, 10, 21, 11))
    assert gap == (0 if straight else approx(BASES / 2, abs=0.02))


def test_a_noise_on_a_roof_is_lifted_from_the_nearest_spot_he_can_stand_on():
    players = raid(patroller(21, 8), terrain=[box("barn", "building", 18, 12, 26, 18)], noises=[(21, 14)])
    players.end_turn()
    assert (players.at("Rover"), players.noises) == (approx((21, 12 - BASES / 2)), [])


def test_of_two_noises_as_near_he_takes_the_newer():
    assert next_move(patroller(21, 8), noises=[(31, 8), (11, 8)])["to"] == [15, 8]


def test_every_sentry_who_qualifies_goes_even_when_the_first_gets_there():
    players = raid(patroller(21, 8), patroller(21, 25, to=1, name="Second"), noises=[(21, 12)])
    players.end_turn()
    assert (players.at("Rover"), players.at("Second"), players.noises) == (
        approx((21, 11)),
        approx((21, 19)),
        [],
    )
    assert players.game.states["stealth"].patrols["Second"].noise is None


def test_once_diverted_he_keeps_his_goal_until_a_new_and_nearer_noise():
    wall = box("wall", "wall", 26, -1, 26.3, 20)
    players = raid(patroller(21, 8), terrain=[wall], noises=[(29, 8), (21, 17)])
    players.end_turn()
    assert "Keeps on towards the noise" in STEALTH.reported(players.game)["sentry_moves"][0]["why"]
    players.act("noise", point=(20, 12))
    assert "new and nearer noise" in STEALTH.reported(players.game)["sentry_moves"][0]["why"]


@pytest.mark.parametrize(
    ("options", "furthest"),
    [({"aggression": "cautious"}, 2.5), ({}, 5), ({"aggression": "aggressive"}, 10), ({"hearing": 3}, 3)],
)
def test_aggression_and_hearing_set_how_far_a_noise_pulls(options, furthest):
    for gap, diverts in ((furthest - 0.1, True), (furthest + 0.1, False)):
        move = next_move(patroller(21, 8, to=1), noises=[(21, 8 + gap)], **options)
        assert move["why"].startswith("Goes to the noise") is diverts


@pytest.mark.parametrize(("y", "facing"), [(30, 90), (30.1, 0)])
def test_a_static_sentry_turns_to_a_noise_within_sight_range_and_stays(y, facing):
    players = raid(post(10, 10), noises=[(10, y)])
    players.end_turn()
    assert (players.at("Post"), players.game.place("Post").facing) == ((10, 10), facing)


def test_sentries_are_guided_one_by_one_and_the_ruled_place_stands():
    players = raid(patroller(21, 8), post(40, 5), raider(40, 33))
    players.act("end-turn")
    assert ([errand.piece for errand in players.game.errands], str(players.scene.phase)) == (
        ["Rover"],
        "Sentries' turn",
    )
    players.see("Rover", 17.7, 12.6, facing=120)
    assert (players.at("Rover"), str(players.scene.phase)) == (approx((17.4, 12.8)), "Infiltrators' turn")
    players.see("Post", 41, 5)
    assert (players.at("Post"), players.game.errands[0].piece) == ((40, 5), "Post")


def test_a_raider_knocked_while_the_sentries_move_is_only_nudged():
    players = raid(patroller(21, 8), raider(40, 33))
    players.act("end-turn")
    players.see("Fox", 40.6, 33)
    assert (players.at("Fox"), players.game.pieces["Fox"].move) == ((40.6, 33), None)
    players.see("Fox", 44, 33)
    assert players.game.pieces["Fox"].move


def test_routes_and_next_moves_are_secret():
    marks = raid(patroller(21, 8), raider(40, 33)).scene.marks
    assert {mark.kind for mark in marks if mark.secret} == {"route", "arrow"}
    assert {mark.label if mark.kind == "line" else mark.kind for mark in marks if not mark.secret} == {
        "arc",
        "point",
        "the way out",
    }


def test_the_open_log_shows_his_walk_and_not_its_reason():
    players = raid(patroller(21, 8), raider(40, 33))
    players.end_turn()
    told = [(str(event.text), event.secret) for event in players.log if event.piece == "Rover"]
    assert told == [("Rover walks 6″.", False), ("Rover patrols towards point 2 (20″).", True)]


def test_a_route_changed_in_mid_game_is_followed_and_the_others_keep_their_place_on_theirs():
    players = raid(patroller(21, 8, to=1), patroller(27, 8, (1, 3), 1, "Second"))
    players.end_turn()
    players.tell(Amend(scenario=scenario(patroller(21, 8, to=1), patroller(27, 8, (2, 3), 2, "Second"))))
    assert ["point 2" in move["why"] for move in STEALTH.reported(players.game)["sentry_moves"]] == [
        True,
        True,
    ]


def test_a_patroller_with_no_points_or_no_route_waits():
    assert next_move(patroller(21, 8), points={})["to"] == [21, 8]
    assert "not been rolled" in next_move(patroller(21, 8, (), None))["why"]


def test_what_he_does_is_told_before_why_he_ignores_a_noise():
    why = next_move(patroller(21, 8, to=1), noises=[(21, 15)])["why"]
    assert why == "Patrols on, and arrives: the noise at 7″ is no nearer than point 1 (5″)."


def test_one_who_is_shut_in_does_not_arrive():
    yard = box("yard", "building", 18, 5, 24, 11, holes=[[[19, 6], [23, 6], [23, 10], [19, 10]]])
    move = next_move(patroller(21, 8), terrain=[yard])
    assert str(move["why"]).endswith("but finds no way there.")
