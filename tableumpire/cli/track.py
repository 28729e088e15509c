"""`tableumpire track`: what stands where in every frame of a video."""

import json
from itertools import repeat
from pathlib import Path

import click

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.pieces import turn_between
from tableumpire.cli.lens_option import lens_given
from tableumpire.cli.options import FILE, camera_height_option, json_option, lens_option
from tableumpire.devices import Optics
from tableumpire.devices.recording import replay, scenario_in
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.vision.evidence import players_word
from tableumpire.vision.observer import Observer
from tableumpire.vision.sources.files import video_frames
from tableumpire.vision.tracking.tracker import Tracker
from tableumpire.vision.tracks import Beliefs


@click.command("track")
@click.argument("video", metavar="VIDEO|FOLDER", type=FILE)
@click.option(
    "--scenario",
    "scenario_path",
    type=FILE,
    metavar="FILE",
    help="The scenario file. A recording has its own.",
)
@lens_option
@camera_height_option
@json_option
def command(
    video: Path,
    scenario_path: Path | None,
    lens_path: Path | None,
    camera_height: float | None,
    as_json: bool,
) -> None:
    """Follow a video, or a folder that `play` recorded, and list the moves and the rolls."""
    if scenario_path is None and not video.is_dir():
        raise click.UsageError("Missing option '--scenario'.")
    scenario = load_scenario(scenario_path or scenario_in(video))
    tracker = Tracker(scenario.board, scenario.pieces)
    start_untagged(tracker, scenario)
    lens, located = lens_given(lens_path), False
    frames = (
        replay(video, scenario.table, Optics(lens, camera_height))
        if video.is_dir()
        else zip(repeat(Observer("camera", lens, camera_height)), video_frames(video))
    )
    for number, (observer, frame) in enumerate(frames):
        before, trouble = tracker.beliefs, observer.trouble
        now = tracker.weigh(observer.observe(frame, before))
        if observer.pose and not located:
            located = True
            for notice in observer.pose.notices:
                click.echo(f"Warning: {notice}", err=True)
        if as_json:
            click.echo(json.dumps(_line(number, now)))
        elif located:
            troubles = [str(observer.trouble)] if observer.trouble and observer.trouble != trouble else []
            for news in troubles + _news(before, now):
                click.echo(f"{frame.seconds // 60:3.0f}:{frame.seconds % 60:04.1f}  {news}")
    if not located:
        raise BadInput(f"{video}: {observer.trouble}")
    if not as_json:
        _print_table(tracker.beliefs)


def start_untagged(tracker: Tracker, scenario: Scenario) -> None:
    for piece in scenario.pieces:
        if piece.code is None and piece.at:
            tracker.weigh(players_word(piece.name, scenario.board.stance(*piece.at, piece.facing)))


def _line(number: int, beliefs: Beliefs) -> dict[str, object]:
    pieces = [
        {"name": track.name, "x": round(track.stance.x, 4), "y": round(track.stance.y, 4)}
        | {"z": track.stance.z, "facing": round(track.stance.facing, 2) % 360}
        | {"error": round(track.stance.error, 4), "state": track.state}
        | {"known_by": track.known_by, "facing_from": track.facing_from}
        for track in beliefs.pieces
    ]
    dice = [
        {"colour": d.colour, "value": d.value, "x": round(d.x, 3), "y": round(d.y, 3)} for d in beliefs.dice
    ]
    moves = [{"name": move.name, "distance": round(move.distance, 4)} for move in beliefs.moves]
    rolls = [{"values": [die.value for die in roll.dice]} for roll in beliefs.rolls]
    return {"frame": number, "pieces": pieces, "dice": dice, "moves": moves, "rolls": rolls}


def _news(before: Beliefs, now: Beliefs) -> list[str]:
    told = {copy.name for copy in before.copies}
    news = [
        f"{copy.name}'s tag is also at {copy.stance.x:.1f}, {copy.stance.y:.1f}. Take one off the table."
        for copy in now.copies
        if copy.name not in told
    ]
    news += [
        f"Is it {' or '.join(doubt.names)} at {doubt.place.x:.1f}, {doubt.place.y:.1f}?"
        for doubt in now.doubts
        if doubt not in before.doubts
    ]
    news += [f"{name} is lifted" for name in now.lifted]
    for name, start, end, distance in ((m.name, m.start, m.end, m.distance) for m in now.moves):
        turn = turn_between(start.facing, end.facing)
        if distance:
            news.append(f"{name} moves {distance:.2f}″ to {end.x:.2f}, {end.y:.2f}")
        else:
            news.append(f"{name} turns {abs(turn):.0f}° {'left' if turn > 0 else 'right'}")
    for roll in now.rolls:
        news.append(f"Rolled {', '.join(str(die.value or die.oddity or 'unread') for die in roll.dice)}")
    return news


def _print_table(beliefs: Beliefs) -> None:
    width = max([len(track.name) for track in beliefs.pieces] + [len("At the end")])
    click.echo(f"\n{'At the end':{width}}       x       y  facing")
    for track in beliefs.pieces:
        at = track.stance
        click.echo(f"{track.name:{width}}  {at.x:6.2f}  {at.y:6.2f}  {at.facing:5.0f}°  {track.state}")
    for die in beliefs.dice:
        click.echo(
            f"{f'{die.colour} die':{width}}  {die.x:6.2f}  {die.y:6.2f}  {'':6}  {die.value or 'unread'}"
        )
