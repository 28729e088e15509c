"""Seeded random tables for the oracle tests."""

import math

from tableumpire.board.ground import Board
from tableumpire.board.groups import moved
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


def stand(board, x, y, facing=0, name="figure", side="red", z=0, **keys):
    return Standing(Piece(name=name, side=side, **keys), board.stance(x, y, facing, z=z))


def opening(x, y, width, bottom, top):
    return {"at": (x, y), "width": width, "bottom": bottom, "top": top}


def ruin(x=10, y=10, name="ruin"):
    """Two walls from that corner, with windows along x and a door along y, and a floor 2.5 up."""
    corners = [(0, 0), (8, 0), (8, 0.25), (0.25, 0.25), (0.25, 6), (0, 6)]
    windows = [opening(x + dx, y + 0.125, 1.2, z + 0.6, z + 1.6) for dx in (2, 6) for z in (0, 2.5)]
    wall = Terrain(
        name=name,
        kind="wall",
        height=4.5,
        outline=[(x + dx, y + dy) for dx, dy in corners],
        openings=[*windows, opening(x + 0.125, y + 3, 1.5, 0, 1.75)],
    )
    return wall, box(f"{name} floor", "floor", x + 0.25, y + 0.25, x + 7, y + 4.5, height=2.5)


def surveyed_ruin():
    """As a survey offers one: an area, and apart from it two walls and a floor."""
    return (
        box("ruin 1", "ruin", 5, 5, 9, 9, height=4),
        box("ruin 1 wall 1", "wall", 5, 5, 9, 5.25, height=4),
        box("ruin 1 wall 2", "wall", 5, 5.25, 5.25, 9, height=3.9),
        box("ruin 1 floor 1", "floor", 5.25, 5.25, 9, 9, height=2.5),
    )


def random_town(random, count):
    """With that many figures of two sides on any of its floors, none in a wall or in another."""
    walls = moved(ruin(), (random.uniform(8, 12), random.uniform(8, 12)), random.uniform(0, 360))
    slots = [opening(random.uniform(5, 15), 17.2, random.uniform(1, 3), z, z + 1) for z in (0, 0.5, 1.7, 2.5)]
    board = board_with(
        *walls,
        box("gate", "building", 4, 17, 16, 17.4, height=3, openings=slots),
        box("bridge", "floor", 15, 3, 19, 16, height=2, bottom=1.5, holes=[[(16, 8), (18, 8), (17, 11)]]),
    )
    figures = []
    while len(figures) < count:
        x, y, z = random.uniform(3, 20), random.uniform(3, 20), random.choice([0, 2.5])
        one = stand(board, x, y, name=f"p{len(figures)}", side=f"side {len(figures) % 2}", z=z)
        if all(one.stance.gap(other.stance) > 1.1 for other in figures) and one.stance.z in (0, 2, 2.5):
            figures.append(one)
    return board, figures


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
