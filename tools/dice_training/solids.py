"""The shapes of dice and of what gets mistaken for them, ray-marched once and painted many times.

Lengths are in die sides. The view is oblique: level faces keep their true shape, as in a rectified crop,
and a point one side lower is drawn `lean` sides further down the picture.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[np.float32]
Distance = Callable[[Array], Array]  # from (3, n) points to the surface

PX_PER_SIDE = 32
COCKED_RADIANS = 0.55


@dataclass(frozen=True)
class Solid:
    """One entry for each pixel that shows it."""

    rows: NDArray[np.intp]  # from where the middle of its top is drawn
    columns: NDArray[np.intp]
    points: Array  # (3, n), before it was turned by `yaw`
    normals: Array  # (3, n)
    heights: Array  # (n,) above the table
    parts: NDArray[np.intp]
    yaw: float
    size: float
    height: float
    tilt: float  # radians
    hinge: float  # the direction of the level line that it is tilted about

    @property
    def level_normals(self) -> Array:
        """As they were before it was tilted."""
        return rotation(0, self.tilt, self.hinge).T @ self.normals if self.tilt else self.normals


def rotation(yaw: float, tilt: float, hinge: float) -> Array:
    turns = [tilt * np.array([np.cos(hinge), np.sin(hinge), 0]), np.array([0.0, 0, yaw])]
    return np.matmul(*(cv2.Rodrigues(each)[0] for each in turns)).astype(np.float32)


def _vector(*values: float) -> Array:
    return np.array(values, np.float32)[:, None]


def _length(vectors: Array) -> Array:
    return np.sqrt((vectors * vectors).sum(0))


def _box(centre: Array, half: Array, bevel: float) -> Distance:
    def distance(points: Array) -> Array:
        beyond = np.abs(points - centre) - half + bevel
        return _length(np.maximum(beyond, 0)) + np.minimum(beyond.max(0), 0) - bevel

    return distance


def _ball(centre: Array, radius: float) -> Distance:
    return lambda points: _length(points - centre) - radius


def _rod(start: Array, end: Array, radius: float) -> Distance:
    along = end - start

    def distance(points: Array) -> Array:
        share = np.clip(((points - start) * along).sum(0) / (along * along).sum(), 0, 1)
        return _length(points - start - along * share) - radius

    return distance


def _drum(radius: float, height: float) -> Distance:
    return lambda points: np.maximum(_length(points[:2]) - radius, points[2] - height)


def _march(
    parts: Sequence[Distance], lean: float, size: float, height: float, rng: Generator, tilt: float = 0.0
) -> Solid:
    """`size` is its width, and no part reaches as far as that from its axis. It tilts about its top."""
    yaw, hinge = rng.uniform(0, 2 * np.pi, 2)
    if rng.random() < 0.6:  # on an edge, and not a corner
        hinge = yaw + rng.integers(4) * np.pi / 2
    turn = rotation(yaw, tilt, hinge)
    reach = int((0.8 + tilt * (0.6 + lean / 2)) * size * PX_PER_SIDE)
    rows, columns = np.mgrid[-reach : reach + int(lean * height * PX_PER_SIDE), -reach:reach].reshape(2, -1)
    starts = np.stack([columns, rows, 0 * rows]).astype(np.float32) / PX_PER_SIDE
    ray, top = turn.T @ _vector(0, -lean, -1) / np.float32(np.hypot(lean, 1)), _vector(0, 0, height)
    points = top + turn.T @ starts - (0.05 + 1.5 * tilt) * ray

    def distances(at: Array) -> Array:
        return np.stack([part(at) for part in parts])

    flying = np.arange(len(rows))
    for _ in range(28):
        step = distances(points.take(flying, 1)).min(0)
        points[:, flying] += ray * step
        flying = flying[(step > 0.004) & (step < 3) & (points[2, flying] > (-1 if tilt else 0))]
    hit = (points[2] > 0) & (distances(points).min(0) < 0.02)
    points = points.compress(hit, 1)
    here = distances(points)
    slope = np.stack([distances(points + 0.01 * _vector(*axis)).min(0) - here.min(0) for axis in np.eye(3)])
    normals = turn @ (slope / (_length(slope) + 1e-9))
    # Its lowest corner is on the table.
    lift = height * turn[2, 2] + size / 2 * np.abs(turn[2, :2]).sum()
    heights, struck = lift + (turn @ (points - top))[2], here.argmin(0)
    return Solid(rows[hit], columns[hit], points, normals, heights, struck, yaw, size, height, tilt, hinge)


def die(lean: float, rng: Generator, tilted: float) -> Solid:
    """From a casino's sharp cube to one with round faces. The share `tilted` lie at up to 45°."""
    size = rng.uniform(0.88, 1.12)
    centre = _vector(0, 0, size / 2)
    ground_off = rng.random() < 0.45
    cube = _box(centre, _vector(1, 1, 1) * size / 2, size * rng.uniform(0.02, 0.1 if ground_off else 0.19))
    corners = _ball(centre, size * (rng.uniform(0.67, 0.78) if ground_off else 1))
    tilt = rng.uniform(0.05, np.pi / 4) * (rng.random() < tilted)
    return _march(
        [lambda points: np.maximum(cube(points), corners(points))], lean, size, size, rng, float(tilt)
    )


def crate(lean: float, rng: Generator) -> Solid:
    half = rng.uniform(0.35, 0.65) * _vector(1, rng.uniform(0.85, 1.15), rng.uniform(0.7, 1.1))
    box = _box(half * _vector(0, 0, 1), half, rng.uniform(0.01, 0.08))
    return _march([box], lean, 2 * float(half.max()), 2 * float(half[2, 0]), rng)


def barrel(lean: float, rng: Generator) -> Solid:
    """Or, when it is low, a token."""
    radius, height = rng.uniform(0.35, 0.75), rng.choice([rng.uniform(0.08, 0.2), rng.uniform(0.7, 1.6)])
    return _march([_drum(radius, height)], lean, 2 * radius, height, rng)


def figure(lean: float, rng: Generator) -> Solid:
    """Its parts are the base, the head, the weapon, the pack and then armour."""
    height, shoulders, base = rng.uniform(1.7, 2.2), rng.uniform(0.2, 0.4), rng.uniform(0.7, 0.95)

    def near(x: float, y: float, z: float) -> Array:
        return _vector(*rng.normal([x, y, z * height], 0.035))

    parts = [
        _drum(base, 0.18),
        _ball(near(0, 0, 0.88), rng.uniform(0.12, 0.22)),
        _rod(near(0.1, 0.2, 0.62), near(rng.uniform(0.6, 1.1), rng.uniform(-0.5, 0.5), 0.65), 0.06),
        _box(near(-0.28, 0, 0.64), _vector(0.14, 0.2, 0.22) * rng.uniform(0.7, 1.3), 0.03),
        _rod(near(0, 0, 0.45), near(0, 0, 0.66), rng.uniform(0.2, 0.32)),
    ]
    for side in (-1, 1):
        parts.append(_ball(near(0, side * shoulders, 0.72), rng.uniform(0.14, 0.24)))
        parts.append(
            _rod(near(0, side * shoulders, 0.68), near(0.35, 0.12 * side, 0.6), rng.uniform(0.06, 0.12))
        )
        parts.append(_rod(near(0.15 * side, 0.22 * side, 0.1), near(0, 0.1 * side, 0.45), 0.13))
    return _march(parts, lean, 1.6, height, rng)


def bush(lean: float, rng: Generator) -> Solid:
    balls = [
        _ball(_vector(*rng.uniform(-0.65, 0.65, 2), rng.uniform(0.2, 0.55)), rng.uniform(0.3, 0.7))
        for _ in range(rng.integers(1, 8))
    ]
    return _march(balls, lean, 2.1, 1.25, rng)
