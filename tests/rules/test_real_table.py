"""What hands do at a table, whatever the ruleset."""

import pytest

from tableumpire.board.paths import length_of
from tableumpire.board.pieces import Die
from tableumpire.rules.engine.commands import Amend, DiceSeen, NameDie, Overrule, Redraw, Refusal
from tableumpire.rules.engine.moves import path_of
from tableumpire.rules.engine.tape import tape_of
from tests.rules.playing import Players, yard


@pytest.fixture
def players():
    return Players(yard())


def moved(players, name="Ash"):
    return length_of(path_of(players.game, name))


def test_a_move_made_in_two_goes_is_measured_from_its_start(players):
    players.see("Ash", 10, 14)
    players.see("Ash", 10, 11)
    assert moved(players) == pytest.approx(3)
    assert [str(event.text) for event in players.act("confirm", "Ash")] == ["Ash moved 3″."]
    assert players.game.pieces["Ash"].move is None


def test_a_nudge_costs_nothing_but_many_add_up(players):
    players.see("Ash", 10.2, 8)
    assert (players.game.pieces["Ash"].move, players.game.place("Ash").x) == (None, 10.2)
    players.see("Ash", 10.4, 8)
    assert moved(players) == pytest.approx(0.4)


def test_putting_a_piece_back_cancels_its_move(players):
    players.see("Ash", 10, 14)
    players.see("Ash", 10.1, 8)
    assert players.game.pieces["Ash"].move is None


def test_a_move_goes_the_short_way_round_a_wall_unless_it_is_redrawn(players):
    players.drag("Ash", 18, 10)
    short = path_of(players.game, "Ash")
    assert max(y for _, y in short) > 12
    players.tell(Redraw(piece="Ash", via=[(15, 2)]))
    assert (15, 2) in path_of(players.game, "Ash")
    assert moved(players) > length_of(short)


def test_a_move_taken_back_is_not_counted_on_the_way_home(players):
    players.see("Ash", 10, 14)
    players.act("table:take-back", "Ash")
    players.see("Ash", 10, 11)
    assert (players.game.place("Ash").y, len(players.game.errands)) == (8, 1)
    players.see("Ash", 10.3, 8.1, facing=10)
    assert (players.game.pieces["Ash"].move, players.game.errands) == (None, ())


def test_a_missing_piece_keeps_its_place_until_it_is_asked_about(players):
    players.see("Birch", 20, 8)
    players.lift("Birch")
    assert players.game.place("Birch").point == (20, 8)
    players.act("confirm-all")
    assert "Birch" in str(players.prompt.text)
    players.choose("no")
    assert (players.game.on_table("blue"), players.game.errands) == (["Cedar"], ())


def test_an_answer_about_one_missing_piece_never_falls_on_another(players):
    for name, x in (("Ash", 10), ("Birch", 20)):
        players.see(name, x, 8)
        players.lift(name)
    players.act("confirm-all")
    players.see("Ash", 10, 8)
    players.choose("no")
    assert (players.prompt.piece, len(players.game.on_table())) == ("Birch", 3)


def test_the_tags_of_the_dead_and_tags_off_the_table_are_ignored(players):
    players.see("Ash", 10, 8)
    players.act("table:remove", "Birch")
    players.see("Birch", 35, 1)
    players.see("Ash", 40, 8)
    assert (players.game.on_table(), players.game.errands) == (["Ash", "Cedar"], ())
    assert players.game.place("Ash").point == (10, 8)


def test_a_removed_piece_can_be_brought_back(players):
    players.act("table:remove", "Cedar")
    players.act("table:done", "Cedar")
    players.act("table:return", "Cedar")
    assert players.game.errands[0].to.point == players.game.place("Cedar").point == (20, 20)


def test_a_move_made_while_a_question_is_open_counts_once_it_is_answered(players):
    players.act("table:end")
    players.see("Ash", 10, 14)
    assert players.game.place("Ash").y == 8
    players.choose("no")
    assert moved(players) == pytest.approx(6)


def test_a_cleared_table_is_laid_again_with_no_move_counted(players):
    players.see("Ash", 10, 8)
    players.act("table:pause")
    players.lift("Ash")
    players.act("table:resume")
    players.see("Ash", 30, 30)
    players.see("Ash", 10.2, 8)
    players.see("Birch", 25, 8)
    players.act("table:continue")
    assert [(errand.piece, errand.to.point) for errand in players.game.errands] == [("Birch", (20, 8))]
    assert not any(state.move or state.missing for state in players.game.pieces.values())


def test_the_players_word_on_sight_lasts_until_someone_moves(players):
    assert str(tape_of(players.game).verdict("Ash", "Birch").why) == "9″, sight blocked by wall"
    players.tell(Overrule(observer="Ash", target="Birch", sight="partial"))
    players.tell(Overrule(observer="Ash", target="Birch", range=8.5))
    assert (
        str(tape_of(players.game).verdict("Ash", "Birch").why) == "8.5″, sight ruled partial by the players"
    )
    players.drag("Birch", 21, 8)
    assert tape_of(players.game).verdict("Ash", "Birch").sight == "blocked"


def test_a_piece_is_on_the_ground_floor_until_told_and_comes_down_on_leaving(players):
    players.see("Ash", 5, 22)
    assert players.game.place("Ash").z == 0
    players.act("table:floor", "Ash", target="3.0")
    players.see("Ash", 6, 23)
    assert players.game.place("Ash").z == 3
    players.see("Ash", 12, 23)
    players.see("Ash", 6, 23)
    assert players.game.place("Ash").z == 0


def test_a_number_tapped_in_stays_while_the_die_does(players):
    unread = DiceSeen(dice=[Die("red", None, 5, 5)])
    players.tell(unread)
    players.tell(NameDie(at=(5.2, 5), value=2))
    players.tell(unread)
    assert players.game.dice[0].value == 2
    players.tell(DiceSeen(dice=[Die("red", None, 9, 9)]))
    assert players.game.dice[0].value is None


def test_amending_the_set_up_keeps_places_and_mends_heights(players):
    players.drag("Ash", 10, 14)
    hill = {"name": "hill", "kind": "hill", "height": 2, "outline": [[8, 12], [12, 12], [12, 16], [8, 16]]}
    pieces = [{"name": "Ash", "side": "red"}, {"name": "Dock", "side": "blue"}]
    players.tell(Amend(scenario=yard(terrain=[hill], pieces=pieces)))
    assert (players.game.place("Ash")[:3], list(players.game.pieces)) == ((10, 14, 2), ["Ash", "Dock"])


@pytest.mark.parametrize(
    ("attempt", "code"),
    [
        (lambda players: players.drag("Elm", 1, 1), "no-piece"),
        (lambda players: players.drag("Ash", 50, 1), "off-table"),
        (lambda players: players.act("confirm", "Ash"), "not-offered"),
        (lambda players: players.roll(6), "no-prompt"),
        (lambda players: (players.act("table:end"), players.roll(6)), "bad-answer"),
        (lambda players: (players.act("table:end"), players.drag("Ash", 1, 1)), "prompt-open"),
        (lambda players: (players.act("table:pause"), players.drag("Ash", 1, 1)), "paused"),
    ],
)
def test_what_cannot_apply_is_refused_with_a_stable_code(players, attempt, code):
    with pytest.raises(Refusal) as refusal:
        attempt(players)
    assert refusal.value.code == code
