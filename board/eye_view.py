"""What an observer sees of a target and of all that is between them, cast by the rays that give the verdict.

The picture is an upright window through the target, so each of its columns is one ray in plan.
"""

from typing import NamedTuple

import numpy as np

from tableumpire.board.arrays import Bools, Floats, Ints
from tableumpire.board.pairs import Pairs
from tableumpire.board.rays import NO_WAY, Fans, Stretches
from tableumpire.board.shadows import Shadows
from tableumpire.board.sight import Figures

# The window's height, in those of the target.
_SURROUNDINGS = 3.2
# How far the view goes, in distances to the target.
_BACKDROP = 4
_HILLSIDE_STEPS = np.linspace(0, 1, 96)
_STRETCHES_AT_ONCE = 2000


class EyeView(NamedTuple):
    """Arrays (rows, columns), from the top left."""

    thing: Ints  # what is nearest: an index into the terrain and then the bystanders, or -1
    points: Floats  # (rows, columns, 3) where that is, or where the ray meets the table; NaN for the sky
    behind: Bools  # it is beyond the target, or is the woods that he stands in
    target: Bools
    seen: Bools  # the part of the target that is in view


def eye_view(pairs: Pairs, observer: int, target: int, columns: int, rows: int) -> EyeView:
    figures = Figures(pairs.board, pairs.standings, pairs.bystanders)
    pair = np.array([observer]), np.array([target])
    anywhere = pairs.conventions.sight_from == "anywhere"
    eye = figures.best_looks(*pair)[1] if anywhere else figures.eyes(*pair, 0, 1)
    foot, width, height = figures.feet[pair[1]], figures.widths(*pair), figures.height[pair[1]]
    pixel = max(height[0] * _SURROUNDINGS / rows, width[0] * 2 / columns)
    left = ((columns - 1) / 2 - np.arange(columns)) * pixel
    up = ((rows - 1) / 2 - np.arange(rows)) * pixel + height / 2

    def fans(wide: Floats, lowest: float, high: Floats, further: float = 1) -> Fans:
        bottom = eye + (foot + np.array([0, 0, lowest]) - eye) * further
        return Fans(figures.solids, eye, bottom, wide * further, high * further, figures.themselves(*pair))

    def scenery(further: float) -> tuple[Ints, Floats]:
        window = fans(np.array([columns * pixel]), up[-1], np.array([rows * pixel]), further)
        return _nearest(window, left / (columns * pixel), (foot[0, 2] + up - eye[0, 2]) * further)

    (thing, points), (backdrop, far_points) = scenery(1), scenery(_BACKDROP)
    behind = (thing < 0) & (backdrop >= 0)
    thing[behind], points[behind] = backdrop[behind], far_points[behind]
    across = np.flatnonzero(np.abs(left) <= width / 2)
    whole, seen = np.zeros((2, rows, columns), bool)
    shadows = Shadows(fans(width, 0, height), left[across] / width)
    shares = (up / height)[:, None]
    whole[:, across] = (shares >= shadows.foot) & (shares <= shadows.head)
    shaded = np.zeros((len(across), rows), bool)
    np.logical_or.at(shaded, shadows.ray, ((shares >= shadows.low) & (shares <= shadows.high)).T)
    seen[:, across] = whole[:, across] & ~shaded.T
    return EyeView(thing, points, behind, whole, seen)


def _nearest(window: Fans, columns: Floats, rises: Floats) -> tuple[Ints, Floats]:
    """`rises` is how much higher than the eye each row's ray is at the window."""
    solids, eye = window.solids, window.eye[0, 2]
    rises = np.where(rises == 0, NO_WAY, rises)
    depth = np.tile(np.where(rises < 0, -eye / rises, np.inf), (len(columns), 1))  # the table, as t
    thing = np.full(depth.shape, -1, np.intp)
    found = window.stretches(columns)
    for pair in np.unique(found.pair):
        slab, within = window.slab[pair], np.flatnonzero(found.pair == pair)
        hits = np.full(depth.shape, np.inf)
        for part in np.array_split(within, len(within) // _STRETCHES_AT_ONCE + 1):
            np.minimum.at(hits, found.column[part], _hits(window, slab, found.take(part), columns, rises))
        thing[hits < depth] = solids.owner[slab]
        depth = np.minimum(depth, hits)
    t = np.where(np.isinf(depth), np.nan, depth).T
    x, y = window.points(np.zeros(1, np.intp), columns, t)
    return thing.T, np.stack([x, y, eye + t * rises[:, None]], -1)


def _hits(window: Fans, slab: int, found: Stretches, columns: Floats, rises: Floats) -> Floats:
    """(stretches, rows): the t at which each ray first is in the slab, or infinity."""
    solid, eye = window.solids.slabs[slab], window.eye[0, 2]
    near, far = found.near[:, None], found.far[:, None]
    if solid.relief is None:
        through = np.sort([(solid.bottom - eye) / rises, (solid.top - eye) / rises], 0)
        first = np.maximum(near, through[0])
        return np.where(first <= np.minimum(far, through[1]), first, np.inf)
    t = np.maximum(near + (far - near) * _HILLSIDE_STEPS, NO_WAY)
    ground = solid.relief.heights(*window.points(np.zeros(1, np.intp), columns[found.column, None], t))
    skylines = np.maximum.accumulate((ground - eye) / t, 1)
    return np.array([np.interp(rises, *each, right=np.inf) for each in zip(skylines, t, strict=True)])
