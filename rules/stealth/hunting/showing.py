"""What the umpire is shown of the hunt."""

from collections.abc import Iterator

from tableumpire.board.wording import say
from tableumpire.rules.engine.offers import Mark
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.hunting.knowledge import leads_of

_LABELS = {"seen": "last seen", "heard": "heard", "alarm": "alarm"}


def clue_marks(game: Game) -> Iterator[Mark]:
    """Where each trail begins, unless somebody is standing there."""
    taken = {game.place(name).point for name in game.on_table()}
    for trail in (lead.trail for lead in leads_of(game)):
        if trail.clue in _LABELS and trail.at not in taken:
            who = say("named", "{piece}", trail.piece) if trail.piece else "a raider"
            why = say("trail-begins", "The defenders' last sign of {text}, in turn {count}", who, trail.turn)
            yield Mark(kind="spot", points=(trail.at,), label=_LABELS[trail.clue], why=why, secret=True)
