"""Range and sight between all enemies, reworked only for those who have moved."""

from collections import deque
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tableumpire.board.conventions import USUAL, Conventions
from tableumpire.board.ground import Board, Bools, Ints
from tableumpire.board.ranges import Standing, all_gaps, all_ranges
from tableumpire.board.sight import Sight, SightLines, sights_between


class Pairs:
    """`ranges` and the arrays of `lines` are (n, n), observer first. `lines` is filled where `enemies` is."""

    def __init__(
        self,
        board: Board,
        standings: Sequence[Standing],
        before: "Pairs | None" = None,
        conventions: Conventions = USUAL,
        secret: frozenset[str] = frozenset(),
    ) -> None:
        count = len(standings)
        self.board, self.standings, self.conventions = board, tuple(standings), conventions
        self.secret = secret  # they have no miniature on the table to be in the way
        self.bystanders = tuple(
            s for s in standings if conventions.models_block and s.piece.name not in secret
        )
        self.index = {each.piece.name: n for n, each in enumerate(standings)}
        self.ranges = (all_gaps if conventions.range_from == "centre" else all_ranges)(standings)
        if conventions.range == "3d":
            feet = np.array([each.feet for each in standings], float)
            self.ranges = np.hypot(self.ranges, feet[:, None] - feet)
        sides = np.unique([each.piece.side for each in standings], return_inverse=True)[1]
        self.enemies = sides[:, None] != sides
        shape = (count, count)
        self.lines = SightLines(np.zeros(shape), np.full(shape, -1, np.intp), np.zeros(shape, bool))
        known = self._carry_over(before) if before else np.zeros(shape, bool)
        observers, targets = np.nonzero(self.enemies & ~known)
        for whole, found in zip(self.lines, self.look(standings, observers, targets), strict=True):
            whole[observers, targets] = found

    def look(self, standings: Sequence[Standing], observers: Ints, targets: Ints) -> SightLines:
        """Between some of these pieces, which may be put in other places."""
        anywhere = self.conventions.sight_from == "anywhere"
        return sights_between(
            self.board, standings, observers, targets, bystanders=self.bystanders, from_anywhere=anywhere
        )

    def sight(self, observer: int, target: int) -> Sight:
        if self.enemies[observer, target]:
            return self.lines.one(self.board, (observer, target), self.bystanders)
        lines = self.look([self.standings[observer], self.standings[target]], np.array([0]), np.array([1]))
        return lines.one(self.board, 0, self.bystanders)

    def _carry_over(self, before: "Pairs") -> Bools:
        """Gives the pairs whose sight still holds."""
        was = np.array([before.index.get(name, -1) for name in self.index], np.intp)
        unmoved = np.array(
            [n >= 0 and before.standings[n] == each for n, each in zip(was, self.standings, strict=True)],
            bool,
        )
        for new, old in zip(self.lines, before.lines, strict=True):
            new[np.ix_(unmoved, unmoved)] = old[np.ix_(was[unmoved], was[unmoved])]
        # A blocker is known by his place in the list.
        alike = before.conventions == self.conventions and (
            not self.conventions.models_block or (before.index, before.secret) == (self.index, self.secret)
        )
        known: Bools = unmoved[:, None] & unmoved & alike
        for n in np.flatnonzero(~unmoved) if alike and self.bystanders else ():
            known &= ~self._pass_near(before.standings[n]) & ~self._pass_near(self.standings[n])
        return known

    def _pass_near(self, bystander: Standing) -> Bools:
        """The pairs that he may be in the way of."""
        places = np.array([complex(*each.stance.point) for each in self.standings])
        reach = np.array([np.hypot(*each.piece.base) / 2 for each in self.standings])
        lines, to_him = places - places[:, None], complex(*bystander.stance.point) - places[:, None]
        share = np.clip((to_him * lines.conj()).real / np.maximum(np.abs(lines) ** 2, 1e-12), 0, 1)
        most = np.maximum.outer(reach, reach) + np.hypot(*bystander.piece.base) / 2
        return np.asarray(np.abs(to_him - share * lines) <= most)


@lru_cache(maxsize=8)
def _latest(_: Board) -> deque[Pairs]:
    return deque(maxlen=1)


def pairs_of(
    board: Board,
    standings: Sequence[Standing],
    conventions: Conventions = USUAL,
    secret: frozenset[str] = frozenset(),
) -> Pairs:
    """Builds on the last that were asked for on this board."""
    pairs = next(iter(_latest(board).copy()), None)
    if pairs is None or (pairs.standings, pairs.conventions, pairs.secret) != (
        tuple(standings),
        conventions,
        secret,
    ):
        pairs = Pairs(board, standings, pairs, conventions, secret)
        _latest(board).append(pairs)
    return pairs
