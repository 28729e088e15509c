"""What the set-up guide offers for a ruleset. The page draws these and knows no rules."""

from typing import Literal

from pydantic import Field, JsonValue

from tableumpire.board.inputs.fields import Record
from tableumpire.board.wording import Text


class Preset(Record):
    """A ready-made entry for a roster: keys of `[[pieces]]`. With `team`, several added at once make one."""

    label: str
    keys: dict[str, JsonValue]
    team: bool = False


class Switch(Record):
    """A key of `[options]`, or with `of_table` one of `[table]`."""

    key: str
    label: Text
    default: JsonValue
    choices: tuple[str, ...] = ()
    # A line for each choice. With them it is shown beside the rules, not folded away.
    about: tuple[str, ...] = ()
    length: bool = False  # held in inches, and shown in the player's units
    house: bool = False  # no published rules give it
    of_table: bool = False
    of_sides: bool = False  # it lists sides, and is a tick beside each


class PieceField(Record):
    """A key of `[[pieces]]`, on a figure's sheet.

    word: one of `choices`. words: any of them. digits: a list of numbers from 0 to 9. count: from 1 up.
    length: in inches. weapons: any names, each with its range in the scenario's `[weapons]`.
    """

    key: str
    label: Text
    kind: Literal["word", "words", "text", "digits", "count", "length", "weapons"]
    choices: tuple[str, ...] = ()
    default: JsonValue = None
    placeholder: str = ""
    # It is shown only while the piece has these keys, and goes when one of them changes.
    only_with: dict[str, JsonValue] = Field(default_factory=dict)
    clears: tuple[str, ...] = ()  # further keys that go when it changes or goes
    on_tile: bool = False  # it is part of the figure's line in the roster


class Catalogue(Record):
    sides: tuple[str, ...] = ("red", "blue")  # to suggest
    presets: tuple[Preset, ...] = (Preset(label="Figure", keys={}),)
    fields: tuple[PieceField, ...] = ()
    switches: tuple[Switch, ...] = ()
