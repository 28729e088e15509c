"""`tableumpire new-raid`"""

import secrets
from collections import Counter
from pathlib import Path
from typing import get_args

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from tableumpire.board.inputs.errors import BadInput
from tableumpire.cli.options import FILE
from tableumpire.rules.engine import rolling
from tableumpire.rules.engine.results import interval
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import load_scenario, save_scenario
from tableumpire.rules.stealth.mission.keys import MOST_SEED, Kind, mission_of
from tableumpire.rules.stealth.mission.muster import trial_in_words, tuning_in_words
from tableumpire.rules.stealth.rolling.trials import roll_raid
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS

_DIFFICULTIES = click.Choice(list(rolling.AIMS), case_sensitive=False)


@click.command()
@click.argument("scenario_path", metavar="SCENARIO", type=FILE)
@click.option("--difficulty", type=_DIFFICULTIES, default="normal", show_default=True)
@click.option("--seed", type=int, metavar="N", help="The same seed rolls the same raid.")
@click.option("--out", type=FILE, required=True, metavar="FILE", help="The scenario file to write.")
@click.option("--mission", "kind", type=click.Choice(get_args(Kind), case_sensitive=False), help="Or any.")
@click.option("--cores", type=click.IntRange(1), metavar="N", help="How many to use; up to 8, unless given.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def command(
    scenario_path: Path,
    difficulty: rolling.Difficulty,
    seed: int | None,
    out: Path,
    kind: Kind | None,
    cores: int | None,
    force: bool,
) -> None:
    """Roll a new raid on a scenario's terrain, with its figures.

    It is played through first, until the automatic raiders win about 75, 50 or 25 games in 100.
    """
    scenario = load_scenario(scenario_path)
    _check_free(out, force=force)
    if seed and abs(seed) > MOST_SEED:
        raise BadInput("--seed is too long for a scenario file to hold. Use up to 18 digits.")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, disable=not console.is_terminal, transient=True) as bar:
        task = bar.add_task("Rolling a mission", total=1)

        def show(progress: rolling.Progress) -> None:
            bar.update(task, completed=progress.share, description=f"Trial game {progress.games}")

        try:
            raid = roll_raid(scenario, difficulty, seed, show, kind=kind, cores=cores)
        except BadInput as error:
            raise BadInput(f"{scenario_path}: {error}") from None
    _check_free(out, force=force)
    save_scenario(raid, out)
    if not {*scenario.sides} <= {INFILTRATORS, DEFENDERS}:
        side = next(scenario.roster[each.name].side for each in raid.pieces if each.side == INFILTRATORS)
        click.echo(f'Note: "{side}" are the raiders, and everyone else defends.', err=True)
    _tell(raid, out)


def _check_free(out: Path, *, force: bool) -> None:
    if out.is_dir():
        raise BadInput(f"{out}: is a folder. Give --out the name of a file, such as raid.toml.")
    if not out.parent.is_dir():
        raise BadInput(f"{out}: there is no such folder. Make it, or give --out another name.")
    if out.exists() and out.stat().st_size and not force:
        raise BadInput(f"{out}: is there already. Give --out another name, or add --force to replace it.")


def _tell(raid: Scenario, out: Path) -> None:
    mission = mission_of(raid)
    assert mission.rolled
    low, high = interval(mission.rolled.won, mission.rolled.games)
    placed = Counter(figure.side for figure in raid.pieces if figure.at)
    click.echo(f"{raid.name}\n\n{mission.briefing}\n")
    click.echo(
        f"Raiders: {placed[INFILTRATORS]}. Guards: {placed[DEFENDERS]}. {tuning_in_words(raid)}".strip()
    )
    click.echo(f"{trial_in_words(raid)} Their chance is {low:.0%} to {high:.0%}, 95 times in 100.")
    click.echo(f"Seed {mission.rolled.seed}. Written to {out}.")
