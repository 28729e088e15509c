"""What the defenders have seen and heard. One who knows a thing tells the rest."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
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
from tableumpire.rules.stealth.hunting.heights import A_STEP, GROUND, ROOF
from tableumpire.rules.stealth.hunting.situation import Defender, Lead, Situation
from tableumpire.rules.stealth.hunting.stakes import gaps_to, walks_to
from tableumpire.rules.stealth.hunting.state import Clue, Hunt, Trail
from tableumpire.rules.stealth.hunting.temper import Temper
from tableumpire.rules.stealth.raid import change_raid, raid_of
from tableumpire.rules.stealth.raiders.activations import helpless, shaken
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS, unit_of
from tableumpire.rules.stealth.setup.options import options_of

# The raiders whom each defender has sight of.
Sightings = Mapping[str, tuple[str, ...]]

# Of the noises from before the alarm, the newest few are followed up.
_NOISES = 2
# A noise or a body may lead to nobody, or to one whom they know of already.
_NAMELESS = 0.4
# Raiders seldom come alone. A hunch or a noise is dropped once it is less likely than the second.
_MORE_OF_THEM, _UNLIKELY = 0.85, 0.05
# A raider may run, so suspicion spreads a third further than he walks.
_HASTE = 4 / 3
# Inches between the places on a raider's way at which he may be seen.
_GLANCE = 1.0
# Inches from a raider's centre to an objective that he may be touching.
_AT_HAND = 1.0
# The defenders did it, or watched it happen.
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
    if options_of(ruling.game.scenario).combat != "manual":
        # Now, since their first turn has the most else to work out.
        grid_of(ruling.game.board)


def _first_hunt(game: Game, piece: str | None, at: Point | None) -> Hunt:
    posts = {name: game.place(name).point for name in game.on_table(DEFENDERS)}
    earshot = options_of(game.scenario).hearing or math.inf
    heard = [n.at for n in raid_of(game).noises if any(math.dist(n.at, p) <= earshot for p in posts.values())]
    trails = [_trail(game, None, "heard", noise) for noise in heard[-_NOISES:]]
    if at:
        is_raider = piece and game.figure(piece).side == INFILTRATORS
        trails.append(_trail(game, piece, "seen", at) if is_raider else _trail(game, None, "alarm", at))
    trails.append(Trail(clue="hunch", at=(0, 0), turn=game.turn, real=_MORE_OF_THEM, still=0))
    return Hunt(trails=tuple(trails), turn=game.turn, posts=posts)


def _trail(game: Game, piece: str | None, clue: Clue, at: Point) -> Trail:
    place = game.pieces[piece].place if piece else None
    z = place.z if place and place.point == at else game.board.ground_height(*at)
    real, prized = 1 if piece else _NAMELESS, piece is not None and piece == mission.vip_of(game)
    return Trail(piece=piece, clue=clue, at=at, z=z, turn=game.turn, prized=prized, real=real)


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


def _sightings(game: Game) -> Sightings:
    """In basic combat they are alert, and see all round them at any distance. The players' word counts."""
    tape, raiders = tape_of(game), game.on_table(INFILTRATORS)
    index, blocked = tape.pairs.index, tape.pairs.lines.blocked.tolist()

    def sees(name: str, raider: str) -> bool:
        word = tape.word(name, raider)
        return word.sight != "blocked" if word and word.sight else not blocked[index[name]][index[raider]]

    return {name: tuple(each for each in raiders if sees(name, each)) for name in game.on_table(DEFENDERS)}


def in_view(game: Game) -> set[str]:
    return set(chain(*_sightings(game).values()))


def look_about(ruling: Ruling) -> Situation:
    """In basic combat."""
    sightings = _sightings(ruling.game)
    look(ruling, set(chain(*sightings.values())))
    return situation_of(ruling.game, sightings)


def look(ruling: Ruling, seen: Collection[str], overlooked: float = 0.0) -> None:
    """They see those raiders, and so learn where the others are not."""
    game, hunt, options = ruling.game, hunt_of(ruling.game), options_of(ruling.game.scenario)
    grid, lost = grid_of(game.board), []
    for trail in hunt.trails:
        is_cold = game.turn - trail.turn > _temper(game).patience or trail.real < _UNLIKELY
        if is_cold or trail.piece in seen or _is_accounted_for(game, trail):
            continue
        if game.turn > hunt.turn or not trail.elsewhere:
            to_go = walks_to(grid, _at_stake(game))
            trail = suspicion.spread(grid, trail, _HASTE * options.move, options.hunt.lies_low, to_go)
        lost.append(trail.but(clue="seen") if trail.clue == "in sight" else trail)
    eyes = tuple(game.standing(name).eye for name in game.on_table(DEFENDERS))
    # Looking again from the same place tells nothing new, until the raiders have had a move.
    before = {trail for trail in hunt.trails if trail.clue != "in sight"}
    fresh = tuple(eye for eye in eyes if eye not in hunt.eyes) if before.issuperset(lost) else eyes
    lost = list(suspicion.wiped(grid, tuple(lost), fresh, overlooked))
    found = [_trail(game, name, "in sight", game.place(name).point) for name in sorted(seen)]
    change_hunt(ruling, trails=(*found, *lost), turn=game.turn, eyes=eyes, given_up=_given_up(game, found))


def _given_up(game: Game, found: Sequence[Trail]) -> tuple[str, ...]:
    """One who stands by an objective finds what has been done there. So do all who see what was taken."""
    grid, near = grid_of(game.board), options_of(game.scenario).hunt.guard_within
    left = [site.name for site in mission.still_to_do(game)]
    done = {site.name for site in mission.objectives(game) if site.name not in left}
    cells = [grid.cell_of(game.place(name).point) for name in game.on_table(DEFENDERS)] if done else []
    known = set(hunt_of(game).given_up) | (done if any(trail.prized for trail in found) else set())
    known |= {str(ward.name) for ward in mission.wards(game) if (gaps_to(grid, ward)[cells] <= near).any()}
    return tuple(sorted(done & known))


def _at_stake(game: Game) -> tuple[mission.Ward, ...]:
    return tuple(ward for ward in mission.wards(game) if ward.name not in hunt_of(game).given_up)


def _is_accounted_for(game: Game, trail: Trail) -> bool:
    """One who slips off the table unseen leaves a trail like any other."""
    if trail.piece is None or (state := game.pieces.get(trail.piece)) is None:
        return trail.piece is not None
    is_watched = not trail.elsewhere and state.at is not None and state.at.point == trail.at
    return state.out in _ACCOUNTED_FOR or (state.out is not None and is_watched)


def _lead(game: Game, trail: Trail) -> Lead:
    weight = trail.real * max(0.1, 1 - (game.turn - trail.turn) / (_temper(game).patience + 2))
    if not (trail.piece and trail.clue == "in sight"):
        return Lead(trail, weight, stopped=False, helpless=False)
    is_helpless = helpless(game, trail.piece)
    # One who is pinned at the objective can still do his work.
    is_pinned = bool(shaken(game, trail.piece)) and all(
        ward.shape.distance(shapely.Point(trail.at)) > _AT_HAND for ward in _at_stake(game)
    )
    return Lead(trail, weight, is_helpless or is_pinned, is_helpless)


def leads_of(game: Game) -> tuple[Lead, ...]:
    return tuple(_lead(game, trail) for trail in hunt_of(game).trails if not _is_accounted_for(game, trail))


def _is_aloft(game: Game, name: str) -> bool:
    """One who has a target from an upper floor keeps the view that it gives him."""
    place = game.place(name)
    return place.z > game.board.ground_height(*place.point) + A_STEP


def situation_of(game: Game, targets: Sightings | None = None) -> Situation:
    """As of their last `look`. The skirmish rules choose their own `targets`."""
    options, posts, leads = options_of(game.scenario), hunt_of(game).posts, leads_of(game)

    def defender(name: str) -> Defender:
        figure, seen = game.figure(name), targets[name] if targets else ()
        move = 0 if seen and _is_aloft(game, name) else options.move_of(figure)
        is_shaken, shots = bool(shaken(game, name)), () if helpless(game, name) else seen
        place, climbs = game.place(name), ROOF if unit_of(figure) == "troops" else GROUND
        cell = grid_of(game.board).cell_of(place.point, place.z)
        return Defender(
            name, place.point, cell, figure.radius, move, climbs, posts.get(name), is_shaken, shots
        )

    squad = tuple(map(defender, game.on_table(DEFENDERS)))
    # Not one who was silenced before the alarm, whom they may not have missed.
    losses = sum(name in game.pieces and game.pieces[name].out in _ACCOUNTED_FOR for name in posts)
    grid, wards = grid_of(game.board), tuple(mission.wards(game))
    return Situation(
        grid, _temper(game), options.hunt.guard_within, squad, losses, leads, wards, _at_stake(game)
    )
