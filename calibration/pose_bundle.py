"""Several photos of one table, adjusted together so that they agree on where each card lies."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tableumpire.board.table import Table
from tableumpire.calibration.camera import UNKNOWNS, Camera
from tableumpire.calibration.card_layout import square_on
from tableumpire.calibration.pose import Pose
from tableumpire.calibration.pose_fit import (
    BEST_CORNER_PX,
    PRINT_SCALE,
    camera_prior,
    expected,
    linearised,
    newton_step,
    trust_in,
)
from tableumpire.calibration.pose_search import LAID_BY_HAND


def adjusted(poses: Sequence[Pose], table: Table) -> list[Camera]:
    """A bundle adjustment over every camera, the print scale and the cards. Covariances stay as they were.

    Alone, each photo bends its lens a little to suit cards that lie askew. No two bend the same way.
    """
    centres = np.array(list(table.anchor_centres().values()))
    cameras, used = [pose.camera for pose in poses], [[c for c in pose.cards if c.used] for pose in poses]
    askew, scale = np.zeros((len(centres), 3)), cameras[0].print_scale
    for card in (card for cards in used for card in cards):
        askew[card.code] = *card.offset, np.radians(card.turn)
    meant, own = square_on(askew), UNKNOWNS * len(poses)
    expectations = [pose.prior or expected(pose.camera.size, pose.camera.lens, None) for pose in poses]
    corner_px = np.ones(len(poses))
    for _ in range(8):
        rows, residuals = [], []
        for n, (camera, cards) in enumerate(zip(cameras, used, strict=True)):
            codes, corners_px = np.array([c.code for c in cards]), np.array([c.corners_px for c in cards])
            jacobian, misses = linearised(
                replace(camera, print_scale=scale), centres[codes], askew[codes], corners_px
            )
            # A card that was bumped between two photos must not drag either.
            weight = (
                np.repeat(trust_in((misses.reshape(-1, 8) ** 2).mean(1) / corner_px[n] ** 2, 3), 8)
                / corner_px[n]
            )
            row = np.zeros((len(misses), own + 1 + askew.size))
            of_cards = own + 1 + (3 * codes[:, None] + np.arange(3)).ravel()
            row[:, np.r_[n * UNKNOWNS : (n + 1) * UNKNOWNS, own, of_cards]] = jacobian
            rows.append(row * weight[:, None])
            residuals.append(misses * weight)
            corner_px[n] = max(1.5 * np.median(np.abs(misses)), corner_px[n] / 2, BEST_CORNER_PX)
        priors = [camera_prior(*each) for each in zip(cameras, expectations, strict=True)]
        priors.append((np.array([scale - 1]), np.array([PRINT_SCALE**-2])))
        priors.append(((askew - meant).ravel(), np.tile(LAID_BY_HAND**-2, len(centres))))
        away, precision = map(np.concatenate, zip(*priors, strict=True))
        step, _ = newton_step(np.vstack(rows), np.concatenate(residuals), away, precision)
        steps = step[:own].reshape(-1, UNKNOWNS)
        cameras = [camera.nudged(each) for camera, each in zip(cameras, steps, strict=True)]
        scale, askew = scale + step[own], askew + step[own + 1 :].reshape(-1, 3)
    return cameras
