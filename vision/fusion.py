"""One answer from what several cameras saw at one moment.

Each camera knows which ray a base is on. Where the rays cross gives its height far better than a tag's size
does, and the terrain is asked only then.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import multimode

import numpy as np

from tableumpire.board.ground import Board, Floats
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.pieces import Die, Stance
from tableumpire.vision.readings import Reading, Scan, Sighting
from tableumpire.vision.tags.standing import Rays, stand

# Rays that miss each other by this many standard deviations, and by this many inches, are of two things.
_APART, _APART_INCHES = 5.0, 0.15
# A size is now and then far out, which must not bend what the rays say.
_SIZE_CAUTION = 2.0


def fuse(board: Board, readings: Sequence[Reading]) -> Reading:
    """From one piece's readings by different cameras. Any that disagrees with the most is left out.

    The `source` and `tab` are those of the surest that is left.
    """
    return _fused(board, agreeing(readings)[0])


def agreeing(readings: Sequence[Reading]) -> list[list[Reading]]:
    """One piece's readings, grouped by the place that they show. The best attested comes first."""
    groups: list[list[Reading]] = []
    for reading in sorted(readings, key=lambda each: each.stance.error):
        group = next((group for group in groups if all(_agree(reading, each) for each in group)), None)
        if group is None:
            groups.append(group := [])
        group.append(reading)
    return sorted(groups, key=lambda group: (-len(group), math.hypot(*group[0].stance.point)))


def fuse_scans(board: Board, names: Sequence[str], scans: Sequence[Scan]) -> Scan:
    """The camera is the first's, and the pieces are in the order of `names`."""
    if len(scans) == 1:
        return scans[0]
    readings = [each for scan in scans for each in (*scan.pieces, *scan.copies)]
    places = [agreeing([each for each in readings if each.name == name]) for name in names]
    strangers = {each.code: each for scan in reversed(scans) for each in scan.strangers}
    return Scan(
        scans[0].camera,
        tuple(_fused(board, groups[0]) for groups in places if groups),
        _dice(board, scans),
        tuple(strangers.values()),
        tuple(_fused(board, group) for groups in places for group in groups[1:]),
    )


def _fused(board: Board, readings: Sequence[Reading]) -> Reading:
    sightings = [each.sighting for each in readings if each.sighting]
    if len(sightings) < 2:
        return readings[0]
    crossing = _crossing(sightings)
    foot, lean, covariance, height, deviation = (np.array([each]) for each in crossing)
    rays = Rays(foot, lean, covariance, height[None], deviation[None], np.ones(1))
    stood = stand(board, rays)
    ahead = sum(
        cmath.rect(1 / np.trace(each.sighting.covariance), math.radians(each.stance.facing))
        for each in readings
        if each.sighting
    )
    x, y, z = stood.points[0].tolist()
    stance = Stance(x, y, z, math.degrees(cmath.phase(ahead)) % 360, float(stood.errors[0]))
    return replace(readings[0], stance=stance, sighting=crossing)


def _crossing(sightings: Sequence[Sighting]) -> Sighting:
    """Weighted least squares for x, y and z."""
    information, pull = np.zeros((3, 3)), np.zeros(3)
    for each in sightings:
        jacobian = np.column_stack([np.eye(2), _pair(each.lean)])
        weighted = jacobian.T @ np.linalg.inv(each.covariance)
        by_size = np.array([0, 0, (_SIZE_CAUTION * each.deviation) ** -2])
        information += weighted @ jacobian + np.diag(by_size)
        pull += weighted @ _pair(each.foot) + by_size * each.height
    covariance = np.linalg.inv(information)
    x, y, z = (covariance @ pull).tolist()
    lean = -complex(*covariance[:2, 2]) / covariance[2, 2]
    # All cameras go by the same cards, so together they place the table no better than the best does.
    across = min((each.covariance for each in sightings), key=np.trace)
    return Sighting(complex(x, y) + lean * z, lean, across, z, math.sqrt(covariance[2, 2]))


def _agree(one: Reading, other: Reading) -> bool:
    if one.sighting is None or other.sighting is None:
        return one.stance.gap(other.stance) < one.stance.error + other.stance.error + _APART_INCHES
    a, b = one.sighting, other.sighting
    crossing = _crossing([a, b])
    miss = _pair(a.foot - b.foot - (a.lean - b.lean) * crossing.height)
    squares = miss @ np.linalg.solve(
        a.covariance + b.covariance + np.eye(2) * (_APART_INCHES / _APART) ** 2, miss
    )
    squares += sum(
        ((each.height - crossing.height) / (_SIZE_CAUTION * each.deviation)) ** 2 for each in (a, b)
    )
    return bool(squares < _APART**2)


def _dice(board: Board, scans: Sequence[Scan]) -> tuple[Die, ...]:
    """A die seen from several sides is one die. If they disagree on its value, it is unread."""
    side = board.table.die_mm / MM_PER_INCH
    groups: list[list[Die]] = []
    for scan in scans:
        earlier = list(groups)
        for die in scan.dice:
            near = [
                group for group in earlier if math.dist((die.x, die.y), (group[0].x, group[0].y)) < 0.7 * side
            ]
            if near:
                near[0].append(die)
            else:
                groups.append([die])
    return tuple(group[0]._replace(value=_agreed([each.value for each in group])) for group in groups)


def _agreed(values: Sequence[int | None]) -> int | None:
    commonest = multimode(filter(None, values))
    return commonest[0] if len(commonest) == 1 else None


def _pair(point: complex) -> Floats:
    return np.array([point.real, point.imag])
