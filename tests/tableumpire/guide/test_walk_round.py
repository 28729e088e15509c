import time

import numpy as np
import pytest

from tableumpire.board.terrain import Terrain
from tableumpire.vision.survey import Survey
from tests.vision.survey.walk import BEARINGS, SCENARIO, jpeg_from

BARN, WALL, HILL, _, RUIN, FLOOR = (each.but(name=each.kind) for each in SCENARIO.terrain)
AREA = Terrain(name="ruin", kind="ruin", height=4, outline=FLOOR.outline)
FOUND = Survey(((BARN,), (WALL,), (HILL,), (AREA, RUIN, FLOOR)), (), (), np.zeros((8, 8, 3), np.uint8))


@pytest.fixture
def tablet(tablet):
    tablet.edit("change-game", table={"width": 24, "depth": 24})
    return tablet


def measured(tablet):
    tablet.ask("walk-round/measure", {})
    while (walk := tablet.ask("walk-round"))["progress"] is not None:
        time.sleep(0.01)
    return walk


def test_photos_fill_the_sides_and_one_of_no_use_is_named(tablet):
    for bearing in (*BEARINGS[:2], BEARINGS[0]):
        tablet.ask("walk-round/photo?name=image.jpg", jpeg_from(bearing))
    walk = tablet.ask("walk-round/photo?name=notes.txt", b"two crates")
    assert [photo["name"] for photo in walk["photos"]] == ["image.jpg", "image.jpg (2)"]
    assert walk["wanted"] == ["far left", "left", "near left", "near", "near right"]
    assert "same place as image.jpg" in walk["refused"][0] and walk["refused"][1].startswith("notes.txt: ")
    assert "at least 3 photos" in measured(tablet)["refused"][2]
    tablet.edit("change-game", table={"width": 30})
    assert tablet.ask("walk-round")["photos"] == []


def test_offers_are_corrected_accepted_once_and_undone_together(tablet, monkeypatch):
    monkeypatch.setattr("tableumpire.guide.walk_round.survey", lambda *_: FOUND)
    assert len(measured(tablet)["offers"]) == 4
    for correction in ({"id": 1, "left_out": True}, {"id": 2, "kind": "woods"}, {"id": 2, "height": 3}):
        tablet.ask("walk-round/correct", correction)
    tablet.ask("walk-round/correct", {"id": 3, "height": 4.5})
    for _ in range(2):
        terrain = tablet.ask("walk-round/accept", {})["scenario"]["terrain"]
    assert {each["name"]: each["height"] for each in terrain} == {
        "building 1": 2.7, "woods 1": 3, "ruin 1": 4.5, "ruin 1 wall 1": 4.5, "ruin 1 floor 1": 2.4,
    }  # fmt: skip
    assert terrain[1]["outline"] == [list(corner) for corner in HILL.foot]
    assert tablet.ask("walk-round")["traced"] == 3
    assert "no longer on offer" in tablet.refusal("walk-round/correct", {"id": 0, "height": 1})
    assert tablet.edit("undo")["terrain"] == []
