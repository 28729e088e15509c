"""`tableumpire doctor`"""

import platform
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from importlib import metadata, util
from pathlib import Path
from random import Random

import click

from tableumpire.board.inputs.errors import BadInput
from tableumpire.cli.options import FILE

_HERE = Path(__file__).parent.parent
_TRIAL_SECONDS, _LONGEST_TRIAL_SECONDS = 4.0, 30.0
_OPENCV_BUILDS = [
    f"opencv{contrib}-python{headless}" for contrib in ("", "-contrib") for headless in ("", "-headless")
]


class Lacking(Exception):
    """Something is absent that play does not depend on."""


@click.command("doctor")
@click.option("--data-dir", type=FILE, metavar="DIR", help="Where games and calibrations are kept.")
@click.option(
    "--camera", metavar="INDEX|NAME|FILE|URL|none", help="The one to try. Default: the last webcam used."
)
def command(data_dir: Path | None, camera: str | None) -> None:
    """Check the installation, list the cameras, and try one."""
    click.echo(
        f"Table Umpire {metadata.version('table-umpire')}, Python {platform.python_version()}, {sys.platform}"
    )
    checks: dict[str, Callable[[], str]] = {
        "OpenCV": _opencv,
        "Tags and dice": _vision,
        "QR codes": _qr,
        "HEIC photos": _heic,
        "The page": _page,
        "Saved games": lambda: _saving(data_dir),
        "Network": _network,
        "Cameras": _cameras,
        "The chosen camera": lambda: _delivery(camera, data_dir),
    }
    # Each check imports what it needs, so that one broken library does not hide the state of the rest.
    faults = [name for name, check in checks.items() if not _passes(name, check)]
    if faults:
        raise BadInput(f"These need mending: {', '.join(faults)}.")


def _passes(name: str, check: Callable[[], str]) -> bool:
    try:
        word, colour, found = "ok", "green", check()
    except Lacking as absent:
        word, colour, found = "note", "yellow", str(absent)
    except BadInput as error:
        word, colour, found = "FAULT", "red", str(error)
    except Exception as error:
        word, colour, found = "FAULT", "red", f"{error!r}. Delete .venv, or reinstall Table Umpire."
    click.echo(f"  {click.style(f'{word:5}', colour)}  {name}: {found}")
    return word != "FAULT"


def _opencv() -> str:
    import cv2

    installed = {each.name.lower().replace("_", "-") for each in metadata.distributions() if each.name}
    if len(builds := [name for name in _OPENCV_BUILDS if name in installed]) > 1:
        raise Lacking(f"{' and '.join(builds)} overwrite each other's files. Keep one.")
    return f"{cv2.__version__}"


def _vision() -> str:
    from tableumpire.rules.scenarios.scenario_file import load_scenario
    from tableumpire.simulation import SimulatedTable
    from tableumpire.vision.scan import scan

    scenario = load_scenario(_HERE / "samples" / "raid.toml")
    table = SimulatedTable(scenario)
    found = scan(table.draw(0), scenario.board, scenario.pieces, table.lens)
    counts = (
        f"{len(found.pieces)} of {len(scenario.pieces)} pieces and "
        f"{len(found.dice)} of {len(table.dice)} dice found on a simulated table"
    )
    if (len(found.pieces), len(found.dice)) != (len(scenario.pieces), len(table.dice)):
        raise BadInput(f"only {counts}. Reinstall Table Umpire.")
    return counts


def _qr() -> str:
    import zxingcpp  # noqa: F401

    try:
        import pyzbar.pyzbar  # noqa: F401
    except (ImportError, OSError):
        raise Lacking(
            "read by zxing-cpp alone. zbar (Debian's libzbar0) would add a second reader."
        ) from None
    return "read by zbar and zxing-cpp"


def _heic() -> str:
    if util.find_spec("pillow_heif") is None:
        raise Lacking("not read. To add them, install pillow-heif.")
    return "read"


def _page() -> str:
    from tableumpire import web

    static = Path(web.__file__).parent / "static"
    if absent := [name for name in ("index.html", "setup.html", "vendor") if not (static / name).exists()]:
        raise BadInput(f"{', '.join(absent)} missing from {static}. Reinstall Table Umpire.")
    return "its files are in place"


def _saving(given: Path | None) -> str:
    from tableumpire.devices.memory import Memory
    from tableumpire.rules.scenarios.scenario_file import scenario_from
    from tableumpire.rules.storage.sitting import Sitting
    from tableumpire.saved_games import SavedGames, usual_data_dir

    data_dir = given or usual_data_dir()
    games = SavedGames(data_dir)
    try:
        with tempfile.TemporaryDirectory(dir=games.folder) as scratch:
            trial = scenario_from({"table": {"width": 36, "depth": 36}})
            Sitting.begin(trial, Path(scratch) / "trial", Random()).journal.close()
    except OSError as error:
        raise BadInput(f"{games.folder} cannot be written: {error.strerror}. Use --data-dir.") from None
    Memory(data_dir).rig()
    return f"{len(games.listed())} in {games.folder}"


def _network() -> str:
    from tableumpire.web.server import network_addresses

    if not (addresses := network_addresses()):
        raise Lacking("none found, so a tablet cannot reach this computer. Join its Wi-Fi.")
    return f"a tablet would reach this computer at {', '.join(addresses)}"


def _cameras() -> str:
    from tableumpire.vision.sources import list_cameras, unlisted

    if not (cameras := list_cameras()):
        raise Lacking(unlisted() or "none is plugged in. A stream, photos or dragging will also do.")
    return ", ".join(f"{each.index} ({each.name})" for each in cameras)


def _delivery(spec: str | None, data_dir: Path | None) -> str:
    from tableumpire.devices import Devices
    from tableumpire.saved_games import usual_data_dir

    with closing(Devices(data_dir or usual_data_dir())) as devices:
        spec = spec or next(iter(devices.last_webcams()), None)
        if spec is None or spec.strip().lower() == "none":
            raise Lacking("none was tried. Name one with --camera.")
        device = devices.open(spec)
        assert device.source
        # A webcam tries one size after another, so the trial runs from when the last was taken up.
        began = since = time.monotonic()
        size: tuple[int, int] | None = None
        while not device.trouble and time.monotonic() < began + _LONGEST_TRIAL_SECONDS:
            time.sleep(0.05)
            if device.frame is None or device.frame.size != size:
                size, since = device.frame.size if device.frame else None, time.monotonic()
            elif device.frame.still or time.monotonic() > since + _TRIAL_SECONDS:
                break
        health = device.source.health
        if device.trouble or size is None:
            raise BadInput(device.trouble or f"{device.name} opens, but gives no picture.")
    rate = f" at {health.rate:.0f} frames a second" if health.rate else ""
    sharpness = f", sharpness {health.sharpness:g}" if health.sharpness is not None else ""
    found = f"{device.name} gives {size[0]}×{size[1]}{rate}{sharpness}."
    if health.advice:
        raise Lacking(" ".join([found, *health.advice]))
    return found
