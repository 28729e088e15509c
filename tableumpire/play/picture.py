"""The camera's picture for the page: cropped to the table, with what was found and the next errand."""

import base64

import cv2
import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from tableumpire.board.ground import Board
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.paths import points_along
from tableumpire.board.pieces import Piece, Stance
from tableumpire.board.ranges import Standing, footprint
from tableumpire.calibration.camera import Camera
from tableumpire.devices import Devices, Look
from tableumpire.play.live import Live
from tableumpire.play.tracking import LiveTracking
from tableumpire.rules.engine.state import Game
from tableumpire.vision.annotate import annotate
from tableumpire.vision.jpegs import jpeg, scaled
from tableumpire.vision.readings import Image, Reading, Scan
from tableumpire.vision.tracks import Beliefs
from tableumpire.vision.unseen import why_unseen

_MARGIN_INCHES = 1.5
_TIP_PX = 9
_GHOST = (255, 255, 80)
_VAGUEST_FIRST = ("outside", "nothing", "hidden")


class Pictures:
    def __init__(self, live: Live, devices: Devices, tracking: LiveTracking) -> None:
        self._live, self._devices, self._tracking = live, devices, tracking
        self._drawn: tuple[Look, int, bytes] | None = None

    def marked(self, camera: str | None) -> bytes | None:
        """Drawn once for each frame, however many screens ask."""
        look, now, drawn = next(iter(self._devices.looks(camera)), None), self._live.snapshot(), self._drawn
        if look is None:
            return None
        if drawn is None or drawn[:2] != (look, now.revision):
            drawn = self._drawn = look, now.revision, _marked(look, self._tracking.beliefs, now.game)
        return drawn[2]

    def keepsake(self) -> bytes | None:
        """The table with nothing drawn on it, unless the picture is out of date."""
        look, now = next(iter(self._devices.looks()), None), self._live.snapshot()
        if look is None or now.game is None or now.camera.state == "lost":
            return None
        picture = scaled(look.image)
        return jpeg(_cropped(picture, look.pose.camera, now.game.board) if look.pose else picture)

    def why_unseen(self, name: str) -> dict[str, object]:
        """By the camera that has most to say."""
        game = self._live.snapshot().game
        place = game.pieces[name].place if game and name in game.pieces else None
        if game is None or place is None or game.figure(name).code is None:
            raise BadInput("There is no such tagged piece on the table.")
        found = [
            (why_unseen(look.image, look.pose.camera, game.board, game.scenario.pieces, name, place), look)
            for look in self._devices.looks()
            if look.pose
        ]
        if not found:
            raise BadInput("The camera has not found the table, so it sees no piece.")
        why, look = min(found, key=lambda each: [each[0].cause == vague for vague in _VAGUEST_FIRST])
        left, top, right, bottom = why.box
        patch = base64.b64encode(jpeg(look.image[top:bottom, left:right], 95)).decode()
        words = {"cause": why.cause, "what": why.what, "cure": why.cure}
        return {"piece": name, **words, "picture": f"data:image/jpeg;base64,{patch}"}


def _marked(look: Look, beliefs: Beliefs | None, game: Game | None) -> bytes:
    if look.pose is None or beliefs is None or game is None:
        return jpeg(scaled(look.image))
    camera, roster = look.pose.camera, game.scenario.roster
    seen = tuple(Reading(t.name, t.stance) for t in beliefs.pieces if t.state == "seen" and t.name in roster)
    scan = Scan(camera, seen, game.dice, beliefs.strangers)
    picture = annotate(scaled(look.image), scan, game.board, game.scenario.pieces)
    if game.pause == "resuming":
        for name in game.on_table():
            _draw_ghost(picture, camera, roster[name], game.place(name))
    elif game.errands and (errand := game.errands[0]).to:
        _draw_ghost(picture, camera, roster[errand.piece], errand.to)
        if errand.start:
            way = points_along(errand.path or (errand.start.point, errand.to.point), 0.5)
            _draw_arrow(picture, camera, np.c_[way, game.board.ground_heights(*way.T)])
    return jpeg(_cropped(picture, camera, game.board))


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
        # OpenCV takes the tip as a share of the last leg, and refuses more than the whole.
        tip = _TIP_PX / max(_TIP_PX, float(np.hypot(*(pixels[-1] - pixels[-2]))))
        cv2.arrowedLine(picture, pixels[-2].tolist(), pixels[-1].tolist(), _GHOST, 2, cv2.LINE_AA, 0, tip)
