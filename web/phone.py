"""The phone camera's own site, served over HTTPS. Its pass opens nothing but the way in for pictures."""

import hmac
import math
import re
import secrets
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from flask import Blueprint, Flask, Response, abort, request

from tableumpire.board.inputs.complaints import checked
from tableumpire.board.inputs.fields import Record
from tableumpire.web.errors import answer_errors_in_json
from tableumpire.web.gate import add_headers, only_the_umpire
from tableumpire.web.invitations import way_in
from tableumpire.web.server import Server

PICTURE_BYTES = 8_000_000
# For each address. The page sends at most ten a second.
SHORTEST_INTERVAL = 0.05
_THREADS = 12


class Phones(Protocol):
    def expect(self, beside: bool) -> None:
        """The next new phone may join: beside the other cameras, or in their place."""

    def receive(self, number: str, jpeg: bytes) -> Mapping[str, object]:
        """Gives what the phone should show and do. Raises BadInput or a Refusal."""


class Invitation(Record):
    beside: bool = False


class PhoneSite:
    """It starts listening when the first phone is invited."""

    def __init__(self, phones: Phones, data_dir: Path) -> None:
        self.token = secrets.token_urlsafe(18)
        self.app = _app(phones, self.token)
        self._phones, self._data_dir = phones, data_dir
        self._at: tuple[str, int] | None = None
        self._server: Server | None = None
        self._lock = threading.Lock()

    def serve_on_demand(self, host: str, port: int) -> None:
        self._at = host, port

    def invitations(self) -> Blueprint:
        """For the dashboard's app."""
        routes = Blueprint("phone", __name__)

        @routes.post("/api/setup/phone")
        def invite() -> dict[str, object]:
            only_the_umpire()
            request.max_content_length = 1000
            beside, server = checked(Invitation, request.get_json()).beside, self._listening()
            self._phones.expect(beside)
            addresses = server.network_addresses or [server.own_address]
            ways = [way_in(address, f"/camera/{self.token}") for address in addresses]
            return {"ways": ways, "reachable": bool(server.network_addresses)}

        return routes

    def _listening(self) -> Server:
        with self._lock:
            if self._at is None:
                abort(503, "The dashboard is not being served, so no phone can reach it.")
            self._server = self._server or Server(self.app, *self._at, self._data_dir, _THREADS)
            return self._server

    def stop(self) -> None:
        if self._server:
            self._server.stop()


def _app(phones: Phones, token: str) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = PICTURE_BYTES
    app.after_request(add_headers)
    answer_errors_in_json(app)
    heard: dict[str | None, float] = {}

    def is_the_pass(given: str) -> bool:
        return hmac.compare_digest(token.encode(), given.encode(errors="replace"))

    @app.get("/camera/<given>")
    def page(given: str) -> tuple[Response, int]:
        # With an old pass it is shown all the same, to say what to do.
        return app.send_static_file("phone.html"), 200 if is_the_pass(given) else 401

    @app.post("/camera/<given>/<number>")
    def picture(given: str, number: str) -> dict[str, object]:
        if not is_the_pass(given):
            abort(401, "That QR code is from an earlier run of Table Umpire. Scan the new one.")
        if not re.fullmatch(r"[0-9]{4}", number):
            abort(404)
        now = time.monotonic()
        if now - heard.get(request.remote_addr, -math.inf) < SHORTEST_INTERVAL:
            abort(429, "Too many pictures. Send at most ten a second.")
        heard[request.remote_addr] = now
        return dict(phones.receive(number, request.get_data()))

    return app
