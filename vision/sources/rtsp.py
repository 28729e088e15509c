"""RTSP cameras, read by FFmpeg.

FFmpeg would follow a redirect to any host. So it talks to a relay on this computer, which is connected to
the named camera alone and hangs up on a redirect.
"""

import select
import socket
import ssl
import threading
from contextlib import suppress
from urllib.parse import quote

import numpy as np

from tableumpire.board.inputs.errors import BadInput
from tableumpire.vision.readings import Image
from tableumpire.vision.sources import live
from tableumpire.vision.sources.address import Address
from tableumpire.vision.sources.ffmpeg import open_capture

_REDIRECT = b"location:"
_POLL_SECONDS = 0.2


class RtspFeed:
    advice = ()

    def __init__(self, address: Address) -> None:
        self._address = address
        try:
            self._relay = relay = _Relay(address)
        except ssl.SSLCertVerificationError:
            raise BadInput(
                f"{address}: its certificate cannot be trusted. Use its rtsp:// address."
            ) from None
        except OSError:
            raise BadInput(f"{address}: does not answer. Check that it is on, and on this network.") from None
        login = "" if address.user is None else f"{quote(address.user, '')}:{quote(address.password, '')}@"
        self._capture = open_capture(
            f"rtsp://{login}127.0.0.1:{relay.port}{address.path}", live.patience_at_first()
        )
        if not self._capture.isOpened():
            self.release()
            if relay.redirected:
                raise BadInput(
                    f"{address}: redirects to another address. If that is your camera, give that one."
                )
            raise BadInput(
                f"{address}: sends no video. Check the name, the password and the end of the address."
            )

    def next_image(self) -> Image:
        good, image = self._capture.read()
        if not good:
            raise BadInput(f"{self._address}: has stopped sending pictures. Check that it is still on.")
        return np.asarray(image, np.uint8)

    def release(self) -> None:
        self._capture.release()
        self._relay.done.set()


class _Relay:
    """Serves one connection."""

    def __init__(self, address: Address) -> None:
        self._camera = socket.create_connection((address.host, address.port), live.STALL_SECONDS)
        if address.scheme == "rtsps":
            self._camera = ssl.create_default_context().wrap_socket(
                self._camera, server_hostname=address.host
            )
        # TLS has messages of its own, after which there is nothing to read.
        self._camera.settimeout(_POLL_SECONDS)
        self._door = socket.create_server(("127.0.0.1", 0))
        self._door.settimeout(live.STALL_SECONDS)
        self.port: int = self._door.getsockname()[1]
        self.redirected = False
        self.done = threading.Event()
        threading.Thread(target=self._run, name="camera relay", daemon=True).start()

    def _run(self) -> None:
        with suppress(OSError), self._camera:
            with self._door:
                reader, _ = self._door.accept()
            with reader:
                reader.settimeout(live.STALL_SECONDS)
                self._pass_between(reader)

    def _pass_between(self, reader: socket.socket) -> None:
        heard = b""
        while not self.done.is_set():
            for speaker in select.select([reader, self._camera], [], [], _POLL_SECONDS)[0]:
                try:
                    data = speaker.recv(1 << 16)
                except TimeoutError:
                    continue
                if not data:
                    return
                if speaker is reader:
                    self._camera.sendall(data)
                    continue
                heard = heard[-len(_REDIRECT) :] + data.replace(b"\r", b"").lower()
                if b"\n" + _REDIRECT in heard:
                    self.redirected = True
                    return
                reader.sendall(data)
