"""Hills: surfaces that rise smoothly out of the table."""

import math

import cv2
import numpy as np
import shapely

from tableumpire.board.terrain import Terrain
from tableumpire.vision.survey.patches import Patch, cells_in, disc, morphed, outline_of, shapes_of

_LEAST_AREA, _LEAST_HEIGHT = 5.0, 0.4
# The sweep takes anything lower than about half of this for the table.
_SKIRT_INCHES = 0.32
# No figure or die is this wide.
_FIGURE_INCHES = 1.2
# What is this near to the summit's height is the flat top.
_TOP_INCHES = 0.1
# Higher than anything, so that an erosion passes over it.
_UNKNOWN = np.float32(100)


def hill_of(patch: Patch) -> Terrain | None:
    if patch.area < _LEAST_AREA:
        return None
    # Figures on the hillside bite pieces out of it.
    skirt = shapes_of(
        morphed(morphed(patch.cells, cv2.MORPH_CLOSE, 2 * _FIGURE_INCHES), cv2.MORPH_OPEN, _FIGURE_INCHES)
    )
    if not skirt:
        return None
    within = cells_in(skirt[0], patch.cells)
    rim = patch.relief.height[patch.cells & ~morphed(within, cv2.MORPH_ERODE, 0.25)]
    smooth = cv2.medianBlur(np.where(patch.cells, patch.relief.height, _UNKNOWN), 5)
    ground = cv2.erode(np.where(within, smooth, np.float32(0)), disc(_FIGURE_INCHES))
    ground = cv2.dilate(np.where(ground < _UNKNOWN, ground, np.float32(0)), disc(_FIGURE_INCHES))
    summit = float(ground.max())
    if summit < _LEAST_HEIGHT or not rim.size or np.percentile(rim, 30) > min(_SKIRT_INCHES, summit / 2):
        return None
    flat = ground > summit - _TOP_INCHES
    top = shapes_of(flat)[0].convex_hull & skirt[0]
    height = max(summit, float(np.median(np.minimum(smooth[flat], summit + _TOP_INCHES))))
    run, lowest = (
        (math.sqrt(skirt[0].area) - math.sqrt(top.area)) / math.sqrt(math.pi),
        np.percentile(rim, 30),
    )
    foot: shapely.Polygon = skirt[0].buffer(0.15 + float(run * lowest / (height - lowest)) / 2, quad_segs=2)
    return Terrain(
        name="hill",
        kind="hill",
        height=round(height, 2),
        outline=outline_of(top),
        foot=outline_of(foot, 0.25),
    )
