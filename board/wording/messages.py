"""A message is a stable id, a form, and one argument for each blank in the form.

    say("moved", "{piece} moved {length}.", name, 5.2)

A blank names its argument's type:

    {piece} {team}   a piece's name, and a `Team`: secrets are kept by these
    {length}         inches; {length:fine} has another decimal place
    {roll}           a `Throw` whose pips are inches
    {count}          a number; {count:die/dice} adds the noun, and {count:hit} adds an s for more than one
    {text}           a nested message, or plain text such as a user's; {Text} starts with a capital
    {pieces}         a tuple, as "a, b and c"; so are {teams} and {texts}. {texts:; } has that between them

Making one does no work, so a game that nobody reads pays almost nothing for its words.
"""

from collections.abc import Iterable, Iterator
from dataclasses import astuple
from functools import lru_cache
from string import Formatter
from typing import Any, NamedTuple

from pydantic_core import core_schema

from tableumpire.board.wording.units import INCHES, Throw, Units

# Given to pydantic as `context`, this keeps messages as data. `Units` has them worded; so does no context.
STORED = "stored"

_LISTS = {"pieces": "piece", "teams": "team", "texts": "text"}
_KINDS = {"piece", "team", "length", "roll", "count", "text", "Text", *_LISTS}


class Team(NamedTuple):
    """Pieces that act as one."""

    name: str
    side: str
    members: tuple[str, ...]


class Blank(NamedTuple):
    before: str
    kind: str
    detail: str


@lru_cache(maxsize=2048)
def blanks_of(form: str) -> tuple[tuple[Blank, ...], str]:
    """Also gives the words after the last."""
    blanks, words = [], ""
    for literal, kind, detail, _ in Formatter().parse(form):
        words += literal
        if kind is None:
            continue
        if kind not in _KINDS:
            raise ValueError(f"{{{kind}}} is no kind of blank, in: {form}")
        blanks.append(Blank(words, kind, detail or ""))
        words = ""
    return tuple(blanks), words


class Message:
    """Two are equal if their ids and arguments are, so a form may be reworded freely."""

    __slots__ = ("args", "form", "id")

    def __init__(self, id: str, form: str, *args: Any) -> None:
        self.id, self.form, self.args = id, form, args

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.id, self.args) == (other.id, other.args)

    def __hash__(self) -> int:
        return hash((self.id, self.args))

    def __repr__(self) -> str:
        return f"<{self.id}: {self}>"

    def __str__(self) -> str:
        return worded(self)

    def _filled(self) -> Iterator[tuple[Blank, Any]]:
        return zip(blanks_of(self.form)[0], self.args, strict=True)

    def arguments(self) -> Iterator[tuple[str, Any]]:
        """Each one's kind and value, through all lists and nested messages."""
        for blank, given in self._filled():
            for each in given if blank.kind in _LISTS else (given,):
                if isinstance(each, Message):
                    yield from each.arguments()
                else:
                    yield _LISTS.get(blank.kind, blank.kind.lower()), each

    def stored(self) -> dict[str, Any]:
        """As JSON. The form goes with it, so a log can be read without the rules that wrote it."""
        return {"id": self.id, "form": self.form, "args": [_stored(each) for each in self.args]}

    @classmethod
    def restored(cls, data: object) -> "Message":
        match data:
            case Message():
                return data
            case {"id": str(id), "form": str(form), "args": list(args)}:
                blanks = zip(blanks_of(form)[0], args, strict=True)
                return cls(id, form, *(_restored(blank.kind, each) for blank, each in blanks))
        raise ValueError("should be a message.")

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: object, _handler: object) -> core_schema.CoreSchema:
        def dump(message: Text, info: core_schema.SerializationInfo) -> object:
            if info.context == STORED:
                return _stored(message)
            return worded(message, info.context if isinstance(info.context, Units) else INCHES)

        return core_schema.no_info_plain_validator_function(
            cls.restored, serialization=core_schema.plain_serializer_function_ser_schema(dump, info_arg=True)
        )

    @classmethod
    def __get_pydantic_json_schema__(cls, _schema: object, _handler: object) -> dict[str, str]:
        return {"type": "string"}


# Plain text will do where there is no piece or length to tell of.
Text = str | Message

say = Message


def joined(texts: Iterable[Text], between: str = " ") -> Text:
    """Leaves out those that are empty, and is empty itself if all are."""
    kept = tuple(filter(None, texts))
    if len(kept) > 1:
        return Message("joined", f"{{texts:{between}}}", kept)
    return kept[0] if kept else ""


def worded(text: Text, units: Units = INCHES) -> str:
    if isinstance(text, str):
        return text
    parts = [blank.before + _fill(blank.kind, blank.detail, given, units) for blank, given in text._filled()]
    return "".join(parts) + blanks_of(text.form)[1]


def _fill(kind: str, detail: str, given: Any, units: Units) -> str:
    if kind == "length":
        return units.length(given, fine=detail == "fine")
    if kind == "roll":
        return units.roll(given)
    if kind == "team":
        return str(given.name)
    if kind == "count":
        one, _, many = detail.partition("/")
        return f"{given:g} {one if given == 1 else many or one + 's'}" if one else f"{given:g}"
    if kind in _LISTS:
        words = [_fill(_LISTS[kind], "", each, units) for each in given]
        if detail or len(words) < 2:
            return detail.join(words)
        return f"{', '.join(words[:-1])} and {words[-1]}"
    said = worded(given, units)
    return said[:1].upper() + said[1:] if kind == "Text" else said


def _stored(given: Any) -> Any:
    if isinstance(given, Message):
        return given.stored()
    if isinstance(given, Throw):
        return list(astuple(given))
    return [_stored(each) for each in given] if isinstance(given, tuple) else given


def _restored(kind: str, given: Any) -> Any:
    if kind == "roll":
        return Throw(*given)
    if kind == "team":
        name, side, members = given
        return Team(name, side, tuple(members))
    if kind in _LISTS:
        return tuple(_restored(_LISTS[kind], each) for each in given)
    return Message.restored(given) if isinstance(given, dict) else given
