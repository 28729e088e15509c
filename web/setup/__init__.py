"""The set-up guide's routes. They serve its page alone, and may change with it."""

import io
from typing import TypeVar

from flask import Blueprint, Response, abort, current_app, request, send_file
from pydantic import BaseModel

from tableumpire.board.inputs.complaints import checked
from tableumpire.rules.engine.commands import Refusal
from tableumpire.rules.scenarios.convention_file import ConventionSet
from tableumpire.web.gate import only_the_umpire
from tableumpire.web.setup import edits
from tableumpire.web.setup.guide import Guide, Json, Workbench
from tableumpire.web.setup.terrain_edits import Named
from tableumpire.web.setup.walk_round import Correction
from tableumpire.web.units import units

Model = TypeVar("Model", bound=BaseModel)

# Room for a stroke with the most corners allowed.
_JSON_BYTES = 500_000


def setup_routes(guide: Guide) -> Blueprint:
    routes = Blueprint("setup", __name__)
    routes.before_request(only_the_umpire)

    @routes.get("/setup")
    def page() -> Response:
        return current_app.send_static_file("setup.html")

    for part in (_games, _new_raid, _scenario, _conventions, _my_terrain, _walk_round, _camera):
        routes.register_blueprint(part(guide), url_prefix="/api/setup")
    return routes


def _games(guide: Guide) -> Blueprint:
    routes = Blueprint("games", __name__)

    @routes.get("/games")
    def games() -> Json:
        return guide.games()

    @routes.post("/resume")
    def resume() -> Json:
        guide.resume(_body(edits.Resume).game)
        return {}

    @routes.post("/start")
    def start() -> Json:
        # Another screen may have started it already.
        if "showing" not in request.args or _bench(guide) is guide.workbench(new=True):
            guide.start()
        return {}

    @routes.post("/measure")
    def measure() -> Json:
        guide.just_measure(_body(edits.JustMeasure))
        return {}

    @routes.get("/unfinished")
    def unfinished() -> Json:
        return guide.on_offer()

    @routes.post("/delete")
    def delete() -> Json:
        guide.delete(_body(edits.Delete))
        return games()

    return routes


def _new_raid(guide: Guide) -> Blueprint:
    routes = Blueprint("new_raid", __name__)

    def is_next() -> bool:
        return _bench(guide) is guide.workbench(new=True)

    @routes.get("/new-raid")
    def state() -> Json:
        return guide.new_raid(is_next())

    @routes.post("/new-raid")
    def roll() -> Json:
        guide.roll_raid(is_next(), _body(edits.RollRaid).difficulty)
        return state()

    @routes.post("/new-raid/stop")
    def stop() -> Json:
        guide.stop_rolling()
        return state()

    return routes


def _scenario(guide: Guide) -> Blueprint:
    routes = Blueprint("scenario", __name__)

    @routes.get("/state")
    def state() -> Json:
        return _bench(guide).state()

    @routes.post("/edit")
    def edit() -> Json:
        asked = _body(edits.EditRequest)
        (bench := _bench(guide)).edit(asked.edit, asked.key)
        return bench.state()

    @routes.post("/roster")
    def roster() -> Json:
        imported = _bench(guide).import_roster(*_upload("the roster"))
        return {**state(), **imported}

    @routes.post("/scenario")
    def scenario() -> Json:
        (bench := _bench(guide)).import_scenario(*_upload("the scenario"))
        return bench.state()

    @routes.get("/scenario.toml")
    def toml() -> Response:
        name, data = _bench(guide).toml()
        return send_file(io.BytesIO(data), "application/toml", as_attachment=True, download_name=name)

    @routes.post("/save")
    def save() -> Json:
        return {"path": _bench(guide).save()}

    @routes.get("/advice")
    def advice() -> Json:
        given = {key: value for key, value in request.args.items() if key not in ("new", "showing", "units")}
        return _bench(guide).advice(checked(edits.Rig, given))

    @routes.get("/kit.pdf")
    def kit() -> Response:
        letter = request.args.get("paper") == "letter"
        name, data = _bench(guide).kit("letter" if letter else "a4", "tabs" in request.args, units())
        return send_file(io.BytesIO(data), "application/pdf", as_attachment=True, download_name=name)

    return routes


def _my_terrain(guide: Guide) -> Blueprint:
    routes = Blueprint("my_terrain", __name__)

    @routes.get("/my-terrain")
    def listed() -> Json:
        return guide.my_terrain.listed()

    @routes.post("/my-terrain/keep")
    def keep() -> Json:
        guide.my_terrain.keep(_bench(guide).scenario, _body(Named).name)
        return listed()

    @routes.post("/my-terrain/forget")
    def forget() -> Json:
        guide.my_terrain.forget(_body(Named).name)
        return listed()

    return routes


def _conventions(guide: Guide) -> Blueprint:
    routes = Blueprint("conventions", __name__)

    @routes.get("/conventions")
    def listed() -> Json:
        return guide.conventions.listed(request.args["ruleset"])

    @routes.post("/conventions")
    def keep() -> Json:
        return guide.conventions.keep(_body(ConventionSet)).model_dump()

    @routes.post("/conventions/file")
    def take_in() -> Json:
        return guide.conventions.take_in(*_upload("the conventions")).model_dump()

    @routes.get("/conventions/file")
    def share() -> Response:
        data = io.BytesIO(guide.conventions.file(own := request.args["own"]))
        return send_file(data, "application/toml", as_attachment=True, download_name=own)

    @routes.post("/conventions/delete")
    def forget() -> Json:
        guide.conventions.forget(request.args["own"])
        return {}

    return routes


def _walk_round(guide: Guide) -> Blueprint:
    routes = Blueprint("walk_round", __name__)

    @routes.get("/walk-round")
    def state() -> Json:
        return _bench(guide).walk_round.state()

    @routes.post("/walk-round/photo")
    def photo() -> Json:
        _bench(guide).walk_round.add_photo(*_upload("the photo"))
        return state()

    @routes.post("/walk-round/measure")
    def measure() -> Json:
        _bench(guide).walk_round.measure()
        return state()

    @routes.post("/walk-round/correct")
    def correct() -> Json:
        _bench(guide).walk_round.correct(_body(Correction))
        return state()

    @routes.post("/walk-round/accept")
    def accept() -> Json:
        (bench := _bench(guide)).walk_round.accept()
        return bench.state()

    @routes.post("/walk-round/forget")
    def forget() -> Json:
        _bench(guide).walk_round.forget()
        return state()

    @routes.get("/walk-round/plan.jpg")
    def plan() -> Response:
        return _jpeg(_bench(guide).walk_round.plan())

    return routes


def _camera(guide: Guide) -> Blueprint:
    routes = Blueprint("camera", __name__)

    def shown() -> str | None:
        return request.args.get("camera")

    @routes.get("/cameras")
    def cameras() -> Json:
        return _bench(guide).cameras.listed()

    @routes.post("/camera")
    def camera() -> Json:
        _bench(guide).cameras.choose(_body(edits.CameraChoice))
        return {}

    @routes.post("/webcam")
    def webcam() -> Json:
        _bench(guide).cameras.set_up(shown()).adjust(_body(edits.WebcamSetting))
        return {}

    @routes.post("/photo")
    def photo() -> Json:
        _bench(guide).cameras.show_photo(request.get_data())
        return {}

    @routes.get("/look")
    def look() -> Json:
        return _bench(guide).look(shown(), units())

    @routes.get("/picture.jpg")
    def picture() -> Response:
        return _jpeg(_bench(guide).cameras.set_up(shown()).picture())

    @routes.get("/plan.jpg")
    def plan() -> Response:
        return _jpeg(_bench(guide).plan(shown()))

    @routes.post("/placing")
    def placing() -> Json:
        _bench(guide).place_camera(shown(), _body(edits.Placing))
        return {}

    @routes.post("/lens")
    def lens() -> Json:
        return _bench(guide).cameras.set_up(shown()).calibrate(_body(edits.LensStep))

    @routes.post("/lens-file")
    def lens_file() -> Json:
        return {"warnings": _bench(guide).cameras.set_up(shown()).import_lens(*_upload("the lens file"))}

    return routes


def _bench(guide: Guide) -> Workbench:
    """A page says which scenario it is showing, so that its taps never change another."""
    if showing := request.args.get("showing"):
        if bench := guide.workbench_showing(showing):
            return bench
        if request.method == "POST":
            raise Refusal("replaced", "Another screen has opened a different game, so that changed nothing.")
    return guide.workbench("new" in request.args)


def _body(model: type[Model]) -> Model:
    request.max_content_length = _JSON_BYTES
    return checked(model, request.get_json())


def _upload(unnamed: str) -> tuple[bytes, str]:
    """The file's name is used in messages, and never as a path."""
    name = "".join(filter(str.isprintable, request.args.get("name", "")))[:100] or unnamed
    data = request.get_data()
    if not data:
        abort(400, f"{name}: is empty. Save it again.")
    return data, name


def _jpeg(data: bytes | None) -> Response:
    if data is None:
        abort(404, "There is no picture yet.")
    return Response(data, mimetype="image/jpeg")
