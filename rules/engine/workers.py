"""What a worker process does first. It imports little, so that this is done before Ctrl-C can come."""

import os
import signal
from contextlib import suppress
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
