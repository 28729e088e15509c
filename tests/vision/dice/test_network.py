from importlib.resources import files

import numpy as np

from tableumpire.vision.dice import network, spotter


def test_a_network_answers_as_plain_loops_over_its_saved_layers_do():
    pictures = expected = np.random.default_rng(0).random((2, 24, 21, 3), np.float32)
    with np.load(files("tableumpire.vision.dice") / "spotter.npz") as saved:
        for n, stride in enumerate(saved["strides"]):
            weights, inputs = saved[f"weights{n}"] * saved[f"scale{n}"], np.maximum(expected, 0)
            size = len(weights)
            rows, columns = (range(0, length - size + 1, stride) for length in inputs.shape[1:3])
            sums = [
                [[np.tensordot(each[y : y + size, x : x + size], weights, 3) for x in columns] for y in rows]
                for each in inputs
            ]
            expected = np.array(sums) + saved[f"bias{n}"]
    np.testing.assert_allclose(network.run("spotter", pictures), expected, atol=1e-3)


def test_the_spotter_answers_the_same_however_the_picture_is_cut_into_bands(monkeypatch):
    picture = np.random.default_rng(0).integers(0, 256, (151, 90, 3), np.uint8)
    whole = spotter._answers(picture)
    monkeypatch.setattr(spotter, "_BAND_CELLS", 1)
    np.testing.assert_allclose(spotter._answers(picture), whole, atol=1e-3)
