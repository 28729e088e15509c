"""Phones that join as cameras, and what each is told in return for a picture."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from tableumpire.board.table import Table
from tableumpire.calibration.anchors import anchors_in_view
from tableumpire.calibration.card_layout import are_enough
from tableumpire.devices.device import Device
from tableumpire.devices.owner import Devices
from tableumpire.rules.engine.commands import Refusal
from tableumpire.vision.frames import Frame
from tableumpire.vision.sources.phone import PhoneSource

# Seeking the cards is dear, and needed only while no observer has them.
_AIM_SECONDS = 1.5
# A new observer reads the whole table, which takes some dozens of frames however still it is.
_FIRST_READING_SECONDS = 8.0


@dataclass
class _Phone:
    source: PhoneSource
    device: Device
    aim: dict[str, object] = field(default_factory=dict)
    aimed_at: float = -math.inf


class Phones:
    """Implements `web.phone.Phones`. `table` gives the one that is being played on or set up."""

    def __init__(self, devices: Devices, table: Callable[[], Table]) -> None:
        self._devices, self._table = devices, table
        self._joined: dict[str, _Phone] = {}
        self._awaited_beside: bool | None = None
        self._lock = threading.Lock()

    def expect(self, beside: bool) -> None:
        self._awaited_beside = beside

    def receive(self, number: str, jpeg: bytes) -> dict[str, object]:
        with self._lock:
            self._joined = {key: each for key, each in self._joined.items() if not each.source.is_closed}
            phone = self._joined.get(number)
            frame = None
            if phone is None:
                phone, frame = self._join(number, jpeg)
        frame = frame or phone.source.receive(jpeg)
        device, now = phone.device, time.monotonic()
        if now - phone.aimed_at > _AIM_SECONDS:
            phone.aim, phone.aimed_at = self._aim(device, frame), now
        hurry = device.is_tracking and now - device.tracking_since < _FIRST_READING_SECONDS
        return {"name": device.name, "hurry": hurry, **phone.aim}

    def _join(self, number: str, jpeg: bytes) -> tuple[_Phone, Frame]:
        """One for each invitation, so that a phone that was removed does not come back unasked."""
        if self._awaited_beside is None:
            raise Refusal("not-invited", 'Tap "Use a phone" in the set-up guide, and then Start here.')
        source = PhoneSource(f"Phone {number}")
        frame = source.receive(jpeg)
        phone = self._joined[number] = _Phone(
            source, self._devices.attach(source, beside=self._awaited_beside)
        )
        self._awaited_beside = None
        return phone, frame

    def _aim(self, device: Device, frame: Frame) -> dict[str, object]:
        """The cards' corners are shares of the picture's width and height."""
        pose = device.look.pose if device.look and device.is_tracking else None
        if pose:
            corners, found = {card.code: card.corners_px for card in pose.cards}, True
        else:
            table = self._table()
            corners = {tag.code: tag.corners_px for tag in anchors_in_view(frame.image, table.dictionary)}
            found = bool(corners) and are_enough(list(corners), table)
        cards = [
            {"code": code, "corners": (px / frame.size).round(4).tolist()} for code, px in corners.items()
        ]
        return {"cards": cards, "found": found}
