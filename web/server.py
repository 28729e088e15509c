"""Serves the app with cheroot, and finds the addresses by which it is reached."""

import errno
import ipaddress
import re
import socket
import ssl
import threading
from contextlib import suppress
from pathlib import Path

import ifaddr
from cheroot import wsgi
from cheroot.server import HTTPConnection
from cheroot.ssl.builtin import BuiltinSSLAdapter
from flask import Flask

from tableumpire.board.inputs.errors import BadInput
from tableumpire.web.certificate import certificate_in
from tableumpire.web.streams import MOST_STREAMS

# Not 5000 or 7000: AirPlay holds those.
DEFAULT_PORT = 8236
EVERYWHERE = "0.0.0.0"
_PORTS_TRIED = 20
# cheroot's pool does not grow, so some threads must always be left for ordinary requests.
_THREADS = MOST_STREAMS + 16
# Adapters of virtual machines, containers and VPNs: as Unix names them, and as Windows describes them.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vboxnet|vmnet|bridge\d|lx[cd]|u?tun|tap|wg|zt|ppp|ipsec)"
    r"|virtual|vmware|hyper-v|wsl|vpn|tunnel|wintun|wireguard|tailscale|zerotier|hamachi|anyconnect|nordlynx",
    re.IGNORECASE,
)


class Server:
    """Takes the port asked for, or the next that is free. With a folder for `keys`, it speaks HTTPS."""

    def __init__(
        self, app: Flask, host: str, port: int, keys: Path | None = None, threads: int = _THREADS
    ) -> None:
        self.host, self._scheme = host, "https" if keys else "http"
        hosts = ["127.0.0.1", "::1", *network_addresses()] if host in (EVERYWHERE, "::") else [host]
        tls = _Tls(certificate_in(keys, hosts)) if keys else None
        self._server = _listening(app, host, port, tls, threads)
        self.port: int = self._server.socket.getsockname()[1]
        self._thread = threading.Thread(target=self._server.serve, name="server", daemon=True)
        self._thread.start()

    @property
    def own_address(self) -> str:
        return self._address({EVERYWHERE: "127.0.0.1", "::": "::1"}.get(self.host, self.host))

    @property
    def network_addresses(self) -> list[str]:
        """For other devices, the likeliest first. Empty when they cannot reach this server."""
        if self.host in (EVERYWHERE, "::"):
            return [self._address(each) for each in network_addresses()]
        return [] if self.host in ("localhost", "::1") or self.host.startswith("127.") else [self.own_address]

    def _address(self, host: str) -> str:
        return f"{self._scheme}://{f'[{host}]' if ':' in host else host}:{self.port}"

    def stop(self) -> None:
        """Gives up waiting after a second: a stalled screen must not hold up Ctrl-C."""
        stopping = threading.Thread(target=self._server.stop, name="stopping", daemon=True)
        stopping.start()
        stopping.join(1.0)


class _Tls(BuiltinSSLAdapter):
    def __init__(self, certificate: Path) -> None:
        super().__init__(str(certificate), str(certificate))

    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        """cheroot would shake hands on its accepting thread, where one idle socket stalls all the others."""
        wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, {"wsgi.url_scheme": "https"}


class _Connection(HTTPConnection):
    def communicate(self) -> bool:
        if isinstance(self.socket, ssl.SSLSocket):
            try:
                self.socket.do_handshake()
            except OSError:
                # A browser hangs up like this until its owner has accepted the certificate.
                return False
        return bool(super().communicate())  # type: ignore[no-untyped-call]

    def close(self) -> None:
        super().close()
        # What a departed screen never took would be sent again by the finaliser, which from Python 3.13
        # prints its failure in the terminal.
        with suppress(OSError):
            self.wfile.close()


def _listening(app: Flask, host: str, port: int, tls: _Tls | None, threads: int) -> wsgi.Server:
    ports = range(port, min(port + _PORTS_TRIED, 65536)) if port else [0]
    free = next((each for each in ports if _is_free(host, each)), None)
    if free is None:
        raise BadInput(f"Ports {port} to {ports[-1]} are all in use. Choose another with --port.")
    server = wsgi.Server(
        (host, free), app, numthreads=threads, request_queue_size=128, timeout=5, shutdown_timeout=1
    )
    server.ssl_adapter = tls
    server.ConnectionClass = _Connection
    server.max_request_header_size = 64_000
    server.keep_alive_conn_limit = 200
    server.expiration_interval = 0.2
    # Workers inherit being daemons from the thread that starts them, and so cannot keep the program alive.
    failures: list[OSError] = []

    def prepare() -> None:
        try:
            server.prepare()
        except OSError as error:
            failures.append(error)

    starter = threading.Thread(target=prepare, daemon=True)
    starter.start()
    starter.join()
    if failures:
        raise BadInput(f"Cannot listen on {host}, port {free}: {failures[0]}. Try another --port.")
    return server


def _is_free(host: str, port: int) -> bool:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, TypeError, UnicodeError) as error:
        if getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES):
            return False
        raise BadInput(
            f'--host "{host}" is not an address of this computer. Leave it out to use all.'
        ) from None
    return True


def network_addresses() -> list[str]:
    """Read from the adapters, so that nothing is sent anywhere to find them."""
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), ipaddress.IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4
    ]
    usable = [(virtual, str(each)) for virtual, each in found if not (each.is_loopback or each.is_link_local)]
    # Home routers hand out 192.168; 172.16 and up is most often a virtual machine's.
    usable.sort(key=lambda each: (each[0], not each[1].startswith("192.168."), each[1].startswith("172.")))
    return [address for _, address in usable]
