"""How high to hang a camera over a table, and how large the tags must then be."""

import math
from dataclasses import dataclass

from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.table import Table
from tableumpire.calibration.aruco import cells_across
from tableumpire.calibration.lens import Size

# Pixels to one cell of a tag: plenty, and the least to rely on. Simulated pictures read with fewer
# (benchmarks/tag_sizes.py), but a real webcam is softer.
GOOD_CELL_PX = 2.4
LEAST_CELL_PX = 1.8
# A QR code of up to 14 letters is 21 cells across.
QR_CELLS = 21
# Across the diagonal, as makers quote it: that of most webcams, and near a phone's main camera.
USUAL_VIEW_DEGREES = 78.0
USUAL_PICTURE = (1920, 1080)
# Room round the table, so that the camera need not be aimed exactly.
_SPARE = 1.1
_TAG_SIZES_MM = (12, 14, 16, 18, 20, 22, 24, 28, 32, 36, 40, 48, 60, 80, 100, 120)


@dataclass(frozen=True)
class Advice:
    height: float  # inches above the table
    px_per_inch: float
    tag_mm: int
    qr_mm: int


def advise(table: Table, picture: Size = USUAL_PICTURE, view_degrees: float = USUAL_VIEW_DEGREES) -> Advice:
    """For a camera that looks straight down, with the picture's long side along the table's."""
    across = min(max(picture) / max(table.width, table.depth), min(picture) / min(table.width, table.depth))
    px_per_inch = across / _SPARE
    focal_px = math.hypot(*picture) / 2 / math.tan(math.radians(view_degrees) / 2)
    tag_mm = tag_mm_for(px_per_inch, cells_across(table.dictionary))
    return Advice(focal_px / px_per_inch, px_per_inch, tag_mm, tag_mm_for(px_per_inch, QR_CELLS))


def tag_mm_for(px_per_inch: float, cells: int) -> int:
    """The smallest handy size that gives plenty of pixels."""
    needed = GOOD_CELL_PX * cells / px_per_inch * MM_PER_INCH
    return next((size for size in _TAG_SIZES_MM if size >= needed), math.ceil(needed))
