"""What a worker process does first. It imports little, so that this is done before Ctrl-C can come."""

import os
import signal
from multiprocessing import parent_process
from threading import Thread


def leave_stopping_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    """A pool whose owner is killed would wait for work for ever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
