"""Reading safetensors with no copy. The library's own reader would double a model's memory."""

import mmap
import sys
from math import prod
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Contents = bytes | mmap.mmap
_BLOCK = 1 << 18
_LENGTH_BYTES = 8
_NOTES = "__metadata__"
_TYPES = {
    f"{kind}{bits}": f"<{kind.lower()}{bits // 8}" for kind in "FIU" for bits in (8, 16, 32, 64)
}
del _TYPES["F8"]


class _Entry(Struct):
    dtype: str
    shape: tuple[int, ...]
    data_offsets: tuple[int, int]


def read_file(path: Path) -> tuple[Contents, int]:
    """Its contents and their CRC-32."""
    data = path.read_bytes()
    return data, crc32(data)


def map_file(path: Path) -> tuple[Contents, int]:
    """As `read_file`, but only the pages that are used take memory, and processes share them."""
    with path.open("rb") as file:
        checksum = 0
        while block := file.read(_BLOCK):
            checksum = crc32(block, checksum)
        if not file.tell():
            return b"", checksum  # an empty file cannot be mapped
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), checksum


def pack_tensors(tensors: dict[str, NDArray[Any]], notes: dict[str, str] | None = None) -> bytes:
    import safetensors.numpy  # it takes a megabyte, and typing never writes

    return safetensors.numpy.save(tensors, notes)


def drop_pages(tensor: NDArray[Any]) -> None:
    """Stop holding what was read of the mapped file that it lies in, until that is read again."""
    owner: object = tensor
    while isinstance(owner, np.ndarray | memoryview):
        owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
    if sys.platform != "win32" and isinstance(owner, mmap.mmap):
        owner.madvise(mmap.MADV_DONTNEED)


def _table(data: Contents) -> tuple[dict[str, msgspec.Raw], int]:
    """And where the tensors start."""
    start = _LENGTH_BYTES + int.from_bytes(data[:_LENGTH_BYTES], "little")
    return msgspec.json.decode(data[_LENGTH_BYTES:start], type=dict[str, msgspec.Raw]), start


def read_notes(data: Contents) -> dict[str, str]:
    return msgspec.json.decode(_table(data)[0][_NOTES], type=dict[str, str])


def view_tensors(data: Contents) -> dict[str, NDArray[Any]]:
    """Raises ValueError if `data` is not such a file."""
    try:
        table, start = _table(data)
        entries = {n: msgspec.json.decode(table[n], type=_Entry) for n in table if n != _NOTES}
        return {
            name: np.frombuffer(
                data, _TYPES[entry.dtype], prod(entry.shape), start + entry.data_offsets[0]
            ).reshape(entry.shape)
            for name, entry in entries.items()
        }
    except (msgspec.DecodeError, KeyError, OverflowError) as error:
        raise ValueError("its table of tensors cannot be read") from error
