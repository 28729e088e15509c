"""The Flask app: its routes."""

import mimetypes
from collections.abc import Callable, Collection

from flask import Flask

from tableumpire.board.inputs import limits
from tableumpire.web.backend import Backend
from tableumpire.web.battle_report import battle_report
from tableumpire.web.errors import answer_errors_in_json
from tableumpire.web.gate import gate
from tableumpire.web.invitations import invitations
from tableumpire.web.measuring import measuring
from tableumpire.web.pairing import Pairing
from tableumpire.web.play import play
from tableumpire.web.replay import replay
from tableumpire.web.setup import setup_routes
from tableumpire.web.setup.guide import Guide
from tableumpire.web.table_picture import Pictured, table_picture
from tableumpire.web.units import WordedJSON


def create_app(
    backend: Backend,
    guide: Guide,
    pictured: Pictured,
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
        table_picture(backend, pictured),
        replay(backend),
        battle_report(backend),
        setup_routes(guide),
    ):
        app.register_blueprint(routes)
    answer_errors_in_json(app)
    return app
