"""`tableumpire survey`: the terrain, from photos taken round the table."""

import json
from pathlib import Path

import click
import shapely
from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import read_text, write_atomically
from tableumpire.board.inputs.toml_text import plain_toml
from tableumpire.board.terrain import Outline, Terrain
from tableumpire.board.wording import say
from tableumpire.calibration.lens import Lens
from tableumpire.cli.lens_option import lens_given
from tableumpire.cli.options import FILE, camera_height_option, json_option, lens_option, scenario_option
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.rules.scenarios.terrain_rewrite import with_terrain_added
from tableumpire.vision.photos import load_photo
from tableumpire.vision.survey import Survey, check_size, survey
from tableumpire.vision.survey.offers import is_traced, named, written
from tableumpire.vision.survey.photos import MOST_PHOTOS, Placed, placed, sides_wanted


@click.command()
@click.argument("photos", nargs=-1, required=True, type=FILE, metavar="PHOTO...")
@scenario_option
@lens_option
@camera_height_option
@click.option("--out", type=FILE, metavar="SCENARIO", help="Write the scenario with this terrain added.")
@json_option
def command(
    photos: tuple[Path, ...],
    scenario_path: Path,
    lens_path: Path | None,
    camera_height: float | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Measure the terrain from about six photos, taken from all round the table.

    Each must show three or more anchor cards. --lens and --camera-height belong to the first photo.
    """
    scenario = load_scenario(scenario_path)
    check_size(scenario.table)
    if len(photos) > MOST_PHOTOS:
        raise BadInput(
            f"{len(photos)} photos are more than the limit of {MOST_PHOTOS}. Six or seven are enough."
        )
    if out:
        _check_out(out, scenario_path)
    usable = _usable(photos, scenario, lens_given(lens_path), camera_height)
    console = Console(stderr=True)
    with Progress(console=console, disable=not console.is_terminal, transient=True) as bar:
        task = bar.add_task("Measuring", total=1)
        found = survey(usable, scenario.table, scenario.pieces, lambda done: bar.update(task, completed=done))
    _warn(found, sides_wanted(usable, scenario.table))

    features = named(found.features, scenario.terrain)
    terrain = [part for feature in features for part in feature]
    if as_json:
        click.echo(json.dumps({"terrain": list(map(written, terrain)), "unmeasured": found.unmeasured}))
    else:
        _show(terrain, len(usable))
    if out:
        new = [feature for feature in features if not is_traced(feature, scenario.terrain)]
        text = plain_toml(read_text(scenario_path))
        write_atomically(out, with_terrain_added(text, scenario, [p for f in new for p in f]).encode())
        click.echo(f"{out}: {len(new)} added, and {len(features) - len(new)} traced already.", err=as_json)


def _check_out(out: Path, scenario_path: Path) -> None:
    if out.is_file() and out.stat().st_size and not out.samefile(scenario_path):
        raise BadInput(f"{out}: exists, and would be lost. Give --out a new name, or the scenario's own.")


def _usable(
    paths: tuple[Path, ...], scenario: Scenario, lens: Lens | None, height: float | None
) -> list[Placed]:
    usable: list[Placed] = []
    for path in paths:
        try:
            usable.append(placed(str(path), load_photo(path, lens), scenario.table, usable, height))
        except BadInput as error:
            click.echo(f"Warning: {error} It was left out.", err=True)
        else:
            for notice in usable[-1].pose.notices:
                click.echo(f"Warning: {path}: {notice}", err=True)
        lens = height = None
    return usable


def _warn(found: Survey, wanted: list[str]) -> None:
    warnings = list(found.warnings)
    if wanted:
        warnings.append(
            str(say("sides-wanted", "No photo is from the {texts}, so things may be missed.", tuple(wanted)))
        )
    warnings += [
        f"Something at {_middle(outline)} is too plain or shiny to measure. Trace it by hand."
        for outline in found.unmeasured
    ]
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)


def _show(terrain: list[Terrain], photos: int) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(f"From {photos} photos. Lengths are in inches." if terrain else "No terrain was found.")
    table = Table("Name", "Kind", "Height", "Middle", box=SIMPLE_HEAD)
    for feature in terrain:
        table.add_row(feature.name, feature.kind, f"{feature.height:.2f}", _middle(feature.outline))
    if terrain:
        console.print(table)


def _middle(outline: Outline) -> str:
    middle = shapely.Polygon(outline).centroid
    return f"{middle.x:.1f}, {middle.y:.1f}"
