import os

import numpy as np
import pytest
import shapely

from tableumpire.dashboard import Dashboard
from tableumpire.guide.shelf import EMPTY
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tests.tableumpire.guide.conftest import Tablet

ABOVE = (18, 18, 50)


def traced(tablet, tool, points, viewpoint=None, **keys):
    return tablet.edit("trace", tool=tool, points=points, keys=keys, viewpoint=viewpoint)["terrain"][-1]


def test_figures_are_numbered_and_each_has_its_own_tag(tablet):
    tablet.add("Scout")
    tablet.add("Scout", count=2, tagging="qr")
    pieces = tablet.add("Scout 2", tagging="none")
    assert [piece["name"] for piece in pieces] == ["Scout", "Scout 2", "Scout 3", "Scout 4"]
    assert [(bool(each["aruco"]), each["qr"]) for each in pieces] == [
        (True, None), (False, "TU-1"), (False, "TU-2"), (False, None),
    ]  # fmt: skip


@pytest.mark.parametrize("ruleset", ["stealth", "sf-skirmish", "measure"])
def test_every_profile_and_switch_on_offer_is_accepted(tablet, ruleset):
    catalogue = ruleset_named(ruleset).catalogue(EMPTY.but(ruleset=ruleset))
    tablet.edit(
        "change-game",
        ruleset=ruleset,
        options={each.key: each.default for each in catalogue.switches if not each.of_table},
    )
    for preset in catalogue.presets:
        scenario = tablet.edit("add-pieces", name="Figure", keys={"side": catalogue.sides[0], **preset.keys})
    assert len(scenario["pieces"]) == len(catalogue.presets)
    tablet.ask("start", {})


def test_the_side_that_the_app_plays_may_be_renamed_or_removed(tablet):
    tablet.edit("change-game", ruleset="sf-skirmish")
    for side in ("red", "black"):
        tablet.edit("add-pieces", name="Figure", keys={"side": side})
    tablet.edit("change-game", options={"automatic": "Black"})
    assert tablet.edit("rename-side", side="black", to="pirates")["options"] == {"automatic": ["pirates"]}
    assert tablet.edit("remove-side", side="pirates")["options"] == {}


def test_a_strangers_tag_goes_to_a_figure_that_had_another(tablet):
    tablet.add("Scout", tagging="qr")
    (scout,) = tablet.edit("change-piece", name="Scout", keys={"aruco": 88}, tagging="aruco")["pieces"]
    assert (scout["aruco"], scout["qr"]) == (88, None)


def test_only_tags_that_are_too_small_are_enlarged(tablet):
    tablet.add("Scout")
    tablet.add("Spy", tagging="qr")
    tablet.edit("add-pieces", name="Tank", keys={"side": "red", "tag_mm": 30})
    pieces = tablet.edit("enlarge-tags", tag_mm=22, qr_mm=40)["pieces"]
    assert [piece["tag_mm"] for piece in pieces] == [22, 40, 30]


def test_other_rules_keep_the_figures_and_their_tags(tablet):
    tablet.edit("change-game", ruleset="sf-skirmish")
    tablet.edit("add-pieces", name="Marine", keys={"side": "marines", "suit": "combat"})
    before = tablet.add("Pirate", "pirates")
    after = tablet.edit("change-game", ruleset="stealth")["pieces"]
    assert {piece["side"] for piece in after} == {"defenders", "infiltrators"}
    assert [(each["aruco"], each.get("suit")) for each in after] == [(each["aruco"], None) for each in before]
    assert tablet.edit("undo")["pieces"] == before


def test_a_sample_fits_on_a_smaller_table(tablet):
    before = tablet.edit("begin", sample="sample/raid")
    after = tablet.edit("change-game", table={"width": 24, "depth": 24})
    assert len(after["pieces"]) == len(before["pieces"])
    assert any(piece["at"] is None for piece in after["pieces"])


def test_a_tap_sent_twice_applies_once(tablet):
    tap = tablet.tapped("add-pieces", name="Scout", keys={"side": "red"})
    assert [len(tablet.ask("edit", tap)["scenario"]["pieces"]) for _ in range(2)] == [1, 1]


def test_what_is_refused_changes_nothing(tablet):
    tablet.add("Scout", count=2)
    before = tablet.ask("state")
    twin = tablet.tapped("change-piece", name="Scout 1", keys={"name": "Scout 2"})
    assert "two pieces are named" in tablet.refusal("edit", twin)
    assert "another screen" in tablet.refusal("edit", tablet.tapped("remove-piece", name="Nobody"))
    assert "../a.csv, row 3" in tablet.refusal("roster?name=../a.csv", b"name,side\nAnn,red\nBo,")
    assert "not valid TOML" in tablet.refusal("scenario", b"name,side")
    assert "no longer there" in tablet.refusal("edit", tablet.tapped("begin", sample="saved/../draft"))
    assert tablet.ask("state") == before


def test_a_first_roster_chooses_the_rules(tablet):
    after = tablet.ask("roster", b"name,side,suit\nAnn,red,Power Armor")
    assert after["scenario"]["ruleset"] == "sf-skirmish"
    assert "the rules have changed" in after["warnings"][0]


def test_a_roster_with_weapons_keeps_your_own_rules_and_a_mended_one_says_what_changed(tablet):
    first = tablet.ask("roster", b"name,side,weapons\nAnn,red,rifle")
    assert (first["scenario"]["ruleset"], first["added"], first["warnings"]) == ("measure", 1, [])
    mended = tablet.ask("roster", b"name,side,weapons\nAnn,red,")
    assert (mended["added"], mended["changed"]) == (0, ["Ann: weapons cleared."])


def test_a_roof_is_brought_down_to_its_footprint_and_a_wood_is_not(tablet):
    # From 50″ up, what is 5″ high appears a ninth further out.
    roof = traced(tablet, "rectangle", [(28, 28), (38, 33)], ABOVE, kind="building", height=5)
    assert shapely.Polygon(roof["outline"]).bounds == (27, 27, 36, 31.5)
    wood = traced(tablet, "rectangle", [(28, 28), (33, 33)], ABOVE, kind="woods", height=5)
    assert shapely.Polygon(wood["outline"]).bounds == (28, 28, 33, 33)


def test_a_new_height_corrects_the_outline_again_and_a_new_name_does_not(tablet):
    traced(tablet, "rectangle", [(28, 28), (38, 33)], ABOVE, kind="building", height=10)
    tablet.edit("change-terrain", name="building 1", keys={"height": 5}, viewpoint=ABOVE)
    renamed = tablet.edit("change-terrain", name="building 1", keys={"name": "barn"}, viewpoint=(0, 0, 30))
    assert shapely.Polygon(renamed["terrain"][0]["outline"]).bounds == (27, 27, 36, 31.5)


def test_a_shaky_loop_that_crosses_its_start_becomes_a_tidy_outline(tablet):
    turns = np.linspace(0, 2.2 * np.pi, 300)
    radii = 4 + np.random.default_rng(1).normal(0, 0.03, 300) + 0.3 * np.cos(turns / 2.2 * 1.5)
    points = (18 + radii * [np.cos(turns), np.sin(turns)]).T.tolist()
    outline = traced(tablet, "freehand", points, kind="hill")["outline"]
    assert len(outline) < 40 and shapely.Polygon(outline).area == pytest.approx(np.pi * 16, rel=0.1)


def test_a_wobbly_wall_is_straight_and_a_corner_is_kept(tablet):
    wall = traced(tablet, "wall", [(5, 5), (7, 5.2), (9, 4.9), (11, 5), (11.1, 8), (11, 10)], kind="wall")
    assert len(wall["outline"]) == 6 and shapely.Polygon(wall["outline"]).area == pytest.approx(11 * 0.3)


@pytest.mark.parametrize("tool", ["rectangle", "wall", "freehand"])
def test_a_dab_is_not_terrain(tablet, tool):
    dab = tablet.tapped("trace", tool=tool, points=[(5, 5), (5, 5)], keys={"kind": "wall"})
    assert "too small" in tablet.refusal("edit", dab)


def test_a_scribble_is_refused(tablet):
    points = np.random.default_rng(1).uniform(0, 36, (5000, 2)).round(2).tolist()
    scribble = tablet.tapped("trace", tool="freehand", points=points, keys={"kind": "hill"})
    assert "too many bends" in tablet.refusal("edit", scribble)


def test_set_up_is_taken_up_again_after_a_restart(tmp_path):
    with Dashboard(tmp_path) as first:
        pieces = Tablet(first).add("Scout")
    with Dashboard(tmp_path) as second:
        assert Tablet(second).ask("state")["scenario"]["pieces"] == pieces


def test_a_draft_that_cannot_be_read_is_reported_and_kept(tmp_path):
    (tmp_path / "draft.toml").write_text("format = 2")
    with Dashboard(tmp_path) as dashboard:
        assert "format 2" in Tablet(dashboard).ask("games")["trouble"]
        Tablet(dashboard).add("Scout")
    assert (tmp_path / "draft.unread.toml").read_text() == "format = 2"


def test_a_saved_scenario_that_was_mistyped_is_named_with_its_fault(tablet, tmp_path):
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios" / "farm.toml").write_text("[table]\nwidht = 36\ndepth = 36")
    # What macOS leaves beside a file on a memory stick.
    (tmp_path / "scenarios" / "._farm.toml").write_bytes(b"\0\5\26\7")
    (fault,) = tablet.ask("games")["unread"]
    assert "farm.toml, line 2" in fault and 'Did you mean "width"' in fault


def test_a_game_starts_after_the_old_ones_were_cleared_away(tablet, tmp_path):
    (tmp_path / "games").rmdir()
    tablet.add("Scout")
    tablet.ask("start", {})
    assert len(tablet.ask("games")["saved"]) == 1


@pytest.mark.skipif(os.name == "nt", reason="links need privileges on Windows")
def test_a_saved_game_that_is_gone_does_not_hide_the_others(tablet, tmp_path):
    tablet.add("Scout")
    tablet.ask("start", {})
    (tmp_path / "games" / "club.umpire").symlink_to(tmp_path / "unplugged")
    assert len(tablet.ask("games")["saved"]) == 1


def test_a_name_chooses_no_path_and_no_other_scenario_is_saved_over(tablet, tmp_path):
    paths = []
    for figure in ("Ann", "Bo"):
        tablet.edit("begin")
        tablet.edit("change-game", name="../../Raid")
        tablet.ask("save", {})
        tablet.add(figure)
        paths.append(tablet.ask("save", {})["path"])
    assert paths == [str(tmp_path / "scenarios" / name) for name in ("raid.toml", "raid-2.toml")]
    assert load_scenario(tmp_path / "scenarios" / "raid.toml").pieces[0].name == "Ann"


def test_a_downloaded_scenario_opens_as_it_was(tablet):
    before = tablet.edit("begin", sample="sample/raid")
    file = tablet.ask("scenario.toml")
    tablet.edit("begin")
    assert tablet.ask("scenario", file)["scenario"] == before


def test_a_second_tap_on_start_starts_no_second_game(tablet):
    assert "nobody on the table" in tablet.refusal("start", {})
    tablet.add("Scout")
    tablet.ask("start", {})
    tablet.send("start", {})
    assert len(tablet.ask("games")["saved"]) == 1


def test_in_mid_game_an_edit_goes_into_the_game_and_a_new_set_up_does_not(tablet):
    tablet.add("Scout")
    tablet.ask("start", {})
    tablet.add("Latecomer")
    tablet.edit("begin", "edit?new", sample="sample/raid")
    assert [piece.name for piece in tablet.umpire.scenario().pieces] == ["Scout", "Latecomer"]
    assert "mid-game" in tablet.refusal("edit", tablet.tapped("change-game", ruleset="stealth"))
    assert "in play" in tablet.refusal("edit", tablet.tapped("begin"))
    renaming = tablet.tapped("change-piece", name="Scout", keys={"name": "Ann"})
    assert "would forget its place" in tablet.refusal("edit", renaming)

    (first,) = tablet.ask("games")["saved"]
    tablet.ask("start", {})
    assert "nothing to undo" in tablet.refusal("edit", tablet.tapped("undo"))
    tablet.ask("resume", {"game": first["id"]})
    assert len(tablet.umpire.scenario().pieces) == 2
