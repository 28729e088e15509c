"""Range and sight between a game's pieces, with the players' overrulings applied."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tableumpire.board.pairs import Pairs, pairs_of
from tableumpire.board.pieces import bearing
from tableumpire.board.ranges import Standing, range_error
from tableumpire.board.sight import Sight, SightLines, SightWord, is_behind_hard
from tableumpire.board.wording import Message, Text, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.commands import Overrule
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.engine.moves import NUDGE
from tableumpire.rules.engine.offers import Verdict
from tableumpire.rules.engine.state import Game, Overruling

_SHOWN = {"clear": 1.0, "partial": 0.5, "blocked": 0.0}


class Tape:
    """Pieces are measured where they stand now, provisional moves included."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.words = {(o.word.observer, o.word.target): o.word for o in game.overrulings if holds(game, o)}

    @cached_property
    def pairs(self) -> Pairs:
        """Its arrays serve vectorised rules, and know nothing of `words`."""
        game = self.game
        names, conventions = game.on_table(), ruleset_named(game.ruleset).conventions(game.scenario)
        secret = frozenset(name for name in names if conventions.models_block and game.pieces[name].secret)
        return pairs_of(game.board, [game.standing(name) for name in names], conventions, secret)

    def word(self, observer: str, target: str) -> Overrule | None:
        return self.words.get((observer, target))

    def _taped(self, one: str, other: str) -> float | None:
        words = self.word(one, other), self.word(other, one)
        return next((word.range for word in words if word and word.range is not None), None)

    def range(self, one: str, other: str) -> float:
        taped, index = self._taped(one, other), self.pairs.index
        return float(self.pairs.ranges[index[one], index[other]]) if taped is None else taped

    def error(self, one: str, other: str) -> float:
        if self._taped(one, other) is not None:
            return 0.0
        return range_error(self.game.place(one), self.game.place(other))

    def sight(self, observer: str, target: str) -> Sight:
        found = self.pairs.sight(self.pairs.index[observer], self.pairs.index[target])
        word = self.word(observer, target)
        if word is None or word.sight in (None, found.verdict):
            return found
        assert word.sight
        if word.sight == "clear":
            return Sight("clear", 1.0, None, False)
        hard = is_behind_hard(self.game.board, self.game.standing(observer), self.game.standing(target))
        return Sight(word.sight, _SHOWN[word.sight], found.blocker, found.behind_hard or hard)

    def possible_sights(self, observer: str, target: str, doubt: float = 1.0) -> set[SightWord]:
        """What the sight could be, wherever within `doubt` times their errors the two really stand."""
        found, word = {self.sight(observer, target).verdict}, self.word(observer, target)
        one, other = self.game.standing(observer), self.game.standing(target)
        if (word and word.sight) or not doubt * (one.stance.error + other.stance.error):
            return found
        lines = self.shifted_sights([observer], [target], doubt)
        return found | {lines.one(self.game.board, (0, n), self.pairs.bystanders).verdict for n in range(4)}

    def shifted_sights(
        self, observers: Sequence[str], targets: Sequence[str], doubt: float = 1.0
    ) -> SightLines:
        """(pairs, 4): both to the left, both to the right, the target nearer and the target further."""
        eyes, ends = list[Standing](), list[Standing]()
        for one, other in zip(
            map(self.game.standing, observers), map(self.game.standing, targets), strict=True
        ):
            towards = bearing(one.stance.point, other.stance.point)
            eyes += [_shifted(one, towards + turn, doubt) for turn in (90, -90)] + [one, one]
            ends += [_shifted(other, towards + turn, doubt) for turn in (90, -90, 180, 0)]
        lines = self.pairs.look(eyes + ends, np.arange(len(eyes)), len(eyes) + np.arange(len(ends)))
        return SightLines(*(each.reshape(-1, 4) for each in lines))  # type: ignore[arg-type]

    def distance(self, observer: str, target: str, limits: Sequence[float] = ()) -> Message:
        """The range; and for one who is overhead, or underneath, the height too."""
        gap, rise = self.range(observer, target), self._rise(observer, target)
        if abs(rise) <= gap:
            return beside(gap, limits)
        return say(
            "overhead", "{text} {text}{length}", beside(gap, limits), "↑" if rise > 0 else "↓", abs(rise)
        )

    def _rise(self, observer: str, target: str) -> float:
        """From his feet to the target's, if either is wholly above the other."""
        one, other = self.game.standing(observer), self.game.standing(target)
        rise = other.feet - one.feet
        return rise if rise > one.piece.height or -rise > other.piece.height else 0.0

    def verdict(self, observer: str, target: str, limits: Sequence[float] = ()) -> Verdict:
        """Range and sight with their reason. Rulesets add to it. `limits` are the ranges that matter."""
        found, distance = self.sight(observer, target), self.distance(observer, target, limits)
        word = self.word(observer, target)
        why = say(
            "range-and-sight",
            "{text}, {text}",
            beside(self.range(observer, target), limits),
            _in_words(found, bool(word and word.sight)),
        )
        if rise := self._rise(observer, target):
            why = say(
                "and-height", "{text}, {length} {text}", why, abs(rise), "higher" if rise > 0 else "lower"
            )
        return Verdict(
            observer=observer,
            target=target,
            range=self.range(observer, target),
            distance=distance,
            error=self.error(observer, target),
            sight=found.verdict,
            shown=found.shown,
            blocker=found.blocker.name if found.blocker else None,
            why=why,
            overruled=word is not None,
        )


def beside(length: float, limits: Sequence[float]) -> Message:
    """A length that is not rounded onto a limit which it misses."""
    if any(0.005 <= abs(length - limit) <= 0.05 for limit in limits):
        return say("fine-length", "{length:fine}", length)
    return say("length", "{length}", length)


def _shifted(standing: Standing, degrees: float, doubt: float) -> Standing:
    piece, at = standing
    gap, angle = doubt * at.error, math.radians(degrees)
    return Standing(piece, at._replace(x=at.x + gap * math.cos(angle), y=at.y + gap * math.sin(angle)))


def _in_words(found: Sight, overruled: bool) -> Text:
    if overruled:
        return say("sight-ruled", "sight ruled {text} by the players", found.verdict)
    if found.verdict == "clear" or found.blocker is None:
        return "in clear sight"
    if found.verdict == "blocked":
        return say("blocked-by", "sight blocked by {text}", found.blocker.name)
    return say(
        "partly-in-sight",
        "{count}% in sight past {text}",
        max(1, round(100 * found.shown)),
        found.blocker.name,
    )


def holds(game: Game, overruling: Overruling) -> bool:
    """An overruling lasts until either piece moves."""
    word = overruling.word
    for name, was in ((word.observer, overruling.observer_at), (word.target, overruling.target_at)):
        place = game.pieces[name].place if name in game.pieces else None
        if place is None or place.gap(was) >= NUDGE:
            return False
    return True


tape_of = by_identity(Tape)
