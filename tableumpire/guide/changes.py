"""One change to a scenario gives the next scenario, or BadInput."""

from typing import assert_never

from tableumpire.board.inputs.complaints import checked
from tableumpire.board.table import Table
from tableumpire.guide import forces, tracing
from tableumpire.guide.forces import Draft, change, named
from tableumpire.rules.engine.ruleset import ruleset_named
from tableumpire.rules.scenarios.scenario import RulesetName, Scenario
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.rules.skirmish.setup.keys import SkirmishKeys
from tableumpire.rules.stealth.setup.keys import StealthKeys
from tableumpire.web.setup import edits

_RULES_TABLES = ("options", "suits", "training", "weapons", "profiles", "patrol_points", "noises")


def changed(scenario: Scenario, edit: edits.Change) -> Scenario:
    draft = scenario.model_dump(mode="json", exclude_defaults=True)
    draft["pieces"] = draft.get("pieces", [])
    draft["terrain"] = [feature.model_dump(mode="json") for feature in scenario.terrain]
    match edit:
        case edits.ChangeGame():
            _change_game(draft, scenario, edit)
        case edits.AddPieces():
            forces.add_pieces(draft, edit)
        case edits.ChangePiece():
            forces.change_piece(draft, edit)
        case edits.RemovePiece():
            draft["pieces"].remove(named(draft["pieces"], edit.name))
        case edits.RenameSide():
            forces.rename_side(draft, edit)
        case edits.EnlargeTags():
            forces.enlarge_tags(draft, edit)
        case edits.Trace():
            tracing.trace(draft, edit)
        case edits.ChangeTerrain():
            tracing.change_terrain(draft, edit)
        case edits.RemoveTerrain():
            draft["terrain"].remove(named(draft["terrain"], edit.name))
        case _:
            assert_never(edit)
    return scenario_from(draft)


def _change_game(draft: Draft, scenario: Scenario, edit: edits.ChangeGame) -> None:
    if edit.name is not None:
        draft["name"] = edit.name
    if edit.ruleset and edit.ruleset != scenario.ruleset:
        _change_ruleset(draft, scenario, edit.ruleset)
    change(draft.setdefault("options", {}), edit.options)
    change(draft["table"], edit.table)
    # What a smaller table leaves off its edge is placed again at deployment.
    table = checked(Table, draft["table"], ("table",))
    for piece in draft["pieces"]:
        if "at" in piece and not table.holds(*piece["at"]):
            del piece["at"]
    for markers in ("patrol_points", "noises"):
        draft[markers] = [marker for marker in draft.get(markers, []) if table.holds(*marker["at"])]


def _change_ruleset(draft: Draft, scenario: Scenario, ruleset: RulesetName) -> None:
    """The figures keep their names, bases and tags, and lose what only the old rules knew."""
    draft["ruleset"] = ruleset
    for key in _RULES_TABLES:
        draft.pop(key, None)
    usual = ruleset_named(ruleset).catalogue(Scenario(ruleset=ruleset, table=scenario.table)).sides
    for piece in draft["pieces"]:
        for key in (*StealthKeys.model_fields, *SkirmishKeys.model_fields, "status"):
            piece.pop(key, None)
        if has_fixed_sides(ruleset) and piece["side"] not in usual:
            piece["side"] = usual[min(scenario.sides.index(piece["side"]), len(usual) - 1)]


def has_fixed_sides(ruleset: RulesetName) -> bool:
    return ruleset == "stealth"
