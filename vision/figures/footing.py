"""Between where a base stands and where it shows on the table's plane."""

import math

import numpy as np
import shapely

from tableumpire.board.ground import Board, Floats
from tableumpire.board.pieces import Stance
from tableumpire.board.terrain import SOLID
from tableumpire.calibration.camera import Camera, radius_95

# Inches, 95 times in 100: for a whole rim, and further for each share of it that is missing from a half.
_CLEAR_ERROR, _FAINT_ERROR = 0.11, 0.6
_SPREADS = 2.0  # or so many times the spread of the places that fit
# Heights are guessed, and a base is a few millimetres thick.
_HEIGHT_ERROR = 0.2


def shown_at(camera: Camera, x: float, y: float, z: float) -> Floats:
    eye = camera.position
    return np.asarray(eye[:2] + ((x, y) - eye[:2]) * eye[2] / max(eye[2] - z, 1.0))


def heights_at(board: Board, x: float, y: float) -> list[float]:
    """Of the surfaces that a figure could stand on there, from the lowest."""
    z, _, exposed = board.surfaces_at(x, y)
    return sorted(z[exposed].tolist())


def is_behind_terrain(board: Board, camera: Camera, point: Floats) -> bool:
    # A floor is thinner than the steps.
    floors = [(each.underside + each.height) / 2 - point[2] for each in board.terrain if each.kind == "floor"]
    rises = np.append(np.linspace(0.2, 6, 30), [rise for rise in floors if rise > 0.2])
    ray = point + (camera.position - point) * rises[:, None] / (camera.position[2] - point[2])
    return bool(board.solid_at(ray[:, 0], ray[:, 1], ray[:, 2], SOLID).any())


def stance_of(board: Board, camera: Camera, shown: Floats, rim: float, spread: float) -> Stance:
    """On the lowest surface in view there. The error reaches any other, such as a floor."""
    lean = (shown - camera.position[:2]) / camera.position[2]
    best, *rivals = _places(board, camera, shown, lean)
    own = max(_CLEAR_ERROR + _FAINT_ERROR * max(0.4 - rim, 0), _SPREADS * spread)
    error = math.hypot(own, radius_95(camera.doubt(best[None]))[0], _HEIGHT_ERROR * math.hypot(*lean))
    error += max((math.dist(best[:2], rival[:2]) for rival in rivals), default=0.0)
    x, y, height = best.tolist()
    return Stance(x, y, height, 0.0, error)


def _places(board: Board, camera: Camera, shown: Floats, lean: Floats) -> list[Floats]:
    places: list[Floats] = []
    hidden: list[Floats] = []
    for surface in board.surfaces:
        ray = shapely.linestrings([shown, shown - lean * (surface.height + 0.01)])
        if surface.feature and not surface.feature.footprint.intersects(ray):
            continue
        z = surface.height / 2 if surface.slopes else surface.height
        for _ in range(4 * surface.slopes):
            z = float(surface.at(*(shown - lean * z))[0])
        place = np.array([*(shown - lean * z), z])
        if surface.covers(*place[:2]) and any(abs(z - each) < 0.05 for each in heights_at(board, *place[:2])):
            (hidden if is_behind_terrain(board, camera, place) else places).append(place)
    return sorted(places or hidden or [np.array([*shown, 0.0])], key=lambda place: place[2])
