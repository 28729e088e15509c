"""Naming figures that have no tag, from evidence alone."""

import numpy as np
import pytest

from tableumpire.board.pieces import Piece, Stance
from tableumpire.vision.evidence import Departure, Evidence, FigureLook, SeenFigure, players_word
from tableumpire.vision.readings import Reading, Stranger
from tableumpire.vision.tracking.tracker import Tracker
from tests.vision.tracking.game import SCENARIO

RED, BLUE = np.float32([0.9, 0.436, 0]), np.float32([0, 0.436, 0.9])
PAINT = {"ann": RED, "twin": RED, "bob": BLUE}


class Table:
    def __init__(self):
        pieces = [Piece(name=name, side="a", aruco=10 if name == "bob" else None) for name in PAINT]
        self.tracker, self.seconds = Tracker(SCENARIO.board, pieces), 0.0
        self.base = pieces[0].base[0]
        for name, y in zip(PAINT, (2, 3.2, 6), strict=True):
            self.tracker.weigh(players_word(name, Stance(2, y)))

    def hands_leave(self, lifted=(), put_down=(), complete=True, **more):
        """`put_down` is of x, y and paint. Gives who moved."""
        self.seconds += 1
        arrivals = [SeenFigure(Stance(x, y, error=0.12), self.base, 0.7, paint) for x, y, paint in put_down]
        look = FigureLook(complete, arrivals, [Departure(name, 0.7, PAINT[name], False) for name in lifted])
        beliefs = self.tracker.weigh(Evidence("camera", self.seconds, figures=look, **more))
        return sorted(move.name for move in beliefs.moves)

    def track(self, name):
        return next(track for track in self.tracker.beliefs.pieces if track.name == name)

    @property
    def doubts(self):
        return self.tracker.beliefs.doubts


@pytest.fixture
def table():
    return Table()


def test_two_that_cross_are_told_apart_by_their_paint(table):
    assert table.hands_leave(["ann", "bob"], [(6, 2, BLUE), (6, 6, RED)]) == ["ann", "bob"]
    assert (table.track("ann").stance.point, table.doubts) == ((6, 6), ())


def test_twins_that_are_moved_together_are_asked_about_and_one_answer_settles_both(table):
    assert table.hands_leave(["ann", "twin"], [(6, 2, RED), (6, 3.2, RED)]) == ["ann", "twin"]
    assert {(doubt.names, doubt.place.y) for doubt in table.doubts} == {
        (("ann", "twin"), 2),
        (("twin", "ann"), 3.2),
    }
    table.tracker.weigh(players_word("twin", Stance(6, 2)))
    assert (table.track("twin").stance.y, table.track("ann").stance.y, table.doubts) == (2, 3.2, ())


def test_twins_that_are_moved_one_after_the_other_are_known_by_the_order(table):
    assert table.hands_leave(["ann"], [(6, 3.2, RED)], complete=False) == ["ann"]
    assert table.hands_leave(["twin"], [(6, 2, RED)]) == ["twin"]
    assert table.doubts == ()


def test_what_came_while_he_still_stood_in_his_place_is_not_he(table):
    table.hands_leave(put_down=[(6, 2, RED)], complete=False)
    table.tracker.weigh(Evidence("camera", 1.5, figures=FigureLook(unchanged={"ann"})))
    assert table.hands_leave(["ann"]) == []
    assert table.track("ann").state == "missing"


def test_a_thing_of_another_colour_is_not_the_casualty(table):
    assert table.hands_leave(["ann"], [(6, 2, BLUE)]) == []
    assert table.track("ann").state == "missing"


def test_one_who_went_out_of_sight_is_known_again_by_his_paint(table):
    table.hands_leave(["ann"])
    assert table.hands_leave(put_down=[(9, 9, RED)]) == ["ann"]


def test_a_casualty_whom_the_player_took_off_never_comes_back(table):
    table.hands_leave(["ann"])
    table.tracker.weigh(players_word("ann", None))
    assert table.hands_leave(put_down=[(9, 9, RED)]) == []


def test_he_faces_the_way_he_walked_unless_the_rules_sent_him(table):
    table.hands_leave(["ann"], [(5, 5, RED)])
    assert (table.track("ann").stance.facing, table.track("ann").facing_from) == (45, "walk")
    table.hands_leave(["ann"], [(9, 5, RED)], bound_for={"ann": Stance(9.2, 5, 0, 200)})
    assert (table.track("ann").stance.facing, table.track("ann").facing_from) == (200, "rules")


def test_his_tag_corrects_him_with_no_move(table):
    table.hands_leave(["bob"], [(6, 6, BLUE)])
    before = table.track("bob")
    assert table.hands_leave(readings=[Reading("bob", Stance(6.17, 6, 0, 130, 0.04))]) == []
    after = table.track("bob")
    assert (after.stance.x, after.stance.facing, after.known_by) == (6.17, 130, "tag")
    assert after.revision > before.revision


@pytest.mark.parametrize(("places", "found"), [([(9, 9)], True), ([(9, 9), (14, 3)], False)])
def test_a_tag_that_has_gone_is_guessed_to_be_the_one_faint_thing_that_has_come(table, places, found):
    table.tracker.weigh(Evidence("camera", final=True, readings=[Reading("bob", Stance(2, 6, error=0.05))]))
    table.tracker.weigh(Evidence("camera", 1, spots={"bob": "empty"}))
    faint = [SeenFigure(Stance(x, y, error=0.3), table.base, 0.4, BLUE) for x, y in places]
    now = table.tracker.weigh(Evidence("camera", 2, figures=FigureLook(True, faint)))
    assert (table.track("bob").state, now.moves) == ("covered" if found else "missing", ())
    assert [(doubt.names, doubt.place.point) for doubt in now.doubts] == [(("bob",), (9, 9))] * found


def test_one_who_is_awaited_where_the_player_put_him_is_not_taken_for_a_thing_elsewhere(table):
    table.hands_leave(["ann"], [(6, 2, RED)])
    table.tracker.weigh(players_word("ann", Stance(12, 2)))
    faint, plain = (
        SeenFigure(Stance(x, 2), table.base, strength, RED) for x, strength in ((12, 0.4), (7, 0.7))
    )
    table.tracker.weigh(Evidence("camera", 5, figures=FigureLook(True, [faint, plain])))
    assert table.track("ann").stance.point == (12, 2)


def test_one_who_was_sent_into_woods_is_found_there_though_the_ground_seems_to_have_left(table):
    table.hands_leave(["ann"], [(6, 2, RED)])
    table.tracker.weigh(players_word("ann", Stance(12, 2)))
    grass = np.float32([0, 1, 0])
    look = FigureLook(
        True, [SeenFigure(Stance(12.1, 2), table.base, 1, RED)], [Departure("ann", 0.5, grass, False)]
    )
    table.tracker.weigh(Evidence("camera", 5, figures=look))
    assert (table.track("ann").state, table.track("ann").stance.point) == ("seen", (12.1, 2))


def test_a_spare_with_a_tag_of_its_own_is_not_the_tagged_piece_that_was_lifted(table):
    table.hands_leave(["bob"])
    assert table.hands_leave(put_down=[(9, 9, BLUE)], strangers=(Stranger(33, 9, 8.03),)) == []
    assert (table.track("bob").state, table.doubts) == ("missing", ())
