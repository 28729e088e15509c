"""How far the raiders have got."""

from tableumpire.board.table import Edge
from tableumpire.board.terrain import Terrain
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.mission.edges import EDGES, home_edge
from tableumpire.rules.stealth.mission.keys import cast_as, kind_of, marker_at, mission_of, sites_of
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.setup.keys import INFILTRATORS

# Ways of being off the table.
GOT_AWAY = ("escaped", "got through", "fled", "withdrawn")
HELD_BACK = ("captive", "spare")
_FOR_A_WHILE = ("embarked", "evading", "in reserve")


def objectives(game: Game) -> list[Terrain]:
    return list(sites_of(game.scenario))


def officer_of(game: Game) -> str | None:
    return cast_as(game.scenario, "officer")


def got_away(game: Game, name: str | None) -> bool:
    return name is not None and game.pieces[name].out in GOT_AWAY


def has_fallen(game: Game, name: str | None) -> bool:
    return name is not None and game.pieces[name].out not in (None, *GOT_AWAY, *HELD_BACK, *_FOR_A_WHILE)


def _taker(game: Game) -> str | None:
    """The last to have had the prize, unless the set-up has been changed since."""
    name = raid_of(game).carrier
    return name if name in game.pieces and kind_of(game.scenario) == "steal" else None


def dropped_prize(game: Game) -> Terrain | None:
    name = _taker(game)
    at = game.pieces[name].at if name and has_fallen(game, name) else None
    return marker_at(mission_of(game.scenario).prize, at.point) if at else None


def vip_of(game: Game) -> str | None:
    """The raider who must get away: the captive once he is free, or he who has the prize."""
    name = cast_as(game.scenario, "captive") or _taker(game)
    return None if name is None or game.pieces[name].out in HELD_BACK or has_fallen(game, name) else name


def still_to_do(game: Game) -> list[Terrain]:
    """The places where a task is waiting."""
    sites = objectives(game)
    if captive := cast_as(game.scenario, "captive"):
        return sites if game.pieces[captive].out in HELD_BACK else []
    if kind_of(game.scenario) == "steal":
        return [dropped] if (dropped := dropped_prize(game)) else [] if _taker(game) else sites
    return [site for site in sites if site.name not in raid_of(game).charges]


def is_done(game: Game) -> bool:
    """Whether it only remains to get away. Those who slip through have nothing to do first."""
    if officer := officer_of(game):
        return has_fallen(game, officer)
    return not still_to_do(game)


def edges_for(game: Game, name: str) -> tuple[Edge, ...]:
    """Those by which his leaving serves the mission."""
    table, kind = game.scenario.table, kind_of(game.scenario)
    if kind == "slip-through":
        return (table.defenders_edge,)
    return (home_edge(table, INFILTRATORS),) if kind == "steal" and name == vip_of(game) else EDGES
