"""Feeds the live loop by hand with frames of the simulated table."""

import queue

from tableumpire.devices import Optics
from tableumpire.vision.frames import Frame, Health


class Filming:
    """A camera whose clock runs only when the test lets it, so that a slow machine changes nothing."""

    trouble, health = None, Health(rate=10)

    def __init__(self, umpire, table, name="test camera", beside=False):
        self.name, self.table, self._seconds = name, table, 0.0
        self._frames, self._reading = queue.Queue(1), False
        umpire.devices.attach(self, Optics(lens=table.lens), beside=beside)

    def read(self, timeout):
        if self._reading:
            self._frames.task_done()
        try:
            frame = self._frames.get(timeout=timeout)
        except queue.Empty:
            frame = None
        self._reading = frame is not None
        return frame

    def close(self):
        pass

    def show(self, image):
        self._seconds += 0.1
        self._frames.put(Frame(image, self._seconds))
        self._frames.join()

    def step(self):
        self.show(self.table.draw(self._seconds))

    def watch(self, seconds=1.5):
        """Until the hands have gone, and that much longer."""
        while self.table.busy:
            self.step()
        for _ in range(round(seconds * 10)):
            self.step()
