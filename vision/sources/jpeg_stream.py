"""Whole, undamaged pictures out of a run of JPEG bytes."""

import re

import numpy as np
import simplejpeg

from tableumpire.board.inputs import limits
from tableumpire.vision.readings import Image

_START, _END, _SCAN = b"\xff\xd8\xff", b"\xff\xd9", 0xDA
_START_OR_END = re.compile(rb"\xff[\xd8\xd9]")
# What libjpeg says of lost or garbled data. A few spare bytes before a marker are many a camera's habit.
_DAMAGE = re.compile(r"premature|bad huffman|instead of RST|\d{3} extraneous", re.IGNORECASE)


def take_jpeg(buffer: bytearray) -> bytes | None:
    """Removes and gives the first picture, even one cut short by the next. Multipart headers are skipped."""
    start = buffer.find(_START)
    del buffer[: start if start >= 0 else -2]
    if start < 0:
        return None
    # Headers are stepped over by their lengths, as one may hold a thumbnail with marks of its own.
    at = 2
    while at + 4 <= len(buffer) and buffer[at] == 0xFF and buffer[at + 1] != _SCAN:
        at += 1 if buffer[at + 1] == 0xFF else 2 + int.from_bytes(buffer[at + 2 : at + 4])
    if at + 4 > len(buffer):
        return None
    # Headers that lead nowhere were cut short, and the next picture may begin among them.
    mark = _START_OR_END.search(buffer, at if buffer[at] == 0xFF else 2)
    if mark is None:
        return None
    end = mark.start() if buffer[mark.start() + 1] == _START[1] else mark.end()
    jpeg = bytes(buffer[:end])
    del buffer[:end]
    return jpeg


def decoded(jpeg: bytes, most_pixels: int = limits.PIXELS) -> Image | None:
    """None if it is damaged. Decoded anyway, the lost part would be grey and its pieces missing."""
    try:
        height, width, *_ = simplejpeg.decode_jpeg_header(jpeg, strict=False)
        if height * width > most_pixels or not jpeg.endswith(_END):
            return None
        # Some encoders pad each picture with zeros.
        body = jpeg[:-2]
        jpeg = body[: len(body.rstrip(b"\0")) + 16] + _END
        try:
            return np.asarray(simplejpeg.decode_jpeg(jpeg, "BGR"), np.uint8)
        except ValueError as warning:
            if _DAMAGE.search(str(warning)):
                return None
            return np.asarray(simplejpeg.decode_jpeg(jpeg, "BGR", strict=False), np.uint8)
    # simplejpeg raises the second for headers that end early.
    except (ValueError, KeyError):
        return None
