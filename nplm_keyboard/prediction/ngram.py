"""Queries on a pruned, interpolated n-gram, stored as a trie of flat arrays."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model_format import Floats, Ids

#: A probability is stored in one byte, as its negative log in steps of this many nats.
LOG_STEP = 1 / 12
_PROBABILITY = np.exp(-LOG_STEP * np.arange(256)).astype(np.float32)
_LIKELY_SUCCESSORS = 200


@dataclass(frozen=True)
class _Level:
    """The n-grams of one length, grouped by the shorter n-gram that each continues."""

    # Single items are several times quicker to read from a memoryview than from an array.
    starts: memoryview  # by parent
    backoffs: memoryview  # by parent
    words: memoryview
    shares: memoryview


@dataclass(frozen=True)
class NgramForecast:
    probabilities: Floats  # of every token
    depth: int  # tokens of context that were found
    successors: Ids  # the likeliest words seen after the last token


class Ngram:
    def __init__(self, arrays: dict[str, NDArray[Any]]) -> None:
        self.frequency: Floats = arrays["1.frequencies"]  # each token's share of the corpus
        self._unigram: Floats = arrays["1.probabilities"]
        self._levels: list[_Level] = []
        while f"{(n := len(self._levels) + 2)}.words" in arrays:
            starts = np.zeros(len(arrays[f"{n}.children"]) + 1, np.uint32)
            np.cumsum(arrays[f"{n}.children"], dtype=np.uint32, out=starts[1:])
            parts = (arrays[f"{n}.{part}"].data for part in ("backoffs", "words", "shares"))
            self._levels.append(_Level(starts.data, *parts))
        self.order = len(self._levels) + 1

    def predict(self, ids: Ids) -> NgramForecast:
        context: list[int] = ids[-self.order :].tolist()
        found: list[tuple[Ids, Floats]] = []
        weight = np.float32(1)
        depth = 0
        for length in range(min(len(self._levels), len(context)), 0, -1):
            node, level = self._find(context[-length:]), self._levels[length - 1]
            if node is not None and level.starts[node] < level.starts[node + 1]:
                span = slice(level.starts[node], level.starts[node + 1])
                shares = (_PROBABILITY * weight).take(np.asarray(level.shares[span]))
                found.append((np.asarray(level.words[span]).astype(np.intp), shares))
                weight *= _PROBABILITY[level.backoffs[node]]
                depth = max(depth, length)
        probabilities = self._unigram * weight
        for words, shares in found:
            probabilities[words] += shares
        successors = found[-1][0] if found else np.empty(0, np.intp)
        if len(successors) > _LIKELY_SUCCESSORS:
            best = probabilities[successors].argpartition(-_LIKELY_SUCCESSORS)
            successors = successors[best[-_LIKELY_SUCCESSORS:]]
        return NgramForecast(probabilities, depth, successors)

    def _find(self, tokens: list[int]) -> int | None:
        node = tokens[0]
        for level, token in zip(self._levels, tokens[1:], strict=False):
            stop = level.starts[node + 1]
            node = bisect_left(level.words, token, level.starts[node], stop)
            if node == stop or level.words[node] != token:
                return None
        return node
