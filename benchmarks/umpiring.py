"""How long the rules take: all ranges, sight, spottings and next moves, and the danger map.

    python benchmarks/umpiring.py

Times are this process's own, on one core. Each cold figure comes from a table that no cache has met.
"""

import os

# One thread, so that the times are one core's. This must come before numpy loads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import math
import statistics
import time
import tomllib
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import click
import numpy as np
import shapely.affinity

import tableumpire
from tableumpire.board.ground import Floats
from tableumpire.board.groups import middle_of, moved
from tableumpire.board.pieces import Stance
from tableumpire.board.terrain import Terrain
from tableumpire.rules.engine.commands import Act, Begin, Drag, Seen
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.engine.judge import judge, scene_of
from tableumpire.rules.engine.state import Game, new_game
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import load_scenario, scenario_from
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.setup.keys import INFILTRATORS

WIDTH, DEPTH = 72, 48
FEATURES = 40
# What a 1080p camera gives on a 3-foot table. It makes every look be weighed for doubt.
ERROR = 0.03
GRID = 72
RUIN = Path(tableumpire.__file__).parent / "samples" / "terrain" / "ruined-corner.toml"


def _feature(random: Random, number: int) -> dict[str, Any]:
    """One to a cell of an 8 by 5 grid, so that they spread as a player would lay them."""
    kind = ("woods", "building", "wall", "hill", "woods", "hedge", "ruin")[number % 7]
    x, y = (
        (number % 8 + random.uniform(0.3, 0.7)) * WIDTH / 8,
        (number // 8 + random.uniform(0.3, 0.7)) * DEPTH / 5,
    )
    if kind in ("woods", "hill"):
        shape = shapely.Point(x, y).buffer(random.uniform(2, 3), quad_segs=2)
    else:
        half = 0.15 if kind in ("wall", "hedge") else random.uniform(1.2, 2)
        shape = shapely.box(x - 2.5, y - half, x + 2.5, y + half)
    outline = shapely.affinity.rotate(shape, random.uniform(0, 180)).exterior.coords[:-1]
    return {"name": f"{kind} {number}", "kind": kind, "outline": outline, "objective": number == 1}


def _built_up(features: list[dict[str, Any]]) -> list[Terrain]:
    """Every fourth feature gives way to two walls with four windows, a door and a floor. The hills slope."""
    ruin = [Terrain(**each) for each in tomllib.loads(RUIN.read_text("utf-8"))["terrain"]]
    found = []
    for number, feature in enumerate(Terrain(**each) for each in features):
        if number % 4 == 2:
            placed = moved(ruin, middle_of(feature), 37 * number)
            found += [each.but(name=f"{each.name} {number}") for each in placed]
        elif feature.kind == "hill":
            top = shapely.affinity.scale(feature.shape, 0.5, 0.5).exterior.coords[:-1]
            found.append(feature.but(outline=tuple(top), foot=feature.outline))
        else:
            found.append(feature)
    return found


def crowded_raid(pieces: int, seed: int, ruins: bool = False) -> Game:
    """Half are infiltrators. Of the sentries, four in five patrol."""
    random = Random(seed)
    roster = []
    for number in range(pieces):
        at = [random.uniform(1, WIDTH - 1), random.uniform(1, DEPTH - 1)]
        keys: dict[str, object] = {"side": "defenders" if number % 2 else INFILTRATORS}
        if number % 2 and number % 5:
            keys["route"] = random.sample([1, 2, 3], random.choice([2, 3]))
        roster.append({"name": f"piece {number}", "at": at, "facing": random.uniform(0, 360), **keys})
    features = [_feature(random, number) for number in range(FEATURES)]
    scenario = scenario_from(
        {
            "ruleset": "stealth",
            "table": {"width": WIDTH, "depth": DEPTH},
            "terrain": _built_up(features) if ruins else features,
            "pieces": roster,
            "patrol_points": [
                {"number": n, "at": at} for n, at in enumerate([(36, 44), (58, 16), (14, 16)], 1)
            ],
            "noises": [{"at": [30, 20]}],
        }
    )
    return started(scenario)


def round_a_tower(corners: int) -> Game:
    """A sentry's next move follows a curve that is given in that many corners."""
    outline = shapely.Point(18, 18).buffer(8, quad_segs=corners // 4).exterior.coords[:-1]
    pieces = [
        {"name": "guard", "side": "defenders", "at": [9, 18], "route": [1, 2], "next": 2},
        {"name": "raider", "side": INFILTRATORS, "at": [30, 18]},
    ]
    keys = {
        "table": {"width": 36, "depth": 36},
        "terrain": [{"name": "tower", "kind": "building", "outline": outline}],
        "patrol_points": [{"number": 1, "at": [5, 18]}, {"number": 2, "at": [32, 20]}],
    }
    return started(scenario_from({"ruleset": "stealth", "pieces": pieces, **keys}))


def started(scenario: Scenario) -> Game:
    """In the first turn, by a way that measures nothing, so that the caches stay cold."""
    game, _ = judge(new_game(scenario), Begin())
    pieces = dict(game.pieces)
    for name in game.on_table(INFILTRATORS):
        pieces[name] = pieces[name].but(at=game.place(name)._replace(error=ERROR))
    return game.but(turn=1, states={"stealth": raid_of(game).but(phase="stealth")}, pieces=pieces)


def milliseconds(work: Callable[..., object], *given: object) -> float:
    start = time.process_time()
    work(*given)
    return 1000 * (time.process_time() - start)


def umpire(game: Game) -> None:
    _ = tape_of(game).pairs
    scene_of(game)


def after_moves(game: Game, count: int) -> list[float]:
    """One piece after another goes 4 inches: the camera sees an infiltrator move, and a sentry is dragged."""
    random, times = Random(0), []
    for name in game.on_table()[:count]:
        (x, y), way = game.place(name).point, random.uniform(0, math.tau)
        to = min(max(x + 4 * math.cos(way), 0), WIDTH), min(max(y + 4 * math.sin(way), 0), DEPTH)
        seen = game.figure(name).side == INFILTRATORS
        command = Seen(piece=name, at=Stance(*to, error=ERROR)) if seen else Drag(piece=name, to=to)
        start = time.process_time()
        game, _ = judge(game, command)
        umpire(game)
        times.append(1000 * (time.process_time() - start))
    return times


def grid_of(game: Game) -> Floats:
    shares, table = (np.arange(GRID) + 0.5) / GRID, game.scenario.table
    return np.stack(np.meshgrid(shares * table.width, shares * table.depth), -1).reshape(-1, 2)


def danger_map(game: Game, later: bool) -> float:
    umpire(game)
    names, points = game.on_table(INFILTRATORS)[:5], grid_of(game)
    return statistics.median(
        milliseconds(ruleset_named("stealth").danger, game, n, points, later) for n in names
    )


@click.command(help=__doc__)
@click.option("--tables", default=7, help="Random tables of 100 pieces.")
@click.option("--large", default=3, help="Random tables of 1,000 pieces.")
def main(tables: int, large: int) -> None:
    raid = started(load_scenario(Path(tableumpire.__file__).parent / "samples" / "raid.toml"))
    judge(raid, Act(action="end-turn"))  # loads the libraries
    medians = []
    for pieces, count, ruins in ((100, tables, False), (100, tables, True), (1000, large, False)):
        cold, moves = [], []
        for seed in range(count):
            game = crowded_raid(pieces, pieces + seed, ruins)
            cold.append(milliseconds(umpire, game))
            moves += after_moves(game, 10 if pieces == 100 else 4)
        if count:
            medians.append((statistics.median(cold), statistics.median(moves)))
            click.echo(
                f"{pieces} pieces{', ten ruins' * ruins}: "
                f"cold {medians[-1][0]:.0f} ms (worst {max(cold):.0f}), "
                f"after one move {medians[-1][1]:.1f} ms (worst {max(moves):.1f})"
            )
    if large:
        growth = [many / few for few, many in zip(medians[0], medians[-1], strict=True)]
        click.echo(f"10× the pieces, 100× the pairs: cold {growth[0]:.0f}×, after one move {growth[1]:.0f}×")
    games = {
        "the sample raid": raid,
        "100 pieces": crowded_raid(100, 0),
        "ten ruins": crowded_raid(100, 0, True),
    }
    games |= {f"a tower of {corners} corners": round_a_tower(corners) for corners in (250, 4000)}
    for label, game in games.items():
        now, later = danger_map(game, later=False), danger_map(game, later=True)
        click.echo(f"danger map, {GRID}×{GRID}, {label}: now {now:.0f} ms, next move {later:.0f} ms")


if __name__ == "__main__":
    main()
