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
