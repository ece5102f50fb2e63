"""NumPy's types and small helpers."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ids = NDArray[np.intp]


def softmax(logits: Floats) -> Floats:
    shares: Floats = np.exp(logits - np.maximum.reduce(logits, -1)[..., None])
    shares /= np.add.reduce(shares, -1)[..., None]
    return shares


def top(values: NDArray[np.floating] | NDArray[np.integer], count: int) -> Ids:
    """The places of the `count` largest values, in no order."""
    if len(values) <= count:
        return np.arange(len(values))
    return values.argpartition(-count)[-count:]
