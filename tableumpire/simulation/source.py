"""The simulated table as a camera."""

import random
import threading
import time

from tableumpire.simulation.table import SimulatedTable
from tableumpire.vision.frames import Frame, Health


class SimulatedSource:
    """Frames in real time. When the table has been quiet for `idle_seconds`, a hand passes over it."""

    name = "the simulated table"
    trouble = None

    def __init__(self, table: SimulatedTable, rate: float = 10.0, idle_seconds: float = 20.0) -> None:
        self._table, self._interval, self._idle_seconds = table, 1 / rate, idle_seconds
        self.health = Health(table.lens.size, rate)
        self._began = time.monotonic()
        self._due = self._last_busy = 0.0
        self._closed = threading.Event()
        self._random = random.Random(0)

    def read(self, timeout: float) -> Frame | None:
        wait = self._due - (time.monotonic() - self._began)
        if self._closed.wait(max(0.0, min(wait, timeout))) or wait > timeout:
            return None
        now = time.monotonic() - self._began
        self._due = max(self._due + self._interval, now)
        if self._table.busy:
            self._last_busy = now
        elif now - self._last_busy > self._idle_seconds:
            size = self._table.board.table
            self._table.reach(size.width * self._random.uniform(0.1, 0.9), size.depth * self._random.random())
        return Frame(self._table.draw(now), now)

    def close(self) -> None:
        self._closed.set()
