"""What sentries spot from their posts or along their walks, and the reason in words."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Board, Bools, Floats, Ints
from tableumpire.board.inputs.fields import ROUNDING, Point
from tableumpire.board.paths import Way, points_along
from tableumpire.board.pieces import bearing
from tableumpire.board.ranges import Standing
from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.commands import Overrule
from tableumpire.rules.engine.ruleset import SAFE, SAFE_IF_SNEAKING, SPOTTED
from tableumpire.rules.engine.tape import beside
from tableumpire.rules.scenarios.scenario import Figure, Scenario
from tableumpire.rules.stealth.setup.options import Options, options_of
from tableumpire.rules.stealth.spotting.chart import (
    DEEP,
    EDGE,
    Looks,
    Poses,
    least_row,
    look,
    weigh,
    worth_a_look,
)

Conduct = Literal["still", "sneaking", "moving", "firing", "lying"]

# Paths are tested this often: half a base's width, so that nobody skips through a cone.
STEP = 0.5
_SHOWN = {"clear": 1.0, "partial": 0.5, "blocked": 0.0}
_REMEMBERED = 5000
_WATCHES = 4
_EYES_AT_ONCE = 256
# A call costs about as much as this many looks.
_FEW_LOOKS = 800


class Going(NamedTuple):
    """A piece where it stands, and the path that took it there if the whole of that counts."""

    standing: Standing
    path: Way = ()
    conduct: Conduct = "still"

    @property
    def name(self) -> str:
        return self.standing.piece.name

    @property
    def column(self) -> int:
        return int(self.conduct in ("moving", "firing"))


class Spotting(NamedTuple):
    sentry: str
    target: str
    spotted: bool | None  # None when it is too close to call
    distance: Text
    why: Text
    eye: Point
    facing: float
    spot: Point  # where the target is seen
    step: int = 0  # how far along his walk the sentry is, in places tested
    close: bool = True  # within half the chart's distance


@lru_cache(maxsize=4096)
def _poses_along(board: Board, going: Going) -> Poses:
    """Every place on the path that is tested, facing the way it runs, and last the one where he stands."""
    end = Poses.of([going.standing])
    if len(going.path) < 2:
        return end
    legs = [(points_along(leg, STEP), bearing(*leg)) for leg in pairwise(going.path)]
    x, y = np.concatenate([points for points, _ in legs])[:-1].T
    facing = np.concatenate([np.full(len(points), way) for points, way in legs])[:-1]
    return Poses.joined([_poses_at(board, going.standing, x, y)._replace(facing=facing), end])


def _poses_at(board: Board, standing: Standing, x: Floats, y: Floats) -> Poses:
    """That piece at other points: on his floor as far as it reaches, and on the ground beyond."""
    piece, stance = standing
    ground = board.heights_from(stance.z, x, y)
    same = Poses.of([standing]).take(np.zeros(len(x), np.intp))
    return same._replace(x=x, y=y, feet=ground + piece.elevation)


class Watch:
    """Some sentries' eyes. It remembers each target, so a move costs only the mover's looks."""

    def __init__(self, scenario: Scenario, sentries: tuple[Going, ...]) -> None:
        self.scenario, self.sentries = scenario, frozenset(sentries)
        self.board, self.options, self.roster = scenario.board, options_of(scenario), scenario.roster
        each = [_poses_along(self.board, sentry) for sentry in sentries]
        self.eyes = Poses.joined(each)
        self.steps = [
            (s.name, n) for s, poses in zip(sentries, each, strict=True) for n in range(len(poses.x))
        ]
        self._order = {sentry.name: n for n, sentry in enumerate(sentries)}
        self._found: dict[Going, list[Spotting]] = {}

    def spottings(self, targets: Sequence[Going], like: "Watch | None" = None) -> list[Spotting]:
        """The surest for each sentry and target: the first on the sentry's walk, the last on the target's.

        What a `like` watch has found is kept for the sentries that the two share.
        """
        found = self._found if len(self._found) < _REMEMBERED else {}
        if like and not found:
            found = self._carried_over(like, targets)
        if new := [target for target in targets if target not in found]:
            found = found | self._search(new)
        self._found = found
        return [spotting for target in targets for spotting in found[target]]

    def _carried_over(self, like: "Watch", targets: Sequence[Going]) -> dict[Going, list[Spotting]]:
        theirs, shared = like._found, {sentry.name for sentry in self.sentries & like.sentries}
        if not (known := [target for target in targets if target in theirs]):
            return {}
        anew = Watch(self.scenario, tuple(self.sentries - like.sentries))._search(known)
        return {
            target: sorted(
                [*anew[target], *(each for each in theirs[target] if each.sentry in shared)],
                key=lambda each: self._order[each.sentry],
            )
            for target in known
        }

    def _search(self, targets: list[Going]) -> dict[Going, list[Spotting]]:
        each = [_poses_along(self.board, target) for target in targets]
        owner = np.repeat(np.arange(len(targets)), [len(poses.x) for poses in each])
        spots = Poses.joined(each)
        columns = np.array([_column(self.options, self.roster[t.name], t.column) for t in targets])[owner]
        eye, spot = worth_a_look(self.eyes, spots, columns.max(1), self.options)
        pairs = _Pairs(self.board, self.options, self.eyes.take(eye), spots.take(spot), columns[spot])
        slow = self.options.alarm == "suspicion"
        grades = pairs.doubts.possibly.astype(int) + pairs.doubts.surely * (1 + slow * pairs.close)
        best: dict[tuple[int, str], int] = {}
        for n in np.flatnonzero(grades).tolist():
            key = int(owner[spot[n]]), self.steps[eye[n]][0]
            if key not in best or (grades[n], -eye[n]) >= (grades[best[key]], -eye[best[key]]):
                best[key] = n
        found: dict[Going, list[Spotting]] = {target: [] for target in targets}
        for (index, sentry), n in best.items():
            target = targets[index]
            found[target].append(pairs.spotting(n, sentry, target)._replace(step=self.steps[eye[n]][1]))
        return found

    def danger(self, target: Standing, points: Floats) -> NDArray[np.uint8]:
        """How exposed that piece would be at each of points (n, 2)."""
        spots = _poses_at(self.board, target, points[:, 0], points[:, 1])
        spots = spots._replace(error=np.zeros(len(points)))
        figure = self.roster[target.piece.name]
        still, moving = (np.array([_column(self.options, figure, column)]) for column in (0, 1))
        danger = np.full(len(points), SAFE, np.uint8)
        least_hidden = least_row(self.board, spots)
        judged = np.full(len(points), -1.0)

        def grade_from(eyes: Poses, spot: Ints) -> None:
            looks = look(self.board, self.options, eyes, spots.take(spot), blame=False)
            ranges = np.where(looks.beyond_arc <= ROUNDING, looks.range - ROUNDING, np.inf)
            for column, grade in ((moving, SAFE_IF_SNEAKING), (still, SPOTTED)):
                seen = spot[ranges <= looks.limit(column)]
                danger[seen] = np.maximum(danger[seen], grade)

        for column, grade in ((still, SPOTTED), (moving, SAFE_IF_SNEAKING)):
            furthest = np.maximum.accumulate(column[0, ::-1])[::-1][least_hidden]
            for eyes in self._rounds():
                left = np.flatnonzero(danger < grade)
                eye, spot = worth_a_look(eyes, spots.take(left), furthest[left], self.options)
                spot = left[spot]
                gap = np.sqrt((eyes.x[eye] - spots.x[spot]) ** 2 + (eyes.y[eye] - spots.y[spot]) ** 2)
                # The first pass has graded the nearer pairs by both columns.
                gap[gap <= judged[spot]] = np.inf
                for turn in _nearest_first(spot, gap, len(points)):
                    if len(turn := turn[danger[spot[turn]] < grade]):
                        grade_from(eyes.take(eye[turn]), spot[turn])
            judged = furthest
        return danger

    def _rounds(self) -> Iterator[Poses]:
        """Eyes far apart go first: what they spot needs no look from the ones between."""
        steps = np.array([step for _, step in self.steps], np.intp)
        rounds = np.select([steps % 12 == 0, steps % 4 == 0], [0, 1], 2)
        for eyes in (np.flatnonzero(rounds == each) for each in range(3)):
            for start in range(0, len(eyes), _EYES_AT_ONCE):
                yield self.eyes.take(eyes[start : start + _EYES_AT_ONCE])


def _nearest_first(spot: Ints, gap: Floats, count: int) -> list[Ints]:
    """The pairs whose gap is finite. Of many, each spot's nearest eye leads: it mostly settles the spot."""
    pairs = np.flatnonzero(np.isfinite(gap))
    if len(pairs) < _FEW_LOOKS:
        return [pairs]
    least = np.full(count, np.inf)
    np.minimum.at(least, spot, gap)
    is_nearest = gap[pairs] == least[spot[pairs]]
    return [pairs[is_nearest], pairs[~is_nearest]]


class Watches:
    """A scenario's last few watches. The list is replaced whole, so threads may share it."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._recent: list[tuple[tuple[Going, ...], Watch]] = []

    def of(self, sentries: tuple[Going, ...]) -> Watch:
        recent = self._recent
        watch = next((w for key, w in recent if key == sentries), None) or Watch(self._scenario, sentries)
        self._recent = [(sentries, watch), *(each for each in recent if each[1] is not watch)][:_WATCHES]
        return watch

    def spottings(self, sentries: tuple[Going, ...], targets: Sequence[Going]) -> list[Spotting]:
        watch = self.of(sentries)
        others = [other for _, other in self._recent if other is not watch]
        like = max(others, key=lambda other: len(other.sentries & watch.sentries), default=None)
        return watch.spottings(targets, like)


def _column(options: Options, target: Figure, column: int) -> list[float]:
    return [row[column] for row in options.chart_for(target).rows]


def turned_to(board: Board, sentry: Standing, eyes: Floats, ahead: Floats) -> Poses:
    """At each of `eyes`, and facing the point `ahead` of it."""
    facing = np.degrees(np.arctan2(*(ahead - eyes).T[::-1]))
    return _poses_at(board, sentry, *eyes.T)._replace(facing=facing)


def spots_on_the_move(scenario: Scenario, eyes: Poses, target: Standing, spots: Floats) -> Bools:
    """Whether each of `eyes` would spot one who had moved to that one of `spots`."""
    board, options = scenario.board, options_of(scenario)
    moving = np.array([_column(options, scenario.roster[target.piece.name], 1)])
    seen = np.hypot(*(spots.T - (eyes.x, eyes.y))) <= moving.max() + eyes.reach + max(target.piece.base)
    looks = look(board, options, eyes.take(seen), _poses_at(board, target, *spots[seen].T), blame=False)
    seen[seen] = (looks.beyond_arc <= ROUNDING) & (looks.range - ROUNDING <= looks.limit(moving))
    return np.asarray(seen)


def judge_pair(scenario: Scenario, sentry: Standing, target: Going, word: Overrule | None) -> Spotting:
    """Where the two stand, with what the players have said of the pair."""
    options = options_of(scenario)
    column = np.array([_column(options, scenario.roster[target.name], target.column)])
    pair = _Pairs(scenario.board, options, Poses.of([sentry]), Poses.of([target.standing]), column, word)
    found = pair.spotting(0, sentry.piece.name, target)
    if word is None or word.spotted is None:
        return found
    said = "spotted" if word.spotted else "not spotted"
    why = say("spotting-ruled", "{text}, {text} by the players' word", found.distance, said)
    return found._replace(spotted=word.spotted, why=why)


class _Pairs:
    """Looks from each eye to the spot at the same index. `columns` (n, 4) are the spots' distances."""

    def __init__(
        self,
        board: Board,
        options: Options,
        eyes: Poses,
        spots: Poses,
        columns: Floats,
        word: Overrule | None = None,
    ) -> None:
        self.board, self.eyes, self.spots = board, eyes, spots
        self.looks = look(board, options, eyes, spots)
        self.sight_is_ruled = bool(word and word.sight)
        if word:
            self.looks = _overruled(self.looks, word)
        self.doubts = weigh(board, options, eyes, spots, self.looks, columns, word)
        self.limits = self.looks.limit(columns)
        error = options.doubt * np.hypot(eyes.error, spots.error)
        self.close = self.looks.range + error <= self.limits / 2 + ROUNDING

    def spotting(self, n: int, sentry: str, target: Going) -> Spotting:
        spotted = True if self.doubts.surely[n] else None if self.doubts.possibly[n] else False
        distance = beside(float(self.looks.range[n]), [float(self.limits[n])])
        return Spotting(
            distance=distance,
            sentry=sentry,
            target=target.name,
            spotted=spotted,
            why=say(
                "range-and-sight",
                "{text}, {text}",
                distance,
                self._reason(n, spotted, target.conduct),
            ),
            eye=(float(self.eyes.x[n]), float(self.eyes.y[n])),
            facing=float(self.eyes.facing[n]),
            spot=(float(self.spots.x[n]), float(self.spots.y[n])),
            close=bool(self.close[n]),
        )

    def _reason(self, n: int, spotted: bool | None, conduct: Conduct) -> Text:
        limit = float(self.limits[n])
        if math.isinf(limit):
            blocked = (
                "sight ruled blocked"
                if self.sight_is_ruled
                else say("blocked-by", "sight blocked by {text}", self._blocker(n))
            )
            return (
                blocked
                if spotted is False
                else say("but-only-just", "{text}, but only just: too close to call", blocked)
            )
        how = say("conduct", "{text} {text}", conduct, self._concealment(n))
        if spotted is False and self.looks.beyond_arc[n] > ROUNDING:
            return say("outside-sentry-arc", "{text}, outside the sentry's arc", how)
        if spotted is not None:
            return say("seen-at", "{text}, seen {text} {length}", how, "at" if spotted else "only at", limit)
        doubt = "arc" if self.doubts.arc[n] else "sight" if self.doubts.sight[n] else "range"
        return say(
            "seen-in-doubt", "{text}, seen at {length}: the {text} is too close to call", how, limit, doubt
        )

    def _blocker(self, n: int) -> str:
        index = int(self.looks.lines.blocker[n])
        return self.board.terrain[index].name if index >= 0 else "cover"

    def _concealment(self, n: int) -> Text:
        if self.looks.woods[n] >= 0:
            woods = self.board.terrain[self.looks.woods[n]]
            at_edge = self.looks.woods_row[n] == (DEEP if woods.dense else EDGE)
            return say("in-woods", "{text} {text}", "at the edge of" if at_edge else "deep in", woods.name)
        return (
            "in the open"
            if self.looks.lines.clear[n]
            else say("partly-hidden", "partly hidden by {text}", self._blocker(n))
        )


def _overruled(looks: Looks, word: Overrule) -> Looks:
    if word.range is not None:
        looks = looks._replace(range=np.array([word.range], float))
    if word.sight:
        looks = looks._replace(lines=looks.lines._replace(shown=np.array([_SHOWN[word.sight]])))
    return looks
