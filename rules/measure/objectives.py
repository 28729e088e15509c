"""Objectives, and how many of each side hold them."""

from collections import Counter
from collections.abc import Iterator

from pydantic import JsonValue

from tableumpire.board.ranges import within
from tableumpire.board.wording import Text, joined, say
from tableumpire.rules.engine.objectives import Objective, gaps_to, objectives_of
from tableumpire.rules.engine.offers import Mark
from tableumpire.rules.engine.state import Game
from tableumpire.rules.measure.keys import profiles_of
from tableumpire.rules.measure.tally import sides_of
from tableumpire.rules.measure.units import in_view


def _all_of(game: Game) -> Iterator[tuple[Objective, str | None]]:
    """Each with the piece that marks it, if one does."""
    for objective in objectives_of(game.scenario):
        yield objective, None
    for name in game.on_table():
        if (radius := profiles_of(game.scenario)[name].objective) is not None:
            yield Objective(name=name, at=game.place(name).point, radius=radius), name


def rows(game: Game) -> list[dict[str, JsonValue]]:
    """For `report`."""
    found: list[dict[str, JsonValue]] = []
    for objective, _ in _all_of(game):
        held = Counter(
            each.piece.side
            for each, gap in gaps_to(game, objective, in_view(game))
            if within(gap, objective.radius)
        )
        found.append({"name": objective.name, "models": {side: held[side] for side in sides_of(game)}})
    return found


def marks(game: Game) -> Iterator[Mark]:
    for objective, piece in _all_of(game):
        spot = Mark(kind="spot", points=(objective.at,), tone="good", piece=piece)
        yield spot
        yield spot.but(kind="ring", radius=objective.radius, label=_held(game, objective), essential=True)


def _held(game: Game, objective: Objective) -> Text:
    calls = [
        (each.piece.side, within(gap, objective.radius, each.stance.error))
        for each, gap in gaps_to(game, objective, in_view(game))
    ]
    held, doubts = Counter(side for side, call in calls if call), sum(call is None for _, call in calls)
    counts: list[Text] = [say("holders", "{text} {count}", side, n) for side, n in held.most_common()]
    if doubts:
        counts.append(say("holders-in-doubt", "{count} too close to call", doubts))
    return joined([objective.name, joined(counts, ", ")], ": ")
