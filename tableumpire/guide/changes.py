"""One change to a scenario gives the next scenario, or BadInput."""

from tableumpire.board.inputs.complaints import checked
from tableumpire.board.table import Table
from tableumpire.guide import forces
from tableumpire.guide.forces import Draft, change, named
from tableumpire.guide.terrain import edit_terrain
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.web.setup import edits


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
        case edits.ChangeWeapon():
            forces.change_weapon(draft, edit)
        case edits.RemoveSide():
            forces.remove_side(draft, edit)
        case edits.RenameSide():
            forces.rename_side(draft, edit)
        case edits.EnlargeTags():
            forces.enlarge_tags(draft, edit)
        case _:
            edit_terrain(draft, scenario, edit)
    if not isinstance(edit, edits.ChangeGame):
        _follow_sides(draft, scenario, edit)
    return scenario_from(draft)


def _follow_sides(draft: Draft, scenario: Scenario, edit: edits.Change) -> None:
    """An option that lists sides follows one that is renamed, and lets go of one that is gone."""
    renamed = {edit.side.casefold(): edit.to} if isinstance(edit, edits.RenameSide) else {}
    left = {str(piece.get("side")).casefold() for piece in draft["pieces"]}
    for switch in ruleset_named(scenario.ruleset).catalogue(scenario).switches:
        if switch.of_sides and (listed := draft.get("options", {}).get(switch.key)):
            named = map(str, listed if isinstance(listed, list) else [listed])
            sides = (renamed.get(side.casefold(), side) for side in named)
            change(draft["options"], {switch.key: [s for s in sides if s.casefold() in left] or None})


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
        if _is_off(table, piece):
            del piece["at"]
    for key in draft.keys() - Scenario.model_fields.keys():
        if isinstance(draft[key], list):
            draft[key] = [each for each in draft[key] if not _is_off(table, each)]
        elif _is_off(table, draft[key]):
            # The only one of its kind, such as a mission's marker, is brought to the edge.
            draft[key]["at"] = list(map(min, draft[key]["at"], (table.width, table.depth)))


def _is_off(table: Table, entry: object) -> bool:
    return isinstance(entry, dict) and "at" in entry and not table.holds(*entry["at"])


def _change_ruleset(draft: Draft, scenario: Scenario, name: str) -> None:
    """The figures keep their names, bases and tags, and lose what only the old rules knew."""
    draft["ruleset"], fixed = name, list(ruleset_named(name).fixed_sides)
    for key in ("options", *(scenario.model_extra or ())):
        draft.pop(key, None)
    for figure, piece in zip(scenario.pieces, draft["pieces"], strict=True):
        for key in ("team", "figures", "status", *(figure.model_extra or ())):
            piece.pop(key, None)
        if fixed and figure.side not in fixed:
            piece["side"] = fixed[min(scenario.sides.index(figure.side), len(fixed) - 1)]
