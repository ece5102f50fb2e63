"""Bigram and trigram counts that grow cheaply and answer in logarithmic time."""

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.vocabulary import LINE_ID
from nplm_keyboard.system.arrays import Ids

#: Stands between sentences. No n-gram reaches across it.
BOUNDARY = LINE_ID
_BITS = 21  # three ids fit one 64-bit code
_Table = tuple[NDArray[np.int64], NDArray[np.int32]]  # sorted codes, and their counts
_MERGE_SIZE = 20_000


def _merged(one: _Table, other: _Table) -> _Table:
    codes, counts = one
    places = codes.searchsorted(other[0])
    seen = places < len(codes)
    seen[seen] = codes[places[seen]] == other[0][seen]
    counts = counts.copy()
    counts[places[seen]] += other[1][seen]
    fresh = places[~seen]
    return np.insert(codes, fresh, other[0][~seen]), np.insert(counts, fresh, other[1][~seen])


class FollowerCounts:
    """New text goes to a small table, which joins the large one only now and then."""

    def __init__(self) -> None:
        self._empty: _Table = (np.empty(0, np.int64), np.empty(0, np.int32))
        self._large = [self._empty, self._empty]  # after one token, after two
        self._small = [self._empty, self._empty]

    def add(self, ids: NDArray[np.int32], times: int) -> None:
        codes = ids.astype(np.int64)
        for order in range(2):
            codes = codes[:-1] << _BITS | ids[order + 1 :]
            across = (
                (ids[1:-1] == BOUNDARY) if order else (ids[1:] == BOUNDARY) & (ids[:-1] == BOUNDARY)
            )
            distinct, counts = np.unique(codes[~across], return_counts=True)
            small = _merged((distinct, counts.astype(np.int32) * times), self._small[order])
            if len(small[0]) > _MERGE_SIZE:
                large = self._large[order]
                self._large[order] = _merged(large, small) if len(large[0]) else small
                small = self._empty
            self._small[order] = small

    def after(self, tokens: list[int]) -> tuple[Ids, NDArray[np.int32]]:
        """Each token seen after these one or two, and how often."""
        first = 0
        for token in tokens:
            first = (first | token) << _BITS
        parts = []
        for codes, counts in (self._large[len(tokens) - 1], self._small[len(tokens) - 1]):
            start, stop = codes.searchsorted([first, first + (1 << _BITS)])
            if start < stop:
                parts.append((codes[start:stop], counts[start:stop]))
        codes, counts = _merged(*parts) if len(parts) == 2 else (*parts, self._empty)[0]
        present = counts > 0
        return (codes[present] - first).astype(np.intp, copy=False), counts[present]
