"""Raiders who play themselves."""

import pytest

from tableumpire.rules.engine.headless import play_out, policies_for
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.rules.stealth.automatic.policies import careful
from tests.rules.stealth.tables import box, patroller, post, raider

STORE = box("the store", "building", 8, 13, 12, 16, objective=True)
# He watches the straight way to the store, and nothing behind it.
DOOR = post(10, 11, 270)
FOX, OWL = raider(3, 1), raider(17, 1, "Owl")


def yard(*pieces, terrain=(STORE,), mission=None, **options):
    return scenario_from(
        {
            "ruleset": "stealth",
            "table": {"width": 20, "depth": 20},
            "terrain": list(terrain),
            "pieces": list(pieces),
            "patrol_points": [
                {"number": n, "at": at} for n, at in enumerate([(10, 18), (2, 8), (18, 8)], start=1)
            ],
            "mission": mission or {},
            "options": {"chart": {"open": [5, 10]}, **options},
        }
    )


def played(scenario, policy="careful", seed=0):
    seat = Seat(scenario, seed)
    result = play_out(seat, policies_for(scenario)[policy])
    assert result.ending
    assert not [str(event.text) for event in seat.log if event.kind in ("illegal", "overrule")]
    return result, seat


def first_moves(scenario):
    seat = Seat(scenario, 0)
    while seat.game.turn < 2:
        careful(seat)
    return [event.path for event in seat.log if event.kind == "move" and event.piece in ("Fox", "Owl")]


@pytest.mark.parametrize(
    ("kind", "pieces"),
    [
        ("sabotage", [DOOR]),
        ("steal", [DOOR]),
        ("rescue", [DOOR, {"name": "Wren", "side": "infiltrators", "role": "captive"}]),
        ("silence", [DOOR | {"role": "officer"}, post(10, 19, 90, "Aide")]),
        ("slip-through", [DOOR]),
    ],
)
def test_careful_raiders_do_each_mission_unseen(kind, pieces):
    result, _ = played(yard(FOX, OWL, *pieces, mission={"kind": kind}, kill_on=1))
    assert (result.winner, result.alarm_turn) == ("infiltrators", None)
    assert result.ending != "unopposed"


def test_they_time_their_moves_by_the_patrols():
    result, _ = played(yard(FOX, DOOR, patroller(9, 18, (1, 2), 2), chart={"open": [5, 8]}))
    assert (result.winner, result.alarm_turn) == ("infiltrators", None)


def gateway(**options):
    """The only way through is under the post's nose."""
    walls = [
        box("west wall", "wall", 0, 8, 8, 8.3, height=3),
        box("east wall", "wall", 12, 8, 20, 8.3, height=3),
    ]
    return yard(raider(3, 6), post(10, 12, 270), terrain=[STORE, *walls], **options)


def test_they_throw_a_stone_when_there_is_no_quiet_way():
    result, seat = played(gateway(distract_on=1))
    assert any(event.kind == "noise" for event in seat.log)
    assert (result.winner, result.alarm_turn) == ("infiltrators", None)


def test_with_no_quiet_way_and_no_stone_they_go_in_rather_than_wait():
    result, _ = played(gateway(hearing=0.01))
    assert result.alarm_turn <= 3


def test_they_take_the_short_way_when_dawn_leaves_no_time_for_the_quiet_one():
    def raid(**options):
        return yard(raider(10, 1), DOOR, chart={"open": [4, 20]}, hearing=0.01, task_on=1, **options)

    slow, hurried = (played(each)[0] for each in (raid(), raid(dawn=5)))
    assert slow.alarm_turn is None
    assert slow.turns > 5 >= hurried.turns
    assert hurried.alarm_turn == 1


def test_they_run_only_when_walking_would_not_beat_the_dawn():
    def runs(dawn):
        _, seat = played(yard(FOX, post(19, 19, 45), terrain=[], dawn=dawn))
        return any(event.text.id == "may-run" for event in seat.log)

    assert (runs(dawn=2), runs(dawn=6)) == (True, False)


def test_a_sentry_whom_nobody_has_seen_changes_nothing_that_they_do():
    def moves(secret):
        wall, lurkers = (
            box("wall", "wall", 7, 3, 13, 3.3, height=3),
            (post(x, 11, 270, secret=secret) for x in (3, 17)),
        )
        return [first_moves(yard(raider(10, 1), each, terrain=[wall])) for each in lurkers]

    assert len(set(map(tuple, moves(secret=False)))) == 2
    assert len(set(map(tuple, moves(secret=True)))) == 1


def test_they_use_a_patrols_route_unless_they_play_blind():
    def moves(blind):
        rovers = (patroller(10, 9, (1, to), to) for to in (2, 3))
        return [first_moves(yard(FOX, OWL, rover, blind=blind)) for rover in rovers]

    assert len(set(map(tuple, moves(blind=False)))) == 2
    assert len(set(map(tuple, moves(blind=True)))) == 1


def test_they_cross_a_hedge_that_runs_from_edge_to_edge():
    hedge = box("the hedge", "hedge", 0, 5, 20, 5.4)
    result, _ = played(yard(FOX, post(19, 19, 45), terrain=[STORE, hedge]))
    assert result.winner == "infiltrators"


def test_a_raid_on_what_cannot_be_reached_is_called_off():
    wall = box("the wall", "wall", 0, 5, 20, 5.4, height=3)
    result, _ = played(yard(FOX, DOOR, terrain=[STORE, wall]))
    assert (result.winner, result.ending) == ("defenders", "beaten-off")


def test_a_raider_with_no_movement_does_not_hold_up_the_end():
    result, _ = played(yard(FOX | {"movement": 0}, OWL, DOOR))
    assert result.winner == "infiltrators"


@pytest.mark.parametrize("combat", ["basic", "sf-skirmish"])
def test_loud_raiders_raise_the_alarm_and_go_on_with_the_mission(combat):
    lame = post(19, 19, 45, movement=0)
    screen = [
        box("screen", "wall", 16, 16, 20, 16.3, height=3),
        box("side", "wall", 16, 16, 16.3, 20, height=3),
    ]
    result, _ = played(yard(FOX, lame, terrain=[STORE, *screen], combat=combat), "loud")
    assert (result.winner, result.ending, result.alarm_turn) == ("infiltrators", "got-away", 1)


def test_those_who_stand_and_shoot_never_advance():
    _, seat = played(yard(FOX, OWL, DOOR), "stand-and-shoot")
    theirs = [event for event in seat.log if event.piece in ("Fox", "Owl")]
    assert any(event.kind == "shot" for event in theirs)
    assert "strides" not in {event.text.id for event in theirs}


def test_random_raiders_keep_to_the_rules_and_are_spotted():
    results = [played(yard(FOX, OWL, DOOR), "random", seed)[0] for seed in range(3)]
    assert all(result.alarm_turn for result in results)
