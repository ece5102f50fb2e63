"""What counting alone says about words and their capitals."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.architectures import Design
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.model.weights import Weights, quantise
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.text.casing import Shape
from nplm_keyboard.training.corpus import Stream


def frequency_bias(counts: NDArray[np.float64]) -> Floats:
    bias: Floats = np.log((counts + 0.01) / counts.mean()).astype(np.float32)[:, None]
    return bias


def shape_bias(groups: NDArray[Any], shapes: NDArray[np.int8], size: int) -> Floats:
    """(size, shapes): the centred log of how often each group comes with each shape."""
    counts = np.bincount(groups * len(Shape) + shapes, minlength=size * len(Shape))
    counts = counts.reshape(size, -1)
    # An unseen group leans the way that the whole text does.
    biases = np.log(counts + (counts.sum(0) + 0.1) / (counts.sum() + 0.3))
    return np.asarray(biases - biases.mean(1, keepdims=True), np.float32)


def counted_network(design: Design, stream: Stream, size: int) -> Weights:
    """An n-gram's stand-in for a network: each word's capitals, and how each symbol sways them."""
    is_word = stream.ids >= FIRST_WORD_ID
    before = np.minimum(np.roll(stream.ids, 1), FIRST_WORD_ID)
    free = is_word & (before == FIRST_WORD_ID)
    after = shape_bias(before[is_word], stream.shapes[is_word], design.state_width)
    weights = {n: np.zeros(shape, np.float32) for n, shape in design.tensor_shapes(size).items()}
    weights["word_bias"] = frequency_bias(stream.counts(size))
    weights["word_shape_bias"] = shape_bias(stream.ids[free], stream.shapes[free], size)
    weights["to_shape.weight"] = np.ascontiguousarray((after - after[FIRST_WORD_ID]).T)
    return quantise(weights)
