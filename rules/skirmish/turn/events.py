"""The six random events. Each falls on the unit that has just been named to act."""

import math
import re
from fractions import Fraction

import shapely

from tableumpire.board.terrain import Terrain
from tableumpire.board.wording import Message, Throw, say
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

SCATTER = Throw(4)
BOGS_DOWN = at_least(4)
# Terrain has no kind for cargo, so its name tells.
_CARGO = re.compile(r"cargo|crate|container|barrel|fuel", re.IGNORECASE)


def roll_event(ruling: Ruling, unit: Unit) -> None:
    (rolled,) = roll_d6s(
        ruling,
        say("roll-event", "Roll for the random event that falls on {team}.", unit),
        1,
        unit.members[0],
        why="1: it may not move. 2: a meteor. 3: murk cuts its range. 4: a vehicle may fall in a crevasse. "
        "5: cargo or a building explodes. 6: it may neither move nor shoot.",
        odds=[chance("Each event", Fraction(1, 6))],
    )
    murk = forces_of(ruling.game.scenario).options.murk_range
    match rolled:
        case 1:
            _hinder(
                ruling, say("craft-passes", "A craft passes overhead: {team} may not move.", unit), "no-move"
            )
        case 2:
            _meteor(ruling, unit)
        case 3:
            _hinder(ruling, say("murk", "Murk: {team} shoots no further than {length}.", unit, murk), "murk")
        case 4:
            _crevasse(ruling, unit)
        case 5:
            _explosion(ruling, unit)
        case _:
            _hinder(
                ruling,
                say("cyber-attack", "Cyber-attack: {team} may neither move nor shoot.", unit),
                "no-move",
                "no-shot",
            )


def _tell(ruling: Ruling, text: Message, piece: str | None = None) -> None:
    ruling.log("event", text, piece, tone="warning")


def _hinder(ruling: Ruling, text: Message, *hindrances: Hindrance) -> None:
    _tell(ruling, text, activation_of(ruling.game).unit)
    change_activation(ruling, hindrances=(*activation_of(ruling.game).hindrances, *hindrances))


def _meteor(ruling: Ruling, unit: Unit) -> None:
    table, options = ruling.game.scenario.table, forces_of(ruling.game.scenario).options
    distance = roll_throw(
        ruling,
        say("roll-meteor", "A meteor! Roll {text} for its distance from the table's centre.", str(SCATTER)),
        SCATTER,
        unit.members[0],
        why=say(
            "why-meteor",
            "The app scatters it. Every model within {length} takes a hit at AP {count}, with no cover.",
            options.meteor_radius,
            options.meteor_ap,
        ),
        odds=[chance(say("or-more", "{length} or more", far), reaches(SCATTER, far)) for far in (10, 14, 18)],
    )
    (degrees,) = ruling.roll(say("draw-scatter", "Which way does the meteor scatter?"), [360], by_app=True)
    x, y, way = table.width / 2, table.depth / 2, math.radians(degrees)
    spot = x + distance * math.cos(way), y + distance * math.sin(way)
    text = say(
        "meteor-lands",
        "A meteor lands {length} from the centre{text}.",
        distance,
        "" if table.holds(*spot) else ", off the table",
    )
    ruling.log("event", text, path=((x, y), spot), tone="danger")
    impact = Impact(label="meteor", at=spot, radius=options.meteor_radius, turn=ruling.game.turn)
    strike(ruling, impact, options.meteor_ap, ignores_cover=True)


def _crevasse(ruling: Ruling, unit: Unit) -> None:
    game = ruling.game
    name = battle_of(game).last_driven.get(unit.side)
    if name is None or name not in game.on_table():
        _tell(
            ruling,
            say(
                "crevasse-misses",
                "A crevasse opens, but {text} has no ground vehicle that has moved.",
                unit.side,
            ),
        )
        return
    rolled = roll_d6s(
        ruling,
        say(
            "roll-crevasse",
            "A crevasse! Roll for {piece}: on {text} it is stuck for the rest of the game.",
            name,
            str(BOGS_DOWN),
        ),
        1,
        name,
        why=say("why-crevasse", "It is the last of the {text} ground vehicles to have moved.", unit.side),
        odds=[chance("Stuck", BOGS_DOWN.chance)],
    )
    stuck = BOGS_DOWN.passed(rolled)
    if stuck:
        change_damage(ruling, name, damage_of(game, name).but(immobile=True))
    fate = "is stuck in a crevasse for good" if stuck else "gets clear of a crevasse"
    _tell(ruling, say("crevasse", "{piece} rolls {count} and {text}.", name, rolled[0], fate), name)


def _burns(feature: Terrain) -> bool:
    is_cargo = feature.kind in ("wall", "impassable", "clutter") and _CARGO.search(feature.name)
    return feature.kind == "building" or bool(is_cargo and not feature.name.startswith("wreck of"))


def _explosion(ruling: Ruling, unit: Unit) -> None:
    game, options = ruling.game, forces_of(ruling.game.scenario).options
    aboard = battle_of(game).aboard
    near = shapely.MultiPoint([game.place(aboard.get(name, name)).point for name in able(game, unit)])
    feature = min(filter(_burns, game.scenario.terrain), key=lambda f: f.shape.distance(near), default=None)
    if feature is None:
        _tell(
            ruling, say("nothing-explodes", "An explosion is due, but no cargo or building is left standing.")
        )
        return
    radius, ap = options.explosion_radius, options.explosion_ap
    effect = say("blast-effect", "a hit at AP {count} on every model within {length}", ap, radius)
    ruling.log(
        "event",
        say("explosion", "{Text} explodes and is a ruin: {text}.", feature.name, effect),
        tone="danger",
    )
    area = shapely.get_coordinates(feature.shape.buffer(radius, quad_segs=4).exterior).tolist()
    mark = Mark(
        kind="area", points=area, label=say("explodes", "{text} explodes", feature.name), tone="danger"
    )
    area_attack(ruling, feature.shape, radius, ap, mark, ignores_cover=False)
    ruin(ruling, feature)
