"""The view from a figure's eyes as a picture: the terrain, and the target with what shows of him."""

import io

import numpy as np
from PIL import Image, ImageDraw

from tableumpire.board.arrays import Bools, Floats
from tableumpire.board.eye_view import EyeView, eye_view
from tableumpire.board.pairs import Pairs

# Odd, so that one column is the target's middle.
_COLUMNS, _ROWS = 601, 340
_SKY, _TABLE, _FIGURE = (196, 216, 230), (136, 146, 112), (96, 104, 140)
_SEEN, _HIDDEN = (40, 220, 110), (235, 70, 60)
_STONE = (176, 176, 168)
_COLOURS = {
    "building": (201, 159, 134), "hill": (190, 176, 118), "hedge": (88, 132, 76), "woods": (70, 116, 70),
    "smoke": (222, 226, 228), "floor": (170, 138, 92),
}  # fmt: skip
_SUN = np.array([-0.5, -0.3, 0.81])


def eye_picture(pairs: Pairs, observer: int, target: int) -> bytes:
    """A PNG."""
    view = eye_view(pairs, observer, target, _COLUMNS, _ROWS)
    terrain = [_COLOURS.get(feature.kind, _STONE) for feature in pairs.board.terrain]
    colours = np.array([*terrain, *[_FIGURE] * len(pairs.bystanders), _TABLE], float)
    picture = colours[view.thing] * _light(view.points)[..., None]
    picture[np.isnan(view.points[..., 0])] = _SKY
    picture[view.behind] += (_SKY - picture[view.behind]) * 0.55
    picture[_edges(view.thing * 2 + view.behind)] *= 0.7
    _mark(picture, view, pairs.standings[target].piece.is_round)
    file = io.BytesIO()
    Image.fromarray(picture.clip(0, 255).astype(np.uint8)).save(file, "PNG", compress_level=1)
    return file.getvalue()


def _light(points: Floats) -> Floats:
    down, right = np.gradient(points, axis=(0, 1))
    normals = np.cross(down, right)
    facing = normals @ _SUN / np.maximum(np.linalg.norm(normals, axis=-1), 1e-12)
    return np.asarray(0.76 + 0.28 * np.nan_to_num(facing))


def _edges(labels: np.ndarray) -> Bools:
    down, right = (np.diff(labels, axis=axis, prepend=labels.take([0], axis)) != 0 for axis in (0, 1))
    return np.asarray(down | right)


def _mark(picture: Floats, view: EyeView, is_a_man: bool) -> None:
    """The whole box is what is judged. The pawn in it only shows which way up he is."""
    rows, columns = np.nonzero(view.target)
    if not len(rows):
        return
    pawn = Image.new("1", (_COLUMNS, _ROWS))
    if is_a_man:
        left, top, wide, high = columns.min(), rows.min(), np.ptp(columns), np.ptp(rows)
        for box in ((0.36, 0.03, 0.64, 0.25), (0.24, 0.25, 0.76, 0.95), (0.04, 0.88, 0.96, 1)):
            ImageDraw.Draw(pawn).ellipse((np.multiply(box, (wide, high) * 2) + (left, top) * 2).tolist(), 1)
    stripes = np.add.outer(np.arange(_ROWS), np.arange(_COLUMNS)) % 10 < 3
    picture[view.seen] = _SEEN
    picture[view.target & ~view.seen & stripes] = _HIDDEN
    picture[view.target & np.array(pawn)] *= 0.55
    picture[_edges(view.target)] = 255
