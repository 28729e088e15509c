"""`tableumpire doctor`"""

import platform
import sys
import tempfile
from collections.abc import Callable
from importlib import metadata, util
from pathlib import Path
from random import Random

import click

from tableumpire.board.inputs.errors import BadInput
from tableumpire.cli.options import FILE

_HERE = Path(__file__).parent.parent
_OPENCV_BUILDS = [
    f"opencv{contrib}-python{headless}" for contrib in ("", "-contrib") for headless in ("", "-headless")
]


class Lacking(Exception):
    """Something is absent that play does not depend on."""


@click.command("doctor")
@click.option("--data-dir", type=FILE, metavar="DIR", help="Where games and calibrations are kept.")
def command(data_dir: Path | None) -> None:
    """Check the installation, and list the cameras."""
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
    from tableumpire.vision.sources import list_cameras

    if not (cameras := list_cameras()):
        raise Lacking("none is plugged in. A stream, photos or dragging will also do.")
    return ", ".join(f"{each.index} ({each.name})" for each in cameras)
