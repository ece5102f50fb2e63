"""All the sources' readings of one context: propose, describe, rank."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nplm_keyboard.prediction.capitals import Place
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.ranker import FORMS, Ranker
from nplm_keyboard.prediction.source import Candidates, Query, Reading, Source
from nplm_keyboard.prediction.words import Words
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.text.casing import Usage, key_of

#: About how many words the general language proposes for a list of ordinary length.
PROPOSALS = 24


def query_for(typed: str, count: int = PROPOSALS, *, marks: bool = False) -> Query:
    return Query(typed, key_of(typed), count, marks)


class Ranking(NamedTuple):
    ids: list[int]
    forms: Floats  # (FORMS, candidates): the probability of each
    rest: float  # that none of them is meant


class Evidence:
    def __init__(
        self, context: Context, sources: Sequence[Source], words: Words, ranker: Ranker
    ) -> None:
        self.context, self._words, self._ranker = context, words, ranker
        self._readings: list[tuple[Reading, slice]] = []
        self._size = 0
        self._rankings: dict[tuple[Query, bool], Ranking] = {}
        for source in sources:
            self.add(source, ranker)

    def add(self, source: Source, ranker: Ranker) -> None:
        """Before anything is ranked. `ranker` weighs it and the sources before it."""
        rows = slice(self._size, self._size + len(source.features))
        if reading := source.read(self.context):
            self._readings.append((reading, rows))
        self._size, self._ranker = rows.stop, ranker

    @cached_property
    def place(self) -> Place:
        return Place.after(self.context.tokens, self._words.vocabulary)

    def propose(self, query: Query, *, personal: bool = False) -> list[int]:
        found: list[int] = []
        for reading, _ in self._readings:
            if not personal or reading.is_personal:
                found += reading.propose(query)
        return [*dict.fromkeys(found)]

    def describe(self, query: Query, proposed: list[int]) -> Floats:
        """(features, candidates)"""
        candidates = Candidates(proposed, self._words, self.context)
        features = np.zeros((self._size, len(proposed)), np.float32)
        for reading, rows in self._readings:
            reading.describe(query, candidates, features[rows])
        return features

    def rank(self, query: Query, *, personal: bool = False) -> Ranking:
        """With `personal`, only the writer's own words are proposed."""
        if not (ranking := self._rankings.get((query, personal))):
            if ids := self.propose(query, personal=personal):
                ranking = Ranking(ids, *self._ranker.probabilities(self.describe(query, ids)))
            else:
                ranking = Ranking([], np.zeros((FORMS, 0), np.float32), 1.0)
            self._rankings[query, personal] = ranking
        return ranking

    def chances(self, ids: list[int], *, marks: bool = False) -> Floats:
        """That each of these words comes next, whether or not it would be proposed."""
        query = query_for("", marks=marks)
        odds = np.exp(np.minimum(self._ranker.log_odds(self.describe(query, ids)), 60))
        chances: Floats = np.minimum(odds.sum(0) * self.rank(query).rest, 1)
        return chances

    def usage(self, word: int) -> Usage | None:
        """How the sources that vouch for a word write it. One that knows it as a name prevails."""
        found = [usage for reading, _ in self._readings if (usage := reading.usage(word))]
        return max(found, key=lambda usage: (usage.is_name, usage.count), default=None)
