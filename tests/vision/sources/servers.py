"""Network cameras on loopback."""

import base64
import hashlib
import itertools
import socketserver
import struct
import threading
import time
import urllib.request
from contextlib import contextmanager, suppress

import cv2
import numpy as np


def jpeg(grey):
    return cv2.imencode(".jpg", np.full((48, 64, 3), grey, np.uint8))[1].tobytes()


class Camera(socketserver.ThreadingTCPServer):
    daemon_threads = True
    login = None
    digest = None  # the algorithm
    offers = "WWW-Authenticate: {}"
    stream = "/video"
    snapshot = "image/jpeg"
    delay = 0
    tls = None
    redirect = None
    on = True
    video = b""

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.connections = 0
        self.pictures = itertools.cycle([jpeg(200), jpeg(201)])

    def get_request(self):
        connection, address = super().get_request()
        return (self.tls.wrap_socket(connection, server_side=True) if self.tls else connection), address


@contextmanager
def serving(handler):
    with Camera(handler) as camera:
        threading.Thread(target=camera.serve_forever, args=(0.01,), daemon=True).start()
        yield camera
        camera.on = False
        camera.shutdown()


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        self.server.connections += 1
        with suppress(OSError):
            while self.server.on and (request := self.rfile.readline().decode().split()):
                lines = iter(lambda: self.rfile.readline().decode().strip(), "")
                self.headers = dict(line.split(": ", 1) for line in lines)
                if not self.answer(*request[:2]):
                    return

    def refused(self):
        login = self.server.login
        return login and self.headers.get("Authorization") != f"Basic {base64.b64encode(login).decode()}"


class Http(Handler):
    def reply(self, status, header, body=b""):
        self.wfile.write(f"HTTP/1.0 {status} X\r\n{header}\r\n\r\n".encode() + body)

    def digest_is_right(self, path):
        def hashed(*parts):
            kind = "sha256" if "256" in self.server.digest else "md5"
            return hashlib.new(kind, ":".join(parts).encode()).hexdigest()

        scheme, _, fields = self.headers.get("Authorization", "").partition(" ")
        if scheme != "Digest":
            return False
        given = urllib.request.parse_keqv_list(urllib.request.parse_http_list(fields))
        secret = hashed(self.server.login.decode().replace(":", ":camera:", 1))
        if self.server.digest.endswith("-sess"):
            secret = hashed(secret, "once", given["cnonce"])
        return given["response"] == hashed(
            secret, "once", given["nc"], given["cnonce"], "auth", hashed("GET", path)
        )

    def answer(self, _method, path):
        time.sleep(self.server.delay)
        if self.server.digest and not self.digest_is_right(path):
            challenge = f'Digest realm="camera", nonce="once", qop="auth", algorithm={self.server.digest}'
            self.reply(401, self.server.offers.format(challenge))
        elif not self.server.digest and self.refused():
            self.reply(401, "WWW-Authenticate: Basic")
        elif path == "/moved":
            self.reply(302, f"Location: {self.server.redirect}")
        elif path == "/list.m3u8":
            playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{self.server.redirect}\n"
            self.reply(200, "Content-Type: application/vnd.apple.mpegurl", playlist.encode())
        elif path == "/shot.jpg":
            self.reply(200, f"Content-Type: {self.server.snapshot}", next(self.server.pictures))
        elif path == "/":
            self.reply(200, "Content-Type: text/html", b"<h1>Camera</h1>")
        elif path.startswith(self.server.stream):
            self.reply(200, "Content-Type: multipart/x-mixed-replace; boundary=frame")
            self.wfile.write(b"--frame\r\n\r\n\xff\xd8\xff\xdadamaged\xff\xd9\r\n")
            while self.server.on:
                self.wfile.write(
                    b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + next(self.server.pictures) + b"\r\n"
                )
                time.sleep(0.01)
        else:
            self.reply(404, "Content-Type: text/html")


class Rtsp(Handler):
    """Sends `video`, an MPEG transport stream, over the same connection."""

    def reply(self, status, header, body=""):
        head = f"RTSP/1.0 {status} X\r\nCSeq: {self.headers['CSeq']}\r\nContent-Length: {len(body)}\r\n"
        self.wfile.write(f"{head}{header}\r\n\r\n{body}".encode())

    def answer(self, method, _url):
        if self.refused():
            self.reply(401, 'WWW-Authenticate: Basic realm="camera"')
        elif self.server.redirect:
            self.reply(302, f"Location: {self.server.redirect}")
        elif method == "DESCRIBE":
            self.reply(
                200, "Content-Type: application/sdp", "v=0\r\nm=video 0 RTP/AVP 33\r\na=control:one\r\n"
            )
        elif method == "SETUP":
            self.reply(200, "Session: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1")
        else:
            self.reply(200, "Session: 1")
        if method == "PLAY":
            for number, at in enumerate(range(0, len(self.server.video), 1316)):
                packet = (
                    struct.pack("!BBHII", 0x80, 33, number, number, 1) + self.server.video[at : at + 1316]
                )
                self.wfile.write(struct.pack("!cBH", b"$", 0, len(packet)) + packet)
        return True
