"""Which photos a survey can use, and from where more are wanted."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.table import ANCHOR_TAG_MM, Table
from tableumpire.board.wording import Text, say
from tableumpire.calibration.anchors import anchors_in_view
from tableumpire.calibration.aruco import cells_across
from tableumpire.calibration.card_layout import are_enough
from tableumpire.calibration.pose import Pose, find_camera
from tableumpire.calibration.rig_check import card_edge
from tableumpire.vision.photos import Photo
from tableumpire.vision.readings import Image
from tableumpire.vision.survey.views import PX_PER_INCH, TALLEST_INCHES

# The time grows with the square of the photos.
LEAST_PHOTOS, ENOUGH_PHOTOS, MOST_PHOTOS = 3, 6, 10
# Places to stand, anticlockwise from +x, 45° apart.
SIDES = ("right", "far right", "far", "far left", "left", "near left", "near", "near right")
# So six photos at even steps leave no side wanted, and four do.
_SERVES_DEGREES = 42
# Above the table, as seen from its middle. Lower, terrain hides too much; higher is from no side at all.
_LOWEST_DEGREES, _OVERHEAD_DEGREES = 20, 70
# Photos from nearly one place agree at every height.
_LEAST_APART_DEGREES = 8
# As a standard deviation. The sweep compares grain of about this size.
_MOST_BLUR_INCHES = 0.08


class Placed(NamedTuple):
    """A photo, not mirrored, whose camera has been found."""

    name: str
    image: Image
    pose: Pose


def placed(
    name: str, photo: Photo, table: Table, others: Sequence[Placed], height: float | None = None
) -> Placed:
    """Raises BadInput, with the name and the cause, if it is of no use beside the others."""
    if len(others) >= MOST_PHOTOS:
        raise BadInput(
            f"{name}: is one more than the limit of {MOST_PHOTOS} photos. Six or seven are enough."
        )
    image = _no_finer_than_needed(photo.image, table)
    try:
        pose = find_camera(image, table, photo.lens, height)
    except BadInput as error:
        raise BadInput(
            say("photo-unusable", "{text}: {text}", name, _no_cards(image, table) or error.text)
        ) from None
    this = Placed(name, np.asarray(cv2.flip(image, 1), np.uint8) if pose.mirrored else image, pose)
    if fault := _fault(this, table, others):
        raise BadInput(f"{name}: {fault}")
    return this


def sides_wanted(photos: Sequence[Placed], table: Table) -> list[str]:
    taken = [bearing(photo, table) for photo in photos if _elevation(photo, table) < _OVERHEAD_DEGREES]
    return [
        side
        for n, side in enumerate(SIDES)
        if all(abs((each - 45 * n + 180) % 360 - 180) > _SERVES_DEGREES for each in taken)
    ]


def bearing(photo: Placed, table: Table) -> float:
    """Degrees from the table's middle, as if it were square."""
    x, y, _ = _from_middle(photo, table)
    return math.degrees(math.atan2(y / table.depth, x / table.width))


def _from_middle(photo: Placed, table: Table) -> list[float]:
    away = photo.pose.camera.position - (table.width / 2, table.depth / 2, 0)
    return [float(each) for each in away / np.linalg.norm(away)]


def _elevation(photo: Placed, table: Table) -> float:
    return math.degrees(math.asin(_from_middle(photo, table)[2]))


def _no_finer_than_needed(image: Image, table: Table) -> Image:
    # The far side of a slanting photo has about a third of the pixels that its width suggests.
    share = 3.2 * PX_PER_INCH * math.hypot(table.width, table.depth) / max(image.shape)
    if share > 0.8:
        return image
    return np.asarray(cv2.resize(image, None, fx=share, fy=share, interpolation=cv2.INTER_AREA), np.uint8)


def _no_cards(image: Image, table: Table) -> Text:
    codes = {tag.code for tag in anchors_in_view(image, table.dictionary)}
    if are_enough(codes, table):
        return ""
    form = (
        "shows {count:anchor card}, and three are needed that are not in a line. "
        "Step back until the whole table shows, and hold still."
    )
    return say("too-few-cards", form, len(codes))


def _fault(photo: Placed, table: Table, others: Sequence[Placed]) -> str | None:
    if _elevation(photo, table) < _LOWEST_DEGREES or photo.pose.camera.position[2] < 1.25 * TALLEST_INCHES:
        return "was taken from too low. Stand up, and hold the camera high."
    blurs = [
        card_edge(photo.image, card, cells_across(table.dictionary)).blur_px
        / np.linalg.norm(card.corners_px - np.roll(card.corners_px, 1, 0), axis=1).mean()
        for card in photo.pose.cards
        if card.used
    ]
    if np.median(blurs) * ANCHOR_TAG_MM / MM_PER_INCH > _MOST_BLUR_INCHES:
        return "is blurred. Add light, hold still, and take it again."
    for other in others:
        if np.dot(_from_middle(photo, table), _from_middle(other, table)) > math.cos(
            math.radians(_LEAST_APART_DEGREES)
        ):
            return f"was taken from the same place as {other.name}. Take a step round the table."
    return None
