"""Many words in one run of UTF-8, which takes a tenth of the memory of as many strings."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from nplm_keyboard.model.word_table import KEYS_AT_ONCE
from nplm_keyboard.system.arrays import Ids

_STRIDE = 32  # of sorted words, one in this many is also kept apart, to be searched first
_TAIL = 8


class Packed(Sequence[str]):
    def __init__(self, words: Iterable[str] | bytes) -> None:
        # Each lies between two line breaks, so that `find` can match whole words.
        self._data = words if isinstance(words, bytes) else "\n".join(["", *words, ""]).encode()
        self._bytes = np.frombuffer(self._data, np.uint8)
        # Single items are several times quicker to read from a memoryview than from an array.
        self._breaks = (self._bytes == ord("\n")).nonzero()[0].astype(np.int32).data

    def lowered(self, first: int = 0) -> "SortedPacked":
        """The same words in lower case, in which they must be in order from `first` on."""
        # Little by little, since text that is all ASCII is lowered many times more quickly.
        bounds = pairwise([*self._breaks[::_STRIDE], len(self._data)])
        parts = [self._data[start:end].decode().lower().encode() for start, end in bounds]
        keys = SortedPacked(b"".join(parts), first)
        if np.array_equal(keys._breaks, self._breaks):
            self._breaks = keys._breaks
        return keys

    def __len__(self) -> int:
        return len(self._breaks) - 1

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block[:-1].split("\n") for block in self.blocks())

    def __getitem__(self, index: int) -> str:  # type: ignore[override]
        """`index` is not negative."""
        return self._data[self._breaks[index] + 1 : self._breaks[index + 1]].decode()

    def take(self, indexes: Ids) -> list[str]:
        """Quicker than one by one, from a few dozen."""
        breaks = np.asarray(self._breaks)
        starts = breaks.take(indexes)
        sizes = breaks.take(indexes + 1) - starts
        places = (starts + sizes - sizes.cumsum()).repeat(sizes)
        places += np.arange(len(places))
        lines: bytes = self._bytes.take(places).tobytes()
        return lines.decode().split("\n")[1:]

    def lengths(self) -> NDArray[np.int16]:
        """In characters."""
        breaks = np.asarray(self._breaks)
        later_bytes = (self._bytes >> 6 == 0b10).nonzero()[0]  # of a character, in UTF-8
        sizes: Ids = np.diff(breaks - later_bytes.searchsorted(breaks))
        return (sizes - 1).astype(np.int16)

    def tails(self) -> NDArray[np.uint64]:
        """Each word's last eight bytes as a number, so that words which end alike sort together."""
        padded = np.frombuffer(bytes(_TAIL) + self._data, np.uint8)
        windows = sliding_window_view(padded, _TAIL)[np.asarray(self._breaks)[1:]]
        tails: NDArray[np.uint64] = windows.view("<u8").ravel()
        return tails

    def within(self, span: range) -> list[str]:
        lines = self._data[self._breaks[span.start] : self._breaks[span.stop]]
        return lines.decode().split("\n")[1:]

    def blocks(self, first: int = 0) -> Iterator[str]:
        """Whole lines, a few thousand at a time."""
        bounds = [*self._breaks[first:-1:KEYS_AT_ONCE], self._breaks[-1]]
        return (self._data[start + 1 : end + 1].decode() for start, end in pairwise(bounds))

    def beyond_ascii(self, or_with: str = "") -> Ids:
        """The words that hold any other character, or this one."""
        is_odd: NDArray[np.bool_] = self._bytes > 127
        if or_with:
            is_odd |= self._bytes == ord(or_with)
        lines = np.asarray(self._breaks).searchsorted(is_odd.nonzero()[0].astype(np.int32))
        distinct: Ids = lines[np.diff(lines, prepend=0) > 0] - 1
        return distinct


class SortedPacked(Packed):
    def __init__(self, words: Iterable[str] | bytes, first: int = 0) -> None:
        """Only the words from `first` on need be in order, and only they are searched."""
        super().__init__(words)
        data, breaks = self._data, self._breaks
        later = breaks[first + _STRIDE : -1 : _STRIDE]
        ends = breaks[first + _STRIDE + 1 :: _STRIDE]
        #: The word that opens each stretch but the first.
        self._heads = [data[start + 1 : end] for start, end in zip(later, ends, strict=True)]
        self._edges = np.array([breaks[first], *later, breaks[-1]], np.int32).data
        self._first = first

    def _place(self, word: str) -> tuple[int, int]:
        """Its stretch, and the place of its line break or -1."""
        if "\n" in word:
            return 0, -1
        wanted, edges = word.encode("utf-8", "surrogatepass"), self._edges
        stretch = bisect_right(self._heads, wanted)
        return stretch, self._data.find(b"\n%b\n" % wanted, edges[stretch], edges[stretch + 1] + 1)

    def __contains__(self, word: str) -> bool:  # type: ignore[override]
        return self._place(word)[1] >= 0

    def find(self, word: str) -> int | None:
        stretch, place = self._place(word)
        return None if place < 0 else self._index_at(stretch, place)

    def starting_with(self, prefix: str) -> range:
        low, data, edges = prefix.encode("utf-8", "surrogatepass"), self._data, self._edges
        first, last = bisect_left(self._heads, low), bisect_left(self._heads, low + b"\xff")
        wanted = b"\n" + low
        end = data.rfind(wanted, edges[last], edges[last + 1])
        if end < 0 or "\n" in prefix:
            return range(self._first, self._first)
        start = data.find(wanted, edges[first])
        return range(self._index_at(first, start), self._index_at(last, end) + 1)

    def _index_at(self, stretch: int, place: int) -> int:
        passed = self._data.count(b"\n", self._edges[stretch], place)
        return self._first + stretch * _STRIDE + passed
