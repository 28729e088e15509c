"""A scenario's `[[objectives]]`, for any ruleset that has them: who stands near one, and laying them."""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Annotated

import shapely
from pydantic import Field

from tableumpire.board.inputs.complaints import Complaint
from tableumpire.board.inputs.fields import Inches, Name, Point, Typed
from tableumpire.board.ranges import Standing, range_to_shape
from tableumpire.board.wording import say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.offers import Action, Option
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Scenario

MOST_OBJECTIVES = 50
USUAL_RADIUS = 3


class Objective(Typed):
    name: Name
    at: Point
    radius: Inches = USUAL_RADIUS


class Objectives(Typed):
    objectives: Annotated[tuple[Objective, ...], Field(max_length=MOST_OBJECTIVES)] = ()


@by_identity
def objectives_of(scenario: Scenario) -> tuple[Objective, ...]:
    return scenario.keyed(Objectives).objectives


def check_objectives(scenario: Scenario) -> None:
    for number, each in enumerate(objectives_of(scenario)):
        if fault := scenario.off_the_table(f'objective "{each.name}"', each.at):
            raise Complaint(fault, ("objectives", number, "at"))


def gaps_to(game: Game, objective: Objective, names: Iterable[str]) -> Iterator[tuple[Standing, float]]:
    """From its middle to the base of each of those pieces that could be within its radius."""
    middle = shapely.Point(objective.at)
    for standing in map(game.standing, names):
        if math.dist(standing.stance.point, objective.at) < objective.radius + sum(standing.piece.base):
            yield standing, range_to_shape(standing, middle)


def laying_offers(game: Game, radius: float = USUAL_RADIUS) -> Iterator[Offer]:
    laid = objectives_of(game.scenario)
    if len(laid) < MOST_OBJECTIVES:
        action = Action(id="objective", label="Add an objective", needs="point", minor=True)
        yield Offer(action, add_objective, radius)
    if laid:
        targets = tuple(Option(id=each.name, label=each.name) for each in laid)
        removal = Action(id="no-objective", label="Remove an objective", needs="target", targets=targets)
        yield Offer(removal.but(minor=True), _remove)


def add_objective(ruling: Ruling, radius: float, at: Point) -> None:
    laid = objectives_of(ruling.game.scenario)
    names = (f"Objective {n}" for n in itertools.count(1))
    name = next(name for name in names if all(each.name != name for each in laid))
    _lay(ruling, (*laid, Objective(name=name, at=at, radius=radius)))
    ruling.log("objective", say("objective-laid", "{text} is on the table.", name))


def _remove(ruling: Ruling, name: str) -> None:
    _lay(ruling, (each for each in objectives_of(ruling.game.scenario) if each.name != name))
    ruling.log("objective", say("objective-removed", "{text} is off the table.", name))


def _lay(ruling: Ruling, objectives: Iterable[Objective]) -> None:
    written = [each.model_dump(mode="json") for each in objectives]
    ruling.change(scenario=ruling.game.scenario.model_copy(update={"objectives": written}))
