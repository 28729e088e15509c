"""`tableumpire scan`: what stands where in a photo."""

import json
import math
from pathlib import Path

import click
import cv2
from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Table

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import write_atomically
from tableumpire.cli.lens_option import lens_given
from tableumpire.cli.options import FILE, camera_height_option, json_option, lens_option, scenario_option
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.vision.annotate import annotate
from tableumpire.vision.readings import Scan
from tableumpire.vision.scan import scan_data, scan_photos
from tableumpire.vision.unseen import rejects

_PICTURE_TYPES = (".png", ".jpg", ".jpeg")


@click.command()
@click.argument("photos", metavar="PHOTO...", type=FILE, nargs=-1, required=True)
@scenario_option
@lens_option
@camera_height_option
@click.option(
    "--annotate", "drawing", type=FILE, metavar="OUT.png", help="Draw what was found, and what was rejected."
)
@json_option
def command(
    photos: tuple[Path, ...],
    scenario_path: Path,
    lens_path: Path | None,
    camera_height: float | None,
    drawing: Path | None,
    as_json: bool,
) -> None:
    """Say what stands where in a photo of the table, or in several taken at one moment.

    --lens, --camera-height and --annotate belong to the first.
    """
    if drawing:
        _check_drawing(drawing, photos)
    scenario = load_scenario(scenario_path)
    image, found = scan_photos(photos, scenario.board, scenario.pieces, lens_given(lens_path), camera_height)
    for notice in found.notices:
        click.echo(f"Warning: {notice}", err=True)
    if drawing:
        rejected = rejects(image, found, scenario.board, scenario.pieces)
        drawn = annotate(image, found, scenario.board, scenario.pieces, rejected)
        write_atomically(drawing, cv2.imencode(drawing.suffix.lower(), drawn)[1].tobytes())
    if as_json:
        click.echo(json.dumps(scan_data(found)))
    else:
        _show(found, scenario)


def _check_drawing(drawing: Path, photos: tuple[Path, ...]) -> None:
    if drawing.suffix.lower() not in _PICTURE_TYPES:
        raise BadInput(f"{drawing}: pictures are saved as PNG or JPEG. End the name with .png or .jpg.")
    if drawing.exists() and any(photo.exists() and drawing.samefile(photo) for photo in photos):
        raise BadInput(f"{drawing}: is the photo itself, which would be lost. Give --annotate another name.")


def _show(found: Scan, scenario: Scenario) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    tagged = [piece.name for piece in scenario.pieces if piece.code is not None]
    console.print(f"Found {len(found.pieces)} of {len(tagged)} tagged pieces. Lengths are in inches.")
    pieces = _table("Piece", "x", "y", "z", "Facing", "Error")
    for reading in found.pieces:
        x, y, z, facing, error = reading.stance
        within = f"±{math.ceil(error * 100) / 100:.2f}"
        pieces.add_row(
            reading.name, f"{x:.2f}", f"{y:.2f}", f"{round(z, 2):g}", f"{round(facing) % 360}°", within
        )
    dice = _table("Die", "Value", "x", "y")
    for die in found.dice:
        dice.add_row(die.colour, str(die.value or "unread"), f"{die.x:.2f}", f"{die.y:.2f}")
    for table in (pieces, dice):
        if table.row_count:
            console.print(table)
    seen = {reading.name for reading in found.pieces}
    if absent := [name for name in tagged if name not in seen]:
        console.print(f"Not seen: {', '.join(absent)}.")
    if len(absent) > len(seen):
        console.print("If they are on the table, check that tag_mm is the side of each tag's black square.")
    for stranger in found.strangers:
        console.print(f"Tag {stranger.code!r} at {stranger.x:.1f}, {stranger.y:.1f} is not in the scenario.")


def _table(first: str, *numbers: str) -> Table:
    table = Table(first, box=SIMPLE_HEAD)
    for heading in numbers:
        table.add_column(heading, justify="right")
    return table
