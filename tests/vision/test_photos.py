import io
import struct
import sys
import zlib

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.camera import pixel_from_ray, ray_from_pixel
from tableumpire.calibration.lens import Lens
from tableumpire.vision.photos import decode_photo, load_photo

PIXELS = np.random.default_rng(0).integers(0, 256, (60, 80, 3), np.uint8)
MATRIX = np.array([[90.0, 0, 42], [0, 91, 27], [0, 0, 1]])
LENS = Lens(
    MATRIX, np.array([-0.1, 0.02, 0.01, -0.02, 0, 0, 0, 0, 0.01, 0.02, -0.03, 0.04]), (80, 60), "mine.yml"
)


def saved(pixels=PIXELS, kind="PNG", orientation=1):
    exif, file = PIL.Image.Exif(), io.BytesIO()
    exif[0x0112] = orientation
    PIL.Image.fromarray(pixels).save(file, kind, exif=exif.tobytes())
    return file.getvalue()


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_set_upright_as_any_viewer_would(orientation, kind):
    upright = PIL.ImageOps.exif_transpose(PIL.Image.open(io.BytesIO(saved(orientation=orientation))))
    image = decode_photo(saved(kind=kind, orientation=orientation), "a").image
    np.testing.assert_array_equal(image, np.asarray(upright)[..., ::-1])


@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_lens_turns_with_the_photo(orientation):
    marked = np.zeros_like(PIXELS)
    marked[7, 70] = 255
    image, lens = decode_photo(saved(marked, orientation=orientation), "a.png", LENS)
    ray = ray_from_pixel(lens, np.argwhere(image[..., 0])[:, ::-1])
    assert (lens.size, lens.name) == (image.shape[1::-1], "mine.yml")
    assert np.sort(abs(ray)) == pytest.approx(np.sort(abs(ray_from_pixel(LENS, [(70, 7)]))), abs=1e-5)


def test_a_lens_calibrated_on_upright_photos_is_not_turned_again():
    upright = decode_photo(saved(orientation=6), "a.png", LENS).lens
    again = decode_photo(saved(orientation=6), "a.png", upright).lens
    np.testing.assert_allclose(again.matrix, upright.matrix)


def test_the_lens_is_scaled_to_the_photo():
    lens = decode_photo(saved(cv2.resize(PIXELS, (160, 120))), "a.png", LENS).lens
    ray = np.array([[0.2, -0.1]])
    assert pixel_from_ray(lens, ray) == pytest.approx(2 * pixel_from_ray(LENS, ray) + 0.5)


def test_for_calibration_the_photo_can_be_left_as_the_sensor_saw_it():
    assert decode_photo(saved(kind="JPEG", orientation=6), "a.jpg", upright=False).image.shape == (60, 80, 3)


@pytest.mark.parametrize(
    ("pixels", "expected"),
    [
        (np.full((4, 4), 90, np.uint8), 90),
        (np.full((4, 4), 90 * 257, np.uint16), 90),
        (np.zeros((4, 4, 4), np.uint8), 255),
    ],
    ids=["grey", "16-bit", "transparent"],
)
def test_other_kinds_of_pixel_become_plain_colour(pixels, expected):
    image = decode_photo(saved(pixels), "a.png").image
    assert (image.shape, image.dtype, set(image.ravel())) == ((4, 4, 3), np.uint8, {expected})


def test_a_name_that_is_not_ascii_is_no_trouble(tmp_path):
    (path := tmp_path / "Späher 写真.png").write_bytes(saved())
    assert load_photo(path).image.shape == (60, 80, 3)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"format = 1\n", "is not a photo"),
        (b"%PDF-1.7\n", "is not a photo"),
        (saved(kind="JPEG")[:1500], "cut short"),
        (saved()[:1500], "cut short"),
    ],
    ids=["empty", "text", "pdf", "half a jpeg", "half a png"],
)
def test_a_bad_file_is_named_with_the_cause(data, cause):
    with pytest.raises(BadInput, match=f"^table.jpg: .*{cause}"):
        decode_photo(data, "table.jpg")


@pytest.mark.parametrize("side", [10_001, 60_000])
def test_a_huge_picture_is_refused_from_its_header_alone(side):
    data = saved()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(BadInput, match="limit of 100 megapixels"):
        decode_photo(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:], "a.png")


def test_without_the_extra_a_heic_photo_says_how_to_read_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(BadInput, match=r"is a HEIC photo.*pillow-heif"):
        decode_photo(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "a.heic")


@pytest.mark.parametrize("orientation", [1, 3, 6, 8])
def test_with_the_extra_a_heic_photo_is_read_like_a_jpeg(orientation):
    pytest.importorskip("pillow_heif", reason="needs the heic extra").register_heif_opener()
    smooth = cv2.resize(PIXELS[:3, :4], (80, 60))
    heic, jpeg = (decode_photo(saved(smooth, kind, orientation), "a", LENS) for kind in ("HEIF", "JPEG"))
    assert cv2.absdiff(heic.image, jpeg.image).mean() < 8
    np.testing.assert_allclose(heic.lens.matrix, jpeg.lens.matrix)
