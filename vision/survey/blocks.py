"""Buildings, walls and crates: a top with a drop all round it."""

import cv2
import numpy as np
import shapely

from tableumpire.board.ground import Bools, Floats
from tableumpire.board.terrain import Kind, Terrain
from tableumpire.vision.readings import Image
from tableumpire.vision.survey.patches import (
    CELL_AREA,
    LEVEL_INCHES,
    Feature,
    Patch,
    blank,
    cells_in,
    centres,
    largest,
    matched,
    morphed,
    rings_of,
    shapes_of,
)
from tableumpire.vision.survey.sweep import CELLS_PER_INCH

# A window that merely touches an edge matches at the edge's height, so tops come out this much too wide.
_FAT_INCHES = 0.11
# For the same reason, the blank middle of a plain roof comes out this much too narrow.
_PLAIN_SHORT_INCHES = 0.2
_THINNEST_INCHES = 0.25
# A rectangle fits if the edge strays from it by less than this, on average.
_ROUGH_INCHES = 0.17
# Parts of one top lie within this of each other.
_GAP_INCHES = 0.6
# Round the largest patch that a figure or a die makes.
_FIGURE_GIRTH = 3.4
# What a figure and his tab cover of a top that he stands on.
_FIGURE_AREA = 2.5
# A figure's base, or two dice side by side, is smaller than a block; a row of three dice is no wall.
_LEAST_BLOCK = (0.85, 1.3)
_WALL_THICKNESS, _WALL_LENGTH = 0.85, 2.2
_STOREY_INCHES = 2.0
# Of 255, in any one channel.
OTHER_COLOUR = 14


def joined_tops(patches: list[Patch]) -> list[Patch]:
    """Puts together the parts of a top that a figure or a plain stretch has cut in two."""
    tops: list[Patch] = []
    for patch in patches:
        near = morphed(patch.cells, cv2.MORPH_DILATE, 2 * _GAP_INCHES)
        same = [top for top in tops if _may_be_one(top, patch) and (top.cells & near).any()]
        whole = Patch(patch.relief, np.any([each.cells for each in (patch, *same)], 0)) if same else patch
        tops = [*(top for top in tops if top not in same), whole]
    return sorted(tops, key=lambda top: -top.area)


def _may_be_one(larger: Patch, smaller: Patch) -> bool:
    """A figure's shoulders may be level with the wall that he stands by, or with his neighbour's."""
    if abs(larger.level - smaller.level) > LEVEL_INCHES or larger.hull.length < _FIGURE_GIRTH:
        return False
    return (
        smaller.hull.length > _FIGURE_GIRTH or np.abs(larger.colour - smaller.colour).max() < OTHER_COLOUR / 2
    )


def block_of(top: Patch) -> Feature:
    over, under = (np.median(each[top.cells]) for each in (top.relief.agreement, top.relief.table_agreement))
    # The table cannot show clearly under something solid.
    if top.hull.length < _FIGURE_GIRTH or under > 2 * over:
        return ()
    shape = _shape(_without_figures(top))
    width, length = _sides(shape)
    kind: Kind
    if shape.buffer(-_WALL_THICKNESS / 2).is_empty or (length > 3 * width and width < 1.5 * _WALL_THICKNESS):
        kind = "hedge" if top.is_green else "wall"
        if length < _WALL_LENGTH:
            return ()
    elif width < _LEAST_BLOCK[0] or length < _LEAST_BLOCK[1]:
        return ()
    else:
        # A stepped hill, cut from foam, is broad, low and not square.
        is_mound = top.top < _STOREY_INCHES and width > 3 and len(shape.exterior.coords) > 5
        kind = "hill" if is_mound else "building"
    is_pitched = (top.heights > top.level + LEVEL_INCHES).sum() * CELL_AREA > max(_FIGURE_AREA, top.area / 2)
    height = top.top if is_pitched else top.level
    name = "crate" if kind == "building" and height < _STOREY_INCHES and length < 4 else kind
    outline, *holes = rings_of(shape)
    return (Terrain(name=name, kind=kind, height=round(height, 2), outline=outline, holes=tuple(holes)),)


def _without_figures(top: Patch) -> Patch:
    """A tab may stick out over an edge, and a figure lean on a wall. The table shows beneath those."""
    relief = top.relief
    paper = relief.top_colour.min(-1) > np.median(relief.top_colour[top.cells].min(-1)) + 3 * OTHER_COLOUR
    other = morphed(paper & top.cells, cv2.MORPH_CLOSE, 0.75) | (
        np.abs(relief.height - top.level) > 0.8 * LEVEL_INCHES
    )
    own = top.cells & ~(other & (relief.table_agreement > 1.3 * relief.sure))
    return Patch(relief, own) if own.sum() > top.cells.sum() / 3 else top


def _shape(top: Patch) -> shapely.Polygon:
    """A rectangle where one fits."""
    cells = _filled(top)
    box = _rectangle(centres(cells))
    inside = cells_in(box, cells)
    astray = (inside ^ cells).sum()
    # A thin wall may be ragged by as much as it is thick, but an arm of an L reaches well clear.
    is_whole = astray < 0.25 * (inside | cells).sum() or cells_in(box.buffer(0.3), cells)[cells].mean() > 0.97
    if is_whole and astray * CELL_AREA < _ROUGH_INCHES * box.length:
        return _thinned(box)
    shape = shapes_of(cells)[0]
    yard = morphed(cells_in(shape, cells) & ~cells, cv2.MORPH_OPEN, 2 * _GAP_INCHES)
    shape = largest(shape - shapely.union_all(shapes_of(yard)))
    thinned = shape.buffer(-_FAT_INCHES)
    return thinned if isinstance(thinned, shapely.Polygon) and thinned.area > shape.area / 3 else shape


def _thinned(box: shapely.Polygon) -> shapely.Polygon:
    corners = np.array(box.exterior.coords[:4])
    halves = np.diff(corners[:3], axis=0) / 2
    lengths = np.linalg.norm(halves, axis=1)
    trims = np.full(2, _FAT_INCHES)
    if lengths.min() < _WALL_THICKNESS / 2:
        trims[lengths.argmax()] /= 3  # the end of a wall fills little of a window
    halves *= (np.maximum(lengths - trims, _THINNEST_INCHES / 2) / lengths)[:, None]
    return shapely.Polygon(corners.mean(0) + [(-1, -1), (1, -1), (1, 1), (-1, 1)] @ halves)


def _sides(shape: shapely.Polygon) -> tuple[float, float]:
    width, length = sorted(cv2.minAreaRect(shapely.get_coordinates(shape).astype(np.float32))[1])
    return width, length


def _filled(top: Patch) -> Bools:
    """With what figures hide, and with a roof so plain that only its rim could be matched."""
    relief = top.relief
    cells = morphed(top.cells, cv2.MORPH_CLOSE, 2 * _GAP_INCHES)
    hull = cells_in(top.hull, cells)
    around = morphed(hull, cv2.MORPH_DILATE, 3) & ~hull
    on_felt = around.any() and np.median(relief.table_agreement[around]) < relief.sure
    # Felt is as blank as a plain roof, so there the rim alone must enclose it, and its colour must differ.
    roof = morphed(hull & ~cells, cv2.MORPH_OPEN, 1) if on_felt else morphed(blank(relief), cv2.MORPH_OPEN, 1)
    level = matched(relief) & (np.abs(relief.height - top.level) < LEVEL_INCHES)
    rimmed = morphed(level, cv2.MORPH_DILATE, 2 * _GAP_INCHES)
    for shape in (shape for shape in shapes_of(roof) if shape.distance(top.hull) < _GAP_INCHES):
        inside = cells_in(shape, cells)
        if on_felt and _tint(relief.colour[inside], relief.colour[around]) < OTHER_COLOUR:
            continue
        if rimmed[inside & ~morphed(inside, cv2.MORPH_ERODE, 0.25)].mean() > (0.75 if on_felt else 0.45):
            whole = shape.buffer(_PLAIN_SHORT_INCHES, join_style="mitre") | top.hull.buffer(-_FAT_INCHES)
            return cells_in(whole.convex_hull, cells)
    return cells


def _tint(colours: Image, others: Image) -> float:
    return float(np.abs(np.median(colours, 0) - np.median(others, 0)).max())


def _rectangle(points: Floats) -> shapely.Polygon:
    """That which holds most of these cells and fewest others, so that a tab at the edge does not sway it."""
    best, shape = -np.inf, shapely.Polygon()
    middle = points.mean(0)
    for angle in np.radians(np.r_[-4:4:0.5, 5:86:3] + cv2.minAreaRect(points.astype(np.float32))[2]):
        axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        turned = (points - middle) @ axes.T
        low, high = np.transpose([_span(each) for each in turned.T])
        score = 2 * ((turned >= low) & (turned <= high)).all(1).sum() - np.prod(high - low) / CELL_AREA
        if score > best:
            corners = np.array([low, (high[0], low[1]), high, (low[0], high[1])])
            best, shape = score, shapely.Polygon(corners @ axes + middle)
    return shape


def _span(along: Floats) -> tuple[float, float]:
    """Between the outermost places where the cells lie half as thickly as is usual."""
    step = 0.25 / CELLS_PER_INCH
    counts = np.bincount(((along - along.min()) / step).astype(int))
    density = np.convolve(counts, np.bartlett(11))
    thick = np.flatnonzero(density > np.sort(density)[len(density) * 7 // 10] / 2)
    return along.min() + (thick[0] - 5) * step, along.min() + (thick[-1] - 4) * step
