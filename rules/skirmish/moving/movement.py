"""Measuring the acting unit's moves. What breaks a rule gets a warning, never a lock."""

import math

import shapely

from tableumpire.board.paths import ON_FOOT, Way
from tableumpire.board.pieces import Piece
from tableumpire.board.ranges import CONTACT, range_to_shape
from tableumpire.board.terrain import Kind, Terrain
from tableumpire.board.wording import Message, Text, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.moves import (
    GRACE,
    allowed,
    gone_round,
    length_moved,
    obstacles_crossed,
    path_of,
)
from tableumpire.rules.engine.state import Game
from tableumpire.rules.skirmish.battle import acting, activation_of, battle_of
from tableumpire.rules.skirmish.moving.trail import Trail
from tableumpire.rules.skirmish.seeing.field import Field
from tableumpire.rules.skirmish.setup.forces import forces_of

_NOTHING: frozenset[Kind] = frozenset()
CROSSABLE: frozenset[Kind] = frozenset({"wall", "hedge"})
_CLIMBABLE = CROSSABLE | {"building"}
# What crossing an obstacle allows beyond its thickness and the base's length: the gaps on both sides.
_JUST_BEYOND = 1.0


def way_of(game: Game, name: str) -> Way:
    now = battle_of(game).activation
    hops = now and now.order in ("bounce", "cross") and name in acting(game)
    return path_of(game, name, _NOTHING if hops or forces_of(game.scenario).kits[name].airborne else ON_FOOT)


def movers(game: Game) -> list[str]:
    """The acting pieces whose moves await confirming."""
    return [name for name in acting(game) if game.pieces[name].move]


def trail_of(game: Game) -> Trail:
    return Trail(game, {name: way_of(game, name) for name in acting(game)})


def crossing_allowance(piece: Piece, thickness: float) -> float:
    return thickness + math.hypot(*piece.base) + _JUST_BEYOND


def obstacles_touched(at: Field, names: list[str]) -> list[Terrain]:
    """Those that the unit could cross or climb with its whole move."""
    game, kit = at.game, at.kits[names[0]]
    kinds = _NOTHING if kit.airborne else _CLIMBABLE if kit.kind == "figure" else CROSSABLE

    def touches(name: str, feature: Terrain) -> bool:
        start = game.pieces[name].at or game.place(name)
        gap = range_to_shape(game.standing(name)._replace(stance=start), feature.shape)
        return feature.height > start.z and gap <= CONTACT + GRACE + start.error

    return [f for f in game.scenario.terrain if f.kind in kinds and any(touches(name, f) for name in names)]


@by_identity
def faults(at: Field) -> list[tuple[str, Message]]:
    """What is wrong with the acting unit's moves: a piece and a sentence for each."""
    moved = movers(at.game)
    found = [(name, text) for name in moved for text in _faults_of(at, name)]
    if moved and (strays := _strays(at)):
        apart = at.options.coherency
        found.append(
            (
                strays[0],
                say(
                    "strays",
                    "{pieces} should be within {length} of a team-mate (a house rule).",
                    tuple(strays),
                    apart,
                ),
            )
        )
    return found


def _faults_of(at: Field, name: str) -> list[Message]:
    game, now, kit = at.game, activation_of(at.game), at.kits[name]
    way = way_of(game, name)
    length, line = length_moved(game, name, way), shapely.LineString(way if way[1:] else way * 2)
    crossed = [] if kit.airborne else obstacles_crossed(game, name, way)
    allowance = max(0.0, now.allowance - now.gone.get(name, 0))
    if now.order == "cross" and name not in now.gone:
        through = sum(line.intersection(f.shape).length for f in crossed if f.kind in CROSSABLE)
        allowance = crossing_allowance(game.figure(name), through)
    found = []
    if now.order == "dismount" and now.transport in at.names:
        if not allowed(at.tape.range(name, now.transport), at.options.boarding):
            found.append(
                say(
                    "far-from-vehicle",
                    "{piece} should get out within {length} of {piece}.",
                    name,
                    at.options.boarding,
                    now.transport,
                )
            )
    elif not allowed(length, allowance):
        detour = _detour(game, name, way) if allowed(math.dist(way[0], way[-1]), allowance) else ""
        over = say(
            "too-far",
            "{piece} is {length} over the {length} allowed{text}.",
            name,
            length - allowance,
            allowance,
            detour,
        )
        found.append(
            over if allowance else say("may-not-move", "{piece} may not move under this order.", name)
        )
    for feature in crossed:
        lands = bool(shapely.intersects_xy(feature.shape, *way[-1]))
        if feature.kind == "impassable" and (lands or now.order != "bounce"):
            found.append(
                say(
                    "impassable",
                    "{piece} cannot {text} {text}: it is impassable.",
                    name,
                    "stand in" if lands else "cross",
                    feature.name,
                )
            )
        elif feature.kind == "building" and kit.kind != "figure":
            found.append(say("cannot-climb", "{piece} cannot climb {text}.", name, feature.name))
        elif now.order not in ("bounce", "cross"):
            found.append(
                say(
                    "crosses-obstacle",
                    "{piece} crosses {text}. An obstacle takes a whole move, or a bounce.",
                    name,
                    feature.name,
                )
            )
    return found


def _detour(game: Game, name: str, way: Way) -> Text:
    names = gone_round(game, name, way)
    return say("going-round", ", going round {texts}", names) if names else ""


def _strays(at: Field) -> list[str]:
    team = acting(at.game)
    if len(team) < 2:
        return []
    gaps = {name: min(at.tape.range(name, mate) for mate in team if mate != name) for name in team}
    return [name for name, gap in gaps.items() if not allowed(gap, at.options.coherency)]
