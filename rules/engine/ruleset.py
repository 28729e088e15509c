"""What a ruleset provides. tests/plugin has a small, whole one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from importlib.resources.abc import Traversable
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import JsonValue

from tableumpire.board.conventions import USUAL, Conventions
from tableumpire.board.ground import Floats
from tableumpire.board.inputs.fields import Typed
from tableumpire.board.paths import Way
from tableumpire.board.pieces import Die
from tableumpire.board.wording import Message
from tableumpire.rules.engine.catalogue import Catalogue
from tableumpire.rules.engine.commands import Act
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.engine.moves import path_of
from tableumpire.rules.engine.offers import Action, Scene, UnitVerdict, Verdict
from tableumpire.rules.engine.rolling import Roller
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Event, Game, State
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.scenarios.scenario import Figure, Scenario

if TYPE_CHECKING:
    from tableumpire.rules.engine.seat import Policy

# What it means when a piece is found somewhere new.
#   free: it is being deployed, and stands wherever it is put.
#   move: it may move now, so this is a provisional move.
#   nudge: it is out of turn; the game follows it, and it costs nothing.
#   ruled: the rules move it, so its ruled place stands and the hand is asked to put it back.
Handling = Literal["free", "move", "nudge", "ruled"]

SAFE, SAFE_IF_SNEAKING, SPOTTED = 0, 1, 2


class Offer:
    """An action and what it does: `deed(ruling, *given)`, with last the target or point that it needs."""

    __slots__ = ("action", "deed", "given")

    def __init__(self, action: Action, deed: Callable[..., object], *given: object) -> None:
        self.action, self.deed, self.given = action, deed, given

    def but(self, **changes: Any) -> "Offer":
        """The same deed, with its action changed."""
        return Offer(self.action.but(**changes), self.deed, *self.given)

    def take(self, ruling: Ruling, act: Act) -> None:
        needs = self.action.needs
        self.deed(ruling, *self.given, *([act.target if needs == "target" else act.point] if needs else []))


class Ruleset(ABC):
    """Holds nothing itself. A hook that takes a `Ruling` may ask for dice and choices."""

    title: ClassVar[str]
    about: ClassVar[str]
    rank: ClassVar[int] = 10  # the lowest comes first in the guide
    also: ClassVar[tuple[str, ...]] = ()  # other names that a scenario may call it by
    state: ClassVar[type[State] | None] = None
    # What it adds to each of a scenario's [[pieces]], and to its top level.
    piece_keys: ClassVar[tuple[type[Typed], ...]] = ()
    scenario_keys: ClassVar[tuple[type[Typed], ...]] = ()
    # The only sides that there can be, each with its colour. With none, the players name them.
    fixed_sides: ClassVar[Mapping[str, str]] = MappingProxyType({})
    # A folder of ready-made options, for the guide to offer.
    convention_files: ClassVar[Traversable | None] = None

    # Setting up

    def check(self, scenario: Scenario) -> None:
        """Raises `Complaint` at an option, word or side that these rules cannot use."""
        return

    def catalogue(self, scenario: Scenario) -> Catalogue:
        return Catalogue()

    def claim(self, figures: Sequence[Figure]) -> int:
        """How surely a roster that names no rules is meant for these. The highest above 0 gets it."""
        return 0

    # Playing

    @abstractmethod
    def begin(self, ruling: Ruling) -> None: ...

    @abstractmethod
    def offers(self, game: Game) -> Iterable[Offer]:
        """All that may be done now. No two have the same id and piece."""

    @abstractmethod
    def handling(self, game: Game, name: str) -> Handling: ...

    @abstractmethod
    def scene(self, game: Game) -> Scene:
        """What is on show, provisional warnings included. Play never depends on it."""

    def active(self, game: Game) -> Sequence[str]:
        """The pieces that may act now."""
        return ()

    def in_force(self, game: Game) -> "Ruleset":
        """The rules that judge the game just now, for a ruleset that leaves some part of it to another."""
        return self

    def blind_to(self, game: Game) -> str | None:
        """In blind play, where moves stand: the side whose secrets even the umpire is not shown."""
        return None

    def hindsight(self, then: Game, now: Game, events: Sequence[Event]) -> Message | None:
        """For the log, if undoing the step from `then` to `now` leaves the players knowing a secret."""
        return None

    def carry_on(self, ruling: Ruling) -> None:
        """After each action, and each change that the players make by their own word: is the game won?"""
        return

    def put_down(self, ruling: Ruling, names: Sequence[str]) -> None:
        """After a reading, a redrawn path, or a drag: once for all the pieces that went together."""
        return

    def moved(self, ruling: Ruling, name: str) -> None:
        """A provisional move has settled or been redrawn."""
        return

    def placed(self, ruling: Ruling, name: str) -> None:
        """A piece's place changed at no cost: deployed, nudged, taken back, or put by the players' word."""
        return

    def dice_changed(self, ruling: Ruling) -> None:
        """`game.dice` is new. Players roll dice on the table, so this should not prompt."""
        return

    def amended(self, ruling: Ruling, before: Scenario) -> None:
        """The scenario changed in mid-game: pieces may have come or gone."""
        return

    # With nobody at the table

    def unattended(self, scenario: Scenario) -> tuple[Scenario, str]:
        """The scenario that is played in its place, and a note of any difference. May raise `BadInput`."""
        return scenario, ""

    def policies(self) -> Mapping[str, "Policy"]:
        """Ways to take the players' part, by name, the best first. There is always "random" as well."""
        return {}

    def roller(self) -> Roller | None:
        """What rolls a fresh game on a scenario's table, if these rules can."""
        return None

    # Measuring

    def conventions(self, scenario: Scenario) -> Conventions:
        """How range and sight are taken."""
        return USUAL

    def path(self, game: Game, name: str) -> Way:
        """The way that a provisional move is measured along."""
        return path_of(game, name)

    def verdict(self, game: Game, observer: str, target: str) -> Verdict:
        """Must also work before `begin`, from the scenario alone."""
        return tape_of(game).verdict(observer, target)

    def unit_verdicts(self, game: Game, name: str, known: Collection[str]) -> list[UnitVerdict]:
        """From that piece's unit to each enemy one, where the scene `has_units`. Only the `known` count."""
        return []

    def danger(self, game: Game, name: str, points: Floats, later: bool) -> NDArray[np.uint8]:
        """SAFE, SAFE_IF_SNEAKING or SPOTTED at each of points (n, 2); `later`, after the enemy's move."""
        return np.full(len(points), SAFE, np.uint8)

    def suspicion(self, game: Game) -> NDArray[np.uint8]:
        """(rows, columns) over the table, from 0 to 3: how strongly the app's side expects an enemy there."""
        return np.zeros((1, 1), np.uint8)

    def with_dice(self, scenario: Scenario, dice: Sequence[Die]) -> Scenario:
        """For `report`: what the dice in a photo mean."""
        return scenario

    def reported(self, game: Game) -> dict[str, list[dict[str, JsonValue]]]:
        """For `report`: further keys of its output. Must also work before `begin`."""
        return {}


def rules_of(game: Game) -> Ruleset:
    return ruleset_named(game.ruleset).in_force(game)
