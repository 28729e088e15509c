"""Server-sent events. Each open stream holds one of the server's threads, so they are few and short."""

import threading
import time
from collections.abc import Iterator

from tableumpire.board.wording import Units
from tableumpire.web.backend import Backend, Snapshot
from tableumpire.web.view import Role, view_of

MOST_STREAMS = 32
HEARTBEAT = 1.0
# A sleeping tablet's stream looks alive from here. Ending each one frees the thread; a live page renews it.
LIFETIME = 60.0


class Streams:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._lock = threading.Lock()
        self._open: dict[Role, int] = {"umpire": 0, "player": 0}
        self._rendered: dict[tuple[Role, Units], tuple[int, str]] = {}
        self._rendering = threading.Lock()

    def view(self, snapshot: Snapshot, role: Role, units: Units) -> str:
        """Rendered once for all the screens of a role that read those units."""
        with self._rendering:
            if self._rendered.get((role, units), (-1, ""))[0] < snapshot.serial:
                view = view_of(snapshot, role).model_dump_json(context=units)
                self._rendered[role, units] = snapshot.serial, view
            return self._rendered[role, units][1]

    def take(self, role: Role) -> bool:
        """Players never get the last few, so that they cannot shut the umpire out."""
        with self._lock:
            if sum(self._open.values()) >= MOST_STREAMS - (4 if role == "player" else 0):
                return False
            self._open[role] += 1
            return True

    def release(self, role: Role) -> None:
        with self._lock:
            self._open[role] -= 1

    def events(self, role: Role, units: Units) -> Iterator[str]:
        """Every message is the whole view, so a screen that missed some needs only the next."""
        yield "retry: 300\n\n"
        serial, end = -1, time.monotonic() + LIFETIME
        while time.monotonic() < end and (snapshot := self._backend.wait(serial, HEARTBEAT)):
            if snapshot.serial == serial:
                yield "event: ping\ndata: {}\n\n"
            else:
                serial = snapshot.serial
                yield f"event: view\ndata: {self.view(snapshot, role, units)}\n\n"
