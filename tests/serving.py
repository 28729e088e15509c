"""Runs the real program as a child process, and talks to it as a tablet would, on loopback."""

import json
import os
import subprocess
import sys
import urllib.error
import urllib.request
from secrets import token_hex


class Tablet:
    def __init__(self, link):
        self.address = link.split("/pair/")[0]
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )
        self._opener.open(link, timeout=60).close()

    def open(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.address + path, data, {"Content-Type": "application/json"})
        return self._opener.open(request, timeout=60)

    def ask(self, path, body=None):
        try:
            response = self.open(path, body)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return json.load(response)

    def tap(self, key=None, moment=None, **tap):
        return self.ask("/api/tap", {"key": key or token_hex(8), "moment": moment, "tap": tap})

    def view(self):
        return self.ask("/api/view")

    def views(self):
        """Each view that the event stream sends, until it ends."""
        with self.open("/api/events") as stream:
            for line in stream:
                if line.startswith(b'data: {"'):
                    yield json.loads(line.removeprefix(b"data: "))


def afresh(arguments, launcher=(sys.executable, "-m", "tableumpire")):
    return subprocess.Popen(
        [*launcher, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env={**os.environ, "PYTHONIOENCODING": "utf-8"},
    )


class Program:
    def __init__(self, *arguments, port=0, start=afresh):
        self.process = start(
            [*map(str, arguments), "--host", "127.0.0.1", "--port", str(port), "--no-browser"]
        )
        self.said = ""
        while "Ctrl-C" not in self.said:
            line = self.process.stdout.readline()
            assert line, f"it ended, saying: {self.said}"
            self.said += line
        self.link = next(word for word in self.said.split() if word.startswith("http://"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
