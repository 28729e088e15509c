"""Turns pydantic's findings into one message for a player: the place, the cause and the cure."""

from collections.abc import Sequence
from typing import TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import IS_LENGTH, UnknownKey
from tableumpire.board.wording import Text, joined, say

Model = TypeVar("Model", bound=BaseModel)
Place = tuple[str | int, ...]

_SINGULAR = {"pieces": "piece", "patrol_points": "patrol point", "noises": "noise"}
_LISTS = (*_SINGULAR, "terrain")
_CAUSES = {
    "missing": "is missing. Add it",
    "extra_forbidden": "is not a known key. Remove it",
    "finite_number": "should be an ordinary number",
    "tuple_type": "should be a list in square brackets",
    "model_type": "should be a table of keys",
    "dict_type": "should be a table of keys",
    "string_type": "should be text in quotes",
    "float_parsing": "should be a number",
    "float_type": "should be a number",
    "int_parsing": "should be a whole number",
    "int_type": "should be a whole number",
    "int_from_float": "should be a whole number",
    "bool_parsing": "should be true or false",
    "bool_type": "should be true or false",
    "too_short": "needs at least {min_length} entries",
    "too_long": "may have at most {max_length} entries",
    "string_too_short": "is empty. Fill it in",
    "string_too_long": "may have at most {max_length} letters",
    "greater_than_equal": "should be at least {ge:g}",
    "less_than_equal": "should be at most {le:g}",
}
_LIMITS = {
    "greater_than": "should be more than {length:fine}, not {length:fine}.",
    "greater_than_equal": "should be at least {length:fine}, not {length:fine}.",
    "less_than_equal": "should be at most {length:fine}, not {length:fine}.",
}


class Complaint(BadInput):
    """Bad input with the path of keys that leads to it, so that a file's reader can add the line."""

    def __init__(self, message: Text, place: Place = ()) -> None:
        super().__init__(message)
        self.place = place


def checked(model: type[Model], given: object, within: Place = ()) -> Model:
    """`given` as that model, or a Complaint. `within` is where it stands, such as `("options",)`."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        place, words = _follow(first, given)
        where = ", ".join([*map(str, within), *words])
        cause = (_is_length(model, first["loc"]) and _out_of_range(first)) or _cause(first)
        raise Complaint(joined([where, cause], ": "), within + place) from None
    except RecursionError:
        raise Complaint("it is nested too deeply.", within) from None


def _follow(error: ErrorDetails, given: object) -> tuple[Place, list[str]]:
    """The keys that lead to the fault, and the same in words. Steps that pydantic made up are dropped."""
    steps = list(error["loc"])
    if isinstance(raised := error.get("ctx", {}).get("error"), UnknownKey):
        steps.append(raised.key)
    place: list[str | int] = []
    words: list[str] = []
    for step in steps:
        if isinstance(step, str) and isinstance(given, dict):
            given = given.get(step)
            words.append(step)
        elif isinstance(step, int) and isinstance(given, Sequence) and words:
            given = given[step] if step < len(given) else None
            words[-1] = _entry(words[-1], step, given)
        else:
            continue
        place.append(step)
    return tuple(place), words


def _entry(listing: str, index: int, entry: object) -> str:
    if not isinstance(entry, dict):
        return f"{listing}, entry {index + 1}"
    name = next((value for key, value in entry.items() if str(key).casefold() == "name"), None)
    return f"{_SINGULAR.get(listing, listing)} " + (f'"{str(name)[:80]}"' if name else str(index + 1))


def _is_length(kind: object, steps: Place) -> bool:
    """Whether the field that those steps lead to holds inches."""
    if not (isinstance(kind, type) and issubclass(kind, BaseModel)):
        return kind is IS_LENGTH or any(_is_length(part, steps) for part in get_args(kind))
    for n, step in enumerate(steps):
        if field := kind.model_fields.get(str(step)):
            return any(_is_length(part, steps[n + 1 :]) for part in (field.annotation, *field.metadata))
    return False


def _out_of_range(error: ErrorDetails) -> Text | None:
    form, given = _LIMITS.get(error["type"]), error["input"]
    if form is None or not isinstance(given, int | float):
        return None
    (limit,) = error["ctx"].values()
    return say(error["type"].replace("_", "-"), form, limit, given)


def _cause(error: ErrorDetails) -> str:
    context = error.get("ctx", {})
    if error["type"] == "value_error":
        return str(context["error"])[:600]
    if (
        error["type"] == "tuple_type"
        and isinstance(error["input"], dict)
        and error["loc"][0] in _LISTS
        and not error["loc"][1:]
    ):
        return f"is a list, so head each entry with two brackets: [[{error['loc'][0]}]]."
    cause = _CAUSES[error["type"]].format(**context) if error["type"] in _CAUSES else error["msg"]
    if cause.startswith("should") and isinstance(error["input"], str | int | float):
        cause += f", not {str(error['input'])[:40]!r}"
    return f"{cause}."
