"""`tableumpire simulate`"""

from collections import Counter
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import Path

import click
from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table

from tableumpire.board.inputs.complaints import Complaint
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import write_atomically
from tableumpire.board.inputs.spelling import slug
from tableumpire.cli import alarm_map
from tableumpire.cli.options import FILE, json_option, rules_option
from tableumpire.rules.engine.headless import MOST_TURNS, Result, play_games, policy_named
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.engine.results import Summary, interval, summary_of
from tableumpire.rules.scenarios.scenario import Data, Scenario
from tableumpire.rules.scenarios.scenario_file import load_scenario, scenario_from

# Enough to know a chance to within one in a hundred.
_MOST_GAMES = 10_000
_INTERRUPTED = 130
_BAR_LETTERS = 40


@click.command()
@click.argument("scenario_path", metavar="SCENARIO", type=FILE)
@click.option("--games", type=click.IntRange(1, _MOST_GAMES), default=200, show_default=True, metavar="N")
@click.option("--seed", type=int, default=0, metavar="N", help="The same seed plays the same games.")
@click.option("--policy", metavar="NAME", help="How raiders play: careful, loud, stand-and-shoot or random.")
@click.option("--picture", type=FILE, metavar="OUT.png", help="Draw where the raiders were spotted.")
@click.option("--cores", type=click.IntRange(1), metavar="N", help="How many to use; all, unless given.")
@rules_option
@json_option
def command(
    scenario_path: Path,
    games: int,
    seed: int,
    policy: str | None,
    picture: Path | None,
    cores: int | None,
    options: Data,
    as_json: bool,
) -> None:
    """Play both sides of a raid or a skirmish many times, and count who wins.

    Ctrl-C stops early, and gives the games played so far.
    """
    scenario = _playable(scenario_path, options)
    policy = policy_named(scenario, policy)
    if picture:
        _check_picture(picture)
    results = _gather(play_games(scenario, games, seed, policy, cores), games)
    if len(results) < games:
        click.echo(f"Stopped after {len(results)} of {games} games.", err=True)
    if results:
        summary = summary_of(scenario.sides, results)
        if as_json:
            click.echo(summary.model_dump_json())
        else:
            _show(scenario, policy, summary)
        if summary.stalled:
            text = f"Warning: {summary.stalled} had not ended by turn {MOST_TURNS}, and count as draws."
            click.echo(text, err=True)
        if picture:
            write_atomically(picture, alarm_map.as_png(scenario, summary))
    if len(results) < games:
        raise SystemExit(_INTERRUPTED)


def _playable(path: Path, options: Data) -> Scenario:
    scenario = _with_options(load_scenario(path), options)
    try:
        played, note = ruleset_named(scenario.ruleset).unattended(scenario)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    if note:
        click.echo(f"Note: {note}", err=True)
    return played


def _with_options(scenario: Scenario, options: Data) -> Scenario:
    if not options:
        return scenario
    kept = {key: value for key, value in scenario.options.items() if slug(key) not in map(slug, options)}
    try:
        return scenario_from(
            scenario.but(options=kept | options).model_dump(mode="json", exclude_defaults=True)
        )
    except Complaint as complaint:
        raise BadInput(f"--option: {complaint}") from None


def _check_picture(path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise BadInput(f"{path}: the picture is a PNG. Give --picture a name that ends in .png.")
    if not path.parent.is_dir():
        raise BadInput(f"{path}: there is no such folder. Make it, or give --picture another name.")


def _gather(playing: Generator[Result, None, None], games: int) -> list[Result]:
    results: list[Result] = []
    console, columns = Console(stderr=True), (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=console, disable=not console.is_terminal, transient=True)
    with suppress(KeyboardInterrupt), bar, closing(playing):
        for result in bar.track(playing, games, description="Playing"):
            results.append(result)
    return results


def _show(scenario: Scenario, policy: str, summary: Summary) -> None:
    console, games = Console(markup=False, highlight=False, emoji=False), summary.games
    console.print(f"{scenario.name}. Games: {games}. Policy: {policy}. Median turns: {summary.turns:g}.")
    numbers = (Column(heading, justify="right") for heading in ("Games", "Share", "95% sure"))
    table = Table("Winner", *numbers, box=SIMPLE_HEAD)
    for name, count in (*summary.wins.items(), ("a draw", summary.draws)):
        low, high = interval(count, games)
        table.add_row(name, str(count), f"{count / games:.0%}", f"{low:.0%} to {high:.0%}")
    console.print(table)
    if summary.alarms:
        console.print(_alarms_table(summary))
    if any(alarm.at for alarm in summary.alarms):
        console.print(alarm_map.as_text(scenario, summary))


def _alarms_table(summary: Summary) -> Table:
    turns = Counter(alarm.turn for alarm in summary.alarms)
    rows = {f"turn {turn}": turns[turn] for turn in sorted(turns)}
    rows["never"] = summary.games - len(summary.alarms)
    table = Table("The alarm came", Column("Games", justify="right"), "", box=SIMPLE_HEAD)
    for when, count in rows.items():
        table.add_row(when, str(count), "#" * round(_BAR_LETTERS * count / max(rows.values())))
    return table
