"""`tableumpire calibrate`: a lens file from photos of a sheet."""

import json
import re
from collections import defaultdict
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.lens import Size
from tableumpire.calibration.lens_file import save_lens
from tableumpire.calibration.lens_fit import LensFit, fit_lens
from tableumpire.calibration.sheet import SheetCorners, find_any_charuco, find_chessboard
from tableumpire.cli.options import FILE, json_option
from tableumpire.vision.photos import load_photo

_PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".bmp", ".heic")


def _corners(_context: click.Context, _option: click.Parameter, given: str | None) -> Size | None:
    if given is None:
        return None
    found = re.fullmatch(r"\s*(\d\d?)\s*[xX×,]\s*(\d\d?)\s*", given)
    if not found or min(int(found[1]), int(found[2])) < 3:
        raise click.BadParameter("count the inner corners each way, at least 3, and write them as 9x6.")
    return int(found[1]), int(found[2])


@click.command()
@click.argument("photos", nargs=-1, required=True, type=FILE, metavar="PHOTO...")
@click.option("--out", type=FILE, required=True, metavar="FILE", help="The lens file: .yml, .xml or .json.")
@click.option(
    "--chessboard", callback=_corners, metavar="9x6", help="Look for a chessboard with these inner corners."
)
@json_option
def command(photos: tuple[Path, ...], out: Path, chessboard: Size | None, as_json: bool) -> None:
    """Make a lens file from photos of the kit's ChArUco sheet, or of a chessboard.

    Take ten or more, with the sheet flat, tilted this way and that, and in every corner of the picture.
    A folder stands for the photos in it.
    """
    if out.suffix.casefold() in _PHOTO_SUFFIXES:
        raise BadInput(f"{out}: --out names the lens file to write, such as lens.yml, not a photo.")
    paths = [path for given in photos for path in _photos_in(given)]
    found, warnings = _find_sheets(paths, chessboard)
    size = max(found, key=lambda each: len(found[each]))
    warnings += [
        f"{path}: is {other[0]}×{other[1]}, and most are {size[0]}×{size[1]}. It was left out."
        for other in found.keys() - {size}
        for path, _ in found[other]
    ]
    fit = fit_lens([view for _, view in found[size]], size, str(out))
    save_lens(fit.lens, out)
    warnings += fit.warnings
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)
    _report(fit, size, len(paths), warnings, as_json)


def _photos_in(given: Path) -> list[Path]:
    if not given.is_dir():
        return [given]
    paths = sorted(path for path in given.glob("*") if path.suffix.casefold() in _PHOTO_SUFFIXES)
    if not paths:
        raise BadInput(f"{given}: holds no photos. Name a folder of JPEG or PNG files.")
    return paths


def _find_sheets(
    paths: list[Path], chessboard: Size | None
) -> tuple[dict[Size, list[tuple[Path, SheetCorners]]], list[str]]:
    """The views, by the size of their photo, and what was left out."""
    found = defaultdict(list)
    unreadable, unseen = [], []
    console = Console(stderr=True)
    for path in track(paths, "Finding the sheet", console=console, disable=not console.is_terminal):
        try:
            image = load_photo(path, upright=False).image
        except BadInput as error:
            unreadable.append(str(error))
            continue
        if view := find_chessboard(image, chessboard) if chessboard else find_any_charuco(image):
            found[image.shape[1], image.shape[0]].append((path, view))
        else:
            unseen.append(f"{path}: the sheet was not found. It was left out.")
    if found:
        return found, unreadable + unseen
    if not unseen:
        raise BadInput(unreadable[0])
    where = f"{paths[0]}" + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")
    if chessboard:
        raise BadInput(
            f"{where}: no chessboard of {chessboard[0]}×{chessboard[1]} inner corners was found. "
            "Count where four squares meet: a board of 10×7 squares is 9x6."
        )
    raise BadInput(f"{where}: no ChArUco sheet was found. For a plain chessboard add --chessboard 9x6.")


def _report(fit: LensFit, size: Size, photos: int, warnings: list[str], as_json: bool) -> None:
    (fx, _, cx), (_, fy, cy), _ = fit.lens.matrix.round(2).tolist()
    if as_json:
        lens = {
            "size": size,
            "fx": fx,
            "fy": fy,
            "cx": cx,
            "cy": cy,
            "distortion": fit.lens.distortion.tolist(),
        }
        click.echo(
            json.dumps({**lens, "views": fit.views, "rms_px": round(fit.rms_px, 3), "warnings": warnings})
        )
        return
    click.echo(f"{fit.lens.name}: a lens for {size[0]}×{size[1]}, from {fit.views} of {photos} photos.")
    click.echo(f"fx {fx:.1f}, fy {fy:.1f}, centre ({cx:.1f}, {cy:.1f}), k1 {fit.lens.distortion[0]:.3f}")
    click.echo(
        f"It fits to {fit.rms_px:.2f} pixels, and the sheet reached {fit.coverage:.0%} of the picture."
    )
