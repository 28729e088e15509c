"""What shots and fights are expected to gain. One marine is worth 1."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.wording import Throw
from tableumpire.rules.skirmish.automatic.knowledge import Model
from tableumpire.rules.skirmish.fighting.chances import COVER, Face, fight_odds, to_hit, to_save
from tableumpire.rules.skirmish.fighting.volley import Volley
from tableumpire.rules.skirmish.setup.forces import Kit
from tableumpire.rules.skirmish.setup.options import Options
from tableumpire.rules.skirmish.setup.tables import Weapon

# Of a ground vehicle's worth, what one roll for damage takes.
_DAMAGE = 0.6
# Of a figure's worth, what making him flee gains.
_ROUT = 0.3
# A machine has the die for standing still on only one of its weapons.
_ONE_MORE_DIE = 0.8
_FACES: tuple[Face, ...] = ("front", "side")


@lru_cache(maxsize=256)
def worth_of(kit: Kit) -> float:
    """Of one model: by how many marines it kills in a volley, and how long it may go on doing so."""
    kills = [
        (weapon.rof + 1)
        * float(to_hit(weapon.hit or kit.hit).chance)
        * min(1, (3 + weapon.ap) / 6)
        * spread(weapon)
        for weapon in kit.weapons
    ]
    fire = max(kills, default=0) if kit.kind == "figure" else sum(kills) * _ONE_MORE_DIE
    lasts = sum(kit.armour) / 8 if kit.armour else math.sqrt(3 / max(1, kit.save - 1))
    return (0.4 + 1.2 * fire) * max(0.5, lasts)


def spread(weapon: Weapon) -> int:
    """About how many of a team one hit strikes."""
    return 2 if weapon.blast else 1


def strength(models: Iterable[Model]) -> float:
    return sum(model.figures * worth_of(model.kit) + sum(map(worth_of, model.riders)) for model in models)


def loss(failed: Floats | float, team: Sequence[tuple[Kit, int]]) -> Floats:
    """What so many failed saves cost a unit, given as kits and their figures. It loses only what it has."""
    kit, figures = team[0][0], sum(count for _, count in team)
    lost = np.asarray(failed) * (_DAMAGE if kit.armour and kit.kind != "flyer" else 1)
    return np.asarray(sum(worth_of(kit) * count for kit, count in team) * -np.expm1(-lost / figures))


def volley_gain(volley: Volley, kits: Mapping[str, Kit]) -> float:
    return float(loss(volley.failed_saves, [(kits[name], count) for name, count in volley.figures.items()]))


@lru_cache(maxsize=1024)
def fails(weapon: Weapon, kit: Kit, options: Options) -> Floats:
    """(2, 4): the saves that a hit makes such models fail, from the front and the side, in each cover."""
    ignores_cover = weapon.heavy or weapon.indirect
    saves = [
        [to_save(kit, weapon.ap, "none" if ignores_cover else cover, face, options).chance for cover in COVER]
        for face in (("side", "side") if weapon.indirect else _FACES)
    ]
    return np.asarray((1 - np.array(saves, float)) * (spread(weapon) if kit.kind == "figure" else 1))


def can_harm(team: Iterable[Model], foe: Model, options: Options) -> bool:
    return any(
        (model.kit.fight and foe.kit.fight) or any(fails(w, foe.kit, options).any() for w in model.weapons)
        for model in team
    )


def fight_gain(own: Kit, other: Kit, options: Options) -> float:
    """From one fight hand to hand; 0 if they cannot have one."""
    if not (own.fight and other.fight):
        return 0.0
    wins, loses = _fight_shares(own.fight, other.fight, options)
    gain = wins * worth_of(other) - loses * worth_of(own)
    # However cheap he is, nobody is sent into a fight that he is likely to lose.
    return gain if wins > loses else min(0.0, gain)


@lru_cache(maxsize=64)
def _fight_shares(own: Throw, other: Throw, options: Options) -> tuple[float, float]:
    odds = {result: float(each) for result, each in fight_odds(own, other, (False, False), options).items()}
    return (
        odds.get("kills", 0) + _ROUT * odds.get("routs", 0),
        odds.get("dies", 0) + _ROUT * odds.get("flees", 0),
    )
