"""`tableumpire report`"""

import json
import warnings
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table

from tableumpire.api import report
from tableumpire.board.wording import INCHES
from tableumpire.cli.options import FILE, camera_height_option, json_option, lens_option
from tableumpire.rules.engine.report import Row

_HEADINGS = {"spotted": "Spotted", "spot_chance": "To spot", "casualty_chance": "Casualty"}
_SPOTTED = {True: "yes", False: "no", None: "too close to call"}


@click.command("report")
@click.argument("scenario_path", metavar="SCENARIO", type=FILE)
@click.option("--photo", type=FILE, metavar="PHOTO", help="Take the positions and dice from this picture.")
@lens_option
@camera_height_option
@json_option
def command(
    scenario_path: Path,
    photo: Path | None,
    lens_path: Path | None,
    camera_height: float | None,
    as_json: bool,
) -> None:
    """Ranges, sight, spottings and the sentries' next moves."""
    with warnings.catch_warnings(record=True) as doubts:
        found = report(scenario_path, photo=photo, lens=lens_path, camera_height=camera_height)
    for doubt in doubts:
        click.echo(f"Warning: {doubt.message}", err=True)
    if as_json:
        click.echo(json.dumps(found))
    else:
        _show(found["pairs"], found["sentry_moves"])
        _show_units(found.get("units", []), found.get("objectives", []))


def _show(pairs: list[Row], moves: list[Row]) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if pairs:
        console.print(_pairs_table(pairs))
    else:
        console.print("No two enemies are on the table. Give pieces an `at`, or add --photo.")
    if moves:
        table = Table("Sentry", "To", "Facing", "Why", title="Next moves")
        for move in moves:
            to = ", ".join(f"{each:.1f}" for each in move["to"]) if isinstance(move["to"], list) else ""
            table.add_row(str(move["name"]), to, f"{move['facing']:.0f}°", str(move["why"]))
        console.print(table)


def _show_units(units: list[Row], objectives: list[Row]) -> None:
    def counts(by_name: object) -> str:
        return ", ".join(f"{name} {n}" for name, n in by_name.items()) if isinstance(by_name, dict) else ""

    console = Console(markup=False, highlight=False, emoji=False)
    facing = Table("From", "To", "Range", "In sight", "Can shoot", title="Units")
    for row in units:
        cells = row["from"], row["to"], INCHES.length(float(str(row["range"]))), row["in_sight"]
        facing.add_row(*map(str, cells), counts(row["can_shoot"]))
    held = Table("Objective", "Models")
    for row in objectives:
        held.add_row(str(row["name"]), counts(row["models"]))
    for table in (facing, held):
        if table.row_count:
            console.print(table)


def _pairs_table(pairs: list[Row]) -> Table:
    extra = [key for key in _HEADINGS if any(key in pair for pair in pairs)]
    table = Table("From", "To", "Range", "Sight", *(_HEADINGS[key] for key in extra), "Why")
    for pair in pairs:
        cells = [pair["from"], pair["to"], INCHES.length(float(str(pair["range"]))), pair["sight"]]
        for key in extra:
            value = pair.get(key, "")
            cells.append(_SPOTTED[value] if value is None or isinstance(value, bool) else value)
        table.add_row(*map(str, [*cells, pair["why"]]))
    return table
