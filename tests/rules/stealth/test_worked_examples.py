"""The worked examples of the stealth rules, played through the game's own actions."""

from fractions import Fraction
from itertools import product

import pytest
from pytest import approx

from tableumpire.board.paths import length_of
from tableumpire.rules.stealth.sentries.patrols import next_moves
from tableumpire.rules.stealth.sentries.routes import rolled_patrol
from tableumpire.rules.stealth.setup.checks import winding
from tests.rules.stealth.tables import (
    BASES,
    TRIANGLE,
    box,
    deploying,
    fractions,
    patroller,
    post,
    raid,
    raider,
    unplaced,
)

COPSE = box("the copse", "woods", 20, 4, 30, 16)
# The patrol examples ignore the width of bases.
DOT = {"base_mm": 1}
ROLLS = [rolled_patrol(TRIANGLE, *dice) for dice in product(range(1, 7), repeat=2)]


def creeping_to_the_edge(gap):
    players = raid(post(20.7 - BASES - gap, 10), raider(21.7, 10), terrain=[COPSE])
    players.drag("Fox", 20.7, 10)
    return players


def walked(players, moves):
    places = []
    for _ in range(moves):
        players.end_turn()
        places.append(players.at("Rover"))
    return places


def near(*points, within=1e-6):
    return [approx(point, abs=within) for point in points]


def rolled(route_die, direction_die, points=TRIANGLE, **options):
    players = deploying(unplaced("Rover", **DOT), points=points, arrival=0, **options)
    players.act("deploy")
    players.roll(route_die, direction_die)
    players.tidy()
    players.act("start")
    return players


def test_e51_a_walk_to_the_edge_is_spotted_at_7_and_a_sneak_is_not():
    players = creeping_to_the_edge(7)
    assert players.verdict().spotted is False
    players.act("walk", "Fox")
    assert players.verdict().spotted is True
    assert str(players.verdict().why) == "7″, moving at the edge of the copse, seen at 10″"


@pytest.mark.parametrize(("gap", "spotted"), [(5, True), (5.5, False)])
def test_e52_a_sneak_is_spotted_at_exactly_5(gap, spotted):
    players = creeping_to_the_edge(gap)
    players.act("confirm", "Fox")
    assert bool(players.alarms) is spotted


@pytest.mark.parametrize(("gap", "spotted"), [(7, True), (11, False)])
def test_e53_firing_after_a_sneak_brings_the_modifier_back(gap, spotted):
    players = raid(
        post(20.7 - BASES - gap, 10), raider(20.7, 10, status=["sneaking", "fired"]), terrain=[COPSE]
    )
    assert players.verdict().spotted is spotted


@pytest.mark.parametrize(
    ("y", "fault"),
    [(10.4, ""), (7, "needs a breach"), (20, "cannot enter the chasm")],
    ids=["gap", "hedge", "chasm"],
)
def test_e54_a_sneak_goes_through_a_gap_but_not_a_hedge_or_a_chasm(y, fault):
    terrain = [
        box("one hedge", "hedge", 20, 2, 20.3, 10),
        box("another", "hedge", 20, 10.8, 20.3, 16),
        box("the chasm", "impassable", 20.3, 18, 24, 22),
    ]
    players = raid(raider(19.6, y), terrain=terrain)
    players.drag("Fox", 20.6, y)
    if fault:
        players.act("sneak", "Fox")
        assert fault in players.warnings
    else:
        assert (players.warnings, players.notices) == ("", "Fox sneaks 1″ of 1″.")


@pytest.mark.parametrize(
    ("keys", "length", "fault"),
    [
        ({"maneuvers": 0}, 1, "no maneuver action left"),
        ({"movement": [0, 0]}, 1, "has no movement"),
        ({}, 1.5, "a sneak allows 1″"),
    ],
)
def test_e55_a_sneak_needs_an_action_some_movement_and_at_most_an_inch(keys, length, fault):
    players = raid(raider(10, 30, **keys))
    players.drag("Fox", 10 + length, 30)
    players.act("sneak", "Fox")
    assert fault in players.warnings


def test_e55_a_sneak_allows_no_second_action():
    players = raid(raider(10, 30, maneuvers=2))
    players.drag("Fox", 11, 30)
    players.act("confirm", "Fox")
    assert "no other maneuver action" in str(players.action("distract", "Fox").why)
    players.drag("Fox", 14, 30)
    assert "no other maneuver action" in players.warnings


def test_e56_sneaking_three_and_a_half_inches_takes_four_turns_even_with_two_actions():
    players, x = raid(raider(24, 10, maneuvers=2), terrain=[COPSE]), 24
    while x > 20.5:
        step = max(x - 1, 20.5)
        players.drag("Fox", step, 10)
        if players.warnings:
            players.act("table:take-back", "Fox")
            players.tidy()
            players.end_turn()
        else:
            players.act("confirm", "Fox")
            x = step
    assert players.game.turn == 4
    assert [str(event.text).split()[1] for event in players.log if event.kind == "move"] == ["sneaks"] * 4


def test_e57_each_route_has_a_third_and_each_direction_half_of_that():
    players = deploying(unplaced("Rover"))
    players.act("deploy")
    assert fractions(players.prompt.odds) == [Fraction(1, 3)] * 3 + [Fraction(1, 2)]
    assert [Fraction(ROLLS.count(patrol), 36) for patrol in set(ROLLS)] == [Fraction(1, 6)] * 6
    assert Fraction(sum(3 not in patrol.route for patrol in ROLLS), 36) ** 3 == Fraction(1, 27)


def test_e58_four_sentries_share_a_route_once_in_27():
    routes = [frozenset(patrol.route) for patrol in ROLLS]
    assert sum(Fraction(routes.count(route), 36) ** 4 for route in set(routes)) == Fraction(1, 27)


def test_e59_clockwise_is_judged_from_above_in_table_coordinates():
    mirrored = {number: (x, 36 - y) for number, (x, y) in TRIANGLE.items()}
    assert (winding(*TRIANGLE.values()), winding(*mirrored.values())) == (-600, 600)
    assert rolled(2, 4).game.states["stealth"].patrols["Rover"].route == (1, 2, 3)
    assert rolled(2, 4, mirrored, edge="far").game.states["stealth"].patrols["Rover"].route == (1, 3, 2)


def test_e60_a_shuttle_starts_on_his_route_at_the_rim_of_the_band():
    assert [rolled(3, 1).at("Rover"), rolled(5, 1).at("Rover")] == near((21, 8), (27, 8))


def test_e61_he_starts_at_the_true_midpoint_when_it_is_in_the_band():
    assert rolled(3, 1, {**TRIANGLE, 2: (16, 10)}).at("Rover") == approx((20, 7))


def test_e62_he_stops_at_each_point():
    assert walked(rolled(3, 5), 5) == near((17.4, 12.8), (13.8, 17.6), (10.2, 22.4), (9, 24), (12.6, 19.2))


def test_e63_or_carries_on_with_what_is_left():
    places = walked(rolled(3, 5, carry_on=True), 5)
    assert places == near((17.4, 12.8), (13.8, 17.6), (10.2, 22.4), (11.4, 20.8), (15, 16))


def test_e64_an_even_die_sends_him_to_point_1_first():
    assert walked(rolled(3, 2), 2) == near((24, 4), (20.4, 8.8))


@pytest.mark.parametrize(("carry_on", "moves", "laps"), [(False, 15, 1), (True, 40, 3)])
def test_e65_a_lap_takes_15_moves_or_13_and_a_third_carrying_on(carry_on, moves, laps):
    players = raid(patroller(24, 4, (1, 2, 3), **DOT), arrival=0, carry_on=carry_on)
    assert walked(players, moves)[-1] == approx((24, 4))
    assert sum(length_of(event.path) for event in players.log if event.path) == approx(80 * laps)


def test_e66_a_nearer_noise_diverts_him_and_is_lifted_when_he_reaches_it():
    players = raid(patroller(21, 8, **DOT), noises=[(21, 15)], arrival=0)
    assert (walked(players, 1), players.noises) == (near((21, 14)), [(21, 15)])
    assert (walked(players, 1), players.noises) == (near((21, 15)), [])
    assert walked(players, 1) == near((16.2, 18.6))


def test_e67_a_further_noise_does_not():
    assert walked(raid(patroller(21, 8, to=1, **DOT), noises=[(21, 15)], arrival=0), 1) == near((24, 4))


def test_e68_nor_does_one_exactly_as_far():
    assert walked(raid(patroller(21, 8, to=1, **DOT), noises=[(26, 8)], arrival=0), 1) == near((24, 4))


@pytest.mark.parametrize(("by_path", "to"), [(False, (303 / 13, 176 / 13)), (True, (17.4, 12.8))])
def test_e69_sound_passes_a_wall_that_he_must_walk_round(by_path, to):
    wall = box("wall", "wall", 25.999, -1, 26.001, 20)
    players = raid(
        patroller(21, 8, **DOT), terrain=[wall], noises=[(31, 8)], arrival=0, noise_by_path=by_path
    )
    assert ("noise at 26" in str(next_moves(players.game)[0].why)) is by_path
    assert walked(players, 1) == near(to, within=0.02)


def after_the_alarm():
    players = raid(post(10, 5), raider(10, 30))
    players.act("alarm")
    players.act("open-turn")
    return players


def test_e70_the_turn_roll():
    assert fractions(after_the_alarm().prompt.odds) == [Fraction(1, 6), Fraction(2, 3), Fraction(1, 6)]


def test_e71_a_shot_keeps_only_the_worst_result():
    players = after_the_alarm()
    players.roll(3)
    players.act("shoot", "Fox", target="Post")
    assert fractions(players.prompt.odds) == [Fraction(n, 36) for n in (6, 6, 4, 4, 16)]


def test_e72_a_dash_covers_10_inches_half_the_time():
    players = raid(raider(10, 30))
    players.drag("Fox", 20, 30)
    players.act("confirm", "Fox")
    assert fractions(players.prompt.odds) == [Fraction(1, 2)]
