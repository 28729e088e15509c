"""A tag is not where it was. Is the piece covered, or missing? Photos and video both end here."""

import math
from collections.abc import Sequence

from tableumpire.board.pieces import Piece, Stance
from tableumpire.vision.evidence import Spot
from tableumpire.vision.tags import tag_corners

Standing = tuple[Piece, Stance]


def is_missing(piece: Piece, stance: Stance, spot: Spot, others: Sequence[Standing]) -> bool:
    """`others` are the pieces that are in sight."""
    if spot == "hidden":
        return False
    if any(collide(piece, stance, other, at) for other, at in others):
        return True
    return spot == "empty" or (spot == "unknown" and not _is_stood_on(piece, stance, others))


def collide(piece: Piece, stance: Stance, other: Piece, at: Stance) -> bool:
    room = 0.7 * (min(piece.base) + min(other.base)) / 2
    return stance.gap(at) < room and piece.elevation == other.elevation and abs(stance.z - at.z) < 0.5


def _is_stood_on(piece: Piece, stance: Stance, others: Sequence[Standing]) -> bool:
    tab = tag_corners(piece, stance).mean(0)[:2]
    return piece.mount == "tab" and any(
        math.dist(tab, at.point) < max(other.base) / 2 + piece.tag_size / 2 for other, at in others
    )
