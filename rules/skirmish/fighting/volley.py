"""A volley before any die is rolled: who fires what at whom, and its odds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

import shapely

from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.ranges import range_to_shape, within
from tableumpire.board.wording import Text, joined, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.offers import Chance, Cover, chance
from tableumpire.rules.skirmish.fighting.chances import (
    FLYER_BANDS,
    OUT_OF_ACTION,
    STRIKES_FLYER,
    Face,
    Need,
    Pace,
    against_flyer,
    all_of,
    any_of,
    at_least,
    dice_for,
    gains_by_standing,
    to_hit,
    to_save,
)
from tableumpire.rules.skirmish.seeing.field import Field
from tableumpire.rules.skirmish.setup.forces import Forces
from tableumpire.rules.skirmish.setup.tables import Weapon
from tableumpire.rules.skirmish.state import Damage

_COVER_WORDS: dict[Cover, str] = {
    "none": "in the open",
    "obscured": "obscured",
    "hard": "in hard cover",
    "trench": "in a trench",
}
_UNDAMAGED = Damage()
# Where saves differ within a team, the odds follow each way that the hits can fall, up to these limits.
_MOST_DEALT, _MOST_WAYS = 100, 500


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
    why: Text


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
        return _lands(self.hit, self.evadable)


@dataclass(frozen=True)
class Volley:
    shots: tuple[Shot, ...]
    figures: Mapping[str, int]  # the target's pieces, nearest first, and how many figures each has

    @property
    def nearest(self) -> str:
        return next(iter(self.figures))

    def next_struck(self, shot: Shot, taken: Mapping[str, int]) -> str:
        """Of the figures that the shot can reach, the one with the fewest hits so far, then the nearest."""
        return min(shot.reached, key=lambda name: taken[name] // self.figures[name])

    @cached_property
    def harm(self) -> Fraction:
        """That the target fails at least one save."""
        return self._harm(at_least(1))

    @property
    def knock_out(self) -> Fraction:
        """That an armoured target is put out of action."""
        return self._harm(at_least(OUT_OF_ACTION))

    @property
    def failed_saves(self) -> float:
        """About how many to expect."""
        return sum(shot.dice * float(shot.lands) * self._fails_per_hit(shot) for shot in self.shots)

    def _fails_per_hit(self, shot: Shot) -> float:
        if shot.touched:
            return sum(1 - float(hit.save.chance) for hit in shot.touched if hit.piece in self.figures)
        return 1 - sum(float(hit.save.chance) for hit in shot.reached.values()) / len(shot.reached)

    def _harm(self, counts: Need) -> Fraction:
        """`counts` is the roll that a failed save needs, to matter."""
        aimed = [shot for shot in self.shots if not shot.touched]
        mixed = any(len({hit.save for hit in shot.reached.values()}) > 1 for shot in aimed)
        dealt = aimed if mixed and sum(shot.dice for shot in aimed) <= _MOST_DEALT else []
        rest = [shot for shot in self.shots if shot.touched or not dealt]
        unharmed = all_of(*((self._spares(shot, counts), shot.dice) for shot in rest))
        return 1 - (unharmed * self._dealt_unharmed(dealt) if dealt else unharmed)

    def _spares(self, shot: Shot, counts: Need) -> Fraction:
        """That one of its dice leaves the target unharmed."""
        if shot.touched:
            saves = tuple((hit.save, 1) for hit in shot.touched if hit.piece in self.figures)
        else:
            saves = tuple((hit.save, self.figures[name]) for name, hit in shot.reached.items())
        return _spared(shot.hit, shot.evadable, saves, bool(shot.touched), counts)

    def _dealt_unharmed(self, shots: Sequence[Shot]) -> Fraction:
        # By the hits that each piece has taken. Whole numbers are far quicker than fractions.
        ways, out_of = Counter({(0,) * len(self.figures): 1}), 1
        for shot in (each for each in shots for _ in range(each.dice)):
            hits, after = len(shot.hit.faces), Counter[tuple[int, ...]]()
            for before, count in ways.items():
                taken = dict(zip(self.figures, before, strict=True))
                struck = self.next_struck(shot, taken)
                taken[struck] += 1
                after[before] += count * (6 - hits) * 6
                after[tuple(taken.values())] += count * hits * len(shot.reached[struck].save.faces)
            ways, out_of = Counter(dict((+after).most_common(_MOST_WAYS))), out_of * 36
            # Any ways beyond the limit are counted with the likeliest.
            ways[next(iter(ways))] += after.total() - ways.total()
        return Fraction(ways.total(), out_of)

    @property
    def doubts(self) -> list[Doubt]:
        return [doubt for shot in self.shots for doubt in shot.doubts]

    def in_words(self) -> Text:
        dice: defaultdict[tuple[str, Need], int] = defaultdict(int)
        for shot in self.shots:
            dice[shot.weapon.label, shot.hit] += shot.dice
        thrown = [
            say("dice-to-hit", "{text}: {count:die/dice} on {text}", label, n, str(hit))
            for (label, hit), n in dice.items()
        ]
        saves = dict.fromkeys(hit.why for shot in self.shots for hit in shot.reached.values())
        return joined([*thrown, *list(saves)[:3], "too close to call" * bool(self.doubts)], "; ")


def _lands(hit: Need, evadable: bool) -> Fraction:
    return hit.chance * at_least(STRIKES_FLYER).chance if evadable else hit.chance


@lru_cache(maxsize=1024)
def _spared(
    hit: Need, evadable: bool, saves: tuple[tuple[Need, int], ...], blast: bool, counts: Need
) -> Fraction:
    """`saves` has each with its figures. A blast strikes them all, and any other hit one."""
    alike = Counter[Need]()
    for save, figures in saves:
        alike[save] += figures
    fails = [((1 - save.chance) * counts.chance, figures) for save, figures in alike.items()]
    harms = any_of(*fails) if blast else sum((each * n for each, n in fails), Fraction(0)) / alike.total()
    return 1 - _lands(hit, evadable) * harms


def volley_odds(at: Field, volley: Volley) -> tuple[Chance, ...]:
    kit = at.kits[volley.nearest]
    if kit.armour is None:
        return (chance("A casualty", volley.harm),)
    worst = "It crashes" if kit.kind == "flyer" else "Out of action"
    return chance("Damage", volley.harm), chance(worst, volley.knock_out)


def hit_on(at: Field, name: str, ap: int, cover: Cover | None, face: Face = "side") -> Hit:
    """`cover` is None for an attack that ignores it."""
    key = name, ap, cover, face
    if key not in (hits := _hits_of(at.forces)):
        hits[key] = _hit_on(at, *key)
    return hits[key]


@by_identity
def _hits_of(_: Forces) -> dict[tuple[str, int, Cover | None, Face], Hit]:
    return {}


def _hit_on(at: Field, name: str, ap: int, cover: Cover | None, face: Face) -> Hit:
    kit = at.kits[name]
    save = to_save(kit, ap, cover or "none", face, at.options)
    parts = [f"{face} armour {kit.armour[face == 'side']}"] if kit.armour else []
    parts += [_COVER_WORDS[cover] if cover else "cover ignored", *[f"AP {ap}"] * bool(ap)]
    if kit.armour and not ap:
        return Hit(name, save, "only a weapon with AP can harm it")
    needs = f"saves on {save}" if not save.certain else "cannot be harmed" if save.faces else "no save"
    return Hit(name, save, say("save-needed", "{text} ({texts:, })", needs, tuple(parts)))


def plan(at: Field, firers: Sequence[str], targets: Sequence[str], firing: Firing) -> Volley:
    """Each figure fires its best weapon, and a machine all of its own. What can do no harm is not fired."""
    nearest_first = sorted(targets, key=lambda target: min(at.tape.range(firer, target) for firer in firers))
    figures = {name: at.game.pieces[name].figures for name in nearest_first}
    shots = [shot for firer in firers for shot in _shots_of(at, firer, figures, firing)]
    # Those with the fewest figures to choose from go first, which keeps the spread even.
    return Volley(tuple(sorted(shots, key=lambda shot: len(shot.reached))), figures)


def _shots_of(at: Field, firer: str, figures: Mapping[str, int], firing: Firing) -> list[Shot]:
    def worth(shot: Shot) -> tuple[bool, Fraction]:
        return shot.weapon.label == firing.prefer, Volley((shot,), figures).harm

    def with_bonus(shot: Shot) -> Shot:
        extra = at.game.pieces[firer].figures * (firing.standing and gains_by_standing(shot.weapon))
        return replace(shot, dice=shot.dice + extra) if extra else shot

    aimed = (aim(at, firer, slot, figures, firing) for slot in range(len(at.kits[firer].weapons)))
    shots = [shot for shot in aimed if isinstance(shot, Shot)]
    if len(shots) <= 1:
        return [with_bonus(shot) for shot in shots]
    if at.kits[firer].kind == "figure":
        return [replace(max(map(with_bonus, shots), key=worth), chosen=True)]
    if not firing.standing:
        return shots
    choices = [[with_bonus(each) if each is shot else each for each in shots] for shot in shots]
    return max(choices, key=lambda each: Volley(tuple(each), figures).harm)


def aim(at: Field, firer: str, slot: int, targets: Iterable[str], firing: Firing) -> Shot | Text:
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
        return (
            say("reaches-only", "reaches only {length}", limit)
            if seen and limit is not None
            else "has no line of sight"
        )
    reached = {name: _hit_by(at, firer, weapon, name) for name in near}
    if all(len(hit.save.faces) == 6 for hit in reached.values()):
        return "cannot harm it"
    evadable = weapon.missile and at.kits[near[0]].kind == "flyer"
    number = ranges.band(firer, near[0]) if evadable else weapon.hit or kit.hit
    hit = to_hit(number + firing.penalty + damage.weapon_hits.count(slot))
    blasted = ranges.touched(near[0], weapon.blast) if weapon.blast else []
    struck = (_hit_by(at, firer, weapon, name) for name in blasted)
    touched = tuple(hit for hit in struck for _ in range(at.game.pieces[hit.piece].figures))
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
        centre, ranges = shapely.Point(game.place(aimed_at).point), at.tape.pairs.ranges[at.index(aimed_at)]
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
