"""Runs jobs on the main thread, because macOS asks for the camera's permission nowhere else."""

import queue
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

Result = TypeVar("Result")


class MainThread:
    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._serving = False

    def call(self, job: Callable[[], Result]) -> Result:
        """Where nothing is serving, as when Table Umpire is embedded, the job runs on the caller's thread."""
        if not self._serving or threading.current_thread() is threading.main_thread():
            return job()
        done: Future[Result] = Future()
        self._jobs.put((job, done))
        return done.result()

    def serve(self, when_idle: Callable[[], None]) -> None:
        """Until Ctrl-C. The wait is short because Windows does not interrupt it."""
        self._serving = True
        try:
            while True:
                try:
                    job, done = self._jobs.get(timeout=0.2)
                except queue.Empty:
                    _hear_of_new_cameras()
                    when_idle()
                    continue
                try:
                    done.set_result(job())
                except Exception as error:
                    done.set_exception(error)
        finally:
            self._serving = False


def _hear_of_new_cameras() -> None:
    """macOS tells of a camera that is plugged in through the main thread's run loop, and no other way."""
    if sys.platform == "darwin":
        from Foundation import NSDate, NSRunLoop

        NSRunLoop.currentRunLoop().runUntilDate_(NSDate.date())
