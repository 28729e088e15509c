"""Options that several commands share."""

import math
from pathlib import Path

import click

from tableumpire.board.inputs.errors import BadInput

# Our own readers say what is wrong with a file, in the same words everywhere.
FILE = click.Path(path_type=Path)


def _finite(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise click.BadParameter("give a number of inches, such as 48.")
    return value


def _settings(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for each in given:
        if "=" not in each:
            raise BadInput(f'--option "{each}" has no value. Write it as in --option armour_save=pool.')
    return {key: value.strip() for key, _, value in (each.partition("=") for each in given)}


rules_option = click.option(
    "--option", "options", multiple=True, callback=_settings, metavar="KEY=VALUE", help="Set a rules option."
)
scenario_option = click.option(
    "--scenario", "scenario_path", type=FILE, required=True, metavar="FILE", help="The scenario file."
)
lens_option = click.option(
    "--lens", "lens_path", type=FILE, metavar="FILE", help="A lens file, in OpenCV's format or ROS's."
)
camera_height_option = click.option(
    "--camera-height",
    type=click.FloatRange(6, 600),
    callback=_finite,
    metavar="INCHES",
    help="The camera's height above the table, when there is no lens file.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Write JSON in place of a table.")
