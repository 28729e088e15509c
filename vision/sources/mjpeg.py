"""JPEG pictures over HTTP, as a stream or one snapshot after another.

FFmpeg is not used here, as it follows redirects and playlists to any host and logs the address.
"""

import logging
import re
import ssl
import time
from collections import deque
from contextlib import suppress

import httpx

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.errors import BadInput
from tableumpire.vision.readings import Image
from tableumpire.vision.sources import live
from tableumpire.vision.sources.address import Address
from tableumpire.vision.sources.jpeg_stream import decoded, take_jpeg

# It logs each address, and some cameras take their password in that.
logging.getLogger("httpx").setLevel(logging.WARNING)

_SNAPSHOT_SECONDS = 0.1
_SNAPSHOTS = ("image/jpeg", "image/jpg", "image/pjpeg")
_STREAMS = ("multipart/", "video/x-motion-jpeg")
# Phone apps show the address of a web page. IP Webcam and DroidCam, mjpg-streamer and ESP32s stream at these.
_USUAL_PATHS = ("/video", "/?action=stream", "/stream")
_MOST_REDIRECTS = 5
_FRAMES_JUDGED = 10


class _NoPictures(BadInput):
    """The camera answers, but not with pictures at this path."""


class MjpegFeed:
    def __init__(self, address: Address) -> None:
        self._address, self._path = address, address.path
        self._buffer = bytearray()
        self._damaged: deque[bool] = deque(maxlen=_FRAMES_JUDGED)
        self._client = httpx.Client(
            auth=None if address.user is None else httpx.DigestAuth(address.user, address.password),
            headers={"Accept-Encoding": "identity"},
            verify=ssl.create_default_context(),
            timeout=httpx.Timeout(live.patience_at_first(), connect=live.STALL_SECONDS),
            event_hooks={"response": [_put_digest_first]},
            # Neither the pictures nor the password go by way of a proxy.
            trust_env=False,
        )
        try:
            self._find_the_pictures()
        except BadInput:
            self.release()
            raise

    @property
    def advice(self) -> tuple[str, ...]:
        some = "Some of its pictures arrive damaged, and are left out. Bring it nearer the router."
        return (some,) if sum(self._damaged.copy()) > 1 else ()

    def _find_the_pictures(self) -> None:
        try:
            self._request()
        except _NoPictures:
            for self._path in _USUAL_PATHS:
                with suppress(BadInput):
                    return self._request()
            raise

    def _request(self) -> None:
        response = self._get()
        kind = response.headers.get("Content-Type", "").lower()
        if response.is_success and kind.startswith(_SNAPSHOTS + _STREAMS):
            self._chunks, self._is_snapshot = response.iter_raw(), kind.startswith(_SNAPSHOTS)
            return
        response.close()
        elsewhere = kind.startswith("text/html") if response.is_success else self._path == "/"
        wrong_path = elsewhere and (response.is_success or response.status_code == 404)
        raise (_NoPictures if wrong_path else BadInput)(f"{self._address}: {_refusal(response.status_code)}")

    def _get(self) -> httpx.Response:
        """Logs in as the camera asks, and follows redirects within the camera alone."""
        address, client = self._address, self._client
        try:
            request = first = client.build_request("GET", f"{address}{self._path}")
            for _ in range(_MOST_REDIRECTS):
                response = client.send(request, stream=True)
                offer = response.headers.get("WWW-Authenticate", "").lower()
                asks_basic = response.status_code == 401 and not offer.startswith("digest")
                if asks_basic and isinstance(client.auth, httpx.DigestAuth):
                    client.auth = httpx.BasicAuth(address.user or "", address.password)
                elif response.next_request and _origin(response.next_request.url) == _origin(first.url):
                    request = response.next_request
                else:
                    break
                response.close()
        # httpx raises the last two at a challenge that it cannot answer.
        except (httpx.HTTPError, httpx.InvalidURL, ValueError, KeyError, NotImplementedError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise BadInput(
                    f"{address}: its certificate cannot be trusted. Use its http:// address."
                ) from None
            raise BadInput(f"{address}: does not answer. Check that it is on, and on this network.") from None
        return response

    def next_image(self) -> Image:
        deadline = time.monotonic() + live.patience_at_first()
        while time.monotonic() < deadline and len(self._buffer) < limits.FILE_BYTES:
            if not (jpeg := take_jpeg(self._buffer)):
                self._receive()
                continue
            image = decoded(jpeg)
            self._note(damaged=image is None)
            if image is not None:
                return image
        raise BadInput(f"{self._address}: sends no pictures that can be read. Set the camera to MJPEG.")

    def _note(self, damaged: bool) -> None:
        self._damaged.append(damaged)
        if sum(self._damaged) == _FRAMES_JUDGED:
            raise BadInput(
                f"{self._address}: sends pictures that are damaged. "
                "Bring it nearer the router, or lower its size or quality."
            )

    def _receive(self) -> None:
        with suppress(httpx.HTTPError, StopIteration):
            self._buffer += next(self._chunks)
            return
        if not self._is_snapshot:
            raise BadInput(f"{self._address}: has stopped sending pictures. Check that it is still on.")
        if self._buffer.startswith(b"\xff\xd8"):
            self._note(damaged=True)
        self._buffer.clear()
        time.sleep(_SNAPSHOT_SECONDS)
        self._request()

    def release(self) -> None:
        self._client.close()


def _origin(url: httpx.URL) -> tuple[object, ...]:
    return url.scheme, url.userinfo, url.host, url.port


def _put_digest_first(response: httpx.Response) -> None:
    """A camera may offer Basic and then Digest in one line, of which httpx reads only the start."""
    offers = response.headers.get_list("WWW-Authenticate")
    if digest := next(filter(None, (re.search(r"(?i)(?:^|,)\s*(digest .*)", each) for each in offers)), None):
        response.headers["WWW-Authenticate"] = digest[1]


def _refusal(status: int) -> str:
    if status < 300:
        return (
            "sends a page or a kind of video that cannot be read. "
            "Give the camera's MJPEG address, which often ends in /video, or its rtsp:// one."
        )
    if status < 400:
        return "redirects to another address. If that is your camera, give that address."
    if status in (401, 403):
        return "wants another name or password. Give them as http://NAME:PASSWORD@HOST/…"
    return f"answers with error {status}. Check the end of the address against the camera's manual."
