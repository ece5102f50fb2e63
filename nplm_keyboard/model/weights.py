"""A network's weights, rounded as they are stored."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.architectures import Design
from nplm_keyboard.model.tensor_file import Contents, pack_tensors, view_tensors
from nplm_keyboard.system.arrays import Floats

Weights = dict[str, NDArray[Any]]  # as `quantise` leaves them
_KEPT_AS_THEY_ARE = ("words", "word_scales")


def byte_rows(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """The matrix in one byte a number, and a scale for each row."""
    scales = np.abs(matrix).max(1, keepdims=True) / 127 + 1e-12
    return np.rint(matrix / scales).astype(np.int8), scales


def quantise(network: dict[str, Floats]) -> Weights:
    """Word vectors are kept in bytes, on disk and in memory."""
    words, scales = byte_rows(network["words"])
    return {**network, "words": words, "word_scales": scales}


def dequantise(weights: Weights) -> dict[str, Floats]:
    network = {name: weight.astype(np.float32) for name, weight in weights.items()}
    network["words"] = network["words"] * network.pop("word_scales")
    return network


def pack_network(weights: Weights) -> bytes:
    halved = {n: w.astype(np.float16) for n, w in weights.items() if n not in _KEPT_AS_THEY_ARE}
    return pack_tensors(weights | halved)


def unpack_network(data: Contents, design: Design, vocabulary_size: int) -> Weights:
    """Read-only views of `data`. Raises ValueError if it is not such a network."""
    tensors = view_tensors(data)
    expected = design.tensor_shapes(vocabulary_size) | {"word_scales": (vocabulary_size, 1)}
    for name, shape in expected.items():
        if (found := tensors[name].shape if name in tensors else "missing") != shape:
            raise ValueError(f"the tensor {name} is {found} but should be {shape}")
    return {name: tensors[name] for name in expected}
