"""The camera's picture for the page: cropped to the table, with what was found and the next errand."""

import cv2
import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from tableumpire.board.ground import Board
from tableumpire.board.paths import points_along
from tableumpire.board.pieces import Piece, Stance
from tableumpire.board.ranges import Standing, footprint
from tableumpire.calibration.camera import Camera
from tableumpire.rules.engine.state import Game
from tableumpire.vision.annotate import annotate
from tableumpire.vision.readings import Image, Reading, Scan
from tableumpire.vision.tracks import Tracked

_LONG_SIDE = 1920
_MARGIN_INCHES = 1.5
_GHOST = (255, 255, 80)


def marked_jpeg(image: Image, tracked: Tracked, game: Game | None) -> bytes:
    camera = tracked.camera
    if camera is None or game is None:
        return jpeg(scaled(image))
    roster = game.scenario.roster
    seen = tuple(Reading(t.name, t.stance) for t in tracked.pieces if t.state == "seen" and t.name in roster)
    scan = Scan(camera, seen, game.dice, tracked.strangers)
    picture = annotate(scaled(image), scan, game.board, game.scenario.pieces)
    if game.pause == "resuming":
        for name in game.on_table():
            _draw_ghost(picture, camera, roster[name], game.place(name))
    elif game.errands and (errand := game.errands[0]).to:
        _draw_ghost(picture, camera, roster[errand.piece], errand.to)
        if errand.start:
            way = points_along(errand.path or (errand.start.point, errand.to.point), 0.5)
            _draw_arrow(picture, camera, np.c_[way, game.board.ground_heights(*way.T)])
    return jpeg(_cropped(picture, camera, game.board))


def plain_jpeg(image: Image, camera: Camera | None, board: Board) -> bytes:
    return jpeg(_cropped(scaled(image), camera, board) if camera else scaled(image))


def jpeg(picture: Image) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 82])[1].tobytes()


def scaled(image: Image, long_side: int = _LONG_SIDE) -> Image:
    """Made smaller if it is larger than that."""
    zoom = long_side / max(image.shape[:2])
    if zoom >= 1:
        return image
    size = [max(1, round(side * zoom)) for side in image.shape[1::-1]]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)


def _pixels(picture: Image, camera: Camera, points: ArrayLike) -> NDArray[np.int32]:
    pixels = camera.pixel_from_table(points) * picture.shape[1] / camera.size[0]
    return np.asarray(np.nan_to_num(pixels).clip(-1e5, 1e5).round(), np.int32)


def _cropped(picture: Image, camera: Camera, board: Board) -> Image:
    xs = np.linspace(-_MARGIN_INCHES, board.table.width + _MARGIN_INCHES, 3)
    ys = np.linspace(-_MARGIN_INCHES, board.table.depth + _MARGIN_INCHES, 3)
    outline = _pixels(picture, camera, [(x, y, 0) for x in xs for y in ys]).clip(0)
    (left, top), (right, bottom) = outline.min(0), outline.max(0)
    part = picture[top:bottom, left:right]
    return part if part.size else picture


def _draw_ghost(picture: Image, camera: Camera, piece: Piece, stance: Stance) -> None:
    core, radius = footprint(Standing(piece, stance))
    ring = [(x, y, stance.z) for x, y in shapely.get_coordinates(shapely.buffer(core, radius))]
    cv2.polylines(picture, [_pixels(picture, camera, ring)], True, _GHOST, 2, cv2.LINE_AA)
    ahead = np.array([np.cos(np.radians(stance.facing)), np.sin(np.radians(stance.facing)), 0])
    _draw_arrow(picture, camera, stance[:3] + np.outer([0, piece.base[1]], ahead))


def _draw_arrow(picture: Image, camera: Camera, points: ArrayLike) -> None:
    pixels = _pixels(picture, camera, points)
    if len(pixels) > 1:
        cv2.polylines(picture, [pixels], False, _GHOST, 2, cv2.LINE_AA)
        tip = 9 / max(1.0, float(np.hypot(*(pixels[-1] - pixels[-2]))))
        cv2.arrowedLine(picture, pixels[-2].tolist(), pixels[-1].tolist(), _GHOST, 2, cv2.LINE_AA, 0, tip)
