"""Reading safetensors with no copy. The library's own reader would double a model's memory."""

from math import prod
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

_LENGTH_BYTES = 8
_TYPES = {
    f"{kind}{bits}": f"<{kind.lower()}{bits // 8}" for kind in "FIU" for bits in (8, 16, 32, 64)
}
del _TYPES["F8"]


class _Entry(Struct):
    dtype: str
    shape: tuple[int, ...]
    data_offsets: tuple[int, int]


def view_tensors(data: bytes) -> dict[str, NDArray[Any]]:
    """Raises ValueError if `data` is not such a file."""
    start = _LENGTH_BYTES + int.from_bytes(data[:_LENGTH_BYTES], "little")
    try:
        entries = msgspec.json.decode(data[_LENGTH_BYTES:start], type=dict[str, _Entry])
        return {
            name: np.frombuffer(
                data, _TYPES[entry.dtype], prod(entry.shape), start + entry.data_offsets[0]
            ).reshape(entry.shape)
            for name, entry in entries.items()
        }
    except (msgspec.DecodeError, KeyError, OverflowError) as error:
        raise ValueError("its table of tensors cannot be read") from error
