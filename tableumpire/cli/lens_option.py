"""Loads the file named by `--lens`."""

from pathlib import Path

import click

from tableumpire.calibration.lens import Lens
from tableumpire.calibration.lens_file import load_lens


def lens_given(path: Path | None) -> Lens | None:
    """Warns on standard error if it looks like a bad calibration."""
    if path is None:
        return None
    lens = load_lens(path)
    for warning in lens.warnings():
        click.echo(f"Warning: {warning}", err=True)
    return lens
