"""The play area, and where its anchor cards lie."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from tableumpire.board.inputs.fields import MM_PER_INCH, Inches, Number, Point, Typed, forgiving
from tableumpire.board.inputs.spelling import pick, slug

Edge = Literal["far", "near", "left", "right"]

ANCHOR_CARD_MM = 80.0
ANCHOR_TAG_MM = 60.0
# Ids 0-7 are anchor cards; 8 and 9 are kept for later use.
RESERVED_IDS = 10

# OpenCV's dictionaries, with the number of codes in each.
DICTIONARIES = {
    **{f"DICT_{n}X{n}_{codes}": codes for n in (4, 5, 6, 7) for codes in (50, 100, 250, 1000)},
    "DICT_ARUCO_ORIGINAL": 1024,
    "DICT_APRILTAG_16h5": 30,
    "DICT_APRILTAG_25h9": 35,
    "DICT_APRILTAG_36h10": 2320,
    "DICT_APRILTAG_36h11": 587,
    "DICT_ARUCO_MIP_36h12": 250,
}
DEFAULT_DICTIONARY = "DICT_4X4_100"


def dictionary_named(name: object) -> str:
    return pick(name, DICTIONARIES, {slug(each).removeprefix("dict-"): each for each in DICTIONARIES})


class Table(Typed):
    width: Annotated[Inches, Field(ge=6)]
    depth: Annotated[Inches, Field(ge=6)]
    dictionary: Annotated[str, BeforeValidator(dictionary_named)] = DEFAULT_DICTIONARY
    die_mm: Annotated[Number, Field(ge=5, le=60)] = 16
    defenders_edge: Annotated[Edge, forgiving(Edge)] = "far"

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x <= self.width and 0 <= y <= self.depth

    def distance_to_edge(self, x: float, y: float, edge: Edge) -> float:
        return {"near": y, "far": self.depth - y, "left": x, "right": self.width - x}[edge]

    def anchor_centres(self) -> dict[int, Point]:
        """By id: the four corners anticlockwise from the origin, then the middles from the near edge."""
        inset = ANCHOR_CARD_MM / 2 / MM_PER_INCH
        left, middle, right = inset, self.width / 2, self.width - inset
        near, halfway, far = inset, self.depth / 2, self.depth - inset
        corners = [(left, near), (right, near), (right, far), (left, far)]
        middles = [(middle, near), (right, halfway), (middle, far), (left, halfway)]
        return dict(enumerate(corners + middles))
