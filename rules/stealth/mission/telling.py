"""What the page says and draws of the mission."""

from collections.abc import Iterator

from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.offers import Mark
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.mission.edges import line_of
from tableumpire.rules.stealth.mission.keys import MARKER_RADIUS, cast_as, kind_of, mission_of
from tableumpire.rules.stealth.mission.progress import (
    dropped_prize,
    edges_for,
    is_done,
    objectives,
    officer_of,
    still_to_do,
    vip_of,
)
from tableumpire.rules.stealth.mission.tasks import able_to_try, has_been_tried, task_of
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.setup.keys import INFILTRATORS


def aim(game: Game) -> Text:
    """What the infiltrators must do next, to end a sentence."""
    kind, mission = kind_of(game.scenario), mission_of(game.scenario)
    if kind == "slip-through":
        edge = game.scenario.table.defenders_edge
        left = mission.need - sum(state.out == "got through" for state in game.pieces.values())
        if mission.need > 1 and left > 0:
            more = "figures" if left == mission.need else "more"
            return say("aim-several", "get {count} {text} off the table by the {text} edge", left, more, edge)
        return say("aim-edge", "get off the table by the {text} edge", edge)
    if (officer := officer_of(game)) and not is_done(game):
        known = not game.pieces[officer].secret
        return say("aim-officer", "silence {piece}, the officer", officer) if known else "silence the officer"
    if dropped_prize(game):
        return say("aim-dropped", "pick up {text}", mission.prize)
    if sites := still_to_do(game):
        task = "set a charge" if kind == "sabotage" else task_of(game).to_do
        return say("aim-task", "{text} at {text}", task, sites[0].name)
    if (vip := vip_of(game)) is None or game.pieces[vip].out:
        return "get off the table"
    if kind == "rescue":
        return say("aim-captive", "get {piece} off the table", vip)
    form = "get {piece} and {text} off the table by the {text} edge"
    return say("aim-prize", form, vip, mission.prize, *edges_for(game, vip))


def next_step(game: Game, *, may_move: bool) -> Text:
    """The headline of a quiet turn."""
    if able := able_to_try(game, game.on_table(INFILTRATORS)):
        form = "{piece} can {text}. Try it before you end the turn."
        return say("can-do-task", form, able[0], task_of(game).to_do)
    if not may_move:
        return "Nobody has a move left. End the turn."
    if still_to_do(game) and has_been_tried(game):
        return "The next try is next turn. Move your figures, then end this one."
    if is_done(game) and aim(game) == "get off the table":
        return "Get away: a figure may leave once an edge is within his move."
    return say("next-step", "{Text}. Move your figures, then end the turn.", aim(game))


def badges(game: Game, name: str) -> tuple[Text, ...]:
    if name == officer_of(game):
        return ("officer",)
    if name != vip_of(game):
        return ()
    prize = mission_of(game.scenario).prize
    return ("rescued" if name == cast_as(game.scenario, "captive") else say("has", "has {text}", prize),)


def marks(game: Game) -> Iterator[Mark]:
    mission, vip, left = mission_of(game.scenario), vip_of(game), still_to_do(game)
    for site in objectives(game):
        middle = site.shape.representative_point()
        if site.name in raid_of(game).charges:
            yield Mark(kind="spot", points=((middle.x, middle.y),), label="charge set", tone="good")
        elif mission.at and site in left:
            yield _ring(mission.at, MARKER_RADIUS, site.name)
    if dropped := dropped_prize(game):
        yield _ring((dropped.shape.centroid.x, dropped.shape.centroid.y), MARKER_RADIUS, dropped.name)
    for name in filter(None, (officer_of(game), vip)):
        if place := game.pieces[name].place:
            ring = _ring(place.point, game.figure(name).radius + 0.3, badges(game, name)[0])
            yield ring.but(piece=name)
    leaver = vip or next(iter(game.on_table(INFILTRATORS)), None)
    if leaver and game.pieces[leaver].place and len(edges := edges_for(game, leaver)) == 1:
        ends = tuple((x, y) for x, y in line_of(game.scenario.table, edges[0]).coords)
        yield Mark(kind="line", points=ends, label="the way out", tone="good", piece=vip)


def _ring(at: tuple[float, float], radius: float, label: Text) -> Mark:
    return Mark(kind="ring", points=(at,), radius=radius, label=label, tone="good", essential=True)
