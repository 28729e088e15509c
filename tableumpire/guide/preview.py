"""What the camera makes of the table while it is being set up."""

import math
import threading
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import cv2
import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.table import Table
from tableumpire.board.wording import INCHES, Units
from tableumpire.calibration.anchors import anchors_in_view
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.lens import Size
from tableumpire.calibration.pose import Pose
from tableumpire.calibration.rig_check import check_rig, is_misplaced
from tableumpire.calibration.rig_file import Corners
from tableumpire.calibration.sampling import sample
from tableumpire.devices import Device, Optics
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.vision.frames import Frame
from tableumpire.vision.jpegs import jpeg
from tableumpire.vision.readings import Image
from tableumpire.vision.scan import scan
from tableumpire.vision.tags.height_check import doubt_height
from tableumpire.web.setup.edits import Placing
from tableumpire.web.setup.guide import Json

_PLAN_PX = 1400
# However many screens ask, looking takes no more than this share of a core from the tracker.
_SHARE_OF_TIME = 0.3
_MOST_GRID_LINES = 150


@dataclass(frozen=True)
class _Look:
    about: tuple[object, ...]  # all that it depends on but the frame
    frame: Frame
    seen: Json
    pose: Pose | None
    stale_at: float


@dataclass(frozen=True)
class _Found:
    about: tuple[Size, Table]
    pose: Pose


class Preview:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._lock = threading.Lock()
        self._last: _Look | None = None
        self._found: _Found | None = None
        self._planned: tuple[Frame, Pose] | None = None

    def look(self, scenario: Scenario, units: Units, others: Sequence["Preview"]) -> Json:
        """`others` are of the cameras that share the table."""
        device = self._device
        source, optics, frame = device.source, device.optics, device.frame
        camera = {
            "camera": device.name if source else None,
            "trouble": source.trouble if source else None,
            "health": asdict(source.health) if source else None,
            "camera_height": optics.camera_height,
            "webcam": {"size": device.webcam.chosen_size} if device.webcam else None,
        }
        if frame is None:
            self._planned = None
            return camera
        with self._lock:
            last, about, began = self._last, (scenario, optics, len(others)), time.monotonic()
            overtaken = last and last.frame is not frame and (frame.still or began > last.stale_at)
            if last is None or last.about != about or overtaken:
                seen = self._study(frame, scenario, optics, others)
                device.note_table("lost" not in seen)
                stale_at = began + (time.monotonic() - began) / _SHARE_OF_TIME
                pose = self._found.pose if self._found and "lost" not in seen else None
                last = self._last = _Look(about, frame, seen, pose, stale_at)
        return {**camera, **last.seen, **(_grid(last.pose, scenario.table, units) if last.pose else {})}

    def plan(self, table: Table) -> bytes | None:
        """Of the last look, so that it agrees with the viewpoint that the look gave."""
        if self._planned is None:
            return None
        frame, pose = self._planned
        step = max(table.width, table.depth) / _PLAN_PX
        x, y = np.meshgrid(
            np.arange(step / 2, table.width, step), np.arange(step / 2, table.depth, step)[::-1]
        )
        pixels = pose.camera.pixel_from_table(np.stack([x, y, np.zeros_like(x)], -1))
        return jpeg(sample(_unmirrored(frame, pose), pixels))

    def place(self, placing: Placing, table: Table) -> None:
        device = self._device
        optics = device.optics
        if "camera_height" in placing.model_fields_set:
            optics = replace(optics, camera_height=placing.camera_height)
        if placing.corners_px:
            size = picture_from(device).size
            tapped = Corners(size=size, table=(table.width, table.depth), pixels=placing.corners_px)
            optics = replace(optics, corners=tapped, recalled=False)
        elif "corners_px" in placing.model_fields_set:
            optics = replace(optics, corners=None, recalled=False)
        if (frame := device.frame) and (corners := optics.corners_in(frame, table)):
            # Corners that fit no camera are refused before the tracker hears of them.
            device.locate(frame, table, corners, optics.camera_height)
        device.place(optics)
        self._found = None

    def check_cards(self, table: Table) -> None:
        """Raises BadInput unless they show where that table is."""
        device = self._device
        device.locate(picture_from(device), table, None, device.optics.camera_height)

    def _camera(self, table: Table) -> Camera | None:
        """As it was last found over that table."""
        look, found = self._device.look, self._found
        if found and found.about[1] == table:
            return found.pose.camera
        return look.pose.camera if look and look.pose else None

    def _study(self, frame: Frame, scenario: Scenario, optics: Optics, others: Sequence["Preview"]) -> Json:
        device, size, table = self._device, frame.size, scenario.table
        corners = optics.corners_in(frame, table)
        seen: dict[str, object] = {"size": size, "still": frame.still, "seconds": frame.seconds}
        seen |= {"tapped": bool(corners), "recalled": bool(corners) and optics.recalled}
        about = (size, table)
        try:
            seen["lens"] = device.lens_for(frame) is not None
            pose = device.locate(frame, table, corners, optics.camera_height)
        except BadInput as error:
            # A fixed camera has not moved because its cards are covered, so terrain can still be traced.
            held = (
                self._found.pose if self._found and self._found.about == about and not frame.still else None
            )
            self._planned = (frame, held) if held else None
            cards = anchors_in_view(frame.image, table.dictionary)
            return seen | {
                "lost": error.text,
                "cards": [
                    {"code": card.code, "corners_px": card.corners_px.round(1).tolist()} for card in cards
                ],
                "viewpoint": held.camera.position.tolist() if held else None,
            }
        self._found, self._planned = _Found(about, pose), (frame, pose)
        image = _unmirrored(frame, pose)
        found = scan(image, scenario.board, scenario.pieces, camera=pose.camera)
        stances = {each.name: each.stance for each in found.pieces}
        check = check_rig(
            image, table, scenario.pieces, pose, stances, [each._camera(table) for each in others]
        )
        typed = optics.camera_height and not seen["lens"]
        doubt = doubt_height(pose.camera, scenario.board, scenario.pieces, found.pieces) if typed else None
        return seen | {
            "cards": [
                {"code": card.code, "corners_px": _as_taken(card.corners_px, pose)} for card in pose.cards
            ],
            "misplaced": [card.code for card in pose.cards if is_misplaced(card)],
            "viewpoint": pose.camera.position.tolist(),
            "findings": [finding._asdict() for finding in (doubt, *check.findings) if finding],
            "error": check.error,
            "pieces": [{"name": each.name, **each.stance._asdict()} for each in found.pieces],
            "strangers": [asdict(stranger) for stranger in found.strangers],
        }


def picture_from(device: Device) -> Frame:
    if frame := device.frame:
        return frame
    raise BadInput("There is no picture yet. Choose a camera or take a photo first.")


def _unmirrored(frame: Frame, pose: Pose) -> Image:
    return np.asarray(cv2.flip(frame.image, 1), np.uint8) if pose.mirrored else frame.image


def _as_taken(pixels: Floats, pose: Pose) -> object:
    """In the picture as the camera gave it, which is the one that the page shows."""
    if pose.mirrored:
        pixels = pixels * (-1, 1) + (pose.camera.size[0] - 1, 0)
    return pixels.round(1).tolist()


def _grid(pose: Pose, table: Table, units: Units) -> Json:
    """(lines, points, 2) pixels: a line every inch or five centimetres, bent as the lens bends it."""
    least = 1 if units == INCHES else 5 / units.per_inch
    step = least * math.ceil(max(table.width, table.depth) / least / _MOST_GRID_LINES)
    along = np.linspace(0, 1, 7)
    lines = [
        [(x, t * table.depth, 0) for t in along] for x in [*np.arange(0, table.width, step), table.width]
    ]
    lines += [
        [(t * table.width, y, 0) for t in along] for y in [*np.arange(0, table.depth, step), table.depth]
    ]
    return {"grid": _as_taken(pose.camera.pixel_from_table(lines), pose), "grid_step": step}
