"""From the evidence of any number of observers, and the player's word, to one set of beliefs."""

from collections import defaultdict
from collections.abc import Sequence

from tableumpire.board.ground import Board
from tableumpire.board.pieces import Piece
from tableumpire.vision.evidence import Evidence
from tableumpire.vision.readings import Reading, Stranger
from tableumpire.vision.rolls import Roll
from tableumpire.vision.tracking.absence import is_missing
from tableumpire.vision.tracking.dice_tracker import DiceTracker
from tableumpire.vision.tracking.figure_tracker import FigureTracker
from tableumpire.vision.tracking.piece_tracker import PieceTracker
from tableumpire.vision.tracking.roll_tracker import RollTracker
from tableumpire.vision.tracks import Beliefs, SettledMove, Track


class Tracker:
    """For one thread at a time. Any thread may read `beliefs`."""

    def __init__(self, board: Board, pieces: Sequence[Piece]) -> None:
        self._pieces: dict[str, PieceTracker] = {}
        self._figures = FigureTracker()
        self._dice, self._rolls = DiceTracker(), RollTracker()
        self._strangers: dict[str, tuple[Stranger, ...]] = {}  # by source
        self._hands_in: set[str] = set()  # the sources that see a hand
        self._handled: set[str] = set()  # covered or lifted by a hand that has not left yet
        self.beliefs = Beliefs(board, ())
        self.change(board, pieces)

    def change(self, board: Board, pieces: Sequence[Piece]) -> None:
        """New terrain or a new roster in mid-game. Pieces that keep their names keep their tracks."""
        self._board, self._roster = board, tuple(pieces)
        self._by_name = {piece.name: piece for piece in pieces}
        self._pieces = {name: self._pieces.get(name) or PieceTracker(name, board) for name in self._by_name}
        for piece in self._pieces.values():
            piece.board = board
        self._figures.change(self._pieces, self._by_name)
        self._believe()

    def drop(self, source: str) -> Beliefs:
        """A device has gone. What it alone saw is held where it was."""
        for piece in self._pieces.values():
            piece.drop(source)
        self._strangers.pop(source, None)
        self._hands_in.discard(source)
        return self._believe()

    def weigh(self, evidence: Evidence) -> Beliefs:
        if self._is_silent(evidence):
            return self.beliefs
        if evidence.blind:
            for piece in self._pieces.values():
                piece.drop(evidence.source)
        for name in evidence.placed.keys() & self._pieces.keys():
            for other, stance in self._figures.answer(name, evidence.placed[name]):
                self._pieces[other].exchange(stance)
            self._pieces[name].place(evidence.placed[name])
        moves = self._weigh_readings(evidence)
        self._weigh_spots(evidence)
        if evidence.strangers is not None:
            self._strangers[evidence.source] = evidence.strangers
        moves += self._figures.weigh(evidence, [each for known in self._strangers.values() for each in known])
        if evidence.dice:
            self._dice.weigh(evidence.dice, evidence.final)
        if evidence.hands_in is not None:
            (self._hands_in.add if evidence.hands_in else self._hands_in.discard)(evidence.source)
        return self._believe(
            moves, self._rolls.weigh(evidence.roll, evidence.source) if evidence.roll else ()
        )

    def _is_silent(self, evidence: Evidence) -> bool:
        """Most frames are not looked at, and change nothing unless news must be cleared or a wait ends."""
        pending = self.beliefs.moves or self.beliefs.lifted or self.beliefs.rolls or self._figures.is_waiting
        nothing = Evidence(
            evidence.source, evidence.seconds, evidence.viewpoint, bound_for=evidence.bound_for
        )
        return not pending and evidence == nothing

    def _weigh_readings(self, evidence: Evidence) -> list[SettledMove]:
        for reading in evidence.refuted:
            if reading.name in self._pieces:
                self._pieces[reading.name].refute(reading)
        for name in evidence.unchanged & self._pieces.keys():
            self._pieces[name].keep(evidence.source)
        named: dict[str, list[Reading]] = defaultdict(list)
        for reading in evidence.readings:
            named[reading.name].append(reading)
        moves = [self._pieces[name].take(named[name], evidence) for name in named if name in self._pieces]
        return [move for move in moves if move]

    def _weigh_spots(self, evidence: Evidence) -> None:
        if not evidence.spots:
            return
        standing = [
            (self._by_name[track.name], track.stance)
            for track in self._tracks()
            if track.state == "seen" and track.name not in evidence.spots
        ]
        for old in self.beliefs.pieces:
            spot, piece = evidence.spots.get(old.name), self._pieces[old.name]
            # One that has just settled elsewhere has left that spot behind.
            if spot and piece.track and piece.track.stance == old.stance:
                piece.lose(evidence.source, is_missing(self._by_name[old.name], old.stance, spot, standing))

    def _tracks(self) -> tuple[Track, ...]:
        return tuple(piece.track for piece in self._pieces.values() if piece.track)

    def _believe(self, moves: Sequence[SettledMove] = (), rolls: tuple[Roll, ...] = ()) -> Beliefs:
        tracks, pieces = self._tracks(), self._pieces.values()
        was = {track.name: track.state for track in self.beliefs.pieces}
        unseen = {track.name for track in tracks if track.state != "seen"}
        lifted = tuple(
            each.name for each in tracks if each.state == "missing" != was.get(each.name, "missing")
        )
        touched = {name for name in unseen if was.get(name) == "seen"}
        self._handled = (self._handled | touched) & unseen if self._hands_in else set()
        arrivals = tuple(arrival for piece in pieces for arrival in piece.arrivals)
        strangers = {each.code: each for known in self._strangers.values() for each in known}
        self.beliefs = Beliefs(
            self._board,
            self._roster,
            tracks,
            self._dice.dice,
            self._dice.revision,
            tuple(strangers.values()),
            tuple(piece.copy for piece in pieces if piece.copy),
            frozenset(self._handled.union(self._figures.settling, (arrival.name for arrival in arrivals))),
            tuple(self._figures.doubts),
            arrivals,
            self._dice.tracks,
            tuple(moves),
            lifted,
            rolls=rolls,
        )
        return self.beliefs
