"""The building blocks of everything that is stored: frozen records of finite, bounded values."""

import unicodedata
from collections.abc import Mapping
from typing import Annotated, Any, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.spelling import did_you_mean, pick, slug

MM_PER_INCH = 25.4
# Limits allow this much for rounding.
ROUNDING = 1e-6
# Marks a type that holds inches, so that what is said of it can be in the reader's units.
IS_LENGTH = "length"


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. The new values are trusted, not checked."""
        if unknown := changes.keys() - type(self).model_fields.keys():
            raise TypeError(f"{type(self).__name__} has no field {unknown.pop()}")
        return self.model_copy(update=changes)


class UnknownKey(ValueError):
    def __init__(self, key: str, advice: str) -> None:
        super().__init__(f"is not a known key. {advice}")
        self.key = key


class Typed(Record):
    """A record that people type: its keys may be in any case, and a misspelt one gets a suggestion."""

    @model_validator(mode="before")
    @classmethod
    def _forgive_keys(cls, given: object) -> object:
        if not isinstance(given, dict) or given.keys() <= cls.model_fields.keys():
            return given
        if cls.model_config["extra"] == "allow":
            return given
        known = {slug(key): key for key in cls.model_fields}
        tidy = {}
        for key, value in given.items():
            meant = known.get(slug(str(key)))
            if meant is None:
                raise UnknownKey(str(key), did_you_mean(str(key), cls.model_fields))
            if meant in tidy:
                raise ValueError(f'"{meant}" is given twice. Keep one.')
            tidy[meant] = value
        return tidy


def forgiving(words: Any, also: Mapping[str, str] | None = None) -> BeforeValidator:
    """For a `Literal` of words: takes them in any case and spacing."""
    return BeforeValidator(lambda word: pick(word, get_args(words), also))


def _not_a_switch(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false.")
    return value


def _tidy_name(name: object) -> object:
    if isinstance(name, bool) or not isinstance(name, str | int):
        return name
    text = " ".join(unicodedata.normalize("NFC", str(name)).split())
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise ValueError("holds a control character. Type it again.")
    return text


Number = Annotated[float, BeforeValidator(_not_a_switch), Field(ge=-1e6, le=1e6)]
Whole = Annotated[int, BeforeValidator(_not_a_switch), Field(ge=0, le=1_000_000)]
Inches = Annotated[float, IS_LENGTH, BeforeValidator(_not_a_switch), Field(ge=0, le=limits.TABLE_INCHES)]
Coordinate = Annotated[
    float,
    IS_LENGTH,
    BeforeValidator(_not_a_switch),
    Field(ge=-limits.TABLE_INCHES, le=2 * limits.TABLE_INCHES),
]
Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_LETTERS), BeforeValidator(_tidy_name)]
Slug = Annotated[Name, AfterValidator(slug)]
Point = tuple[Coordinate, Coordinate]
