"""Where the writer's fine-tuned network differs from the model's own.

As both are heard, the ranker can fall back on the model's in text unlike the writer's usual.
"""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from nplm_keyboard.model.mixture import Forecast
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, named
from nplm_keyboard.prediction.words import Words
from nplm_keyboard.system.arrays import Floats

_TINY = np.float32(1e-12)
_WIDEST = 8  # nats; the ranker has seldom met a greater lead


class TunedSource:
    # The first four are logs of ratios: of each shape's probability, and of the word's.
    features: ClassVar = named("tuned", "lower capital upper lead is_new is_used")

    def __init__(self, knowledge: Knowledge) -> None:
        self._words = knowledge.words

    def read(self, context: Context) -> Reading | None:
        return _TunedReading(self._words, context.tuned) if context.tuned else None


class _TunedReading(Reading):
    def __init__(self, words: Words, forecast: Forecast) -> None:
        self._words, self._forecast = words, forecast

    def propose(self, query: Query) -> Sequence[int]:
        found: list[int] = self._forecast.completions(query.prefix, query.size // 2).ids.tolist()
        return found

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        rows = self._words.network_rows(candidates.ids, candidates.known)
        own, general = self._forecast.scores(rows), candidates.scores
        np.subtract(own.shapes, general.shapes, out=out[:3])
        np.log((own.probabilities + _TINY) / (general.probabilities + _TINY), out=out[3])
        np.maximum(np.minimum(out[:4], _WIDEST), -_WIDEST, out=out[:4])
        out[4], out[5] = rows != candidates.known, 1
