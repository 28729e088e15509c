"""A position as the skirmish sees it: who has sight of whom, in what cover, and who has been spotted."""

from collections import deque
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from tableumpire.board.ground import Board, Bools, Floats, Ints
from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.pairs import Pairs
from tableumpire.board.pieces import bearing, turn_between
from tableumpire.board.sight import SightLines
from tableumpire.board.terrain import Kind
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.offers import Cover
from tableumpire.rules.engine.state import Game
from tableumpire.rules.engine.tape import Tape, tape_of
from tableumpire.rules.skirmish.battle import battle_of, present, survives
from tableumpire.rules.skirmish.fighting.chances import COVER, Face, Need, to_spot
from tableumpire.rules.skirmish.setup.forces import Unit, forces_of

COVERS: tuple[Cover, ...] = tuple(COVER)
_GROUND_COVER: dict[Kind, Cover] = {"woods": "obscured", "ruin": "hard", "trench": "trench"}
_FRONT_ARC = 90
_OF_THE_QUESTION = frozenset({"question", "waiting", "seed", "rolled"})


def inside(board: Board, kind: Kind, points: Floats) -> Bools:
    found = np.zeros(len(points), bool)
    for feature in board.terrain:
        if feature.kind == kind:
            found |= shapely.intersects_xy(feature.shape, points[:, 0], points[:, 1])
    return found


def ground_cover(board: Board, points: Floats) -> Ints:
    """The cover, as its bonus, that the ground gives at each of points (n, 2)."""
    covers = [COVER[cover] * inside(board, kind, points) for kind, cover in _GROUND_COVER.items()]
    return np.asarray(np.max(covers, 0))


def screen_cover(board: Board, lines: SightLines) -> Ints:
    """The cover, as its bonus, that a target has from what partly hides it."""
    is_ruin = np.array([feature.kind == "ruin" for feature in board.terrain] + [False])
    hard = lines.behind_hard | is_ruin[lines.blocker]
    return np.asarray(np.where(hard, COVER["hard"], COVER["obscured"]) * ~(lines.clear | lines.blocked))


class _Ground(NamedTuple):
    """What follows from the pieces' places alone, and so outlasts most changes to a game."""

    points: Floats
    cover: Ints
    clutter: Bools
    screens: Ints  # observer first


@by_identity
def _ground_of(pairs: Pairs) -> _Ground:
    board, points = (
        pairs.board,
        np.array([each.stance.point for each in pairs.standings], float).reshape(-1, 2),
    )
    grounded = np.array([each.piece.elevation == 0 for each in pairs.standings], bool)
    cover, clutter = ground_cover(board, points) * grounded, inside(board, "clutter", points) & grounded
    return _Ground(points, cover, clutter, screen_cover(board, pairs.lines))


class Look(NamedTuple):
    """A roll to spot, and who makes it at whom."""

    need: Need
    why: str
    observer: str
    target: str


class Field:
    """Arrays are in the order of `names`, observer first, with the players' overrulings applied."""

    def __init__(self, game: Game) -> None:
        self.game, self.forces = game, forces_of(game.scenario)
        self.battle = battle_of(game)
        self.kits, self.options = self.forces.kits, self.forces.options
        self._present: dict[Unit, list[str]] = {}
        self._known: dict[tuple[str, bool], frozenset[str]] = {}

    @cached_property
    def tape(self) -> Tape:
        return tape_of(self.game)

    @cached_property
    def names(self) -> list[str]:
        return list(self.tape.pairs.index)

    def index(self, name: str) -> int:
        return self.tape.pairs.index[name]

    def present(self, unit: Unit) -> list[str]:
        if unit not in self._present:
            self._present[unit] = present(self.game, unit)
        return self._present[unit]

    def enemies(self, side: str) -> list[Unit]:
        """Those with a piece on the table."""
        hostile = set(self.forces.sides) - {side}
        return [unit for unit in self.forces.units if unit.side in hostile and self.present(unit)]

    def has(self, name: str, status: str) -> bool:
        return status in self.game.pieces[name].status

    @cached_property
    def _ground(self) -> _Ground:
        return _ground_of(self.tape.pairs)

    @cached_property
    def _own_cover(self) -> Ints:
        return np.asarray(np.maximum(self._ground.cover, [self.has(name, "prone") for name in self.names]))

    @cached_property
    def _among_civilians(self) -> Bools:
        among = np.zeros(len(self.names), bool)
        for civilian in (name for name in self.names if self.kits[name].civilian):
            near = self.tape.pairs.ranges[self.index(civilian)] <= self.options.among_civilians + ROUNDING
            near[[self.index(name) for name in self.present(self.forces.unit_of[civilian])]] = False
            among |= near
        if among.any():
            among &= np.array([self.kits[name].kind == "figure" for name in self.names], bool)
        return among

    @cached_property
    def _sight_and_cover(self) -> tuple[Bools, Ints]:
        sees, cover = ~self.tape.pairs.lines.blocked, np.maximum(self._ground.screens, self._own_cover)
        for (observer, target), word in self.tape.words.items():
            pair = self.index(observer), self.index(target)
            if word.sight:
                screen: Cover = "hard" if self.tape.sight(observer, target).behind_hard else "obscured"
                sees[pair] = word.sight != "blocked"
                cover[pair] = max(self._own_cover[pair[1]], COVER[screen] * (word.sight == "partial"))
            if word.cover:
                cover[pair] = COVER[word.cover]
        return sees, cover

    @cached_property
    def _sees_over(self) -> Bools:
        """From the top of a bounce or a pop-up, only smoke and the players' word are in the way."""
        over: Bools = self.tape.pairs.enemies.copy()
        clouds = [feature.shape for feature in self.game.board.terrain if feature.kind == "smoke"]
        if clouds:
            pairs = np.argwhere(over & ~self._sight_and_cover[0])
            smoke = shapely.union_all(clouds)
            shapely.prepare(smoke)
            over[tuple(pairs.T)] = ~shapely.intersects(smoke, shapely.linestrings(self._ground.points[pairs]))
        for (observer, target), word in self.tape.words.items():
            if word.sight:
                over[self.index(observer), self.index(target)] = word.sight != "blocked"
        return over

    @cached_property
    def _popped_up(self) -> Bools:
        now = self.battle.activation
        return np.array([bool(now and now.order == "pop-up" and now.unit == n) for n in self.names], bool)

    @cached_property
    def _glimpses(self) -> Bools:
        """Sight for spotting, which a bounce by either piece lifts over the terrain."""
        sees = self._sight_and_cover[0]
        raised = self._popped_up | np.array([self.has(name, "bouncing") for name in self.names], bool)
        return sees | (self._sees_over & (raised[:, None] | raised)) if raised.any() else sees

    def sees(self, observer: str, target: str, over: bool = False) -> bool:
        pair = self.index(observer), self.index(target)
        return bool(self._sight_and_cover[0][pair] or (over and self._sees_over[pair]))

    def cover(self, observer: str, target: str) -> Cover:
        return COVERS[int(self._sight_and_cover[1][self.index(observer), self.index(target)])]

    def own_cover(self, name: str) -> Cover:
        """What it has from every side."""
        return COVERS[int(self._own_cover[self.index(name)])]

    def face(self, firer: str, target: str) -> Face:
        place = self.game.place(target)
        off = turn_between(place.facing, bearing(place.point, self.game.place(firer).point))
        return "front" if abs(off) <= _FRONT_ARC / 2 + ROUNDING else "side"

    def among_civilians(self, name: str) -> bool:
        return bool(self._among_civilians[self.index(name)])

    def spot_need(self, observer: str, target: str) -> tuple[Need, str]:
        return to_spot(
            self.kits[observer].spot,
            bouncing=self.has(target, "bouncing"),
            fired=self.has(target, "fired"),
            clutter=bool(self._ground.clutter[self.index(target)]),
        )

    def best_look(self, observers: Sequence[str], unit: Unit) -> Look | None:
        """A team's one roll for a hidden unit; None when none of them has a glimpse of it."""
        looks = [
            Look(*self.spot_need(observer, target), observer, target)
            for observer in observers
            for target in self.present(unit)
            if self._glimpses[self.index(observer), self.index(target)]
        ]
        return max(looks, key=lambda look: look.need.chance, default=None)

    def has_secrets(self) -> bool:
        return any(state.secret and survives(self.game, name) for name, state in self.game.pieces.items())

    def known(self, side: str, *, openly: bool = False) -> frozenset[str]:
        """The enemy pieces that a side has spotted and still watches, or that stand in the open.

        `openly` leaves out what only its secret pieces see, which would give them away.
        """
        if (key := (side, openly)) not in self._known:
            eyes = [n for n in self.game.on_table(side) if not (openly and self.game.pieces[n].secret)]
            self._known[key] = self._find_known(side, eyes)
        return self._known[key]

    def _find_known(self, side: str, eyes: list[str]) -> frozenset[str]:
        own = [self.index(name) for name in eyes]
        sees, cover = self._sight_and_cover
        watched = np.asarray(self._glimpses[own].any(0))
        exposed = (sees[own] & (cover[own] == 0)).any(0) & ~self._ground.clutter & ~self._among_civilians
        exposed |= watched & self._popped_up
        spotted = set(self.battle.spotted.get(side, ()))
        said = [
            (target, word.spotted)
            for (observer, target), word in self.tape.words.items()
            if word.spotted is not None and observer in eyes
        ]
        known: set[str] = set()
        for unit in self.enemies(side):
            members = self.present(unit)
            rows = [self.index(name) for name in members]
            words = [word for target, word in said if target in members]
            seen = any(exposed[n] for n in rows) or (
                any(watched[n] for n in rows) and not spotted.isdisjoint(members)
            )
            if any(words) if words else seen:
                known.update(members)
        return frozenset(known)


_latest: deque[Field] = deque(maxlen=4)


@by_identity
def field_of(game: Game) -> Field:
    """Each question and answer makes a new game of the same position, and those share one."""
    position = [(key, value) for key, value in vars(game).items() if key not in _OF_THE_QUESTION]
    for field in _latest.copy():
        if all(getattr(field.game, key) is value for key, value in position):
            return field
    _latest.append(field := Field(game))
    return field
