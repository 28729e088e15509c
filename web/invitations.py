"""The links and codes by which the umpire lets other devices in."""

from collections.abc import Callable

import segno
from flask import Blueprint

from tableumpire.web.gate import only_the_umpire
from tableumpire.web.pairing import Pairing


def way_in(address: str, path: str) -> dict[str, str]:
    link = address + path
    return {"address": address, "link": link, "qr": segno.make_qr(link).svg_data_uri(scale=6, light="white")}


def invitations(pairing: Pairing, addresses: Callable[[], list[str]]) -> Blueprint:
    """`addresses` gives this server as other devices may reach it, the likeliest first."""
    routes = Blueprint("invitations", __name__)

    @routes.get("/api/invitations")
    def both() -> dict[str, dict[str, object]]:
        only_the_umpire()
        found: dict[str, dict[str, object]] = {}
        for role, each in pairing.passes.items():
            ways = [way_in(address, f"/pair/{each.token}") for address in addresses()]
            found[role] = {**ways[0], "code": each.spaced_code, "ways": ways}
        return found

    return routes
