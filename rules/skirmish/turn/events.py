"""The six random events. Each falls on the unit that has just been named to act."""

import math
import re
from fractions import Fraction

import shapely

from tableumpire.board.ranges import inches
from tableumpire.board.terrain import Terrain
from tableumpire.board.wording import Throw
from tableumpire.rules.engine.offers import Mark, chance
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.skirmish.battle import (
    able,
    activation_of,
    battle_of,
    change_activation,
    roll_d6s,
    roll_throw,
)
from tableumpire.rules.skirmish.fighting.chances import at_least, reaches
from tableumpire.rules.skirmish.fighting.harm import area_attack, strike
from tableumpire.rules.skirmish.fighting.machines import change_damage, damage_of
from tableumpire.rules.skirmish.seeing.scenery import ruin
from tableumpire.rules.skirmish.setup.forces import Unit, forces_of
from tableumpire.rules.skirmish.state import Hindrance, Impact
from tableumpire.rules.skirmish.words import capital

SCATTER = Throw(4)
BOGS_DOWN = at_least(4)
# Terrain has no kind for cargo, so its name tells.
_CARGO = re.compile(r"cargo|crate|container|barrel|fuel", re.IGNORECASE)


def roll_event(ruling: Ruling, unit: Unit) -> None:
    (rolled,) = roll_d6s(
        ruling,
        f"Roll for the random event that falls on {unit.name}.",
        1,
        unit.members[0],
        why="1: it may not move. 2: a meteor. 3: murk cuts its range. 4: a vehicle may fall in a crevasse. "
        "5: cargo or a building explodes. 6: it may neither move nor shoot.",
        odds=[chance("Each event", Fraction(1, 6))],
    )
    murk = inches(forces_of(ruling.game.scenario).options.murk_range)
    match rolled:
        case 1:
            _hinder(ruling, f"A craft passes overhead: {unit.name} may not move.", "no-move")
        case 2:
            _meteor(ruling, unit)
        case 3:
            _hinder(ruling, f"Murk: {unit.name} shoots no further than {murk}.", "murk")
        case 4:
            _crevasse(ruling, unit)
        case 5:
            _explosion(ruling, unit)
        case _:
            _hinder(ruling, f"Cyber-attack: {unit.name} may neither move nor shoot.", "no-move", "no-shot")


def _tell(ruling: Ruling, text: str, piece: str | None = None) -> None:
    ruling.log("event", text, piece, tone="warning")


def _hinder(ruling: Ruling, text: str, *hindrances: Hindrance) -> None:
    _tell(ruling, text, activation_of(ruling.game).unit)
    change_activation(ruling, hindrances=(*activation_of(ruling.game).hindrances, *hindrances))


def _meteor(ruling: Ruling, unit: Unit) -> None:
    table, options = ruling.game.scenario.table, forces_of(ruling.game.scenario).options
    distance = roll_throw(
        ruling,
        f"A meteor! Roll {SCATTER} for its distance from the table's centre.",
        SCATTER,
        unit.members[0],
        why=f"The app scatters it. Every model within {inches(options.meteor_radius)} takes a hit at "
        f"AP {options.meteor_ap}, with no cover.",
        odds=[chance(f"{inches(far)} or more", reaches(SCATTER, far)) for far in (10, 14, 18)],
    )
    (degrees,) = ruling.roll("Which way does the meteor scatter?", [360], by_app=True)
    x, y, way = table.width / 2, table.depth / 2, math.radians(degrees)
    spot = x + distance * math.cos(way), y + distance * math.sin(way)
    text = (
        f"A meteor lands {inches(distance)} from the centre{'' if table.holds(*spot) else ', off the table'}."
    )
    ruling.log("event", text, path=((x, y), spot), tone="danger")
    impact = Impact(label="meteor", at=spot, radius=options.meteor_radius, turn=ruling.game.turn)
    strike(ruling, impact, options.meteor_ap, ignores_cover=True)


def _crevasse(ruling: Ruling, unit: Unit) -> None:
    game = ruling.game
    name = battle_of(game).last_driven.get(unit.side)
    if name is None or name not in game.on_table():
        _tell(ruling, f"A crevasse opens, but {unit.side} has no ground vehicle that has moved.")
        return
    rolled = roll_d6s(
        ruling,
        f"A crevasse! Roll for {name}: on {BOGS_DOWN} it is stuck for the rest of the game.",
        1,
        name,
        why=f"It is the last of the {unit.side} ground vehicles to have moved.",
        odds=[chance("Stuck", BOGS_DOWN.chance)],
    )
    stuck = BOGS_DOWN.passed(rolled)
    if stuck:
        change_damage(ruling, name, damage_of(game, name).but(immobile=True))
    fate = "is stuck in a crevasse for good" if stuck else "gets clear of a crevasse"
    _tell(ruling, f"{name} rolls {rolled[0]} and {fate}.", name)


def _burns(feature: Terrain) -> bool:
    is_cargo = feature.kind in ("wall", "impassable", "clutter") and _CARGO.search(feature.name)
    return feature.kind == "building" or bool(is_cargo and not feature.name.startswith("wreck of"))


def _explosion(ruling: Ruling, unit: Unit) -> None:
    game, options = ruling.game, forces_of(ruling.game.scenario).options
    aboard = battle_of(game).aboard
    near = shapely.MultiPoint([game.place(aboard.get(name, name)).point for name in able(game, unit)])
    feature = min(filter(_burns, game.scenario.terrain), key=lambda f: f.shape.distance(near), default=None)
    if feature is None:
        _tell(ruling, "An explosion is due, but no cargo or building is left standing.")
        return
    radius, ap = options.explosion_radius, options.explosion_ap
    effect = f"a hit at AP {ap} on every model within {inches(radius)}"
    ruling.log("event", f"{capital(feature.name)} explodes and is a ruin: {effect}.", tone="danger")
    area = shapely.get_coordinates(feature.shape.buffer(radius, quad_segs=4).exterior).tolist()
    mark = Mark(kind="area", points=area, label=f"{feature.name} explodes", tone="danger")
    area_attack(ruling, feature.shape, radius, ap, mark, ignores_cover=False)
    ruin(ruling, feature)
