"""What one cell of a spreadsheet means, as people type it."""

import re
from collections.abc import Callable

from pydantic import JsonValue

from tableumpire.board.inputs.fields import MM_PER_INCH

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
_BLANKS = {"", "-", "–", "—", "n/a", "#n/a", "na", "nan", "null", "\\n"}
_NO_TAG = {"none", "no", "untagged", "no tag"}
_MAY_BE_NONE = ("sentry", "route", "next", "unit", "suit", "training", "profile", "team")
_DECIMALS = ("tag_mm", "base_mm", "height_mm", "elevation", "facing", "x", "y", "z", "move")
_PLAIN_SIGNS = str.maketrans("\u2212\uff0e\uff0c", "-.,")
_MOST_LETTERS = 500
_INCHES = r"″|\"|in|inch|inches"


def is_blank(key: str, cell: str) -> bool:
    # A figure may well be called Nan.
    if key in ("name", "side"):
        return not cell
    return cell.casefold() in _BLANKS or (key in _MAY_BE_NONE and cell.casefold() in ("none", "no", "false"))


def shows_decimal_commas(key: str, cell: str) -> bool:
    """Whether it is a number that can be read in no other way. A base of 40,60 may be 40 by 60."""
    pattern = r"\d+,(\d|0\d+)" if key == "base_mm" else r"-?\d+,\d+"
    return key in _DECIMALS and bool(re.fullmatch(pattern, cell))


def cell_value(key: str, cell: str, decimal_commas: bool) -> JsonValue:
    """The value that the same key would have in a scenario file, or a ValueError that says why not."""
    if key not in _READERS:
        return cell
    if len(cell) > _MOST_LETTERS:
        raise ValueError(f"has more than the limit of {_MOST_LETTERS} letters. Is it in the right column?")
    if decimal_commas and key == "base_mm" and re.fullmatch(r"\d+,\d\d", cell):
        return _millimetres(cell)
    return _READERS[key](cell)


def _number(cell: str, unit: str = "") -> float | int:
    found = re.fullmatch(rf"'?({_NUMBER})\s*(?:{unit})?", cell.translate(_PLAIN_SIGNS), re.IGNORECASE)
    if not found:
        raise ValueError(f'should be a number, not "{cell[:40]}".')
    number = float(found[1].replace(",", "."))
    return int(number) if number.is_integer() else number


def _millimetres(cell: str) -> float | int:
    return _number(cell, "mm")


def _inches(cell: str) -> float | int:
    return _number(cell, _INCHES)


def _whole(cell: str) -> float | int:
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
        thousands = re.sub(r"\D", "", cell)
        raise ValueError(f'"{cell}" could be {_number(cell)} or {thousands}. Write it in digits alone.')
    return _number(cell.removeprefix("#"))


def _tag(cell: str) -> float | int | None:
    return None if cell.casefold() in _NO_TAG else _whole(cell)


def _parts(cell: str, between: str) -> list[str]:
    parts = re.split(between, cell.strip("[]() "), flags=re.IGNORECASE)
    return [bare for part in parts if (bare := part.strip(" '\"“”"))]


def _distance(cell: str) -> float | int:
    """Inches, unless it says cm."""
    if cell.casefold().endswith("cm"):
        return round(_number(cell, "cm") * 10 / MM_PER_INCH, 3)
    return _number(cell, f"{_INCHES}|”|''")


def _ranges(cell: str) -> JsonValue:
    """One for each weapon. Of a span, its far end."""
    if re.fullmatch(r"\d+,\d", cell):
        raise ValueError(
            f'"{cell}" could be one range or two. Write {cell.replace(",", ".")} or {cell.replace(",", "/")}.'
        )
    parts = (re.split(r"(?<=.)[-–]", part)[-1].strip() for part in _parts(cell, r"[,;|+/&\n]"))
    return [0 if part.casefold() in (*_BLANKS, "melee") else _distance(part) for part in parts]


def _words(cell: str) -> JsonValue:
    return [] if cell.casefold() == "none" else [*_parts(cell, r"[,;|+/&\n]|\sand\s")]


def _route(cell: str) -> JsonValue:
    if re.search(r"\d{4}", cell):
        raise ValueError(f'"{cell[:40]}" looks like a date. Type the points with spaces between: 1 2 3.')
    return [_number(part) for part in _parts(re.sub(r"\.0+$", "", cell), r"[\s,;|/>→–.-]+")]


def _point(cell: str) -> JsonValue:
    parts = _parts(cell, r",\s+|[\s;|/x×]+")
    if len(parts) == 1:
        parts = _parts(cell, ",")
    if len(parts) != 2:
        raise ValueError(f'should be two numbers with a space between, such as 21 8.5, not "{cell[:40]}".')
    return [_inches(part) for part in parts]


def _base(cell: str) -> JsonValue:
    # Below, an inch mark would be dropped as a quote.
    if re.match(rf"{_NUMBER}(\s*[x×]\s*{_NUMBER})?\s*({_INCHES}|”|'')", cell):
        raise ValueError(f"should be in millimetres, not {cell[:40]}. An inch is 25.4.")
    pair = re.fullmatch(r"(\d+),([1-9]\d+)", cell)
    if pair:
        width, length = pair.groups()
        raise ValueError(f'"{cell}" could be {width}.{length} or {width}x{length}. Write one of those.')
    bare = re.sub(r"(?i)\s*mm", "", cell)
    sides = _parts(bare, r"[\s,]+" if bare.startswith("[") else r",\s+|(?:[\s;|/x×*]|by)+")
    return _millimetres(sides[0]) if len(sides) == 1 else [_millimetres(side) for side in sides]


_READERS: dict[str, Callable[[str], JsonValue]] = {
    "aruco": _tag,
    "qr": lambda cell: None if cell.casefold() in _NO_TAG else cell,
    "tag_mm": _millimetres,
    "base_mm": _base,
    "height_mm": _millimetres,
    "elevation": _inches,
    "z": _inches,
    "facing": lambda cell: _number(cell, "°|deg|degrees"),
    "figures": _whole,
    "count": lambda cell: _whole(cell.strip("xX× ")),
    "wounds": _whole,
    "move": _distance,
    "range": _ranges,
    "maneuvers": _whole,
    "movement": lambda cell: [_inches(part) for part in _parts(cell, r",\s+|[;|/]")],
    "next": _whole,
    "route": _route,
    "at": _point,
    "x": _inches,
    "y": _inches,
    "weapons": _words,
    "status": lambda cell: _words(cell.replace(" and ", " ").replace(" ", ",")),
}
