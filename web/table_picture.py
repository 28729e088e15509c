"""The straightened picture of the table. The players get it only while the umpire shares it."""

from typing import Protocol

from flask import Blueprint, Response, request

from tableumpire.board.inputs.complaints import checked
from tableumpire.board.inputs.fields import Coordinate, Name, Point, Record
from tableumpire.vision.bases import Base
from tableumpire.vision.knocks import Knock
from tableumpire.web.backend import Backend
from tableumpire.web.gate import only_the_umpire, role


class Pictured(Protocol):
    def jpeg(self) -> bytes | None:
        """From straight above, ending at the table's edges."""

    def base_at(self, tap: Point, name: str | None) -> Base | None:
        """That of the miniature tapped. It has the size of the piece named, or else any usual size."""

    def knocks(self) -> list[Knock]:
        """Terrain that is no longer where it was when this was first asked."""

    def share(self, shared: bool) -> None: ...


class _Tapped(Record):
    x: Coordinate
    y: Coordinate
    piece: Name | None = None


class _Sharing(Record):
    shared: bool


def table_picture(backend: Backend, pictured: Pictured) -> Blueprint:
    routes = Blueprint("table_picture", __name__)

    @routes.before_request
    def only_if_shared() -> None:
        if request.method == "POST" or not backend.snapshot().picture_shared:
            only_the_umpire()

    @routes.get("/api/table.jpg")
    def picture() -> Response:
        data = pictured.jpeg()
        return Response(data, 200 if data else 204, mimetype="image/jpeg")

    @routes.get("/api/base")
    def base() -> dict[str, dict[str, float] | None]:
        tapped = checked(_Tapped, {key: request.args.get(key) for key in _Tapped.model_fields})
        # A name's size would tell the players that there is such a piece.
        found = pictured.base_at((tapped.x, tapped.y), tapped.piece if role() == "umpire" else None)
        return {"base": found._asdict() if found else None}

    @routes.post("/api/knocks")
    def knocks() -> dict[str, object]:
        found = pictured.knocks()
        return {"knocks": [{"name": feature.name, "by": by, "degrees": turn} for feature, by, turn in found]}

    @routes.post("/api/share-picture")
    def share() -> dict[str, bool]:
        sharing = checked(_Sharing, request.get_json())
        pictured.share(sharing.shared)
        return {"shared": sharing.shared}

    return routes
