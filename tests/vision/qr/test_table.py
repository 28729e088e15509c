import math

import pytest

from tableumpire.board.pieces import Piece, turn_between
from tableumpire.board.terrain import Terrain
from tableumpire.vision.qr import identify
from tableumpire.vision.tags import TagFinder
from tests.vision.tabletop import Tabletop

HILL = Terrain(name="hill", kind="hill", height=2, outline=[(12, 12), (18, 12), (18, 18), (12, 18)])


def piece(text, **more):
    return Piece(**{"name": text, "side": "raiders", "qr": text, "tag_mm": 24, **more})


def found_on(table, pieces, region=None, blur=0.6):
    found = TagFinder(table.camera, table.board, pieces).find(table.photo(blur), region and [region])
    return list(found.pieces), list(found.strangers)


@pytest.mark.usefixtures("either_decoder")
@pytest.mark.parametrize("tilt", [0, 30])
def test_pieces_are_placed_and_faced_whichever_way_they_turn(tilt):
    table = Tabletop(px_per_inch=56, tilt=tilt)
    truth = {f"TS-{n}": (3 + 4 * (n % 4), 5 + 7 * (n // 4), 47 * n) for n in range(8)}
    for text, place in truth.items():
        table.put_piece(piece(text), *place)
    readings, strangers = found_on(table, [piece(text) for text in [*truth, "TS-8"]])
    assert [reading.name for reading in readings] == list(truth)
    assert strangers == []
    for reading in readings:
        x, y, facing = truth[reading.name]
        assert math.dist(reading.stance.point, (x, y)) < reading.stance.error < 0.9 / 25.4
        assert abs(turn_between(reading.stance.facing, facing)) < 0.5


def test_heights_of_hills_and_of_models_are_corrected():
    table, scout, tank = Tabletop(HILL, px_per_inch=48), piece("scout"), piece("tank", mount="top", tag_mm=30)
    table.put_piece(scout, 15, 16, z=2)
    table.put_piece(tank, 3, 3)
    readings, _ = found_on(table, [scout, tank])
    assert [each.stance[:3] for each in readings] == [
        pytest.approx((15, 16, 2), abs=0.02),
        pytest.approx((3, 3, 0), abs=0.02),
    ]


def test_a_strangers_code_is_not_taken_for_the_absent_piece_one_letter_away():
    table = Tabletop(px_per_inch=48)
    table.put_piece(piece("TS-18", mount="top", height_mm=1), 9, 9)
    readings, [stranger] = found_on(table, [piece("TS-17")])
    assert readings == []
    assert stranger.code == "TS-18"
    assert (stranger.x, stranger.y) == pytest.approx((9, 9), abs=0.02)


def test_a_code_that_will_not_decode_is_known_by_its_look_but_only_from_the_roster(monkeypatch):
    monkeypatch.setattr(identify, "text_in", lambda _seen: None)
    table = Tabletop(px_per_inch=48)
    table.put_piece(piece("TS-16"), 5, 9)
    table.put_piece(piece("TS-18"), 12, 9)
    readings, strangers = found_on(table, [piece("TS-16"), piece("TS-17")])
    assert ([reading.name for reading in readings], strangers) == (["TS-16"], [])


@pytest.mark.parametrize("corner", [(-0.4, 0.4), (0.4, 0.4), (-0.4, -0.4), (0.4, -0.4)])
def test_a_covered_corner_hides_neither_the_piece_nor_its_facing(corner):
    table, scout = Tabletop(px_per_inch=56), piece("TS-17")
    table.put_piece(scout, 9, 9 + scout.tag_behind)
    table.cover(9 + corner[0], 9 + corner[1], 0.45)
    [reading], _ = found_on(table, [scout])
    assert reading.stance.point == pytest.approx((9, 9 + scout.tag_behind), abs=0.03)
    assert reading.stance.facing == pytest.approx(90, abs=2)


@pytest.mark.usefixtures("either_decoder")
@pytest.mark.parametrize("text", ["Späher ü", "偵察", "the second fire team's heavy gunner"])
def test_accents_and_long_names_are_read(text):
    table = Tabletop(px_per_inch=64)
    table.put_piece(piece(text), 9, 9)
    assert [reading.name for reading in found_on(table, [piece("TS-1"), piece(text)])[0]] == [text]


@pytest.mark.parametrize("options", [{"mask": 5, "error": "L", "boost_error": False}, {"version": 2}])
def test_a_code_from_another_generator_is_read(options):
    table = Tabletop(px_per_inch=64)
    table.put_piece(piece("TS-17"), 9, 9, **options)
    [reading], _ = found_on(table, [piece("TS-17")])
    assert reading.stance.point == pytest.approx((9, 9), abs=0.02)


def test_a_print_a_few_per_cent_small_is_still_found():
    table = Tabletop(px_per_inch=56)
    table.put_piece(piece("TS-17", tag_mm=22.7), 9, 9)
    [reading], _ = found_on(table, [piece("TS-17")])
    assert reading.stance.point == pytest.approx((9, 9), abs=0.05)


def test_a_piece_beside_the_table_is_ignored_but_a_tab_may_overhang():
    table = Tabletop(px_per_inch=48)
    table.put_piece(piece("off"), -0.8, 5)
    table.put_piece(piece("on"), 0.6, 12, facing=0)
    readings, strangers = found_on(table, [piece("off"), piece("on")])
    assert ([reading.name for reading in readings], strangers) == (["on"], [])


def test_a_region_gives_only_the_codes_whose_middles_are_in_it():
    table, pieces = Tabletop(px_per_inch=48), [piece("left"), piece("right")]
    table.put_piece(pieces[0], 9, 9)
    table.put_piece(pieces[1], 10.4, 9)
    readings, _ = found_on(table, pieces, table.box_round(10.4, 9 - pieces[1].tag_behind))
    assert [reading.name for reading in readings] == ["right"]
