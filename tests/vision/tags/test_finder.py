import itertools

import numpy as np
import pytest

from tableumpire.board.pieces import Piece, Stance, turn_between
from tableumpire.board.terrain import Terrain
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.pose import find_camera
from tableumpire.vision.readings import Reading
from tableumpire.vision.tags import TagFinder
from tests.calibration.paper_table import MM, PaperTable

BLOCK = [(15, 9), (21, 9), (21, 15), (15, 15)]
PLACES = list(itertools.product((5, 8.5, 12, 15.5, 19), (5, 9, 13)))


def figure(code, **keys):
    return Piece(name=f"figure-{code}", side="red", aruco=code, **keys)


def finder_for(table, pieces):
    return TagFinder(Camera(table.lens, table.size, table.rotation, table.position), table.board, pieces)


def stances(found):
    return {reading.name: reading.stance for reading in found.pieces}


def assert_stands(stance, x, y, facing=90, z=0, within_mm=0.3):
    assert stance.z == z
    assert stance.gap(Stance(x, y)) < min(within_mm * MM, stance.error)
    assert abs(turn_between(stance.facing, facing)) < 1


def crowd(table, codes, scale=1.0, **keys):
    """Stands a figure at each place, each facing another way."""
    truth = {figure(code, **keys): (*at, 47 * code % 360) for code, at in zip(codes, PLACES, strict=False)}
    for piece, place in truth.items():
        table.stand(piece, *place, scale=scale)
    return truth


@pytest.mark.parametrize(("tag_mm", "tilt"), [(18, 0), (10, 3), (18, 35), (40, 3)])
def test_every_figure_is_found_facing_any_way(tag_mm, tilt):
    table = PaperTable(tilt=tilt)
    truth = crowd(table, range(10, 25 if tag_mm < 40 else 11), tag_mm=tag_mm)
    found = finder_for(table, truth).find(table.photo())
    assert [reading.name for reading in found.pieces] == [piece.name for piece in truth]
    for reading, place in zip(found.pieces, truth.values(), strict=True):
        assert_stands(reading.stance, *place)
    assert not found.strangers


@pytest.mark.parametrize(
    "dictionary",
    [
        "DICT_4X4_1000",
        "DICT_5X5_50",
        "DICT_6X6_250",
        "DICT_7X7_100",
        "DICT_ARUCO_ORIGINAL",
        "DICT_APRILTAG_16h5",
        "DICT_APRILTAG_36h10",
    ],
)
def test_any_dictionary_serves_for_cards_and_pieces(dictionary):
    table = PaperTable(dictionary=dictionary).lay_cards()
    truth = crowd(table, range(10, 25))
    photo = table.photo()
    found = TagFinder(find_camera(photo, table.table, table.lens).camera, table.board, truth).find(photo)
    for piece, place in truth.items():
        assert_stands(stances(found)[piece.name], *place)
    assert not found.strangers


@pytest.mark.parametrize(
    "keys",
    [
        {"mount": "top", "height_mm": 40, "tag_mm": 30},
        {"mount": "top", "height_mm": 20, "elevation": 5},
        {"elevation": 5},
        {"base_mm": (40, 75)},
    ],
    ids=["vehicle", "flyer", "flyer with a tab", "long base"],
)
@pytest.mark.parametrize("z", [0, 2])
def test_the_position_is_the_middle_of_the_base_wherever_the_tag_is(keys, z):
    table = PaperTable(Terrain(name="hill", kind="hill", height=z, outline=BLOCK))
    piece = figure(30, **keys)
    table.stand(piece, 18, 12, 30, z)
    assert_stands(finder_for(table, [piece]).find(table.photo()).pieces[0].stance, 18, 12, 30, z)


def test_the_ground_is_that_under_the_base_even_when_the_tab_hangs_over_the_edge():
    summit = Terrain(name="summit", kind="hill", height=3, outline=[(18, 12), (21, 12), (21, 15), (18, 15)])
    table = PaperTable(Terrain(name="roof", kind="building", height=1.5, outline=BLOCK), summit)
    truth = {figure(20): (15.3, 11, 0, 1.5), figure(21): (19.5, 13, 90, 3), figure(22): (14.4, 13, 0, 0)}
    for piece, place in truth.items():
        table.stand(piece, *place)
    found = stances(finder_for(table, truth).find(table.photo()))
    for piece, place in truth.items():
        assert_stands(found[piece.name], *place)


@pytest.mark.parametrize("floor", [0, 3, 6])
def test_a_ruins_floor_is_told_by_how_large_the_tag_looks(floor):
    table = PaperTable(Terrain(name="ruin", kind="ruin", height=7, floors=(0, 3, 6), outline=BLOCK))
    table.stand(figure(20), 17.5, 12, z=floor)
    (reading,) = finder_for(table, [figure(20)]).find(table.photo()).pieces
    assert_stands(reading.stance, 17.5, 12, z=floor)
    assert reading.stance.error < 1.5 * MM


def test_a_figure_on_something_that_is_not_drawn_is_placed_by_how_large_its_tag_looks():
    table = PaperTable()
    truth = crowd(table, range(10, 20))
    table.stand(figure(20), 21, 15, z=0.8)
    stance = stances(finder_for(table, [*truth, figure(20)]).find(table.photo()))["figure-20"]
    assert stance.z == pytest.approx(0.8, abs=0.1)
    assert stance.gap(Stance(21, 15)) < stance.error


def test_tabs_printed_small_are_found_where_they_are():
    table = PaperTable()
    truth = crowd(table, range(10, 25), scale=0.93)
    found = stances(finder_for(table, truth).find(table.photo()))
    for piece, place in truth.items():
        assert_stands(found[piece.name], *place)


def test_a_strangers_tag_is_listed_where_it_lies_and_never_taken_for_an_absent_piece():
    table = PaperTable(Terrain(name="hill", kind="hill", height=2, outline=BLOCK))
    place = table.stand(figure(55), 18, 12, z=2)
    found = finder_for(table, [figure(code) for code in range(10, 100) if code != 55]).find(table.photo())
    ((stranger,), ()) = found.strangers, found.pieces
    assert (stranger.code, stranger.x, stranger.y) == pytest.approx((55, *place), abs=0.02)


def test_with_an_empty_roster_every_tag_is_a_stranger():
    table = PaperTable().lay_cards()
    crowd(table, [12, 34, 56])
    assert [each.code for each in finder_for(table, []).find(table.photo()).strangers] == [12, 34, 56]


def test_tags_beside_the_table_are_ignored():
    table = PaperTable(away=28)
    table.stand(figure(20), 24.4, 9, facing=0)
    table.lay_tag(21, -0.5, 9)
    table.stand(figure(22), 0.4, 5, facing=0)
    found = finder_for(table, [figure(20), figure(22)]).find(table.photo())
    assert (list(stances(found)), found.strangers) == (["figure-22"], ())


def test_a_figure_can_stand_on_an_anchor_card():
    table = PaperTable().lay_cards()
    table.stand(figure(20), 12, 2.4)
    (reading,) = finder_for(table, [figure(20)]).find(table.photo()).pieces
    assert_stands(reading.stance, 12, 2.4)


def test_a_tag_of_the_wrong_size_is_not_that_pieces():
    table = PaperTable()
    table.stand(figure(20, tag_mm=30), 12, 9)
    assert not finder_for(table, [figure(20), figure(21, tag_mm=30)]).find(table.photo()).pieces


@pytest.mark.parametrize(
    "look", [{"paper": 255, "ink": 175}, {"paper": 70, "ink": 18}], ids=["glare", "shadow"]
)
def test_tags_are_read_in_glare_and_in_deep_shadow(look):
    table = PaperTable(mat=(40, 45, 40))
    table.stand(figure(20), 12, 9, **look)
    assert_stands(finder_for(table, [figure(20)]).find(table.photo()).pieces[0].stance, 12, 9)


def covered_crowd(depth_mm):
    """Each figure leans that far over its own black square."""
    table = PaperTable()
    truth = crowd(table, range(20, 35))
    for x, y, facing in truth.values():
        back = (24.5 - 9 + depth_mm - 7.5) * MM * np.exp(1j * np.radians(facing))
        table.cover(x - back.real, y - back.imag, 15, facing=facing)
    roster = [*truth, *map(figure, range(60, 70))]
    return truth, stances(finder_for(table, roster).find(table.photo()))


def test_a_tag_with_a_quarter_covered_is_still_read():
    truth, found = covered_crowd(5.5)
    assert len(found) == len(truth)
    for piece, place in truth.items():
        assert_stands(found[piece.name], *place, within_mm=0.5)


@pytest.mark.parametrize("depth_mm", [9, 12, 15])
def test_a_tag_that_is_mostly_covered_is_never_misread(depth_mm):
    truth, found = covered_crowd(depth_mm)
    places = {piece.name: Stance(*place[:2]) for piece, place in truth.items()}
    assert all(name in places and stance.gap(places[name]) < 0.1 for name, stance in found.items())


def test_grilles_checks_and_foreign_codes_are_no_tags():
    table, random = PaperTable().lay_cards(), np.random.default_rng(0)
    for bars, (x, y) in enumerate(PLACES[:6], 2):
        table.lay(np.pad(np.tile([[120, 40]], (2 * bars, bars)), 1, constant_values=40), x, y, 20 * bars)
    for x, y in PLACES[6:]:
        inside = np.pad(random.choice([35, 215], (5, 5)), 1, constant_values=35)
        table.lay(np.pad(inside, 1, constant_values=215), x, y, 10 * x, mm=23)
    assert finder_for(table, map(figure, range(10, 40))).find(table.photo()) == ((), (), ())


def test_a_region_finds_only_what_is_centred_in_it():
    table = PaperTable()
    truth = crowd(table, range(10, 25))
    finder, photo = finder_for(table, truth), table.photo()
    x, y = table.pixels([(12, 9, 0)])[0]
    assert list(stances(finder.find(photo, [(x - 45, y - 45, x + 45, y + 45)]))) == ["figure-17"]
    assert finder.find(photo, [(0, 0, 30, 30), (5000, 0, 6000, 10)]) == finder.find(photo, []) == ((), (), ())


def test_measuring_again_follows_a_nudge_and_notices_a_swap_or_a_bare_mat():
    table, roster = PaperTable(), [figure(20), figure(21), figure(22)]
    table.stand(roster[0], 5.03, 9, 92)
    table.stand(figure(40), 12, 9)
    believed = [
        Reading(piece.name, Stance(x, 9, 0, 90)) for piece, x in zip(roster, (5, 12, 19), strict=True)
    ]
    nudged, swapped, gone = finder_for(table, roster).measure(table.photo(), believed)
    assert_stands(nudged.reading.stance, 5.03, 9, 92)
    assert (nudged.seen, swapped.seen, gone.seen) == (True, False, False)
    assert (nudged.match, gone.match, gone.reading) == (1, 0, believed[2])


def test_a_large_picture_of_pure_noise_has_no_tags():
    table = PaperTable(width=72, depth=48, away=70)
    noise = np.random.default_rng(0).integers(0, 256, (2160, 2880, 3), np.uint8)
    camera = Camera(table.lens.fitted((2880, 2160)), (2880, 2160), table.rotation, table.position)
    assert TagFinder(camera, table.board, [figure(17, tag_mm=10)]).find(noise) == ((), (), ())


def test_tags_too_small_to_read_cost_no_memory():
    table = PaperTable(width=1200, depth=1200, away=1500)
    assert finder_for(table, [figure(20, tag_mm=4)]).find(table.photo()) == ((), (), ())


@pytest.mark.parametrize("ink", [(140, 50, 25), (40, 40, 190)], ids=["blue", "red"])
def test_tags_in_coloured_ink_are_read(ink):
    table = PaperTable()
    truth = {figure(code): (*at, 47 * code % 360) for code, at in enumerate(PLACES, 10)}
    for piece, place in truth.items():
        table.stand(piece, *place, ink=ink)
    found = finder_for(table, truth).find(table.photo())
    for piece, place in truth.items():
        assert_stands(stances(found)[piece.name], *place, within_mm=0.5)


def test_of_two_copies_the_piece_gets_the_same_one_however_it_is_searched_for():
    table = PaperTable()
    table.stand(figure(20), 18, 12)
    table.stand(figure(20), 6, 7, paper=120)
    finder, photo = finder_for(table, [figure(20)]), table.photo()
    for found in (finder.find(photo), finder.find(photo, [(480, 0, 960, 720), (0, 0, 480, 720)])):
        ((piece,), (copy,)) = found.pieces, found.copies
        assert (*piece.stance.point, *copy.stance.point) == pytest.approx((6, 7, 18, 12), abs=0.02)
