"""`tableumpire demo`"""

import tempfile
from pathlib import Path

import click

from tableumpire.cli.serving import open_afresh, serve_until_stopped, server_options
from tableumpire.dashboard import Dashboard
from tableumpire.rules.scenarios.scenario_file import load_scenario

RAID = Path(__file__).parent.parent / "samples" / "raid.toml"


@click.command("demo")
@click.option("--no-tags", is_flag=True, help="Plain miniatures, followed by their bases and their paint.")
@server_options
def command(no_tags: bool, host: str, port: int, data_dir: Path | None, no_browser: bool) -> None:
    """The sample raid on a simulated table, seen through the real detector and tracker."""
    with (
        tempfile.TemporaryDirectory(prefix="table-umpire-", ignore_cleanup_errors=True) as scratch,
        Dashboard(data_dir or Path(scratch), host) as dashboard,
    ):
        scenario = load_scenario(RAID)
        if no_tags:
            scenario = scenario.but(pieces=tuple(piece.but(aruco=None, qr=None) for piece in scenario.pieces))
        remarks = open_afresh(dashboard.umpire, scenario)
        dashboard.umpire.simulate()
        remarks.append(
            "The table is simulated. Drag a miniature on the page, and the camera will find it there."
        )
        if data_dir is None:
            remarks.append("The demo's game is not kept. Give --data-dir to keep it.")
        serve_until_stopped(dashboard, port, no_browser, remarks)
