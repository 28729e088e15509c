import cv2
import numpy as np
import pytest

from tableumpire.vision.qr import anywhere, decode, search
from tests.vision.tabletop import qr_picture

TEXT = "https://example.org/night-raid"


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("silenced", ["by_zbar", "by_zxing"])
def test_corners_turn_with_the_code_whichever_decoder_reads_it(quarters, silenced, monkeypatch):
    if silenced == "by_zxing" and decode._zbar() is None:
        pytest.skip("ZBar is not installed (Debian: libzbar0)")
    monkeypatch.setattr(anywhere, silenced, lambda _grey: [])
    picture = qr_picture(TEXT)
    near, far = 24, len(picture) - 24
    [code] = search(np.ascontiguousarray(np.rot90(picture, -quarters)))
    assert code.text == TEXT
    expected = np.roll([(near, near), (far, near), (far, far), (near, far)], -quarters, axis=0)
    np.testing.assert_allclose(code.corners_px, expected, atol=2)


@pytest.mark.usefixtures("either_decoder")
def test_each_code_is_listed_once_and_so_is_each_copy():
    picture = np.hstack([qr_picture("TS-1"), qr_picture("TS-2"), qr_picture("TS-1")])
    assert sorted(code.text for code in search(picture)) == ["TS-1", "TS-1", "TS-2"]


def test_a_creased_code_that_defeats_both_decoders_is_read():
    flat = qr_picture(TEXT)
    y, x = np.mgrid[: len(flat), : len(flat)].astype(np.float32)
    bulge = 7 * np.exp(-((x - 110) ** 2 + (y - 110) ** 2) / 45**2)
    creased = cv2.remap(flat, x + bulge, y - bulge, cv2.INTER_LINEAR)
    assert not any(code.text for code in decode.by_zbar(creased) + decode.by_zxing(creased))
    assert [code.text for code in search(creased)] == [TEXT]


@pytest.mark.parametrize("shape", [(1, 1), (3, 400), (200, 200)])
def test_noise_of_any_shape_holds_no_code(shape):
    assert search(np.random.default_rng(0).integers(0, 256, shape, np.uint8)) == []
