"""What further cameras cost in `play`: observing, the one tracker, the game and the recorder. Simulated."""

import tempfile
import time
from contextlib import closing
from pathlib import Path

import cv2

from tableumpire.cli.demo import RAID
from tableumpire.devices import Optics
from tableumpire.play.umpire import Umpire
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.simulation import SimulatedTable
from tableumpire.vision.frames import Frame, Health

TILTS = (3, 10, 17, 24)
# Ten frames a second. The first are spent on finding the table, and a hand moves a raider in every thirty.
WARM_UP, FRAMES = 30, 90


class Idle:
    """The frames are handed over on this thread, so that its clock times them."""

    name, trouble, health = "camera", None, Health()

    def read(self, timeout: float) -> None:
        time.sleep(timeout)

    def close(self) -> None:
        pass


def costs(count: int, folder: Path) -> tuple[float, float]:
    """Milliseconds of processor time for a frame from each: in all, and the recorder's part."""
    scenario = load_scenario(RAID)
    tables = [SimulatedTable(scenario, tilt=tilt) for tilt in TILTS[:count]]
    x, y = scenario.roster["Bravo 1"].at or (0, 0)
    spent = recording = 0.0
    with closing(Umpire(folder)) as umpire:
        umpire.start(scenario)
        devices = [umpire.devices.attach(Idle(), Optics(table.lens), beside=True) for table in tables]
        keep = umpire.devices.recorder.keep

        def timed_keep(*shot: object) -> None:
            nonlocal recording
            began = time.thread_time()
            keep(*shot)
            recording += time.thread_time() - began

        umpire.devices.recorder.keep = timed_keep
        for number in range(-WARM_UP, FRAMES):
            if number == 0:
                spent = recording = 0.0
            for table, device in zip(tables, devices, strict=True):
                if number >= 0 and number % 30 == 0:
                    table.carry("Bravo 1", x - 2 - number / 15, y)
                seconds = (number + WARM_UP) / 10
                frame = Frame(table.draw(seconds), seconds)
                began = time.thread_time()
                umpire.tracking.take(device, frame)
                umpire.tracking.report()
                spent += time.thread_time() - began
        assert len(umpire.steps()) == 1 + FRAMES // 30, "each move should count once"
    return 1000 * spent / FRAMES, 1000 * recording / FRAMES


if __name__ == "__main__":
    cv2.setNumThreads(1)
    one = 0.0
    for count in (1, 2, 4):
        with tempfile.TemporaryDirectory() as scratch:
            spent, recording = costs(count, Path(scratch))
        one = one or spent
        print(f"{count}: {spent:.1f} ms, {spent / one:.2f} times one camera's; recording {recording:.1f} ms")
