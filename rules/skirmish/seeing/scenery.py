"""Terrain that the battle makes: smoke, wrecks and ruins."""

from collections.abc import Iterable

import shapely

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.fields import Point
from tableumpire.board.ranges import footprint
from tableumpire.board.terrain import USUAL_HEIGHT, Kind, Terrain
from tableumpire.board.wording import say
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.skirmish.battle import battle_of, change_battle
from tableumpire.rules.skirmish.setup.forces import forces_of


def _set_terrain(ruling: Ruling, terrain: Iterable[Terrain]) -> None:
    ruling.change(scenario=ruling.game.scenario.but(terrain=tuple(terrain)))


def _add(ruling: Ruling, name: str, kind: Kind, shape: shapely.Geometry, height: float) -> None:
    outline = tuple((round(x, 3), round(y, 3)) for x, y in shapely.get_coordinates(shape)[:-1].tolist())
    kept = [feature for feature in ruling.game.scenario.terrain if feature.name != name]
    # A game over the limit could be saved but never loaded.
    if sum(feature.corners for feature in kept) + len(outline) <= limits.TERRAIN_CORNERS:
        _set_terrain(ruling, [*kept, Terrain(name=name, kind=kind, outline=outline, height=height)])


def _clear(ruling: Ruling, names: set[str]) -> None:
    terrain = ruling.game.scenario.terrain
    if any(feature.name in names for feature in terrain):
        _set_terrain(ruling, (feature for feature in terrain if feature.name not in names))


def lay_smoke(ruling: Ruling, at: Point) -> int:
    """Gives the last turn that it hangs for."""
    game, options = ruling.game, forces_of(ruling.game.scenario).options
    taken = {feature.name for feature in game.scenario.terrain}
    name = next(name for n in range(len(taken) + 1) if (name := f"smoke {n + 1}") not in taken)
    height = min(game.board.ground_height(*at) + USUAL_HEIGHT["smoke"], limits.TABLE_INCHES)
    _add(ruling, name, "smoke", shapely.Point(at).buffer(options.smoke_radius, quad_segs=6), height)
    last = game.turn + options.smoke_turns
    change_battle(ruling, smoke={**battle_of(game).smoke, name: last})
    return last


def clear_old_smoke(ruling: Ruling) -> None:
    smoke = battle_of(ruling.game).smoke
    if gone := {name for name, last in smoke.items() if last <= ruling.game.turn}:
        _clear(ruling, gone)
        change_battle(ruling, smoke={name: last for name, last in smoke.items() if name not in gone})
        ruling.log("smoke", say("smoke-clears", "The smoke clears: {text}.", ", ".join(sorted(gone))))


def _wreck_name(name: str) -> str:
    return f"wreck of {name}"[: limits.NAME_LETTERS].strip()


def leave_wreck(ruling: Ruling, name: str) -> None:
    """A wreck is a low wall: hard cover that can be seen over, and an obstacle."""
    standing = ruling.game.standing(name)
    core, radius = footprint(standing)
    height = min(standing.stance.z + min(standing.piece.height, USUAL_HEIGHT["wall"]), limits.TABLE_INCHES)
    _add(
        ruling,
        _wreck_name(name),
        "wall",
        shapely.buffer(core, radius, quad_segs=3) if radius else core,
        height,
    )


def clear_wreck(ruling: Ruling, name: str) -> None:
    _clear(ruling, {_wreck_name(name)})


def ruin(ruling: Ruling, feature: Terrain) -> None:
    """Whoever stood on its roof comes down with it."""
    terrain = ruling.game.scenario.terrain
    _set_terrain(ruling, (each.but(kind="ruin") if each.name == feature.name else each for each in terrain))
    for name in ruling.game.on_table():
        at = ruling.game.pieces[name].at
        if at and shapely.intersects_xy(feature.shape, *at.point):
            ruling.change_piece(name, at=ruling.game.stance_at(name, at.point, at.facing, at.error))
