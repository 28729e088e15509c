"""What a piece stands on, where that puts it, and an honest error.

One camera sees well which ray a base is on, and roughly, by the tag's size, how far along it. Each
surface that the ray meets competes with something that nobody traced.
"""

from typing import NamedTuple

import numpy as np
import shapely

from tableumpire.board.ground import Board, Bools, Floats, Ints, Surface
from tableumpire.calibration.camera import radius_95
from tableumpire.vision.spots import Spots, pairs

# Standard deviations in inches. Of the table's height: paper on putty, on a mat.
_MAT = 0.012
# Of a feature's: guessed to the nearest quarter inch.
_GUESSED = 0.065
# Of an outline. A base may also hang over an edge.
_TRACED = 0.08
# So many pieces stand on something that is not traced: a crate, a rock or a step, usually about this high.
_UNTRACED, _USUAL_HEIGHT, _HEIGHT_SPREAD = 0.04, 1.15, 0.45
# A few are on something as low as a book, which only two cameras can tell.
_LOW_THINGS = 0.25
# A quarter as many are on a feature whose height is out by about this much.
_MISJUDGED, _MISJUDGED_BY = 0.25, 0.6
# While another height has this much of the chance, the error must reach it.
_RIVAL = 0.1
# The odds that a piece measured again is at the height where it was, give or take this many inches.
_STAYS, _SAME_HEIGHT = 1000, 0.2


class Rays(NamedTuple):
    """Where n bases may be: at `foot - lean * z`. There are k opinions of z, one for each print run."""

    foot: Spots  # (n,)
    lean: Spots  # (n,)
    covariance: Floats  # (n, 2, 2) at a given height
    heights: Floats  # (n, k)
    deviations: Floats  # (n, k)
    shares: Floats  # (k,)


class Stood(NamedTuple):
    points: Floats  # (n, 3)
    errors: Floats
    opinions: Ints  # which of the k was believed


def stand(board: Board, rays: Rays, before: Floats | None = None, *, untraced: bool = True) -> Stood:
    """`before` is the height at which each piece was, if it has not moved since."""
    measured, variance = rays.heights[:, None], rays.deviations[:, None] ** 2
    levels, spreads, support = (each[..., None] for each in _crossings(board, rays))

    # (n, surfaces, k). The measure has heavy tails: Student's t, with six degrees of freedom.
    both = variance + spreads**2
    surprise = 1 + (measured - levels) ** 2 / both / 6
    on_surface = support * 0.383 / np.sqrt(both) * surprise**-3.5
    # A height is as often typed exactly as guessed, so only a good measure is let move it.
    gain = (spreads**2 / both) ** 2 * np.minimum(1, 7 / 6 / surprise)
    likeliest = levels + gain * (measured - levels)

    free = rays.foot[:, None] - rays.lean[:, None] * rays.heights
    ground = board.ground_heights(free.real, free.imag)[:, None]
    chances = (
        np.concatenate([on_surface, untraced * _UNTRACED * _how_usual(measured - ground, ground > 0)], 1)
        * rays.shares
    )
    heights = np.concatenate([likeliest, measured], 1)
    reported = np.concatenate([np.broadcast_to(levels, likeliest.shape), np.maximum(measured, ground)], 1)
    variances = np.concatenate([spreads**2 * (1 - gain), variance], 1)
    count = len(rays.foot)
    chances, heights, reported, variances = (
        each.reshape(count, -1) for each in (chances, heights, reported, variances)
    )
    favoured = chances
    if before is not None:
        stays = np.abs(reported - before[:, None]) < _SAME_HEIGHT + 2 * np.sqrt(variances)
        favoured = chances * np.where(stays, _STAYS, 1)
        # A size is too rough a measure to take afresh on every frame: the piece would tremble.
        kept = stays & (np.arange(chances.shape[1]) >= on_surface[0].size)
        heights, reported = (np.where(kept, before[:, None], each) for each in (heights, reported))
    chosen = np.arange(count), favoured.argmax(1)
    z, lean = heights[chosen], pairs(rays.lean)
    errors = radius_95(rays.covariance + lean[:, :, None] * lean[:, None] * variances[chosen][:, None, None])
    errors += np.abs(rays.lean) * _furthest_rival(np.abs(heights - z[:, None]), chances)
    points = np.column_stack([pairs(rays.foot - rays.lean * z), reported[chosen]])
    return Stood(points, errors, chosen[1] % len(rays.shares))


def _furthest_rival(gaps: Floats, chances: Floats) -> Floats:
    """The least gap beyond which there is little chance."""
    beyond = ((gaps[:, None] >= gaps[..., None]) @ chances[..., None])[..., 0]
    return np.asarray((gaps * (beyond > _RIVAL * chances.sum(1, keepdims=True))).max(1))


def _how_usual(above: Floats, raised: Bools) -> Floats:
    """The density, for each inch, of standing that far above the ground as it was traced."""
    height = np.maximum(above, 1e-3)
    on_something = np.exp(-0.5 * (np.log(height / _USUAL_HEIGHT) / _HEIGHT_SPREAD) ** 2) / (
        height * _HEIGHT_SPREAD
    )
    on_something += _LOW_THINGS * np.exp(-height) * (above > 0.1)
    misjudged = _MISJUDGED * raised * np.exp(-0.5 * (above / _MISJUDGED_BY) ** 2) / _MISJUDGED_BY
    return np.asarray((on_something + misjudged) / np.sqrt(2 * np.pi))


def _crossings(board: Board, rays: Rays) -> tuple[Floats, Floats, Floats]:
    """For each ray and each nearby surface: its height there, the deviation of that, and its support."""
    near = [board.surfaces[0], *_surfaces_near(board, rays)]
    levels = np.tile([surface.height for surface in near], (len(rays.foot), 1)).astype(float)
    spreads = np.where(levels > 0, _GUESSED, _MAT)
    for column, surface in enumerate(near):
        if surface.slopes:
            levels[:, column], steepness = _on_hillside(surface, rays)
            share = levels[:, column] / surface.height
            spreads[:, column] = np.sqrt(_MAT**2 + (_GUESSED * share) ** 2 + (_TRACED * steepness) ** 2)
    off = _off_surface(near, rays.foot[:, None] - rays.lean[:, None] * levels, levels)
    return levels, spreads, (1 + (off / _TRACED) ** 2 / 4) ** -4


def _surfaces_near(board: Board, rays: Rays) -> list[Surface]:
    raised = board.surfaces[1:]
    if not raised:
        return []
    bounds = shapely.bounds(np.array([surface.shape for surface in raised], object))
    heights = np.array([surface.height for surface in raised])
    middles = pairs(rays.foot[:, None] - rays.lean[:, None] * heights / 2)
    reach = 0.5 + np.abs(rays.lean)[:, None, None] * heights[:, None] / 2
    near = ((middles > bounds[:, :2] - reach) & (middles < bounds[:, 2:] + reach)).all(-1).any(0)
    return [surface for surface, is_near in zip(raised, near, strict=True) if is_near]


def _on_hillside(hill: Surface, rays: Rays) -> tuple[Floats, Floats]:
    """Where each ray meets it, by Newton's method, and how steep it is there."""
    z = rays.heights[:, 0].clip(0, hill.height)
    for _ in range(2):
        at = rays.foot - rays.lean * z
        ground, slope = hill.at(at.real, at.imag)
        z = (z + (ground - z) / (1 + (slope * pairs(rays.lean)).sum(1)).clip(0.3)).clip(0, hill.height)
    return z, np.hypot(*slope.T)


def _off_surface(surfaces: list[Surface], bases: Spots, levels: Floats) -> Floats:
    """(n, surfaces) inches: how far each base would be outside its surface, or inside something taller."""
    off = np.zeros(bases.shape)
    shapes = np.array([surface.shape for surface in surfaces[1:]], object)
    if not len(shapes):
        return off
    points = np.asarray(shapely.points(pairs(bases)))
    off[:, 1:] = shapely.distance(shapes, points[:, 1:])
    solid = np.array([not surface.is_floor for surface in surfaces[1:]])
    # Only surfaces that are still in the running are tested against all the others.
    rows, columns = np.nonzero(off < 1)
    under = shapely.intersects_xy(shapes, bases[rows, columns, None].real, bases[rows, columns, None].imag)
    which, over = np.nonzero(under & solid & (levels[rows, columns, None] < levels[rows, 1:]))
    buried = rows[which], columns[which]
    np.maximum.at(off, buried, shapely.distance(shapely.boundary(shapes[over]), points[buried]))
    return off
