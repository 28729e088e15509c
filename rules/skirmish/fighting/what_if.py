"""Odds with no table. A shot is staged as a two-piece game, so that the answer is the one play would give."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from math import prod
from typing import Any, Literal

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import Record
from tableumpire.board.inputs.spelling import did_you_mean, slug
from tableumpire.board.table import Table
from tableumpire.board.wording import INCHES, Text, joined, say
from tableumpire.rules.engine.commands import Overrule
from tableumpire.rules.engine.offers import Chance, Cover, chance
from tableumpire.rules.engine.state import Overruling, new_game
from tableumpire.rules.scenarios.scenario import Data, Figure, Scenario
from tableumpire.rules.skirmish.fighting.chances import (
    OUT_OF_ACTION,
    Face,
    any_of,
    at_least,
    fight_odds,
    reaches,
    successes,
    to_spot,
    totals,
)
from tableumpire.rules.skirmish.fighting.melee import Captures, outcomes
from tableumpire.rules.skirmish.fighting.volley import STANDING, Firing, Shot, Volley, aim, hit_on, plan
from tableumpire.rules.skirmish.seeing.field import Field
from tableumpire.rules.skirmish.setup.forces import Kit, forces_of, kit_from
from tableumpire.rules.skirmish.setup.keys import SkirmishData, SkirmishKeys
from tableumpire.rules.skirmish.setup.options import NESTED
from tableumpire.rules.skirmish.setup.tables import Listing
from tableumpire.rules.skirmish.words import counted

Manner = Literal["slow", "stand", "fast", "overwatch", "pop-up"]

_FIRINGS: dict[Manner, Firing] = {
    "slow": Firing(),
    "stand": STANDING,
    "fast": Firing(pace="fast"),
    "overwatch": Firing(pace="still"),
    "pop-up": Firing(pace="still", penalty=1),
}
_MOST_ROWS = 8
# Beyond this many, the exact chance of each result is too long to write.
_MOST_DICE = 1000


class Odds(Record):
    why: str
    odds: tuple[Chance, ...]
    mean: str | None = None  # the failed saves to expect, as a fraction


@dataclass(frozen=True)
class Position:
    """Where a shot is taken from."""

    range: float = 6
    cover: Cover = "none"
    face: Face = "front"


class WhatIf:
    """A piece is described by words with commas between, such as `marine, power armour, hsw`."""

    def __init__(self, scenario: Scenario | None = None, options: Data | None = None) -> None:
        blank = Scenario(ruleset="sf-skirmish", table=Table(width=48, depth=48))
        source = scenario or blank
        own = source.options if source.ruleset == "sf-skirmish" else source.options.get(NESTED)
        changed = {slug(key): value for key, value in (options or {}).items()}
        kept = {slug(key): value for key, value in own.items()} if isinstance(own, dict) else {}
        self._scenario = blank.but(options=kept | changed).with_keys(source.keyed(SkirmishData))
        self._roster = source.roster
        self._forces = forces_of(self._scenario)

    def _keys(self, words: str) -> SkirmishKeys:
        if words in self._roster:
            return self._roster[words].keyed(SkirmishKeys)
        keys = SkirmishKeys()
        for word in (slug(each) for each in words.split(",")):
            key = self._key_for(word)
            keys = keys.but(**{key: (*keys.weapons, word) if key == "weapons" else word})
        return keys

    def _key_for(self, word: str) -> str:
        tables = self._forces.tables
        listings: dict[str, Listing[Any]] = {
            "profile": tables.profiles,
            "training": tables.training,
            "suit": tables.suits,
        }
        for key, listing in listings.items():
            with suppress(ValueError):
                listing.key(word)
                return key
        with suppress(ValueError):
            tables.arms([word])
            return "weapons"
        known = [name for each in (*listings.values(), tables.weapons) for name in each.entries]
        advice = did_you_mean(word, [*known, *self._roster])
        raise BadInput(
            f'"{word}" is no suit, training, weapon or profile. {advice} Put commas between words.'
        )

    def _kit(self, words: str) -> Kit:
        return kit_from(self._keys(words), self._forces.tables)

    def _staged(self, firer: str, target: str, count: int, position: Position) -> Field:
        facing = 180 if position.face == "front" else 90
        aimed_at = Figure(name="target", side="b", at=(40, 24), facing=facing)
        figures = self._roster[firer].figures if firer in self._roster else 1
        firers = [
            Figure(name=f"firer {n}", side="a", at=(8, 24), figures=figures).with_keys(self._keys(firer))
            for n in range(count)
        ]
        pieces = (*firers, aimed_at.with_keys(self._keys(target)))
        game = new_game(self._scenario.but(pieces=pieces))
        words = (
            Overruling(
                word=Overrule(
                    observer=each.name, target="target", range=position.range, cover=position.cover
                ),
                observer_at=game.place(each.name),
                target_at=game.place("target"),
            )
            for each in firers
        )
        return Field(game.but(overrulings=tuple(words)))

    def shoot(self, firer: str, target: str, count: int, manner: Manner, position: Position) -> Odds:
        at = self._staged(firer, target, count, position)
        firers, kit, named = at.names[:-1], at.kits[at.names[0]], self._keys(firer).weapons
        if not kit.weapons:
            raise BadInput(f'"{firer}" is unarmed. Add a weapon, as in "{firer}, pistol".')
        firing = _FIRINGS[manner]
        volley = plan(at, firers, ["target"], replace(firing, prefer=kit.weapons[0].label if named else None))
        if (dice := sum(shot.dice for shot in volley.shots)) > _MOST_DICE:
            raise BadInput(f"That volley has {dice} dice, and the limit is {_MOST_DICE}. Ask about fewer.")
        idle = [(w.label, aim(at, firers[0], n, ["target"], firing)) for n, w in enumerate(kit.weapons)]
        reasons = [f"the {label} {reason}" for label, reason in idle if not isinstance(reason, Shot)]
        why = joined([*reasons, volley.in_words()], "; ")
        who = f"{f'{count} × ' * (count > 1)}{kit.label} at {at.kits['target'].label}"
        return _volley_odds(
            at.kits["target"], volley, f"{_capital(who)}, {INCHES.length(position.range)}: {why}."
        )

    def save(self, target: str, ap: int, position: Position) -> Odds:
        at = self._staged("marine", target, 1, position)
        hit = hit_on(at, "target", ap, position.cover, position.face)
        odds = chance("Saves", hit.save.chance), chance("Fails", 1 - hit.save.chance)
        return Odds(why=f"{_capital(at.kits['target'].label)}: {hit.why}.", odds=odds)

    def spot(self, observer: str, teams: int, *, bouncing: bool, fired: bool, clutter: bool) -> Odds:
        kit = self._kit(observer)
        need, made_up = to_spot(kit.spot, bouncing=bouncing, fired=fired, clutter=clutter)
        odds = [chance("Spots", need.chance)]
        if teams > 1:
            odds.append(chance(f"At least one of {teams} teams spots", any_of((need.chance, teams))))
        return Odds(why=f"{_capital(kit.label)} to spot: {need} ({made_up}).", odds=tuple(odds))

    def fight(self, one: str, other: str, captures: Captures) -> Odds:
        own, theirs = self._kit(one).fight, self._kit(other).fight
        if own is None or theirs is None:
            raise BadInput(f'"{other if own else one}" does not fight hand to hand. Name a figure or a bot.')
        first, second = (one, other) if one != other else ("the first", "the second")
        odds = fight_odds(own, theirs, captures, self._forces.options)
        return Odds(
            why=f"{_capital(first)} rolls {own}, and {second} {theirs}.",
            odds=tuple(
                chance(_capital(text), odds[key])
                for key, text in outcomes(first, second).items()
                if key in odds
            ),
        )

    def move(self, mover: str, *, fast: bool) -> Odds:
        kit = self._kit(mover)
        throw = kit.fast if fast else kit.move
        if throw is None:
            raise BadInput(f'"{mover}" has no fast move. Leave out --fast.')
        odds = tuple(chance(f"{INCHES.length(far)} or more", reaches(throw, far)) for far in totals(throw))
        return Odds(why=f"{_capital(kit.label)} moves {INCHES.roll(throw)}.", odds=odds)


def _capital(text: Text) -> str:
    return str(say("capital", "{Text}", text))


def _fails(shot: Shot) -> Fraction:
    return shot.lands * (1 - shot.reached["target"].save.chance)


def _volley_odds(target: Kit, volley: Volley, why: str) -> Odds:
    mean = str(sum(shot.dice * _fails(shot) for shot in volley.shots))
    if target.armour:
        worst = _worst([(shot.dice, _results(shot, target)) for shot in volley.shots])
        rows = [chance(label, odds) for label, odds in worst.items()]
        return Odds(why=why, odds=(chance("Any damage", volley.harm), *rows), mean=mean)
    counts = successes([(shot.dice, _fails(shot)) for shot in volley.shots], _MOST_ROWS)
    rows = [chance(counted(n, "failed save"), odds) for n, odds in counts.items() if n < _MOST_ROWS]
    if rest := counts.get(_MOST_ROWS):
        rows.append(chance(f"{_MOST_ROWS} or more", rest))
    return Odds(why=why, odds=(chance("At least one casualty", volley.harm), *rows), mean=mean)


def _results(shot: Shot, target: Kit) -> dict[str, Fraction]:
    """What one die does to an armoured target, from the least to the worst."""
    hits, fails, out = shot.hit.chance, _fails(shot), at_least(OUT_OF_ACTION).chance
    unharmed = {"Missed": 1 - hits, "Saved": shot.lands - fails}
    if target.kind == "flyer":
        return unharmed | {
            "Evades": hits - shot.lands,
            "Withdraws": fails * (1 - out),
            "Crashes": fails * out,
        }
    return unharmed | {
        "Damaged": fails * (1 - out),
        "Disabled": fails * out / 2,
        "Destroyed": fails * out / 2,
    }


def _worst(dice: Sequence[tuple[int, Mapping[str, Fraction]]]) -> dict[str, Fraction]:
    labels = list(dice[0][1]) if dice else []
    no_worse = [
        prod(
            (sum(results[each] for each in labels[:n]) ** count for count, results in dice), start=Fraction(1)
        )
        for n in range(len(labels) + 1)
    ]
    return {label: high - low for label, (low, high) in zip(labels, pairwise(no_worse), strict=True)}
