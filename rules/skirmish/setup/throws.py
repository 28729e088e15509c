"""Dice as the rules write them: `2d6+6`, `d10`, or a plain `8`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import PlainValidator

_WRITTEN = re.compile(r"(?:(10|[1-9])?d([2-9]|1\d|20)([+-]\d{1,3})?|(\d{1,3}))")


@dataclass(frozen=True)
class Throw:
    count: int = 0
    faces: int = 6
    plus: int = 0

    def __str__(self) -> str:
        if not self.count:
            return str(self.plus)
        return f"{self.count if self.count > 1 else ''}d{self.faces}{f'{self.plus:+}' if self.plus else ''}"

    @property
    def dice(self) -> tuple[int, ...]:
        return (self.faces,) * self.count

    @property
    def mean(self) -> float:
        return self.count * (self.faces + 1) / 2 + self.plus

    @property
    def most(self) -> int:
        return self.total(self.dice)

    def total(self, rolled: Sequence[int]) -> int:
        return max(0, sum(rolled) + self.plus)


def throw(written: object) -> Throw:
    if isinstance(written, Throw):
        return written
    text = f"{written:g}" if isinstance(written, float) else str(written)
    found = _WRITTEN.fullmatch(re.sub(r'[\s"″]', "", text.lower().replace("−", "-")))
    if found is None:
        raise ValueError('should be a whole number, or up to ten dice of up to 20 faces, such as "2d6+3".')
    count, faces, plus, fixed = found.groups()
    return Throw(plus=int(fixed)) if fixed else Throw(int(count or 1), int(faces), int(plus or 0))


Dice = Annotated[Throw, PlainValidator(throw)]
