"""Army Forge's lists, in the JSON that has each unit's `size`, `bases` and `loadout`."""

from collections.abc import Iterator

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from tableumpire.board.wording import say
from tableumpire.rules.scenarios.army_lists import sizes
from tableumpire.rules.scenarios.army_lists.army import Army, Model, Unit, Weapon, hand_out

# These lists give no move: all models have the same, unless a rule changes it.
_MOVE = 6
_PACES = {"Fast": 2, "Very Fast": 4, "Slow": -2, "Immobile": -_MOVE}


class _Node(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True, allow_inf_nan=False)

    name: str | None = None


class _Gear(_Node):
    """A weapon, a rule, or an item that holds more of both."""

    type: str | None = None
    count: int | None = Field(None, ge=0)
    range: float | None = None
    attacks: str | None = None
    rating: float | str | None = Field(None, union_mode="left_to_right")
    content: list["_Gear"] = []

    @property
    def is_weapon(self) -> bool:
        return self.type == "ArmyBookWeapon" or (self.range, self.attacks) != (None, None)


class _Unit(_Node):
    size: int = Field(ge=0)
    custom_name: str | None = None
    bases: dict[str, str | None] | None = None
    loadout: list[_Gear] | None = None
    weapons: list[_Gear] = []
    rules: list[_Gear] = []
    special_rules: list[_Gear] = []
    selection_id: str | None = None
    combined: bool = False
    join_to_unit: str | None = None


class _List(_Node):
    units: list[_Unit]


def read_army_forge(tree: object, file: str, unnamed: str) -> Army:
    """Raises pydantic's ValidationError if the tree is not such a list's."""
    listed = _List.model_validate(tree)
    army = Army(listed.name or unnamed, file)
    by_id: dict[str | None, Unit] = {}
    for entry in listed.units:
        unit = Unit(entry.custom_name or entry.name or "", _models(army, entry))
        # A combined unit is listed as its two halves.
        if entry.combined and entry.join_to_unit and entry.join_to_unit in by_id:
            by_id[entry.join_to_unit].models.extend(unit.models)
        elif unit.models:
            army.units.append(by_id.setdefault(entry.selection_id, unit) if entry.selection_id else unit)
            if entry.join_to_unit:
                army.check("These join another unit in the list, and are units of their own here", unit.name)
    return army


def _unpacked(gear: list[_Gear], count: int) -> Iterator[tuple[_Gear, int]]:
    for each in gear:
        yield each, count if each.count is None else each.count
        yield from _unpacked(each.content, count if each.count is None else each.count)


def _models(army: Army, unit: _Unit) -> list[Model]:
    name = unit.custom_name or unit.name or ""
    gear = list(_unpacked(unit.weapons if unit.loadout is None else unit.loadout, unit.size))
    given = (each for each, count in gear if count >= unit.size and not each.is_weapon)
    rules = [*unit.rules, *unit.special_rules, *given]
    move = max(0, _MOVE + sum(_PACES.get(rule or "", 0) for rule in {rule.name for rule in rules}))
    tough = sum(int(rule.rating) for rule in rules if rule.name == "Tough" and isinstance(rule.rating, float))
    army.check(say("usual-move", "The list gives no move, so {length} was taken", move), name)
    models = [Model(name, move, tough or 1, _base(unit)) for _ in army.enlist(unit.size)]
    hand_out(models, ((Weapon(each.name or "", each.range or 0), n) for each, n in gear if each.is_weapon))
    return models


def _base(unit: _Unit) -> float | tuple[float, float] | None:
    bases = unit.bases or {}
    square = sizes.base(bases.get("square") or "")
    return sizes.base(bases.get("round") or "") or ((square, square) if isinstance(square, float) else square)
