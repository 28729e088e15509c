"""Sight done the slow and obvious way, from the scenario's keys as the manual words them."""

import math

import numpy as np
import shapely

from tableumpire.board.terrain import SOLID, WOODED, Terrain

ROWS = 20


def filled(feature, x, y, z):
    """x and y are (n,), and z is (rows, n)."""
    top = feature.height * shapely.contains_xy(feature.shape, x, y)
    if feature.foot:
        foot = shapely.Polygon(feature.foot)
        sloping = shapely.contains_xy(foot, x, y) & (top == 0)
        points = shapely.points(x[sloping], y[sloping])
        to_foot, to_top = foot.exterior.distance(points), feature.shape.distance(points)
        top[sloping] = feature.height * to_foot / (to_foot + to_top)
    solid = z < top
    if feature.kind == "floor":
        solid &= z > (feature.height - 0.125 if feature.bottom is None else feature.bottom)
    for each in feature.openings:
        solid &= ~(
            (np.hypot(x - each.at[0], y - each.at[1]) < each.width / 2) & (z > each.bottom) & (z < each.top)
        )
    return solid


def prism(standing):
    outline = shapely.Point(standing.stance.point).buffer(standing.piece.radius).exterior.coords[:-1]
    return Terrain(name="figure", kind="floor", outline=outline, bottom=standing.feet, height=standing.eye[2])


def stopped(features, start, end, heights, steps):
    """For each of those heights at `end`, whether the ray to it steps into something."""
    shares = np.linspace(0, 1, steps)
    x, y = (start[:2] + np.outer(shares, end - start[:2])).T
    z = np.reshape(start[2], (-1, 1)) + np.outer(heights - start[2], shares)
    hit = np.zeros(len(heights), bool)
    for feature in features:
        counts = shapely.contains_xy(feature.footprint, x, y)
        if feature.kind in WOODED:
            counts &= ~np.minimum.accumulate(counts) & ~np.minimum.accumulate(counts[::-1])[::-1]
        if counts.any():
            hit |= filled(feature, x[counts], y[counts], z[:, counts]).any(1)
    return hit


def shown_by_walking_rays(board, observer, target, bystanders=(), eye=None):
    """Steps along rays to a grid on the target, asking at each step what it is inside."""
    eye, centre = eye or observer.eye, target.stance.point
    across = np.array([eye[1] - centre[1], centre[0] - eye[0]]) / math.dist(eye[:2], centre)
    heights = target.feet + (np.arange(ROWS) + 0.5) / ROWS * target.piece.height
    screens = [each for each in board.terrain if each.kind in SOLID | WOODED]
    firm = [each for each in screens if each.kind in SOLID - {"hedge"}]
    firm += [each for each in screens if each.kind == "hedge" and each not in board.features_at(*centre)]
    screens += [prism(each) for each in bystanders if each not in (observer, target)]
    seen = []
    for side in (np.arange(ROWS) + 0.5) / ROWS - 0.5:
        column = centre + across * side * target.piece.base[0]
        is_him = ~stopped(firm, (*centre, heights), column, heights, 30)
        seen += list(~stopped(screens, eye, column, heights, 1000)[is_him])
    return np.mean(seen)
