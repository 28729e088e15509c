"""Runs the small convolutional networks that `tools/dice_training` makes."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Tensor = NDArray[np.float32]


class Layer(NamedTuple):
    weights: Tensor  # (size, size, inputs, outputs)
    bias: Tensor
    stride: int


@cache
def _layers(name: str) -> list[Layer]:
    with files(__package__).joinpath(f"{name}.npz").open("rb") as file, np.load(file) as saved:
        # Weights are kept as bytes, with a scale for each output.
        return [
            Layer(saved[f"weights{n}"] * saved[f"scale{n}"], saved[f"bias{n}"], int(stride))
            for n, stride in enumerate(saved["strides"])
        ]


def run(name: str, pictures: Tensor) -> Tensor:
    """From (n, height, width, inputs) to (n, rows, columns, outputs), without padding."""
    *hidden, last = _layers(name)
    pictures = np.ascontiguousarray(pictures, np.float32)
    for layer in hidden:
        pictures = _convolve(pictures, layer)
        # numpy is quickest along whole rows, even against zero.
        np.maximum(pictures, np.zeros(pictures.shape[2:], np.float32), out=pictures)
    return _convolve(pictures, last)


def _convolve(pictures: Tensor, layer: Layer) -> Tensor:
    size, _, inputs, outputs = layer.weights.shape
    count, height, width, _ = pictures.shape
    rows, columns = ((length - size) // layer.stride + 1 for length in (height, width))
    by_picture, by_row, by_column = (4 * inputs * each for each in (height * width, width, 1))
    # A row of a window is copied as one item, which takes half as long as number by number.
    windows = np.ndarray(
        (count, rows, columns, size),
        f"V{size * by_column}",
        pictures,
        strides=(by_picture, by_row * layer.stride, by_column * layer.stride, by_row),
    )
    unfolded = np.ascontiguousarray(windows).view(np.float32).reshape(-1, size * size * inputs)
    answers: Tensor = unfolded @ layer.weights.reshape(-1, outputs)
    answers = answers.reshape(count, rows, columns, outputs)
    answers += np.repeat(layer.bias[None], columns, 0)
    return answers
