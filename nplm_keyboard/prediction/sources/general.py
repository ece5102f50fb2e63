"""What the network and the n-gram say, of a word and of its capitals."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, named
from nplm_keyboard.system.arrays import Floats, softmax, top
from nplm_keyboard.text.casing import Shape

_MARKS = 6
_TINY = 1e-12


class GeneralSource:
    # All but the last two are logs. `odds` is the word's share of all that start as typed.
    features: ClassVar = named(
        "general",
        """lower capital upper odds network ngram frequency
        prefix unknown proposed flatness last_frequency depth has_row marks""",
    )

    def __init__(self, knowledge: Knowledge) -> None:
        self._frequency = knowledge.mixture.frequency

    def read(self, context: Context) -> Reading:
        return _GeneralReading(context, self._frequency)


class _GeneralReading(Reading):
    def __init__(self, context: Context, frequency: Floats) -> None:
        self._forecast, self._frequency = context.forecast, frequency
        self._last_frequency = frequency.item(context.tokens.known_ids.item(-1))

    def propose(self, query: Query) -> Sequence[int]:
        forecast = self._forecast
        ids, chances, _ = forecast.completions(query.prefix, query.depth)
        if len(ids) > query.size:
            network = forecast.network
            lower = softmax(network.shape_logits(forecast.state, ids))[:, Shape.LOWER]
            ids = ids[top(chances * (1 - lower), query.size)]
        found: list[int] = ids.tolist()
        if query.marks:
            marks = forecast.likely_probabilities[UNKNOWN_ID + 1 : FIRST_WORD_ID]
            found += (UNKNOWN_ID + 1 + top(marks, _MARKS)).tolist()
        return found

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        forecast, known, scores = self._forecast, candidates.known, candidates.scores
        _, chances, mass = forecast.completions(query.prefix, query.depth)
        # Only the scale of the odds depends on how much of the unknown is taken to start alike.
        whole = 1.0 if query.marks else mass + forecast.unknown * 0.1 ** len(query.prefix) + _TINY
        proposed = float(np.add.reduce(chances)) / whole
        setting = whole, forecast.unknown, 1.001 - min(1, proposed), forecast.flatness
        out[7:13].T[:] = *setting, self._last_frequency, 1 + forecast.depth
        out[4], out[5] = scores.probabilities, forecast.counted.take(known)
        out[6] = self._frequency.take(known)
        np.multiply(forecast.mixed(scores.probabilities, known), 1 / whole, out=out[3])
        logs = out[3:13]
        logs += _TINY
        np.log(logs, out=logs)
        out[:3], out[13], out[14] = scores.shapes, 1, query.marks
        for place in candidates.outside:
            out[13, place] = 0
