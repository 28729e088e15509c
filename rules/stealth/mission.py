"""The task at the objective, getting away, and who has won."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from tableumpire.board.inputs.fields import ROUNDING, Point
from tableumpire.board.paths import length_of, shortest_path
from tableumpire.board.ranges import CONTACT, Standing, range_to_shape
from tableumpire.board.table import Edge, Table
from tableumpire.board.terrain import Terrain
from tableumpire.board.wording import Message, Text, say
from tableumpire.rules.engine.offers import Action
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth import odds
from tableumpire.rules.stealth.raid import change_raid, raid_of
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of

# Confirms a piece's provisional move, if it has one, and says whether it may still do what it was about to.
Settle = Callable[[Ruling, str], bool]

_OPPOSITE: dict[Edge, Edge] = {"far": "near", "near": "far", "left": "right", "right": "left"}
_GOT_AWAY = ("escaped", "got through", "fled", "withdrawn")


def home_edge(table: Table, side: str) -> Edge:
    return table.defenders_edge if side == DEFENDERS else _OPPOSITE[table.defenders_edge]


def on_edge(table: Table, point: Point, edge: Edge, inset: float = 0.0) -> Point:
    """The nearest point that is `inset` from that edge."""
    x, y = point
    return {
        "near": (x, inset),
        "far": (x, table.depth - inset),
        "left": (inset, y),
        "right": (table.width - inset, y),
    }[edge]


def objectives(game: Game) -> list[Terrain]:
    return [feature for feature in game.scenario.terrain if feature.objective]


def still_to_mine(game: Game) -> list[Terrain]:
    return [feature for feature in objectives(game) if feature.name not in raid_of(game).charges]


def charges_are_set(game: Game) -> bool:
    return bool(objectives(game)) and not still_to_mine(game)


def aim(game: Game) -> Text:
    """What the infiltrators must do next, to end a sentence."""
    if left := still_to_mine(game):
        return say("aim-charge", "set a charge at {text}", left[0].name)
    if charges_are_set(game):
        return "get off the table"
    return say("aim-edge", "get off the table by the {text} edge", game.scenario.table.defenders_edge)


def _touched(game: Game, name: str, left: list[Terrain]) -> Terrain | None:
    standing = game.standing(name)
    reach = CONTACT + standing.stance.error + ROUNDING
    return next((feature for feature in left if _range_to(standing, feature) <= reach), None)


@lru_cache(maxsize=4096)
def _range_to(standing: Standing, feature: Terrain) -> float:
    return range_to_shape(standing, feature.footprint)


def able_to_try(game: Game, names: list[str]) -> list[str]:
    """Those who touch an objective that has no charge, unless this turn's try has been made."""
    left = [] if raid_of(game).task_turn == game.turn else still_to_mine(game)
    return [name for name in names if left and _touched(game, name, left)]


def task_offers(game: Game, names: list[str], settle: Settle) -> Iterator[Offer]:
    score = options_of(game.scenario).task_on
    for name in able_to_try(game, names):
        action = Action(
            id="task",
            label=say("set-charge", "{piece}: set the charge", name),
            piece=name,
            odds=odds.at_least(score, "the charge is set"),
            why=say("why-task", "It needs {count} or more, and there is one try a turn.", score),
            primary=True,
        )
        yield Offer(action, _try_task, name, settle)


def _try_task(ruling: Ruling, name: str, settle: Settle) -> None:
    if not settle(ruling, name) or not (objective := _touched(ruling.game, name, still_to_mine(ruling.game))):
        return
    score = options_of(ruling.game.scenario).task_on
    chances = odds.at_least(score, "the charge is set")
    (die,) = ruling.roll(
        say("roll-task", "Roll for {piece} to set the charge.", name),
        piece=name,
        why=say("he-needs", "He needs {count} or more.", score),
        odds=chances,
    )
    change_raid(ruling, task_turn=ruling.game.turn)
    if die < score:
        ruling.log(
            "task",
            say("fumbles", "{piece} fumbles the charge: {count}, and it needs {count}.", name, die, score),
            name,
            tone="warning",
        )
        return
    change_raid(ruling, charges=(*raid_of(ruling.game).charges, objective.name))
    ruling.log(
        "task",
        say("sets-charge", "{piece} sets a charge at {text}.", name, objective.name),
        name,
        tone="good",
    )


def way_out(game: Game, name: str, reach: float) -> Point | None:
    """Where he can walk off within `reach`: by the edge that the mission asks for, or else the nearest."""
    table, here = game.scenario.table, game.place(name).point
    near = [edge for edge in _OPPOSITE if table.distance_to_edge(*here, edge) <= reach]
    near.sort(key=lambda edge: table.distance_to_edge(*here, edge))
    for edge in sorted(near, key=lambda edge: not _is_through(game, on_edge(table, here, edge))):
        goal = on_edge(table, here, edge)
        path = shortest_path(
            game.board, here, goal, game.figure(name).radius, height=game.figure(name).height
        )
        if table.distance_to_edge(*path[-1], edge) <= ROUNDING and length_of(path) <= reach:
            return on_edge(table, path[-1], edge)
    return None


def leave_offers(
    game: Game, edges: dict[str, Point | None], leave: Callable[[Ruling, str, Point], None]
) -> Iterator[Offer]:
    """`edges` gives where each could leave. It stays in the menu until the players are likely to want it."""
    first = True
    for name, edge in edges.items():
        if edge is None:
            continue
        wanted = charges_are_set(game) or game.pieces[name].missing or _is_through(game, edge)
        label = say("leave-table", "{piece}: leave the table", name)
        yield Offer(
            Action(id="leave", label=label, piece=name, primary=wanted and first, minor=not wanted),
            leave,
            name,
            edge,
        )
        first = first and not wanted


def _is_through(game: Game, at: Point) -> bool:
    table = game.scenario.table
    return not objectives(game) and table.distance_to_edge(*at, table.defenders_edge) <= ROUNDING


def take_off(ruling: Ruling, name: str, at: Point) -> None:
    ruling.remove(
        name,
        "got through" if _is_through(ruling.game, at) else "escaped",
        say("leaves-table", "{piece} leaves the table.", name),
    )


def decide(ruling: Ruling) -> None:
    game = ruling.game
    if game.outcome is None and raid_of(game).phase != "deployment" and (outcome := _outcome(game)):
        ruling.finish(*outcome)


def _is_gone(game: Game, side: str) -> bool:
    states = [game.pieces[figure.name] for figure in game.scenario.pieces if figure.side == side]
    return any(s.out for s in states) and not any(s.place or s.out == "evading" for s in states)


def _outcome(game: Game) -> tuple[str | None, Message] | None:
    """The winner, and why."""
    if not _is_gone(game, INFILTRATORS):
        unopposed = say("unopposed", "The infiltrators win: no defender is left to stop them.")
        return (INFILTRATORS, unopposed) if _is_gone(game, DEFENDERS) else None
    fates = [game.pieces[figure.name].out for figure in game.scenario.pieces if figure.side == INFILTRATORS]
    away, sent = sum(fate in _GOT_AWAY for fate in fates), sum(fate is not None for fate in fates)
    if not objectives(game):
        if through := fates.count("got through"):
            return INFILTRATORS, say(
                "got-through", "The infiltrators win: {count} of {count} got through.", through, sent
            )
        return DEFENDERS, say("none-got-through", "The defenders win: nobody got through.")
    if left := still_to_mine(game):
        return DEFENDERS, say(
            "beaten-off", "The defenders win: the raid is beaten off, and {text} still stands.", left[0].name
        )
    blown = " and ".join(feature.name for feature in objectives(game))
    if not away:
        return None, say(
            "none-got-away", "A draw: the infiltrators blew up {text}, but none got away.", blown
        )
    unseen = ", with no alarm raised" if raid_of(game).phase == "stealth" else ""
    return INFILTRATORS, say(
        "got-away",
        "The infiltrators win: they blew up {text}, and {count} of {count} got away{text}.",
        blown,
        away,
        sent,
        unseen,
    )
