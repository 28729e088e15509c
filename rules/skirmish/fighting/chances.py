"""The numbers that dice must reach, and their exact odds. Play and the shown odds both go by these."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import log10, prod
from typing import Literal

import icepool  # type: ignore[import-untyped]

from tableumpire.board.wording import Throw
from tableumpire.rules.engine.offers import Cover
from tableumpire.rules.skirmish.setup.forces import Kit
from tableumpire.rules.skirmish.setup.options import Options
from tableumpire.rules.skirmish.setup.tables import NO_SAVE, Weapon

Pace = Literal["still", "slow", "fast"]
Face = Literal["front", "side"]
Result = Literal["kills", "captures", "routs", "tie", "flees", "captured", "dies"]

COVER: dict[Cover, int] = {"none": 0, "obscured": 1, "hard": 2, "trench": 3}
BOUNCING, FIRING, CLUTTER = 1, 2, -2
# A missile hits a flyer on 4+ under the first range, on 5+ up to the second, and beyond that on 6.
FLYER_BANDS = (12.0, 18.0)
# A flyer that a missile has hit evades on less than this.
STRIKES_FLYER = 4
# From this damage roll up, a vehicle is out of action and a flyer crashes.
OUT_OF_ACTION = 5
# Python will not write or read a whole number of over 4,300 digits, and a volley multiplies two such odds.
_MOST_DIGITS = 2000
_ROUNDED_TO = 10**12


@dataclass(frozen=True)
class Need:
    """Passed when any of `dice` d6 shows one of `faces`."""

    faces: frozenset[int]
    dice: int = 1

    @property
    def chance(self) -> Fraction:
        return _chance(len(self.faces), self.dice)

    @property
    def certain(self) -> bool:
        """There is nothing to roll for."""
        return len(self.faces) in (0, 6)

    def passed(self, rolled: tuple[int, ...]) -> bool:
        return len(self.faces) == 6 or not self.faces.isdisjoint(rolled)

    def __str__(self) -> str:
        if self.certain:
            return "certain" if self.faces else "impossible"
        if self.dice > 1:
            return f"any 6 on {self.dice} dice"
        lowest = min(self.faces)
        if len(self.faces) == 7 - lowest:
            return "6" if lowest == 6 else f"{lowest}+"
        return f"{max(self.faces - {6})} or less, or 6"


@lru_cache(maxsize=256)
def _chance(faces: int, dice: int) -> Fraction:
    return 1 - Fraction(6 - faces, 6) ** dice


@lru_cache(maxsize=64)
def at_least(number: int) -> Need:
    return Need(frozenset(range(max(1, number), 7)))


def to_hit(number: int) -> Need:
    """A natural 6 always hits, and a 1 never does."""
    return at_least(min(6, max(2, number)))


def to_spot(
    sensor: int, *, bouncing: bool = False, fired: bool = False, clutter: bool = False
) -> tuple[Need, str]:
    """The roll to find a hidden target, and how it is made up."""
    modifiers = {"bouncing": BOUNCING * bouncing, "fired": FIRING * fired, "in clutter": CLUTTER * clutter}
    parts = [f"{value:+} {cause}".replace("-", "−") for cause, value in modifiers.items() if value]
    return at_least(sensor - sum(modifiers.values())), ", ".join([f"sensors {sensor}+", *parts])


def against_flyer(under_first_band: bool, within_second_band: bool) -> int:
    return 4 if under_first_band else 5 if within_second_band else 6


def dice_for(weapon: Weapon, kit: Kit, pace: Pace, options: Options) -> int:
    """One model's dice at that pace, before any bonus for standing still."""
    if weapon.stationary and pace != "still":
        return 0
    if pace != "fast":
        return weapon.rof
    if not kit.powered:
        return 0
    if weapon.indirect:
        return weapon.rof
    return max(1, (weapon.rof + (options.half_rof == "up")) // 2)


def gains_by_standing(weapon: Weapon) -> bool:
    return not (weapon.stationary or weapon.indirect)


def to_save(kit: Kit, ap: int, cover: Cover, face: Face, options: Options) -> Need:
    if kit.armour is None:
        return _suit_save(kit.save, ap, COVER[cover], options)
    if ap == 0:
        return at_least(1)
    return _armour_save(kit.armour[face == "side"] - ap + COVER[cover], options)


def _suit_save(save: int, ap: int, cover: int, options: Options) -> Need:
    needed = save + ap - (cover if save < NO_SAVE or options.cover_helps_unarmoured else 0)
    needed = max(needed, 2) if options.one_fails_saves else needed
    return at_least(min(needed, 6) if options.six_saves_figures else needed)


def _armour_save(left: int, options: Options) -> Need:
    """`left` is the armour that the AP leaves. A 6 always saves."""
    if options.armour_save == "under":
        return Need(frozenset(face for face in range(1, 7) if face <= left or face == 6))
    if options.armour_save == "pool":
        return Need(frozenset({6}), max(1, left))
    return at_least(min(6, left if options.armour_save == "literal" else 7 - left))


def all_of(*repeated: tuple[Fraction, int]) -> Fraction:
    """That independent things all happen, each so many times. Rounded if it is too long to write."""
    if sum(times * log10(each.denominator) for each, times in repeated) <= _MOST_DIGITS:
        ways = prod(each.numerator**times for each, times in repeated)
        return Fraction(ways, prod(each.denominator**times for each, times in repeated))
    if any(times and not each for each, times in repeated):
        return Fraction(0)
    rounded = round(_ROUNDED_TO * prod(float(each) ** times for each, times in repeated))
    return Fraction(max(1, rounded), _ROUNDED_TO)


def any_of(*repeated: tuple[Fraction, int]) -> Fraction:
    """That at least one of these independent things happens, each with so many tries."""
    return 1 - all_of(*((1 - each, tries) for each, tries in repeated))


def successes(handfuls: Iterable[tuple[int, Fraction]], most: int) -> dict[int, Fraction]:
    """The chance of each number of successes, from so many dice at each chance. `most` counts more too."""
    total = icepool.Die([0])
    for dice, each in handfuls:
        die = icepool.Die({1: each.numerator, 0: each.denominator - each.numerator})
        for _ in range(dice):
            total = (total + die).clip(None, most)
    return _spread(total)


@lru_cache(maxsize=64)
def totals(throw: Throw) -> dict[int, Fraction]:
    return _spread((throw.count @ icepool.d(throw.faces)).map(lambda rolled: throw.total([rolled])))


def reaches(throw: Throw, distance: float) -> Fraction:
    return sum((odds for total, odds in totals(throw).items() if total >= distance), Fraction(0))


def _spread(die: icepool.Die) -> dict[int, Fraction]:
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items() if ways}


def fight_result(own: int, other: int, captures: tuple[bool, bool], options: Options) -> Result:
    """For the first fighter. `captures` says which of the two declared a capture."""
    own, other = max(own, options.lowest_score), max(other, options.lowest_score)
    if own == other:
        return "tie"
    wins = own > other
    declared = captures[0] if wins else captures[1]
    if max(own, other) >= 2 * min(own, other) and not (declared and options.capture_overrides):
        return "kills" if wins else "dies"
    if declared:
        return "captures" if wins else "captured"
    return "routs" if wins else "flees"


def fight_odds(
    own: Throw, other: Throw, captures: tuple[bool, bool], options: Options
) -> dict[Result, Fraction]:
    odds: Counter[Result] = Counter()
    for mine, my_ways in _ways(own).items():
        for theirs, their_ways in _ways(other).items():
            odds[fight_result(mine, theirs, captures, options)] += my_ways * their_ways
    # Two fixed and equal scores can only tie.
    if options.ties == "reroll" and len(odds) > 1:
        del odds["tie"]
    return {result: Fraction(ways, odds.total()) for result, ways in odds.items()}


def _ways(throw: Throw) -> dict[int, int]:
    return {total: int(odds * throw.faces**throw.count) for total, odds in totals(throw).items()}
