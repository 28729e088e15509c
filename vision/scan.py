"""What stands where, from one picture."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from tableumpire.board.ground import Board
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.pieces import Piece
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.lens import Lens
from tableumpire.calibration.lens_file import load_lens
from tableumpire.calibration.pose import find_camera
from tableumpire.vision.dice import find_dice
from tableumpire.vision.photos import load_photo
from tableumpire.vision.readings import Image, Scan
from tableumpire.vision.tags import TagFinder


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
        image, camera = _locate(image, board, lens, camera_height)
    found = TagFinder(camera, board, pieces).find(image)
    return Scan(camera, found.pieces, tuple(find_dice(image, camera, board)), found.strangers, found.copies)


def scan_photo(
    path: Path,
    board: Board,
    pieces: Sequence[Piece],
    lens: Lens | Path | None = None,
    camera_height: float | None = None,
) -> tuple[Image, Scan]:
    """The picture as it was scanned, upright and not mirrored, and what it shows."""
    image, lens = load_photo(path, load_lens(lens) if isinstance(lens, Path) else lens)
    try:
        image, camera = _locate(image, board, lens, camera_height)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    return image, scan(image, board, pieces, camera=camera)


def scan_data(found: Scan) -> dict[str, object]:
    """What `scan --json` writes."""
    pieces = [
        {
            "name": reading.name,
            "x": round(reading.stance.x, 4),
            "y": round(reading.stance.y, 4),
            "z": round(reading.stance.z, 4),
            "facing": round(reading.stance.facing, 2) % 360,
            "error": round(reading.stance.error, 4),
        }
        for reading in found.pieces
    ]
    dice = [
        {"colour": d.colour, "value": d.value, "x": round(d.x, 3), "y": round(d.y, 3)} for d in found.dice
    ]
    return {
        "pieces": pieces,
        "dice": dice,
        "unknown_tags": list(dict.fromkeys(s.code for s in found.strangers)),
    }


def _locate(
    image: Image, board: Board, lens: Lens | None, camera_height: float | None
) -> tuple[Image, Camera]:
    pose = find_camera(image, board.table, lens, camera_height)
    return np.asarray(cv2.flip(image, 1), np.uint8) if pose.mirrored else image, pose.camera
