"""A camera's address on the network, with its password kept out of sight."""

from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from tableumpire.board.inputs.errors import BadInput

_PORTS = {"http": 80, "https": 443, "rtsp": 554, "rtsps": 322}
_EXAMPLE = "such as http://192.168.1.20:8080/video"


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int
    # Some cameras take their password in the path, so that is a secret too.
    path: str = field(repr=False)
    user: str | None = field(repr=False)
    password: str = field(repr=False)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}" + ("" if self.port == _PORTS[self.scheme] else f":{self.port}")


def parse_address(url: str) -> Address:
    """No message repeats the address: in one that cannot be parsed, any part may be the password."""
    try:
        parts = urlsplit(url)
        if "@" in parts.path + parts.query + parts.fragment:
            raise BadInput(
                "The camera's address has an @ after a /, ? or #, so it is unclear which part is the camera. "
                "In a password write / as %2F, ? as %3F, # as %23 and @ as %40."
            )
        port, host = parts.port, (parts.hostname or "").encode("idna").decode()
    except ValueError:
        raise BadInput(f"The camera's address cannot be understood. Give one {_EXAMPLE}.") from None
    if parts.scheme not in _PORTS or not host or not host.isprintable() or " " in host:
        raise BadInput(
            f"A camera's address is http://, https://, rtsp:// or rtsps:// and its host, {_EXAMPLE}."
        )
    path = quote((parts.path or "/") + (f"?{parts.query}" if parts.query else ""), "/?&=%:;,+$!*'()[]~")
    user = None if parts.username is None else unquote(parts.username)
    return Address(
        parts.scheme, host, port or _PORTS[parts.scheme], path, user, unquote(parts.password or "")
    )


def spec_to_show(spec: str) -> str:
    """What the player gave for a camera, without anything that may be a password."""
    if "://" not in spec:
        return "that camera" if set(spec) & set("@?=") else spec
    try:
        return str(parse_address(spec))
    except BadInput:
        return "that camera"
