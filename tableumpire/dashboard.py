"""The dashboard being served: an umpire, the web app and its server, started and stopped together."""

from pathlib import Path
from types import TracebackType
from typing import Self

from flask import Flask

from tableumpire.devices.phones import Phones
from tableumpire.guide import Guide
from tableumpire.play.table_picture import TablePicture
from tableumpire.play.umpire import Umpire
from tableumpire.web.app import create_app
from tableumpire.web.pairing import Pairing
from tableumpire.web.phone import PhoneSite
from tableumpire.web.server import Server
from tableumpire.web.view import Role


class Dashboard:
    """Port 0 takes any free one. Until `serve` is called there is only `app`, for a test client."""

    def __init__(self, data_dir: Path, host: str = "127.0.0.1") -> None:
        self.umpire, self.pairing = Umpire(data_dir), Pairing()
        self.server: Server | None = None
        self._host = host
        guide = Guide(self.umpire, data_dir)
        phones = Phones(self.umpire.devices, lambda: guide.workbench(new=False).scenario.table)
        self.phone_site = PhoneSite(phones, data_dir)
        self.app: Flask = create_app(
            self.umpire,
            guide,
            TablePicture(self.umpire.live, self.umpire.devices),
            self.pairing,
            addresses=self.addresses,
            host_names=[host],
        )
        self.app.register_blueprint(self.phone_site.invitations())

    def serve(self, port: int = 0) -> Server:
        self.server = Server(self.app, self._host, port)
        # The same port each evening, as a phone remembers the warning that was accepted for it.
        self.phone_site.serve_on_demand(self._host, port and min(self.server.port + 100, 65535))
        return self.server

    def address(self) -> str:
        return self.addresses()[0]

    def addresses(self) -> list[str]:
        """As other devices reach it, if they can, the likeliest first."""
        if self.server is None:
            return ["http://localhost"]
        return self.server.network_addresses or [self.server.own_address]

    def link(self, role: Role = "umpire", address: str | None = None) -> str:
        """Pairs whoever opens it. Without `address` it is for this computer."""
        own = self.server.own_address if self.server else ""
        return f"{address or own}/pair/{self.pairing.passes[role].token}"

    def close(self) -> None:
        self.phone_site.stop()
        self.umpire.close()
        if self.server:
            self.server.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()
