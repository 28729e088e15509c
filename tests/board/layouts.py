"""Seeded random tables for the oracle tests."""

import math

from tableumpire.board.ground import Board
from tableumpire.board.pieces import Piece
from tableumpire.board.ranges import Standing
from tableumpire.board.table import Table
from tableumpire.board.terrain import Terrain

TABLE = Table(width=36, depth=36)


def box(name, kind, left, near, right, far, **more):
    return Terrain(
        name=name, kind=kind, outline=[(left, near), (right, near), (right, far), (left, far)], **more
    )


def board_with(*terrain):
    return Board(TABLE, terrain)


def stand(board, x, y, facing=0, name="figure", side="red", **keys):
    return Standing(Piece(name=name, side=side, **keys), board.stance(x, y, facing))


def random_board(random, kinds, count=7):
    """Star-shaped outlines, so many are concave, and some with a hole."""
    terrain = []
    for n in range(count):
        x, y, corners = random.uniform(2, 34), random.uniform(2, 34), random.randint(5, 9)

        def ring(least, most, x=x, y=y, corners=corners):
            radii = [random.uniform(least, most) for _ in range(corners)]
            turns = [2 * math.pi * k / corners for k in range(corners)]
            return [(x + r * math.cos(a), y + r * math.sin(a)) for r, a in zip(radii, turns, strict=True)]

        holed, kind = random.random() < 0.3, random.choice(kinds)
        keys = {
            "kind": kind,
            "height": random.choice([0.4, 0.75, 1, 2, 3]),
            "outline": ring(3 if holed else 1, 5)[:: random.choice([1, -1])],
            "holes": [ring(1.2, 2)] if holed else [],
        }
        if kind == "sloping hill":
            keys |= {"kind": "hill", "outline": ring(1, 3), "holes": [], "foot": ring(4, 8)}
        terrain.append(Terrain(name=f"feature-{n}", **keys))
    return board_with(*terrain)
