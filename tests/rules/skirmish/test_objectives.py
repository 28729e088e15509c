import math

import pytest

from tableumpire.board.inputs.complaints import Complaint
from tests.rules.skirmish.battles import Battle, black, box, red

MAST = {"objectives": [{"name": "the mast", "at": [10, 10]}]}


def after_a_turn(*pieces, **options):
    battle = Battle(*pieces, tables=MAST, **options)
    battle.rest(*(each["name"] for each in pieces))
    return battle


@pytest.mark.parametrize(
    ("rival", "options", "points"),
    [
        (black("b", 30, 30), {}, "red 1, black 0"),
        (black("b", 13.5, 10), {}, "red 1, black 0"),
        (black("b", 13.5, 10), {"holding": "no-enemy"}, "red 0, black 0"),
        (black("b", 13.5, 10, figures=2), {}, "red 0, black 0"),
        (black("b", 13.5, 10, figures=3), {}, "red 0, black 1"),
        (black("b", 13.6, 10, figures=3), {}, "red 1, black 0"),
        (black("b", 13, 10, profile="gunship"), {"holding": "no-enemy"}, "red 1, black 0"),
        (black("b", 30, 30), {"scoring": "last-turn"}, "red 0, black 0"),
    ],
)
def test_the_side_with_most_models_in_its_radius_scores_an_objective(rival, options, points):
    assert f"Points: {points}." in after_a_turn(red("r", 8, 10, figures=2), rival, **options).notices


@pytest.mark.parametrize("options", [{"turn_limit": 1}, {"objective_turns": 1, "scoring": "last-turn"}])
def test_points_decide_the_game_after_the_last_turn(options):
    battle = after_a_turn(red("r", 30, 30, figures=9), black("b", 10, 10), **options)
    assert battle.game.outcome.winner == "black"
    assert battle.ending == "Black wins on objectives. Points: red 0, black 1."


def test_level_points_are_a_draw():
    battle = after_a_turn(red("r", 30, 30), black("b", 40, 10), turn_limit=1)
    assert battle.game.outcome.winner is None and battle.ending.startswith("A draw")


@pytest.mark.parametrize(("figures", "asks"), [(1, True), (2, False)])
def test_a_close_call_is_asked_about_only_if_it_matters(figures, asks):
    battle = Battle(red("r", 8, 10, figures=figures), black("b", 13.5, 10), tables=MAST)
    battle.see("b", 13.52, 10, error=0.1)
    battle.rest("r", "b")
    assert bool(battle.prompt) == asks
    if asks:
        battle.choose("no")
    assert "Points: red 1, black 0." in battle.notices


def test_a_secret_piece_is_not_counted_on_the_board_and_shows_itself_to_score():
    woods = box("woods", "woods", 2, 2, 20, 20)
    battle = Battle(red("r", 40, 40), black("b", 10, 10, secret=True), terrain=[woods], tables=MAST)
    assert [str(mark.label) for mark in battle.scene.marks if mark.kind == "ring"] == ["the mast"]
    battle.rest("r", "b")
    assert [str(mark.label) for mark in battle.scene.marks if mark.kind == "ring"] == ["the mast: black 1"]


def test_three_are_set_out_on_open_ground_between_the_sides():
    hut = box("hut", "building", 22, 23, 26, 25)
    battle = Battle(red("r", 4, 24), black("b", 44, 24), terrain=[hut], start=False)
    battle.act("objectives")
    spots = [mark.points[0] for mark in battle.scene.marks if mark.kind == "ring"]
    assert len(spots) == 3 and not any(battle.game.board.features_at(*spot) for spot in spots)
    assert all(math.dist(spot, (4, 24)) == pytest.approx(math.dist(spot, (44, 24))) for spot in spots)


def test_one_off_the_table_is_refused():
    with pytest.raises(Complaint, match='objective "lost" is at'):
        Battle(red("r", 4, 4), tables={"objectives": [{"name": "lost", "at": [60, 4]}]})
