"""Photos as cameras and phones save them: sideways, transparent, 16-bit or HEIC."""

import io
import sys
import warnings
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import PIL.Image
from PIL.ExifTags import Base

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import read_bytes
from tableumpire.calibration.lens import Lens
from tableumpire.vision.readings import Image

# Pillow knows many more, and some of those start other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM")
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
# By EXIF orientation, what sets a picture upright: swap the axes, then reverse x, then reverse y.
_STEPS = {
    2: (False, True, False),
    3: (False, True, True),
    4: (False, False, True),
    5: (True, False, False),
    6: (True, True, False),
    7: (True, True, True),
    8: (True, False, True),
}
_NO_STEPS = (False, False, False)


class Photo(NamedTuple):
    image: Image
    lens: Lens | None


def load_photo(path: Path, lens: Lens | None = None, *, upright: bool = True) -> Photo:
    return decode_photo(read_bytes(path), str(path), lens, upright=upright)


def decode_photo(data: bytes, name: str, lens: Lens | None = None, *, upright: bool = True) -> Photo:
    """The picture the way up that its owner sees it, and the lens turned and scaled to match.

    Without `upright` it is left as the sensor saw it, which is how a lens is calibrated.
    """
    if not data:
        raise BadInput(f"{name}: is empty. Save the photo again.")
    try:
        with warnings.catch_warnings():
            # Pillow warns of odd EXIF, which does no harm, and of large pictures, which we judge ourselves.
            warnings.simplefilter("ignore")
            image, orientation = _decode(data, name)
    except PIL.Image.DecompressionBombError:
        raise _too_large(name) from None
    except PIL.UnidentifiedImageError:
        raise BadInput(f"{name}: is not a photo that can be read. Save it as JPEG or PNG.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise BadInput(f"{name}: the photo is damaged or cut short. Copy or take it again.") from None
    steps = _STEPS.get(orientation, _NO_STEPS) if upright else _NO_STEPS
    if lens and steps != _NO_STEPS and _lies_as(lens, image):
        lens = _turned_lens(lens, (image.shape[1], image.shape[0]), *steps)
    image = _turned(image, *steps)
    return Photo(image, lens and lens.fitted((image.shape[1], image.shape[0])))


def _too_large(name: str) -> BadInput:
    most = limits.PIXELS // 1_000_000
    return BadInput(f"{name}: has more than the limit of {most} megapixels. Save a smaller copy.")


def _decode(data: bytes, name: str) -> tuple[Image, int]:
    """The pixels as the sensor saw them, and their EXIF orientation."""
    is_heic = data[4:8] == b"ftyp" and data[8:12] in _HEIC_BRANDS
    if is_heic:
        _allow_heic(name)
    with PIL.Image.open(io.BytesIO(data), formats=("HEIF",) if is_heic else _FORMATS) as picture:
        if picture.width * picture.height > limits.PIXELS:
            raise _too_large(name)
        image = _pixels(picture)
        if not is_heic:
            return image, picture.getexif().get(Base.Orientation, 1)
        # The HEIC decoder has set it upright already. Only the quarter turns are not their own undoing.
        orientation = picture.info.get("original_orientation") or 1
        undoing = {6: 8, 8: 6}.get(orientation, orientation)
        return _turned(image, *_STEPS.get(undoing, _NO_STEPS)), orientation


def _allow_heic(name: str) -> None:
    try:
        import pillow_heif
    except ImportError:
        raise BadInput(
            f'{name}: is a HEIC photo. Save it as JPEG (on an iPhone: Settings, Camera, Formats, "Most '
            f'Compatible"), or add HEIC support with: "{sys.executable}" -m pip install pillow-heif'
        ) from None
    pillow_heif.register_heif_opener()


def _pixels(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith("I"):
        # Pillow would clip 16-bit grey to white.
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        paper = PIL.Image.new("RGBA", picture.size, "white")
        picture = PIL.Image.alpha_composite(paper, picture.convert("RGBA"))
    colour = picture if picture.mode == "RGB" else picture.convert("RGB")
    return np.asarray(cv2.cvtColor(np.asarray(colour), cv2.COLOR_RGB2BGR), np.uint8)


def _turned(image: Image, swap: bool, reverse_x: bool, reverse_y: bool) -> Image:
    if swap:
        image = image.swapaxes(0, 1)
    return np.ascontiguousarray(image[:: -1 if reverse_y else 1, :: -1 if reverse_x else 1])


def _lies_as(lens: Lens, image: Image) -> bool:
    """Both landscape or both portrait. If not, the lens was calibrated on pictures already set upright."""
    width, height = lens.size or lens.matrix[:2, 2]
    return bool((width >= height) == (image.shape[1] >= image.shape[0]))


def _turned_lens(lens: Lens, size: tuple[int, int], swap: bool, reverse_x: bool, reverse_y: bool) -> Lens:
    lens = lens.fitted(size)
    matrix, distortion = lens.matrix.copy(), lens.distortion.flatten()
    if swap:
        matrix, size = matrix[np.ix_([1, 0, 2], [1, 0, 2])], (size[1], size[0])
        distortion[2:4] = distortion[3:1:-1]
        distortion[8:12] = np.roll(distortion[8:12], 2)
    # Tangential p2 and the first two prism terms push along x; p1 and the other two along y.
    for axis, reverse, terms in ((0, reverse_x, (3, 8, 9)), (1, reverse_y, (2, 10, 11))):
        if reverse:
            matrix[axis, 2] = size[axis] - 1 - matrix[axis, 2]
            distortion[[term for term in terms if term < len(distortion)]] *= -1
    # A fisheye's terms are all radial.
    return replace(lens, matrix=matrix, distortion=lens.distortion if lens.fisheye else distortion, size=size)
