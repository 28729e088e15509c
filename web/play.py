"""The play screen's routes: the page, its view, its taps and its pictures."""

from typing import Annotated

from flask import Blueprint, Response, abort, current_app, redirect, request
from flask.typing import ResponseReturnValue
from pydantic import Field

from tableumpire.board.inputs.complaints import checked
from tableumpire.board.inputs.fields import Record
from tableumpire.rules.engine.commands import Tap
from tableumpire.web.backend import Backend
from tableumpire.web.gate import only_the_umpire, role
from tableumpire.web.streams import Streams
from tableumpire.web.units import units

_TAP_BYTES = 100_000


class Tapped(Record):
    key: Annotated[str, Field(min_length=1, max_length=100)]
    moment: int | None = None
    tap: Annotated[Tap, Field(discriminator="type")]


class Correction(Record):
    number: int
    die: Annotated[int, Field(ge=0)] | None = None
    value: Annotated[int, Field(ge=1, le=6)] | None = None


def play(backend: Backend) -> Blueprint:
    routes = Blueprint("play", __name__)
    streams = Streams(backend)

    @routes.get("/")
    def page() -> ResponseReturnValue:
        if backend.snapshot().game is None and role() == "umpire":
            return redirect("/setup")
        return current_app.send_static_file("index.html")

    @routes.get("/api/view")
    def view() -> Response:
        return Response(streams.view(backend.snapshot(), role(), units()), mimetype="application/json")

    @routes.get("/api/events")
    def events() -> Response:
        watcher = role()
        if not streams.take(watcher):
            abort(503, "Too many screens are connected. Close one.")
        response = Response(streams.events(watcher, units()), mimetype="text/event-stream")
        response.call_on_close(lambda: streams.release(watcher))
        return response

    @routes.post("/api/tap")
    def tap() -> dict[str, int]:
        only_the_umpire()
        request.max_content_length = _TAP_BYTES
        tapped = checked(Tapped, request.get_json())
        return {"revision": backend.tap(tapped.tap, tapped.key, tapped.moment)}

    @routes.post("/api/throw")
    def correct_throw() -> dict[str, int]:
        only_the_umpire()
        request.max_content_length = _TAP_BYTES
        told = checked(Correction, request.get_json())
        backend.correct_throw(told.number, told.die, told.value)
        return {"serial": backend.snapshot().serial}

    @routes.post("/api/photo")
    def photo() -> dict[str, int]:
        only_the_umpire()
        backend.take_photo(request.get_data())
        return {"revision": backend.snapshot().revision}

    @routes.get("/api/picture.jpg")
    def picture() -> Response:
        only_the_umpire()
        return _jpeg(backend.picture(request.args.get("camera")))

    @routes.get("/api/unseen")
    def unseen() -> dict[str, object]:
        only_the_umpire()
        return dict(backend.why_unseen(request.args.get("piece", "")))

    @routes.post("/api/recording")
    def save_the_minute() -> dict[str, object]:
        only_the_umpire()
        return dict(backend.save_the_minute())

    @routes.get("/api/photos/<label>.jpg")
    def kept_photo(label: str) -> Response:
        only_the_umpire()
        return _jpeg(backend.photos().get(label))

    return routes


def _jpeg(data: bytes | None) -> Response:
    if data is None:
        abort(404, "There is no such picture yet.")
    return Response(data, mimetype="image/jpeg")
