"""Floors, doors and the conventions of sight, in play."""

import numpy as np
import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.pieces import Stance
from tableumpire.rules.engine.commands import Seen
from tableumpire.rules.engine.ruleset import SAFE, SPOTTED, rules_of
from tests.board.layouts import ruin
from tests.rules.playing import Players
from tests.rules.stealth.tables import post, raid, raider

RUIN = [each.model_dump() for each in ruin()]


def measuring(*others, at=(6, 13), z=0, **options):
    pieces = [{"name": "Ann", "side": "red", "at": at, "z": z}, *others]
    return Players(
        {"table": {"width": 36, "depth": 36}, "terrain": RUIN, "pieces": pieces, "options": options}
    )


def seen(players, x, y, z):
    players.tell(Seen(piece="Ann", at=Stance(x, y, z, 0, 0.03)))
    return players.game.place("Ann").z


def notices(players):
    return [str(notice.text) for notice in players.scene.notices]


def test_a_piece_starts_on_the_floor_that_its_z_names_and_keeps_to_it_until_he_leaves_it():
    players = measuring(at=(13, 12), z=2.5)
    heights = [players.game.place("Ann").z]
    for x in (15, 25, 15):
        players.drag("Ann", x, 12)
        heights.append(players.game.place("Ann").z)
    assert heights == [2.5, 2.5, 0, 0]


def test_a_z_with_nothing_to_stand_on_is_refused():
    with pytest.raises(BadInput, match=r'piece "Ann", z: there is nothing to stand on at 6. Use 0 or 2.5'):
        measuring(at=(13, 12), z=6)


def test_the_camera_gives_the_floor_and_the_climb_counts():
    players = measuring()
    assert seen(players, 13, 13, 2.45) == 2.5
    assert notices(players) == [
        "Ann has moved 9.5″, of which 2.5″ is climbing.",
        "Too far: Ann has gone 9.5″ of 6″.",
    ]
    assert seen(players, 14, 13, 0) == 0


def test_one_tap_changes_floor_and_outlasts_a_camera_that_cannot_tell():
    players = measuring(at=(13, 13))
    players.act("table:floor", "Ann")
    assert notices(players) == ["Ann has moved 2.5″, of which 2.5″ is climbing."]
    assert seen(players, 14, 13, 0) == 2.5
    players.act("table:take-back", "Ann")
    assert players.game.place("Ann")[:3] == (13, 13, 0)


def test_a_bystander_blocks_sight_by_name_unless_he_is_secret():
    def verdict(**more):
        others = (
            {"name": "Bo", "side": "blue", "at": (6, 30)},
            {"name": "Ogre", "side": "red", "at": (6, 28), "height_mm": 50, **more},
        )
        game = measuring(*others, models_block=True).game
        return rules_of(game).verdict(game, "Ann", "Bo")

    assert (verdict().sight, verdict().blocker) == ("blocked", "Ogre")
    assert verdict(secret=True).sight == "clear"


def test_a_raider_goes_through_a_door_with_no_warning():
    players = raid(raider(8, 13), post(45, 33), terrain=RUIN)
    players.drag("Fox", 12, 13)
    assert not [text for text in notices(players) if "cannot" in text]
    players.act("confirm", "Fox")
    assert "4″" in str(next(event for event in reversed(players.log) if event.kind == "move").text)


def test_the_danger_map_sees_through_a_window_and_is_for_the_floor_that_he_is_on():
    def danger(z):
        game = raid(raider(14, 14, z=z), post(12, 6, 90), terrain=RUIN).game
        return (
            rules_of(game).danger(game, "Fox", np.array([(12, 11.0), (14.3, 11), (12, 14)]), False).tolist()
        )

    assert danger(0) == [SPOTTED, SAFE, SPOTTED]
    assert danger(2.5) == [SPOTTED, SAFE, SAFE]
