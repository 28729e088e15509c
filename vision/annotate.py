"""Drawing what was found on the camera's picture."""

import unicodedata
from collections.abc import Sequence

import cv2
import numpy as np
import shapely
from numpy.typing import ArrayLike

from tableumpire.board.ground import Board, Floats
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.pieces import Piece
from tableumpire.board.table import ANCHOR_CARD_MM
from tableumpire.board.terrain import RAISED
from tableumpire.calibration.anchors import SQUARE
from tableumpire.calibration.camera import Camera
from tableumpire.vision.readings import Image, Reading, Scan
from tableumpire.vision.tags import tag_corners
from tableumpire.vision.unseen import Reject

Colour = tuple[int, int, int]  # blue first

_TABLE: Colour = (255, 220, 120)
_TERRAIN: Colour = (225, 225, 225)
_PIECE: Colour = (60, 235, 255)
_STRANGER: Colour = (255, 110, 255)
_REJECT: Colour = (40, 140, 255)
_DICE: dict[str, Colour] = {"red": (130, 130, 255), "green": (120, 255, 120)}
_CIRCLE = np.column_stack([np.cos(np.linspace(0, 2 * np.pi, 25)), np.sin(np.linspace(0, 2 * np.pi, 25))]) / 2


def annotate(
    image: Image, scan: Scan, board: Board, pieces: Sequence[Piece], rejects: Sequence[Reject] = ()
) -> Image:
    """A copy with the table, terrain, pieces, dice and strangers drawn. It may be a scaled-down picture."""
    pen = _Pen(image.copy(), scan.camera)
    table = board.table
    pen.outline(shapely.box(0, 0, table.width, table.depth).exterior, 0, _TABLE)
    for centre in table.anchor_centres().values():
        pen.line(centre + SQUARE * ANCHOR_CARD_MM / MM_PER_INCH, 0, _TABLE)
    for feature in board.terrain:
        for ring in (feature.shape.exterior, *feature.shape.interiors):
            pen.outline(ring, feature.height if feature.kind in RAISED else 0, _TERRAIN)

    named = {piece.name: piece for piece in pieces}
    labels = [_draw_piece(pen, named[reading.name], reading) for reading in scan.pieces]
    for copy in scan.copies:
        labels.append((f"{copy.name}: two copies", _draw_piece(pen, named[copy.name], copy)[1], _REJECT))
    labels += [(each.label, pen.line(each.corners, 0, _REJECT), _REJECT) for each in rejects]
    side = table.die_mm / MM_PER_INCH
    for die in scan.dice:
        ring = pen.line((die.x, die.y) + _CIRCLE * side * 1.7, die.z + side, _DICE[die.colour])
        labels.append((f"{die.colour} {die.value or '?'}", ring, _DICE[die.colour]))
    for stranger in scan.strangers:
        ring = pen.line(
            (stranger.x, stranger.y) + _CIRCLE * 1.4, board.ground_height(stranger.x, stranger.y), _STRANGER
        )
        labels.append((f"unknown {stranger.code}", ring, _STRANGER))
    pen.label(labels)
    return pen.image


def _draw_piece(pen: "_Pen", piece: Piece, reading: Reading) -> tuple[str, Floats, Colour]:
    stance = reading.stance
    turn = np.radians(stance.facing)
    right, ahead = np.array([np.sin(turn), -np.cos(turn)]), np.array([np.cos(turn), np.sin(turn)])
    shape = (_CIRCLE if piece.is_round else SQUARE) * piece.base
    base = pen.line(stance.point + shape @ [right, ahead], stance.z, _PIECE)
    pen.line(stance.point + np.outer([0.5, 0.8], ahead) * piece.base[1], stance.z, _PIECE)
    if piece.code is not None:
        corners = tag_corners(piece, stance, reading.tab)
        pen.keep_clear(pen.line(corners[:, :2], corners[:, 2], _PIECE))
    return piece.name, base, _PIECE


class _Pen:
    def __init__(self, image: Image, camera: Camera) -> None:
        self.image, self._camera = image, camera
        self._zoom = image.shape[1] / camera.size[0]
        self._taken: list[Floats] = []
        self._weight = max(1, round(max(image.shape) / 1900))
        self._font = max(0.36, max(image.shape) / 4400)

    def outline(self, ring: shapely.LinearRing, z: float, colour: Colour) -> None:
        """In short steps, because the lens bends long lines."""
        self.line(shapely.get_coordinates(shapely.segmentize(ring, 2)), z, colour)

    def line(self, points: ArrayLike, z: ArrayLike, colour: Colour) -> Floats:
        """Draws a closed line through points on the table, and gives its pixels."""
        flat = np.asarray(points, float)
        table = np.column_stack([flat, np.broadcast_to(z, len(flat))])
        pixels: Floats = (self._camera.pixel_from_table(table) + 0.5) * self._zoom - 0.5
        if np.abs(pixels).max() < 1e5:
            sixteenths = np.round(pixels * 16).astype(np.int32)
            cv2.polylines(self.image, [sixteenths], True, colour, self._weight, cv2.LINE_AA, shift=4)
        return pixels

    def keep_clear(self, pixels: Floats) -> Floats:
        """Labels will shun the box round these: left, top, right and bottom."""
        self._taken.append(np.concatenate([pixels.min(0), pixels.max(0)]))
        return self._taken[-1]

    def label(self, labels: list[tuple[str, Floats, Colour]]) -> None:
        """Puts each text on whichever side of its outline hides least."""
        around = [self.keep_clear(outline) for _, outline, _ in labels]
        for (text, _, colour), (left, top, right, bottom) in zip(labels, around, strict=True):
            # OpenCV 4's fonts have only ASCII.
            letters = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
            plain = letters.encode("ascii", "replace").decode()
            (width, height), drop = cv2.getTextSize(plain, cv2.FONT_HERSHEY_SIMPLEX, self._font, self._weight)
            size = np.array([width + 4, height + drop + 2])
            x, y = ((left + right, top + bottom) - size) / 2
            starts = np.array(
                [(x, top - size[1] - 2), (x, bottom + 2), (right + 2, y), (left - size[0] - 2, y)]
            )
            starts = starts.clip(0, np.maximum(self.image.shape[1::-1] - size, 0))
            boxes, others = np.hstack([starts, starts + size])[:, None], np.array(self._taken)
            shared = np.minimum(boxes[..., 2:], others[:, 2:]) - np.maximum(boxes[..., :2], others[:, :2])
            box = boxes[shared.clip(0).prod(-1).sum(1).argmin(), 0]
            self._taken.append(box)
            x0, y0, x1, y1 = box.astype(int).tolist()
            self.image[y0:y1, x0:x1] //= 3
            at = (x0 + 2, y0 + height + 1)
            cv2.putText(
                self.image, plain, at, cv2.FONT_HERSHEY_SIMPLEX, self._font, colour, self._weight, cv2.LINE_AA
            )
