"""A small simulated table under an observer."""

import pytest

from tableumpire.board.pieces import turn_between
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.simulation import SimulatedTable
from tableumpire.vision.frames import Frame
from tableumpire.vision.observer import Observer
from tableumpire.vision.tracking.tracker import Tracker

MM = 1 / 25.4
SCENARIO = scenario_from(
    {
        "table": {"width": 24, "depth": 18},
        "terrain": [
            {
                "name": "hill",
                "kind": "hill",
                "height": 2,
                "outline": [[15, 10], [20, 10], [20, 14], [15, 14]],
            },
            {
                "name": "wall",
                "kind": "wall",
                "height": 4,
                "outline": [[5, 11], [5.3, 11], [5.3, 14], [5, 14]],
            },
        ],
        "pieces": [
            {"name": "guard", "side": "defenders", "aruco": 17, "at": [8, 6], "facing": 0},
            {"name": "sniper", "side": "defenders", "aruco": 23, "at": [17.5, 12], "facing": 200},
            {"name": "raider", "side": "infiltrators", "aruco": 42, "at": [12, 12], "facing": 300},
            {"name": "truck", "side": "infiltrators", "aruco": 51, "at": [18, 5.5], "facing": 30}
            | {"mount": "top", "base_mm": [40, 60], "tag_mm": 24},
            {"name": "reserve", "side": "infiltrators", "aruco": 66},
        ],
        "patrol_points": [{"number": 3, "at": [12, 7]}, {"number": 5, "at": [8.5, 14]}],
    }
)


class Game:
    def __init__(self, scenario=SCENARIO, size=(960, 720), rate=10, felt=False, tilt=3.0, **options):
        self.table = SimulatedTable(scenario, size, tilt=tilt, felt=felt)
        self.tracker = Tracker(scenario.board, scenario.pieces)
        self.observer = Observer(**{"lens": self.table.lens} | options)
        self.rate, self.seconds, self.spoil = rate, 0.0, lambda image: image
        self.history = []

    def play(self, seconds):
        """Gives the moves of that time."""
        start = len(self.history)
        for _ in range(round(seconds * self.rate)):
            self.seconds += 1 / self.rate
            frame = Frame(self.spoil(self.table.draw(self.seconds)), self.seconds)
            self.history.append(self.tracker.weigh(self.observer.observe(frame, self.tracker.beliefs)))
        return [move for tracked in self.history[start:] for move in tracked.moves]

    @property
    def now(self):
        return self.history[-1]

    @property
    def camera(self):
        return self.observer.pose and self.observer.pose.camera

    def track(self, name):
        return next(track for track in self.now.pieces if track.name == name)

    def states(self, name):
        """Every state that it has been in."""
        return {track.state for tracked in self.history for track in tracked.pieces if track.name == name}

    def assert_all_seen_in_place(self, within=1.5 * MM):
        truth = self.table.stances
        assert {track.name for track in self.now.pieces if track.state == "seen"} == truth.keys()
        for name, stance in truth.items():
            assert self.track(name).stance.gap(stance) < within
            assert turn_between(self.track(name).stance.facing, stance.facing) == pytest.approx(0, abs=1.5)
