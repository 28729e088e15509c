"""`tableumpire odds`"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click
from rich.console import Console
from rich.table import Column, Table

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.errors import BadInput
from tableumpire.cli.options import FILE, json_option, rules_option
from tableumpire.rules.engine.offers import Cover
from tableumpire.rules.scenarios.scenario import Data
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.rules.skirmish.fighting.chances import Face
from tableumpire.rules.skirmish.fighting.what_if import Manner, Odds, Position, WhatIf


def _one_of(flag: str, name: str, words: object, text: str) -> Callable[[Any], Any]:
    """The first of the words is the default."""
    choices = click.Choice(get_args(words), case_sensitive=False)
    return click.option(flag, name, type=choices, default=get_args(words)[0], show_default=True, help=text)


_cover_option = _one_of("--cover", "cover", Cover, "The target's cover.")
_face_option = _one_of("--face", "face", Face, "The side of a vehicle that is struck.")


@click.group("odds")
def command() -> None:
    """Exact odds in the SF skirmish, with no table.

    Describe a piece by its training, suit, weapon or profile, with commas between, or by its name in
    --scenario. What you leave out is a marine in a combat suit with a rifle.

    \b
      tableumpire odds shoot "pirate, saw" combat --as stand --cover hard
      tableumpire odds shoot paladin imp --face side
      tableumpire odds fight "power armour" civilian
    """


def _question(ask: Callable[..., Odds]) -> Callable[..., None]:
    """Adds what every question shares: whose data to use, and how to print the answer."""

    @click.option("--scenario", "path", type=FILE, metavar="FILE", help="Use its pieces, data and options.")
    @rules_option
    @json_option
    @wraps(ask)
    def answer(path: Path | None, options: Data, as_json: bool, **asked: object) -> None:
        found = ask(WhatIf(load_scenario(path) if path else None, options), **asked)
        if as_json:
            click.echo(found.model_dump_json(exclude_none=True))
        else:
            _show(found)

    return answer


def _show(found: Odds) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    table = Table("Result", Column("Chance", justify="right"), Column("Exactly", overflow="fold"))
    for each in found.odds:
        table.add_row(str(each.label), f"{each.percent:.1f}%", each.fraction)
    console.print(found.why, table)
    if found.mean:
        console.print(f"Failed saves to expect: {float(Fraction(found.mean)):.2f} ({found.mean})")


@command.command()
@click.argument("firer")
@click.argument("target")
@click.option("--count", type=click.IntRange(1, 20), default=1, help="How many of them fire.")
@_one_of("--as", "manner", Manner, "How they fire: on a slow move, standing still, and so on.")
@click.option(
    "--range",
    "gap",
    type=click.FloatRange(0, limits.TABLE_INCHES),
    default=6,
    metavar="INCHES",
    help="6 unless given.",
)
@_cover_option
@_face_option
@_question
def shoot(
    what_if: WhatIf, firer: str, target: str, count: int, manner: Manner, gap: float, cover: Cover, face: Face
) -> Odds:
    """One volley at a figure, bot, vehicle or flyer."""
    if math.isnan(gap):
        raise BadInput("--range should be a number of inches, such as 18.")
    return what_if.shoot(firer, target, count, manner, Position(gap, cover, face))


@command.command()
@click.argument("target")
@click.option("--ap", type=click.IntRange(0, 20), default=0, help="The hit's AP.")
@_cover_option
@_face_option
@_question
def save(what_if: WhatIf, target: str, ap: int, cover: Cover, face: Face) -> Odds:
    """The save against one hit."""
    return what_if.save(target, ap, Position(cover=cover, face=face))


@command.command()
@click.argument("observer")
@click.option("--teams", type=click.IntRange(1, 20), default=1, help="How many teams try.")
@click.option("--bouncing", is_flag=True, help="The target has bounced.")
@click.option("--fired", is_flag=True, help="The target has fired.")
@click.option("--clutter", is_flag=True, help="The target is in clutter.")
@_question
def spot(what_if: WhatIf, observer: str, teams: int, bouncing: bool, fired: bool, clutter: bool) -> Odds:
    """Finding a hidden target."""
    return what_if.spot(observer, teams, bouncing=bouncing, fired=fired, clutter=clutter)


@command.command()
@click.argument("first")
@click.argument("second")
@click.option("--capture", type=click.Choice(["first", "second", "both"]), help="Who declares a capture.")
@_question
def fight(what_if: WhatIf, first: str, second: str, capture: str | None) -> Odds:
    """Hand to hand."""
    return what_if.fight(first, second, (capture in ("first", "both"), capture in ("second", "both")))


@command.command()
@click.argument("mover")
@click.option("--fast", is_flag=True, help="A fast move or a bounce.")
@_question
def move(what_if: WhatIf, mover: str, fast: bool) -> Odds:
    """How far one move goes."""
    return what_if.move(mover, fast=fast)
