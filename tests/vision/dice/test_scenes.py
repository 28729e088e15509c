"""Ray-traced tables, with red armour, barrels, crates, trees and dice washed out by a lamp."""

import math

import pytest

from tableumpire.vision.scan import scan
from tests.vision.test_scan import CHANGES, scene


@pytest.mark.parametrize("change", ["as taken", "soft", "sharpened", "grainy", "enlarged"])
@pytest.mark.parametrize("name", ["720p-2", "tripod-2"])
def test_dice_are_read_and_nothing_else_is_taken_for_one(name, change):
    image, scenario, lens, truth = scene(name)
    dice = scan(CHANGES[change](image), scenario.board, [], lens).dice
    for die in dice:
        [twin] = [each for each in truth["dice"] if math.dist((each["x"], each["y"]), (die.x, die.y)) < 0.1]
        assert (die.colour, die.z) == (twin["colour"], twin["z"])
        assert die.value in (twin["value"], None)
    # Each table has seven. A spoilt picture may cost the faintest.
    assert sum(die.value is not None for die in dice) >= (7 if change == "as taken" else 5)
