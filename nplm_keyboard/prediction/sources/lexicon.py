"""Correct words that are too rare for the vocabulary."""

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
        span = source.words.lexicon.keys.starting_with(query.prefix)
        best = top(
            source.shares[span.start : span.stop], max(_ENOUGH, query.size // 2 - len(common))
        )
        found: list[int] = (best + (source.words.first_rare + span.start)).tolist()
        return found

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        words, ids = self._source.words, candidates.ids
        places = ((ids >= words.first_rare) & (ids < words.first_other)).nonzero()[0]
        if len(places):
            rare = ids[places] - words.first_rare
            is_name = [not words.lexicon.spellings[index].islower() for index in rare.tolist()]
            out[0, places], out[2, places] = 1, is_name
            out[1, places] = np.log(self._source.shares[rare])
