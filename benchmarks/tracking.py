"""What tracking costs: CPU time beside OpenCV's default tag detector, and memory.

    python benchmarks/tracking.py [CLIP_FOLDER ...] [--minutes 60]

A clip folder holds clip.mp4, scenario.toml and lens.yml. With none, a simulated clip is used.
Memory needs psutil, from the `bench` extra.
"""

import os

# One thread each, so that the times compare work and not cores. This must come before numpy loads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import itertools
import multiprocessing
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from tableumpire.calibration.aruco import opencv_dictionary
from tableumpire.calibration.lens_file import load_lens, save_lens
from tableumpire.cli.track import start_untagged
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import load_scenario, save_scenario, scenario_from
from tableumpire.simulation import SimulatedTable
from tableumpire.vision.frames import Frame
from tableumpire.vision.observer import Observer
from tableumpire.vision.sources.files import video_frames
from tableumpire.vision.tracking.tracker import Tracker
from tableumpire.vision.tracks import Beliefs

RATE = 15
MOST_MEAN, MOST_SLOWEST = 0.25, 2.0
# OpenCV costs much the same on every frame, and far more than tracking does.
PEER_EVERY = 10
MOST_MB = {"1080p": 400, "4K": 1000}
MOST_GROWTH_MB = 20


def crowded_table(width: int) -> Scenario:
    places = itertools.product(range(6, width - 4, 5), range(6, 32, 5))
    pieces = [
        {"name": f"figure-{n}", "side": "ab"[n % 2], "aruco": 10 + n, "at": at, "facing": 47 * n % 360}
        for n, at in enumerate(places)
    ]
    hill = {
        "name": "hill",
        "kind": "hill",
        "outline": [[13.5, 13.5], [23.5, 13.5], [23.5, 23.5], [13.5, 23.5]],
    }
    dice = [{"number": n, "at": [3.5 + 5 * n, 8.5]} for n in (1, 2, 3)]
    table = {"width": width, "depth": 36}
    return scenario_from({"table": table, "terrain": [hill], "pieces": pieces, "patrol_points": dice})


def simulate(folder: Path, width: int, size: tuple[int, int], seconds: int) -> Path:
    """A move every three seconds, a knock and a change of light."""
    scenario = crowded_table(width)
    table = SimulatedTable(scenario, size)
    folder.mkdir()
    save_scenario(scenario, folder / "scenario.toml")
    save_lens(table.lens, folder / "lens.yml")
    video = cv2.VideoWriter(str(folder / "clip.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), RATE, size)
    pieces = itertools.cycle(scenario.pieces[::5])
    for frame in range(seconds * RATE):
        if frame % (3 * RATE) == 2 * RATE and (piece := next(pieces)).at:
            table.carry(piece.name, piece.at[0] + 1.5, piece.at[1] - 1.5, frame)
        if frame == seconds * RATE * 2 // 3:
            table.knock()
        if frame == seconds * RATE * 3 // 4:
            table.light(0.5, 0.65, 0.8)
        video.write(table.draw(frame / RATE))
    video.release()
    return folder


def tracking_of(clip: Path) -> tuple[Callable[[Frame], Beliefs], Scenario]:
    scenario = load_scenario(clip / "scenario.toml")
    tracker, observer = Tracker(scenario.board, scenario.pieces), Observer(lens=load_lens(clip / "lens.yml"))
    start_untagged(tracker, scenario)
    return lambda frame: tracker.weigh(observer.observe(frame, tracker.beliefs)), scenario


def cpu_ratios(clip: Path) -> tuple[float, float]:
    """The mean frame and the mean of the slowest 1%, in OpenCV's mean frames. The two take turns."""
    track, scenario = tracking_of(clip)
    detector = cv2.aruco.ArucoDetector(opencv_dictionary(scenario.table.dictionary))
    ours, theirs, moves = [], [], 0
    for frame in video_frames(clip / "clip.mp4"):
        # The decoder's threads may still be at work, so only this thread's time is counted.
        start = time.thread_time()
        moves += len(track(frame).moves)
        between = time.thread_time()
        if len(ours) % PEER_EVERY == 0:
            detector.detectMarkers(frame.image)
            theirs.append(time.thread_time() - between)
        ours.append(between - start)
    unit, slowest = np.mean(theirs), np.sort(ours)[-max(1, round(len(ours) / 100)) :]
    mean, worst = float(np.mean(ours) / unit), float(slowest.mean() / unit)
    print(
        f"{clip.name}: {np.mean(ours) * 1000:.1f} ms a frame against {unit * 1000:.1f} ms: {mean:.3f}; "
        f"slowest 1% {worst:.2f}; slowest of all {slowest[-1] / unit:.2f}; {moves} moves"
    )
    return mean, worst


def megabytes(clip: Path, minutes: float) -> list[float]:
    """The most that the whole process held, decoder included, in each play of the clip."""
    import psutil

    cv2.setNumThreads(1)
    track, process = tracking_of(clip)[0], psutil.Process()
    plays, played = [], 0.0
    while not plays or played < minutes * 60:
        most = 0
        for frame in video_frames(clip / "clip.mp4"):
            track(frame)
            most = max(most, process.memory_info().rss)
        plays.append(most / 1e6)
        played += frame.seconds
    return plays


def memory_holds(label: str, clip: Path, minutes: float) -> bool:
    with multiprocessing.get_context("spawn").Pool(1) as fresh_process:
        plays = fresh_process.apply(megabytes, (clip, minutes))
    # The allocator takes a few plays to reach its stride.
    quarter = max(1, len(plays) // 4)
    growth = max(plays[-quarter:]) - max(plays[: 2 * quarter])
    looped = f"; {growth:+.0f} MB from the first half of {minutes:g} minutes to the end" if minutes else ""
    print(f"{label}: at most {max(plays):.0f} MB{looped}")
    return max(plays) < MOST_MB[label] and growth < MOST_GROWTH_MB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clips", nargs="*", type=Path, help="at 1080p")
    parser.add_argument("--minutes", type=float, default=60, help="of looped video; 0 leaves memory out")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        clips = args.clips or [simulate(Path(scratch, "simulated"), 36, (1920, 1080), 30)]
        held = [mean <= MOST_MEAN and worst <= MOST_SLOWEST for mean, worst in map(cpu_ratios, clips)]
        if args.minutes:
            held.append(memory_holds("1080p", clips[0], args.minutes))
            held.append(memory_holds("4K", simulate(Path(scratch, "4K"), 72, (3840, 2160), 9), 0))
    sys.exit(None if all(held) else "A figure is over its limit.")


if __name__ == "__main__":
    main()
