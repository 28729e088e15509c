"""`tableumpire track`: what stands where in every frame of a video."""

import json
from pathlib import Path

import click

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.pieces import turn_between
from tableumpire.cli.lens_option import lens_given
from tableumpire.cli.options import FILE, camera_height_option, json_option, lens_option, scenario_option
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.vision.sources.files import video_frames
from tableumpire.vision.tracks import Tracked
from tableumpire.vision.watcher import Watcher


@click.command("track")
@click.argument("video", type=FILE)
@scenario_option
@lens_option
@camera_height_option
@json_option
def command(
    video: Path, scenario_path: Path, lens_path: Path | None, camera_height: float | None, as_json: bool
) -> None:
    """Follow the pieces and dice through a video, and list the moves."""
    scenario = load_scenario(scenario_path)
    watcher = Watcher(scenario.board, scenario.pieces, lens_given(lens_path), camera_height)
    tracked, located = Tracked(None), False
    for number, frame in enumerate(video_frames(video)):
        before, tracked = tracked, watcher.update(frame)
        located |= tracked.camera is not None
        if as_json:
            click.echo(json.dumps(_line(number, tracked)))
        elif located:
            for news in _news(before, tracked):
                click.echo(f"{frame.seconds // 60:3.0f}:{frame.seconds % 60:04.1f}  {news}")
    if not located:
        raise BadInput(f"{video}: {tracked.trouble}")
    if not as_json:
        _print_table(tracked)


def _line(number: int, tracked: Tracked) -> dict[str, object]:
    pieces = [
        {"name": track.name, "x": round(track.stance.x, 4), "y": round(track.stance.y, 4)}
        | {"z": track.stance.z, "facing": round(track.stance.facing, 2) % 360}
        | {"error": round(track.stance.error, 4), "state": track.state}
        for track in tracked.pieces
    ]
    dice = [
        {"colour": d.colour, "value": d.value, "x": round(d.x, 3), "y": round(d.y, 3)} for d in tracked.dice
    ]
    moves = [{"name": move.name, "distance": round(move.distance, 4)} for move in tracked.moves]
    return {"frame": number, "pieces": pieces, "dice": dice, "moves": moves}


def _news(before: Tracked, now: Tracked) -> list[str]:
    news = [now.trouble] if now.trouble and now.trouble != before.trouble else []
    news += [f"{name} is lifted" for name in now.lifted]
    for name, start, end, distance in ((m.name, m.start, m.end, m.distance) for m in now.moves):
        turn = turn_between(start.facing, end.facing)
        if distance:
            news.append(f"{name} moves {distance:.2f}″ to {end.x:.2f}, {end.y:.2f}")
        else:
            news.append(f"{name} turns {abs(turn):.0f}° {'left' if turn > 0 else 'right'}")
    return news


def _print_table(tracked: Tracked) -> None:
    width = max([len(track.name) for track in tracked.pieces] + [len("At the end")])
    click.echo(f"\n{'At the end':{width}}       x       y  facing")
    for track in tracked.pieces:
        at = track.stance
        click.echo(f"{track.name:{width}}  {at.x:6.2f}  {at.y:6.2f}  {at.facing:5.0f}°  {track.state}")
    for die in tracked.dice:
        click.echo(
            f"{f'{die.colour} die':{width}}  {die.x:6.2f}  {die.y:6.2f}  {'':6}  {die.value or 'unread'}"
        )
