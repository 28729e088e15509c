"""OpenCV's FFmpeg reader, kept quiet."""

import os
from typing import Any

import cv2

_SILENT = 0


def silence_opencv() -> None:
    # OpenCV 4.10 has the function at its top, and OpenCV 5 under `utils`.
    logging: Any = getattr(cv2.utils, "logging", cv2)
    logging.setLogLevel(_SILENT)


def open_capture(target: str, timeout: float | None = None) -> cv2.VideoCapture:
    """With a timeout it is a live camera."""
    # Both would write the address, with its password, to standard error.
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    silence_opencv()
    waits = (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, cv2.CAP_PROP_READ_TIMEOUT_MSEC)
    settings = [number for wait in waits for number in (wait, round(timeout * 1000))] if timeout else []
    if timeout:
        # Each decoding thread holds a frame back, and FFmpeg would start one for every processor.
        settings += [cv2.CAP_PROP_N_THREADS, 2]
    return cv2.VideoCapture(target, cv2.CAP_FFMPEG, settings)
