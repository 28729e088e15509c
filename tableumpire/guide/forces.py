"""Changes to the roster, made on a scenario's data before it is checked again."""

import itertools
import re
from collections.abc import Collection
from typing import Any

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.pieces import Piece
from tableumpire.calibration.tag_choice import most_distinct
from tableumpire.rules.scenarios.roster import give_tags
from tableumpire.rules.scenarios.scenario import Data
from tableumpire.web.setup.edits import (
    AddPieces,
    ChangePiece,
    ChangeWeapon,
    EnlargeTags,
    RemoveSide,
    RenameSide,
    Tagging,
)

Draft = dict[str, Any]

_HIS_OWN = ("name", "aruco", "qr", "at")


def named(entries: list[Data], name: str) -> Data:
    for entry in entries:
        if entry["name"] == name:
            return entry
    raise BadInput(f'There is no "{name}" any more. It may have been changed on another screen.')


def change(entry: Data, keys: Data) -> None:
    """A key of None is removed, and so goes back to its default."""
    entry.update(keys)
    for key in (key for key, value in keys.items() if value is None):
        del entry[key]


def free_name(name: str, taken: Collection[object], numbered: bool = False) -> str:
    if not numbered and name not in taken:
        return name
    stem = re.sub(r"(?<=\S) \d+$", "", name)[: limits.NAME_LETTERS - 5]
    first = 2 if stem in taken else 1
    return next(each for each in (f"{stem} {n}" for n in itertools.count(first)) if each not in taken)


def add_pieces(draft: Draft, edit: AddPieces) -> None:
    if len(draft["pieces"]) + edit.count > limits.PIECES:
        raise BadInput(f"That would be more than the limit of {limits.PIECES} pieces.")
    for _ in range(edit.count):
        taken = {piece["name"] for piece in draft["pieces"]}
        draft["pieces"].append({**edit.keys, "name": free_name(edit.name, taken, edit.count > 1)})
    _tag(draft, draft["pieces"][-edit.count :], edit.tagging)


def change_piece(draft: Draft, edit: ChangePiece) -> None:
    piece = named(draft["pieces"], edit.name)
    if edit.team and piece.get("team"):
        shared = {key: value for key, value in edit.keys.items() if key not in _HIS_OWN}
        unit = piece["side"], piece["team"]
        for mate in [each for each in draft["pieces"] if (each["side"], each.get("team")) == unit]:
            change(mate, shared)
    change(piece, edit.keys)
    if edit.tagging:
        _tag(draft, [piece], edit.tagging)


def change_weapon(draft: Draft, edit: ChangeWeapon) -> None:
    draft.setdefault("weapons", {}).setdefault(edit.name, {})["range"] = edit.range


def remove_side(draft: Draft, edit: RemoveSide) -> None:
    draft["pieces"] = [piece for piece in draft["pieces"] if piece["side"] != edit.side]


def rename_side(draft: Draft, edit: RenameSide) -> None:
    for piece in draft["pieces"]:
        if piece["side"] == edit.side:
            piece["side"] = edit.to


def enlarge_tags(draft: Draft, edit: EnlargeTags) -> None:
    for piece in draft["pieces"]:
        if piece.keys() & {"aruco", "qr"}:
            least = edit.qr_mm if "qr" in piece else edit.tag_mm
            piece["tag_mm"] = max(least, piece.get("tag_mm", Piece.model_fields["tag_mm"].default))


def _tag(draft: Draft, pieces: list[Data], tagging: Tagging) -> None:
    """Those that have a tag of that kind keep it."""
    for piece, kind in itertools.product(pieces, {"aruco", "qr"} - {tagging}):
        piece.pop(kind, None)
    wanting = [piece for piece in pieces if tagging not in piece]
    if tagging == "aruco":
        give_tags(draft, wanting, most_distinct)
    elif tagging == "qr":
        # Capitals, digits and a hyphen make the smallest QR code.
        taken = {str(piece.get("qr")) for piece in draft["pieces"]}
        free = (code for code in (f"TU-{n}" for n in itertools.count(1)) if code not in taken)
        for piece in wanting:
            piece["qr"] = next(free)
