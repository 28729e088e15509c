"""The command line. Each command is the function `command` of the module of its name."""

import importlib
import os
import sys

import click

from tableumpire.board.inputs.errors import BadInput

_MODULES = {
    "demo": "demo",
    "play": "play",
    "scan": "scan",
    "track": "track",
    "survey": "survey",
    "report": "report",
    "odds": "odds",
    "new-raid": "new_raid",
    "simulate": "simulate",
    "inspect": "inspect",
    "calibrate": "calibrate",
    "print": "print_kit",
    "import": "import_roster",
    "doctor": "doctor",
}


class _Commands(click.Group):
    """Imports a command only when it is run, so that `report` does not wait for OpenCV."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{_MODULES[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BadInput as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="table-umpire", prog_name="Table Umpire")
def cli() -> None:
    """A camera over a wargame table: ranges, sight, spottings and sentry moves on a tablet."""


def main() -> None:
    # Our matrices are small: BLAS threads only spin. This must be set before numpy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # OpenCV reads these as it loads. The first saves 20 s on Windows; FFmpeg's log would show passwords.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    # A Windows pipe may have no inch mark in its code page.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    cli(prog_name="tableumpire")
