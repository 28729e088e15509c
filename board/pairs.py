"""Range and sight between all enemies, reworked only for those who have moved."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from tableumpire.board.ground import Board, Bools
from tableumpire.board.ranges import Standing, all_ranges
from tableumpire.board.sight import SightLines, sights_between


class Pairs:
    """`ranges` and the arrays of `lines` are (n, n), observer first. `lines` is filled where `enemies` is."""

    def __init__(self, board: Board, standings: Sequence[Standing], before: "Pairs | None" = None) -> None:
        count = len(standings)
        self.standings = tuple(standings)
        self.index = {each.piece.name: n for n, each in enumerate(standings)}
        self.ranges = all_ranges(standings)
        sides = np.unique([each.piece.side for each in standings], return_inverse=True)[1]
        self.enemies = sides[:, None] != sides
        shape = (count, count)
        self.lines = SightLines(np.zeros(shape), np.full(shape, -1, np.intp), np.zeros(shape, bool))
        unmoved = self._carry_over(before) if before else np.zeros(count, bool)
        observers, targets = np.nonzero(self.enemies & ~(unmoved[:, None] & unmoved))
        for whole, found in zip(
            self.lines, sights_between(board, standings, observers, targets), strict=True
        ):
            whole[observers, targets] = found

    def _carry_over(self, before: "Pairs") -> Bools:
        was = np.array([before.index.get(name, -1) for name in self.index], np.intp)
        unmoved = np.array(
            [n >= 0 and before.standings[n] == each for n, each in zip(was, self.standings, strict=True)],
            bool,
        )
        for new, old in zip(self.lines, before.lines, strict=True):
            new[np.ix_(unmoved, unmoved)] = old[np.ix_(was[unmoved], was[unmoved])]
        return unmoved


_latest: WeakKeyDictionary[Board, Pairs] = WeakKeyDictionary()


def pairs_of(board: Board, standings: Sequence[Standing]) -> Pairs:
    """Builds on the last that were asked for on this board."""
    pairs = _latest.get(board)
    if pairs is None or pairs.standings != tuple(standings):
        pairs = _latest[board] = Pairs(board, standings, pairs)
    return pairs
