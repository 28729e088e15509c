"""BattleScribe's and New Recruit's rosters: XML, or the same tree as JSON.

Each game's catalogue uses the tree in its own way, so models and weapons are known by their shape.
"""

import difflib
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from tableumpire.board.wording import say
from tableumpire.rules.scenarios.army_lists import sizes
from tableumpire.rules.scenarios.army_lists.army import Army, Model, Unit, Weapon, hand_out

_MOVE = ("m", "move", "movement", "mv", "mov", "speed", "spd")
_WOUNDS = ("w", "wounds", "health", "hp", "hull points", "hull", "hits")
_RANGE = ("range", "rng", "long", "rng l", "range l", "long range")
_BASE = ("base", "base size")
_POWERS = re.compile(r"(?i)psychic|psyker|spell|prayer|power|abilit|action|litan")
_NO_RANGE = re.compile(r"(?i)\s*(melee|combat|close combat|engaged|e|n/a|[-–—]*)\s*")
_UNNAMED = ("", "new roster", "unnamed list")
# For a range that is a roll or a template, and for a gun that has none at all.
_SOME_RANGE, _ANY_RANGE = 12.0, 100.0


class _Node(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: str = ""


class _Characteristic(_Node):
    text: str | None = Field(None, validation_alias=AliasChoices("$text", "value"))


class _Profile(_Node):
    kind: str = Field("", validation_alias=AliasChoices("typeName", "profileTypeName"))
    characteristics: list[_Characteristic] = []

    def value(self, names: tuple[str, ...]) -> str | None:
        return next((c.text or "" for c in self.characteristics if c.name.strip().casefold() in names), None)

    @property
    def is_weapon(self) -> bool:
        if self.value(_MOVE) is not None or re.search(r"(?i)abilit|rule", self.kind):
            return False
        return "weapon" in self.kind.casefold() or (self.has_range and not _POWERS.search(self.kind))

    @property
    def has_range(self) -> bool:
        return self.value(_RANGE) is not None

    @property
    def is_stats(self) -> bool:
        return not self.is_weapon and (self.value(_MOVE), self.value(_WOUNDS)) != (None, None)


class _Selection(_Node):
    type: str = ""
    number: int = Field(1, ge=0)
    custom_name: str | None = Field(None, alias="customName")
    profiles: list[_Profile] = []
    selections: list["_Selection"] = []

    @property
    def has_stats(self) -> bool:
        return any(profile.is_stats for profile in self.profiles)

    def tree(self, without: "list[_Selection]") -> "Iterator[_Selection]":
        yield self
        for child in self.selections:
            if not any(child is each for each in without):
                yield from child.tree(without)


class _Force(_Node):
    catalogue: str = Field("", alias="catalogueName")
    selections: list[_Selection] = []
    forces: list["_Force"] = []

    def all_selections(self) -> list[_Selection]:
        return [*self.selections, *(each for force in self.forces for each in force.all_selections())]


def from_xml(element: Element) -> dict[str, Any]:
    """The tree as New Recruit's JSON has it."""
    lists = {child.tag.rpartition("}")[2]: list(map(from_xml, child)) for child in element}
    return {**element.attrib, **({"$text": element.text} if element.text else {}), **lists}


def read_battlescribe(tree: object, file: str, unnamed: str) -> Army:
    """Raises pydantic's ValidationError if the tree is not a roster's."""
    roster = _Force.model_validate(tree)
    faction = roster.forces[0].catalogue if roster.forces else ""
    army = Army((faction or unnamed) if roster.name.strip().casefold() in _UNNAMED else roster.name, file)
    for selection in roster.all_selections():
        if models := _models(army, selection):
            army.units.append(Unit(selection.custom_name or selection.name, models))
        else:
            army.check("These have no models, and were left out", selection.name)
    return army


def _figures(selection: _Selection) -> list[_Selection]:
    """Those that are miniatures. Some catalogues call a model's choice of weapon a model too."""
    inner = [figure for child in selection.selections for figure in _figures(child)]
    if selection.type != "model":
        return inner
    if selection.has_stats:
        return [selection, *(figure for figure in inner if figure.has_stats)]
    return inner if sum(figure.number for figure in inner) > selection.number else [selection]


def _models(army: Army, unit: _Selection) -> list[Model]:
    # Other catalogues call nothing a model, and then a miniature is whatever has its own statistics.
    figures = (
        _figures(unit)
        or [child for child in unit.selections if child.has_stats]
        or [unit] * (unit.has_stats or unit.type == "unit")
    )
    shared = [] if any(unit is figure for figure in figures) else list(unit.tree(figures))
    models = []
    for figure in figures:
        own = list(figure.tree(figures))
        stats = _stats(own) or sorted(_stats(shared), key=lambda each: -_likeness(each.name, figure.name))
        alike = [
            _model(army, figure, stats) for _ in army.enlist(figure.number * _per_selection(army, figure))
        ]
        hand_out(alike, _weapons(army, own, len(alike), figure.number))
        models += alike
    # What is bought once for a unit whose models carry nothing of their own is carried by them all.
    bought = len(models) if any(model.weapons for model in models) else 1
    hand_out(models[::-1], _weapons(army, shared, len(models), bought))
    return models


def _stats(selections: list[_Selection]) -> list[_Profile]:
    return [profile for each in selections for profile in each.profiles if profile.is_stats]


def _likeness(one: str, other: str) -> float:
    return difflib.SequenceMatcher(None, one[:80].casefold(), other[:80].casefold()).ratio()


def _per_selection(army: Army, figure: _Selection) -> int:
    """Games that buy models in blocks name the block "10 Spearmen"."""
    if found := re.match(r"([1-9]\d?) ?x? [^\W\d]", figure.name):
        army.check("The number in the name was taken as the number of models", figure.name)
    return int(found[1]) if found else 1


def _model(army: Army, figure: _Selection, stats: list[_Profile]) -> Model:
    """Of several profiles, as for a model that weakens with damage, the first that gives a number counts."""

    def values(names: tuple[str, ...]) -> Iterator[str]:
        return filter(None, (profile.value(names) for profile in stats))

    move = next(filter(None, map(sizes.distance, values(_MOVE))), None)
    wounds = next(filter(None, (re.match(r"\s*([1-9]\d{0,2})\b", each) for each in values(_WOUNDS))), None)
    return Model(
        kind=figure.custom_name or figure.name,
        move=_inches(army, move, figure.name) if move else None,
        wounds=int(wounds[1]) if wounds else None,
        base_mm=next(filter(None, map(sizes.base, values(_BASE))), None),
    )


def _weapons(
    army: Army, selections: list[_Selection], models: int, bought: int
) -> Iterator[tuple[Weapon, int]]:
    """Each with how many of those models carry it, if `bought` of it would arm them all."""
    for selection in selections:
        count = models if selection is selections[0] else selection.number * models // max(1, bought)
        for profile in selection.profiles:
            name = re.sub(r"^[^\w(]+", "", profile.name)
            if profile.is_weapon:
                yield Weapon(name, _range(army, profile, name)), count
            elif profile.has_range and not profile.is_stats:
                army.check("These are not weapons, and were left out", name)


def _range(army: Army, profile: _Profile, name: str) -> float:
    written = profile.value(_RANGE)
    if written is None:
        rules = " ".join(each.text or "" for each in profile.characteristics)
        found = re.search(r"\b(?:Rng|Range)\s*([^\s,]+)", rules)
        written = found[1] if found else None
    if written is None and ("⌖" in profile.name or re.search(r"(?i)ranged|missile", profile.kind)):
        army.check(say("no-range", "The list gives no range, so {length} was taken", _ANY_RANGE), name)
        return _ANY_RANGE
    if _NO_RANGE.fullmatch(written or ""):
        return 0
    if reach := sizes.distance(written or ""):
        return _inches(army, reach, name)
    army.check(say("odd-range", "The range is not a number, so {length} was taken", _SOME_RANGE), name)
    return _SOME_RANGE


def _inches(army: Army, distance: sizes.Distance, subject: str) -> float:
    if distance.symbol:
        each = sizes.distance(distance.symbol)
        assert each
        army.check(say("symbol", "Each {text} was taken as {length}", distance.symbol, each.inches), subject)
    return distance.inches
