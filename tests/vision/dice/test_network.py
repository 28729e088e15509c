import numpy as np

from tableumpire.vision.dice import network, spotter


def test_convolving_agrees_with_plain_loops():
    rng = np.random.default_rng(0)
    pictures, weights = rng.random((2, 9, 7, 3), np.float32), rng.random((3, 3, 3, 4), np.float32)
    bias = rng.random(4, np.float32)
    answers = network._convolve(pictures, network.Layer(weights, bias, 2))
    assert answers.shape == (2, 4, 3, 4)
    for n, row, column, output in np.ndindex(answers.shape):
        window = pictures[n, 2 * row : 2 * row + 3, 2 * column : 2 * column + 3]
        assert np.isclose(
            answers[n, row, column, output], (window * weights[..., output]).sum() + bias[output]
        )


def test_the_spotter_answers_the_same_however_the_picture_is_cut_into_bands(monkeypatch):
    picture = np.random.default_rng(0).integers(0, 256, (151, 90, 3), np.uint8)
    whole = spotter._answers(picture)
    monkeypatch.setattr(spotter, "_BAND_CELLS", 1)
    np.testing.assert_allclose(spotter._answers(picture), whole, atol=1e-3)
