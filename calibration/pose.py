"""Where the camera is: from the anchor cards, or from four tapped corners."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from board.errors import BadInput
from board.fields import Point
from board.ground import Floats
from board.table import Table
from calibration.anchors import ANCHOR_IDS, SQUARE, look_near, looks, sharpened
from calibration.aruco import Tag
from calibration.camera import UNKNOWNS, Camera, radius_95
from calibration.lens import Lens, Size
from calibration.pose_fit import (
    LAID_BY_HAND,
    Expected,
    Fit,
    camera_prior,
    card_corners,
    expected,
    fit_cards,
    rough_camera,
)
from calibration.sampling import Pixels

# A card further than this from its place was put there by mistake, and says nothing of the table.
_MISPLACED_INCHES = 1.5
# "Fit to page" shrinks by up to 10%. Beyond these it is likelier that the table's size is wrong.
_PRINT_SCALES = (0.85, 1.1)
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
    raise BadInput(_why_not(sorted({tag.code for tag in seen}), table, lens))


def refit_camera(image: Pixels, table: Table, before: Pose) -> Pose | None:
    """The camera after a knock, or None while too few cards show.

    The cards are taken to lie where `before` found them, so the table's frame stays as it was even when
    some are now covered. The image is already flipped if `before` is mirrored.
    """
    known = {card.code: card for card in before.cards if card.used}
    lens, size = before.camera.lens, before.camera.size
    tags = [tag for tag in next(looks(image, table.dictionary)) if tag.code in known]
    tags = _in_their_places(tags, table)
    for _ in range(3):
        tags = sharpened(image, lens, table.dictionary, tags)
    # Two cards are enough here, as their turns are known.
    if len(tags) < 2:
        return None
    lying = np.array([(*known[tag.code].offset, math.radians(known[tag.code].turn)) for tag in tags])
    centres, corners_px = _centres(tags, table), np.array([tag.corners_px for tag in tags])
    prior = Expected(lens, expected(size, lens, None).spread / 100, None)
    points = card_corners(centres, lying, before.camera.print_scale)
    camera = rough_camera(points.reshape(-1, 3), corners_px.reshape(-1, 2), size, prior)
    start = Fit(replace(camera, print_scale=before.camera.print_scale), lying, 1.0)
    fit = fit_cards(start, centres, corners_px, prior, lying, LAID_BY_HAND / 15)
    if not _plausible(fit, corners_px):
        return None
    # Errors of the first fit are carried over with the frame.
    camera = replace(fit.camera, covariance=before.camera.covariance)
    known |= {card.code: card for card in _cards(tags, fit.askew)}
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
            "Tap the near left, near right, far right and far left, as the players sit."
        )
    prior, points = expected(size, lens, camera_height), _table_corners(table)
    camera, tap_px = rough_camera(points, pixels, size, prior), _TAP * max(size)
    for _ in range(20):
        predicted, _, by_camera = camera.slopes(points)
        slopes, misses = by_camera.reshape(8, UNKNOWNS) / tap_px, (pixels - predicted).ravel() / tap_px
        away, firmness = camera_prior(camera, prior)
        covariance = np.linalg.inv(slopes.T @ slopes + np.diag(firmness + 1e-9)).astype(float)
        step = covariance @ (slopes.T @ misses - firmness * away)
        camera = replace(camera.nudged(step / max(1.0, abs(step[6]) / 0.15)), covariance=covariance)
    if not (np.abs(misses).max() < 5 and camera.position[2] > 0):
        raise BadInput(
            f"Those corners do not fit a {table.width:g} by {table.depth:g} inch table. "
            "Check its size, and tap again, starting at the near left."
        )
    return Pose(camera, (), False, _worst_error(camera, table))


def _pose_from(image: Pixels, table: Table, prior: Expected, seen: list[Tag]) -> Pose | None:
    tags = sharpened(image, prior.lens, table.dictionary, _in_their_places(seen, table))
    if not _spread_out([tag.code for tag in tags], table):
        return None
    size = (image.shape[1], image.shape[0])
    centres, corners_px = _centres(tags, table), np.array([tag.corners_px for tag in tags])
    askew = np.outer(_quarter_turns(tags, table), [0, 0, np.pi / 2])
    camera = rough_camera(card_corners(centres, askew).reshape(-1, 3), corners_px.reshape(-1, 2), size, prior)
    if camera.position[2] <= 0:
        return None
    fit = fit_cards(Fit(camera, askew, 1.0), centres, corners_px, prior, askew)
    if not _plausible(fit, corners_px):
        return None

    # Now that the lens is known better, look again, and more closely where cards are missing.
    for code in sorted(set(ANCHOR_IDS) - {tag.code for tag in tags}):
        place = card_corners(np.array([table.anchor_centres()[code]]), np.zeros((1, 3)))[0]
        tags += look_near(image, table.dictionary, code, fit.camera.pixel_from_table(place))
    for _ in range(1 if len(tags) == len(centres) else 2):
        tags = sharpened(image, fit.camera.lens, table.dictionary, tags)
    gaps = np.hypot(*_lying(tags, fit.camera, table).T[:2])
    tags = [tag for tag, gap in zip(tags, gaps, strict=True) if gap < _MISPLACED_INCHES]
    if not _spread_out([tag.code for tag in tags], table):
        return None
    askew = _lying(tags, fit.camera, table)
    square_on = np.outer(np.round(askew[:, 2] / (np.pi / 2)), [0, 0, np.pi / 2])
    corners_px = np.array([tag.corners_px for tag in tags])
    fit = fit_cards(replace(fit, askew=askew), _centres(tags, table), corners_px, prior, square_on)
    if not _plausible(fit, corners_px):
        return None
    strays = list({tag.code: tag for tag in seen if tag.code not in {each.code for each in tags}}.values())
    unused = [replace(card, used=False) for card in _cards(strays, _lying(strays, fit.camera, table))]
    cards = sorted(_cards(tags, fit.askew) + unused, key=lambda card: card.code)
    return Pose(fit.camera, tuple(cards), False, _worst_error(fit.camera, table))


def _table_from_pixel(tags: list[Tag], table: Table) -> Floats | None:
    """The homography that most of the cards' corners agree on."""
    places = card_corners(_centres(tags, table), np.zeros((len(tags), 3)))[..., :2].reshape(-1, 2)
    pixels = np.concatenate([tag.corners_px for tag in tags])
    # Generous, because the lens's distortion is not yet allowed for.
    tolerance = max(0.6, 0.015 * max(table.width, table.depth))
    homography, _ = cv2.findHomography(pixels, places, cv2.RANSAC, tolerance, confidence=0.9999)
    return None if homography is None else np.asarray(homography, float)


def _roughly_on_table(tags: list[Tag], table: Table) -> Floats:
    """(n, 4, 2) inches; infinite when the cards agree on nothing."""
    homography = _table_from_pixel(tags, table)
    pixels = np.array([tag.corners_px for tag in tags])
    return (
        np.full(pixels.shape, 1e9)
        if homography is None
        else np.asarray(cv2.perspectiveTransform(pixels, homography), float)
    )


def _in_their_places(tags: list[Tag], table: Table) -> list[Tag]:
    """Without spare cards lying about, swapped ones and ghosts."""
    if not tags:
        return []
    gaps = np.linalg.norm(_roughly_on_table(tags, table).mean(1) - _centres(tags, table), axis=1)
    nearest = {tags[n].code: tags[n] for n in np.argsort(-gaps) if gaps[n] < _MISPLACED_INCHES}
    return [nearest[code] for code in sorted(nearest)]


def _quarter_turns(tags: list[Tag], table: Table) -> Floats:
    """A card laid sideways or upside down is in the right place all the same."""
    return np.round(_turns(_roughly_on_table(tags, table)) / (np.pi / 2))


def _turns(corners: Floats) -> Floats:
    return np.asarray(np.angle((corners @ [1, 1j]) @ (SQUARE @ [1, -1j])))


def _lying(tags: list[Tag], camera: Camera, table: Table) -> Floats:
    """(n, 3): each card's offset and turn as this camera sees it."""
    corners = camera.table_from_pixel(np.reshape([tag.corners_px for tag in tags], (-1, 4, 2)))[..., :2]
    return np.column_stack([corners.mean(1) - _centres(tags, table), _turns(corners)])


def _cards(tags: list[Tag], askew: Floats) -> list[Card]:
    return [
        Card(tag.code, tag.corners_px, (x, y), math.degrees(turn))
        for tag, (x, y, turn) in zip(tags, askew.tolist(), strict=True)
    ]


def _centres(tags: list[Tag], table: Table) -> Floats:
    places = table.anchor_centres()
    return np.reshape([places[tag.code] for tag in tags], (-1, 2))


def _spread_out(codes: list[int], table: Table) -> bool:
    """Three or more, and not all in a line."""
    places = np.array([table.anchor_centres()[code] for code in codes])
    return len(codes) >= 3 and int(np.linalg.matrix_rank(places - places[0], 1e-3)) == 2


def _plausible(fit: Fit, corners_px: Floats) -> bool:
    side_px = np.linalg.norm(corners_px - np.roll(corners_px, 1, 1), axis=-1).mean()
    return bool(
        fit.camera.position[2] > 0
        and _PRINT_SCALES[0] < fit.camera.print_scale < _PRINT_SCALES[1]
        and fit.corner_px < _WORST_CORNER * side_px
    )


def _table_corners(table: Table) -> Floats:
    return np.array(
        [(0, 0, 0), (table.width, 0, 0), (table.width, table.depth, 0), (0, table.depth, 0)], float
    )


def _worst_error(camera: Camera, table: Table) -> float:
    return float(radius_95(camera.doubt(_table_corners(table))).max())


def _why_not(codes: list[int], table: Table, lens: Lens | None) -> str:
    listed = ", ".join(map(str, codes))
    if not codes:
        return (
            "No anchor cards are in view. Lay the cards from `tableumpire print` in the table's corners, "
            f"point the camera at the whole table, and check that they are {table.dictionary} cards."
        )
    if not _spread_out(codes, table):
        seen = f"card {listed} is" if len(codes) == 1 else f"cards {listed} are"
        return (
            f"Only anchor {seen} in view, and three are needed that are not in a line. "
            "Uncover another, or move the camera."
        )
    return (
        f"Anchor cards {listed} are in view, but do not fit a {table.width:g} by {table.depth:g} inch table. "
        "Check the table's size, that the cards were printed at full size, and that 0 to 3 go anticlockwise "
        f"from the near left corner{', and that the lens file is for this camera' if lens else ''}."
    )
