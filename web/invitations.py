"""The links and codes by which the umpire lets other devices in."""

from collections.abc import Callable

import segno
from flask import Blueprint

from tableumpire.web.gate import only_the_umpire
from tableumpire.web.pairing import Pairing


def invitations(pairing: Pairing, address: Callable[[], str]) -> Blueprint:
    """`address` gives this server as other devices reach it."""
    routes = Blueprint("invitations", __name__)

    @routes.get("/api/invitations")
    def both() -> dict[str, dict[str, str]]:
        only_the_umpire()
        found = {}
        for role, each in pairing.passes.items():
            link = f"{address()}/pair/{each.token}"
            qr = segno.make_qr(link).svg_data_uri(scale=6, light="white")
            found[str(role)] = {"address": address(), "link": link, "code": each.spaced_code, "qr": qr}
        return found

    return routes
