"""Correct words that are too rare for the vocabulary."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.endings import Endings
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, named
from nplm_keyboard.system.arrays import Floats, top

# No rare word is sought while this many of the vocabulary's are likelier than any could be.
_ENOUGH = 7


class LexiconSource:
    features: ClassVar = named("lexicon", "holds share is_name")

    def __init__(self, knowledge: Knowledge) -> None:
        self.words = knowledge.words
        self.shares = knowledge.words.lexicon.shares
        self.best_share = float(self.shares.max(initial=0))
        self._network, self._inflects = knowledge.mixture.network, knowledge.model.language.inflects

    @cached_property
    def endings(self) -> Endings | None:
        return Endings(self.words, self._network) if self._inflects else None

    def read(self, context: Context) -> Reading | None:
        return _LexiconReading(self, context) if self.best_share else None


class _LexiconReading(Reading):
    def __init__(self, source: LexiconSource, context: Context) -> None:
        self._source, self._forecast = source, context.forecast
        self._factors: Floats | None = None

    def _shares(self, first: int, count: int) -> Floats:
        """Of so many words from this id on, in this context."""
        source = self._source
        rows = slice(first - source.words.first_rare, first - source.words.first_rare + count)
        if not source.endings:
            return source.shares[rows]
        if self._factors is None:
            self._factors = source.endings.factors(self._forecast.state)
        return source.shares[rows] * self._factors.take(source.endings.groups[rows])

    def propose(self, query: Query) -> Sequence[int]:
        source, forecast = self._source, self._forecast
        if not query.prefix:
            return ()
        common = forecast.completions(query.prefix, query.depth).probabilities
        likelier = np.count_nonzero(common > source.best_share * forecast.unknown)
        if likelier >= max(_ENOUGH, query.size // 2) and query.typed.islower():
            return ()
        _, span = source.words.starting_with(query.prefix)
        best = top(self._shares(span.start, len(span)), max(_ENOUGH, query.size // 2 - len(common)))
        found: list[int] = (best + span.start).tolist()
        return found

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        words = self._source.words
        for place in candidates.outside:
            if (word := candidates.listed[place]) < words.first_other:
                share = self._shares(word, 1).item()
                is_name = not words.lexicon.spellings[word - words.first_rare].islower()
                out[0, place], out[1, place], out[2, place] = 1, math.log(share), is_name
