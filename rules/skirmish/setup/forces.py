"""The roster as these rules see it: each piece's kit, and the units that the pieces make up."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from tableumpire.board.inputs.complaints import Complaint
from tableumpire.board.inputs.spelling import did_you_mean
from tableumpire.board.wording import Team, Throw
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.skirmish.setup.keys import SkirmishKeys
from tableumpire.rules.skirmish.setup.options import Options, options_of
from tableumpire.rules.skirmish.setup.tables import (
    NO_SAVE,
    Profile,
    ProfileKind,
    Suit,
    Tables,
    Training,
    Weapon,
    tables_of,
)

# A profile's move, fast move, spotting number and hand-to-hand die, where it gives none.
_USUAL: dict[ProfileKind, tuple[Throw, Throw | None, int, Throw | None]] = {
    "vehicle": (Throw(1), Throw(1, plus=6), 4, None),
    "bot": (Throw(1), None, 4, Throw(1, plus=-1)),
    "flyer": (Throw(plus=24), None, 2, None),
}
# In one unit's volley: far above any real game, and few enough to roll at once.
MOST_DICE = 5000


@dataclass(frozen=True)
class Kit:
    """Everything that the rules ask of one piece."""

    kind: Literal["figure", "vehicle", "bot", "flyer"]
    label: str
    weapons: tuple[Weapon, ...]
    hit: int
    spot: int
    move: Throw
    fast: Throw | None
    fight: Throw | None
    save: int = NO_SAVE
    armour: tuple[int, int] | None = None  # front and side
    powered: bool = False
    civilian: bool = False
    carries: int = 0
    airborne: bool = False  # it passes over terrain
    pop_up: bool = False


class Unit(Team):
    """What one chit activates: a team of figures, or one vehicle, bot or flyer."""


@dataclass(frozen=True)
class Forces:
    options: Options
    tables: Tables
    kits: dict[str, Kit]
    units: tuple[Unit, ...]
    unit_of: dict[str, Unit]
    sides: tuple[str, ...]  # those that fight
    automatic: tuple[str, ...]  # those that the scenario has the app play


class WrongWord(ValueError):
    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key


@contextmanager
def _under(key: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise WrongWord(key, str(error)) from None


def kit_from(keys: SkirmishKeys, tables: Tables) -> Kit:
    with _under("training"):
        training = tables.training.find(keys.training or "marine")
    with _under("suit"):
        suit = tables.suits.find(keys.suit or ("light-vac" if training.civilian else "combat"))
    with _under("profile"):
        profile = tables.profiles.find(keys.profile) if keys.profile else None
    usual = profile.weapons if profile else () if training.civilian else suit.weapons
    with _under("weapons"):
        weapons = tables.arms(keys.weapons or usual)
    if profile:
        return _machine(profile, training, weapons)
    built_in = tuple(each for each in tables.arms(suit.built_in) if each not in weapons)
    return _figure(suit, training, weapons + built_in)


def _figure(suit: Suit, training: Training, weapons: tuple[Weapon, ...]) -> Kit:
    return Kit(
        kind="figure",
        label=f"{training.label}, {suit.label}",
        weapons=weapons,
        hit=training.hit,
        spot=suit.spot,
        move=suit.move,
        fast=suit.fast,
        fight=suit.fight or training.fight,
        save=suit.save,
        powered=suit.powered,
        civilian=training.civilian,
    )


def _machine(profile: Profile, training: Training, weapons: tuple[Weapon, ...]) -> Kit:
    move, fast, spot, fight = _USUAL[profile.kind]
    armour = [each for each in (profile.front, profile.side) if each is not None]
    return Kit(
        kind=profile.kind,
        label=profile.label,
        weapons=weapons,
        hit=training.hit,
        spot=profile.spot or spot,
        move=profile.move or move,
        fast=profile.fast or fast,
        fight=profile.fight or fight,
        save=profile.save,
        armour=(armour[0], armour[-1]) if armour else None,
        carries=profile.carries,
        airborne=profile.hovers or profile.kind == "flyer",
        pop_up=profile.pop_up,
    )


@by_identity
def forces_of(scenario: Scenario) -> Forces:
    """Raises a Complaint at anything in the scenario that these rules cannot use."""
    options, tables, kits = options_of(scenario), tables_of(scenario), {}
    for index, figure in enumerate(scenario.pieces):
        try:
            kits[figure.name] = kit_from(figure.keyed(SkirmishKeys), tables)
            if figure.figures > 1 and kits[figure.name].armour:
                raise WrongWord("figures", "an armoured piece is one model. List each as a piece of its own.")
        except WrongWord as error:
            place = ("pieces", index, error.key)
            raise Complaint(f'piece "{figure.name}", {error.key}: {error}', place) from None
    units = _units(scenario, kits)
    _check_dice(scenario, kits, units)
    bystanders = {side.casefold() for side in options.bystanders}
    sides = tuple(side for side in scenario.sides if side.casefold() not in bystanders)
    unit_of = {name: unit for unit in units for name in unit.members}
    return Forces(options, tables, kits, units, unit_of, sides, _automatic(options, sides))


def _automatic(options: Options, sides: tuple[str, ...]) -> tuple[str, ...]:
    """With no forces yet, any name will do."""
    fighting, named = {side.casefold() for side in sides}, {side.casefold() for side in options.automatic}
    for side in options.automatic:
        if sides and side.casefold() not in fighting:
            cause = f'"{side}" is not a side that fights. {did_you_mean(side, sides)}'
            raise Complaint(f"options, automatic: {cause}", ("options", "automatic"))
    return tuple(side for side in sides if side.casefold() in named)


def _check_dice(scenario: Scenario, kits: dict[str, Kit], units: tuple[Unit, ...]) -> None:
    def most(name: str) -> int:
        rates = [weapon.rof for weapon in kits[name].weapons] or [0]
        each = max(rates) if kits[name].kind == "figure" else sum(rates)
        return (each + 1) * scenario.roster[name].figures

    for unit in units:
        if (dice := sum(map(most, unit.members))) > MOST_DICE:
            cause = f"its unit can fire {dice} dice at once, and the limit is {MOST_DICE}. Split the unit."
            place = ("pieces", list(kits).index(unit.members[0]), "figures")
            raise Complaint(f'piece "{unit.members[0]}": {cause}', place)


def _units(scenario: Scenario, kits: dict[str, Kit]) -> tuple[Unit, ...]:
    groups: dict[tuple[str, str, bool], list[str]] = {}
    for figure in scenario.pieces:
        team = figure.team if kits[figure.name].kind == "figure" else None
        groups.setdefault((figure.side, team or figure.name, bool(team)), []).append(figure.name)
    uses = Counter(name for _, name, _ in groups)
    return tuple(
        Unit(f"{side} {name}" if is_team and uses[name] > 1 else name, side, tuple(members))
        for (side, name, is_team), members in groups.items()
    )
