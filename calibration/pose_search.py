"""The camera that the anchor cards show, under whichever prior explains them best."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.table import Table
from tableumpire.calibration.anchors import look_near, sharpened
from tableumpire.calibration.aruco import Tag
from tableumpire.calibration.camera import FOCAL, Camera
from tableumpire.calibration.card_layout import (
    MISPLACED_INCHES,
    are_enough,
    askew_of,
    card_corners,
    centres_of,
    corners_of,
    in_their_places,
    square_on,
)
from tableumpire.calibration.lens import Lens, Size
from tableumpire.calibration.pose_fit import (
    Cards,
    Expected,
    Fit,
    expected,
    fit_cards,
    rough_camera,
)
from tableumpire.calibration.rivals import LEAST_ZOOM, NOTHING_AMISS, Mismatch, is_suspect, rivals, zoomed
from tableumpire.calibration.sampling import Pixels

# Standard deviations of x, y and turn: of a card laid by a careful hand, and of one that is measured twice.
LAID_BY_HAND = np.array([0.6 / MM_PER_INCH, 0.6 / MM_PER_INCH, np.radians(1.0)])
LEFT_ALONE = LAID_BY_HAND / 15
# When most cards are further out than this, it is the table's shape that is wrong.
_WORST_LAYOUT_INCHES = 0.4
# "Fit to page" shrinks by up to 10%. Beyond these it is likelier that the table's size is wrong.
_PRINT_SCALES = (0.85, 1.1)
# In the picture's long sides: from a view 127° wide to one of 11°.
_FOCAL_LENGTHS = (0.25, 5.0)
# Corners that miss by this share of a card's side cannot be explained by any camera.
_WORST_CORNER = 0.02


class Attempt(NamedTuple):
    prior: Expected
    tags: list[Tag]  # the cards that were used
    fit: Fit


def best_account(
    image: Pixels, table: Table, seen: list[Tag], lens: Lens | None, height: float | None
) -> tuple[Attempt | None, Mismatch]:
    size = (image.shape[1], image.shape[0])
    best = _attempt(image, table, expected(size, lens, height), seen)
    # One card may be bumped or half hidden. When more will not fit, the lens may be why.
    whole = best if best and len(best.tags) >= len(seen) - 1 else None
    mismatch, odds_against = NOTHING_AMISS, 0.0
    if whole and not is_suspect(whole.fit.camera, whole.prior, table):
        return best, mismatch
    places = card_corners(centres_of(seen, table))[..., :2].reshape(-1, 2)
    losers: list[tuple[Camera, float]] = []
    for rival in rivals(size, lens, height, places, corners_of(seen).reshape(-1, 2)):
        other = _refitted(whole, rival.prior, table) if whole else _attempt(image, table, rival.prior, seen)
        if not other:
            continue
        log_odds = _log_odds(other, best, table) - rival.odds_against + odds_against if best else math.inf
        if log_odds > 0 and (named := rival.mismatch(other.fit.camera)):
            best, mismatch, odds_against, losers = other, named, rival.odds_against, []
        elif lens:
            losers.append((other.fit.camera, log_odds))
    return _hedged(best, losers) if best else None, mismatch


def _hedged(best: Attempt, losers: list[tuple[Camera, float]]) -> Attempt:
    """The focal length is as uncertain as the accounts that lost, by those log odds, leave it."""
    camera, variance = best.fit.camera, 0.0
    for other, log_odds in losers:
        away = math.log(other.lens.matrix[1, 1] / camera.lens.matrix[1, 1])
        variance += (away**2 + other.covariance[FOCAL, FOCAL]) * (1 + math.tanh(log_odds / 2)) / 2
    with_focal = camera.covariance[FOCAL] / camera.covariance[FOCAL, FOCAL]
    camera = replace(camera, covariance=camera.covariance + variance * np.outer(with_focal, with_focal))
    return best._replace(fit=replace(best.fit, camera=camera))


def _attempt(image: Pixels, table: Table, prior: Expected, seen: list[Tag]) -> Attempt | None:
    placed = in_their_places(seen, table, prior.lens)
    tags = sharpened(image, prior.lens, table.dictionary, [tag for tag, _ in placed.values()])
    if not are_enough([tag.code for tag in tags], table):
        return None
    cards = _laid_by_hand(tags, np.array([placed[tag.code][1] for tag in tags]), table)
    if not (fit := _first_fit(cards, (image.shape[1], image.shape[0]), prior)):
        return None

    tags = _second_look(image, table, fit.camera, tags)
    if not are_enough([tag.code for tag in tags], table):
        return None
    askew = lying_of(tags, fit.camera, table)
    cards = _laid_by_hand(tags, askew, table)
    fit = fit_cards(replace(fit, askew=askew), cards, prior)
    return Attempt(prior, tags, fit) if is_plausible(fit, cards) else None


def _first_fit(cards: Cards, size: Size, prior: Expected) -> Fit | None:
    camera = rough_camera(card_corners(cards.centres, cards.meant), cards.corners_px, size, prior)
    if camera.position[2] <= 0:
        return None
    fit = fit_cards(Fit(camera, cards.meant), cards, prior)
    return fit if is_plausible(fit, cards) else None


def _refitted(attempt: Attempt, prior: Expected, table: Table) -> Attempt | None:
    fit = _first_fit(_laid_by_hand(attempt.tags, attempt.fit.askew, table), attempt.fit.camera.size, prior)
    return Attempt(prior, attempt.tags, fit) if fit else None


def _log_odds(one: Attempt, other: Attempt, table: Table) -> float:
    """In favour of the first. Evidence compares only on the same cards, and none may be given up for it."""
    if len(one.tags) < len(other.tags):
        return -math.inf
    against = other if one.tags is other.tags else _refitted(one, other.prior, table)
    return one.fit.log_evidence - against.fit.log_evidence if against else math.inf


def _second_look(image: Pixels, table: Table, camera: Camera, tags: list[Tag]) -> list[Tag]:
    """With the lens better known, and at full size where a card is missing."""
    more = []
    for code, centre in table.anchor_centres().items():
        if all(tag.code != code for tag in tags):
            corners_px = camera.pixel_from_table(card_corners(np.array([centre]))[0])
            more += look_near(image, table.dictionary, code, corners_px)
    more = sharpened(image, camera.lens, table.dictionary, more)
    tags = sharpened(image, camera.lens, table.dictionary, tags + more)
    gaps = np.hypot(*lying_of(tags, camera, table).T[:2])
    return [tag for tag, gap in zip(tags, gaps, strict=True) if gap < MISPLACED_INCHES]


def _laid_by_hand(tags: list[Tag], askew: Floats, table: Table) -> Cards:
    return Cards(centres_of(tags, table), corners_of(tags), square_on(askew), LAID_BY_HAND)


def lying_of(tags: list[Tag], camera: Camera, table: Table) -> Floats:
    """(n, 3): each card's offset and turn as this camera sees it."""
    return askew_of(camera.table_from_pixel(corners_of(tags)), centres_of(tags, table))


def is_plausible(fit: Fit, cards: Cards) -> bool:
    side_px = np.linalg.norm(cards.corners_px - np.roll(cards.corners_px, 1, 1), axis=-1).mean()
    return bool(
        fit.camera.position[2] > 0
        and _PRINT_SCALES[0] < fit.camera.print_scale < _PRINT_SCALES[1]
        and _FOCAL_LENGTHS[0] < fit.camera.lens.matrix[0, 0] / max(fit.camera.size) < _FOCAL_LENGTHS[1]
        and fit.corner_px < _WORST_CORNER * side_px
        and np.median(np.hypot(*fit.askew.T[:2])) < _WORST_LAYOUT_INCHES
    )


def zoom_since(before: Camera, fit: Fit, cards: Cards, prior: Expected) -> tuple[Fit, Mismatch] | None:
    """A zoom moves the cards much as lowering the camera does, and must not be taken for that."""
    if abs(fit.camera.position[2] / before.position[2] - 1) < LEAST_ZOOM:
        return None
    rival = zoomed(prior, max(LEAST_ZOOM, 3 * math.sqrt(before.covariance[FOCAL, FOCAL])))
    other = fit_cards(Fit(fit.camera, cards.meant), cards, rival.prior)
    mismatch = rival.mismatch(other.camera)
    return (
        (other, mismatch) if mismatch and other.log_evidence - rival.odds_against > fit.log_evidence else None
    )
