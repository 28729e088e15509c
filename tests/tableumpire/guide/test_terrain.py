"""Parts drawn on terrain, moving it whole, and My terrain."""

import pytest
import shapely

from tableumpire.dashboard import Dashboard
from tests.board.layouts import box, surveyed_ruin
from tests.tableumpire.guide.conftest import Tablet
from tests.tableumpire.guide.test_editing import ABOVE, traced


def carved(tablet, name, part, points, **more):
    terrain = tablet.edit("carve-terrain", name=name, part=part, points=points, **more)["terrain"]
    return next(feature for feature in terrain if feature["name"] == name)


def square(low, high):
    return [(low, low), (high, low), (high, high), (low, high)]


def bounds(ring):
    return pytest.approx(shapely.Polygon(ring).bounds, abs=0.02)


def stamp(tablet, name, at):
    (found,) = (each for each in tablet.ask("my-terrain")["stamps"] if each["name"] == name)
    return tablet.edit("stamp-terrain", terrain=found["terrain"], at=at)["terrain"]


@pytest.mark.parametrize("order", [1, -1], ids=["top first", "foot first"])
def test_a_hills_top_is_corrected_for_its_height_and_its_foot_is_not(tablet, order):
    first, second = [square(28, 33), square(24, 35)][::order]
    traced(tablet, "freehand", first, ABOVE, kind="hill", height=5)
    hill = carved(tablet, "hill 1", "foot", second, viewpoint=ABOVE)
    assert (bounds(hill["outline"]), bounds(hill["foot"])) == ((27, 27, 31.5, 31.5), (24, 24, 35, 35))
    assert tablet.edit("change-terrain", name="hill 1", keys={"kind": "woods"})["terrain"][0]["foot"] is None


def test_a_tap_near_a_wall_puts_a_window_through_its_middle_and_a_stroke_gives_a_doors_width(tablet):
    traced(tablet, "wall", [(5, 5), (15, 5)], kind="wall", height=4)
    carved(tablet, "wall 1", "window", [(7, 5.6)], storey=2)
    assert carved(tablet, "wall 1", "door", [(10, 4.8), (12, 4.8)])["openings"] == [
        {"at": [7, 5], "width": 1, "bottom": 2.6, "top": 3.5},
        {"at": [11, 5], "width": 2, "bottom": 0, "top": 1.75},
    ]


def test_a_solid_building_takes_a_door_once_it_is_hollow(tablet):
    def refusal(part, points):
        return tablet.refusal(
            "edit", tablet.tapped("carve-terrain", name="building 1", part=part, points=points)
        )

    traced(tablet, "rectangle", [(10, 10), (20, 20)], kind="building")
    assert "too thick there" in refusal("door", [(15, 10)])
    assert "not on building 1" in refusal("door", [(15, 5)])
    assert "Draw the hole on building 1" in refusal("hole", square(1, 5))
    assert "too small" in refusal("hole", [(15, 15)])
    carved(tablet, "building 1", "hole", square(10.4, 19.6))
    assert carved(tablet, "building 1", "door", [(15, 10)])["openings"][0]["at"] == [15, 10.2]


def test_a_ruin_moves_turns_is_duplicated_and_goes_with_its_floor_and_windows(tablet):
    stamp(tablet, "Ruined corner", (10, 10))
    wall, floor = tablet.edit("move-terrain", name="ruin", by=(5, 0), degrees=180)["terrain"]
    assert (bounds(floor["outline"]), wall["openings"][0]["at"]) == (
        (12.5, 8.75, 17.75, 11.75),
        [16.5, 11.88],
    )
    terrain = tablet.edit("duplicate-terrain", name="ruin")["terrain"]
    assert [each["name"] for each in terrain] == ["ruin", "upper floor", "ruin 2", "upper floor 2"]
    assert bounds(terrain[2]["outline"]) == (19, 8, 25, 12)
    assert tablet.edit("remove-terrain", name="ruin")["terrain"] == terrain[2:]


def test_a_figure_whose_floor_is_removed_starts_on_the_ground(tablet):
    stamp(tablet, "Walkway", (10, 10))
    tablet.edit("add-pieces", name="Ann", keys={"side": "red", "at": (10, 10), "z": 2.5})
    assert tablet.edit("remove-terrain", name="walkway")["pieces"][0]["z"] == 0


def test_kept_terrain_is_there_after_a_restart_until_it_is_forgotten(tmp_path):
    with Dashboard(tmp_path) as dashboard:
        tablet = Tablet(dashboard)
        first = stamp(tablet, "Cottage", (10, 10))
        for _ in range(2):
            tablet.ask("my-terrain/keep", {"name": "cottage"})
    (tmp_path / "terrain" / "torn.toml").write_text("name = ")
    with Dashboard(tmp_path) as dashboard:
        tablet = Tablet(dashboard)
        listed = tablet.ask("my-terrain")
        assert [each["name"] for each in listed["stamps"] if each["own"]] == ["cottage"]
        assert ["torn.toml" in fault for fault in listed["unread"]] == [True]
        tablet.edit("remove-terrain", name="cottage")
        assert stamp(tablet, "cottage", (10, 10)) == first
        assert not any(each["own"] for each in tablet.ask("my-terrain/forget", {"name": "cottage"})["stamps"])


def test_a_surveyed_ruin_is_turned_duplicated_and_kept_with_its_walls_and_floor(tablet):
    terrain = [
        each.model_dump(mode="json") for each in (*surveyed_ruin(), box("yard", "wall", 8, 7, 20, 7.3))
    ]
    before = tablet.edit("stamp-terrain", terrain=terrain, at=(7, 7))["terrain"]
    after = tablet.edit("move-terrain", name="ruin 1", by=(0, 10), degrees=180)["terrain"]
    assert (bounds(after[1]["outline"]), after[4]) == ((5, 18.75, 9, 19), before[4])
    assert len(tablet.edit("duplicate-terrain", name="ruin 1")["terrain"]) == 9
    tablet.ask("my-terrain/keep", {"name": "ruin 1"})
    assert [each["kind"] for each in stamp(tablet, "ruin 1", (28, 28))[9:]] == [
        "ruin",
        "wall",
        "wall",
        "floor",
    ]
    assert len(tablet.edit("remove-terrain", name="ruin 1")["terrain"]) == 12
