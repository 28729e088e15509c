"""What the umpire is shown of the hunt."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tableumpire.board.wording import say
from tableumpire.rules.engine.offers import Mark
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.hunting.grid import grid_of
from tableumpire.rules.stealth.hunting.knowledge import leads_of
from tableumpire.rules.stealth.hunting.suspicion import chances

_LABELS = {"seen": "last seen", "heard": "heard", "alarm": "alarm"}
# The number of raiders that they expect in a cell, at which each shade of the map begins.
_SHADES = (0.002, 0.012, 0.04)


def clue_marks(game: Game) -> Iterator[Mark]:
    """Where each trail begins, unless somebody is standing there."""
    taken = {game.place(name).point for name in game.on_table()}
    for trail in (lead.trail for lead in leads_of(game)):
        if trail.clue in _LABELS and trail.at not in taken:
            who = say("named", "{piece}", trail.piece) if trail.piece else "a raider"
            why = say("trail-begins", "The defenders' last sign of {text}, in turn {count}", who, trail.turn)
            yield Mark(kind="spot", points=(trail.at,), label=_LABELS[trail.clue], why=why, secret=True)


def suspicion_map(game: Game) -> NDArray[np.uint8]:
    """As of their last look. It leaves out those whom they can see, and a hunch that is not yet tried."""
    grid = grid_of(game.board)
    expected = np.zeros(len(grid))
    for lead in leads_of(game):
        if lead.trail.elsewhere or lead.trail.clue in _LABELS:
            expected += lead.weight * chances(grid, lead.trail)
    return (
        np.digitize(np.bincount(grid.below, expected), _SHADES)
        .astype(np.uint8)
        .reshape(grid.rows, grid.columns)
    )
