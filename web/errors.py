"""One shape for every error."""

from flask import Flask, current_app
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.wording import Text
from tableumpire.rules.engine.commands import Refusal
from tableumpire.rules.storage.journal import NotSaved


def answer_errors_in_json(app: Flask) -> None:
    app.register_error_handler(Refusal, lambda error: _problem(409, error.code, error.text))
    app.register_error_handler(NotSaved, lambda error: _problem(507, "not-saved", str(error)))
    app.register_error_handler(BadInput, lambda error: _problem(400, "bad-input", error.text))
    app.register_error_handler(
        RecursionError, lambda _: _problem(400, "bad-input", "It is nested too deeply.")
    )
    app.register_error_handler(HTTPException, _http_problem)


def _problem(status: int, code: str, message: Text) -> ResponseReturnValue:
    return {"code": code, "message": message}, status


def _http_problem(error: HTTPException) -> ResponseReturnValue:
    status, most = error.code or 500, current_app.config["MAX_CONTENT_LENGTH"]
    message = {
        413: f"That is too large. A file may have at most {most // 1_000_000} MB.",
        500: "Table Umpire hit a fault, and nothing was changed. The terminal has the details.",
    }.get(status, error.description or error.name)
    return _problem(status, error.name.lower().replace(" ", "-"), message)
