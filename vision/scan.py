"""What stands where, from one picture or from several of one moment."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from tableumpire.board.ground import Board
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.pieces import Piece
from tableumpire.board.wording import Text, joined, say
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.lens import Lens
from tableumpire.calibration.pose import find_camera
from tableumpire.vision.dice import find_dice
from tableumpire.vision.fusion import fuse_scans
from tableumpire.vision.photos import load_photo
from tableumpire.vision.readings import Image, Reading, Scan
from tableumpire.vision.tags import TagFinder
from tableumpire.vision.tags.height_check import doubt_height
from tableumpire.vision.unseen import two_copies

_MOVED_INCHES, _LEAST_MOVED = 1.0, 3


def scan(
    image: Image,
    board: Board,
    pieces: Sequence[Piece],
    lens: Lens | None = None,
    camera_height: float | None = None,
    camera: Camera | None = None,
) -> Scan:
    """The camera is found from the anchor cards, unless it is given."""
    if camera is None:
        return _located_scan(image, board, pieces, lens, camera_height)[1]
    found = TagFinder(camera, board, pieces).find(image)
    roster = {piece.name: piece for piece in pieces}
    dice = find_dice(image, camera, board, tagged=[(roster[each.name], each.stance) for each in found.pieces])
    return Scan(camera, found.pieces, tuple(dice), found.strangers, found.copies)


def scan_photos(
    paths: Sequence[Path],
    board: Board,
    pieces: Sequence[Piece],
    lens: Lens | None = None,
    camera_height: float | None = None,
) -> tuple[Image, Scan]:
    """The first picture as it was scanned, upright and not mirrored, and what they all show.

    The lens and the height belong to the first. Any other is left out if its cards cannot be found,
    or it is of another moment.
    """
    image, first = _scan_photo(paths[0], board, pieces, lens, camera_height)
    scans, notices = [first], list(first.notices)
    for path in paths[1:]:
        other, its_lens = load_photo(path)
        try:
            scans.append(_of_that_moment(_located_scan(other, board, pieces, its_lens, None)[1], first))
            notices += [say("of-photo", "{text}: {text}", str(path), each) for each in scans[-1].notices]
        except BadInput as error:
            notices.append(say("photo-left-out", "{text} is left out. {text}", str(path), error.text))
    found = fuse_scans(board, [piece.name for piece in pieces], scans)
    return image, replace(found, notices=(*notices, *_copies(found)))


def scan_data(found: Scan) -> dict[str, object]:
    """What `scan --json` writes."""
    dice = [
        {"colour": d.colour, "value": d.value, "x": round(d.x, 3), "y": round(d.y, 3)} for d in found.dice
    ]
    return {
        "pieces": [_piece_data(each) for each in found.pieces],
        "dice": dice,
        "unknown_tags": list(dict.fromkeys(s.code for s in found.strangers)),
        "copies": [_piece_data(each) for each in found.copies],
        "warnings": [str(each) for each in found.notices],
    }


def _piece_data(reading: Reading) -> dict[str, object]:
    x, y, z, facing, error = reading.stance
    place = {"x": round(x, 4), "y": round(y, 4), "z": round(z, 4)}
    return {"name": reading.name, **place, "facing": round(facing, 2) % 360, "error": round(error, 4)}


def _scan_photo(
    path: Path, board: Board, pieces: Sequence[Piece], lens: Lens | None, camera_height: float | None
) -> tuple[Image, Scan]:
    image, lens = load_photo(path, lens)
    try:
        return _located_scan(image, board, pieces, lens, camera_height)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _located_scan(
    image: Image, board: Board, pieces: Sequence[Piece], lens: Lens | None, camera_height: float | None
) -> tuple[Image, Scan]:
    pose = find_camera(image, board.table, lens, camera_height)
    image = np.asarray(cv2.flip(image, 1), np.uint8) if pose.mirrored else image
    found, notices = scan(image, board, pieces, camera=pose.camera), pose.notices
    if camera_height and lens is None and (doubt := doubt_height(pose.camera, board, pieces, found.pieces)):
        notices += (joined([doubt.what, doubt.cure]),)
    return image, replace(found, notices=notices)


def _of_that_moment(later: Scan, first: Scan) -> Scan:
    """A few pieces that differ are copies of their tags. Most of them is another turn, or another game."""
    places = {each.name: each.stance for each in first.pieces}
    both = [(places[each.name], each.stance) for each in later.pieces if each.name in places]
    moved = sum(one.gap(other) > _MOVED_INCHES + one.error + other.error for one, other in both)
    if moved >= _LEAST_MOVED and 2 * moved > len(both):
        raise BadInput(
            f"It has {moved} of {len(both)} figures in other places than the first photo has. "
            "Take them all before anything is moved."
        )
    return later


def _copies(found: Scan) -> list[Text]:
    places = ([each, *(copy for copy in found.copies if copy.name == each.name)] for each in found.pieces)
    return [joined(two_copies(each)) for each in places if each[1:]]
