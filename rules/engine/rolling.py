"""What a ruleset that rolls new games shares with the pages."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from tableumpire.rules.scenarios.scenario import Scenario

Difficulty = Literal["easy", "normal", "hard"]
# The share of games that the automatic player should win.
AIMS: dict[Difficulty, float] = {"easy": 0.75, "normal": 0.5, "hard": 0.25}


class Progress(NamedTuple):
    share: float  # from 0 to 1; it never falls
    games: int  # the trial games played so far


# Given a seed. What the last argument raises stops the roll. BadInput says why no game can be made.
Roller = Callable[[Scenario, Difficulty, int, Callable[[Progress], None]], Scenario]
