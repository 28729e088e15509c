"""The Flask app: its routes, and one shape for every error."""

import mimetypes
from collections.abc import Callable, Collection

from flask import Flask
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.wording import Text
from tableumpire.rules.engine.commands import Refusal
from tableumpire.rules.storage.journal import NotSaved
from tableumpire.web.backend import Backend
from tableumpire.web.battle_report import battle_report
from tableumpire.web.gate import gate
from tableumpire.web.invitations import invitations
from tableumpire.web.measuring import measuring
from tableumpire.web.pairing import Pairing
from tableumpire.web.play import play
from tableumpire.web.replay import replay
from tableumpire.web.setup import setup_routes
from tableumpire.web.setup.guide import Guide
from tableumpire.web.units import WordedJSON


def create_app(
    backend: Backend,
    guide: Guide,
    pairing: Pairing,
    *,
    addresses: Callable[[], list[str]] = lambda: ["http://localhost"],
    host_names: Collection[str] = (),
) -> Flask:
    # Windows takes these from its registry, where they may be wrong.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    mimetypes.add_type("application/manifest+json", ".webmanifest")
    app = Flask(__name__)
    app.json = WordedJSON(app)
    app.config["MAX_CONTENT_LENGTH"] = limits.FILE_BYTES
    for routes in (
        gate(pairing, host_names),
        invitations(pairing, addresses),
        play(backend),
        measuring(backend),
        replay(backend),
        battle_report(backend),
        setup_routes(guide),
    ):
        app.register_blueprint(routes)
    app.register_error_handler(Refusal, lambda error: _problem(409, error.code, error.text))
    app.register_error_handler(NotSaved, lambda error: _problem(507, "not-saved", str(error)))
    app.register_error_handler(BadInput, lambda error: _problem(400, "bad-input", error.text))
    app.register_error_handler(
        RecursionError, lambda _: _problem(400, "bad-input", "It is nested too deeply.")
    )
    app.register_error_handler(HTTPException, _http_problem)
    return app


def _problem(status: int, code: str, message: Text) -> ResponseReturnValue:
    return {"code": code, "message": message}, status


def _http_problem(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    message = {
        413: f"That is too large. A file may have at most {limits.FILE_BYTES // 1_000_000} MB.",
        500: "Table Umpire hit a fault, and nothing was changed. The terminal has the details.",
    }.get(status, error.description or error.name)
    return _problem(status, error.name.lower().replace(" ", "-"), message)
