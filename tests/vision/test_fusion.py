import json

import cv2
import pytest
from click.testing import CliRunner

import tableumpire
from tableumpire.board.pieces import Die, Stance
from tableumpire.calibration.camera import Camera
from tableumpire.cli import cli
from tableumpire.vision.fusion import fuse, fuse_scans
from tableumpire.vision.readings import Reading, Scan
from tableumpire.vision.tags import TagFinder
from tests.calibration.paper_table import MM, PaperTable
from tests.vision.tags.test_finder import figure

ANN, BOB = figure(20), figure(21)
VIEWS = [(3, 2), (35, 10), (-30, -5)]
SCENARIO = "[table]\nwidth = 24\ndepth = 18\n" + "".join(
    f'[[pieces]]\nname = "{piece.name}"\nside = "red"\naruco = {piece.aruco}\n' for piece in (ANN, BOB)
)


def seen_from(view, x=17, y=12, z=0):
    table = PaperTable(tilt=view[0], roll=view[1])
    table.stand(ANN, x, y, 40, z)
    camera = Camera(table.lens, table.size, table.rotation, table.position)
    return TagFinder(camera, table.board, [ANN]).find(table.photo()).pieces[0]


def test_two_views_give_a_height_that_neither_could_alone():
    readings = [seen_from(view, z=0.35) for view in VIEWS[:2]]
    assert [each.stance.z for each in readings] == [0, 0]
    stance = fuse(PaperTable().board, readings).stance
    assert stance.z == pytest.approx(0.35, abs=0.03)
    assert stance.gap(Stance(17, 12)) < min(0.4 * MM, stance.error)
    assert stance.facing == pytest.approx(40, abs=1)


def test_a_view_that_disagrees_with_the_others_is_left_out():
    readings = [seen_from(VIEWS[0], x=6), *(seen_from(view) for view in VIEWS[1:])]
    assert fuse(PaperTable().board, readings).stance.gap(Stance(17, 12)) < 0.4 * MM


def test_a_reading_with_no_ray_still_counts():
    said = Reading(ANN.name, Stance(17, 12, error=0.2))
    assert fuse(PaperTable().board, [said]) == said
    assert fuse(PaperTable().board, [said, seen_from(VIEWS[0])]).stance.error < 0.05


def test_a_die_seen_twice_is_one_die_and_is_unread_if_the_views_disagree():
    first = [Die("red", None, 5, 5), Die("red", 2, 9, 9), Die("red", 6, 9.65, 9)]
    second = [Die("red", 4, 5.05, 5), Die("red", 3, 9, 9.05), Die("green", 1, 15, 15)]
    found = fuse_scans(PaperTable().board, [], [Scan(None, (), tuple(dice), ()) for dice in (first, second)])
    assert [(die.value, die.x) for die in found.dice] == [(4, 5), (None, 9), (6, 9.65), (1, 15)]


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """Ann shows in the first and Bob in the second. The third has no cards."""
    folder = tmp_path_factory.mktemp("photos")
    (folder / "scenario.toml").write_text(SCENARIO)
    for n, (piece, x) in enumerate([(ANN, 7), (BOB, 16), (ANN, 7)]):
        table = PaperTable(tilt=25 * n % 50, away=28).lay_cards(range(8) if n < 2 else [])
        table.stand(piece, x, 9)
        cv2.imwrite(str(folder / f"{n}.png"), table.photo())
    return [folder / f"{n}.png" for n in range(3)], folder / "scenario.toml"


def test_scan_takes_several_photos_and_says_which_it_left_out(photos):
    paths, scenario = photos
    done = CliRunner().invoke(cli, ["scan", *map(str, paths), "--scenario", str(scenario), "--json"])
    places = [(each["name"], each["x"], each["y"]) for each in json.loads(done.stdout)["pieces"]]
    assert places == [pytest.approx((ANN.name, 7, 9), abs=0.04), pytest.approx((BOB.name, 16, 9), abs=0.04)]
    assert "2.png is left out. No anchor cards" in done.stderr


def test_the_function_takes_a_list_of_photos_but_not_an_empty_one(photos):
    paths, scenario = photos
    assert len(tableumpire.scan(paths[:2], scenario)["pieces"]) == 2
    with pytest.raises(tableumpire.BadInput, match="at least one"):
        tableumpire.scan([], scenario)
