"""Plain measuring says when the camera cannot tell."""

import pytest

from tableumpire.rules.engine.commands import Overrule
from tableumpire.rules.measure.ruleset import Measure
from tests.rules.playing import Players, yard

BASES = 25 / 25.4


def verdict(players, observer, target):
    return Measure().verdict(players.game, observer, target)


@pytest.mark.parametrize(
    ("gap", "error", "close"), [(12.02, 0.03, True), (12.1, 0.03, False), (12, 0, False)]
)
def test_a_range_within_its_error_of_a_ring_is_too_close_to_call(gap, error, close):
    players = Players(yard())
    players.see("Ash", 20, 20 + BASES + gap, error=error)
    found = verdict(players, "Ash", "Cedar")
    assert (found.too_close, "under or over 12″" in str(found.why)) == (close, close)


def test_a_line_that_grazes_a_wall_is_too_close_to_call_until_the_players_rule():
    players = Players(yard())
    players.drag("Ash", 10, 12)
    players.see("Birch", 20, 11.5, error=0.05)
    assert str(verdict(players, "Ash", "Birch").why).endswith("too close to call: blocked or partial sight")
    players.tell(Overrule(observer="Ash", target="Birch", sight="blocked"))
    assert not verdict(players, "Ash", "Birch").too_close


def moved(players):
    return " ".join(str(notice.text) for notice in players.scene.notices if notice.tone == "plain")


def test_a_range_just_beyond_a_ring_is_not_rounded_onto_it():
    players = Players(yard())
    players.drag("Ash", 20 - BASES - 12.04, 20)
    found = verdict(players, "Ash", "Cedar")
    assert (str(found.distance), str(found.why)) == ("12.04″", "12.04″, in clear sight")
    players.drag("Ash", 20 - BASES - 11.04, 20)
    assert str(verdict(players, "Ash", "Cedar").distance) == "11″"


def test_a_move_round_a_wall_says_so_and_can_be_measured_straight():
    players = Players(yard())
    players.drag("Ash", 17, 8)
    assert moved(players).endswith("That is round wall; straight, it is 7″.")
    players.act("straight", "Ash")
    assert moved(players) == "Ash has moved 7″."
    players.drag("Ash", 18, 8)
    assert [str(event.text) for event in players.act("confirm", "Ash")] == ["Ash moved 8″."]


@pytest.mark.parametrize(("elevation", "over"), [(6, True), (1, False)])
def test_a_flyer_passes_over_what_is_lower_than_it(elevation, over):
    players = Players(yard(pieces=[{"name": "Kite", "side": "red", "at": [12, 8], "elevation": elevation}]))
    players.drag("Kite", 18, 8)
    assert (moved(players) == "Kite has moved 6″.") == over


def test_the_range_to_a_flyer_overhead_gives_its_height():
    pieces = [
        {"name": "a", "side": "a", "at": [5, 5]},
        {"name": "b", "side": "b", "at": [5, 5], "elevation": 10},
    ]
    players = Players(yard(pieces=pieces))
    assert str(verdict(players, "a", "b").why) == "0″, in clear sight, 10″ higher"
    assert str(verdict(players, "b", "a").distance) == "0″ ↓10″"
    assert not players.scene.notices
