"""Queries on a pruned, interpolated n-gram, stored as a trie of flat arrays."""

from bisect import bisect_left
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.system.arrays import Floats, Ids

#: A probability is stored in one byte, as its negative log in steps of this many nats.
LOG_STEP = 1 / 12
_PROBABILITY = np.exp(-LOG_STEP * np.arange(256)).astype(np.float32)
# Of more successors than this, only those above the floor are named.
_FEW_SUCCESSORS, _SUCCESSOR_FLOOR = 200, 3e-4
_STRIDE = 8


class _Level:
    """The n-grams of one length, grouped by the shorter n-gram that each continues."""

    def __init__(self, arrays: dict[str, NDArray[Any]], n: int) -> None:
        # Single items are several times quicker to read from a memoryview than from an array.
        self.words, self.shares = arrays[f"{n}.words"].data, arrays[f"{n}.shares"].data
        self._arrays = arrays[f"{n}.words"], arrays[f"{n}.shares"]
        self.backoffs = arrays[f"{n}.backoffs"].data
        children = arrays[f"{n}.children"]
        self._children = children.data
        # An offset for every parent would take half as much memory again as the whole n-gram.
        whole = children[: len(children) // _STRIDE * _STRIDE].reshape(-1, _STRIDE)
        sizes = sum(whole.T[1:], whole.T[0].astype(np.int32))  # quicker than along each row
        self._offsets = np.append(np.int32(0), sizes).cumsum(dtype=np.int32).data

    def children_of(self, parent: int) -> slice:
        group = parent // _STRIDE
        start = self._offsets[group] + sum(self._children[group * _STRIDE : parent])
        return slice(start, start + self._children[parent])

    def entries(self, span: slice) -> tuple[Ids, Floats]:
        words, shares = self._arrays
        return words[span].astype(np.intp), _PROBABILITY.take(shares[span])

    def _children_of_each(self, parents: Ids) -> tuple[Ids, Ids]:
        """Where each one's start, and how many they are."""
        children, (groups, within) = np.asarray(self._children), np.divmod(parents, _STRIDE)
        starts = np.asarray(self._offsets)[groups].astype(np.intp)
        for back in range(1, _STRIDE):
            starts += children.take(parents - back, mode="clip") * (within >= back)
        return starts, children[parents].astype(np.intp)

    def find_each(self, parents: Ids, words: Ids) -> tuple[Ids, NDArray[np.bool_]]:
        """Each word's place among its parent's children, or -1; and whether there are any."""
        listed = np.asarray(self.words)
        low, sizes = self._children_of_each(parents)
        stop = low + sizes
        if not len(listed):
            return low - 1, sizes > 0
        for bit in reversed(range(int(sizes.max(initial=0)).bit_length())):
            probe = low + (1 << bit)
            is_below = (probe <= stop) & (listed.take(probe - 1, mode="clip") < words)
            low = np.where(is_below, probe, low)
        is_found = (low < stop) & (listed.take(low, mode="clip") == words)
        return np.where(is_found, low, -1), sizes > 0


class NgramForecast(NamedTuple):
    probabilities: Floats  # of every token
    depth: int  # tokens of context that were found
    successors: Ids  # the likeliest words seen after the last token


class Ngram:
    def __init__(self, arrays: dict[str, NDArray[Any]]) -> None:
        self.frequency: Floats = arrays["1.frequencies"]  # each token's share of the corpus
        self._unigram: Floats = arrays["1.probabilities"]
        self._levels: list[_Level] = []
        while f"{(n := len(self._levels) + 2)}.words" in arrays:
            self._levels.append(_Level(arrays, n))
        self.order = len(self._levels) + 1

    def predict(self, ids: Ids) -> NgramForecast:
        context: list[int] = ids[-self.order :].tolist()
        found: list[tuple[Ids, Floats]] = []
        weight, depth = 1.0, 0
        for length in range(min(len(self._levels), len(context)), 0, -1):
            node, level = self._find(context[-length:]), self._levels[length - 1]
            if node is not None and (span := level.children_of(node)).start < span.stop:
                words, shares = level.entries(span)
                found.append((words, shares * weight if depth else shares))
                weight *= _PROBABILITY.item(level.backoffs[node])
                depth = max(depth, length)
        probabilities = self._unigram * weight
        for words, shares in found:
            np.add.at(probabilities, words, shares)
        successors = found[-1][0] if found else np.empty(0, np.intp)
        if len(successors) > _FEW_SUCCESSORS:
            successors = successors[probabilities.take(successors) > _SUCCESSOR_FLOOR]
        return NgramForecast(probabilities, depth, successors)

    def probability(self, tokens: list[int]) -> tuple[float, int]:
        """Of the last token after the others, and how many of those were found."""
        *context, word = tokens[-self.order :]
        total, depth = float(self._unigram[word]), 0
        for length, level in enumerate(self._levels[: len(context)], 1):
            node = self._find(context[-length:])
            if node is not None and (span := level.children_of(node)).start < span.stop:
                total, depth = total * _PROBABILITY[level.backoffs[node]], length
                place = bisect_left(level.words, word, span.start, span.stop)
                if place < span.stop and level.words[place] == word:
                    total += _PROBABILITY[level.shares[place]]
        return total, depth

    def probabilities_along(self, rows: Ids) -> Floats:
        """Of each token after those before it in its row. A negative id is no token."""
        totals: Floats = self._unigram[rows]
        nodes = rows  # of the n-gram that ends at each token
        for level in self._levels:
            row, column = np.nonzero((nodes[:, :-1] >= 0) & (rows[:, 1:] >= 0))
            parents, ends = nodes[row, column], (row, column + 1)
            places, has_children = level.find_each(parents, rows[ends])
            backoffs = _PROBABILITY[np.asarray(level.backoffs)[parents]]
            updated = totals[ends] * np.where(has_children, backoffs, 1)
            updated[places >= 0] += _PROBABILITY[np.asarray(level.shares)[places[places >= 0]]]
            nodes = np.full_like(rows, -1)
            totals[ends], nodes[ends] = updated, places
        return totals

    def _find(self, tokens: list[int]) -> int | None:
        node = tokens[0]
        for level, token in zip(self._levels, tokens[1:], strict=False):
            span = level.children_of(node)
            node = bisect_left(level.words, token, span.start, span.stop)
            if node == span.stop or level.words[node] != token:
                return None
        return node
