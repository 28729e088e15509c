"""Small games for the browser tests."""

from tableumpire.rules.scenarios.scenario_file import scenario_from


def block(name, kind, x, y, width, depth, **more):
    outline = [[x, y], [x + width, y], [x + width, y + depth], [x, y + depth]]
    return {"name": name, "kind": kind, "outline": outline, **more}


def _scenario(name, ruleset, terrain, pieces, **more):
    table = {"width": 36, "depth": 36}
    return scenario_from(
        {"name": name, "ruleset": ruleset, "table": table, "terrain": terrain, "pieces": pieces, **more}
    )


_OUTPOST = [
    block("the pump house", "building", 24, 8, 5, 4, objective=True),
    block("the copse", "woods", 4, 8, 7, 6),
    block("the mill", "ruin", 20, 22, 5, 4),
    block("the barn", "building", 27, 28, 8, 3),
]


def raid_to_deploy():
    pieces = [
        {"name": "Fox", "side": "infiltrators"},
        {"name": "Hare", "side": "infiltrators"},
        {"name": "Gatekeeper", "side": "defenders", "sentry": "static", "at": [16, 30], "facing": 270},
        {"name": "Rover", "side": "defenders", "sentry": "patrol"},
    ]
    return _scenario("The pump house", "stealth", _OUTPOST, pieces)


def raid():
    """Rover's first move is from (6, 30) to (12, 30). Lurker is on the tablet alone."""
    sentry = {"side": "defenders", "sentry": "static"}
    pieces = [
        {"name": "Fox", "side": "infiltrators", "aruco": 10, "at": [7, 4], "facing": 90},
        {**sentry, "name": "Gatekeeper", "aruco": 11, "at": [16, 26], "facing": 270},
        {
            **sentry,
            "name": "Rover",
            "aruco": 12,
            "sentry": "patrol",
            "route": [1, 2],
            "next": 2,
            "at": [6, 30],
        },
        {**sentry, "name": "Lurker", "at": [33, 33], "facing": 90, "secret": True},
    ]
    points = [{"number": 1, "at": [4, 30]}, {"number": 2, "at": [24, 30]}, {"number": 3, "at": [16, 18]}]
    return _scenario("The pump house", "stealth", _OUTPOST, pieces, patrol_points=points)


def skirmish():
    kit = {"suit": "combat", "training": "marine", "weapons": ["rifle"]}
    pieces = [
        {
            **kit,
            "name": f"{team}-{n + 1}",
            "side": side,
            "team": team,
            "at": [12 + 3 * n, y],
            "facing": facing,
        }
        for side, team, y, facing in (("red", "alpha", 6, 90), ("blue", "kilo", 24, 270))
        for n in range(2)
    ]
    tank = {"name": "Imp", "side": "red", "profile": "imp", "base_mm": [60, 100], "at": [28, 5], "facing": 90}
    return _scenario(
        "First contact", "sf-skirmish", [block("the silo", "building", 22, 14, 10, 4)], [*pieces, tank]
    )


def crowd():
    """Sixty pieces with long names, some in base contact, among terrain of every kind."""
    kinds = ("building", "wall", "ruin", "hill", "hedge", "woods", "smoke", "trench", "clutter", "impassable")
    terrain = [
        block(
            f"the old {kind}",
            kind,
            1.5 + 7 * (n % 5),
            12 + 7 * (n // 5),
            5,
            0.5 if kind in ("wall", "hedge") else 4.5,
        )
        for n, kind in enumerate(kinds)
    ]
    ranks = (("Royal Martian Fusilier", 4, 90), ("Unterwasserpanzergrenadier", 28, 270))
    pieces = [
        {
            "name": f"{regiment} {n + 1}",
            "side": f"{regiment}s",
            "at": [3 + 3.2 * (n % 10) if n < 20 else 13 + n % 10, y + 2.2 * (n // 10)],
            "facing": facing,
        }
        for regiment, y, facing in ranks
        for n in range(30)
    ]
    return _scenario("A very large battle for the old waterworks", "measure", terrain, pieces)
