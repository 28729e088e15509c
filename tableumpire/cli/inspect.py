"""`tableumpire inspect`: the tags and dice in any photos."""

import json
from pathlib import Path

import click
from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Column, Table

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.table import DEFAULT_DICTIONARY, dictionary_named
from tableumpire.cli.options import FILE, json_option
from tableumpire.vision.inspect import Inspection, inspect
from tableumpire.vision.photos import load_photo

# No pips can be told apart on a smaller die.
_LEAST_DIE_PX, _MOST_DIE_PX = 8, 5000


def _dictionary(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        return dictionary_named(name)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _die_px(_context: click.Context, _option: click.Parameter, pixels: float | None) -> float | None:
    if pixels is not None and not _LEAST_DIE_PX <= pixels <= _MOST_DIE_PX:
        raise click.BadParameter(f"give a die's width in pixels, from {_LEAST_DIE_PX} to {_MOST_DIE_PX}.")
    return pixels


@click.command()
@click.argument("photos", type=FILE, nargs=-1, required=True, metavar="PHOTO...")
@click.option(
    "--dictionary",
    default=DEFAULT_DICTIONARY,
    show_default=True,
    callback=_dictionary,
    metavar="NAME",
    help="The ArUco or AprilTag dictionary, by OpenCV's name.",
)
@click.option(
    "--die-px",
    type=float,
    callback=_die_px,
    metavar="N",
    help="About how many pixels wide a die is. Without it, every size is tried.",
)
@click.option("--all-dice", is_flag=True, help="Dice of every colour, not only red and green.")
@json_option
def command(
    photos: tuple[Path, ...], dictionary: str, die_px: float | None, all_dice: bool, as_json: bool
) -> None:
    """List the tags, QR codes and dice in any photos. No table is needed."""
    complaints = []
    for path in photos:
        # One bad file does not cost the player the rest.
        try:
            found = inspect(load_photo(path).image, dictionary, die_px, all_dice)
        except BadInput as error:
            complaints.append(str(error))
            continue
        if as_json:
            click.echo(json.dumps(_as_data(path, found)))
        else:
            _show(path, found, dictionary, all_dice)
    if complaints:
        raise BadInput("\n".join(complaints))


def _as_data(path: Path, found: Inspection) -> dict[str, object]:
    return {
        "file": str(path),
        "tags": [{"code": tag.code, "corners": tag.corners_px.round(2).tolist()} for tag in found.tags],
        "dice": [
            {"colour": die.colour, "value": die.value, "x": round(die.x, 1), "y": round(die.y, 1)}
            | ({"emblem": True} if die.emblem else {})
            for die in found.dice
        ],
    }


def _show(path: Path, found: Inspection, dictionary: str, all_dice: bool) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not found.tags and not found.dice:
        dice = "dice" if all_dice else "red or green dice"
        console.print(f"{path}: no {dictionary} tags, QR codes, or {dice}.", soft_wrap=True)
        return
    console.print(f"{path}: places are in pixels from the top left.", soft_wrap=True)
    numbers = (Column(heading, justify="right") for heading in "xy")
    table = Table("Found", Column("Reads", overflow="fold"), *numbers, box=SIMPLE_HEAD)
    for code, corners in found.tags:
        # `repr` keeps a QR code's control characters away from the terminal.
        x, y = corners.mean(0)
        table.add_row("QR code" if isinstance(code, str) else "tag", repr(code), f"{x:.0f}", f"{y:.0f}")
    for die in found.dice:
        name = "die" if die.colour == "other" else f"{die.colour} die"
        table.add_row(
            name, str(die.value or ("emblem" if die.emblem else "unread")), f"{die.x:.0f}", f"{die.y:.0f}"
        )
    console.print(table)
