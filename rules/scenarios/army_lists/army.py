"""An army as a list gives it, and as a side of its own in a scenario."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.spelling import slug
from tableumpire.board.pieces import Piece
from tableumpire.board.wording import Text, say
from tableumpire.rules.scenarios.roster_file import Roster, checked_entry
from tableumpire.rules.scenarios.scenario import Data, Scenario

# Room for the numbers that tell twins apart.
_LETTERS = limits.NAME_LETTERS - 12


class Weapon(NamedTuple):
    name: str
    range: float


@dataclass
class Model:
    kind: str
    move: float | None = None
    wounds: int | None = None
    base_mm: float | tuple[float, float] | None = None
    weapons: list[Weapon] = field(default_factory=list)


class Unit(NamedTuple):
    name: str
    models: list[Model]


class Army:
    def __init__(self, name: str, file: str) -> None:
        self.name, self.file = name, file
        self.units: list[Unit] = []
        self._models = 0
        self._to_check: dict[Text, dict[str, None]] = defaultdict(dict)

    def enlist(self, count: int) -> range:
        """Checks the limit before that many models are made."""
        self._models += count
        if self._models > limits.PIECES:
            raise BadInput(f"{self.file}: lists more than the limit of {limits.PIECES} models. Split it up.")
        return range(count)

    def check(self, what: Text, subject: str) -> None:
        """Notes something that was assumed or left out. Those that share it are listed together."""
        self._to_check[what][tidy(subject)] = None

    def warnings(self) -> tuple[Text, ...]:
        return tuple(
            say("to-check", "{text}: {texts}.", what, tuple(names)) for what, names in self._to_check.items()
        )


def tidy(name: str) -> str:
    return " ".join(re.sub(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", name[:500]).split())[:_LETTERS].strip()


def hand_out(models: Sequence[Model], weapons: Iterable[tuple[Weapon, int]]) -> None:
    """Where there are too few to go round, the next weapon starts with the next model."""
    queues = {ranged: itertools.cycle(models) for ranged in (True, False)}
    for weapon, count in weapons:
        for model in itertools.islice(queues[weapon.range > 0], min(count, len(models))):
            model.weapons.append(weapon)


class _Names:
    """Gives each name once, whatever its case."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(map(slug, taken))

    def free(self, name: str, numbered: bool = False) -> str:
        numbers = (f"{name} {n}" for n in itertools.count(1))
        twins = itertools.chain([name], (f"{name} ({n})" for n in itertools.count(2)))
        found = next(each for each in (numbers if numbered else twins) if slug(each) not in self._taken)
        self._taken.add(slug(found))
        return found


class _Armoury:
    """Two weapons of one name and different ranges get a name each."""

    def __init__(self, known: object) -> None:
        known = known if isinstance(known, dict) else {}
        self.added: dict[str, float] = {}
        self._names = _Names(known)
        self._called: dict[tuple[str, object], str] = {
            (slug(name), each.get("range")): name for name, each in known.items() if isinstance(each, dict)
        }

    def name_of(self, weapon: Weapon) -> str:
        name = tidy(weapon.name) or "Weapon"
        key = slug(name), weapon.range
        if key not in self._called:
            self._called[key] = self._names.free(name)
            self.added[self._called[key]] = weapon.range
        return self._called[key]


def as_roster(army: Army, beside: Scenario | None) -> Roster:
    """No name is one that the scenario has already, so nobody there is changed."""
    if not army.units:
        raise BadInput(
            f"{army.file}: lists no models. Add some units in the list builder, and export it again."
        )
    there = beside.pieces if beside else ()
    side = _Names(piece.side for piece in there).free(tidy(army.name) or "Army")
    teams = _Names(piece.team or piece.name for piece in there)
    names = _Names(piece.name for piece in there)
    armoury = _Armoury((beside.model_extra or {}).get("weapons") if beside else None)
    entries = []
    for unit in army.units:
        team = teams.free(tidy(unit.name) or "Unit")
        _note_gaps(army, unit)
        for name, model in zip(_model_names(unit, team, names), unit.models, strict=True):
            keys: Data = {"name": name, "side": side, "team": team, **_keys(model, armoury)}
            entries.append(checked_entry(keys, f"{army.file}, {team}"))
    return Roster(army.file, tuple(entries), army.warnings(), armoury.added, is_army=True)


def _model_names(unit: Unit, team: str, names: _Names) -> Iterator[str]:
    """A leader or a specialist keeps his own name, and the rest are numbered."""
    kinds = Counter(model.kind for model in unit.models)
    for model in unit.models:
        if len(unit.models) == 1:
            yield names.free(team)
        elif kinds[model.kind] == 1 and tidy(model.kind):
            yield names.free(tidy(model.kind))
        else:
            yield names.free(team, numbered=True)


def _keys(model: Model, armoury: _Armoury) -> Data:
    base = list(model.base_mm) if isinstance(model.base_mm, tuple) else model.base_mm
    weapons = list(dict.fromkeys(map(armoury.name_of, model.weapons)))
    keys = {"move": model.move, "wounds": model.wounds, "base_mm": base, "weapons": weapons or None}
    return {key: value for key, value in keys.items() if value is not None}  # type: ignore[misc]


def _note_gaps(army: Army, unit: Unit) -> None:
    usual_base = Piece.model_fields["base_mm"].default
    for model in unit.models:
        if model.base_mm is None:
            army.check(f"The list gives no base, so {usual_base} mm was taken", unit.name)
        if model.move is None:
            army.check("The list gives no fixed move, so the game's usual move holds", unit.name)
        if model.wounds is None:
            army.check("The list gives no wounds, so 1 was taken", unit.name)
