"""The one owner of the devices. It opens and closes them, and runs a thread for each."""

import threading
from collections.abc import Callable
from pathlib import Path
from weakref import WeakKeyDictionary

from tableumpire.board.inputs.errors import BadInput
from tableumpire.devices.device import PHOTOS, Device, Draft, Look
from tableumpire.devices.main_thread import MainThread
from tableumpire.devices.memory import Memory
from tableumpire.devices.optics import Optics
from tableumpire.devices.recorder import Recorder
from tableumpire.vision.frames import Frame, FrameSource
from tableumpire.vision.sources import Webcam, WebcamSource, list_cameras, open_source, spec_to_show, unlisted

MOST_CAMERAS = 4
_READ_SECONDS, _REST_AFTER_A_FAULT = 0.2, 0.5


class Devices:
    """Whoever wants the pictures sets two callbacks, which each device's own thread calls.

    `on_frame` has each new frame, or None several times a second while there is none. `on_change` follows
    it, and whatever else may have changed a device's health.
    """

    def __init__(self, data_dir: Path) -> None:
        self.on_frame: Callable[[Device, Frame | None], None] = lambda _device, _frame: None
        self.on_change: Callable[[], None] = lambda: None
        self.main_thread = MainThread()
        self.recorder = Recorder(data_dir / "recordings")
        self._memory = Memory(data_dir)
        self.cameras: tuple[Device, ...] = ()
        self.photos = Device(PHOTOS, None, Optics(), self._memory)
        self._drafts: dict[Device, Draft] = {}
        self._specs: WeakKeyDictionary[Device, str] = WeakKeyDictionary()
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._threads: list[threading.Thread] = []
        self._start(self.photos)

    @property
    def first(self) -> Device:
        return next(iter(self.cameras), self.photos)

    def looks(self, name: str | None = None) -> list[Look]:
        """The last look of that camera, or of each device with the best first."""
        # A photo that stands in for failed cameras is newer than their last pictures.
        ranked = sorted(
            (*self.cameras, self.photos), key=lambda each: (not each.is_tracking, bool(each.source))
        )
        return [look for each in ranked if (look := each.look) and name in (None, each.name)]

    def __contains__(self, device: Device) -> bool:
        return device is self.photos or device in self.cameras

    # Opening and closing

    def webcams(self) -> list[Webcam]:
        return self.main_thread.call(list_cameras)

    def why_unlisted(self) -> str | None:
        return self.main_thread.call(unlisted)

    def last_webcams(self) -> list[str]:
        """Of the cameras that were last chosen, the webcams that are plugged in now."""
        last = next(iter(self._memory.rig().devices), None)
        chosen = (last.name, *(last.beside or ())) if last else ()
        plugged_in = {webcam.name for webcam in self.webcams()} if chosen else ()
        return [name for name in chosen if name in plugged_in]

    def open(self, spec: str, optics: Optics | None = None, *, beside: bool = False) -> Device:
        """In place of the others unless `beside`. If it cannot be opened they stay as they are."""
        optics = optics or Optics()
        if beside and any(self._specs.get(each) == spec for each in self.cameras):
            raise BadInput(f"{spec_to_show(spec)} is in use already. Choose another camera.")
        source = self.main_thread.call(lambda: open_source(spec, optics.lens))
        device = self.attach(source, optics, beside=beside, recall=True)
        self._specs[device] = spec
        return device

    def open_webcam(self, index: int, *, beside: bool = False) -> None:
        """One that is open already stays so: most systems will not open it twice."""
        name = next((webcam.name for webcam in self.webcams() if webcam.index == index), None)
        if (device := next((each for each in self.cameras if each.name == name), None)) is None:
            self.open(str(index), beside=beside)
        elif not beside:
            self.keep_only(device)

    def attach(
        self, source: FrameSource, optics: Optics | None = None, *, beside: bool = False, recall: bool = False
    ) -> Device:
        """With `recall`, what the rig file knows of it is added to the optics."""
        with self._lock:
            kept, optics = self.cameras if beside else (), optics or Optics()
            if len(kept) >= MOST_CAMERAS:
                source.close()
                raise BadInput(f"At most {MOST_CAMERAS} cameras can watch one table. Remove one first.")
            name = _free_name(source.name, {PHOTOS, *(each.name for each in kept)})
            stored = self._memory.recall(name)
            if isinstance(source, WebcamSource):
                source.choose_size(stored.size)
            device = Device(name, source, optics.recalling(stored) if recall else optics, self._memory)
            gone = self._replace((*kept, device))
            self._start(device)
        self._see_off(gone)
        return device

    def keep_only(self, *cameras: Device) -> None:
        with self._lock:
            gone = self._replace(tuple(each for each in self.cameras if each in cameras))
        self._see_off(gone)

    def remember_choice(self) -> None:
        """So that the same webcams, or none, are taken next time."""
        names = [each.name for each in self.cameras] or [PHOTOS]
        for name in reversed(names):
            self._memory.note(name, beside=tuple(each for each in names if each != name) or None)

    def close(self) -> None:
        self._stopped.set()
        _close(self.cameras)
        for thread in self._threads:
            # Python aborts if it ends while a thread is inside OpenCV.
            thread.join(5)

    def _replace(self, cameras: tuple[Device, ...]) -> tuple[Device, ...]:
        gone = tuple(each for each in self.cameras if each not in cameras)
        if bool(cameras) != bool(self.cameras):
            self.photos.forget_photo()
            self._drafts.pop(self.photos, None)
        self.cameras = cameras
        self._drafts = {device: draft for device, draft in self._drafts.items() if device in self}
        return gone

    def _see_off(self, gone: tuple[Device, ...]) -> None:
        self.on_change()
        _close(gone)

    # The next game's set-up

    def draft_of(self, device: Device) -> Draft:
        with self._lock:
            return self._drafts.setdefault(device, Draft(device, self._memory))

    def adopt_drafts(self) -> None:
        """The next game's optics and photo take the place of the last game's."""
        for device in (*self.cameras, self.photos):
            device.adopt(self.draft_of(device))
        self._drafts = {}

    # The threads

    def _start(self, device: Device) -> None:
        thread = threading.Thread(target=self._run, args=(device,), name="observer", daemon=True)
        self._threads = [each for each in self._threads if each.is_alive()] + [thread]
        thread.start()

    def _run(self, device: Device) -> None:
        while device in self and not self._stopped.wait(0 if device.source else _READ_SECONDS):
            try:
                self.on_frame(device, device.read(_READ_SECONDS) if device.source else None)
                self.on_change()
            except Exception as error:
                device.fail(error)
                self.on_change()
                self._stopped.wait(_REST_AFTER_A_FAULT)


def _free_name(name: str, taken: set[str]) -> str:
    """Two streams of one recorder have one host."""
    return next(each for each in (name, *(f"{name} ({n})" for n in range(2, 9))) if each not in taken)


def _close(cameras: tuple[Device, ...]) -> None:
    for device in cameras:
        if device.source:
            device.source.close()
