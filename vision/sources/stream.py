"""Cameras on the network."""

from tableumpire.vision.sources.address import parse_address
from tableumpire.vision.sources.live import LiveSource
from tableumpire.vision.sources.mjpeg import MjpegFeed
from tableumpire.vision.sources.rtsp import RtspFeed


def open_stream(url: str) -> LiveSource:
    address = parse_address(url)
    connect = RtspFeed if address.scheme.startswith("rtsp") else MjpegFeed
    return LiveSource(str(address), connect(address), lambda: connect(address))
