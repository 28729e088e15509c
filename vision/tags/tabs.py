"""How a tab lies in space, and so where its base is, from the parallelogram that its tag covers.

A tab hinges at the base's edge. Tilt shortens a tag in one direction only, so the other gives its true size,
and with that its distance. The shortening gives the tilt, but not which way, and hardly at all when the tag
faces the camera. So many tilts are tried at once, each weighed by how it fits and how tabs usually lie.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Board, Floats
from tableumpire.board.pieces import Piece, Stance
from tableumpire.calibration.anchors import SQUARE
from tableumpire.calibration.camera import Camera
from tableumpire.vision.readings import Frame, Reading, Tab
from tableumpire.vision.spots import (
    CENTRE,
    RIGHT,
    STRAIN,
    UP,
    Spots,
    across_the_ray,
    pairs,
    stepped,
    true_sides,
)

# From the tag's centre to the hinge, in tag sides.
_HINGE = 2 / 3
# How tabs lie. Each row is a share of all tabs, a mean bend, and the deviations of bend and twist in degrees:
# nearly flat, bent up, and anyhow. The rest lie quite flat.
_USUAL = np.array([(0.2, 1, 4, 4), (0.25, 14, 12, 7), (0.02, 0, 30, 25)]) * [1, *[np.pi / 180] * 3]
_FLAT = 1 - _USUAL[:, 0].sum()
# What the fit's own misses do not show of a tag's stretch and skew, as a standard deviation.
_UNSEEN_STRAIN = 0.004
# And of its size: this share of what the tilt takes off its length.
_CURL = 0.05
# And of where the base is: this share of what a crease does to that. An even curl does about half as much.
_CREASE = 0.25
# Of a spot's six steps: its turn, and its growth.
_TURN, _GROWTH = np.array([(0, 0, 0, 0.5, -0.5, 0), (0, 0, 0.5, 0, 0, 0.5)])
# Equally likely draws from a round normal distribution, spread evenly as a sunflower's seeds are.
_DRAWS = np.sqrt(-2 * np.log1p(-(np.arange(16) + 0.5) / 16)) * np.exp(2.39996j * np.arange(16))


class Lie(NamedTuple):
    """For n tags. The base is `reach` from the tag's centre, which is somewhere on the ray to `centres`."""

    centres: Spots  # (n,) on the table's plane
    reach: Floats  # (n, 3) inches
    covariance: Floats  # (n, 2, 2) of the base across the ray
    size: Floats  # the logarithm of its apparent side over the roster's
    size_variance: Floats
    facing: Floats  # degrees
    sides: Spots  # (n, 2) right and up, on the table's plane
    rises: Floats  # (n, 2) and how far each climbs, for an inch of its length


def lie_of(camera: Camera, board: Board, pieces: Sequence[Piece], spots: Spots, covariance: Floats) -> Lie:
    """`covariance` is that of the spots' steps."""
    size, behind, lift = np.array([(each.tag_size, each.tag_behind, each.tag_lift) for each in pieces]).T
    lean = (spots[:, CENTRE] - complex(*camera.position[:2])) / camera.position[2]
    slope, under_tag = _slopes_under(board, spots, lean, behind, lift)
    tried, right, up, weights, rest = _tilts(camera, spots, covariance, lean, slope)

    side = np.sqrt((_dot(right, right) + _dot(up, up)) / 2)
    right, up = right / side[..., None], up / side[..., None]
    normal = _unit(np.column_stack([-slope.real, -slope.imag, np.ones(len(slope))]))[:, None]
    rise = _dot(up, normal)
    bend, twist = -np.arcsin(rise.clip(-1, 1)), np.arcsin(_dot(right, normal).clip(-1, 1))
    weights[:, 0] *= _FLAT
    weights[:, 1:] *= _how_usual(bend[:, 1:], twist[:, 1:])
    weights /= weights.sum(1, keepdims=True)

    def mean(values: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(np.einsum("nk,nk...->n...", weights, values))

    # A crease that runs askew swings both sides alike from where they were.
    by_right, by_up = _unit(np.cross(normal, right)), _unit(up - rise[..., None] * normal)
    ahead = _unit(by_right + by_up)
    hinge = np.where(behind > 0, _HINGE * size, 0)[:, None, None]
    reach = hinge * up + (behind[:, None, None] - hinge) * ahead - lift[:, None, None] * normal
    # A base that is higher along the same ray is no less well placed.
    bases = tried[..., CENTRE] + reach[..., 0] + 1j * reach[..., 1] + lean[:, None] * reach[..., 2]
    away = pairs(bases - mean(bases)[:, None])
    by_step = np.zeros((len(spots), 6), complex)
    by_step[:, :2] = spots[:, RIGHT:]
    by_step += (1j * spots[:, UP] * behind / size)[:, None] * _TURN
    jacobian = pairs(by_step)
    across = mean(away[..., None] * away[..., None, :]) + jacobian.transpose(0, 2, 1) @ rest @ jacobian
    swing = mean((by_right - by_up)[..., :2] / 2) * (behind[:, None] - hinge[:, 0])
    crease = mean(hinge * (up - ahead))
    curl = _CREASE * (crease[:, :2] + pairs(lean) * crease[:, 2:])
    across += swing[:, :, None] * swing[:, None] + curl[:, :, None] * curl[:, None]

    sizes = np.log(side / size[:, None])
    size_variance = mean((sizes - mean(sizes)[:, None]) ** 2) + rest @ _GROWTH @ _GROWTH
    # Paper that is bent, or lies across a change of slope, is curled too, and no longer quite its size.
    size_variance += mean(_CURL * (bend**2 + twist**2) / 2) ** 2 + (np.abs(under_tag - slope) ** 2 / 2) ** 2
    ahead, spots = mean(ahead), mean(tried)
    facing = np.degrees(np.arctan2(ahead[:, 1], ahead[:, 0])) % 360
    rises = mean(np.stack([right[..., 2], up[..., 2]], -1))
    return Lie(
        spots[:, CENTRE], mean(reach), across, mean(sizes), size_variance, facing, spots[:, RIGHT:], rises
    )


def frames_of(camera: Camera, lie: Lie, points: Floats) -> Floats:
    """(n, 3, 3): for pieces that stand at (n, 3) points, the `Tab.frame` that looks just as each tag does."""
    below, above = complex(*camera.position[:2]), camera.position[2]
    lean, z = (lie.centres - below) / above, points[:, 2] - lie.reach[:, 2]
    sides = lie.sides * (1 - z / above)[:, None]
    rises = lie.rises * true_sides(camera, np.column_stack([lie.centres, sides]))[:, None]
    flat = np.column_stack([lie.centres - lean * z, sides - lean[:, None] * rises])
    frames = np.stack([flat.real, flat.imag, np.column_stack([z, rises])], -1)
    frames[:, 0] -= points
    return _swung(frames, 90 - lie.facing)


def tag_corners(piece: Piece, stance: Stance, tab: Tab | None = None) -> Floats:
    """(4, 3) inches: the black square of a piece that stands there, from its top left corner clockwise."""
    centre, *sides = _in_space([piece], [stance], [tab])[0]
    return np.asarray(centre + SQUARE @ np.array(sides))


def spots_of(camera: Camera, pieces: Sequence[Piece], readings: Sequence[Reading]) -> Spots:
    """How the tags look, if their pieces stand as they were read."""
    frames = _in_space(pieces, [each.stance for each in readings], [each.tab for each in readings])
    flat, z = frames[..., 0] + 1j * frames[..., 1], frames[..., 2]
    below, above = complex(*camera.position[:2]), camera.position[2]
    gain = above / np.maximum(above - z[:, :1], 1e-3)
    centres = below + (flat[:, :1] - below) * gain
    return np.hstack([centres, (flat[:, 1:] + (centres - below) / above * z[:, 1:]) * gain])


def _in_space(pieces: Sequence[Piece], stances: Sequence[Stance], tabs: Sequence[Tab | None]) -> Floats:
    """(n, 3, 3) inches: each tag's centre, and its right and up sides."""
    frames = np.array(
        [tab.frame if tab else _level_frame(piece) for piece, tab in zip(pieces, tabs, strict=True)]
    )
    places = np.array(stances)
    frames = _swung(frames, places[:, 3] - 90)
    frames[:, 0] += places[:, :3]
    return frames


def _level_frame(piece: Piece) -> Frame:
    return (0, -piece.tag_behind, piece.tag_lift), (piece.tag_size, 0, 0), (0, piece.tag_size, 0)


def _swung(frames: Floats, degrees: Floats) -> Floats:
    flat = (frames[..., 0] + 1j * frames[..., 1]) * np.exp(1j * np.radians(degrees))[:, None]
    return np.stack([flat.real, flat.imag, frames[..., 2]], -1)


def _tilts(
    camera: Camera, spots: Spots, covariance: Floats, lean: Spots, slope: Spots
) -> tuple[Spots, Floats, Floats, Floats, Floats]:
    """Ways in which each tag may lie, of which the first is flat on the ground.

    They are (n, k, 3) spots, their right and up sides in space (n, k, 3), the likelihood of each, and the
    covariance that is left in the steps once the tilt is given.
    """
    shared = covariance @ STRAIN.T + _UNSEEN_STRAIN**2 * STRAIN.T / 2
    strain = STRAIN @ shared
    inverse = np.linalg.inv(strain)
    gain = shared @ inverse

    # On the ground's plane a flat tag is square: any strain that it has there is the fit's error.
    on_ground = _on_plane(spots[:, RIGHT:], lean, slope)
    gram = on_ground @ on_ground.transpose(0, 2, 1)
    error = np.column_stack([gram[:, 1, 1] - gram[:, 0, 0], -2 * gram[:, 0, 1]])
    error /= (gram[:, 0, 0] + gram[:, 1, 1])[:, None]
    misfit = np.einsum("ni,nij,nj->n", error, inverse, error)
    # Student's t, with six degrees of freedom.
    flat = (1 + misfit / 6) ** -4 / (2 * np.pi * np.sqrt(np.linalg.det(strain)))

    draws = pairs(_DRAWS) @ np.linalg.cholesky(strain).transpose(0, 2, 1)
    tried = stepped(spots[:, None], np.concatenate([error[:, None], draws], 1) @ gain.transpose(0, 2, 1))
    seen = across_the_ray(camera, spots[:, CENTRE], tried[:, 1:, RIGHT:])
    even, odd = (seen[..., 0] - 1j * seen[..., 1]) / 2, (seen[..., 0] + 1j * seen[..., 1]) / 2
    # How far each side runs along the ray. The same tag mirrored in depth looks just the same.
    depth = 2 * np.sqrt(even * odd.conj())
    depth = np.stack([depth.imag, depth.real], -1)
    ray = _unit(np.column_stack([-lean.real, -lean.imag, np.ones(len(lean))]))[:, None, None]
    level = np.concatenate([pairs(tried[:, 1:, RIGHT:]), np.zeros((*depth.shape, 1))], -1)
    level -= _dot(level, ray)[..., None] * ray
    along = depth[..., None] * ray
    sides = np.concatenate(
        [_on_plane(tried[:, 0, RIGHT:], lean, slope)[:, None], level + along, level - along], 1
    )

    # Strain grows with tilt at a rate of its tangent, so equal draws stand for unequal ranges of tilt.
    squash = np.abs(odd) / np.abs(even)
    tangent_squared = 4 * squash / (1 - squash).clip(0.05) ** 2
    floor = np.sqrt(strain[:, 0, 0] + strain[:, 1, 1])[:, None] / 2
    tilted = 1 / (len(_DRAWS) * (tangent_squared + floor))
    weights = np.column_stack([flat, tilted, tilted])
    rest = covariance + _UNSEEN_STRAIN**2 * STRAIN.T @ STRAIN / 4 - gain @ shared.transpose(0, 2, 1)
    return np.concatenate([tried, tried[:, 1:]], 1), sides[:, :, 0], sides[:, :, 1], weights, rest


def _on_plane(sides: Spots, lean: Spots, slope: Spots) -> Floats:
    """(n, 2, 3): where (n, 2) sides on the table's plane meet a sloping one, along the ray."""
    rise = (sides * slope.conj()[:, None]).real / (1 + (lean * slope.conj()).real).clip(0.1)[:, None]
    return np.concatenate([pairs(sides - lean[:, None] * rise), rise[..., None]], -1)


def _how_usual(bend: Floats, twist: Floats) -> Floats:
    share, mean, of_bend, of_twist = _USUAL.T
    squares = ((bend[..., None] - mean) / of_bend) ** 2 + (twist[..., None] / of_twist) ** 2
    return np.asarray(np.exp(-np.minimum(squares, 200) / 2) @ (share / (2 * np.pi * of_bend * of_twist)))


def _slopes_under(board: Board, spots: Spots, lean: Spots, behind: Floats, lift: Floats) -> Spots:
    """(2, n): the ground's gradient under each base and under each tab, from where they roughly are."""
    if not any(surface.slopes for surface in board.surfaces):
        return np.zeros((2, len(spots)), complex)
    places = spots[:, CENTRE] - lean * lift + np.outer([1, 0], behind * spots[:, UP] / np.abs(spots[:, UP]))
    places -= lean * board.ground_heights(places[0].real, places[0].imag)
    return np.asarray(board.ground_slopes(places.real, places.imag) @ [1, 1j])


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.sqrt(_dot(vectors, vectors) + 1e-12)[..., None])


def _dot(vectors: Floats, others: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...i", vectors, others))
