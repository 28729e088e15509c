"""What shots and fights are expected to gain. One marine is worth 1."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.wording import Throw
from tableumpire.rules.skirmish.automatic.knowledge import Model
from tableumpire.rules.skirmish.fighting.chances import COVER, Face, fight_odds, to_save
from tableumpire.rules.skirmish.fighting.volley import Volley
from tableumpire.rules.skirmish.setup.forces import Kit
from tableumpire.rules.skirmish.setup.options import Options
from tableumpire.rules.skirmish.setup.tables import Weapon

# Of a ground vehicle's worth, what one roll for damage takes.
_DAMAGE = 0.6
# Of a figure's worth, what making him flee gains.
_ROUT = 0.3
_FACES: tuple[Face, ...] = ("front", "side")


def worth_of(kit: Kit) -> float:
    """Of one model."""
    hardy = max(1.0, sum(kit.armour) / 4) if kit.armour else 1.0 + kit.powered
    return hardy if kit.weapons else hardy / 2


def strength(models: Iterable[Model]) -> float:
    return sum(model.figures * worth_of(model.kit) + sum(map(worth_of, model.riders)) for model in models)


def loss(failed: Floats | float, kit: Kit, figures: int) -> Floats:
    """What so many failed saves cost a unit of such models. It cannot lose more than it has."""
    lost = np.asarray(failed) * (_DAMAGE if kit.armour and kit.kind != "flyer" else 1)
    return np.asarray(worth_of(kit) * figures * -np.expm1(-lost / figures))


def volley_gain(volley: Volley, kit: Kit) -> float:
    """`kit` is the target's."""
    return float(loss(volley.failed_saves, kit, sum(volley.figures.values())))


@lru_cache(maxsize=1024)
def fails(weapon: Weapon, kit: Kit, options: Options) -> Floats:
    """(2, 4): the chance that a hit harms such a model, from the front and the side, in each cover."""
    ignores_cover = weapon.heavy or weapon.indirect
    saves = [
        [to_save(kit, weapon.ap, "none" if ignores_cover else cover, face, options).chance for cover in COVER]
        for face in (("side", "side") if weapon.indirect else _FACES)
    ]
    return np.asarray(1 - np.array(saves, float))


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
    return wins * worth_of(other) - loses * worth_of(own)


@lru_cache(maxsize=64)
def _fight_shares(own: Throw, other: Throw, options: Options) -> tuple[float, float]:
    odds = {result: float(each) for result, each in fight_odds(own, other, (False, False), options).items()}
    return (
        odds.get("kills", 0) + _ROUT * odds.get("routs", 0),
        odds.get("dies", 0) + _ROUT * odds.get("flees", 0),
    )
