"""Finding the anchor cards in a picture, and their corners to a small fraction of a pixel."""

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.calibration.aruco import Tag, cells_across, detect_tags, tag_cells
from tableumpire.calibration.camera import pixel_from_ray, ray_from_pixel
from tableumpire.calibration.lens import Lens
from tableumpire.calibration.sampling import Pixels, grey, light, sample

ANCHOR_IDS = range(8)
# A tag's corners in its own frame: x to the right, y towards its top, the side 1.
SQUARE = np.array([[-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]])

# Cards are large, so a picture this wide nearly always shows them.
_GLANCE_PX = 1000
_LEAST_SIDE_PX = 12.0
# Where each edge between two cells is sampled, in cells: across it, and along it.
_ACROSS = np.linspace(-0.42, 0.42, 11)
_ALONG = np.array([-0.27, -0.09, 0.09, 0.27])
# A card with fewer of its edges in the right place is covered, or is not that card.
_LEAST_EDGES = 0.7


def anchors_in_view(image: Pixels, dictionary: str) -> list[Tag]:
    """The anchor cards that can be read, however few."""
    return max(looks(image, dictionary), key=lambda tags: len({tag.code for tag in tags}))


def looks(image: Pixels, dictionary: str) -> Iterator[list[Tag]]:
    """The cards seen at a glance, then those seen by a search that costs ten times as much."""
    yield _cards(image, dictionary, _GLANCE_PX, quick=True)
    yield _cards(image, dictionary, 4 * _GLANCE_PX, quick=False)


def look_near(image: Pixels, dictionary: str, code: int, corners_px: Floats) -> list[Tag]:
    """That card, if it lies within about its own width of these corners."""
    side = float(np.ptp(corners_px, axis=0).max())
    low = np.maximum(corners_px.min(0) - side, 0).astype(int)
    high = np.clip(corners_px.max(0) + side, 0, image.shape[1::-1]).astype(int)
    if (high - low).min() < _LEAST_SIDE_PX:
        return []
    crop = grey(image[low[1] : high[1], low[0] : high[0]])
    found = detect_tags(crop, dictionary, (side / 2.5, side * 1.5), quick=True)
    return [Tag(code, tag.corners_px + low) for tag in found if tag.code == code][:1]


def _cards(image: Pixels, dictionary: str, longest_px: int, quick: bool) -> list[Tag]:
    small, shrink = grey(image), 1
    while max(small.shape) > longest_px and min(small.shape) > 1:
        even = small[: small.shape[0] & ~1, : small.shape[1] & ~1]
        small = np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
        shrink *= 2
    tags = detect_tags(small, dictionary, (_LEAST_SIDE_PX, max(small.shape) / 2), quick=quick)
    return [Tag(code, (corners + 0.5) * shrink - 0.5) for code, corners in tags if code in ANCHOR_IDS]


def sharpened(image: Pixels, lens: Lens, dictionary: str, cards: list[Tag]) -> list[Tag]:
    """The cards with corners fitted to every edge of their patterns. Those that do not fit are dropped.

    A corner itself is rounded by blur and moves with the exposure. Forty edges, facing both ways, do not.
    """
    if not cards:
        return []
    cell = 1 / cells_across(dictionary)
    middles, normals = (
        np.stack(each) for each in zip(*(_edges(dictionary, c.code) for c in cards), strict=True)
    )
    rays = ray_from_pixel(lens, [card.corners_px for card in cards])
    ray_from_tag = np.stack([cv2.getPerspectiveTransform(_single(SQUARE), _single(each)) for each in rays])

    def pixels(points: Floats) -> Floats:
        mapped = points @ ray_from_tag[:, :, :2].transpose(0, 2, 1) + ray_from_tag[:, None, :, 2]
        return pixel_from_ray(lens, mapped[..., :2] / mapped[..., 2:])

    at = pixels(middles)
    across = pixels(middles + normals * cell) - at
    along = pixels(middles + normals[..., ::-1] * cell) - at
    grid = np.array([(1, a, b) for b in _ALONG for a in _ACROSS])
    profiles = light(sample(image, grid @ np.stack([at, across, along], 2)))
    shifts, usable = _edge_shifts(profiles.reshape(*at.shape[:2], len(_ALONG), -1).mean(2))
    real = normals.any(-1)
    warps, fitting = _fit_warps(middles, normals, shifts * cell, usable & real, cell)
    corners = pixels(SQUARE + (_warp_terms(SQUARE) @ warps[:, None, :, None])[..., 0])
    whole = fitting.sum(1) >= _LEAST_EDGES * real.sum(1)
    return [Tag(card.code, each) for card, each, keep in zip(cards, corners, whole, strict=True) if keep]


def _single(points: Floats) -> cv2.typing.MatLike:
    return points.astype(np.float32)


@cache
def _edges(dictionary: str, code: int) -> tuple[Floats, Floats]:
    """The middle of each boundary between cells, and its direction from black to white: none if alike."""
    white = np.pad(tag_cells(dictionary, code), 1, constant_values=True).astype(float)
    n = len(white) - 2
    cells, lines = (
        each.ravel() for each in np.meshgrid((np.arange(n) + 0.5) / n - 0.5, np.arange(n + 1) / n - 0.5)
    )
    rightward, downward = np.diff(white[1:-1], axis=1).T.ravel(), np.diff(white[:, 1:-1], axis=0).ravel()
    middles = np.concatenate([np.column_stack([lines, -cells]), np.column_stack([cells, -lines])])
    return middles, np.concatenate([np.outer(rightward, [1, 0]), np.outer(downward, [0, -1])])


def _edge_shifts(profiles: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """How far towards white each edge lies, in cells, from the share of its profile that is white."""
    black, white = profiles[..., :2].mean(-1), profiles[..., -2:].mean(-1)
    contrast = white - black
    share = (profiles.mean(-1) - black) / np.maximum(contrast, 1e-6)
    # About half of the boundaries are real edges.
    usual = np.sort(contrast)[:, int(0.85 * contrast.shape[1]), None]
    span = len(_ACROSS) * (_ACROSS[1] - _ACROSS[0])
    return np.clip(0.5 - share, -1, 1) * span, contrast > np.maximum(0.3 * usual, 1e-4)


def _warp_terms(points: Floats) -> Floats:
    """(..., 2, 8): how each point moves with a small change in a homography."""
    x, y = np.moveaxis(points, -1, 0)
    one, zero = np.ones_like(x), np.zeros_like(x)
    rows = [[one, x, y, zero, zero, zero, x * x, x * y], [zero, zero, zero, one, x, y, x * y, y * y]]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def _fit_warps(
    middles: Floats, normals: Floats, shifts: Floats, usable: NDArray[np.bool_], cell: float
) -> tuple[Floats, NDArray[np.bool_]]:
    """The change of homography that explains each card's edge shifts, and which edges agree with it."""
    # The ninth unknown is the spread of ink or of light, which moves every edge the same way.
    terms = np.concatenate(
        [(normals[..., None] * _warp_terms(middles)).sum(-2), np.ones_like(shifts)[..., None]], -1
    )
    weights = usable.astype(float)
    for _ in range(3):
        weighted = (terms * weights[..., None]).transpose(0, 2, 1)
        warps = np.linalg.solve(weighted @ terms + 1e-6 * np.eye(9), weighted @ shifts[..., None])
        misses = np.abs(shifts - (terms @ warps)[..., 0])
        usual = (misses * weights).sum(1, keepdims=True) / (weights.sum(1, keepdims=True) + 1e-9)
        weights = usable / (1 + (misses / (3 * usual + 0.003 * cell)) ** 2) ** 2
    return warps[:, :8, 0], usable & (misses < 0.15 * cell)
