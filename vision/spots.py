"""Parallelograms on the table's plane.

Seen from the camera, a tag at any height and tilt covers a parallelogram of the table. So the search knows
only those, and how the tag lies in space is settled last. Points of the plane are complex numbers, x + iy.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Bools, Floats
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.sampling import Singles

# (n, 3): the centre, and the sides from left to right and from bottom to top.
Spots = NDArray[np.complex128]
CENTRE, RIGHT, UP = range(3)
# Of the six steps that `stepped` takes: how much they stretch a spot, and how much they skew it.
STRAIN = np.array([(0, 0, 1, 0, 0, -1), (0, 0, 0, 1, 1, 0)], float)
# The white round a tag as the kit prints it, in tag sides.
FULL_MARGIN = 1 / 6
NO_SPOTS: Spots = np.zeros((0, 3), complex)
Codes = NDArray[np.object_]  # ArUco ids, or the texts of QR codes


class Fitted(NamedTuple):
    """Tags that have been read."""

    codes: Codes
    spots: Spots
    covariance: Floats  # (n, 6, 6) of the steps that `stepped` takes
    margin: Floats  # the white round each, in tag sides
    match: Floats  # how much each looks as it should, from 0 to 1

    def only(self, which: Bools) -> "Fitted":
        return Fitted._make(each[which] for each in self)


NONE_FITTED = Fitted(np.zeros(0, object), NO_SPOTS, np.zeros((0, 6, 6)), np.zeros(0), np.zeros(0))


def joined(parts: Sequence[Fitted]) -> Fitted:
    return Fitted._make(map(np.concatenate, zip(NONE_FITTED, *parts, strict=True)))


def pairs(points: Spots) -> Floats:
    """(..., 2)"""
    return np.array(points, complex, order="C")[..., None].view(float)


def magnified(camera: Camera, height: float) -> float:
    """How much larger a thing at that height looks than it would on the table."""
    above = float(camera.position[2])
    return above / max(above - height, 1e-3)


def pixels_in(spots: Spots, places: Floats) -> Singles:
    """(n, m, 2), for spots that are in a view's pixels and for places as `points_in` takes them."""
    with_ones = np.ones((3, len(places)), np.complex64)
    with_ones[1:] = places.T
    return np.asarray((spots.astype(np.complex64) @ with_ones)[..., None].view(np.float32))


def points_in(spots: Spots, places: Floats) -> Floats:
    """(n, m, 3) inches, for (m, 2) places in a tag's own frame: x right, y to its top, the side 1."""
    flat = spots[:, CENTRE, None] + spots[:, RIGHT:] @ places.T
    points = np.zeros((*flat.shape, 3))
    points[..., 0], points[..., 1] = flat.real, flat.imag
    return points


def seen_by(camera: Camera, other: Camera, spots: Spots) -> Spots:
    """What covers the same pixels for `camera` as these spots do for the `other`."""
    pixels = other.pixel_from_table(points_in(spots, np.array([(0, 0), (1, 0), (0, 1)], float)))
    places = camera.table_from_pixel(pixels) @ [1, 1j, 0]
    return np.asarray(places - places[:, :1] * [0, 1, 1])


def sides_of(spots: Spots) -> Floats:
    """(n,): the side of a square of the same area."""
    return np.asarray(np.sqrt(np.abs((spots[:, RIGHT].conj() * spots[:, UP]).imag)))


def stepped(spots: Spots, steps: Floats) -> Spots:
    """`steps` is (..., 6): for the centre and each side in turn, how far it goes right and up, in sides."""
    return np.asarray(
        spots + steps[..., 0::2] * spots[..., RIGHT, None] + steps[..., 1::2] * spots[..., UP, None]
    )


def turned(spots: Spots, quarters: NDArray[np.intp]) -> Spots:
    """The same parallelograms, with their tops so many quarter turns further anticlockwise."""
    sides = np.hstack([spots[:, RIGHT:], -spots[:, RIGHT:]])
    chosen = np.add.outer(quarters, np.arange(2)) % 4
    return np.column_stack([spots[:, CENTRE], np.take_along_axis(sides, chosen, 1)])


def lies_on(spots: Spots, others: Spots) -> NDArray[np.bool_]:
    """(spots, others): the one's centre is on the other's paper."""
    return np.asarray(np.abs(spots[:, CENTRE, None] - others[:, CENTRE]) < 0.7 * sides_of(others))


def apart(spots: Spots) -> Bools:
    """Those that lie on no earlier one."""
    return np.asarray(~np.tril(lies_on(spots, spots), -1).any(1))


def distortions(spots: Spots) -> Floats:
    """(n,): 0 for a square, and about 0.1 for one that is squashed by a fifth or skewed by 12°."""
    right, up = spots[:, RIGHT], spots[:, UP]
    return np.asarray(np.abs(right + 1j * up) / (np.abs(right - 1j * up) + 1e-9))


def true_sides(camera: Camera, spots: Spots) -> Floats:
    """(n,): the side that each would have if it lay level. Tilt shortens a tag in one direction only."""
    right, up = across_the_ray(camera, spots[:, CENTRE], spots[:, RIGHT:]).T
    return np.asarray((np.abs(right - 1j * up) + np.abs(right + 1j * up)) / 2)


def across_the_ray(camera: Camera, centres: Spots, sides: Spots) -> Spots:
    """(n, ...) sides as the camera sees them: foreshortened along the line from the point below it."""
    lean = ((centres - complex(*camera.position[:2])) / camera.position[2]).reshape(
        -1, *[1] * (sides.ndim - 1)
    )
    slant = np.sqrt(1 + np.abs(lean) ** 2)
    return np.asarray(sides - lean * (sides * lean.conj()).real / (slant * (1 + slant)))
