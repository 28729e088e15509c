"""Which of the cards in view lie where they should, judged before the camera is known."""

from collections.abc import Collection

import cv2
import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.table import ANCHOR_TAG_MM, Table
from tableumpire.calibration.anchors import SQUARE
from tableumpire.calibration.aruco import Tag
from tableumpire.calibration.camera import ray_from_pixel
from tableumpire.calibration.lens import Lens

# A card further than this from its place was put there by mistake, and says nothing of the table.
MISPLACED_INCHES = 1.5


def centres_of(tags: list[Tag], table: Table) -> Floats:
    """(n, 2) inches: their proper places."""
    places = table.anchor_centres()
    return np.reshape([places[tag.code] for tag in tags], (-1, 2))


def corners_of(tags: list[Tag]) -> Floats:
    return np.reshape([tag.corners_px for tag in tags], (-1, 4, 2))


def card_corners(centres: Floats, askew: Floats | None = None, print_scale: float = 1.0) -> Floats:
    """(n, 4, 3) inches. `askew` is (n, 3): each card's x, y and turn in radians from its place."""
    askew = np.zeros((len(centres), 3)) if askew is None else askew
    turned = (SQUARE @ [1, 1j]) * np.exp(1j * askew[:, 2:]) * ANCHOR_TAG_MM / MM_PER_INCH * print_scale
    flat = turned + ((centres + askew[:, :2]) @ [1, 1j])[:, None]
    return np.stack([flat.real, flat.imag, np.zeros(flat.shape)], -1)


def askew_of(corners: Floats, centres: Floats) -> Floats:
    """The inverse of `card_corners`."""
    flat = corners[..., :2]
    return np.column_stack([flat.mean(1) - centres, np.angle(flat @ [1, 1j] @ (SQUARE @ [1, -1j]))])


def square_on(askew: Floats) -> Floats:
    """How each card was meant to lie. One laid sideways or upside down is in the right place all the same."""
    return np.outer(np.round(askew[:, 2] / (np.pi / 2)), [0, 0, np.pi / 2])


def in_their_places(tags: list[Tag], table: Table, lens: Lens) -> dict[int, tuple[Tag, Floats]]:
    """By id, with roughly how askew each is. Spare cards, swapped ones and ghosts are left out."""
    if not tags:
        return {}
    centres, rays = centres_of(tags, table), ray_from_pixel(lens, corners_of(tags))
    # Generous, because the lens may be a guess.
    tolerance = max(0.6, 0.015 * max(table.width, table.depth))
    places = card_corners(centres)[..., :2].reshape(-1, 2)
    table_from_ray, _ = cv2.findHomography(
        rays.reshape(-1, 2), places, cv2.RANSAC, tolerance, confidence=0.9999
    )
    if table_from_ray is None:
        return {}
    askew = askew_of(np.asarray(cv2.perspectiveTransform(rays, table_from_ray), float), centres)
    gaps = np.hypot(askew[:, 0], askew[:, 1])
    return {tags[n].code: (tags[n], askew[n]) for n in np.argsort(-gaps) if gaps[n] < MISPLACED_INCHES}


def are_enough(codes: Collection[int], table: Table) -> bool:
    """Three or more, and not all in a line."""
    places = np.array([place for code, place in table.anchor_centres().items() if code in codes])
    return len(places) >= 3 and int(np.linalg.matrix_rank(places - places[0], 1e-3)) == 2
