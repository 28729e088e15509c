"""From how a tag looks to where its piece stands: the height, the base's centre and an honest error."""

from dataclasses import dataclass

import numpy as np
import shapely

from board.fields import MM_PER_INCH
from board.ground import Board, Floats
from board.pieces import Piece, Stance
from board.terrain import RAISED, Terrain
from calibration.camera import Camera, radius_95
from vision.tags.spots import BEARING, SIDE

# Standard deviations. What the fit's own misses do not show: the lens's finer faults, and JPEG's.
_UNSEEN_INCHES = 0.08 / MM_PER_INCH
# Paper on putty, on a hill cut by hand.
_HEIGHT_INCHES = 0.3 / MM_PER_INCH
# A tag's size as a measure of its height, given curl and spread ink.
_SIZE = 0.008
# A base may hang over an edge, and terrain is drawn no better than this.
_EDGE_INCHES = 0.08


@dataclass(frozen=True)
class Footing:
    """Somewhere a piece can stand: the table, the top of a feature, or a ruin's floor."""

    z: float
    feature: Terrain | None = None
    is_floor: bool = False


def footings(board: Board) -> list[Footing]:
    found = [Footing(0.0)]
    for feature in board.terrain:
        if feature.kind in RAISED and feature.height > 0:
            found.append(Footing(feature.height, feature))
        elif feature.kind == "ruin":
            found += [Footing(floor, feature, is_floor=True) for floor in feature.floors if floor > 0]
    return found


@dataclass(frozen=True)
class Stood:
    stances: list[Stance]
    scales: Floats  # each tag's printed size, as a share of what the roster says


def stand(
    camera: Camera, board: Board, pieces: list[Piece], spots: Floats, covariance: Floats, print_scale: float
) -> Stood:
    """Each piece is put on the footing that is under its base and that suits its tag's apparent size."""
    options = footings(board)
    heights = np.array([footing.z for footing in options])
    lift, behind, size = np.array([(p.tag_lift, p.tag_behind, p.tag_size) for p in pieces]).T[..., None]
    ahead = np.column_stack([np.cos(spots[:, BEARING]), np.sin(spots[:, BEARING])])
    below, above = camera.position[:2], camera.position[2]
    shrink = np.maximum(1 - (heights + lift) / above, 1e-3)  # (n, footings)
    tags = below + (spots[:, None, :2] - below) * shrink[..., None]
    bases = tags + (ahead * behind)[:, None]
    scales = spots[:, SIDE, None] * shrink / size

    size_variance = covariance[:, SIDE, SIDE, None] / spots[:, SIDE, None] ** 2 + _SIZE**2
    by_size = 2.5 * np.log1p(np.log(scales / print_scale) ** 2 / size_variance / 4)
    # Half an inch from the right ground costs as much as any one size can, so neither overrules the other.
    by_ground = 4 * np.log1p((_off_footing(options, bases) / _EDGE_INCHES) ** 2 / 4)
    costs = by_size + by_ground
    rows, best = np.arange(len(pieces)), costs.argmin(1)
    tag, base, z = tags[rows, best], bases[rows, best], heights[best]

    base_from_spot = np.zeros((len(pieces), 2, 4))
    base_from_spot[:, :, :2] = np.eye(2)
    base_from_spot[:, :, BEARING] = ahead[:, ::-1] * (-1, 1) * behind
    doubt = base_from_spot @ covariance @ base_from_spot.transpose(0, 2, 1) + np.eye(2) * _UNSEEN_INCHES**2
    doubt += camera.doubt(np.column_stack([tag, z + lift[:, 0]]))
    lean = (spots[:, :2] - below) / above * _HEIGHT_INCHES
    doubt += lean[:, :, None] * lean[:, None]
    # While another footing is more than a twentieth as likely, the error must reach it.
    rivals = costs < costs[rows, best, None] + np.log(20)
    errors = radius_95(doubt) + (np.linalg.norm(bases - base[:, None], axis=-1) * rivals).max(1)
    facings = np.degrees(spots[:, BEARING]) % 360
    stances = [Stance(*each) for each in np.column_stack([base, z, facings, errors]).tolist()]
    return Stood(stances, scales[rows, best])


def _off_footing(options: list[Footing], bases: Floats) -> Floats:
    """(n, footings) inches: how far each base would be outside its footing, or inside something taller."""
    off = np.zeros(bases.shape[:2])
    heights = np.array([footing.z for footing in options])
    points = shapely.points(bases)
    for index, footing in enumerate(options):
        if footing.feature is None:
            continue
        shape = footing.feature.shape
        off[:, index] = np.maximum(off[:, index], shapely.distance(shape, points[:, index]))
        if not footing.is_floor:
            buried = shapely.intersects_xy(shape, bases[..., 0], bases[..., 1]) & (heights < footing.z)
            if buried.any():
                off[buried] = np.maximum(off[buried], shapely.distance(shape.boundary, points[buried]))
    return off
