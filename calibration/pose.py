"""Where the camera is: from the anchor cards, or from four tapped corners."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import MM_PER_INCH, Point
from tableumpire.board.table import Table
from tableumpire.calibration.anchors import look_near, looks, sharpened
from tableumpire.calibration.aruco import Tag
from tableumpire.calibration.camera import UNKNOWNS, Camera, radius_95
from tableumpire.calibration.card_layout import (
    MISPLACED_INCHES,
    are_enough,
    askew_of,
    card_corners,
    centres_of,
    corners_of,
    in_their_places,
    square_on,
)
from tableumpire.calibration.lens import Lens, Size
from tableumpire.calibration.pose_fit import (
    Cards,
    Expected,
    Fit,
    camera_prior,
    expected,
    fit_cards,
    newton_step,
    rough_camera,
)
from tableumpire.calibration.sampling import Pixels

# Standard deviations of x, y and turn: of a card laid by a careful hand, and of one that is measured twice.
_LAID_BY_HAND = np.array([0.6 / MM_PER_INCH, 0.6 / MM_PER_INCH, np.radians(1.0)])
_LEFT_ALONE = _LAID_BY_HAND / 15
# When most cards are further out than this, it is the table's shape that is wrong.
_WORST_LAYOUT_INCHES = 0.4
# "Fit to page" shrinks by up to 10%. Beyond these it is likelier that the table's size is wrong.
_PRINT_SCALES = (0.85, 1.1)
# In the picture's long sides: from a view 127° wide to one of 11°.
_FOCAL_LENGTHS = (0.25, 5.0)
# Corners that miss by this share of a card's side cannot be explained by any camera.
_WORST_CORNER = 0.02
# A fingertip on a tablet, as a share of the picture's long side.
_TAP = 0.002


@dataclass(frozen=True)
class Card:
    """An anchor card that was seen, and how far from its proper place it lies."""

    code: int
    corners_px: Floats
    offset: Point
    turn: float  # degrees anticlockwise
    used: bool = True

    @property
    def misfit(self) -> float:
        return math.hypot(*self.offset)


@dataclass(frozen=True)
class Pose:
    """When `mirrored`, the camera and all pixels are those of the picture flipped left to right."""

    camera: Camera
    cards: tuple[Card, ...]
    mirrored: bool
    error: float  # inches, 95 times in 100, at the table's worst corner


def find_camera(
    image: Pixels, table: Table, lens: Lens | None = None, camera_height: float | None = None
) -> Pose:
    """Needs three cards that are not in a line. With no lens, one is estimated from the cards."""
    prior = expected((image.shape[1], image.shape[0]), lens, camera_height)
    seen: list[Tag] = []
    flipped = None
    for tags in looks(image, table.dictionary):
        if pose := _pose_from(image, table, prior, tags):
            return pose
        if flipped is None:
            flipped = np.asarray(cv2.flip(image, 1), np.uint8)
            mirror_looks = looks(flipped, table.dictionary)
        mirror_tags = next(mirror_looks)
        if pose := _pose_from(flipped, table, prior, mirror_tags):
            return replace(pose, mirrored=True)
        seen = max(seen, tags, mirror_tags, key=lambda each: len({tag.code for tag in each}))
    raise BadInput(_why_not(sorted({tag.code for tag in seen}), table, prior.height, lens))


def refit_camera(image: Pixels, table: Table, before: Pose) -> Pose | None:
    """The camera after a knock, or None while too few cards show.

    The cards are taken to lie where `before` found them, so the table's frame stays as it was even when
    some are now covered. The image is already flipped if `before` is mirrored.
    """
    known = {card.code: card for card in before.cards if card.used}
    lens, size, scale = before.camera.lens, before.camera.size, before.camera.print_scale
    seen = [tag for tag in next(looks(image, table.dictionary)) if tag.code in known]
    tags = [tag for tag, _ in in_their_places(seen, table).values()]
    for _ in range(2):
        tags = sharpened(image, lens, table.dictionary, tags)
    # Two cards are enough here, as their turns are known.
    if len(tags) < 2:
        return None
    lying = np.array([(*known[tag.code].offset, math.radians(known[tag.code].turn)) for tag in tags])
    cards = Cards(centres_of(tags, table), corners_of(tags), lying, _LEFT_ALONE)
    prior = Expected(lens, expected(size, lens, None).spread / 100, None)
    camera = rough_camera(card_corners(cards.centres, lying, scale), cards.corners_px, size, prior)
    fit = fit_cards(Fit(replace(camera, print_scale=scale), lying), cards, prior)
    if not _plausible(fit, cards):
        return None
    known |= {card.code: card for card in _cards(tags, fit.askew)}
    camera = fit.camera.as_unsure_as(before.camera, _table_corners(table))
    return replace(before, camera=camera, cards=tuple(known.values()))


def camera_from_corners(
    corners_px: ArrayLike,
    size: Size,
    table: Table,
    lens: Lens | None = None,
    camera_height: float | None = None,
) -> Pose:
    """For a table with no cards. The corners are the near left, near right, far right and far left."""
    pixels = np.asarray(corners_px, float)
    if pixels.shape != (4, 2) or not np.isfinite(pixels).all():
        raise BadInput("Four corners are needed. Tap the near left, near right, far right and far left.")
    sides = (np.roll(pixels, -1, 0) - pixels) @ [1, 1j]
    # The picture's y runs down, so going anticlockwise round the table turns the negative way.
    if ((np.roll(sides, -1) * sides.conj()).imag > -((max(size) / 50) ** 2)).any():
        raise BadInput(
            "Those corners do not go round the table in order. "
            "Tap the near left, near right, far right and far left, in a picture that is not mirrored."
        )
    prior, points = expected(size, lens, camera_height), _table_corners(table)
    camera, tap_px = rough_camera(points, pixels, size, prior), _TAP * max(size)
    for _ in range(20):
        predicted, _, by_camera = camera.slopes(points)
        slopes, misses = by_camera.reshape(8, UNKNOWNS) / tap_px, (pixels - predicted).ravel() / tap_px
        step, covariance = newton_step(slopes, misses, *camera_prior(camera, prior))
        camera = replace(camera.nudged(step), covariance=covariance)
    if not (np.abs(misses).max() < 5 and camera.position[2] > 0):
        raise BadInput(
            f"Those corners do not fit a {table.width:g} by {table.depth:g} inch table. "
            "Check its size, and tap again, starting at the near left."
        )
    return Pose(camera, (), False, _worst_error(camera, table))


def _pose_from(image: Pixels, table: Table, prior: Expected, seen: list[Tag]) -> Pose | None:
    placed = in_their_places(seen, table)
    tags = sharpened(image, prior.lens, table.dictionary, [tag for tag, _ in placed.values()])
    if not are_enough([tag.code for tag in tags], table):
        return None
    cards = _laid_by_hand(tags, np.array([placed[tag.code][1] for tag in tags]), table)
    size = (image.shape[1], image.shape[0])
    camera = rough_camera(card_corners(cards.centres, cards.meant), cards.corners_px, size, prior)
    if camera.position[2] <= 0 or not _plausible(
        fit := fit_cards(Fit(camera, cards.meant), cards, prior), cards
    ):
        return None

    tags = _second_look(image, table, fit.camera, tags)
    if not are_enough([tag.code for tag in tags], table):
        return None
    askew = _lying(tags, fit.camera, table)
    cards = _laid_by_hand(tags, askew, table)
    if not _plausible(fit := fit_cards(replace(fit, askew=askew), cards, prior), cards):
        return None
    used = {tag.code for tag in tags}
    strays = list({tag.code: tag for tag in seen if tag.code not in used}.values())
    unused = [replace(card, used=False) for card in _cards(strays, _lying(strays, fit.camera, table))]
    every = sorted(_cards(tags, fit.askew) + unused, key=lambda card: card.code)
    return Pose(fit.camera, tuple(every), False, _worst_error(fit.camera, table))


def _second_look(image: Pixels, table: Table, camera: Camera, tags: list[Tag]) -> list[Tag]:
    """With the lens better known, and at full size where a card is missing."""
    more = []
    for code, centre in table.anchor_centres().items():
        if all(tag.code != code for tag in tags):
            corners_px = camera.pixel_from_table(card_corners(np.array([centre]))[0])
            more += look_near(image, table.dictionary, code, corners_px)
    more = sharpened(image, camera.lens, table.dictionary, more)
    tags = sharpened(image, camera.lens, table.dictionary, tags + more)
    gaps = np.hypot(*_lying(tags, camera, table).T[:2])
    return [tag for tag, gap in zip(tags, gaps, strict=True) if gap < MISPLACED_INCHES]


def _laid_by_hand(tags: list[Tag], askew: Floats, table: Table) -> Cards:
    return Cards(centres_of(tags, table), corners_of(tags), square_on(askew), _LAID_BY_HAND)


def _lying(tags: list[Tag], camera: Camera, table: Table) -> Floats:
    """(n, 3): each card's offset and turn as this camera sees it."""
    return askew_of(camera.table_from_pixel(corners_of(tags)), centres_of(tags, table))


def _cards(tags: list[Tag], askew: Floats) -> list[Card]:
    return [
        Card(tag.code, tag.corners_px, (x, y), math.degrees(turn))
        for tag, (x, y, turn) in zip(tags, askew.tolist(), strict=True)
    ]


def _plausible(fit: Fit, cards: Cards) -> bool:
    side_px = np.linalg.norm(cards.corners_px - np.roll(cards.corners_px, 1, 1), axis=-1).mean()
    return bool(
        fit.camera.position[2] > 0
        and _PRINT_SCALES[0] < fit.camera.print_scale < _PRINT_SCALES[1]
        and _FOCAL_LENGTHS[0] < fit.camera.lens.matrix[0, 0] / max(fit.camera.size) < _FOCAL_LENGTHS[1]
        and fit.corner_px < _WORST_CORNER * side_px
        and np.median(np.hypot(*fit.askew.T[:2])) < _WORST_LAYOUT_INCHES
    )


def _table_corners(table: Table) -> Floats:
    return np.array(
        [(0, 0, 0), (table.width, 0, 0), (table.width, table.depth, 0), (0, table.depth, 0)], float
    )


def _worst_error(camera: Camera, table: Table) -> float:
    return float(radius_95(camera.doubt(_table_corners(table))).max())


def _why_not(codes: list[int], table: Table, height: float | None, lens: Lens | None) -> str:
    listed = ", ".join(map(str, codes))
    if not codes:
        return (
            "No anchor cards are in view. Lay the cards from `tableumpire print` in the table's corners, "
            f"point the camera at the whole table, and check that they are {table.dictionary} cards."
        )
    if not are_enough(codes, table):
        seen = f"card {listed} is" if len(codes) == 1 else f"cards {listed} are"
        return (
            f"Only anchor {seen} in view, and three are needed that are not in a line. "
            "Uncover another, or move the camera."
        )
    camera = " Is the lens file for this camera?" if lens else ""
    camera += f" Is the camera {height:g} inches above the table?" if height else ""
    return (
        f"Anchor cards {listed} are in view, but do not fit a {table.width:g} by {table.depth:g} inch table. "
        "Check the table's size, that the cards were printed at full size, and that 0 to 3 go anticlockwise "
        f"from the near left corner.{camera}"
    )
