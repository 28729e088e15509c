"""JPEG pictures over HTTP, as a stream or one snapshot after another.

FFmpeg is not used here, as it follows redirects and playlists to any host and logs the address.
"""

import base64
import http.client
import ssl
import time
import urllib.error
import urllib.request
from typing import Any
from urllib.parse import urlsplit

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.errors import BadInput
from tableumpire.vision.photos import decode_photo
from tableumpire.vision.readings import Image
from tableumpire.vision.sources import live
from tableumpire.vision.sources.address import Address, parse_address

_SNAPSHOT_SECONDS = 0.1
_START, _END, _SCAN = b"\xff\xd8\xff", b"\xff\xd9", 0xDA


class MjpegFeed:
    advice = ()

    def __init__(self, address: Address) -> None:
        self._address = address
        self._opener = _opener(address)
        self._buffer = bytearray()
        self._response = self._request()

    def _request(self) -> http.client.HTTPResponse:
        address = self._address
        try:
            response: http.client.HTTPResponse = self._opener.open(
                f"{address}{address.path}", timeout=live.STALL_SECONDS
            )
        except urllib.error.HTTPError as error:
            error.close()
            raise BadInput(f"{address}: {_refusal(error.code)}") from None
        except (OSError, http.client.HTTPException, ValueError) as error:
            if isinstance(getattr(error, "reason", None), ssl.SSLError):
                raise BadInput(
                    f"{address}: its certificate cannot be trusted. Use its http:// address."
                ) from None
            raise BadInput(f"{address}: does not answer. Check that it is on, and on this network.") from None
        self._kind = response.headers.get_content_type()
        if not self._kind.startswith(("multipart/", "image/jpeg", "video/x-motion-jpeg")):
            response.close()
            raise BadInput(
                f"{address}: sends a page or a kind of video that cannot be read. "
                "Give the camera's MJPEG address, which often ends in /video, or its rtsp:// one."
            )
        return response

    def next_image(self) -> Image:
        deadline = time.monotonic() + 3 * live.STALL_SECONDS
        while time.monotonic() < deadline and len(self._buffer) < limits.FILE_BYTES:
            if not (jpeg := take_jpeg(self._buffer)):
                self._buffer += self._receive()
                continue
            try:
                return decode_photo(jpeg, str(self._address), upright=False).image
            except BadInput:
                continue  # one damaged frame
        raise BadInput(f"{self._address}: sends no pictures that can be read. Set the camera to MJPEG.")

    def _receive(self) -> bytes:
        try:
            data = self._response.read1(1 << 18)
        except (OSError, http.client.HTTPException, ValueError):
            data = b""
        if not data and self._kind == "image/jpeg":
            self.release()
            self._buffer.clear()
            time.sleep(_SNAPSHOT_SECONDS)
            self._response = self._request()
        elif not data:
            raise BadInput(f"{self._address}: has stopped sending pictures. Check that it is still on.")
        return data

    def release(self) -> None:
        self._response.close()


def take_jpeg(buffer: bytearray) -> bytes | None:
    """Removes and gives the first whole picture. Multipart headers, often wrong, are skipped."""
    start = buffer.find(_START)
    del buffer[: start if start >= 0 else -2]
    # Headers are stepped over by their lengths, as one may hold a thumbnail with an end mark of its own.
    at = 2
    while at + 4 <= len(buffer) and buffer[at] == 0xFF and buffer[at + 1] != _SCAN:
        at += 1 if buffer[at + 1] == 0xFF else 2 + int.from_bytes(buffer[at + 2 : at + 4])
    end = buffer.find(_END, at)
    if start < 0 or end < 0:
        return None
    jpeg = bytes(buffer[: end + 2])
    del buffer[: end + 2]
    return jpeg


def _refusal(status: int) -> str:
    if status in (401, 403):
        return "wants another name or password. Give them as http://NAME:PASSWORD@HOST/…"
    if 300 <= status < 400:
        return "redirects to another address. If that is your camera, give that address."
    return f"answers with error {status}. Check the end of the address against the camera's manual."


class _SameCameraOnly(urllib.request.HTTPRedirectHandler):
    def __init__(self, address: Address) -> None:
        self._address = address

    def redirect_request(self, *args: Any) -> urllib.request.Request | None:
        try:
            same = str(parse_address(args[-1])) == str(self._address) and "@" not in urlsplit(args[-1]).netloc
        except BadInput:
            same = False
        return super().redirect_request(*args) if same else None


class _BasicLogin(urllib.request.HTTPBasicAuthHandler):
    def http_error_401(self, request: urllib.request.Request, *args: Any) -> Any:
        """Unlike urllib's own, it answers a camera that names no realm."""
        user, password = self.passwd.find_user_password("", request.full_url)
        if request.has_header("Authorization"):
            return None
        token = base64.b64encode(f"{user}:{password}".encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {token}")
        return self.parent.open(request, timeout=request.timeout)


def _opener(address: Address) -> urllib.request.OpenerDirector:
    # An empty ProxyHandler keeps the pictures and the password from going by way of a proxy.
    handlers: list[urllib.request.BaseHandler] = [urllib.request.ProxyHandler({}), _SameCameraOnly(address)]
    if address.user is not None:
        passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
        passwords.add_password(None, str(address), address.user, address.password)
        handlers += [urllib.request.HTTPDigestAuthHandler(passwords), _BasicLogin(passwords)]
    return urllib.request.build_opener(*handlers)
