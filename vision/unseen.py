"""Why a tag is not seen, as a cause that a player can cure.

The tag's own picture is slid and turned over the spot, sharp and blurred, whole and in parts. Which of those
fits says what is wrong. Where none fits, the figure's base or a scrap of paper may still show, or the terrain
may be in the way.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import cv2
import numpy as np

from tableumpire.board.ground import STEP, Board, Floats
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.pieces import Piece, Stance
from tableumpire.board.solids import slabs_of
from tableumpire.board.table import ANCHOR_CARD_MM
from tableumpire.board.terrain import SOLID, Terrain
from tableumpire.board.wording import Text, joined, say
from tableumpire.calibration.anchors import SQUARE
from tableumpire.calibration.aruco import tag_cells
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.sampling import Singles, grey, sample
from tableumpire.vision.bases import find_base
from tableumpire.vision.qr.pattern import modules_of
from tableumpire.vision.readings import Image, Reading, Scan
from tableumpire.vision.smudges import Smudges
from tableumpire.vision.spots import CENTRE, points_in, true_sides
from tableumpire.vision.tags import TagFinder, tag_corners

Cause = Literal[
    "seen",
    "copies",
    "other",
    "outside",
    "small",
    "blurred",
    "margin",
    "covered",
    "hidden",
    "faint",
    "nothing",
]

_WORDS: dict[Cause, tuple[str, str]] = {
    "outside": ("That spot is outside the picture.", "Aim the camera so that it sees the whole table."),
    "small": ("The tag has too few pixels to be read.", "Print it larger, or bring the camera nearer."),
    "blurred": (
        "The tag is too blurred to read.",
        "Focus on the table, wipe the lens and steady the camera.",
    ),
    "margin": (
        "The tag's white margin is cut off.",
        "Print it again, and leave all the white round the black square.",
    ),
    "covered": ("The tag is covered, wholly or in part.", "Turn the figure, or move what lies over its tag."),
    "faint": (
        "The tag is there, but not plain enough to trust.",
        "Press it flat, keep glare and hard shadows off it, and check its size against tag_mm.",
    ),
    "nothing": (
        "There is nothing like its tag here.",
        "If the figure is here, uncover its tag. Otherwise drag it to where it stands.",
    ),
}
_BRIEFLY = {"small": "too small", "blurred": "too blurred", "margin": "margin cut", "faint": "not plain"}
# Pixels to a cell. No code is read from fewer.
_LEAST_CELL_PX = 1.2
# The tag is sought this many of its sides from where it should be.
_SLACK = 0.5
# Blurs to try, as shares of a cell. The first is a good lens's.
_BLURS = (0.3, 0.7, 1.1)
# Correlations: with a sharp code, a blurred tag, and half a tag. Bare mats reach about a tenth less.
_WHOLE, _BLURRED, _HALF = 0.8, 0.8, 0.9
# A sharp edge climbs more than this share of a tag's contrast in one cell.
_SHARP = 0.8
# Between the tag's black (0) and its white (1).
_MAT = 0.3
# Places on the table that are examined for one blurred tag.
_MOST_TRIES = 3


class Unseen(NamedTuple):
    cause: Cause
    what: Text
    cure: Text
    box: tuple[int, int, int, int]  # the part of the picture to show: left, top, right, bottom


class Reject(NamedTuple):
    """Something that looked like a tag, and was not read."""

    cause: Cause
    name: str  # the unseen piece whose tag it is most like
    corners: Floats  # (4, 2) inches, on the table's plane

    @property
    def label(self) -> str:
        return (
            "not a tag" if self.cause == "nothing" else f"{self.name}? {_BRIEFLY.get(self.cause, self.cause)}"
        )


def rejects(image: Image, found: Scan, board: Board, pieces: Sequence[Piece]) -> list[Reject]:
    """What came near to being read as one of the pieces that were not found."""
    unseen = {each.name for each in pieces if each.code is not None} - {each.name for each in found.pieces}
    marks = []
    for piece, spot, is_paper in TagFinder(found.camera, board, pieces).near_misses(image, sorted(unseen)):
        centre = np.array([spot[CENTRE].real, spot[CENTRE].imag, 0])
        size = float(true_sides(found.camera, spot[None])[0])
        cause = _cause_at(image, found.camera, _white_of(board, piece), size, centre, 0)
        if cause in ("nothing", "covered"):
            cause = "covered" if is_paper else "nothing"
        marks.append(Reject(cause, piece.name, points_in(spot[None], SQUARE)[0, :, :2]))
    return marks + _blurred(image, found, board, pieces, marks)


def _blurred(
    image: Image, found: Scan, board: Board, pieces: Sequence[Piece], marks: Sequence[Reject]
) -> list[Reject]:
    """The tags that are too blurred even to be near misses."""
    camera, roster, read = found.camera, {each.name: each for each in pieces}, (*found.pieces, *found.copies)
    known = {each.name for each in read} | {each.name for each in marks if each.cause != "nothing"}
    sought = [each for each in pieces if each.code is not None and each.name not in known]
    taken = [tag_corners(roster[each.name], each.stance, each.tab).mean(0) for each in read]
    taken += [np.array([each.x, each.y]) for things in (found.dice, found.strangers) for each in things]
    taken += [each.corners.mean(0) for each in marks]
    cards = [np.array(each) for each in board.table.anchor_centres().values()]
    blurred: list[Reject] = []
    for size in sorted({each.tag_size for each in sought}):
        smudges = Smudges(image, camera, board.table, size)
        smudges.rule_out(cards, 0.7 * ANCHOR_CARD_MM / MM_PER_INCH)
        smudges.rule_out(taken, size)
        fits = []
        for piece in (each for each in sought if each.tag_size == size):
            white = _white_of(board, piece)
            drawn = _on_mat(white, 3, float(np.mean(_BLURS[1:])))
            fits += [(*fit, piece.name, white) for fit in smudges.likest(drawn, 3 * len(white))]
        tries = Counter[str]()
        for _, spot, name, white in sorted(fits, key=lambda fit: -fit[0]):
            corners = points_in(spot[None], SQUARE)[0]
            if tries[name] == _MOST_TRIES or any(
                each.name == name or math.dist(corners.mean(0)[:2], each.corners.mean(0)) < size
                for each in blurred
            ):
                continue
            tries[name] += 1
            if _cause_at(image, camera, white, size, corners.mean(0), 0) == "blurred":
                blurred.append(Reject("blurred", name, corners[:, :2]))
    return blurred


def why_unseen(
    image: Image, camera: Camera, board: Board, pieces: Sequence[Piece], name: str, stance: Stance
) -> Unseen:
    """For the tagged piece of that name, which is believed to stand there, facing any way."""
    piece = next(each for each in pieces if each.name == name)
    box = _box(camera, piece, stance)
    finder = TagFinder(camera, board, pieces)
    found = finder.find(image)
    own = [each for each in (*found.pieces, *found.copies) if each.name == name]
    if own[1:]:
        return Unseen("copies", *two_copies(own), box)
    if own:
        what = say(
            "tag-seen", "The tag of {piece} is in view, at {length}, {length}.", name, *own[0].stance.point
        )
        return Unseen(
            "seen", what, "Keep hands clear of it for a moment.", _box(camera, piece, own[0].stance)
        )

    place = tag_corners(piece, stance).mean(0)
    reach = piece.tag_size * _SLACK
    others = [each.code for each in found.strangers if math.dist((each.x, each.y), place[:2]) < reach]
    if others:
        what = say("tag-other", "The tag here is {text}, not {text}.", str(others[0]), str(piece.code))
        return Unseen("other", what, "Give the figure its own tab, or change its tag in the set-up.", box)
    base = np.array([*stance.point, place[2]])
    cause = _cause_at(image, camera, _white_of(board, piece), piece.tag_size, base, piece.tag_behind)
    if cause != "nothing":
        return Unseen(cause, *_WORDS[cause], box)
    below = complex(*camera.table_from_pixel(camera.pixel_from_table(base))[:2])
    is_there = _base_shows(image, camera, board, piece, stance, found.pieces) or any(
        each.is_paper and abs(abs(each.spot[CENTRE] - below) - piece.tag_behind) < reach
        for each in finder.near_misses(image, [name])
    )
    feature = _in_the_way(camera, board, tag_corners(piece, stance))
    # Woods and ruins are mostly air, so where the figure shows, a neighbour is as likely to blame.
    if feature and (feature.kind in SOLID or not is_there):
        form = "Its tag does not show, and {text} may be hiding it from the camera."
        return Unseen("hidden", say("tag-hidden", form, feature.name), _WORDS["nothing"][1], box)
    cause = "covered" if is_there else "nothing"
    return Unseen(cause, *_WORDS[cause], box)


def two_copies(readings: Sequence[Reading]) -> tuple[Text, Text]:
    """What to say of one piece's tag that was read in several places, and the cure."""
    places = joined(
        (say("tag-at", "at {length}, {length}", *each.stance.point) for each in readings), " and "
    )
    what = say(
        "tag-copies", "The tag of {piece} is on the table more than once: {text}.", readings[0].name, places
    )
    return what, "Take the spare off the table, or give that figure a tag of its own."


def _in_the_way(camera: Camera, board: Board, corners: Floats) -> Terrain | None:
    """The feature that lies between the camera and most of these corners, of which there must be two."""
    rays = camera.position - corners
    # A tab may be bent, or its hill guessed, by as much as the first of these.
    rises = np.arange(STEP, max((each.height for each in board.terrain), default=0), STEP / 2)
    points = corners + rises[:, None, None] * rays / rays[:, 2:]
    flat, z = points[..., :2].reshape(-1, 2), points[..., 2]

    def hidden(feature: Terrain) -> int:
        inside = [(z > slab.bottom) & (z < slab.tops(flat).reshape(z.shape)) for slab in slabs_of(feature)]
        return int(np.count_nonzero(np.any(inside, (0, 1)))) if inside else 0

    most = max(board.terrain, key=hidden, default=None) if len(rises) else None
    return most if most and hidden(most) >= 2 else None


def _base_shows(
    image: Image, camera: Camera, board: Board, piece: Piece, stance: Stance, read: Sequence[Reading]
) -> bool:
    """Whether a base of his size stands there, and is nobody else's."""
    base = find_base(image, camera, board, stance.point, [2 * piece.radius * MM_PER_INCH], piece.height)
    if base is None or math.dist(base[:2], stance.point) > piece.radius:
        return False
    return all(math.dist(base[:2], each.stance.point) > piece.radius for each in read)


def _white_of(board: Board, piece: Piece) -> Singles:
    white = modules_of(piece.qr) > 0 if piece.qr else tag_cells(board.table.dictionary, piece.aruco or 0)
    return white.astype(np.float32)


def _cause_at(
    image: Image, camera: Camera, white: Singles, size: float, base: Floats, behind: float
) -> Cause:
    """Why a tag with those white cells is not read, `behind` inches from `base` in any direction."""
    centre, aside, ahead = camera.pixel_from_table(base + np.array([[0, 0, 0], [size, 0, 0], [0, size, 0]]))
    if (centre < 0).any() or (centre >= camera.size).any():
        return "outside"
    if min(math.dist(centre, aside), math.dist(centre, ahead)) < _LEAST_CELL_PX * len(white):
        return "small"

    fine = 3 if len(white) < 12 else 2
    side = fine * len(white)
    rim = round(side / 6)
    paper = _paper(white, fine)
    drawn = [_on_mat(white, fine, blur)[side:-side, side:-side] for blur in _BLURS]
    views = _views(image, camera, size, base, behind, side, len(paper) + 2 * round(_SLACK * side))
    inner = slice(rim, -rim)

    whole = slice(None)
    likeness, seen = max((_best_fit(views, each, whole, whole) for each in drawn[1:]), key=lambda fit: fit[0])
    # A covered tag is also more like a blurred one than a sharp one, but it keeps some sharp edges.
    steepest = np.hypot(*np.gradient(seen)).max() * fine
    if likeness > _BLURRED and steepest < _SHARP * np.ptp(seen):
        return "blurred"
    likeness, seen = _best_fit(views, drawn[0], inner, inner)
    if likeness > _WHOLE:
        black, lit = (np.median(seen[inner, inner][paper[inner, inner] == level]) for level in (0, 1))
        margin = np.ones(paper.shape, bool)
        margin[inner, inner] = False
        return "margin" if np.median(seen[margin]) < (black + lit) / 2 else "faint"
    halves = slice(None, len(paper) // 2), slice(len(paper) // 2, None)
    parts = [*((half, whole) for half in halves), *((whole, half) for half in halves)]
    return "covered" if max(_best_fit(views, drawn[0], *part)[0] for part in parts) > _HALF else "nothing"


def _paper(white: Singles, fine: int) -> Singles:
    """With `fine` pixels to a cell."""
    return np.pad(white.repeat(fine, 0).repeat(fine, 1), round(fine * len(white) / 6), constant_values=1)


def _on_mat(white: Singles, fine: int, blur: float) -> Singles:
    """With a tag's width of mat all round, which blur brings into view."""
    on_mat = np.pad(_paper(white, fine), fine * len(white), constant_values=_MAT)
    return np.asarray(cv2.GaussianBlur(on_mat, (0, 0), blur * fine), np.float32)


def _views(
    image: Image, camera: Camera, size: float, base: Floats, behind: float, side: int, count: int
) -> Singles:
    """(turns, count, count): the spot from above, upright for each way that the piece may face."""
    steps = (np.arange(count) - (count - 1) / 2) * size / side
    # So many turns that a corner is never out by more than about a sample.
    ahead = np.exp(2j * np.pi * np.arange(3 * side) / (3 * side))[:, None, None]
    flat = complex(*base[:2]) - ahead * (behind + steps[:, None] + 1j * steps)
    points = np.stack([flat.real, flat.imag, np.full(flat.shape, base[2])], -1)
    return grey(sample(image, camera.pixel_from_table(points))).reshape(flat.shape).astype(np.float32)


def _best_fit(views: Singles, drawn: Singles, rows: slice, columns: slice) -> tuple[float, Singles]:
    """The best correlation with that part of a drawn tag, and what then lies under the whole of it."""
    count, room = views.shape[1], views.shape[1] - len(drawn) + 1
    top, left = rows.indices(len(drawn))[0], columns.indices(len(drawn))[0]
    scores = cv2.matchTemplate(views.reshape(-1, count), drawn[rows, columns], cv2.TM_CCOEFF_NORMED)
    starts = count * np.arange(len(views))[:, None] + top + np.arange(room)
    scores = scores[starts, left : left + room]
    turn, row, column = np.unravel_index(scores.argmax(), scores.shape)
    return float(scores.max()), views[turn, row : row + len(drawn), column : column + len(drawn)]


def _box(camera: Camera, piece: Piece, stance: Stance) -> tuple[int, int, int, int]:
    reach = piece.tag_behind + 1.5 * piece.tag_size
    middle = np.array([*stance.point, stance.z + piece.tag_lift])
    pixels = camera.pixel_from_table(middle + reach * np.array([(x, y, 0) for x in (-1, 1) for y in (-1, 1)]))
    left, top = np.clip(pixels.min(0), 0, np.subtract(camera.size, 16)).astype(int).tolist()
    right, bottom = np.clip(pixels.max(0), (left + 16, top + 16), camera.size).astype(int).tolist()
    return left, top, right, bottom
