"""The phone camera's site, as a phone's page calls it."""

import socket
import ssl
from urllib.parse import urlsplit

import numpy as np
import pytest
from cryptography import x509

from tableumpire.dashboard import Dashboard
from tableumpire.vision.jpegs import jpeg
from tableumpire.vision.sources import live
from tableumpire.web import phone
from tableumpire.web.certificate import certificate_in
from tests.vision.sources.conftest import eventually

PICTURE = jpeg(np.zeros((48, 64, 3), np.uint8))


class Site:
    def __init__(self, dashboard):
        self.dashboard, self.devices = dashboard, dashboard.umpire.devices
        self.tablet, self.phone = dashboard.app.test_client(), dashboard.phone_site.app.test_client()
        self.tablet.get(f"/pair/{dashboard.pairing.passes['umpire'].token}")
        self.token = dashboard.phone_site.token

    def invite(self, beside=False):
        return self.tablet.post("/api/setup/phone", json={"beside": beside}).json["ways"][0]["link"]

    def send(self, number=1111, data=PICTURE, token=None):
        return self.phone.post(f"/camera/{token or self.token}/{number}", data=data)

    @property
    def names(self):
        return [each.name for each in self.devices.cameras]


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setattr(phone, "SHORTEST_INTERVAL", 0)
    with Dashboard(tmp_path) as dashboard:
        dashboard.serve()
        yield Site(dashboard)


def test_one_phone_joins_for_each_invitation_and_a_removed_one_stays_away(site):
    assert site.send().status_code == 409
    site.invite()
    assert site.send().json["name"] == "Phone 1111"
    assert (site.send().status_code, site.send(2222).status_code) == (200, 409)
    site.invite(beside=True)
    site.send(2222)
    assert site.names == ["Phone 1111", "Phone 2222"]
    site.tablet.post("/api/setup/camera", json={"remove": "Phone 1111"})
    assert (site.send().status_code, site.names) == (409, ["Phone 2222"])


def test_its_pass_sends_pictures_and_does_nothing_else(site):
    site.invite()
    assert site.send(token=site.dashboard.pairing.passes["player"].token).status_code == 401
    assert {rule.endpoint for rule in site.dashboard.phone_site.app.url_map.iter_rules()} == {
        "static",
        "page",
        "picture",
    }
    stranger = site.dashboard.app.test_client()
    stranger.get(f"/pair/{site.token}")
    assert stranger.get("/api/view").status_code == 401


def test_size_and_rate_are_limited_and_a_bad_picture_replaces_no_camera(site, monkeypatch):
    site.invite()
    assert "at most 8 MB" in site.send(data=bytes(phone.PICTURE_BYTES + 1)).json["message"]
    for bad in b"", b"not a picture", PICTURE[:-20], jpeg(np.zeros((4000, 4000, 3), np.uint8)):
        assert site.send(data=bad).status_code == 400
    assert (site.names, site.send().status_code) == ([], 200)
    monkeypatch.setattr(phone, "SHORTEST_INTERVAL", 60)
    assert site.send().status_code == 429


def test_a_phone_that_falls_silent_is_reported_until_it_is_back(site, monkeypatch):
    site.invite()
    site.send()
    with monkeypatch.context() as patch:
        patch.setattr(live, "STALL_SECONDS", 0.05)
        eventually(lambda: "Unlock it" in (site.dashboard.umpire.snapshot().camera.trouble or ""))
    site.send(data=jpeg(np.ones((48, 64, 3), np.uint8)))
    eventually(lambda: site.dashboard.umpire.snapshot().camera.trouble is None)


def test_an_idle_connection_or_a_refused_certificate_holds_up_no_other_phone(site, tmp_path, capfd):
    link = urlsplit(site.invite())
    address = link.hostname, link.port

    def connect(context):
        return context.wrap_socket(socket.create_connection(address, 30), server_hostname=link.hostname)

    with socket.create_connection(address) as idle:
        with pytest.raises(ssl.SSLCertVerificationError):
            connect(ssl.create_default_context())
        with connect(ssl.create_default_context(cafile=tmp_path / "phone-camera.pem")) as trusting:
            trusting.sendall(f"GET {link.path} HTTP/1.0\r\n\r\n".encode())
            assert b" 200 " in trusting.recv(100)
        # It has not been waited out and dropped.
        idle.setblocking(False)
        with pytest.raises(BlockingIOError):
            idle.recv(1)
    assert capfd.readouterr().err == ""


def test_the_certificate_suits_an_iphone_and_is_kept_while_it_will_do(tmp_path):
    path = certificate_in(tmp_path, ["192.168.1.5"])
    first = path.read_bytes()
    made = x509.load_pem_x509_certificate(first)
    assert (made.public_key().key_size, made.signature_hash_algorithm.name) == (2048, "sha256")
    assert (made.not_valid_after_utc - made.not_valid_before_utc).days <= 825
    assert certificate_in(tmp_path, ["192.168.1.5"]).read_bytes() == first
    at_the_club = certificate_in(tmp_path, ["10.0.0.7"]).read_bytes()
    assert certificate_in(tmp_path, ["192.168.1.5"]).read_bytes() == at_the_club != first
    path.write_bytes(at_the_club[:-300])
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate_in(tmp_path, ["10.0.0.7"]))
