"""Correct words that are too rare for the vocabulary."""

import math
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from nplm_keyboard.prediction.context import Context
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

    def read(self, context: Context) -> Reading | None:
        return _LexiconReading(self, context) if self.best_share else None


class _LexiconReading(Reading):
    def __init__(self, source: LexiconSource, context: Context) -> None:
        self._source, self._forecast = source, context.forecast

    def propose(self, query: Query) -> Sequence[int]:
        source, forecast = self._source, self._forecast
        if not query.prefix:
            return ()
        common = forecast.completions(query.prefix, query.depth).probabilities
        likelier = np.count_nonzero(common > source.best_share * forecast.unknown)
        if likelier >= max(_ENOUGH, query.size // 2) and query.typed.islower():
            return ()
        _, span = source.words.starting_with(query.prefix)
        shares = source.shares[span.start - source.words.first_rare :][: len(span)]
        best = top(shares, max(_ENOUGH, query.size // 2 - len(common)))
        found: list[int] = (best + span.start).tolist()
        return found

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        words = self._source.words
        for place in candidates.outside:
            if (word := candidates.listed[place]) < words.first_other:
                share = self._source.shares.item(word - words.first_rare)
                is_name = not words.lexicon.spellings[word - words.first_rare].islower()
                out[0, place], out[1, place], out[2, place] = 1, math.log(share), is_name
