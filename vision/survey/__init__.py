"""The terrain, measured from photos taken round the table.

photos -> a bundle of cameras -> views laid flat -> sweep: relief -> patches -> hills, blocks, ruins, woods
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from tableumpire.board.ground import Board
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.pieces import Piece
from tableumpire.board.table import Table
from tableumpire.board.terrain import Outline
from tableumpire.board.wording import say
from tableumpire.calibration.pose_bundle import adjusted
from tableumpire.vision.readings import Image
from tableumpire.vision.survey.features import traced
from tableumpire.vision.survey.patches import Feature, matched
from tableumpire.vision.survey.photos import ENOUGH_PHOTOS, LEAST_PHOTOS, Placed
from tableumpire.vision.survey.sweep import Relief, sweep
from tableumpire.vision.survey.views import FlatView
from tableumpire.vision.tags import TagFinder

# Beyond this a photo of the whole table has too few pixels to the inch, and the maps grow large.
LARGEST_TABLE_INCHES = 120
# A model on a base this wide, in inches, could pass for a crate.
_LARGE_BASE = 1.3
_SWEEP_SHARE = 0.9


class Survey(NamedTuple):
    features: tuple[Feature, ...]
    unmeasured: tuple[Outline, ...]  # something stands here, too plain or shiny to match
    warnings: tuple[str, ...]
    plan: Image  # from straight above, with no parallax; the far edge is at the top


def survey(
    photos: Sequence[Placed],
    table: Table,
    pieces: Sequence[Piece] = (),
    progress: Callable[[float], object] = bool,
) -> Survey:
    """`progress` is told the share that is done."""
    check_size(table)
    if len(photos) < LEAST_PHOTOS:
        raise BadInput(
            f"A survey needs at least {LEAST_PHOTOS} photos that can be used, and has {len(photos)}. "
            f"Take about {ENOUGH_PHOTOS}, from all round the table."
        )
    cameras = adjusted([photo.pose for photo in photos], table)
    views = [FlatView.of(photo.image, camera, table) for photo, camera in zip(photos, cameras, strict=True)]
    relief = sweep(views, table, lambda share: progress(_SWEEP_SHARE * share))
    features, unmeasured = traced(relief, table, _large_models(photos, table, pieces))
    plan = np.where(matched(relief)[..., None], relief.top_colour, relief.colour)[::-1]
    smooth = cv2.resize(plan, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)
    return Survey(features, unmeasured, _strays(photos, relief), np.asarray(smooth, np.uint8))


def check_size(table: Table) -> None:
    if max(table.width, table.depth) > LARGEST_TABLE_INCHES:
        form = "A table longer than {length} cannot be surveyed. Trace its terrain by hand."
        raise BadInput(say("too-large-to-survey", form, LARGEST_TABLE_INCHES))


def _large_models(photos: Sequence[Placed], table: Table, pieces: Sequence[Piece]) -> list[shapely.Polygon]:
    """Their bases, found by their tags in the two photos from highest up."""
    large = {
        piece.name: piece for piece in pieces if piece.code is not None and max(piece.base) > _LARGE_BASE
    }
    highest = sorted(photos, key=lambda photo: -photo.pose.camera.position[2])[: 2 if large else 0]
    return [
        shapely.Point(reading.stance.point).buffer(math.hypot(*large[reading.name].base) / 2)
        for photo in highest
        for reading in TagFinder(photo.pose.camera, Board(table), list(large.values()))
        .find(photo.image)
        .pieces
    ]


def _strays(photos: Sequence[Placed], relief: Relief) -> tuple[str, ...]:
    # On plain felt no photo agrees with another, and that is nobody's fault.
    usual = float(np.median(relief.bare_shares))
    return tuple(
        f"{photo.name}: matches the other photos hardly anywhere. Is it of this table, as it is now?"
        for photo, share in zip(photos, relief.bare_shares, strict=True)
        if usual > 0.2 and share < usual / 4
    )
