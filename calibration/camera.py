"""A lens at a known place above the table."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tableumpire.board.ground import Floats
from tableumpire.calibration.lens import Lens, fisheye_radius

# What a pose fit may change, in this order: a small turn about the camera's own axes (3), its position (3),
# the focal length as a share of itself, the principal point (2), k1, k2, and the picture's stretch along x.
UNKNOWNS = 12
HEIGHT, FOCAL, STRETCH = 5, 6, 11
# A fisheye may see sideways and beyond, where a ray has no x/z. No table lies there.
_WIDEST_ANGLE = np.radians(88)
_NO_MOVE = np.zeros(3)
_EXACT = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 60, 1e-5)


@dataclass(frozen=True, eq=False)
class Camera:
    lens: Lens
    size: tuple[int, int]  # of the picture: width, height
    camera_from_table: Floats  # (3, 3) rotation
    position: Floats  # (3,) inches, in the table's frame
    covariance: Floats = field(default_factory=lambda: np.zeros((UNKNOWNS, UNKNOWNS)))
    print_scale: float = 1.0  # the anchor cards' size, as a share of what it should be

    def pixel_from_table(self, points: ArrayLike) -> Floats:
        """(..., 3) inches to (..., 2) pixels."""
        local = (np.asarray(points, float) - self.position) @ self.camera_from_table.T
        return pixel_from_ray(self.lens, local[..., :2] / local[..., 2:])

    def table_from_pixel(self, pixels: ArrayLike, z: ArrayLike = 0.0) -> Floats:
        """(..., 2) pixels to (..., 3) inches: where each ray meets the height `z`."""
        rays = ray_from_pixel(self.lens, pixels) @ self.camera_from_table[:2] + self.camera_from_table[2]
        along = (np.asarray(z, float) - self.position[2]) / rays[..., 2]
        return np.asarray(self.position + rays * along[..., None])

    def slopes(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """For (n, 3) points: their pixels, and how those change with the point and with the `UNKNOWNS`.

        The shapes are (n, 2), (n, 2, 3) and (n, 2, UNKNOWNS).
        """
        local = (points - self.position) @ self.camera_from_table.T
        pixels, by = _projected(self.lens, local)
        by_point = by[..., 3:6] @ self.camera_from_table
        by_focals = by[..., 6:8] * self.lens.matrix.diagonal()[:2]
        by_lens = by_focals.sum(-1, keepdims=True), by[..., 8:12], by_focals[..., :1]
        return pixels, by_point, np.concatenate([by[..., :3], -by_point, *by_lens], -1)

    def nudged(self, step: Floats) -> "Camera":
        """With `step` added to the `UNKNOWNS`."""
        matrix, distortion = self.lens.matrix.copy(), self.lens.distortion.flatten()
        matrix[:2, :2] *= 1 + step[FOCAL]
        matrix[0, 0] *= 1 + step[STRETCH]
        matrix[:2, 2] += step[7:9]
        distortion[:2] += step[9:11]
        turned = np.asarray(cv2.Rodrigues(step[:3])[0], float) @ self.camera_from_table
        lens = replace(self.lens, matrix=matrix, distortion=distortion, size=self.size)
        return Camera(lens, self.size, turned, self.position + step[3:6], self.covariance, self.print_scale)

    def doubt(self, points: Floats) -> Floats:
        """(n, 2, 2) square inches: how unsure the pose and the lens leave x and y at (n, 3) points."""
        shifts = self._shifts(points)
        return np.asarray(shifts @ self.covariance @ shifts.transpose(0, 2, 1))

    def as_unsure_as(self, before: "Camera", points: Floats) -> "Camera":
        """For a camera that was moved, and found again by (n, 3) points whose places `before` gave.

        Its errors are those that leave the same lens and the same points as wrong as they were.
        """
        then, now = (camera._shifts(points).reshape(-1, UNKNOWNS) for camera in (before, self))
        then[:, 6:] -= now[:, 6:]
        carried = np.eye(UNKNOWNS)
        carried[:6] = np.linalg.lstsq(now[:, :6], then, rcond=None)[0]
        return replace(self, covariance=carried @ before.covariance @ carried.T)

    def _shifts(self, points: Floats) -> Floats:
        _, by_point, by_unknown = self.slopes(points)
        return np.asarray(np.linalg.solve(by_point[..., :2], by_unknown), float)


def radius_95(covariance: Floats) -> Floats:
    """The circle that holds 95% of each (..., 2, 2) normal distribution, to within 1%."""
    narrow, wide = np.moveaxis(np.maximum(np.linalg.eigvalsh(covariance), 1e-18), -1, 0)
    # 1.96 deviations when it is a line and 2.45 when it is round.
    return np.asarray(np.sqrt(wide) * (1.96 + 0.488 * (narrow / wide) ** 1.4))


def _projected(lens: Lens, local: Floats) -> tuple[Floats, Floats]:
    """(n, 2) pixels, and their (n, 2, 12) Jacobian by turn, shift, focal lengths, centre, k1 and k2."""
    if lens.fisheye:
        pixels, jacobian = cv2.fisheye.projectPoints(
            local[None], _NO_MOVE, _NO_MOVE, lens.matrix, lens.distortion.ravel()[:4]
        )
        columns = np.r_[8:14, 0:6]
    else:
        pixels, jacobian = cv2.projectPoints(local, _NO_MOVE, _NO_MOVE, lens.matrix, lens.distortion)
        columns = np.r_[0:12]
    by = np.asarray(jacobian, float).reshape(len(local), 2, -1)
    return np.asarray(pixels, float).reshape(-1, 2), by[..., columns]


def pixel_from_ray(lens: Lens, rays: Floats) -> Floats:
    """(..., 2) directions, as x/z and y/z, to pixels. `cv2.projectPoints` also works out slopes, slowly."""
    if lens.fisheye:
        tangents = np.maximum(np.linalg.norm(rays, axis=-1, keepdims=True), 1e-12)
        bent = rays * fisheye_radius(lens.distortion, np.arctan(tangents))[0] / tangents
        return np.asarray(bent * lens.matrix.diagonal()[:2] + lens.matrix[:2, 2])
    terms = lens.distortion.ravel().tolist()
    if any(terms[8:]) and rays.size:
        local = np.concatenate([rays, np.ones_like(rays[..., :1])], -1).reshape(-1, 3)
        exact = cv2.projectPoints(local, _NO_MOVE, _NO_MOVE, lens.matrix, lens.distortion)[0]
        return np.asarray(exact, float).reshape(rays.shape)
    k1, k2, p1, p2, k3, k4, k5, k6 = (terms + [0.0] * 8)[:8]
    x, y = rays[..., 0], rays[..., 1]
    r2 = x * x + y * y
    gain = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
    if k4 or k5 or k6:
        gain /= 1 + r2 * (k4 + r2 * (k5 + r2 * k6))
    if p1 or p2:
        gain += 2 * (p1 * y + p2 * x)
        x, y = x * gain + p2 * r2, y * gain + p1 * r2
    else:
        x, y = x * gain, y * gain
    (fx, _, cx), (_, fy, cy), _ = lens.matrix.tolist()
    pixels = np.empty(rays.shape)
    pixels[..., 0], pixels[..., 1] = fx * x + cx, fy * y + cy
    return pixels


def ray_from_pixel(lens: Lens, pixels: ArrayLike) -> Floats:
    """The inverse of `pixel_from_ray`. OpenCV's usual five rounds leave pixels of error in a wide lens."""
    given = np.array(pixels, float)
    if not given.size:
        return given
    if lens.fisheye:
        bent = (given - lens.matrix[:2, 2]) / lens.matrix.diagonal()[:2]
        radii = np.maximum(np.linalg.norm(bent, axis=-1, keepdims=True), 1e-12)
        angles = np.minimum(radii, 1.0)
        for _ in range(8):
            reached, growth = fisheye_radius(lens.distortion, angles)
            angles = np.clip(angles + (radii - reached) / np.maximum(growth, 0.1), 0, _WIDEST_ANGLE)
        return np.asarray(bent * np.tan(angles) / radii)
    # OpenCV 5 folded `undistortPointsIter` into `undistortPoints`.
    undistort = getattr(cv2, "undistortPointsIter", cv2.undistortPoints)
    rays = undistort(given.reshape(-1, 1, 2), lens.matrix, lens.distortion, R=None, P=None, criteria=_EXACT)
    return np.asarray(rays, float).reshape(given.shape)
