"""The cameras, and the photos that stand in for them. The guide and the game both ask `Devices`."""

from tableumpire.devices.device import Device, Look
from tableumpire.devices.optics import Optics
from tableumpire.devices.owner import Devices

__all__ = ["Device", "Devices", "Look", "Optics"]
