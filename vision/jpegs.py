"""Pictures made ready to show or to keep."""

import cv2
import numpy as np

from tableumpire.vision.readings import Image


def jpeg(picture: Image, quality: int = 82) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def scaled(image: Image, long_side: int = 1920) -> Image:
    """Made smaller if it is larger than that."""
    zoom = long_side / max(image.shape[:2])
    if zoom >= 1:
        return image
    size = [max(1, round(side * zoom)) for side in image.shape[1::-1]]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)
