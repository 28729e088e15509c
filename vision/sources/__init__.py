"""Where frames come from: a webcam, a stream, a video or a photo."""

import os
import re
from pathlib import Path

from tableumpire.calibration.lens import Lens
from tableumpire.vision.frames import FrameSource
from tableumpire.vision.sources.address import spec_to_show
from tableumpire.vision.sources.files import open_file
from tableumpire.vision.sources.listing import Webcam, list_cameras, unlisted
from tableumpire.vision.sources.webcam import WebcamSource, open_webcam

__all__ = ["Webcam", "WebcamSource", "list_cameras", "open_source", "spec_to_show", "unlisted"]


def open_source(spec: str, lens: Lens | None = None) -> FrameSource:
    """From a camera's number or name, a file or an address. Call it on the main thread, for macOS.

    The lens is needed only to turn it with a photo that lies sideways.
    """
    spec = spec.strip()
    if "://" in spec:
        # An HTTP client is slow to import, and most commands need none.
        from tableumpire.vision.sources.stream import open_stream

        return open_stream(spec)
    if device := re.fullmatch(r"(?:/dev/video)?([0-9]{1,4})", spec):
        return open_webcam(int(device[1]))
    if os.path.isfile(spec) or (re.search(r"\.[A-Za-z]\w{1,3}$", spec) and spec_to_show(spec) == spec):
        return open_file(Path(spec), lens)
    return open_webcam(spec)
