"""How a camera's lens maps directions to pixels."""

from dataclasses import dataclass

from board.ground import Floats


@dataclass(frozen=True, eq=False)
class Lens:
    """OpenCV's model. Pixel centres lie at whole numbers."""

    matrix: Floats  # (3, 3)
    distortion: Floats  # k1, k2, p1, p2, k3 and, in some files, more
    size: tuple[int, int] | None  # width and height in pixels; some lens files do not say
