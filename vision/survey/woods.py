"""Woods: the crowns of trees, and the patch of ground that they stand on."""

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.terrain import Terrain
from tableumpire.vision.survey.blocks import OTHER_COLOUR
from tableumpire.vision.survey.patches import Patch, cells_in, morphed, outline_of, shapes_of

# Trees that stand on no template are one wood if they are this near.
_SPACING_INCHES = 3.5
# Leaves match a little below the tree's tip, and over less than its width.
_TIP_INCHES, _LEAVES_INCHES = 0.15, 0.6
# Of 255, as a distance between colours: a template differs from the mat by at least this.
_LEAST_CONTRAST = 20


def woods_of(crowns: list[Patch]) -> list[Terrain]:
    shapes, loose = [], list(crowns)
    for grove in _groves(crowns):
        for template in _templates(grove):
            if trees := [crown for crown in loose if template.distance(crown.hull) < _LEAVES_INCHES]:
                shapes.append((template, trees))
                loose = [crown for crown in loose if crown not in trees]
    # A lone crown that is not green may be a banner or a monster.
    groves = [grove for grove in _groves(loose) if len(grove) > 2 or any(crown.is_green for crown in grove)]
    shapes += [(_round(grove).buffer(_LEAVES_INCHES), grove) for grove in groves]
    return [
        Terrain(
            name="woods",
            kind="woods",
            height=round(max((tree.is_green, tree.top) for tree in trees)[1] + _TIP_INCHES, 2),
            outline=outline_of(shape, 0.25),
        )
        for shape, trees in shapes
    ]


def glitter_among(crowns: list[Patch]) -> BaseGeometry:
    """Reflections match in specks, by chance. Between trees, the ground has one colour from every side."""
    glitter = []
    for grove in _groves(crowns):
        if len(grove) > 2 and not any(crown.is_green for crown in grove):
            area = _round(grove)
            if np.median(grove[0].relief.discord[cells_in(area, grove[0].cells)]) > 2 * OTHER_COLOUR:
                glitter.append(area)
    return shapely.union_all(glitter)


def _groves(crowns: list[Patch]) -> list[list[Patch]]:
    together = shapely.union_all([crown.hull.buffer(_SPACING_INCHES / 2 - 0.3) for crown in crowns])
    return [
        [crown for crown in crowns if part.intersects(crown.hull)] for part in shapely.get_parts(together)
    ]


def _round(grove: list[Patch]) -> BaseGeometry:
    return shapely.union_all([crown.hull for crown in grove]).convex_hull


def _templates(grove: list[Patch]) -> list[shapely.Polygon]:
    """The regions near these trees whose colour is that of the ground between them, and not the mat's."""
    relief, like, core = grove[0].relief, grove[0].cells, _round(grove)
    reach = core.buffer(3)
    under, near = cells_in(core.buffer(0.3), like), cells_in(reach, like)
    beyond = near & ~cells_in(core.buffer(2), like)
    if not beyond.any():
        return []
    colour = cv2.medianBlur(relief.colour, 3).astype(float)
    ground, mat = np.median(colour[under], 0), np.median(colour[beyond], 0)
    if np.linalg.norm(ground - mat) < _LEAST_CONTRAST:
        return []
    alike = near & ((colour - (ground + mat) / 2) @ (ground - mat) > 0)
    # Closed over the tabs that lie on it, then opened to shed the shadows that reach out from it.
    regions = morphed(morphed(alike, cv2.MORPH_CLOSE, 0.25), cv2.MORPH_OPEN, 0.5)
    solid = np.any([like & False, *(cells_in(shape, like) for shape in shapes_of(regions))], 0)
    shapes = [
        shape.buffer(0.2).buffer(1).buffer(-1.2) for shape in shapes_of(morphed(solid, cv2.MORPH_OPEN, 2))
    ]
    return [shape for shape in shapes if (shape & reach.exterior.buffer(0.3)).area < 0.5]
