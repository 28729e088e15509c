"""Scenarios and games are never lost by accident, and can be deleted on purpose."""

import pytest

from tableumpire.dashboard import Dashboard
from tableumpire.rules.engine.commands import Drag
from tests.rules.playing import yard
from tests.tableumpire.guide.conftest import Tablet


def shelved(tablet):
    """Each scenario's figures, by its id."""
    found = [each for each in tablet.ask("games")["scenarios"] if each["id"].startswith("saved/")]
    return {each["id"]: [piece["name"] for piece in each["scenario"]["pieces"]] for each in found}


def add(tablet, name, to="edit"):
    return tablet.edit("add-pieces", to, name=name, keys={"side": "red"})


def test_saving_the_game_in_play_leaves_another_of_the_same_name_alone(tablet):
    add(tablet, "Raider")
    tablet.ask("start", {})
    add(tablet, "Marine", "edit?new")
    tablet.ask("save?new", {})
    for name in ("Second", "Third"):
        add(tablet, name)
        tablet.ask("save", {})
    assert sorted(shelved(tablet).values()) == [["Marine"], ["Raider"], ["Raider", "Second", "Third"]]


def test_a_draft_brought_back_by_undo_is_not_saved_over_the_one_that_replaced_it(tablet):
    add(tablet, "Ann")
    tablet.edit("begin")
    add(tablet, "Bo")
    tablet.ask("save", {})
    tablet.edit("undo")
    tablet.edit("undo")
    add(tablet, "Cid")
    tablet.ask("save", {})
    assert sorted(shelved(tablet).values()) == [["Ann"], ["Ann", "Cid"], ["Bo"]]


def test_a_file_that_was_edited_since_it_was_saved_is_not_saved_over(tablet, tmp_path):
    add(tablet, "Ann")
    tablet.ask("save", {})
    file = tmp_path / "scenarios" / "untitled-game.toml"
    file.write_text(file.read_text().replace("Ann", "Anna"))
    add(tablet, "Bo")
    tablet.ask("save", {})
    assert sorted(shelved(tablet).values()) == [["Ann", "Bo"], ["Anna"]]


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("Налёт", "налёт"),
        ("夜の襲撃", "夜の襲撃"),
        ("Été: Łódź", "ete-łodz"),
        ("?!", "scenario"),
        ("NUL", "nul-game"),
    ],
)
def test_a_file_is_named_in_any_script(tablet, name, stem):
    tablet.edit("change-game", name=name)
    tablet.ask("save", {})
    assert list(shelved(tablet)) == [f"saved/{stem}"]
    assert tablet.send("scenario.toml").headers["Content-Disposition"].isascii()


def test_a_draft_that_a_sample_replaces_outlasts_a_restart(tmp_path):
    with Dashboard(tmp_path) as first:
        tablet = Tablet(first)
        add(tablet, "Ann")
        for sample in ("sample/raid", "sample/meeting"):
            tablet.edit("begin", sample=sample)
    with Dashboard(tmp_path) as second:
        assert list(shelved(Tablet(second)).values()) == [["Ann"]]


def test_a_tab_left_in_the_guide_follows_its_scenario_into_the_game_and_changes_no_other(tablet):
    add(tablet, "Ann")
    left_open = f"?new&showing={tablet.ask('state')['id']}"
    for _ in range(2):
        tablet.ask(f"start{left_open}", {})
    add(tablet, "Bo", f"edit{left_open}")
    assert [piece.name for piece in tablet.umpire.scenario().pieces] == ["Ann", "Bo"]
    assert (tablet.ask("games")["draft"], len(tablet.ask("games")["saved"])) == (None, 1)

    tablet.umpire.start(yard())
    refused = tablet.send(f"edit{left_open}", tablet.tapped("remove-piece", name="Ash"))
    assert (refused.status_code, refused.json["code"]) == (409, "replaced")
    assert tablet.umpire.scenario() == yard()


def test_the_game_on_offer_is_the_one_that_was_played_however_often_the_program_restarts(tmp_path):
    with Dashboard(tmp_path) as first:
        assert first.umpire.restart(yard()) is None
        first.umpire.tap(Drag(piece="Ash", to=(1, 1)), "tap", None)
        played = first.umpire.snapshot().game_id
    with Dashboard(tmp_path) as second:
        assert Tablet(second).ask("games")["unfinished"]["id"] == played
        second.umpire.restart(yard())
        # As a camera would, with no tap.
        second.umpire.live.tap(Drag(piece="Ash", to=(2, 2)))
    with Dashboard(tmp_path) as third:
        third.umpire.restart(yard())
        assert Tablet(third).ask("unfinished")["game"]["id"] == played
        third.umpire.tap(Drag(piece="Ash", to=(3, 3)), "tap", None)
        assert Tablet(third).ask("unfinished")["game"] is None


def test_only_what_is_listed_can_be_deleted_and_not_from_under_another_copy(tablet, tmp_path):
    add(tablet, "Ann")
    tablet.ask("start", {})
    (game,) = tablet.ask("games")["saved"]
    before = tablet.ask("games")["scenarios"]
    for id in ("sample/raid", "saved/../draft"):
        assert tablet.ask("delete", {"kind": "scenario", "id": id})["scenarios"] == before
    assert (tmp_path / "draft.toml").exists()
    assert "no such saved game" in tablet.refusal("delete", {"kind": "game", "id": "../draft"})
    with Dashboard(tmp_path) as other:
        assert "another copy" in Tablet(other).refusal("delete", {"kind": "game", "id": game["id"]})
    assert tablet.ask("delete", {"kind": "game", "id": game["id"]})["saved"] == []
    assert tablet.umpire.scenario() is None
