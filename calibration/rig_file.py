"""The rig file: the cameras that this computer has used, where each hung, and their lenses."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import tomlkit
from pydantic import Field

from tableumpire.board.inputs.complaints import Complaint, checked
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import Inches, Number, Typed, Whole, forgiving
from tableumpire.board.inputs.files import read_text, write_atomically
from tableumpire.board.inputs.toml_text import parse_toml
from tableumpire.calibration.lens import Lens, Size

FORMAT = 1

Side = Annotated[int, Field(ge=1, le=100_000)]
Focal = Annotated[Number, Field(ge=10)]
Pixel = tuple[Number, Number]
Kind = Literal["camera"]


class StoredLens(Typed):
    size: tuple[Side, Side]
    focal: tuple[Focal, Focal]
    centre: Pixel
    distortion: Annotated[tuple[float, ...], Field(min_length=5, max_length=14)]
    fisheye: bool | None = None

    @classmethod
    def of(cls, lens: Lens) -> "StoredLens":
        (fx, _, cx), (_, fy, cy), _ = lens.matrix.tolist()
        given = {"focal": (fx, fy), "centre": (cx, cy), "distortion": lens.distortion.ravel().tolist()}
        return checked(cls, {"size": lens.size, "fisheye": lens.fisheye or None, **given})

    def lens(self, name: str) -> Lens:
        (fx, fy), (cx, cy) = self.focal, self.centre
        # OpenCV takes only some lengths.
        length = next(n for n in (5, 8, 12, 14) if n >= len(self.distortion))
        distortion = np.pad(self.distortion, (0, length - len(self.distortion)))
        matrix = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
        return Lens(matrix, distortion, self.size, name, bool(self.fisheye))


class Corners(Typed):
    """A table's corners as they were tapped, on a picture of that size."""

    size: tuple[Side, Side]
    table: tuple[Inches, Inches]  # width and depth
    pixels: tuple[Pixel, Pixel, Pixel, Pixel]  # near left, near right, far right, far left


class StoredDevice(Typed):
    """`name` is the one that is safe to show. A stream's password is never stored."""

    kind: Annotated[Kind, forgiving(Kind)] = "camera"
    name: Annotated[str, Field(min_length=1, max_length=2000)]
    height: Annotated[Inches, Field(ge=1)] | None = None
    corners: Corners | None = None
    size: tuple[Side, Side] | None = None  # of a webcam's picture, if the player chose it
    beside: tuple[str, ...] | None = None  # the names of the cameras that were chosen with it
    lenses: tuple[StoredLens, ...] = ()


class Rig(Typed):
    format: Annotated[Whole, Field(ge=1, le=FORMAT)] = FORMAT
    devices: tuple[StoredDevice, ...] = ()  # the last used first

    def device(self, name: str) -> StoredDevice:
        return next((device for device in self.devices if device.name == name), None) or StoredDevice(
            name=name
        )

    def using(self, device: StoredDevice) -> "Rig":
        return self.but(devices=(device, *(each for each in self.devices if each.name != device.name)))

    def lens(self, name: str, size: Size) -> Lens | None:
        """Only one measured at this very size: a camera may crop as well as scale."""
        stored = next((lens for lens in self.device(name).lenses if lens.size == size), None)
        return stored.lens(f"the lens of {name}") if stored else None

    def with_lens(self, name: str, size: Size, lens: Lens | None) -> "Rig":
        """None forgets it."""
        device = self.device(name)
        kept = tuple(each for each in device.lenses if each.size != size)
        return self.using(device.but(lenses=(*kept, StoredLens.of(lens.fitted(size))) if lens else kept))


def load_rig(path: Path) -> Rig:
    """With no file, or an empty one, the rig is empty."""
    if not path.exists() or not path.stat().st_size:
        return Rig()
    cure = "Mend the file, or delete it and calibrate again."
    try:
        data = parse_toml(read_text(path), str(path))
    except BadInput as error:
        raise BadInput(f"{error} {cure}") from None
    version = data.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise BadInput(
            f"{path}: is in rig format {version}, and this program reads format {FORMAT}. "
            "Update Table Umpire."
        )
    try:
        return checked(Rig, data)
    except Complaint as complaint:
        raise BadInput(f"{path}: {complaint} {cure}") from None


def save_rig(rig: Rig, path: Path) -> None:
    write_atomically(path, tomlkit.dumps(rig.model_dump(mode="json", exclude_none=True)).encode())
