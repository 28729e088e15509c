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
        np.maximum(pictures, 0, out=pictures)
    return _convolve(pictures, last)


def _convolve(pictures: Tensor, layer: Layer) -> Tensor:
    size, _, inputs, outputs = layer.weights.shape
    count, height, width, _ = pictures.shape
    rows, columns = ((length - size) // layer.stride + 1 for length in (height, width))
    by_picture, by_row, by_column, by_input = pictures.strides
    windows = np.ndarray(
        (count, rows, columns, size, size * inputs),
        np.float32,
        pictures,
        strides=(by_picture, by_row * layer.stride, by_column * layer.stride, by_row, by_input),
    )
    answers: Tensor = windows.reshape(-1, size * size * inputs) @ layer.weights.reshape(-1, outputs)
    answers += layer.bias
    return answers.reshape(count, rows, columns, outputs)
