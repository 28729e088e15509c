"""`tableumpire print`: the kit as a PDF."""

from pathlib import Path
from typing import get_args

import click

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import write_atomically
from tableumpire.board.wording import CENTIMETRES, INCHES
from tableumpire.calibration.advice import advise
from tableumpire.calibration.kit import Paper, kit_pdf, lettering_warnings
from tableumpire.cli.options import FILE
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import load_scenario

_CAMERAS = {"720p": (1280, 720), "1080p": (1920, 1080), "4K": (3840, 2160)}


@click.command()
@click.argument("scenario_path", type=FILE, metavar="SCENARIO")
@click.option("--out", type=FILE, required=True, metavar="FILE", help="The PDF to write.")
@click.option(
    "--paper", type=click.Choice(get_args(Paper), case_sensitive=False), default="a4", show_default=True
)
@click.option("--centimetres", is_flag=True, help="Leave inches out of the instructions and the ruler.")
def command(scenario_path: Path, out: Path, paper: Paper, centimetres: bool) -> None:
    """Make a PDF of the anchor cards, the pieces' tabs and the lens sheet."""
    if out.suffix.casefold() == ".toml":
        raise BadInput(f"{out}: --out names the PDF to write, such as kit.pdf, not a scenario.")
    scenario = load_scenario(scenario_path)
    try:
        pdf = kit_pdf(
            scenario.name, scenario.table, scenario.pieces, paper, CENTIMETRES if centimetres else INCHES
        )
    except BadInput as error:
        raise BadInput(f"{scenario_path}: {error}") from None
    write_atomically(out, pdf)
    for warning in lettering_warnings(scenario.name, scenario.pieces):
        click.echo(f"Warning: {warning}", err=True)
    tagged = sum(piece.code is not None for piece in scenario.pieces)
    click.echo(f"{out}: 8 anchor cards, {tagged} {'tag' if tagged == 1 else 'tags'} and the lens sheet.")
    click.echo('Print it at 100% ("Actual size") on matt paper, and check the ruler.')
    _advise(scenario, centimetres)


def _advise(scenario: Scenario, centimetres: bool) -> None:
    height = advise(scenario.table).height
    metric = f"{height * CENTIMETRES.per_inch:.0f} cm"
    click.echo(
        f"Hang a usual webcam about {metric if centimetres else f'{height:.0f}″ ({metric})'} above the table."
    )
    for camera, picture in _CAMERAS.items():
        advice = advise(scenario.table, picture)
        small = sum(
            piece.tag_mm < (advice.qr_mm if piece.qr else advice.tag_mm)
            for piece in scenario.pieces
            if piece.code is not None
        )
        sizes = f"{camera:>7}: tags of {advice.tag_mm} mm or more, QR codes of {advice.qr_mm} mm"
        click.echo(sizes + (f" ({small} of yours {'is' if small == 1 else 'are'} smaller)" if small else ""))
