"""How close words are, in the network's own vectors, to the latest uncommon words of a document."""

import math
from typing import ClassVar

import numpy as np

from nplm_keyboard.model.network import Network
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, named
from nplm_keyboard.system.arrays import Floats, Ids
from nplm_keyboard.system.text_caches import text_cache

_WORDS, _REACH = 64, 800  # the most that are compared, and the tokens searched for them
_SAME = np.array(0.9999, np.float32)
# Two weighted means over those words, latest last: one even, and one that fades.
_MEANS = np.stack([np.full(_WORDS, 1 / 16), np.exp(np.arange(-_WORDS, 0) / 6) / 4]).astype("f")


class TopicSource:
    features: ClassVar = named("topic", "closest mean fading_mean cubed fading_cubed words")

    def __init__(self, knowledge: Knowledge) -> None:
        self._network = knowledge.mixture.network
        # Most words are too common to change it.
        self._reading = text_cache(1, self._reading_of)

    def _reading_of(self, topical: tuple[int, ...]) -> Reading:
        return _TopicReading(self._network, np.array(topical))

    def read(self, context: Context) -> Reading | None:
        latest = context.tokens.known_ids[-_REACH:]
        topical = latest[self._network.is_topical.take(latest)][-_WORDS:].tolist()
        return self._reading(tuple(topical)) if topical else None


class _TopicReading(Reading):
    def __init__(self, network: Network, topical: Ids) -> None:
        self._network, self._means = network, _MEANS[:, _WORDS - len(topical) :].copy()
        self._directions = network.directions(network.vectors(topical))

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        cosines = self._directions.dot(self._network.directions(candidates.scores.vectors).T)
        np.putmask(cosines, cosines > _SAME, 0)  # no word counts as close to itself
        np.maximum.reduce(cosines, 0, out=out[0], initial=0)
        self._means.dot(cosines, out=out[1:3])
        self._means.dot(cosines * cosines * cosines, out=out[3:5])
        out[5] = math.log1p(len(cosines))
