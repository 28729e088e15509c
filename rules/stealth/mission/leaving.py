"""Getting off the table."""

from collections.abc import Callable, Iterator

from tableumpire.board.inputs.fields import ROUNDING, Point
from tableumpire.board.paths import length_of, shortest_path
from tableumpire.board.wording import say
from tableumpire.rules.engine.offers import Action
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.mission.edges import EDGES, on_edge
from tableumpire.rules.stealth.mission.keys import kind_of
from tableumpire.rules.stealth.mission.progress import edges_for, is_done, vip_of


def way_out(game: Game, name: str, reach: float) -> Point | None:
    """Where he can walk off within `reach`: by the edge that the mission asks for, or else the nearest.

    The prize goes by no other.
    """
    table, here, wanted = game.scenario.table, game.place(name).point, edges_for(game, name)
    gaps = {e: table.distance_to_edge(*here, e) for e in (wanted if name == vip_of(game) else EDGES)}
    for edge in sorted((e for e in gaps if gaps[e] <= reach), key=lambda e: (e not in wanted, gaps[e])):
        goal = on_edge(table, here, edge)
        path = shortest_path(
            game.board, here, goal, game.figure(name).radius, height=game.figure(name).height
        )
        if table.distance_to_edge(*path[-1], edge) <= ROUNDING and length_of(path) <= reach:
            return on_edge(table, path[-1], edge)
    return None


def _counts(game: Game, name: str, at: Point) -> bool:
    """Whether the mission would have him leave now, by that point of an edge."""
    table = game.scenario.table
    return is_done(game) and any(table.distance_to_edge(*at, e) <= ROUNDING for e in edges_for(game, name))


def leave_offers(
    game: Game, edges: dict[str, Point | None], leave: Callable[[Ruling, str, Point], None]
) -> Iterator[Offer]:
    """`edges` gives where each could leave. It stays in the menu until the players are likely to want it."""
    first = True
    for name, edge in edges.items():
        if edge is None:
            continue
        wanted = _counts(game, name, edge) or game.pieces[name].missing
        label = say("leave-table", "{piece}: leave the table", name)
        yield Offer(
            Action(id="leave", label=label, piece=name, primary=wanted and first, minor=not wanted),
            leave,
            name,
            edge,
        )
        first = first and not wanted


def take_off(ruling: Ruling, name: str, at: Point) -> None:
    through = kind_of(ruling.game.scenario) == "slip-through" and _counts(ruling.game, name, at)
    why = say("leaves-table", "{piece} leaves the table.", name)
    ruling.remove(name, "got through" if through else "escaped", why)
