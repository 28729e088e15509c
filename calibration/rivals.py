"""Other accounts of a picture, for when the cards contradict what was believed of the camera.

Each is a wider prior. The pose is fitted under it too, and the evidence decides.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.table import Table
from tableumpire.board.wording import Text, say
from tableumpire.calibration.camera import FOCAL, HEIGHT, Camera, ray_from_pixel
from tableumpire.calibration.card_layout import card_corners
from tableumpire.calibration.lens import Lens, Size
from tableumpire.calibration.pose_fit import Expected, expected, worst_surprise

# The logarithms of the odds against each account before the cards are seen.
_A_SLIP, _A_RARE_SLIP = 2.0, 5.0
_SURPRISING = 2.5  # standard deviations
# A plain fisheye passes for a k1 of about -0.3.
_FISHEYE_BULGE = 0.2
# Printers and home calibrations are this far out, so less is no sign of anything.
_LEAST_STRETCH, LEAST_ZOOM = 0.01, 0.03
# Standard deviations, as `Expected.spread` has them, with the centre as a share of the picture's long side.
# A crop need not be central, and k1 may be a little out, which would pass for zoom.
_ZOOMED = np.array([0.3, 0.02, 0.02, 0.006, 0.006, 0])
_STRETCHED = np.array([0.2, 0.02, 0.02, 0, 0, 0.1])


class Mismatch(NamedTuple):
    """How the picture differs from what was said of it. The pose allows for it."""

    topic: str
    what: Text
    cure: Text


NOTHING_AMISS = Mismatch("", "", "")


class Rival(NamedTuple):
    prior: Expected
    odds_against: float  # a logarithm
    # What to tell the player, given the camera that was fitted. None if it proves too small to be true.
    mismatch: Callable[[Camera], Mismatch | None]


def is_suspect(camera: Camera, prior: Expected, table: Table) -> bool:
    """Whether any rival is worth fitting. Nobody aims a camera so as to lose two cards, but a zoom does."""
    cards_px = camera.pixel_from_table(card_corners(np.array(list(table.anchor_centres().values()))))
    cut_off = int((np.abs(cards_px / camera.size - 0.5) > 0.5).any((1, 2)).sum())
    bulge = float(prior.lens.distortion.flat[0] - camera.lens.distortion.flat[0])
    return cut_off > 1 or bulge > _FISHEYE_BULGE or worst_surprise(camera, prior) > _SURPRISING


def rivals(
    size: Size, lens: Lens | None, height: float | None, places: Floats, pixels: Floats
) -> Iterator[Rival]:
    """`places` (n, 2) are points of the table, and `pixels` roughly where they appear."""
    usual, unknown = expected(size, lens, height), expected(size, None, height)
    stretched = replace(_widened(usual, _STRETCHED), lens=_stretched(usual.lens, places, pixels))
    yield Rival(stretched, _A_RARE_SLIP, lambda camera: _stretch(usual.lens, camera))
    fisheye = replace(unknown, lens=_fisheye(unknown.lens, places, pixels))
    if lens:
        yield zoomed(usual)
        yield Rival(unknown, _A_RARE_SLIP, lambda _: _other_lens(lens))
        yield Rival(fisheye, _A_RARE_SLIP, lambda _: _other_lens(lens))
        # OpenCV's fisheye calibration gives four numbers, which are often saved with nothing to say so.
        if not lens.fisheye and lens.distortion.any() and not lens.distortion.ravel()[4:].any():
            unmarked = replace(usual, lens=replace(usual.lens, fisheye=True))
            yield Rival(unmarked, _A_SLIP, lambda _: _unmarked_fisheye(lens))
    else:
        yield Rival(fisheye, _A_SLIP, lambda _: NOTHING_AMISS)
        if height:
            yield Rival(replace(usual, height=None), _A_SLIP, lambda camera: _height(height, camera))


def zoomed(usual: Expected, least: float = LEAST_ZOOM) -> Rival:
    return Rival(_widened(usual, _ZOOMED), _A_SLIP, lambda camera: _zoom(usual.lens, camera, least))


def _widened(prior: Expected, spread: Floats) -> Expected:
    long_side = max(prior.lens.size or (1,))
    return replace(prior, spread=np.hypot(prior.spread, spread * [1, long_side, long_side, 1, 1, 1]))


def _stretched(lens: Lens, places: Floats, pixels: Floats) -> Lens:
    """The lens under which the table's two axes look most nearly square and equal."""
    ray_from_table, _ = cv2.findHomography(places, ray_from_pixel(lens, pixels), cv2.LMEDS)
    if ray_from_table is None:
        return lens
    stretches = np.geomspace(0.5, 2, 71)
    axes = ray_from_table[:, :2] / np.stack(np.broadcast_arrays(stretches, 1, 1), -1)[..., None]
    longer, shorter = np.linalg.svd(axes, compute_uv=False).T
    return replace(lens, matrix=lens.matrix @ np.diag([stretches[np.argmax(shorter / longer)], 1, 1]))


def _fisheye(guess: Lens, places: Floats, pixels: Floats) -> Lens:
    """The plain fisheye under which the table looks flattest."""

    def misfit(lens: Lens) -> float:
        rays = ray_from_pixel(lens, pixels)
        table_from_ray, _ = cv2.findHomography(rays, places)
        if table_from_ray is None:
            return np.inf
        return float(np.median(np.abs(cv2.perspectiveTransform(rays[None], table_from_ray) - places)))

    matrices = (guess.matrix @ np.diag([share, share, 1]) for share in np.geomspace(0.3, 1.2, 12))
    return min((replace(guess, matrix=matrix, fisheye=True) for matrix in matrices), key=misfit)


def _stretch(before: Lens, camera: Camera) -> Mismatch | None:
    along_x, along_y = camera.lens.matrix.diagonal()[:2] / before.matrix.diagonal()[:2]
    stretch = max(along_x / along_y, along_y / along_x) - 1
    if stretch < _LEAST_STRETCH:
        return None
    return Mismatch(
        "stretched",
        f"The picture is stretched: {stretch:.0%} too {'wide' if along_x > along_y else 'tall'}.",
        "That is allowed for. To be rid of it, keep the camera's own shape of picture in the virtual camera "
        "or streaming app.",
    )


def _zoom(before: Lens, camera: Camera, least: float) -> Mismatch | None:
    zoom = camera.lens.matrix[1, 1] / before.matrix[1, 1]
    if abs(np.log(zoom)) < max(least, 2 * np.sqrt(camera.covariance[FOCAL, FOCAL])):
        return None
    return Mismatch(
        "zoomed",
        f"The picture looks zoomed {'in' if zoom > 1 else 'out'}, to about {zoom:.1f} times what the lens "
        "was measured at.",
        "That is allowed for, but raised figures are placed less exactly. Put the zoom back, or measure the "
        "lens again.",
    )


def _other_lens(lens: Lens) -> Mismatch:
    return Mismatch(
        "lens",
        f"The anchor cards do not fit {lens.name}, so the lens was estimated from them instead.",
        "Check that it is for this camera, or measure the lens again.",
    )


def _unmarked_fisheye(lens: Lens) -> Mismatch:
    return Mismatch(
        "lens",
        f"The anchor cards fit {lens.name} only as a fisheye's, so it was read as one.",
        "Add `distortion_model: equidistant` to it.",
    )


def _height(typed: float, camera: Camera) -> Mismatch | None:
    # From straight above, flat cards hardly show the height.
    if np.sqrt(camera.covariance[HEIGHT, HEIGHT]) > 0.05 * camera.position[2]:
        return None
    form = "The anchor cards put the camera about {length} above the table, not {length}."
    what = say("camera-height-differs", form, round(camera.position[2]), typed)
    return Mismatch("typed-height", what, "Their figure is used. Measure straight down from the lens.")
