"""Changes to the terrain, made on a scenario's data before it is checked again."""

from collections.abc import Sequence
from typing import assert_never

import shapely.affinity

from tableumpire.board.groups import extent_of, group_of, middle_of, moved
from tableumpire.board.inputs.complaints import checked
from tableumpire.board.inputs.fields import Point
from tableumpire.board.terrain import Terrain
from tableumpire.guide import carving, tracing
from tableumpire.guide.forces import Draft, free_name, named
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.web.setup import terrain_edits as edits

_BETWEEN_INCHES = 1.0


def edit_terrain(draft: Draft, scenario: Scenario, edit: edits.TerrainEdit) -> None:
    """A figure whose floor has gone from under him starts on the ground."""
    _edit(draft, scenario, edit)
    if aloft := [piece for piece in draft["pieces"] if piece.keys() >= {"at", "z"}]:
        board = checked(Scenario, {"table": draft["table"], "terrain": draft["terrain"]}).board
        for piece in (each for each in aloft if not board.bears(each["at"][0], each["at"][1], each["z"])):
            del piece["z"]


def _edit(draft: Draft, scenario: Scenario, edit: edits.TerrainEdit) -> None:
    if isinstance(edit, edits.Trace):
        return tracing.trace(draft, edit)
    if isinstance(edit, edits.StampTerrain):
        return _add(draft, moved(edit.terrain, edit.at))
    entry = named(draft["terrain"], edit.name)
    feature = scenario.terrain[draft["terrain"].index(entry)]
    group, (x, y) = group_of(feature, scenario.terrain), middle_of(feature)
    match edit:
        case edits.ChangeTerrain():
            tracing.change_terrain(entry, feature, edit)
        case edits.CarveTerrain():
            carving.carve(entry, feature, scenario.board, edit)
        case edits.MoveTerrain():
            shrink = tracing.shrink_of(feature, edit.viewpoint)
            for each in moved(group, (x + edit.by[0] * shrink, y + edit.by[1] * shrink), edit.degrees):
                named(draft["terrain"], each.name).update(each.model_dump(mode="json"))
        case edits.DuplicateTerrain():
            dx, dy = _step_aside(group, scenario)
            _add(draft, moved(group, (x + dx, y + dy)))
        case edits.RemoveTerrain():
            # A ruin's walls stand without its area of cover.
            for each in [feature] if feature.kind == "ruin" else group:
                draft["terrain"].remove(named(draft["terrain"], each.name))
        case _:
            assert_never(edit)
    return None


def _add(draft: Draft, group: Sequence[Terrain]) -> None:
    for feature in group:
        name = free_name(feature.name, {each["name"] for each in draft["terrain"]})
        draft["terrain"].append(feature.but(name=name, objective=False).model_dump(mode="json"))


def _step_aside(group: Sequence[Terrain], scenario: Scenario) -> Point:
    """To whichever side has the most bare table."""
    shape = extent_of(group).convex_hull
    left, near, right, far = shape.bounds
    wide, deep = right - left + _BETWEEN_INCHES, far - near + _BETWEEN_INCHES
    bare = shapely.box(0, 0, scenario.table.width, scenario.table.depth) - extent_of(scenario.terrain)
    steps = [(wide, 0.0), (-wide, 0.0), (0.0, -deep), (0.0, deep)]
    return max(steps, key=lambda step: round((shapely.affinity.translate(shape, *step) & bare).area, 2))
