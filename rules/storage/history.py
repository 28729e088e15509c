"""The steps of a game, for undo, redo, the log and the replay. Built from journal entries alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from tableumpire.rules.engine.moves import NUDGE, in_place, whereabouts
from tableumpire.rules.engine.state import Errand, Event, Game
from tableumpire.rules.storage.changes import changed
from tableumpire.rules.storage.journal import Entry

# The kind of event that no undo takes out of the log. Only redoing the step that it is about does.
HINDSIGHT = "hindsight"


@dataclass(frozen=True)
class Step:
    data: Any  # the state after it, as JSON that shares most of its parts with its neighbours'
    events: tuple[Event, ...]

    @property
    def game(self) -> Game:
        return Game.model_validate(self.data)


class History:
    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._noted: list[int] = []  # how many events of hindsight the undoing of each left behind

    def add(self, entry: Entry) -> None:
        data = changed(self.done[-1].data if self.done else None, entry.changes)
        if entry.kind == "step":
            self.done.append(Step(data, entry.events))
            self.undone.clear()
            self._noted.clear()
            return
        events = entry.events
        if entry.kind == "undo":
            self.undone.append(self.done.pop())
            earlier = (each for each in self.undone[-1].events if each.kind == HINDSIGHT)
            events = (*(each.but(turn=data["turn"]) for each in earlier), *events)
            self._noted.append(sum(each.kind == HINDSIGHT for each in events))
        elif entry.kind == "redo":
            self._forget_hindsight(self._noted.pop())
            self.done.append(self.undone.pop())
        self.done[-1] = replace(self.done[-1], data=data, events=self.done[-1].events + events)

    def _forget_hindsight(self, count: int) -> None:
        """The newest so many."""
        events = self.done[-1].events
        gone = [n for n, each in enumerate(events) if each.kind == HINDSIGHT][::-1][:count]
        self.done[-1] = replace(self.done[-1], events=tuple(e for n, e in enumerate(events) if n not in gone))

    def newest_events(self) -> Iterator[Event]:
        for step in reversed(self.done):
            yield from reversed(step.events)


def gone_back(now: Game, then: Game) -> Game:
    """The game as it was `then`, on the table as it is `now`, with errands to put the miniatures back."""
    pieces, errands = dict(then.pieces), {errand.piece: errand for errand in then.errands}
    for name in (name for name in then.pieces if name in now.pieces):
        here, was = whereabouts(now, name), whereabouts(then, name)
        state = pieces[name].but(seen=now.pieces[name].seen, missing=now.pieces[name].missing)
        if state.at is None and state.seen:
            # The camera deployed it, which is no step to undo.
            state = state.but(at=now.pieces[name].at)
        pieces[name], due = state, state.place
        if here == was or state.secret:
            continue
        errands.pop(name, None)
        if not (in_place(here, due) and here.gap(due) < NUDGE if here and due else here == due):
            why = f"Put {name} back." if due else f"Take {name} off again."
            errands[name] = Errand(piece=name, start=here, to=due, why=why)
    return then.but(
        pieces=pieces,
        errands=tuple(errands.values()),
        dice=now.dice if now.named_dice == then.named_dice else then.dice,
        pause=now.pause,
        app_rolls=now.app_rolls,
        seed=now.seed,
        app_rolls_for=now.app_rolls_for,
    )
