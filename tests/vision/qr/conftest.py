import sys

import pytest

from tableumpire.vision.qr import decode


@pytest.fixture(params=["with zbar", "without zbar"])
def either_decoder(request, monkeypatch):
    if request.param == "without zbar":
        monkeypatch.setitem(sys.modules, "pyzbar", None)
    decode._zbar.cache_clear()
    yield
    decode._zbar.cache_clear()
