"""Words and their spellings in flat arrays, which can be searched straight from a mapped file."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.system.arrays import Ids, top
from nplm_keyboard.text.casing import bare

Arrays = dict[str, NDArray[Any]]
KEYS_AT_ONCE = 4096  # memory that is freed is seldom given back, so little is taken
_LETTER_BITS = 32


def _in_bytes(words: Sequence[str]) -> NDArray[np.uint8]:
    return np.array([word.encode(errors="replace") for word in words], np.bytes_).view(np.uint8)


def letter_sets(keys: Iterable[str]) -> NDArray[np.uint32]:
    """A bit for each letter that a word holds. Letters 32 code points apart share one."""
    sets, remaining = [], iter(keys)
    while part := [*islice(remaining, KEYS_AT_ONCE)]:
        sets.append(line_letter_sets("\n".join([*part, ""])))
    return np.concatenate(sets)


def line_letter_sets(lines: str) -> NDArray[np.uint32]:
    """Each line is a word, and ends in a line break."""
    codes = np.frombuffer(lines.encode("utf-32-le", "replace"), np.uint32)
    is_letter = codes != ord("\n")
    starts = np.append(0, (~is_letter[:-1]).nonzero()[0] + 1)
    return np.bitwise_or.reduceat(is_letter.astype(np.uint32) << (codes & _LETTER_BITS - 1), starts)


def letter_likeness(sets: NDArray[np.uint32], typed: str) -> NDArray[np.float32]:
    """Comparing sets of letters is many times quicker than comparing their order."""
    wanted = np.uint32(sum({1 << ord(letter) % _LETTER_BITS for letter in typed}))
    shared, extra = np.bitwise_count(sets & wanted), np.bitwise_count(sets & ~wanted)
    likeness: NDArray[np.float32] = np.float32(7) * shared - np.float32(2) * extra
    return likeness


def table_arrays(keys: Sequence[str], spellings: Sequence[str]) -> Arrays:
    """`keys` are sorted, and there is at least one."""
    plain = [bare(key) or key for key in keys]
    initials = np.array([ord(word[0]) for word in plain], np.int32)
    order = initials.argsort(kind="stable").astype(np.int32)
    return {
        "keys": _in_bytes(keys),
        "spellings": _in_bytes(spellings),
        "by_initial": order,
        "initials": initials[order],
        "letters": letter_sets(plain)[order],
    }


class WordTable:
    """A word's row is its place in key order, so a prefix is a range of rows."""

    def __init__(self, arrays: Arrays) -> None:
        self._by_initial, self._initials = arrays["by_initial"], arrays["initials"]
        self._letters, size = arrays["letters"], len(self._initials)
        self._keys = arrays["keys"].view(f"S{len(arrays['keys']) // size}")
        self._spellings = arrays["spellings"].view(f"S{len(arrays['spellings']) // size}")

    def __len__(self) -> int:
        return len(self._keys)

    def keys(self, rows: Ids) -> list[str]:
        return [key.decode(errors="replace") for key in self._keys.take(rows, mode="clip").tolist()]

    def spelling(self, row: int) -> str:
        spelling: bytes = self._spellings[row]
        return spelling.decode(errors="replace")

    def starting_with(self, prefix: str) -> range:
        start, width = prefix.encode(errors="replace"), self._keys.itemsize
        if len(start) > width:
            return range(0)
        bounds = np.array([start, start.ljust(width, b"\xff")], self._keys.dtype)
        first, last = self._keys.searchsorted(bounds).tolist()
        return range(first, last + (self._keys[last : last + 1].tolist() == [start]))

    def resembling(self, plain: str, count: int) -> Ids:
        """Rows of the words that begin as `plain` does, accents aside, and share its letters."""
        bounds = np.array([ord(plain[0]), ord(plain[0]) + 1], np.int32)
        alike = slice(*self._initials.searchsorted(bounds).tolist())
        best = top(letter_likeness(self._letters[alike], plain), count)
        return self._by_initial[alike].take(best).astype(np.intp)
