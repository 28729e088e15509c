"""What `play` and `demo` share: the server's options, the terminal's welcome, and stopping."""

import io
import signal
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click
import segno
from rich.console import Console
from rich.text import Text

from tableumpire.cli.options import FILE
from tableumpire.cli.staying_awake import StayingAwake
from tableumpire.dashboard import Dashboard
from tableumpire.play.umpire import Umpire
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.web.server import DEFAULT_PORT, EVERYWHERE

_OPTIONS = (
    click.option("--host", default=EVERYWHERE, metavar="H", help="The address to listen on. Default: all."),
    click.option(
        "--port",
        type=click.IntRange(0, 65535),
        default=DEFAULT_PORT,
        metavar="N",
        help=f"Default: {DEFAULT_PORT}. If it is busy, the next is taken.",
    ),
    click.option("--data-dir", type=FILE, metavar="DIR", help="Where games and calibrations are kept."),
    click.option("--no-browser", is_flag=True, help="Do not open the page on this computer."),
)


def server_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def open_afresh(umpire: Umpire, scenario: Scenario) -> list[str]:
    """Gives what the terminal should say."""
    if earlier := umpire.restart(scenario):
        return [
            f"This is a new game. The page offers your unfinished game of {earlier.name} ({earlier.about})."
        ]
    return []


def serve_until_stopped(dashboard: Dashboard, port: int, no_browser: bool, remarks: list[str]) -> None:
    # A shell starts background jobs with Ctrl-C ignored, and a service manager sends the other signal.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    awake = StayingAwake()
    with suppress(KeyboardInterrupt):
        server = dashboard.serve(port)
        click.echo(f"Table Umpire is running. On this computer, open\n  {dashboard.link()}\n")
        _invite_the_tablet(dashboard, server.network_addresses)
        if port not in (0, server.port):
            remarks = [f"Port {port} was busy, so this is port {server.port}.", *remarks]
        click.echo("\n".join([*remarks, "Press Ctrl-C to stop."]))
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(dashboard.link(),), daemon=True).start()
        umpire = dashboard.umpire
        umpire.devices.main_thread.serve(lambda: awake.set(_is_under_way(umpire.snapshot().game)))
    awake.set(False)


def _is_under_way(game: Game | None) -> bool:
    return bool(game and not game.outcome and game.pause != "paused")


def _invite_the_tablet(dashboard: Dashboard, addresses: list[str]) -> None:
    passes = dashboard.pairing.passes
    address = dashboard.address()
    if addresses:
        click.echo("On the tablet, on the same Wi-Fi, scan this:")
    else:
        click.echo("No other device can reach this address: join a network, or leave out --host.")
    _print_qr_code(dashboard.link("umpire", address))
    click.echo(f"or open {address} and type the code {passes['umpire'].spaced_code}.")
    if addresses[1:]:
        click.echo(f"If that does not load, try {', '.join(addresses[1:])}.")
    click.echo(f"The players' view, which keeps secrets, has the code {passes['player'].spaced_code}:")
    click.echo(f"  {dashboard.link('player', address)}\n")


def _print_qr_code(link: str) -> None:
    """White on black whatever the terminal's own colours, since many phones cannot read it inverted."""
    # The classic Windows console takes no escape codes, and rich colours it by other means.
    console, code = Console(soft_wrap=True), segno.make_qr(link, error="l")
    try:
        "▀▄█".encode(console.encoding)
    except UnicodeError:
        for row in code.matrix_iter(border=2):
            console.print(Text.assemble(*(("  ", "on black" if dark else "on bright_white") for dark in row)))
        return
    code.terminal(drawn := io.StringIO(), border=2, compact=True)
    for line in drawn.getvalue().splitlines():
        console.print(Text(line, "bright_white on black"))
