"""Starts the program from a process that has its modules loaded, for a test that starts it many times."""

import multiprocessing
import os
import sys


def _run(pipe, arguments):
    from tableumpire.cli import main

    sys.stdout = sys.stderr = os.fdopen(pipe.fileno(), "w", buffering=1, encoding="utf-8")
    sys.argv = ["tableumpire", *arguments]
    main()


class Forked:
    """As much of Popen as `Program` uses."""

    def __init__(self, arguments):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["tableumpire.cli.play", "tableumpire.dashboard", __name__])
        ours, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=_run, args=(theirs, arguments))
        with ours, theirs:
            self._process.start()
            self.stdout = os.fdopen(os.dup(ours.fileno()), encoding="utf-8")
        self.kill = self._process.kill

    def communicate(self):
        self._process.join()
        self.stdout.close()
