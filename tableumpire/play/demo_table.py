"""The demo's hands. They move simulated miniatures; only the camera tells the game."""

import threading

from tableumpire.board.pieces import Stance, turn_between
from tableumpire.play.live import Live
from tableumpire.rules.engine.commands import Drag, Refusal
from tableumpire.rules.engine.state import Errand, Game
from tableumpire.simulation import SimulatedSource, SimulatedTable
from tableumpire.web.backend import Snapshot


class DemoTable(SimulatedSource):
    """Given the game in play, a hand also does what the page asks, one miniature at a time."""

    def __init__(self, game: Game, live: Live | None) -> None:
        self.table = SimulatedTable(game.scenario)
        self.table.wear_all(most_bend=20)
        super().__init__(self.table)
        self.helping_hand = live is not None
        self._carrying = False
        self._names = {figure.name for figure in game.scenario.pieces}
        for name in self._names:
            state = game.pieces[name]
            if state.place and not state.secret:
                self.table.put(name, *state.place.point, state.place.facing, state.place.z)
            else:
                self.table.lift(name)
        if live:
            threading.Thread(target=self._run, args=(live,), name="demo hand", daemon=True).start()

    @property
    def is_carrying(self) -> bool:
        """Whether a miniature that the player dragged is still on its way."""
        self._carrying &= self.table.busy
        return self._carrying

    def carry(self, drag: Drag, snapshot: Snapshot) -> bool:
        """Moves the miniature. False if the camera cannot follow it, so the game must be told as well."""
        game = snapshot.game
        if game is None or drag.piece not in self._names & game.pieces.keys():
            return False
        state = game.pieces[drag.piece]
        if state.secret or state.out:
            return False
        if not game.scenario.table.holds(*drag.to):
            raise Refusal("off-table", "That is off the table. To take a piece out of play, select it.")
        kept = state.place.facing if state.place else 0.0
        # Coming from outside, a hand puts him upstairs, where the camera can see him.
        is_indoors = state.place and game.board.has_floor_at(*state.place.point)
        z = (
            state.place.z
            if state.place and is_indoors
            else float(game.board.tops(frozenset({"floor"}), *drag.to))
        )
        facing = kept if drag.facing is None else drag.facing
        self.table.carry(drag.piece, *drag.to, facing, z)
        self._carrying = True
        # With no tag the camera can tell neither who a newcomer is, nor which way he faces.
        is_turned = abs(turn_between(kept, facing)) > 1
        if game.figure(drag.piece).code is None and (state.seen is None or is_turned):
            return False
        return bool(game.pause) or not state.missing

    def _run(self, live: Live) -> None:
        done: set[tuple[str, Stance | None]] = set()
        while not self._closed.wait(0.4):
            game = live.snapshot().game
            if game is None or game.pause or self.is_carrying or self.table.busy:
                continue
            done &= {(errand.piece, errand.to) for errand in game.errands}
            if errand := next((each for each in game.errands if (each.piece, each.to) not in done), None):
                done.add((errand.piece, errand.to))
                self._do(errand)

    def _do(self, errand: Errand) -> None:
        if errand.piece not in self._names:
            return
        if errand.to:
            self.table.carry(errand.piece, *errand.to.point, errand.to.facing, errand.to.z)
        else:
            self.table.lift(errand.piece)
