"""`tableumpire play`"""

from pathlib import Path

import click

from tableumpire.board.inputs.errors import BadInput
from tableumpire.cli.lens_option import lens_given
from tableumpire.cli.options import FILE, camera_height_option, lens_option
from tableumpire.cli.serving import open_afresh, serve_until_stopped, server_options
from tableumpire.dashboard import Dashboard
from tableumpire.devices import Device, Devices, Optics
from tableumpire.devices.recorder import FOLDER_BYTES
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.saved_games import SUFFIX, usual_data_dir


@click.command("play")
@click.argument("scenario_path", metavar="[SCENARIO|GAME.umpire]", type=FILE, required=False)
@click.option(
    "--camera",
    "cameras",
    multiple=True,
    metavar="INDEX|NAME|FILE|URL|none",
    help="A webcam, a video, a photo or a stream. Give it up to four times; --lens and --camera-height "
    "are the first's. Default: the webcams last chosen in the set-up guide.",
)
@lens_option
@camera_height_option
@click.option(
    "--record", type=FILE, metavar="FOLDER", help="Keep what the camera sees there, for `track` to replay."
)
@server_options
def command(
    scenario_path: Path | None,
    cameras: tuple[str, ...],
    lens_path: Path | None,
    camera_height: float | None,
    record: Path | None,
    host: str,
    port: int,
    data_dir: Path | None,
    no_browser: bool,
) -> None:
    """Play a scenario, or go on with a saved game. With neither, choose or set one up on the page."""
    game = scenario_path if scenario_path and scenario_path.suffix.lower() == SUFFIX else None
    scenario = load_scenario(scenario_path) if scenario_path and not game else None
    optics = Optics(lens_given(lens_path), camera_height)
    with Dashboard(data_dir or usual_data_dir(), host) as dashboard:
        umpire, remarks = dashboard.umpire, []
        if record:
            umpire.devices.recorder.record_to(record)
            remarks.append(
                f"Recording to {record}, which will hold pictures of this room. "
                f"It keeps the newest {FOLDER_BYTES // 10**9} GB, and stays on this computer."
            )
        if not cameras:
            remarks += _use_the_last_webcams(umpire.devices, optics)
        for spec in cameras:
            if spec.strip().lower() != "none":
                _open(umpire.devices, spec, optics)
        if not umpire.devices.cameras:
            umpire.devices.photos.place(optics)
        if scenario:
            remarks += open_afresh(umpire, scenario)
        elif game:
            umpire.resume(umpire.live.games.include(game))
            remarks.append(f"Going on with {game}, which is saved as it is played.")
        remarks.append(f"New games are saved as they are played, in {umpire.data_dir / 'games'}.")
        serve_until_stopped(dashboard, port, no_browser, remarks)


def _open(devices: Devices, spec: str, optics: Optics) -> Device:
    return devices.open(spec, None if devices.cameras else optics, beside=True)


def _use_the_last_webcams(devices: Devices, optics: Optics) -> list[str]:
    remarks = []
    try:
        for name in devices.last_webcams():
            height = _open(devices, name, optics).optics.camera_height
            above = f", {height:.0f}″ above the table" if height else ""
            remarks.append(f"The camera is {name}, as last time{above}.")
    except BadInput as error:
        remarks.append(str(error))
    advice = "Choose one under Set-up on the page, or with --camera. Until then, drag the pieces."
    return remarks if devices.cameras else [*remarks, f"No camera is in use. {advice}"]
