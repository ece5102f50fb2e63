"""Large matrices in one byte a number.

A product with one vector is as slow as reading the matrix from memory, so a quarter of the bytes
takes about a third of the time. Rounding moves a logit by a few hundredths.
"""

from typing import Any

import numkong
import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.weights import byte_rows
from nplm_keyboard.system.arrays import Floats

#: Below this many numbers, rounding the vector costs more time than it saves.
LARGE = 50_000


class ByteMatrix:
    def __init__(self, rows: NDArray[np.int8], scales: Floats) -> None:
        self._packed = numkong.dots_pack(np.ascontiguousarray(rows), dtype="int8")
        self._scales = scales.ravel()

    def dot(self, vector: Floats) -> Floats:
        """As an array's `dot`: of one vector, or of each column of a matrix."""
        if vector.ndim > 1:
            return self._dot_each(vector.T).T
        sizes = np.abs(vector)
        step = sizes.item(sizes.argmax()) / 127 + 1e-20
        rounded = np.rint(vector * (1 / step)).astype(np.int8)
        sums = np.frombuffer(numkong.dots_packed(rounded[None], self._packed), np.int32)
        product: Floats = sums.astype(np.float32)
        product *= self._scales
        product *= step
        return product

    def _dot_each(self, vectors: Floats) -> Floats:
        rounded, steps = byte_rows(np.ascontiguousarray(vectors))
        products: Floats = np.asarray(numkong.dots_packed(rounded, self._packed)).astype(np.float32)
        products *= self._scales
        products *= steps
        return products


def for_products(matrix: Floats) -> Any:
    """Something whose `dot` multiplies a vector by this matrix."""
    return ByteMatrix(*byte_rows(matrix)) if matrix.size >= LARGE else matrix
