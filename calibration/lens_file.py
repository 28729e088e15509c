"""Lens files: OpenCV's YAML, XML and JSON, and ROS's YAML.

OpenCV's own reader is not used: it refuses ROS's files and says nothing a player could act on.
"""

import json
import math
import re
import unicodedata
from itertools import accumulate
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
import yaml

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import decode_text, read_bytes, write_atomically
from tableumpire.calibration.lens import Lens, Size

FORMAT = 1
# OpenCV's calibration sample may keep every corner that it found, and stays well under this.
_MOST_BYTES = 1_000_000

# The names that tools give each part, in small letters and without punctuation.
_MATRIX = ("cameramatrix", "intrinsicmatrix", "intrinsics", "intrinsic", "mtx", "k")
_DISTORTION = (
    "distortioncoefficients", "distcoeffs", "distcoeff", "distcoefs", "distortioncoeffs",
    "distortion", "dist", "d",
)  # fmt: skip
_FISHEYE = ("equidistant", "fisheye", "opencvfisheye", "kannalabrandt", "kannalabrandt8")
_DISTORTION_LENGTHS = (4, 5, 8, 12, 14)
_CURE = "Give a calibration in OpenCV's format or ROS's, or make one with `tableumpire calibrate`."


def load_lens(path: Path) -> Lens:
    """A bad calibration loads too: show the player its `warnings()`."""
    return parse_lens(read_bytes(path, _MOST_BYTES), str(path))


def parse_lens(data: bytes, name: str) -> Lens:
    """`name` is what messages call the file."""
    if len(data) > _MOST_BYTES:
        raise BadInput(f"{name}: is larger than the limit of 1 MB for a lens file. Is it the right file?")
    try:
        return _lens_from(_entries(decode_text(data, name)), name)
    except RecursionError:
        raise BadInput(f"{name}: is nested too deeply to be a lens file. {_CURE}") from None
    except ValueError as error:
        raise BadInput(f"{name}: {error}") from None


def save_lens(lens: Lens, path: Path) -> None:
    """In OpenCV's XML or JSON if the name ends so, and otherwise in its YAML. Other programs read them."""
    suffix = path.suffix.casefold()
    storage = cv2.FileStorage(
        suffix if suffix in (".xml", ".json") else ".yml", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY
    )
    storage.write("tableumpire_format", FORMAT)
    if lens.size:
        storage.write("image_width", lens.size[0])
        storage.write("image_height", lens.size[1])
    if lens.fisheye:
        storage.write("fisheye_model", 1)
    storage.write("camera_matrix", lens.matrix)
    storage.write("distortion_coefficients", lens.distortion.reshape(1, -1)[:, : 4 if lens.fisheye else None])
    write_atomically(path, storage.releaseAndGetString().encode())


def _lens_from(given: object, name: str) -> Lens:
    """The lens in a table of keys, or a ValueError that says what is wrong with it."""
    if not isinstance(given, dict):
        raise ValueError(f"is not a lens file. {_CURE}")
    entries = {_plain(key): value for key, value in given.items()}
    for version in _numbers(entries.get("tableumpireformat", []), "tableumpire_format"):
        if version > FORMAT:
            raise ValueError(
                f"is in lens format {version:g}, and this program reads format {FORMAT}. Update Table Umpire."
            )
    matrix, distortion, fisheye = _matrix(entries), _distortion(entries), _is_fisheye(entries)
    if fisheye and any(distortion[4:]):
        raise ValueError(f"is for a fisheye, whose distortion_coefficients should be 4 numbers. {_CURE}")
    return Lens(np.reshape(matrix, (3, 3)), np.array(distortion), _size(entries), name, fisheye)


def _is_fisheye(entries: dict[str, object]) -> bool:
    models = entries.get("distortionmodel"), entries.get("cameramodel"), entries.get("model")
    named = any(_plain(word) in _FISHEYE for word in models if isinstance(word, str))
    flags = entries.get("fisheyemodel"), entries.get("fisheye")
    return named or any(flag in (1, "1", "true", "True") for flag in flags)


def _entries(text: str) -> object:
    # What a copy from a web page brings with it.
    text = re.sub(r"(?m)^```.*$", "", text.replace("\xa0", " ")).strip()
    try:
        if text.startswith("<"):
            if "<!ENTITY" in text:
                raise ValueError(f"defines XML entities, which no lens file does. {_CURE}")
            return _from_xml(ElementTree.fromstring(text))
        # OpenCV writes comments, and numbers such as `0.`, which JSON does not allow.
        bare = re.sub(r"(?m)^[ \t]*(//|#|/\*).*$", "", text)
        if bare.lstrip().startswith("{"):
            text = re.sub(r"(?<=\d)\.(?!\d)", ".0", bare)
            return json.loads(re.sub(r",(?=\s*[\]}])", "", text), parse_int=float)
        # The YAML reader takes seconds to give up on deep nesting.
        if max(accumulate((mark in "[{") - (mark in "]}") for mark in text), default=0) > 20:
            raise RecursionError
        # OpenCV's first line is not valid YAML. BaseLoader builds only text, lists and tables.
        text = re.sub(r"(?m)^[ \t]*%YAML.*$", "", text)
        # A tab stands for one step of the indentation that the other lines have.
        step = min(re.findall(r"(?m)^ +(?=\w+:)", text), default="  ")
        text = text.replace("\t", step)
        return next(filter(None, yaml.load_all(text, yaml.BaseLoader)), None)
    except json.JSONDecodeError as error:
        line = error.lineno
    except ElementTree.ParseError as error:
        line = error.position[0]
    except (yaml.YAMLError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 1
    raise ValueError(f"cannot be read at line {line}: it is cut short, damaged or no lens file. {_CURE}")


def _from_xml(element: ElementTree.Element) -> object:
    if len(element) == 0:
        return element.text or ""
    return {child.tag.rpartition("}")[2]: _from_xml(child) for child in element}


def _plain(key: object) -> str:
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKC", str(key)).casefold())


def _numbers(given: object, key: str) -> list[float]:
    """From a matrix with its `data`, a list, a list of rows, or numbers in a line of text."""
    if isinstance(given, dict):
        given = next((value for name, value in given.items() if _plain(name) == "data"), None)
    rows = given if isinstance(given, list) else [given]
    cells = [cell for row in rows[:99] for cell in (row[:99] if isinstance(row, list) else [row])]
    if not all(isinstance(cell, str | int | float) for cell in cells):
        raise ValueError(f"{key} should hold numbers. {_CURE}")
    numbers = []
    for word in (word for cell in cells for word in str(cell).split(maxsplit=99)):
        try:
            number = float(word.replace("−", "-"))
        except ValueError:
            number = math.nan
        if not abs(number) < 1e9:
            raise ValueError(f'{key} holds "{word[:20]}", which is not an ordinary number. {_CURE}')
        numbers.append(number)
    return numbers


def _first(entries: dict[str, object], names: tuple[str, ...], key: str) -> list[float] | None:
    return next((_numbers(entries[name], key) for name in names if name in entries), None)


def _matrix(entries: dict[str, object]) -> list[float]:
    numbers = _first(entries, _MATRIX, "camera_matrix")
    if numbers is None:
        raise ValueError(f"has no camera_matrix. {_CURE}")
    if len(numbers) != 9:
        raise ValueError(f"camera_matrix has {len(numbers)} numbers, and should have 9. {_CURE}")
    fx, _, cx, below, fy, cy, *last_row = numbers
    if min(fx, fy) < 10 or min(cx, cy) <= 0 or [below, *last_row] != [0, 0, 0, 1]:
        raise ValueError(f"camera_matrix should read fx, 0, cx, 0, fy, cy, 0, 0, 1, in pixels. {_CURE}")
    return numbers


def _distortion(entries: dict[str, object]) -> list[float]:
    numbers = _first(entries, _DISTORTION, "distortion_coefficients")
    if numbers is None:
        raise ValueError("has no distortion_coefficients. Add them: five zeros if the lens bends nothing.")
    if numbers and len(numbers) not in _DISTORTION_LENGTHS:
        raise ValueError(
            f"distortion_coefficients has {len(numbers)} numbers, and should have 4, 5, 8, 12 or 14. {_CURE}"
        )
    return numbers + [0.0] * (5 - len(numbers))


def _size(entries: dict[str, object]) -> Size | None:
    width = _first(entries, ("imagewidth", "width"), "image_width") or []
    height = _first(entries, ("imageheight", "height"), "image_height") or []
    size = width + height or _first(entries, ("imagesize", "cameraresolution", "resolution"), "image_size")
    if not size:
        return None
    if len(size) != 2 or not all(side.is_integer() and 16 <= side <= 100_000 for side in size):
        raise ValueError("image_width and image_height should both be whole numbers of pixels. Mend them.")
    return int(size[0]), int(size[1])
