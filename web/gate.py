"""What every request passes through: Host, Origin, pairing, and the headers on the way out."""

import ipaddress
import socket
import time
from collections.abc import Collection
from urllib.parse import parse_qs, urlsplit

from flask import Blueprint, Response, abort, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tableumpire.web.pairing import Pairing, TooManyGuesses
from tableumpire.web.view import Role

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "connect-src 'self'; font-src 'self'; manifest-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
_OPEN = {"static", "gate.pairing_page", "gate.pair_by_code", "gate.pair_by_link"}
_COOKIE_SECONDS = 30 * 24 * 3600
_HOME: dict[Role, str] = {"umpire": "/", "player": "/?role=player"}


def role() -> Role:
    paired: Role = g.role
    return paired


def only_the_umpire() -> None:
    if role() != "umpire":
        abort(403, "The players' view cannot do that. Use the umpire's screen.")


def gate(pairing: Pairing, host_names: Collection[str] = ()) -> Blueprint:
    routes = Blueprint("gate", __name__)
    own = socket.gethostname().lower()
    names = {"localhost", own, f"{own.split('.')[0]}.local", *map(str.lower, host_names)}

    @routes.before_app_request
    def admit() -> ResponseReturnValue | None:
        _check_host_and_origin(names)
        g.role = _role_of_this_window(_roles_held(pairing))
        if g.role or request.endpoint in _OPEN:
            return None
        if request.path.startswith("/api/"):
            abort(401, "This device is not paired. Scan the QR code in the terminal, or type its code.")
        return redirect(url_for("gate.pairing_page"))

    routes.after_app_request(add_headers)

    @routes.get("/pair")
    def pairing_page() -> Response:
        return current_app.send_static_file("pair.html")

    @routes.get("/pair/<token>")
    def pair_by_link(token: str) -> ResponseReturnValue:
        found = pairing.role_of(token)
        if found is None:
            return redirect(url_for("gate.pairing_page", stale=1))
        return _paired(current_app.make_response(redirect(_HOME[found])), pairing, found)

    @routes.post("/pair")
    def pair_by_code() -> ResponseReturnValue:
        request.max_content_length = 1000
        body = request.get_json()
        typed = str(body.get("code", "")) if isinstance(body, dict) else ""
        try:
            found = pairing.role_for_code(typed, request.remote_addr or "", time.monotonic())
        except TooManyGuesses:
            abort(429, "Too many wrong codes. Wait a minute, or scan the QR code.")
        if found is None:
            abort(
                403, "That is not the code. It is in the terminal, and changes each time the program starts."
            )
        return _paired(current_app.make_response({"role": found, "page": _HOME[found]}), pairing, found)

    return routes


def _cookie_name() -> str:
    # Browsers share cookies between ports, and two tables may be run from one laptop.
    return f"tableumpire-{request.environ['SERVER_PORT']}"


def _roles_held(pairing: Pairing) -> list[Role]:
    """The last paired first."""
    tokens = request.cookies.get(_cookie_name(), "").split(".")[: len(pairing.passes)]
    return [held for token in tokens if (held := pairing.role_of(token))]


def _role_of_this_window(held: list[Role]) -> Role | None:
    """A browser's windows share the cookie, so the players' window is known by its address."""
    if not held:
        return None
    is_page = not request.path.startswith("/api/")
    window = parse_qs("" if is_page else (request.referrer or "").partition("?")[2])
    if "player" in request.args.getlist("role") + window.get("role", []):
        return "player"
    # A program has no window, and is whatever it last paired as.
    return "umpire" if "umpire" in held and (is_page or request.referrer) else held[0]


def _paired(response: Response, pairing: Pairing, paired: Role) -> Response:
    roles = dict.fromkeys([paired, *_roles_held(pairing)])
    tokens = ".".join(pairing.passes[each].token for each in roles)
    response.set_cookie(_cookie_name(), tokens, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response


def _check_host_and_origin(names: Collection[str]) -> None:
    """A stranger's site can point its own name at this computer, but cannot pass for a bare address."""
    given = request.headers.get("Host", "")
    try:
        host = urlsplit(f"//{given}").hostname or ""
        if host not in names:
            ipaddress.ip_address(host)
    except ValueError:
        abort(400, "Open Table Umpire by the address that its terminal shows.")
    origin = request.headers.get("Origin")
    elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if origin not in (None, f"http://{given}") or (elsewhere and request.path.startswith("/api/")):
        abort(403, "Requests from other sites are refused.")


def add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    # With no-referrer, browsers send "Origin: null" on our own forms.
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    response.headers["Cache-Control"] = "no-cache" if request.endpoint == "static" else "no-store"
    return response
