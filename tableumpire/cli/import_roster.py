"""`tableumpire import`: a roster or an army list into a scenario."""

from pathlib import Path

import click

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import read_bytes, read_text, write_atomically
from tableumpire.board.inputs.toml_text import plain_toml
from tableumpire.calibration.tag_choice import most_distinct
from tableumpire.cli.options import FILE
from tableumpire.rules.scenarios.forces_file import read_forces
from tableumpire.rules.scenarios.roster import scenario_for, with_roster
from tableumpire.rules.scenarios.roster_changes import roster_changes
from tableumpire.rules.scenarios.roster_rewrite import with_pieces_rewritten
from tableumpire.rules.scenarios.scenario_file import parse_scenario, scenario_toml


@click.command()
@click.argument("roster_path", type=FILE, metavar="FILE")
@click.option("--out", type=FILE, required=True, metavar="SCENARIO", help="A new or existing scenario file.")
def command(roster_path: Path, out: Path) -> None:
    """Import a roster (CSV or .xlsx) or an army list into a new or existing scenario.

    An army list, from BattleScribe, New Recruit or Army Forge, becomes a side of its own.

    A roster's columns are the keys of [[pieces]], with count and range. A figure with no tag is given one,
    unless its aruco is "none". A figure already in the scenario is updated, and an empty cell clears its key.
    """
    if out.suffix.casefold() in (".csv", ".tsv", ".xlsx", ".ros", ".rosz", ".json"):
        raise BadInput(f"{out}: --out names the scenario to write, such as raid.toml, not the roster.")
    text = plain_toml(read_text(out)) if out.exists() and out.stat().st_size else ""
    existing = parse_scenario(text, str(out)) if text else None
    roster = read_forces(read_bytes(roster_path, limits.TEXT_BYTES), str(roster_path), existing)
    before = existing or scenario_for(roster, _title(out))
    after = with_roster(before, roster, most_distinct)
    written = with_pieces_rewritten(text, before, after) if text else scenario_toml(after)
    write_atomically(out, written.encode())

    for warning in roster.warnings:
        click.echo(f"Warning: {warning}", err=True)
    added, changed = roster_changes(before, after)
    click.echo(f"{out}: {added} added, {len(changed)} changed, {len(after.pieces)} in all.")
    for change in changed:
        click.echo(f"  {change}")
    if not text:
        table = f"{after.table.width:g}×{after.table.depth:g}″"
        click.echo(f"It is a new {after.ruleset} scenario on a {table} table.")
    elif after.table.dictionary != before.table.dictionary:
        click.echo(f"It now uses {after.table.dictionary}, for more tags. Those already printed stay good.")


def _title(path: Path) -> str:
    printable = "".join(filter(str.isprintable, path.stem.replace("_", " ").replace("-", " ")))
    return printable.strip().capitalize()[: limits.NAME_LETTERS] or "Untitled game"
