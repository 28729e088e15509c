"""Seeded raids on varied tables: their size, terrain, objective, forces and aggression all differ."""

import math
from random import Random

import shapely
from shapely import affinity

from tableumpire.rules.scenarios.scenario_file import scenario_from

SIZES = [(30, 30), (36, 36), (36, 36), (48, 36), (36, 48)]
KINDS = ["woods"] * 3 + ["building"] * 2 + ["hill", "ruin", "wall", "wall", "hedge"]
# Square inches of table for each feature.
SPARSE, CROWDED = 150, 80
# Inches kept clear between features, and along the raiders' edge.
LANE, START = 1.6, 4


def _feature(random, kind):
    """Its shape about the origin, and its other keys."""
    if kind in ("woods", "hill"):
        size = random.uniform(2.5, 4.5)
        spokes = [(size * random.uniform(0.8, 1.1), n * math.tau / 7) for n in range(7)]
        shape = shapely.Polygon([(r * math.cos(a), 0.75 * r * math.sin(a)) for r, a in spokes])
        keys = {"height": 1.5} if kind == "hill" else {"density": random.choice(["sparse", "dense"])}
    elif kind in ("wall", "hedge"):
        shape = shapely.box(0, 0, random.uniform(4, 8), 0.4)
        keys = {"height": random.choice([0.75, 1.5])}
    else:
        shape, keys = shapely.box(0, 0, random.uniform(3.5, 6), random.uniform(3, 4.5)), {"height": 2.5}
    shape = affinity.translate(shape, -shape.centroid.x, -shape.centroid.y)
    return affinity.rotate(shape, random.uniform(0, 180)), keys


def _terrain(random, width, depth):
    middle = random.uniform(0.3, 0.7) * width, random.uniform(0.62, 0.78) * depth
    taken = affinity.translate(shapely.box(-2.5, -2, 2.5, 2), *middle)
    terrain = [
        {
            "name": "the depot",
            "kind": "building",
            "height": 2.5,
            "objective": True,
            "outline": _outline(taken),
        }
    ]
    taken, room = taken.buffer(1.5), shapely.box(0.5, START, width - 0.5, depth - 0.5)
    wanted = width * depth / random.uniform(CROWDED, SPARSE)
    for _ in range(200):
        kind = random.choice(KINDS)
        shape, keys = _feature(random, kind)
        shape = affinity.translate(shape, random.uniform(0, width), random.uniform(0, depth))
        if len(terrain) < wanted and room.contains(shape) and shape.distance(taken) > LANE:
            terrain.append(
                {"name": f"{kind} {len(terrain)}", "kind": kind, "outline": _outline(shape), **keys}
            )
            taken |= shape
    return terrain


def _outline(shape):
    return [[round(x, 2), round(y, 2)] for x, y in shape.exterior.coords[:-1]]


def varied_raid(seed, defenders=None):
    """The rules deploy the defenders, so each game has routes of its own."""
    random = Random(f"table {seed}")
    width, depth = random.choice(SIZES)
    terrain, raiders = _terrain(random, width, depth), random.randint(4, 6)
    usual = raiders + random.randint(-1, 1)
    pieces = [
        {"name": f"Raider {n}", "side": "infiltrators", "at": [width * n / (raiders + 1), 1.5], "facing": 90}
        for n in range(1, raiders + 1)
    ] + [
        {"name": f"Guard {n}", "side": "defenders", "sentry": "static" if n <= 2 else "patrol"}
        for n in range(1, (defenders or usual) + 1)
    ]
    return scenario_from(
        {
            "ruleset": "stealth",
            "table": {"width": width, "depth": depth, "defenders_edge": "far"},
            "options": {"aggression": random.choice(["cautious", "normal", "normal", "aggressive"])},
            "terrain": terrain,
            "pieces": pieces,
        }
    )
