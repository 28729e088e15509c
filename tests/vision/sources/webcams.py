"""A computer whose webcams behave as OpenCV's drivers are known to."""

import threading
import time
from types import SimpleNamespace

import cv2
import numpy as np

from tableumpire.vision.sources import listing, webcam

MJPG = cv2.VideoWriter.fourcc(*"MJPG")
WIDTH, HEIGHT = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT
MODE, LENS = cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS
IN_FOCUS = 35


class Computer:
    def __init__(self, monkeypatch):
        self.platform = "linux"
        self.plugged = {0: "Lid camera", 2: "Table cam C920"}
        self.sizes = [(640, 480), (1280, 720), (1920, 1080)]
        self.intervals = {}  # between frames, for the sizes that are slow
        self.nearest = True
        self.holds_focus = True
        self.automatic, self.lens = True, IN_FOCUS
        self.refusals = 0
        self.fault = None
        self.opens = []
        self.captures = []
        self.unblocked = threading.Event()
        monkeypatch.setattr(cv2, "VideoCapture", self.open)
        monkeypatch.setattr(listing, "enumerate_cameras", self.listing)
        for module in listing, webcam:
            monkeypatch.setattr(module, "sys", self)

    def listing(self, _backend):
        return [SimpleNamespace(index=index, name=name) for index, name in self.plugged.items()]

    def open(self, index, backend):
        self.opens.append((index, backend, threading.current_thread()))
        self.refusals -= 1
        self.captures.append(Capture(self, backend, index in self.plugged and self.refusals < 0))
        return self.captures[-1]


class Capture:
    def __init__(self, computer, backend, opened):
        self.computer, self.backend, self.opened, self.count = computer, backend, opened, 0
        self.settings, self.size = {}, (640, 480)

    def isOpened(self):
        return self.opened

    def set(self, key, value):
        computer = self.computer
        if key in (MODE, LENS):
            return self.focus(key, value)
        self.settings[key] = value
        if key == HEIGHT:
            asked = self.settings[WIDTH], value
            nearest = min(computer.sizes, key=lambda size: np.abs(np.subtract(size, asked)).sum())
            self.size = nearest if computer.nearest or nearest == asked else (640, 480)
        return True

    def focus(self, key, value):
        computer, automatic = self.computer, key == MODE and bool(value)
        if self.backend == cv2.CAP_AVFOUNDATION or not (automatic or computer.holds_focus):
            return False
        computer.automatic = automatic
        if automatic:
            computer.lens = IN_FOCUS
        elif key == LENS or self.backend == cv2.CAP_MSMF:
            computer.lens = value
        return True

    def get(self, key):
        mode = 1 if self.computer.automatic else 2 * (self.backend == cv2.CAP_DSHOW)
        known = {WIDTH: self.size[0], HEIGHT: self.size[1], LENS: self.computer.lens, MODE: mode}
        return {**self.settings, **known}.get(key, 0)

    def read(self):
        time.sleep(self.computer.intervals.get(self.size, 0.005))
        if self.computer.fault == "blocks":
            self.computer.unblocked.wait()
        if self.computer.fault == "fails":
            return False, None
        self.count += self.computer.fault != "repeats"
        return True, np.broadcast_to(np.uint8(self.count % 256), (*self.size[::-1], 3))

    def release(self):
        self.opened = False
