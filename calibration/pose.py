"""Where the camera is: from the anchor cards, or from four tapped corners."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import Point
from tableumpire.board.table import Table
from tableumpire.board.wording import Text, joined, say
from tableumpire.calibration.anchors import looks, sharpened
from tableumpire.calibration.aruco import Tag
from tableumpire.calibration.camera import UNKNOWNS, Camera, radius_95
from tableumpire.calibration.card_layout import (
    are_enough,
    card_corners,
    centres_of,
    corners_of,
    in_their_places,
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
from tableumpire.calibration.pose_search import LEFT_ALONE, best_account, is_plausible, lying_of, zoom_since
from tableumpire.calibration.rivals import NOTHING_AMISS, Mismatch
from tableumpire.calibration.sampling import Pixels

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
    mismatch: Mismatch = NOTHING_AMISS
    prior: Expected | None = None  # under which it was fitted to the cards

    @property
    def notices(self) -> tuple[Text, ...]:
        """What the player should hear, though the pose is sound."""
        return (joined([self.mismatch.what, self.mismatch.cure]),) if self.mismatch.what else ()


def find_camera(
    image: Pixels, table: Table, lens: Lens | None = None, camera_height: float | None = None
) -> Pose:
    """Needs three cards that are not in a line. With no lens, one is estimated from the cards."""
    lens = lens and lens.fitted((image.shape[1], image.shape[0]))
    seen: list[Tag] = []
    flipped = None
    for tags in looks(image, table.dictionary):
        if pose := _pose_from(image, table, tags, lens, camera_height):
            return pose
        if flipped is None:
            flipped = np.asarray(cv2.flip(image, 1), np.uint8)
            mirror_looks = looks(flipped, table.dictionary)
        mirror_tags = next(mirror_looks)
        if pose := _pose_from(flipped, table, mirror_tags, lens, camera_height):
            return replace(pose, mirrored=True)
        seen = max(seen, tags, mirror_tags, key=lambda each: len({tag.code for tag in each}))
    raise BadInput(_why_not(sorted({tag.code for tag in seen}), table, camera_height, lens))


def refit_camera(image: Pixels, table: Table, before: Pose) -> Pose | None:
    """The camera after a knock, or None while too few cards show.

    The cards are taken to lie where `before` found them, so the table's frame stays as it was even when
    some are now covered. The image is already flipped if `before` is mirrored.
    """
    known = {card.code: card for card in before.cards if card.used}
    lens, size, scale = before.camera.lens, before.camera.size, before.camera.print_scale
    seen = [tag for tag in next(looks(image, table.dictionary)) if tag.code in known]
    tags = [tag for tag, _ in in_their_places(seen, table, lens).values()]
    for _ in range(2):
        tags = sharpened(image, lens, table.dictionary, tags)
    # Two cards are enough here, as their turns are known.
    if len(tags) < 2:
        return None
    lying = np.array([(*known[tag.code].offset, math.radians(known[tag.code].turn)) for tag in tags])
    cards = Cards(centres_of(tags, table), corners_of(tags), lying, LEFT_ALONE)
    prior = Expected(lens, expected(size, lens, None).spread / 100, None)
    camera = rough_camera(card_corners(cards.centres, lying, scale), cards.corners_px, size, prior)
    fit = fit_cards(Fit(replace(camera, print_scale=scale), lying), cards, prior)
    zoom = zoom_since(before.camera, fit, cards, prior)
    fit, mismatch = zoom or (fit, before.mismatch)
    if not is_plausible(fit, cards):
        return None
    known |= {card.code: card for card in _cards(tags, fit.askew)}
    camera = fit.camera.as_unsure_as(before.camera, _table_corners(table))
    if zoom:
        camera = replace(camera, covariance=camera.covariance + fit.camera.covariance)
    error = _worst_error(camera, table)
    return replace(before, camera=camera, cards=tuple(known.values()), error=error, mismatch=mismatch)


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
            say(
                "corners-misfit",
                "Those corners do not fit a table of {length} by {length}. Check its size, and tap again, "
                "starting at the near left.",
                table.width,
                table.depth,
            )
        )
    return Pose(camera, (), False, _worst_error(camera, table))


def _pose_from(
    image: Pixels, table: Table, seen: list[Tag], lens: Lens | None, height: float | None
) -> Pose | None:
    if not are_enough([tag.code for tag in seen], table):
        return None
    best, mismatch = best_account(image, table, seen, lens, height)
    if not best:
        return None
    camera, used = best.fit.cautious_camera, {tag.code for tag in best.tags}
    strays = list({tag.code: tag for tag in seen if tag.code not in used}.values())
    unused = [replace(card, used=False) for card in _cards(strays, lying_of(strays, camera, table))]
    every = sorted(_cards(best.tags, best.fit.askew) + unused, key=lambda card: card.code)
    return Pose(camera, tuple(every), False, _worst_error(camera, table), mismatch, best.prior)


def _cards(tags: list[Tag], askew: Floats) -> list[Card]:
    return [
        Card(tag.code, tag.corners_px, (x, y), math.degrees(turn))
        for tag, (x, y, turn) in zip(tags, askew.tolist(), strict=True)
    ]


def _table_corners(table: Table) -> Floats:
    return np.array(
        [(0, 0, 0), (table.width, 0, 0), (table.width, table.depth, 0), (0, table.depth, 0)], float
    )


def _worst_error(camera: Camera, table: Table) -> float:
    return float(radius_95(camera.doubt(_table_corners(table))).max())


def _why_not(codes: list[int], table: Table, height: float | None, lens: Lens | None) -> Text:
    listed = ", ".join(map(str, codes))
    if not codes:
        return (
            "No anchor cards are in view. Lay the printed kit's cards in the table's corners, "
            f"point the camera at the whole table, and check that they are {table.dictionary} cards."
        )
    if not are_enough(codes, table):
        seen = f"card {listed} is" if len(codes) == 1 else f"cards {listed} are"
        return (
            f"Only anchor {seen} in view, and three are needed that are not in a line. "
            "Uncover another, or move the camera."
        )
    misfit = say(
        "cards-misfit",
        "Anchor cards {text} are in view, but do not fit a table of {length} by {length}. Check the table's "
        "size, that the cards were printed at full size, and that 0 to 3 go anticlockwise from the near left "
        "corner.",
        listed,
        table.width,
        table.depth,
    )
    if lens:
        return joined([misfit, "Is the lens file for this camera?"])
    return joined(
        [misfit, say("is-camera-at", "Is the camera {length} above the table?", height) if height else ""]
    )
