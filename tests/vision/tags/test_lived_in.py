"""Tabs and terrain as they are after some evenings of play, on the simulated table."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from tableumpire.board.pieces import turn_between
from tableumpire.calibration.pose import find_camera
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.simulation import SimulatedTable, Wear
from tableumpire.vision.spots import FULL_MARGIN, Fitted
from tableumpire.vision.tags import TagFinder
from tableumpire.vision.tags.height_check import doubt_height
from tableumpire.vision.tags.placing import Placer

MM = 1 / 25.4
PLACES = [(x, y) for y in (5, 9, 13) for x in (5, 9.5, 14, 18.5)]


def box(x, y, reach):
    return [[x - reach, y - reach], [x + reach, y - reach], [x + reach, y + reach], [x - reach, y + reach]]


HILL = {"name": "hill", "kind": "hill", "height": 1.25, "outline": box(16, 11, 1), "foot": box(16, 11, 5)}


def crate(height, x=18.5, y=13):
    return {"name": "crate", "kind": "building", "height": height, "outline": box(x, y, 1.6)}


def scenario(*terrain, qr=False):
    pieces = [
        {"name": f"p{n}", "side": "red", "at": at, "facing": 77 * n % 360}
        | ({"qr": f"TS-{n}", "tag_mm": 24} if qr else {"aruco": 20 + n})
        for n, at in enumerate(PLACES)
    ]
    return scenario_from({"table": {"width": 24, "depth": 18}, "terrain": list(terrain), "pieces": pieces})


def table_of(real, wear=lambda n: Wear()):
    table = SimulatedTable(real, (1920, 1440) if real.pieces[0].qr else (960, 720))
    for n, piece in enumerate(real.pieces):
        table.wear(piece.name, wear(n))
    return table


def finder_for(table, traced, photo):
    return TagFinder(find_camera(photo, traced.table, table.lens).camera, traced.board, traced.pieces)


def read(table, traced):
    photo = table.draw(0)
    return {each.name: each for each in finder_for(table, traced, photo).find(photo).pieces}


def assert_all_placed(readings, table, within_mm, z_within=0.06):
    assert readings.keys() == table.stances.keys()
    found = [(readings[name].stance, truth) for name, truth in table.stances.items()]
    assert max(stance.gap(truth) for stance, truth in found) < within_mm * MM
    assert max(abs(stance.z - truth.z) for stance, truth in found) < z_within
    assert max(abs(turn_between(stance.facing, truth.facing)) for stance, truth in found) < 3.5
    assert sum(stance.gap(truth) > stance.error for stance, truth in found) <= 1


def bent(n):
    return Wear(bend=30 - 2.5 * n, twist=(8, -8, 0)[n % 3])


@cache
def bent_table(qr):
    real = scenario(HILL, qr=qr)
    table = table_of(real, bent)
    photo = table.draw(0)
    finder = finder_for(table, real, photo)
    return table, photo, finder, {each.name: each for each in finder.find(photo).pieces}


@pytest.mark.parametrize("qr", [False, True], ids=["ArUco", "QR"])
def test_tabs_that_are_bent_twisted_or_on_a_hillside_put_the_base_where_it_is(qr):
    table, _, _, readings = bent_table(qr)
    assert 0.2 < table.stances["p11"].z < 1.1
    assert_all_placed(readings, table, 1.2)
    assert readings["p0"].tab.bend == pytest.approx(30, abs=4)


@pytest.mark.parametrize("qr", [False, True], ids=["ArUco", "QR"])
def test_a_bent_tab_is_measured_again_from_how_it_lay_and_keeps_still(qr):
    _, photo, finder, readings = bent_table(qr)
    for match, before in zip(finder.measure(photo, [*readings.values()]), readings.values(), strict=True):
        assert match.seen
        assert match.reading.stance.gap(before.stance) < 0.3 * MM


def test_a_finder_that_has_moved_with_the_camera_places_them_as_before():
    real = scenario()
    table = table_of(real, bent)
    finder = finder_for(table, real, table.draw(0))
    finder.find(table.draw(0))
    table.knock(0.2)
    photo = table.draw(0)
    moved = finder.moved(find_camera(photo, real.table, table.lens).camera)
    assert_all_placed({each.name: each for each in moved.find(photo).pieces}, table, 1.2)


@pytest.mark.parametrize(("margin", "qr"), [(0.33, False), (0, False), (0, True)])
def test_tabs_whose_margins_were_trimmed_are_read(margin, qr):
    real = scenario(qr=qr)
    table = table_of(real, lambda n: Wear(margin=margin))
    assert_all_placed(read(table, real), table, 0.8)


def test_tabs_under_coloured_light_are_read():
    real = scenario()
    table = table_of(real)
    table.light(1.1, 0.8, 0.35)
    assert_all_placed(read(table, real), table, 0.6)


@pytest.mark.parametrize("smaller", [range(6), range(1, 12), [4]], ids=["half", "all but one", "one"])
def test_tabs_from_two_print_runs_all_stand_on_the_table(smaller):
    real = scenario()
    table = table_of(real, lambda n: Wear(scale=0.94 if n in smaller else 1))
    assert_all_placed(read(table, real), table, 2)


def test_a_figure_on_a_crate_that_nobody_traced_is_given_its_height():
    table = table_of(scenario(crate(1)))
    readings = read(table, scenario())
    assert_all_placed(readings, table, 2, z_within=0.2)
    assert readings["p11"].stance.error > readings["p0"].stance.error


def test_a_guessed_height_is_kept_and_the_error_allows_for_the_guess():
    table = table_of(scenario(crate(2.11)))
    readings = read(table, scenario(crate(2, 18.58)))
    stance, truth = readings["p11"].stance, table.stances["p11"]
    assert stance.z == 2
    assert 0.4 * MM < stance.gap(truth) < stance.error < 3 * MM


def height_doubt(real, share):
    table = table_of(real)
    photo = table.draw(0)
    height = find_camera(photo, real.table, table.lens).camera.position[2]
    camera = find_camera(photo, real.table, camera_height=height * share).camera
    found = TagFinder(camera, real.board, real.pieces).find(photo)
    return height, doubt_height(camera, real.board, real.pieces, found.pieces)


def test_a_height_typed_in_centimetres_is_contradicted_by_a_raised_tag():
    height, doubt = height_doubt(scenario(crate(2)), 2.54)
    assert doubt.weight == "fault"
    assert doubt.what.args == pytest.approx((height, 2.54 * height), rel=0.15)


def test_with_no_raised_tag_an_unlikely_height_is_asked_about():
    assert str(height_doubt(scenario(), 2.54)[1].what).startswith("Is the camera really")


@pytest.mark.parametrize("terrain", [[], [crate(2)]])
def test_a_true_height_is_not_doubted(terrain):
    assert height_doubt(scenario(*terrain), 1.03)[1] is None


def test_an_empty_lived_in_table_has_no_tags():
    real = scenario(HILL, crate(1, 5, 13))
    table = table_of(real)
    for n, (x, y) in enumerate(PLACES):
        table.lift(f"p{n}")
        table.put_die(("red", "green")[n % 2], n // 2 + 1, x, y)
    photo = table.draw(0)
    assert finder_for(table, real, photo).find(photo) == ((), (), ())


def test_the_error_allows_for_a_tab_that_is_curled_and_not_creased():
    bare, random, count = scenario(), np.random.default_rng(0), 100
    camera = replace(bent_table(False)[2].camera, covariance=np.zeros((12, 12)), print_scale=1.0)
    piece, bases = bare.pieces[0], random.uniform(2, (22, 16), (count, 2)) @ [[1], [1j]]
    # Each is an arc from the base's edge, which is 5° to 30° steep at the tag's centre.
    radii = 2 / 3 * piece.tag_size / np.radians(random.uniform(5, 30, (count, 1)))
    right, up = np.mgrid[-0.5:0.5:7j, -0.5:0.5:7j].reshape(2, -1)
    angles = (2 / 3 - up) * piece.tag_size / radii
    behind = piece.radius + radii * np.sin(angles) + 1j * right * piece.tag_size
    places = bases - behind * 1j ** random.uniform(0, 4, (count, 1))
    paper = np.dstack([places.real, places.imag, radii * (1 - np.cos(angles))])
    seen = camera.table_from_pixel(camera.pixel_from_table(paper)) @ [1, 1j, 0]
    spots = seen @ np.linalg.pinv([np.ones(49), right, up])
    covariance, ones = np.tile(2e-5 * np.eye(6), (count, 1, 1)), np.ones(count)
    tags = Fitted(np.arange(count).astype(object), spots, covariance, FULL_MARGIN * ones, ones)
    stances = [each.stance for each in Placer(bare.board, 1).place(camera, [piece] * count, tags)]
    inside = [
        abs(complex(*at.point) - base) < at.error for at, base in zip(stances, bases[:, 0], strict=True)
    ]
    assert np.mean(inside) >= 0.92
