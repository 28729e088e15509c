"""What a ruleset must provide, and how one is found."""

import importlib
from abc import ABC, abstractmethod
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import JsonValue

from tableumpire.board.ground import Floats
from tableumpire.board.paths import Way
from tableumpire.rules.engine.commands import Act
from tableumpire.rules.engine.moves import path_of
from tableumpire.rules.engine.offers import Catalogue, Scene, Verdict
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.scenarios.scenario import RulesetName, Scenario

# What it means when a piece is found somewhere new.
#   free: it is being deployed, and stands wherever it is put.
#   move: it may move now, so this is a provisional move.
#   nudge: it is out of turn; the game follows it, and it costs nothing.
#   ruled: the rules move it, so its ruled place stands and the hand is asked to put it back.
Handling = Literal["free", "move", "nudge", "ruled"]

SAFE, SAFE_IF_SNEAKING, SPOTTED = 0, 1, 2


class Ruleset(ABC):
    """Holds no state. A hook that takes a `Ruling` may ask for dice and choices."""

    @abstractmethod
    def check(self, scenario: Scenario) -> None:
        """Raises `Complaint` at an option, word or side that these rules cannot use."""

    @abstractmethod
    def catalogue(self, scenario: Scenario) -> Catalogue: ...

    @abstractmethod
    def begin(self, ruling: Ruling) -> None: ...

    @abstractmethod
    def handling(self, game: Game, name: str) -> Handling: ...

    @abstractmethod
    def scene(self, game: Game) -> Scene:
        """Everything on show and on offer, provisional warnings included."""

    @abstractmethod
    def act(self, ruling: Ruling, act: Act) -> None:
        """Takes an action that `scene` offered. Its target or point has been checked to be there."""

    def moved(self, ruling: Ruling, name: str) -> None:
        """A provisional move has settled or been redrawn."""
        return

    def placed(self, ruling: Ruling, name: str) -> None:
        """A piece's place changed at no cost: deployed, nudged, taken back, or put by the players' word."""
        return

    def removed(self, ruling: Ruling, name: str) -> None:
        """The players took a piece out of play themselves."""
        return

    def dice_changed(self, ruling: Ruling) -> None:
        """`game.dice` is new. Players roll dice on the table, so this should not prompt."""
        return

    def amended(self, ruling: Ruling) -> None:
        """The scenario changed in mid-game: pieces may have come or gone."""
        return

    def path(self, game: Game, name: str) -> Way:
        """The way that a provisional move is measured along."""
        return path_of(game, name)

    def verdict(self, game: Game, observer: str, target: str) -> Verdict:
        """Must also work before `begin`, from the scenario alone."""
        return tape_of(game).verdict(observer, target)

    def sentry_moves(self, game: Game) -> list[dict[str, JsonValue]]:
        """For `report`: name, to, facing, path and why. Must also work before `begin`."""
        return []

    def danger(self, game: Game, name: str, points: Floats, later: bool) -> NDArray[np.uint8]:
        """SAFE, SAFE_IF_SNEAKING or SPOTTED at each of points (n, 2); `later`, after the sentries' move."""
        return np.full(len(points), SAFE, np.uint8)


_MODULES: dict[RulesetName, str] = {
    "measure": "tableumpire.rules.measure",
    "stealth": "tableumpire.rules.stealth.ruleset",
    "sf-skirmish": "tableumpire.rules.skirmish.ruleset",
}


@cache
def ruleset_named(name: RulesetName) -> Ruleset:
    ruleset: Ruleset = importlib.import_module(_MODULES[name]).RULESET
    return ruleset
