"""What is wrong with how the camera sees the table, and what to do about it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.pieces import Piece, Stance, turn_between
from tableumpire.board.table import Table
from tableumpire.board.wording import Text, say
from tableumpire.calibration.advice import LEAST_CELL_PX, QR_CELLS, advise, tag_mm_for
from tableumpire.calibration.anchor_names import ANCHOR_NAMES
from tableumpire.calibration.anchors import SQUARE
from tableumpire.calibration.aruco import cells_across
from tableumpire.calibration.camera import Camera, radius_95
from tableumpire.calibration.pose import Card, Pose
from tableumpire.calibration.sampling import Pixels, grey, sample

# A fault loses tags or bends ranges. A note is worth knowing, and play is sound without acting on it.
Weight = Literal["fault", "note"]

# Cards laid with ordinary care lie within these.
_CARD_INCHES = 0.25
_CARD_DEGREES = 8
_PRINT_SCALE = 0.03
# Blur of this many cells leaves a lone cell with under half of its contrast.
_BLUR_CELLS = 0.55
_STEEP_DEGREES = 45
# Of 255: paper darker than this is noisy, and a patch brighter than that is burnt out.
_DARK, _BURNT = 70, 248
# In a picture, toner is about a quarter as bright as paper. Much more is a reflection.
_WASHED_OUT = 0.5
# A reflection brightens paper by more than this, against the cards or, with none, as cameras expose it.
_GLEAM, _USUAL_PAPER = 1.1, 200
_HILL_INCHES, _WORTH_MENDING_INCHES = 2, 0.06
# How well one tag's centre is found, in pixels, 95 times in 100.
_TAG_PX = 0.5
_ACROSS = np.linspace(0, 1, 25)


class Finding(NamedTuple):
    topic: str
    weight: Weight
    what: Text
    cure: Text


@dataclass(frozen=True)
class RigCheck:
    findings: tuple[Finding, ...]  # faults first
    error: float  # inches to expect in a position, 95 times in 100, at the table's worst corner
    px_per_inch: float  # where the table is seen worst


class CardEdge(NamedTuple):
    """The border of one card's black square."""

    code: int
    black: float  # from 0 to 255
    white: float
    blur_px: float  # one standard deviation


def check_rig(
    image: Pixels,
    table: Table,
    pieces: Sequence[Piece],
    pose: Pose,
    found: Mapping[str, Stance],
    others: Sequence[Camera | None] = (),
) -> RigCheck:
    """The image is already flipped if the pose is mirrored. `found` has the pieces that were read in it.

    `others` share the table with this camera, and are None until they have been found.
    """
    camera = pose.camera
    corners = np.array([(x, y, 0) for x in (0, table.width) for y in (0, table.depth)], float)
    spots = np.array([(x * table.width, y * table.depth, 0) for x in _ACROSS for y in _ACROSS])
    in_view = _in_view(camera, spots)
    # Of a shared table, each camera answers for the part that it sees.
    own = spots[in_view] if others and in_view.any() else corners
    error = float(radius_95(camera.doubt(own)).max())
    px_per_inch = float(np.sqrt(np.abs(np.linalg.det(camera.slopes(own)[1][..., :2]))).min())
    edges = [card_edge(image, card, cells_across(table.dictionary)) for card in pose.cards if card.used]
    standing = [(piece, found[piece.name]) for piece in pieces if piece.name in found]
    topic, what, cure = pose.mismatch
    findings = [
        *_framing(camera, table, corners, pose.mirrored, bool(others)),
        *(_sharing(table, spots[~in_view], others) if others else ()),
        *([Finding(topic, "note", what, cure)] if what else []),
        *(each for each in _cards(pose) if not (others and each.topic == "unseen")),
        *_heights(camera, own, error),
        *_detail(table, pieces, px_per_inch, edges),
        *_lighting(image, camera, table, edges, standing),
    ]
    findings.sort(key=lambda finding: finding.weight != "fault")
    return RigCheck(tuple(findings), math.hypot(error, _TAG_PX / px_per_inch), px_per_inch)


def _in_view(camera: Camera, points: Floats) -> NDArray[np.bool_]:
    return np.asarray((np.abs(camera.pixel_from_table(points) / camera.size - 0.5) <= 0.505).all(-1))


def _sharing(table: Table, unseen: Floats, others: Sequence[Camera | None]) -> Iterator[Finding]:
    for other in filter(None, others):
        unseen = unseen[~_in_view(other, unseen)]
    if len(unseen) and all(others):
        what = f"No camera sees all of the table {_part_of(table, *unseen[len(unseen) // 2, :2])}."
        yield Finding("framing", "fault", what, "Raise or turn one, so that their pictures overlap.")
    elif len(unseen):
        yield Finding("framing", "note", "This camera sees part of the table.", "Check the others too.")


def _framing(
    camera: Camera, table: Table, corners: Floats, mirrored: bool, shared: bool
) -> Iterator[Finding]:
    if mirrored:
        cure = "It is flipped back for you. You may also turn mirroring off in the camera's own app."
        yield Finding("mirrored", "note", "The picture is mirrored.", cure)
    if not shared and not _in_view(camera, corners).all():
        view = 2 * math.degrees(math.atan(math.hypot(*camera.size) / 2 / camera.lens.matrix[0, 0]))
        height = advise(table, camera.size, view).height
        aim = say(
            "aim-camera", "Aim the camera at the table's middle, from about {length} above it.", round(height)
        )
        yield Finding("framing", "fault", "Part of the table is outside the picture.", aim)
    aside = math.dist(camera.position[:2], corners.mean(0)[:2])
    slant = math.degrees(math.atan2(aside, camera.position[2]))
    if slant > _STEEP_DEGREES:
        what = f"The camera looks at the table from {slant:.0f}° off vertical, so models will hide tags."
        yield Finding("slant", "fault", what, "Bring it higher, and nearer the middle.")


def is_misplaced(card: Card) -> bool:
    return card.misfit > _CARD_INCHES


def _cards(pose: Pose) -> Iterator[Finding]:
    for card in pose.cards:
        place, turn = ANCHOR_NAMES[card.code], abs(turn_between(0, card.turn))
        if is_misplaced(card):
            form = "Card {count} lies {length} from its place."
            off = say("card-off", form, card.code, round(card.misfit, 1))
            yield Finding("card", "fault", off, f"Move it to the {place}, flush with the edge.")
        elif not card.used:
            yield Finding("card", "note", f"Card {card.code} is partly hidden.", "Uncover it.")
        elif turn > _CARD_DEGREES:
            what = f"Card {card.code}, at the {place}, is turned by {turn:.0f}°."
            yield Finding("card", "note", what, "Point its arrows away from you.")
    unseen = sorted(set(range(len(ANCHOR_NAMES))) - {card.code for card in pose.cards})
    if pose.cards and unseen:
        what = f"Card{'s' * (len(unseen) > 1)} {', '.join(map(str, unseen))} cannot be seen."
        yield Finding("unseen", "note", what, "Each card in view makes ranges more exact.")
    if abs(pose.camera.print_scale - 1) > _PRINT_SCALE:
        what = f"The cards measure {pose.camera.print_scale:.0%} of their true size."
        cure = 'Check the ruler on the page, and print again at 100% ("Actual size"). If the ruler is true, '
        yield Finding("print", "fault", what, cure + "the table's size is wrong: measure it.")


def _heights(camera: Camera, corners: Floats, flat_error: float) -> Iterator[Finding]:
    """Flat cards hardly show how far away the camera is, and that decides where raised things appear."""
    error = float(radius_95(camera.doubt(corners + np.array([0, 0, _HILL_INCHES]))).max())
    if error > flat_error + _WORTH_MENDING_INCHES:
        what = say("hill-error", "On a {length} hill, positions may be off by {length}.", _HILL_INCHES, error)
        yield Finding("height", "note", what, "Give the camera's height, or measure its lens.")


def _detail(
    table: Table, pieces: Sequence[Piece], px_per_inch: float, edges: list[CardEdge]
) -> Iterator[Finding]:
    tags = [(p.tag_mm, QR_CELLS if p.qr else cells_across(table.dictionary)) for p in pieces if p.code]
    usual = Piece.model_fields["tag_mm"].default, cells_across(table.dictionary)
    tag_mm, cells = min(tags, key=lambda tag: tag[0] / tag[1], default=usual)
    cell_px = tag_mm / MM_PER_INCH * px_per_inch / cells
    if cell_px < LEAST_CELL_PX:
        what = (
            f"The {tag_mm:g} mm tags are only {cell_px * cells:.0f} pixels wide, "
            f"and need {LEAST_CELL_PX * cells:.0f}."
        )
        cure = (
            f"Print them at {tag_mm_for(px_per_inch, cells)} mm, or let the table fill more of the picture."
        )
        yield Finding("pixels", "fault", what, cure)
    blur_px = float(np.median([edge.blur_px for edge in edges])) if edges else 0
    # Every lens blurs by about a pixel: it is then the tags that are too small.
    if blur_px > max(_BLUR_CELLS * cell_px, 1.4):
        what = f"The picture is blurred: edges spread over {2 * blur_px:.0f} pixels."
        yield Finding("blur", "fault", what, "Focus on the table, wipe the lens and steady the camera.")


def _lighting(
    image: Pixels, camera: Camera, table: Table, edges: list[CardEdge], standing: list[tuple[Piece, Stance]]
) -> Iterator[Finding]:
    paper = float(np.median([edge.white for edge in edges])) if edges else _USUAL_PAPER
    if paper < _DARK:
        yield Finding("dark", "fault", "The picture is dark.", "Turn on more light, from the side.")
    cure = "Move the lamp to one side or bounce it off the ceiling, and use matt paper."
    if shining := [edge.code for edge in edges if edge.black > _WASHED_OUT * edge.white]:
        yield Finding("glare", "fault", f"Glare washes out the card at the {ANCHOR_NAMES[shining[0]]}.", cure)
    elif pale := [each for each in standing if _is_washed_out(image, camera, *each, paper)]:
        tags = f"{len(pale)} tags" if pale[1:] else f"the tag of {pale[0][0].name},"
        where = _part_of(table, *np.median([stance.point for _, stance in pale], axis=0))
        yield Finding("glare", "fault", f"Glare washes out {tags} {where}.", cure)
    elif spot := _burnt_spot(image, camera, table):
        yield Finding("glare", "fault", f"Glare burns out the picture {spot}.", cure)


def _is_washed_out(image: Pixels, camera: Camera, piece: Piece, stance: Stance, paper: float) -> bool:
    """Blur pales a small tag's black too, but it dims the white, which a reflection brightens."""
    across = np.linspace(-0.62, 0.62, 48) * piece.tag_size
    ahead = np.exp(1j * math.radians(stance.facing))
    spots = complex(*stance.point) + (across - piece.tag_behind + 1j * across[:, None]) * ahead
    points = np.stack([spots.real, spots.imag, np.full(spots.shape, stance.z + piece.tag_lift)], -1)
    black, white = np.percentile(grey(sample(image, camera.pixel_from_table(points))), [2, 98])
    return bool(black > _WASHED_OUT * white and white > min(_GLEAM * paper, _BURNT))


def _burnt_spot(image: Pixels, camera: Camera, table: Table) -> str | None:
    """Where there is a patch of pure white too wide to be paper round a tag."""
    step = max(0.25, max(table.width, table.depth) / 400)
    x, y = np.meshgrid(np.arange(0, table.width, step), np.arange(0, table.depth, step))
    seen = sample(image, camera.pixel_from_table(np.stack([x, y, np.zeros_like(x)], -1)))
    burnt = (seen.reshape(*x.shape, -1).min(-1) >= _BURNT).astype(np.uint8)
    depth = cv2.distanceTransform(np.pad(burnt, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    if depth.max() * step <= 1:
        return None
    return _part_of(table, x.flat[depth.argmax()], y.flat[depth.argmax()])


def _part_of(table: Table, x: float, y: float) -> str:
    across = ("left", "", "right")[int(np.clip(3 * x / table.width, 0, 2))]
    along = ("near", "", "far")[int(np.clip(3 * y / table.depth, 0, 2))]
    if across and along:
        return f"at the {along} {across}"
    return f"on the {across or along} side" if across or along else "in the middle"


def card_edge(image: Pixels, card: Card, cells: int) -> CardEdge:
    """From profiles across all four sides: through the black border, into the white margin."""
    steps = np.linspace(-0.6, 0.6, 49) / cells
    side = 0.5 + steps + 1j * np.linspace(-0.3, 0.3, 9)[:, None]
    points = np.concatenate([side * 1j**turn for turn in range(4)])
    pixel_from_tag = cv2.getPerspectiveTransform(
        SQUARE.astype(np.float32), card.corners_px.astype(np.float32)
    )
    pixels = cv2.perspectiveTransform(np.stack([points.real, points.imag], -1), pixel_from_tag)
    profile = np.median(grey(sample(image, np.asarray(pixels, float))).astype(float), axis=0)
    black, white = float(profile[:4].mean()), float(profile[-4:].mean())
    share = np.clip((profile - black) / max(white - black, 1e-6), 0, 1)
    step_px = float(np.linalg.norm(pixels[:, 1] - pixels[:, 0], axis=-1).mean())
    # For a Gaussian blur, the area under share × (1 − share) is its deviation over √π.
    return CardEdge(
        card.code, black, white, float((share * (1 - share)).sum()) * step_px * math.sqrt(math.pi)
    )
