"""The camera that best explains the anchor cards, each of which lies a little askew."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.calibration.camera import FOCAL, HEIGHT, STRETCH, UNKNOWNS, Camera, ray_from_pixel
from tableumpire.calibration.card_layout import card_corners
from tableumpire.calibration.lens import Lens, Size

# These are standard deviations.
PRINT_SCALE = 0.03
# The logarithm of the focal length, the principal point as a share of the picture's long side, k1, k2,
# and the logarithm of the stretch.
_GOOD_CALIBRATION = np.array([0.003, 0.0015, 0.0015, 0.003, 0.003, 0.0002])
_ANY_WEBCAM = np.array([0.3, 0.008, 0.008, 0.12, 0.06, 0.0002])
# 70° across the long side.
_USUAL_FOCAL = 0.72
# A height read off a tape to the nearest inch, to a lens whose centre is somewhere inside the camera.
_TAPE_INCHES = 0.5
# How well anybody could guess a height that was not typed.
_GUESSED_INCHES = 15.0
BEST_CORNER_PX = 0.02
# The expected spread counts as this many measurements, for three cards say almost nothing of their own.
_USUAL_CARE = 3


@dataclass(frozen=True)
class Expected:
    """What is believed of the camera before the picture is looked at."""

    lens: Lens
    spread: Floats  # (6,) of the lens's unknowns
    height: float | None


@dataclass(frozen=True)
class Cards:
    """The cards that were seen, and how each is expected to lie."""

    centres: Floats  # (n, 2) inches: their proper places
    corners_px: Floats  # (n, 4, 2)
    meant: Floats  # (n, 3): x, y and turn in radians from that place
    spread: Floats  # (3,) about `meant`


@dataclass(frozen=True)
class Fit:
    camera: Camera
    askew: Floats  # (n, 3): each card's x, y and turn in radians from its place
    # Both of these start wide, so that no card is taken for an outlier before the rest have been heard.
    corner_px: float = 1.0  # how far the corners typically lie from where the fit puts them
    carelessness: float = 5.0  # how far the cards lie from where they were meant to, in expected spreads
    # How likely the prior made these corners: the logarithm, by Laplace's method, less a constant.
    log_evidence: float = 0.0
    freedom: float = _USUAL_CARE  # the degrees of freedom behind `carelessness`

    @property
    def cautious_camera(self) -> Camera:
        """Its 95% circles allow for `carelessness` being only an estimate, as Student's t does."""
        normal = -2 * math.log(0.05)
        widening = self.freedom * math.expm1(normal / self.freedom) / normal
        return replace(self.camera, covariance=widening * self.camera.covariance)


def expected(size: Size, lens: Lens | None, camera_height: float | None) -> Expected:
    in_pixels = np.array([1, max(size), max(size), 1, 1, 1])
    if lens is not None:
        return Expected(lens.fitted(size), _GOOD_CALIBRATION * in_pixels, None)
    focal = _USUAL_FOCAL * max(size)
    matrix = np.array([[focal, 0, (size[0] - 1) / 2], [0, focal, (size[1] - 1) / 2], [0, 0, 1]])
    return Expected(Lens(matrix, np.zeros(5), size), _ANY_WEBCAM * in_pixels, camera_height)


def rough_camera(points: Floats, pixels: Floats, size: Size, prior: Expected) -> Camera:
    """A start for the fit. SQPNP, because IPPE is millimetres out when it looks straight down."""
    camera = Camera(prior.lens, size, np.eye(3), np.zeros(3))
    for zooms_left in range(2 if prior.height else 0, -1, -1):
        rays = ray_from_pixel(camera.lens, pixels).reshape(-1, 2)
        _, turn, shift = cv2.solvePnP(
            points.reshape(-1, 3), rays, np.eye(3), np.zeros(5), flags=cv2.SOLVEPNP_SQPNP
        )
        rotation = np.asarray(cv2.Rodrigues(turn)[0], float)
        camera = replace(camera, camera_from_table=rotation, position=-rotation.T @ np.ravel(shift))
        if zooms_left and prior.height and camera.position[2] > 0:
            camera = camera.nudged(np.eye(UNKNOWNS)[FOCAL] * (prior.height / camera.position[2] - 1))
    return camera


def camera_prior(camera: Camera, prior: Expected) -> tuple[Floats, Floats]:
    """For each of the camera's unknowns: how far it is from what was expected, and one over its variance."""
    away, firmness = np.zeros(UNKNOWNS), np.zeros(UNKNOWNS)
    now, then = camera.lens, prior.lens
    along_x, along_y = np.log(now.matrix.diagonal()[:2] / then.matrix.diagonal()[:2])
    away[FOCAL], away[STRETCH] = along_y, along_x - along_y
    away[7:9] = (now.matrix - then.matrix)[:2, 2]
    away[9:11] = now.distortion.ravel()[:2] - then.distortion.ravel()[:2]
    firmness[FOCAL:] = prior.spread**-2
    if prior.height:
        away[HEIGHT], firmness[HEIGHT] = camera.position[2] - prior.height, _TAPE_INCHES**-2
    return away, firmness


def worst_surprise(camera: Camera, prior: Expected) -> float:
    """By how many standard deviations the picture contradicts the prior, in its worst unknown."""
    away, firmness = camera_prior(camera, prior)
    held = firmness > 0
    # The picture can pull an unknown only as far as it has narrowed it: this is Baarda's w-test.
    narrowed = 1 / firmness[held] - camera.covariance.diagonal()[held]
    return float(np.max(np.abs(away[held]) / np.sqrt(np.maximum(narrowed, 1e-6 / firmness[held]))))


def fit_cards(fit: Fit, cards: Cards, prior: Expected) -> Fit:
    """Least squares for the camera, the print scale and each card's offset and turn.

    How sharp the corners are and how carefully the cards were laid are both judged from the misfits, so
    curled or careless cards widen the camera's covariance.
    """
    for done in range(30):
        # With no lens or height the cards barely fix the focal length, and whole steps swing to and fro.
        before, fit = fit, _improved(fit, cards, prior, 1.0 if done < 4 else 3 / done)
        changes = fit.corner_px / before.corner_px - 1, fit.carelessness / before.carelessness - 1
        # The covariance belongs to the camera before the last step, so that step must be small.
        moved = np.linalg.norm(fit.camera.position - before.camera.position) / abs(fit.camera.position[2])
        if moved < 3e-4 and np.abs(changes).max() < 0.05:
            break
    return fit


def _improved(fit: Fit, cards: Cards, prior: Expected, stride: float) -> Fit:
    slopes, misses = linearised(fit.camera, cards.centres, fit.askew, cards.corners_px)
    slopes, misses = slopes / fit.corner_px, misses / fit.corner_px
    # One curled card must not bend the lens to suit it, nor one bumped card move the table.
    trust = np.repeat(trust_in((misses.reshape(-1, 8) ** 2).mean(1), 3), 8)
    spread = cards.spread * (fit.carelessness, fit.carelessness, 1)
    off = ((fit.askew - cards.meant) / spread) ** 2
    placed = trust_in(off[:, :2].mean(1), 4)
    of_cards = np.column_stack([placed, placed, trust_in(off[:, 2], 5)]) / spread**2
    away, firmness = camera_prior(fit.camera, prior)
    away = np.concatenate([away, [fit.camera.print_scale - 1], (fit.askew - cards.meant).ravel()])
    firmness = np.concatenate([firmness, [PRINT_SCALE**-2], of_cards.ravel()])

    step, covariance = newton_step(slopes * np.sqrt(trust)[:, None], misses * np.sqrt(trust), away, firmness)
    left = misses - slopes @ step
    log_evidence = 0.5 * (
        (np.log(trust / fit.corner_px**2) - trust * left**2).sum()
        + (np.log(np.maximum(firmness, _GUESSED_INCHES**-2)) - firmness * (away + step) ** 2).sum()
        + np.linalg.slogdet(covariance)[1]
    )
    step *= stride
    camera = replace(
        fit.camera.nudged(step[:UNKNOWNS]),
        covariance=covariance[:UNKNOWNS, :UNKNOWNS],
        print_scale=fit.camera.print_scale + step[UNKNOWNS],
    )
    askew = fit.askew + step[UNKNOWNS + 1 :].reshape(-1, 3)

    # Each spread is the misfits' sum of squares over the number of them that the fit left free.
    from_picture = 1 - firmness * covariance.diagonal()
    corner_px = fit.corner_px * np.sqrt(left**2 @ trust / max(len(misses) - from_picture.sum(), 1))
    squares = placed @ (((askew - cards.meant) / cards.spread)[:, :2] ** 2).sum(1)
    freedom = _USUAL_CARE + float(from_picture[UNKNOWNS + 1 :].reshape(-1, 3)[:, :2].sum())
    carelessness = math.sqrt((_USUAL_CARE + squares) / freedom)
    return Fit(
        camera, askew, max(float(corner_px), BEST_CORNER_PX), carelessness, float(log_evidence), freedom
    )


def newton_step(slopes: Floats, misses: Floats, away: Floats, firmness: Floats) -> tuple[Floats, Floats]:
    """The step and its covariance, for misses in standard deviations. The camera's unknowns come first."""
    covariance = np.linalg.inv(slopes.T @ slopes + np.diag(firmness + 1e-9)).astype(float)
    step = covariance @ (slopes.T @ misses - firmness * away)
    # Focal length trades against height and distortion along a curve, which a long step would leave.
    return step / max(1.0, abs(step[FOCAL]) / 0.15), covariance


def trust_in(squared: Floats, usual: float) -> Floats:
    """Full weight up to `usual` variances away, and a fading one beyond."""
    return np.asarray(np.minimum(1, usual / np.maximum(squared, 1e-12)))


def linearised(camera: Camera, centres: Floats, askew: Floats, corners_px: Floats) -> tuple[Floats, Floats]:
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
