"""Ctrl-C goes to every process of a terminal. Workers leave it to their parent."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from threading import Thread


def leave_stopping_to_the_parent(lifeline: Connection) -> None:
    """It ends, in mid-job if need be, when the parent closes the other end or is killed."""

    def end_with_it() -> None:
        with suppress(EOFError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_it, daemon=True).start()


@contextmanager
def ctrl_c_held() -> Iterator[None]:
    """A process started meanwhile inherits the hold, which covers its imports. Windows has no such thing."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
