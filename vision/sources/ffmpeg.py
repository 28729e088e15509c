"""OpenCV's FFmpeg reader, kept quiet."""

import os

import cv2


def open_capture(target: str, timeout: float | None = None) -> cv2.VideoCapture:
    # Both would write the address, with its password, to standard error.
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    waits = (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, cv2.CAP_PROP_READ_TIMEOUT_MSEC)
    settings = [number for wait in waits for number in (wait, round(timeout * 1000))] if timeout else []
    return cv2.VideoCapture(target, cv2.CAP_FFMPEG, settings)
