"""What the defenders have seen and heard. One who knows a thing tells the rest."""

import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import shapely

from tableumpire.board.inputs.fields import Point
from tableumpire.board.paths import Way, points_along
from tableumpire.board.sight import sight_lines
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.stealth import mission
from tableumpire.rules.stealth.hunting import suspicion
from tableumpire.rules.stealth.hunting.grid import grid_of
from tableumpire.rules.stealth.hunting.situation import Defender, Lead, Situation, Ward
from tableumpire.rules.stealth.hunting.state import Clue, Hunt, Trail
from tableumpire.rules.stealth.hunting.temper import Temper
from tableumpire.rules.stealth.raid import change_raid, raid_of
from tableumpire.rules.stealth.raiders.activations import helpless, shaken
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of

# Of the noises from before the alarm, the newest few are followed up.
_NOISES = 2
# A noise or a body may lead to nobody, or to one whom they know of already.
_NAMELESS = 0.4
# A raider may run, so suspicion spreads a third further than he walks.
_HASTE = 4 / 3
# Inches between the places on a raider's way at which he may be seen.
_GLANCE = 1.0
# The defenders did it, or watched it happen. One who slips off the table leaves a trail like any other.
_ACCOUNTED_FOR = ("casualty", "fled", "removed")


def hunt_of(game: Game) -> Hunt:
    """A game saved by a version with no hunt starts one from where the enemy was last seen."""
    raid = raid_of(game)
    return raid.hunt or _first_hunt(game, None, raid.last_seen)


def change_hunt(ruling: Ruling, **fields: Any) -> None:
    change_raid(ruling, hunt=hunt_of(ruling.game).but(**fields))


def _temper(game: Game) -> Temper:
    options = options_of(game.scenario)
    temper: Temper = getattr(options.hunt, options.aggression)
    return temper


def take_up(ruling: Ruling, piece: str | None, at: Point | None) -> None:
    """At the alarm, which was for that piece or body, at that point."""
    change_raid(ruling, hunt=_first_hunt(ruling.game, piece, at))


def _first_hunt(game: Game, piece: str | None, at: Point | None) -> Hunt:
    posts = {name: game.place(name).point for name in game.on_table(DEFENDERS)}
    earshot = options_of(game.scenario).hearing or math.inf
    heard = [n.at for n in raid_of(game).noises if any(math.dist(n.at, p) <= earshot for p in posts.values())]
    trails = [_trail(game, None, "heard", noise) for noise in heard[-_NOISES:]]
    if at is None:
        grid = grid_of(game.board)
        anywhere = suspicion.packed(grid.open.astype(float))
        trails.append(_trail(game, None, "alarm", grid.spot(0)).but(still=0.0, elsewhere=anywhere))
    elif piece and game.figure(piece).side == INFILTRATORS:
        trails.append(_trail(game, piece, "seen", at))
    else:
        trails.append(_trail(game, None, "alarm", at))
    return Hunt(trails=tuple(trails), turn=game.turn, posts=posts)


def _trail(game: Game, piece: str | None, clue: Clue, at: Point) -> Trail:
    place = game.pieces[piece].place if piece else None
    z = place.z if place and place.point == at else game.board.ground_height(*at)
    return Trail(piece=piece, clue=clue, at=at, z=z, turn=game.turn)


def _note(ruling: Ruling, name: str, clue: Clue, at: Point) -> None:
    others = [trail for trail in hunt_of(ruling.game).trails if trail.piece != name]
    change_hunt(ruling, trails=(*others, _trail(ruling.game, name, clue, at)))


def hear(ruling: Ruling, name: str) -> None:
    """A shot gives away the place that it came from."""
    if raid_of(ruling.game).phase != "stealth":
        _note(ruling, name, "heard", ruling.game.place(name).point)


def watch(ruling: Ruling, name: str, way: Way) -> None:
    """A raider has moved. The trail begins at the last place on his way that any of them could see."""
    game, figure = ruling.game, ruling.game.figure(name)
    if name in in_view(game):
        _note(ruling, name, "seen", game.place(name).point)
        return
    points = points_along(way, _GLANCE)[:-1]
    feet = np.c_[points, game.board.heights_from(game.place(name).z, *points.T)]
    eyes = np.array([game.standing(each).eye for each in game.on_table(DEFENDERS)]).reshape(-1, 3)
    lines = sight_lines(
        game.board, eyes.repeat(len(feet), 0), np.tile(feet, (len(eyes), 1)), figure.base[0], figure.height
    )
    if len(seen := np.flatnonzero(~lines.blocked.reshape(len(eyes), len(feet)).all(0))):
        x, y = points[seen[-1]].tolist()
        _note(ruling, name, "seen", (x, y))


def _sees(game: Game, name: str, raiders: Sequence[str]) -> tuple[str, ...]:
    tape = tape_of(game)
    return tuple(raider for raider in raiders if tape.sight(name, raider).verdict != "blocked")


def in_view(game: Game) -> set[str]:
    """In basic combat they are alert, and see all round them at any distance."""
    raiders = game.on_table(INFILTRATORS)
    return {raider for name in game.on_table(DEFENDERS) for raider in _sees(game, name, raiders)}


def look(ruling: Ruling, seen: Collection[str], overlooked: float = 0.0) -> None:
    """They see those raiders, and so learn where the others are not."""
    game, hunt, options = ruling.game, hunt_of(ruling.game), options_of(ruling.game.scenario)
    grid, lost = grid_of(game.board), []
    for trail in hunt.trails:
        is_cold = game.turn - trail.turn > _temper(game).patience
        if is_cold or trail.piece in seen or _is_accounted_for(game, trail.piece):
            continue
        if game.turn > hunt.turn or not trail.elsewhere:
            trail = suspicion.spread(grid, trail, _HASTE * options.move, options.hunt.lies_low)
        lost.append(trail.but(clue="seen") if trail.clue == "in sight" else trail)
    eyes = tuple(game.standing(name).eye for name in game.on_table(DEFENDERS))
    # Looking twice from the same places tells them nothing new.
    if (tuple(lost), eyes) != (tuple(t for t in hunt.trails if t.clue != "in sight"), hunt.eyes):
        lost = list(suspicion.wiped(grid, tuple(lost), eyes, overlooked))
    found = [_trail(game, name, "in sight", game.place(name).point) for name in sorted(seen)]
    change_hunt(ruling, trails=(*found, *lost), turn=game.turn, eyes=eyes, given_up=_charges_found(game))


def _charges_found(game: Game) -> tuple[str, ...]:
    """By one who stands near enough to guard the place."""
    near, known = options_of(game.scenario).hunt.guard_within, hunt_of(game).given_up
    return tuple(
        feature.name
        for feature in mission.objectives(game)
        if feature.name in raid_of(game).charges
        and (
            feature.name in known
            or any(
                feature.shape.dwithin(shapely.Point(game.place(n).point), near)
                for n in game.on_table(DEFENDERS)
            )
        )
    )


def _is_accounted_for(game: Game, piece: str | None) -> bool:
    return piece is not None and (piece not in game.pieces or game.pieces[piece].out in _ACCOUNTED_FOR)


def leads_of(game: Game) -> tuple[Lead, ...]:
    patience = _temper(game).patience
    return tuple(
        Lead(
            trail,
            (1 if trail.piece else _NAMELESS) * max(0, 1 - (game.turn - trail.turn) / (patience + 2)),
            bool(trail.piece and trail.clue == "in sight" and helpless(game, trail.piece)),
        )
        for trail in hunt_of(game).trails
        if not _is_accounted_for(game, trail.piece)
    )


def _wards(game: Game) -> tuple[Ward, ...]:
    """With no objective, the middle of the edge that the raiders must cross."""
    table = game.scenario.table
    gate = mission.on_edge(table, (table.width / 2, table.depth / 2), table.defenders_edge, table.depth / 6)
    found = tuple(Ward(feature.name, feature.shape) for feature in mission.objectives(game))
    return found or (Ward(f"the {table.defenders_edge} edge", shapely.Point(gate)),)


def situation_of(game: Game) -> Situation:
    """As of their last `look`."""
    options, posts, leads = options_of(game.scenario), hunt_of(game).posts, leads_of(game)
    # Under the skirmish rules sight is not enough for a shot, and one who has a shot is not asked to march.
    marked = [
        lead.trail.piece
        for lead in leads
        if lead.trail.piece and lead.trail.clue == "in sight" and raid_of(game).phase == "combat"
    ]
    squad = tuple(
        Defender(
            name,
            game.place(name).point,
            game.figure(name).radius,
            options.move_of(game.figure(name)),
            posts.get(name),
            bool(shaken(game, name)),
            () if helpless(game, name) else _sees(game, name, marked),
        )
        for name in game.on_table(DEFENDERS)
    )
    # Not one who was silenced before the alarm, whom they may not have missed.
    losses = sum(name in game.pieces and game.pieces[name].out in _ACCOUNTED_FOR for name in posts)
    grid, given_up = grid_of(game.board), hunt_of(game).given_up
    wards = tuple(ward._replace(is_lost=ward.name in given_up) for ward in _wards(game))
    return Situation(grid, _temper(game), options.hunt.guard_within, squad, losses, leads, wards)
