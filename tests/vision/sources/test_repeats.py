import numpy as np

from tableumpire.vision.sources.repeats import Repeats

RANDOM = np.random.default_rng(0)


def noise():
    return RANDOM.integers(100, 104, (96, 128, 3), np.uint8)


def first_frozen(pictures):
    """In seconds, at ten frames a second."""
    repeats = Repeats(3)
    return next((n / 10 for n, picture in enumerate(pictures) if repeats.is_frozen(picture, n / 10)), None)


def test_a_noisy_camera_that_repeats_itself_has_frozen():
    pictures = [noise() for _ in range(20)]
    assert 3 < first_frozen(pictures + [pictures[-1]] * 100) < 4


def test_so_has_one_that_never_changes():
    assert 6 <= first_frozen([noise()] * 100) < 7


def test_a_still_table_under_a_camera_that_denoises_hard_has_not():
    pictures = [noise()]
    for wait in 10, 400, 300, 600:
        pictures += [pictures[-1]] * wait + [pictures[-1].copy()]
        pictures[-1][3, 5] += 1
    assert first_frozen(pictures) is None
    assert first_frozen(pictures + [pictures[-1]] * 1000)
