"""Objectives, and how many of each side hold them."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

import shapely
from pydantic import JsonValue

from tableumpire.board.inputs.fields import Point
from tableumpire.board.ranges import Standing, range_to_shape, within
from tableumpire.board.wording import Text, joined, say
from tableumpire.rules.engine.offers import Action, Mark, Option
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.measure.keys import MOST_OBJECTIVES, Objective, battlefield_of, profiles_of
from tableumpire.rules.measure.options import options_of
from tableumpire.rules.measure.tally import sides_of
from tableumpire.rules.measure.units import in_view


def _all_of(game: Game) -> Iterator[tuple[Objective, str | None]]:
    """Each with the piece that marks it, if one does."""
    for objective in battlefield_of(game.scenario).objectives:
        yield objective, None
    for name in game.on_table():
        if (radius := profiles_of(game.scenario)[name].objective) is not None:
            yield Objective(name=name, at=game.place(name).point, radius=radius), name


def _gaps(game: Game, objective: Objective) -> Iterator[tuple[Standing, float]]:
    middle = shapely.Point(objective.at)
    for standing in map(game.standing, in_view(game)):
        if abs(complex(*standing.stance.point) - complex(*objective.at)) < objective.radius + sum(
            standing.piece.base
        ):
            yield standing, range_to_shape(standing, middle)


def rows(game: Game) -> list[dict[str, JsonValue]]:
    """For `report`."""
    found: list[dict[str, JsonValue]] = []
    for objective, _ in _all_of(game):
        held = Counter(
            each.piece.side for each, gap in _gaps(game, objective) if within(gap, objective.radius)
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
        for each, gap in _gaps(game, objective)
    ]
    held, doubts = Counter(side for side, call in calls if call), sum(call is None for _, call in calls)
    counts: list[Text] = [say("holders", "{text} {count}", side, n) for side, n in held.most_common()]
    if doubts:
        counts.append(say("holders-in-doubt", "{count} too close to call", doubts))
    return joined([objective.name, joined(counts, ", ")], ": ")


def offers(game: Game) -> Iterator[Offer]:
    laid = battlefield_of(game.scenario).objectives
    if len(laid) < MOST_OBJECTIVES:
        yield Offer(Action(id="objective", label="Add an objective", needs="point", minor=True), _add)
    if laid:
        targets = tuple(Option(id=each.name, label=each.name) for each in laid)
        removal = Action(id="no-objective", label="Remove an objective", needs="target", targets=targets)
        yield Offer(removal.but(minor=True), _remove)


def _add(ruling: Ruling, at: Point) -> None:
    scenario = ruling.game.scenario
    laid = battlefield_of(scenario).objectives
    names = (f"Objective {n}" for n in itertools.count(1))
    name = next(name for name in names if all(each.name != name for each in laid))
    _lay(ruling, (*laid, Objective(name=name, at=at, radius=options_of(scenario).objective)))
    ruling.log("objective", say("objective-laid", "{text} is on the table.", name))


def _remove(ruling: Ruling, name: str) -> None:
    _lay(ruling, (each for each in battlefield_of(ruling.game.scenario).objectives if each.name != name))
    ruling.log("objective", say("objective-removed", "{text} is off the table.", name))


def _lay(ruling: Ruling, objectives: Iterable[Objective]) -> None:
    written = [each.model_dump(mode="json") for each in objectives]
    ruling.change(scenario=ruling.game.scenario.model_copy(update={"objectives": written}))
