"""Reads dice as the rules write them: `2d6+6`, `d10`, or a plain `8`."""

import re
from typing import Annotated

from pydantic import PlainValidator

from tableumpire.board.wording import Throw

_WRITTEN = re.compile(r"(?:(10|[1-9])?d([2-9]|1\d|20)([+-]\d{1,3})?|(\d{1,3}))")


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
