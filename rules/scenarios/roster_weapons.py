"""A roster's `range` column, which belongs to the weapons and not to the figure."""

from typing import cast

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.spelling import slug
from tableumpire.rules.scenarios.scenario import Data


class Armoury:
    def __init__(self, file: str) -> None:
        self.ranges: dict[str, float] = {}
        self.doubts: list[str] = []
        self._file = file
        self._first: dict[str, tuple[float, int]] = {}  # by weapon, its range and the row that gave it

    def take(self, keys: Data, row: int) -> None:
        """Takes the ranges out of a row's keys."""
        ranges, where = cast(list[float], keys.pop("range", [])), f"{self._file}, row {row}"
        if not all(0 <= each <= limits.TABLE_INCHES for each in ranges):
            raise BadInput(f"{where}, range: is below 0, or longer than any table.")
        if not ranges or not (any(ranges) or keys.get("weapons")):
            return
        if not keys.get("weapons"):
            owner = str(keys.get("name", ""))[: limits.NAME_LETTERS - 12]
            keys["weapons"] = [f"{owner} weapon{f' {n + 1}' * bool(n)}" for n in range(len(ranges))]
        weapons = cast(list[str], keys["weapons"])
        if len(ranges) == 1 and len(weapons) > 1:
            self.doubts.append(f"{where}: has one range for {len(weapons)} weapons, so it was given to each.")
            for weapon in weapons:
                self.ranges.setdefault(weapon, ranges[0])
        elif len(ranges) == len(weapons):
            for weapon, reach in zip(weapons, ranges, strict=True):
                self._note(weapon, reach, row)
        else:
            raise BadInput(
                f"{where}: has {len(ranges)} ranges for {len(weapons)} weapons. "
                "Give one for each in the same order, with 0 for close combat."
            )

    def _note(self, weapon: str, reach: float, row: int) -> None:
        known, first = self._first.setdefault(slug(weapon), (reach, row))
        if known != reach:
            raise BadInput(
                f'{self._file}, rows {first} and {row}: "{weapon[:40]}" has two ranges. Rename one.'
            )
        self.ranges[weapon] = reach
