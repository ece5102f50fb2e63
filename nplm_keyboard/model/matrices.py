"""Large matrices in one byte a number.

A product with one vector is as slow as reading the matrix from memory, so a quarter of the bytes
takes about a third of the time. Rounding moves a logit by about a tenth.
"""

from typing import Any

import numkong as _numkong
import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.weights import byte_rows
from nplm_keyboard.system.arrays import Floats

#: Below this many numbers, rounding the vector costs more time than it saves.
LARGE = 50_000
# NumKong is five times slower on a matrix whose rows do not fill its last tile.
_TILE = 16
# Its stubs give every result as one of several types, whatever the arguments.
numkong: Any = _numkong


class ByteVector:
    """NumKong's calls cost a third of NumPy's, and at these sizes the calls are all the cost."""

    def __init__(self, vector: Floats) -> None:
        least, _, most, _ = numkong.minmax(vector) or (0, 0, 0, 0)
        self.step = max(-least, most) / 127 + 1e-20
        self.row = numkong.scale(vector, alpha=1 / self.step).astype("int8").reshape(1, len(vector))

    def times(self, rows: NDArray[np.int8], scales: Floats, plus: Floats) -> Floats:
        """Its product with each of these scaled rows, and that row's entry in `plus`."""
        if not len(rows):
            return plus
        sums = numkong.cdist(self.row, rows, metric="dot", out_dtype="float32").flatten()
        return np.frombuffer(numkong.fma(sums, scales, plus, alpha=self.step), np.float32)


class ByteMatrix:
    def __init__(self, rows: NDArray[np.int8], scales: Floats) -> None:
        self._rows, spare = len(rows), -len(rows) % _TILE
        filled = np.concatenate([rows, np.zeros((spare, rows.shape[1]), np.int8)])
        self._packed = numkong.dots_pack(np.ascontiguousarray(filled), dtype="int8")
        self._scales = np.concatenate([scales.ravel(), np.zeros(spare, np.float32)])

    def dot(self, vector: Floats) -> Floats:
        """As an array's `dot`: of one vector, or of each column of a matrix."""
        if vector.ndim > 1:
            return self._dot_each(vector.T).T
        rounded, scales = ByteVector(vector), self._scales
        # With AVX-512, NumKong's own cast takes longer than the product.
        sums = np.frombuffer(numkong.dots_packed(rounded.row, self._packed), np.int32).astype("f")
        product = numkong.fma(sums, scales, scales, alpha=rounded.step, beta=0.0)
        return np.frombuffer(product, np.float32, self._rows)

    def _dot_each(self, vectors: Floats) -> Floats:
        rounded, steps = byte_rows(np.ascontiguousarray(vectors))
        products: Floats = np.asarray(numkong.dots_packed(rounded, self._packed)).astype(np.float32)
        products *= self._scales
        products *= steps
        return products[:, : self._rows]


def for_products(matrix: Floats) -> Any:
    """Something whose `dot` multiplies a vector by this matrix."""
    return ByteMatrix(*byte_rows(matrix)) if matrix.size >= LARGE else matrix
