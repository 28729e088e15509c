"""How many of one unit have another in sight and in range."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import JsonValue

from tableumpire.board.arrays import Floats
from tableumpire.board.ground import Bools
from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.terrain import WOODED
from tableumpire.board.wording import Text, joined, say
from tableumpire.rules.engine.offers import UnitVerdict
from tableumpire.rules.engine.state import Game
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.measure.keys import profiles_of
from tableumpire.rules.measure.units import Unit, units_among, units_of

_COVER = WOODED | {"trench", "clutter"}
# The share of a figure that a camera's error of a millimetre or two does not hide.
_PLAINLY = 0.5


class _Lines(NamedTuple):
    """Each is (observers, targets)."""

    ranges: Floats
    errors: Floats
    seen: Bools
    screened: Bools  # terrain hides part of him
    unsure: Bools  # the camera's error could change `seen`

    def to(self, targets: Sequence[int]) -> "_Lines":
        return _Lines(*(each[:, targets] for each in self))  # type: ignore[arg-type]

    def reach(self, limits: Floats) -> Bools:
        """(3, observers): whether each has a target within his limit, surely has, and may have."""
        spare = limits[:, None] + ROUNDING - self.ranges
        likely = self.seen & (spare >= 0)
        surely = self.seen & ~self.unsure & (spare >= self.errors)
        perhaps = (self.seen | self.unsure) & (spare >= -self.errors)
        return np.asarray(np.any([likely, surely, perhaps], 2))


def _lines(game: Game, observers: Sequence[str], targets: Sequence[str]) -> _Lines:
    tape = tape_of(game)
    pairs, names = tape.pairs, (observers, targets)
    block = np.ix_(*([pairs.index[name] for name in each] for each in names))
    errors = np.hypot(*np.ix_(*([game.place(name).error for name in each] for each in names)))
    ranges, seen, clear = pairs.ranges[block], ~pairs.lines.blocked[block], pairs.lines.clear[block]
    screened = seen & ~clear & (pairs.lines.blocker[block] < len(game.board.terrain))
    unsure = np.zeros_like(seen)
    rows, columns = np.nonzero(
        _deciding(game, observers, targets, pairs.lines.shown[block], ranges - errors) & (errors > 0)
    )
    shifted = tape.shifted_sights(
        [observers[n] for n in rows.tolist()], [targets[n] for n in columns.tolist()]
    )
    unsure[rows, columns] = (shifted.blocked == seen[rows, columns, None]).any(1)
    for one, other in {pair for word in tape.words for pair in (word, word[::-1])}:
        if one in observers and other in targets:
            at, word = (observers.index(one), targets.index(other)), tape.word(one, other)
            ranges[at], errors[at] = tape.range(one, other), tape.error(one, other)
            if word and word.sight:
                seen[at], screened[at], unsure[at] = word.sight != "blocked", word.sight == "partial", False
            if word and word.cover:
                screened[at] = seen[at] and word.cover != "none"
    return _Lines(ranges, errors, seen, screened, unsure)


def _deciding(
    game: Game, observers: Sequence[str], targets: Sequence[str], shown: Floats, ranges: Floats
) -> Bools:
    """The lines on which a doubt could change a count. Looking again at every one would take too long."""
    longest = np.max([np.zeros(len(observers)), *_guns(game, observers).values()], 0)
    in_range = ranges <= (longest if longest.any() else longest + np.inf)[:, None]
    eyes, ends = (np.array([complex(*game.place(n).point) for n in each]) for each in (observers, targets))
    towards, deciding = ends - eyes[:, None], np.zeros(shown.shape, bool)
    for unit in units_among(game.scenario, targets):
        its = np.isin(targets, unit.models)
        # Nothing beyond a target who is plainly seen matters.
        plain = np.where(its & (shown >= _PLAINLY), ranges, np.inf).min(1, keepdims=True)
        open_ = its & in_range & (ranges < plain)
        # Of those who are hidden, it is the two on the flanks that would come round a corner first.
        turn = np.angle(towards * towards[:, its].mean(1, keepdims=True).conj())
        flanks = [np.where(open_, turn * way, -np.inf) for way in (1, -1)]
        deciding |= open_ & ((shown > 0) | np.any([f == f.max(1, keepdims=True) for f in flanks], 0))
    return deciding


def _guns(game: Game, models: Sequence[str]) -> dict[str, Floats]:
    """Each weapon that has a range, the longest first, with that range for a bearer and -inf for others."""
    carried = [profiles_of(game.scenario)[name].weapons for name in models]
    ranges = {gun: reach for weapons in carried for gun, reach in weapons.items() if reach}
    return {
        gun: np.array([ranges[gun] if gun in weapons else -np.inf for weapons in carried])
        for gun in sorted(ranges, key=lambda gun: -ranges[gun])
    }


def _facing(game: Game, unit: Unit, known: Collection[str]) -> list[tuple[Unit, list[str], _Lines]]:
    """Each enemy unit, with its models and the lines to them."""
    units = units_of(game.scenario)
    enemies = [name for name in game.on_table() if name in known and name in units]
    column = {name: n for n, name in enumerate(n for n in enemies if units[n].side != unit.side)}
    if not column:
        return []
    lines = _lines(game, unit.among(known), list(column))
    theirs = [(enemy, enemy.among(column)) for enemy in units_among(game.scenario, column)]
    return [(enemy, models, lines.to([column[name] for name in models])) for enemy, models in theirs]


def unit_verdicts(game: Game, name: str, known: Collection[str]) -> list[UnitVerdict]:
    """From that model's unit to each enemy unit, the nearest first."""
    unit = units_of(game.scenario).get(name)
    if unit is None:
        return []
    verdicts = (_verdict(game, unit, unit.among(known), *each) for each in _facing(game, unit, known))
    return sorted(verdicts, key=lambda verdict: verdict.range)


def _verdict(
    game: Game, unit: Unit, ours: list[str], enemy: Unit, theirs: list[str], lines: _Lines
) -> UnitVerdict:
    parts: list[Text] = []
    able, doubtful = np.zeros((2, len(ours)), bool)
    guns = _guns(game, ours)
    for gun, limits in (guns or {"": np.full(len(ours), np.inf)}).items():
        _, surely, perhaps = lines.reach(limits)
        able, doubtful = able | surely, doubtful | (perhaps & ~surely)
        if perhaps.any():
            parts.append(_share(int(surely.sum()), int((limits > 0).sum()), gun, first=not parts))
    if not parts:
        parts.append(_out_of_reach(int(lines.seen.any(1).sum()), len(ours)))
    if doubtful.any():
        parts.append(say("units-too-close", "{count} too close to call", int(doubtful.sum())))
    covered = [name for n, name in enumerate(theirs) if _in_cover(game, name, lines.to([n]))]
    if covered:
        parts.append(say("units-in-cover", "{count:target} in cover", len(covered)))
    least = float(lines.ranges.min())
    return UnitVerdict(
        observer=unit.name,
        target=enemy.name,
        nearest=theirs[int(lines.ranges.min(0).argmin())],
        targets=tuple(theirs),
        range=least,
        line=joined([*parts, say("units-charge", "charge {length}", least)], ", "),
        able=tuple(name for name, can in zip(ours, able, strict=True) if can),
        doubtful=tuple(name for name, doubt in zip(ours, doubtful, strict=True) if doubt),
        covered=tuple(covered),
    )


def _share(able: int, bearers: int, gun: str, *, first: bool) -> Text:
    if not gun:
        return say("units-see", "{count} of {count} in sight", able, bearers)
    if first:
        return say("units-shoot", "{count} of {count} in range and sight with {text}", able, bearers, gun)
    return say("units-shoot-too", "{count} of {count} with {text}", able, bearers, gun)


def _out_of_reach(seeing: int, models: int) -> Text:
    if not seeing:
        return "Out of sight"
    return say("units-out-of-range", "{count} of {count} in sight, none in range", seeing, models)


def _in_cover(game: Game, name: str, lines: _Lines) -> bool:
    """He stands in cover, or terrain hides part of him from at least half of those who see him."""
    if not lines.seen.any():
        return False
    stands_in = any(each.kind in _COVER for each in game.board.features_at(*game.place(name).point))
    return stands_in or bool(2 * lines.screened.sum() >= lines.seen.sum())


def unit_rows(game: Game) -> list[dict[str, JsonValue]]:
    """For `report`, which gives the likeliest count where the page would show a doubt."""
    known, rows = set(game.on_table()), list[dict[str, JsonValue]]()
    for unit in units_among(game.scenario, game.on_table()):
        guns = _guns(game, unit.among(known))
        for enemy, _, lines in _facing(game, unit, known):
            rows.append(
                {
                    "from": unit.name,
                    "to": enemy.name,
                    "range": round(float(lines.ranges.min()), 3),
                    "in_sight": int(lines.seen.any(1).sum()),
                    "can_shoot": {gun: int(lines.reach(limits)[0].sum()) for gun, limits in guns.items()},
                }
            )
    return rows
