"""Suits, training, weapons and profiles: `data.toml`, with a scenario's changes and additions."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import BeforeValidator, Field

from tableumpire.board.inputs.complaints import Complaint, Place, checked
from tableumpire.board.inputs.fields import Inches, Name, Slug, Typed, Whole, forgiving
from tableumpire.board.inputs.spelling import did_you_mean, pick, slug
from tableumpire.board.wording import Throw
from tableumpire.rules.scenarios.scenario import Data, Scenario
from tableumpire.rules.skirmish.setup.keys import SkirmishData
from tableumpire.rules.skirmish.setup.options import Small
from tableumpire.rules.skirmish.setup.throws import Dice

NO_SAVE = 7
UNARMED = ("none", "unarmed")
# A new entry whose name is this like a known one is more likely a slip of the finger.
_SLIP = 0.8

Needs = Annotated[Whole, Field(ge=1, le=7)]
Words = Annotated[
    tuple[Slug, ...], Field(max_length=20), BeforeValidator(lambda w: [w] if isinstance(w, str) else w)
]
ProfileKind = Literal["vehicle", "bot", "flyer"]


class Entry(Typed):
    label: Name
    also: Words = ()  # other names for it


class Suit(Entry):
    save: Needs = NO_SAVE
    spot: Needs = 5
    move: Dice = Throw(1)
    fast: Dice = Throw(2)
    fight: Dice | None = None  # in place of the wearer's own die
    powered: bool = False  # it shoots on a fast move, and may make that move low
    weapons: Words = ("rifle",)  # for a figure that lists none
    built_in: Words = ()


class Training(Entry):
    hit: Needs = 4
    fight: Dice = Throw(1)
    civilian: bool = False


class Weapon(Entry):
    rof: Annotated[Small, Field(ge=1)] = 1
    range: Inches | None = None  # None: anything in sight
    ap: Small = 0
    hit: Needs | None = None  # in place of the firer's own number
    blast: Inches = 0
    heavy: bool = False
    missile: bool = False
    stationary: bool = False
    indirect: bool = False
    smoke: bool = False


class Profile(Entry):
    """What is not given follows from its kind. With `front` it is armoured; without, it has a `save`."""

    kind: Annotated[ProfileKind, forgiving(ProfileKind, {"flier": "flyer", "droid": "bot"})] = "vehicle"
    move: Dice | None = None
    fast: Dice | None = None
    front: Small | None = None
    side: Small | None = None
    save: Needs = NO_SAVE
    spot: Needs | None = None
    fight: Dice | None = None
    weapons: Words = ()
    carries: Annotated[Whole, Field(le=100)] = 0
    hovers: bool = False
    pop_up: bool = False


Listed = TypeVar("Listed", bound=Entry)


@dataclass(frozen=True)
class Listing(Generic[Listed]):
    entries: Mapping[str, Listed]

    def key(self, word: str) -> str:
        """The entry that a player's word means, or a ValueError that suggests one."""
        if word in self.entries:
            return word
        also = {slug(name): key for key, each in self.entries.items() for name in (each.label, *each.also)}
        return pick(word, self.entries, also)

    def find(self, word: str) -> Listed:
        return self.entries[self.key(word)]


@dataclass(frozen=True)
class Tables:
    suits: Listing[Suit]
    training: Listing[Training]
    weapons: Listing[Weapon]
    profiles: Listing[Profile]

    def arms(self, words: Iterable[str]) -> tuple[Weapon, ...]:
        """`AR/UGL` is two weapons in one word."""
        found = []
        for word in words:
            joined = word not in self.weapons.entries and word not in UNARMED
            parts = re.split(r"-?[/+]-?|(?<=^ar)-(?=ugl)|(?<=^rifle)-(?=ugl)", word) if joined else [word]
            found += [self.weapons.find(part) for part in parts if part not in UNARMED]
        return tuple(found)


@cache
def _standard() -> Tables:
    data = tomllib.loads(files(__package__).joinpath("data.toml").read_text("utf-8"))
    return _extended(Tables(Listing({}), Listing({}), Listing({}), Listing({})), data)


def tables_of(scenario: Scenario) -> Tables:
    tables = _extended(_standard(), dict(scenario.keyed(SkirmishData)))
    for key, suit in tables.suits.entries.items():
        _check_arms(tables, suit.weapons, ("suits", key, "weapons"))
        _check_arms(tables, suit.built_in, ("suits", key, "built_in"))
    for key, profile in tables.profiles.entries.items():
        _check_arms(tables, profile.weapons, ("profiles", key, "weapons"))
    return tables


def _check_arms(tables: Tables, words: Iterable[str], place: Place) -> None:
    try:
        tables.arms(words)
    except ValueError as error:
        raise _complaint(place, str(error)) from None


def _complaint(place: Place, cause: str) -> Complaint:
    return Complaint(f"{', '.join(map(str, place))}: {cause}", place)


def _extended(tables: Tables, data: Mapping[str, Data]) -> Tables:
    return Tables(
        _merged(tables.suits, Suit, "suits", data["suits"]),
        _merged(tables.training, Training, "training", data["training"]),
        _merged(tables.weapons, Weapon, "weapons", data["weapons"]),
        _merged(tables.profiles, Profile, "profiles", data["profiles"]),
    )


def _merged(listing: Listing[Listed], model: type[Listed], table: str, changes: Data) -> Listing[Listed]:
    entries = dict(listing.entries)
    for word, given in changes.items():
        if not isinstance(given, dict):
            raise _complaint((table, word), f"should be a table of keys. Put them under [{table}.{word}].")
        keys: dict[str, Any] = {slug(name).replace("-", "_"): value for name, value in given.items()}
        named = {slug(each.label): key for key, each in entries.items()} | {key: key for key in entries}
        key = named.get(slug(word), slug(word))
        own: dict[str, Any] = {"label": key.replace("-", " "), "also": ()}
        if key in entries:
            own = {"label": entries[key].label, "also": entries[key].also}
        try:
            start = _starting_point(Listing(entries), key, keys.pop("like", None))
        except ValueError as error:
            raise _complaint((table, word, "like"), str(error)) from None
        if not start and "label" not in keys and get_close_matches(key, listing.entries, cutoff=_SLIP):
            advice = f"{did_you_mean(key, listing.entries)} If it is new, give it a label."
            raise _complaint((table, word), f"is not known. {advice}")
        entries[key] = checked(model, start | own | keys, (table, word))
    return Listing(entries)


def _starting_point(listing: Listing[Listed], key: str, like: object) -> dict[str, Any]:
    """An entry's other name, such as `tank`, starts a copy and leaves the entry itself alone."""
    if like is not None:
        return dict(listing.find(str(like)))
    try:
        return dict(listing.find(key))
    except ValueError:
        return {}
