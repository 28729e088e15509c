"""A volley before any die is rolled: who fires what at whom, and its exact odds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import shapely

from board.fields import ROUNDING
from board.ranges import inches, range_to_shape, within
from rules.offers import Chance, Cover, chance
from rules.skirmish.chances import (
    FLYER_BANDS,
    OUT_OF_ACTION,
    STRIKES_FLYER,
    Face,
    Need,
    Pace,
    against_flyer,
    any_of,
    at_least,
    dice_for,
    gains_by_standing,
    to_hit,
    to_save,
)
from rules.skirmish.field import Field
from rules.skirmish.state import Damage
from rules.skirmish.tables import Weapon
from rules.skirmish.words import count_of

_COVER_WORDS: dict[Cover, str] = {
    "none": "in the open",
    "obscured": "obscured",
    "hard": "in hard cover",
    "trench": "in a trench",
}
_UNDAMAGED = Damage()


class Doubt(NamedTuple):
    """A range that is within the measuring error of a limit."""

    origin: str
    target: str
    limit: float
    measured: float


@dataclass(frozen=True)
class Firing:
    """How a unit shoots."""

    pace: Pace = "slow"
    standing: bool = False  # it has the extra die for doing nothing else
    over: bool = False  # from above the terrain
    penalty: int = 0
    reach: float | None = None  # of any weapon, in murk
    prefer: str | None = None  # the label of a weapon that figures use if they can
    blasts: bool = True
    settled: Mapping[Doubt, bool] = field(default_factory=dict)


STANDING = Firing(pace="still", standing=True)


class Hit(NamedTuple):
    """What one hit on a piece calls for."""

    piece: str
    save: Need
    why: str


@dataclass(frozen=True)
class Shot:
    """One piece's dice with one weapon."""

    firer: str
    weapon: Weapon
    dice: int
    hit: Need
    reached: Mapping[str, Hit]  # the pieces of the target that it can hit, nearest first
    touched: tuple[Hit, ...]  # by its blast, friends too: an entry for each figure
    evadable: bool
    doubts: tuple[Doubt, ...]
    chosen: bool = False  # from several weapons that its figure could have fired

    @property
    def lands(self) -> Fraction:
        """That one die leads to a save."""
        return self.hit.chance * at_least(STRIKES_FLYER).chance if self.evadable else self.hit.chance


@dataclass(frozen=True)
class Volley:
    shots: tuple[Shot, ...]
    figures: tuple[str, ...]  # the target's, nearest first; a stand is there once for each of its figures

    def next_struck(self, shot: Shot, last: int) -> int:
        """Hits are dealt round the figures like cards, passing over those that the shot cannot reach."""
        count = len(self.figures)
        return next(
            n % count for n in range(last + 1, last + 1 + count) if self.figures[n % count] in shot.reached
        )

    @cached_property
    def harm(self) -> Fraction:
        """That the target fails at least one save."""
        return self._harm(Fraction(1))

    @property
    def knock_out(self) -> Fraction:
        """That an armoured target is put out of action."""
        return self._harm(at_least(OUT_OF_ACTION).chance)

    def _harm(self, counts: Fraction) -> Fraction:
        """`counts` is the share of failed saves that matter."""
        unharmed = Fraction(1)
        for shot in (each for each in self.shots if each.touched):
            fails = [(1 - hit.save.chance) * counts for hit in shot.touched if hit.piece in self.figures]
            unharmed *= (1 - shot.lands * any_of(*fails)) ** shot.dice
        aimed = [shot for shot in self.shots if not shot.touched]
        saves = [{hit.save for hit in shot.reached.values()} for shot in aimed]
        if any(len(each) > 1 for each in saves):
            return 1 - unharmed * self._dealt_unharmed(aimed)
        for shot, (save,) in zip(aimed, saves, strict=True):
            unharmed *= (1 - shot.lands * (1 - save.chance) * counts) ** shot.dice
        return 1 - unharmed

    def _dealt_unharmed(self, shots: Sequence[Shot]) -> Fraction:
        """Where saves differ within a team, it matters who is struck next."""
        ways, out_of = {-1: 1}, 1  # by who was struck last; whole numbers are far quicker than fractions
        for shot in shots:
            hits = len(shot.hit.faces)
            for _ in range(shot.dice):
                after: defaultdict[int, int] = defaultdict(int)
                for last, count in ways.items():
                    struck = self.next_struck(shot, last)
                    after[last] += count * (6 - hits) * 6
                    after[struck] += count * hits * len(shot.reached[self.figures[struck]].save.faces)
                ways, out_of = after, out_of * 36
        return Fraction(sum(ways.values()), out_of)

    @property
    def doubts(self) -> list[Doubt]:
        return [doubt for shot in self.shots for doubt in shot.doubts]

    def in_words(self) -> str:
        dice: defaultdict[tuple[str, Need], int] = defaultdict(int)
        for shot in self.shots:
            dice[shot.weapon.label, shot.hit] += shot.dice
        thrown = [f"{label}: {count_of(n, 'die', 'dice')} on {hit}" for (label, hit), n in dice.items()]
        saves = dict.fromkeys(hit.why for shot in self.shots for hit in shot.reached.values())
        return "; ".join([*thrown, *list(saves)[:3], *["too close to call"] * bool(self.doubts)])


def volley_odds(at: Field, volley: Volley) -> tuple[Chance, ...]:
    kit = at.kits[volley.figures[0]]
    if kit.armour is None:
        return (chance("A casualty", volley.harm),)
    worst = "It crashes" if kit.kind == "flyer" else "Out of action"
    return chance("Damage", volley.harm), chance(worst, volley.knock_out)


def hit_on(at: Field, name: str, ap: int, cover: Cover | None, face: Face = "side") -> Hit:
    """`cover` is None for an attack that ignores it."""
    kit = at.kits[name]
    save = to_save(kit, ap, cover or "none", face, at.options)
    parts = [f"{face} armour {kit.armour[face == 'side']}"] if kit.armour else []
    parts += [_COVER_WORDS[cover] if cover else "cover ignored", *[f"AP {ap}"] * bool(ap)]
    if kit.armour and not ap:
        return Hit(name, save, "only a weapon with AP can harm it")
    needs = f"saves on {save}" if not save.certain else "cannot be harmed" if save.faces else "no save"
    return Hit(name, save, f"{needs} ({', '.join(parts)})")


def plan(at: Field, firers: Sequence[str], targets: Sequence[str], firing: Firing) -> Volley:
    """Each figure fires its best weapon, and a machine all of its own. What can do no harm is not fired."""
    nearest_first = sorted(targets, key=lambda target: min(at.tape.range(firer, target) for firer in firers))
    figures = tuple(name for name in nearest_first for _ in range(at.game.pieces[name].figures))
    shots = [shot for firer in firers for shot in _shots_of(at, firer, nearest_first, figures, firing)]
    # Those with the fewest figures to choose from go first, which keeps the spread even.
    return Volley(tuple(sorted(shots, key=lambda shot: len(shot.reached))), figures)


def _shots_of(
    at: Field, firer: str, targets: Sequence[str], figures: tuple[str, ...], firing: Firing
) -> list[Shot]:
    def worth(shot: Shot) -> tuple[bool, Fraction]:
        return shot.weapon.label == firing.prefer, Volley((shot,), figures).harm

    def with_bonus(shot: Shot) -> Shot:
        extra = at.game.pieces[firer].figures * (firing.standing and gains_by_standing(shot.weapon))
        return replace(shot, dice=shot.dice + extra) if extra else shot

    aimed = (aim(at, firer, slot, targets, firing) for slot in range(len(at.kits[firer].weapons)))
    shots = [shot for shot in aimed if isinstance(shot, Shot)]
    if len(shots) <= 1:
        return [with_bonus(shot) for shot in shots]
    if at.kits[firer].kind == "figure":
        return [replace(max(map(with_bonus, shots), key=worth), chosen=True)]
    choices = [[with_bonus(each) if each is shot else each for each in shots] for shot in shots]
    return max(choices, key=lambda each: Volley(tuple(each), figures).harm)


def aim(at: Field, firer: str, slot: int, targets: Sequence[str], firing: Firing) -> Shot | str:
    """A shot with the weapon at that place in the firer's list, or the reason why there is none."""
    kit, damage = at.kits[firer], at.battle.damage.get(firer, _UNDAMAGED)
    weapon = kit.weapons[slot]
    dice = dice_for(weapon, kit, firing.pace, at.options) * at.game.pieces[firer].figures
    if slot in damage.weapons_lost:
        return "is knocked out"
    if not dice or (weapon.blast and not firing.blasts):
        return "cannot fire on the move"
    ranges = _Ranges(at, firing)
    limit = min((each for each in (weapon.range, firing.reach) if each is not None), default=None)
    seen = [name for name in targets if weapon.indirect or at.sees(firer, name, firing.over)]
    near = [name for name in seen if limit is None or ranges.within(firer, name, limit)]
    if not near:
        return f"reaches only {inches(limit)}" if seen and limit is not None else "has no line of sight"
    reached = {name: _hit_by(at, firer, weapon, name) for name in near}
    if all(hit.save.chance == 1 for hit in reached.values()):
        return "cannot harm it"
    evadable = weapon.missile and at.kits[near[0]].kind == "flyer"
    number = ranges.band(firer, near[0]) if evadable else weapon.hit or kit.hit
    hit = to_hit(number + firing.penalty + damage.weapon_hits.count(slot))
    blasted = ranges.touched(near[0], weapon.blast) if weapon.blast else []
    touched = tuple(
        _hit_by(at, firer, weapon, name) for name in blasted for _ in range(at.game.pieces[name].figures)
    )
    return Shot(firer, weapon, dice, hit, reached, touched, evadable, tuple(ranges.doubts))


def _hit_by(at: Field, firer: str, weapon: Weapon, name: str) -> Hit:
    cover = None if weapon.heavy or weapon.indirect else at.cover(firer, name)
    armoured = at.kits[name].armour and not weapon.indirect
    return hit_on(at, name, weapon.ap, cover, at.face(firer, name) if armoured else "side")


class _Ranges:
    """Compares ranges with limits. One that is too close to call counts as within, and is noted."""

    def __init__(self, at: Field, firing: Firing) -> None:
        self.at, self.settled = at, firing.settled
        self.doubts: list[Doubt] = []

    def _settle(self, doubt: Doubt, error: float) -> bool:
        verdict = within(doubt.measured, doubt.limit, error)
        if verdict is None and doubt not in self.settled:
            self.doubts.append(doubt)
        return self.settled.get(doubt, True) if verdict is None else verdict

    def within(self, firer: str, target: str, limit: float) -> bool:
        tape = self.at.tape
        return self._settle(Doubt(firer, target, limit, tape.range(firer, target)), tape.error(firer, target))

    def band(self, firer: str, flyer: str) -> int:
        near, far = FLYER_BANDS
        # The first band leaves out its limit.
        return against_flyer(self.within(firer, flyer, near - 2 * ROUNDING), self.within(firer, flyer, far))

    def touched(self, aimed_at: str, radius: float) -> list[str]:
        """A blast in the air touches only its target, and one on the ground no flyer."""
        at, game = self.at, self.at.game
        if at.kits[aimed_at].kind == "flyer":
            return [aimed_at]
        centre, ranges = shapely.Point(game.place(aimed_at).point), at.tape.survey.ranges[at.index(aimed_at)]
        near = [name for name, gap in zip(at.names, ranges, strict=True) if gap <= radius + 1]
        return [
            name
            for name in near
            if at.kits[name].kind != "flyer"
            and self._settle(
                Doubt(aimed_at, name, radius, range_to_shape(game.standing(name), centre)),
                at.tape.error(aimed_at, name),
            )
        ]
