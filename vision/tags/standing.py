"""From how a tag looks to where its piece stands: the height, the base's centre and an honest error."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from tableumpire.board.ground import Board, Floats
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.pieces import Piece, Stance
from tableumpire.board.terrain import RAISED, Terrain
from tableumpire.calibration.camera import Camera, radius_95
from tableumpire.vision.tags.spots import BEARING, SIDE

# Standard deviations. What the fit's own misses do not show: the lens's finer faults, and JPEG's.
_UNSEEN_INCHES = 0.08 / MM_PER_INCH
# Paper on putty, on a hill cut by hand.
_HEIGHT_INCHES = 0.3 / MM_PER_INCH
# A tag's size as a measure of its height, given curl and spread ink.
_SIZE = 0.008
# Five of those.
_TOO_LARGE = 0.04
# A base may hang over an edge, and terrain is drawn no better than this.
_EDGE_INCHES = 0.08


@dataclass(frozen=True)
class Footing:
    """Somewhere a piece can stand: the table, the top of a feature, or a ruin's floor."""

    z: float
    feature: Terrain | None = None
    is_floor: bool = False


def footings(board: Board) -> list[Footing]:
    """The table comes first."""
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
    # Both are heavy-tailed, so that neither a misprinted tag nor misdrawn terrain overrules the other.
    by_size = 2.5 * np.log1p(np.log(scales / print_scale) ** 2 / size_variance / 4)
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
    # A tag that looks too large is higher than it should be: in a hand, or on something that is not drawn.
    too_large = scales[rows, best] / print_scale - 1
    errors += np.where(too_large > _TOO_LARGE, too_large * np.linalg.norm(tag - below, axis=1), 0)
    facings = np.degrees(spots[:, BEARING]) % 360
    stances = [Stance(*each) for each in np.column_stack([base, z, facings, errors]).tolist()]
    return Stood(stances, scales[rows, best])


def _off_footing(options: Sequence[Footing], bases: Floats) -> Floats:
    """(n, footings) inches: how far each base would be outside its footing, or inside something taller."""
    off = np.zeros(bases.shape[:2])
    shapes = np.array([footing.feature.shape for footing in options if footing.feature], object)
    if not len(shapes):
        return off
    points = np.asarray(shapely.points(bases))
    off[:, 1:] = shapely.distance(shapes, points[:, 1:])
    heights = np.array([footing.z for footing in options])
    solid = np.array([not footing.is_floor for footing in options[1:]])
    # Only footings that are still in the running are tested against all the others.
    rows, columns = np.nonzero(off < 1)
    under = shapely.intersects_xy(shapes, *bases[rows, columns].T[..., None])
    which, over = np.nonzero(under & solid & (heights[columns, None] < heights[1:]))
    buried = rows[which], columns[which]
    np.maximum.at(off, buried, shapely.distance(shapely.boundary(shapes[over]), points[buried]))
    return off
