"""From a relief to the features that a scenario names."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.ground import Board
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.table import ANCHOR_CARD_MM, Table
from tableumpire.board.terrain import Outline
from tableumpire.vision.survey.blocks import OTHER_COLOUR, block_of, joined_tops
from tableumpire.vision.survey.hills import hill_of
from tableumpire.vision.survey.patches import (
    Feature,
    Patch,
    blank,
    cells_in,
    morphed,
    outline_of,
    patches_of,
    shapes_of,
)
from tableumpire.vision.survey.ruins import ruin_of
from tableumpire.vision.survey.sweep import Relief
from tableumpire.vision.survey.woods import glitter_among, woods_of

# Bent tabs and bases stay under the first, and the heads of figures under the second.
_LOWEST_TOP, _LOWEST_CROWN = 0.45, 1.8
_LEAST_CROWN_AREA, _LARGEST_CROWN_AREA = 0.2, 1.5
_NARROWEST_UNMEASURED = 1.0


class Traced(NamedTuple):
    features: tuple[Feature, ...]
    unmeasured: tuple[Outline, ...]  # something stands here, too plain or shiny to match


def traced(relief: Relief, table: Table, models: Sequence[shapely.Polygon] = ()) -> Traced:
    """`models` are the bases of large pieces, which would pass for crates."""
    half = ANCHOR_CARD_MM / MM_PER_INCH / 2
    cards = shapely.MultiPoint(list(table.anchor_centres().values())).buffer(half, cap_style="square")
    elsewhere = shapely.union_all([cards, *(model.buffer(0.3) for model in models)])
    patches = [patch for patch in patches_of(relief) if not _mostly_in(patch, elsewhere)]
    hills = {patch: hill for patch in patches if (hill := hill_of(patch))}
    features: list[Feature] = [(hill,) for hill in hills.values()]
    ground = Board(table, tuple(hills.values()))

    @cache
    def rise(patch: Patch) -> float:
        return patch.level - float(np.median(ground.ground_heights(*patch.points[::8].T)))

    raised = [patch for patch in patches if patch not in hills and rise(patch) > _LOWEST_TOP]
    leafy = [patch for patch in raised if rise(patch) > _LOWEST_CROWN and _is_leafy(patch)]
    tops = joined_tops([patch for patch in raised if patch not in leafy])
    built: BaseGeometry = shapely.Polygon()
    # Ruins come first, or their walls would be taken for blocks.
    for feature_of, top in product((ruin_of, block_of), tops):
        if not _mostly_in(top, built) and (feature := feature_of(top)):
            features.append(feature)
            built = built | feature[0].shape.buffer(0.4)
    specks = [top for top in tops if rise(top) > _LOWEST_CROWN and top.area < _LARGEST_CROWN_AREA]
    crowns = [
        each for each in leafy + specks if each.area > _LEAST_CROWN_AREA and not _mostly_in(each, built)
    ]
    glitter = glitter_among(crowns)
    features += [(woods,) for woods in woods_of([each for each in crowns if not _mostly_in(each, glitter)])]
    known = shapely.union_all([elsewhere, *(feature[0].footprint.buffer(0.5) for feature in features)])
    return Traced(tuple(features), _unmeasured(relief, known, glitter))


def _mostly_in(patch: Patch, shape: BaseGeometry) -> bool:
    return bool(shapely.contains_xy(shape, patch.points).mean() > 0.7)


def _is_leafy(patch: Patch) -> bool:
    """A green roof is level, and a canopy is not."""
    return patch.is_green and (patch.area < _LARGEST_CROWN_AREA or patch.top - patch.level > 0.1)


def _unmeasured(relief: Relief, known: BaseGeometry, glitter: BaseGeometry) -> tuple[Outline, ...]:
    """Plain felt matches nothing either, but it looks the same from every side."""
    tint = np.abs(relief.colour - np.median(relief.colour, (0, 1))).max(-1)
    odd = blank(relief) & ((relief.discord > OTHER_COLOUR) | (tint > 2 * OTHER_COLOUR))
    odd = (odd | cells_in(glitter, odd)) & ~cells_in(known, odd)
    regions = morphed(morphed(odd, cv2.MORPH_CLOSE, 0.25), cv2.MORPH_OPEN, _NARROWEST_UNMEASURED)
    return tuple(outline_of(shape, 0.25) for shape in shapes_of(regions) if shape.area > 1.5)
