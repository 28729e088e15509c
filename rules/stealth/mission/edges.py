"""The table's edges, as the two sides see them."""

import shapely

from tableumpire.board.inputs.fields import Point
from tableumpire.board.table import Edge, Table
from tableumpire.rules.stealth.setup.keys import DEFENDERS

_OPPOSITE: dict[Edge, Edge] = {"far": "near", "near": "far", "left": "right", "right": "left"}
EDGES = tuple(_OPPOSITE)


def home_edge(table: Table, side: str) -> Edge:
    return table.defenders_edge if side == DEFENDERS else _OPPOSITE[table.defenders_edge]


def on_edge(table: Table, point: Point, edge: Edge, inset: float = 0.0) -> Point:
    """The nearest point that is `inset` from that edge."""
    x, y = point
    return {
        "near": (x, inset),
        "far": (x, table.depth - inset),
        "left": (inset, y),
        "right": (table.width - inset, y),
    }[edge]


def line_of(table: Table, edge: Edge) -> shapely.LineString:
    corners = (0.0, 0.0), (table.width, table.depth)
    return shapely.LineString([on_edge(table, corner, edge) for corner in corners])
