"""The camera that best explains the anchor cards, each of which lies a little askew."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from board.fields import MM_PER_INCH
from board.ground import Floats
from board.table import ANCHOR_TAG_MM
from calibration.anchors import SQUARE
from calibration.camera import UNKNOWNS, Camera, ray_from_pixel
from calibration.lens import Lens, Size

TAG_INCHES = ANCHOR_TAG_MM / MM_PER_INCH

# All of these are standard deviations. First, how well a careful hand lays a card: x, y and turn.
LAID_BY_HAND = np.array([0.6 / MM_PER_INCH, 0.6 / MM_PER_INCH, np.radians(1.0)])
_PRINT_SCALE = 0.03
# The logarithm of the focal length, the principal point as a share of the picture's long side, k1 and k2.
_GOOD_CALIBRATION = np.array([0.003, 0.0015, 0.0015, 0.003, 0.003])
_ANY_WEBCAM = np.array([0.3, 0.008, 0.008, 0.12, 0.06])
# 70° across the long side.
_USUAL_FOCAL = 0.72
# A height read off a tape to the nearest inch, to a lens whose centre is somewhere inside the camera.
_TAPE_INCHES = 0.5
_BEST_CORNER_PX = 0.02


@dataclass(frozen=True)
class Expected:
    """What is believed of the camera before the picture is looked at."""

    lens: Lens
    spread: Floats  # (5,) of the lens's unknowns
    height: float | None


@dataclass(frozen=True)
class Fit:
    camera: Camera
    askew: Floats  # (n, 3): each card's x, y and turn in radians from its place
    corner_px: float  # how far the corners typically lie from where the fit puts them


def expected(size: Size, lens: Lens | None, camera_height: float | None) -> Expected:
    in_pixels = np.array([1, max(size), max(size), 1, 1])
    if lens is not None:
        return Expected(lens.fitted(size), _GOOD_CALIBRATION * in_pixels, None)
    focal = _USUAL_FOCAL * max(size)
    matrix = np.array([[focal, 0, (size[0] - 1) / 2], [0, focal, (size[1] - 1) / 2], [0, 0, 1]])
    return Expected(Lens(matrix, np.zeros(5), size), _ANY_WEBCAM * in_pixels, camera_height)


def card_corners(centres: Floats, askew: Floats, print_scale: float = 1.0) -> Floats:
    """(n, 4, 3) inches."""
    turned = (SQUARE @ [1, 1j]) * np.exp(1j * askew[:, 2:]) * TAG_INCHES * print_scale
    flat = turned + ((centres + askew[:, :2]) @ [1, 1j])[:, None]
    return np.stack([flat.real, flat.imag, np.zeros(flat.shape)], -1)


def rough_camera(points: Floats, pixels: Floats, size: Size, prior: Expected) -> Camera:
    """A start for the fit. SQPNP, because IPPE is millimetres out when it looks straight down."""
    camera = Camera(prior.lens, size, np.eye(3), np.zeros(3))
    for zooms_left in range(2 if prior.height else 0, -1, -1):
        rays = ray_from_pixel(camera.lens, pixels)
        _, turn, shift = cv2.solvePnP(points, rays, np.eye(3), np.zeros(5), flags=cv2.SOLVEPNP_SQPNP)
        rotation = np.asarray(cv2.Rodrigues(turn)[0], float)
        camera = replace(camera, camera_from_table=rotation, position=-rotation.T @ np.ravel(shift))
        if zooms_left and prior.height and camera.position[2] > 0:
            camera = camera.nudged(np.eye(UNKNOWNS)[6] * np.log(prior.height / camera.position[2]))
    return camera


def camera_prior(camera: Camera, prior: Expected) -> tuple[Floats, Floats]:
    """For each of the camera's unknowns: how far it is from what was expected, and one over its variance."""
    away, firmness = np.zeros(UNKNOWNS), np.zeros(UNKNOWNS)
    now, then = camera.lens, prior.lens
    away[6] = np.log(now.matrix[0, 0] / then.matrix[0, 0])
    away[7:9] = (now.matrix - then.matrix)[:2, 2]
    away[9:] = now.distortion.ravel()[:2] - then.distortion.ravel()[:2]
    firmness[6:] = prior.spread**-2
    if prior.height:
        away[5], firmness[5] = camera.position[2] - prior.height, _TAPE_INCHES**-2
    return away, firmness


def fit_cards(
    start: Fit,
    centres: Floats,
    corners_px: Floats,
    prior: Expected,
    meant: Floats,
    laid: Floats = LAID_BY_HAND,
) -> Fit:
    """Least squares for the camera, the print scale and each card's offset and turn.

    How sharp the corners are and how carefully the cards were laid are both judged from the misfits, so
    curled or careless cards widen the camera's covariance. Each card is expected within `laid` of
    `meant`, which is shaped like `askew`.
    """
    camera, askew, corner_px = start.camera, start.askew, start.corner_px
    count, care = len(centres), 1.0
    first_card = UNKNOWNS + 1
    for _ in range(30):
        slopes, misses = _linearised(camera, centres, askew, corners_px)
        # One curled or half-covered card must not bend the lens to suit it.
        trust = np.repeat(_trust((misses.reshape(count, 8) ** 2).mean(1) / corner_px**2, 3), 8) / corner_px**2
        away, firmness = camera_prior(camera, prior)
        off = ((askew - meant) / laid) ** 2
        placed = _trust(off[:, :2].mean(1) / care**2, 5)
        card_firmness = np.column_stack([placed / care**2, placed / care**2, _trust(off[:, 2], 5)]) / laid**2
        away = np.concatenate([away, [camera.print_scale - 1], (askew - meant).ravel()])
        firmness = np.concatenate([firmness, [_PRINT_SCALE**-2], card_firmness.ravel()])

        covariance = np.linalg.inv((slopes.T * trust) @ slopes + np.diag(firmness + 1e-9)).astype(float)
        step = covariance @ (slopes.T @ (misses * trust) - firmness * away)
        # Focal length trades against height along a curve, which a long step would leave.
        step /= max(1.0, abs(step[6]) / 0.15)
        camera = replace(camera.nudged(step[:UNKNOWNS]), print_scale=camera.print_scale + step[UNKNOWNS])
        askew = askew + step[first_card:].reshape(-1, 3)

        from_picture = 1 - firmness * covariance.diagonal()
        left = misses - slopes @ step
        was = corner_px
        corner_px = float(np.sqrt((left**2 @ trust) * was**2 / max(len(left) - from_picture.sum(), 1)))
        corner_px = max(corner_px, _BEST_CORNER_PX)
        # The usual care counts as four measurements, for three cards say almost nothing of their own.
        offsets = from_picture[first_card:].reshape(-1, 3)[:, :2].sum()
        care = float(np.sqrt((4 + placed @ (((askew - meant) / laid)[:, :2] ** 2).sum(1)) / (4 + offsets)))
        # The covariance belongs to the place before the step, so the focal length too must have settled.
        if np.abs(slopes @ step).max() < 0.02 and abs(step[6]) < 5e-4 and abs(corner_px / was - 1) < 0.1:
            break
    return Fit(replace(camera, covariance=covariance[:UNKNOWNS, :UNKNOWNS]), askew, corner_px)


def _trust(squared: Floats, usual: float) -> Floats:
    """Full weight up to `usual` variances away, and a fading one beyond."""
    return np.asarray(np.minimum(1, usual / np.maximum(squared, 1e-12)))


def _linearised(camera: Camera, centres: Floats, askew: Floats, corners_px: Floats) -> tuple[Floats, Floats]:
    """How the corners' pixels change with every unknown, and how far they now miss."""
    count = len(centres)
    corners = card_corners(centres, askew, camera.print_scale)
    pixels, by_point, by_camera = camera.slopes(corners.reshape(-1, 3))
    by_shift = by_point[..., :2].reshape(count, 4, 2, 2)
    arms = (corners - corners.mean(1, keepdims=True))[..., :2, None]
    by_scale = by_shift @ arms / camera.print_scale
    by_own_card = np.concatenate([by_shift, by_shift @ (arms[:, :, ::-1] * [[-1], [1]])], -1)
    by_cards = by_own_card[..., None, :] * np.eye(count)[:, None, None, :, None]
    slopes = np.hstack([each.reshape(8 * count, -1) for each in (by_camera, by_scale, by_cards)])
    return slopes, corners_px.ravel() - pixels.ravel()
