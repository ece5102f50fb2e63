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
        """odds network ngram frequency lower capital upper
        prefix unknown proposed flatness last_frequency depth has_row marks""",
    )

    def __init__(self, knowledge: Knowledge) -> None:
        self._frequency = knowledge.mixture.frequency

    def read(self, context: Context) -> Reading:
        return _GeneralReading(context, self._frequency)


class _GeneralReading(Reading):
    def __init__(self, context: Context, frequency: Floats) -> None:
        self._forecast, self._frequency = context.forecast, frequency
        self._last_frequency = frequency.item(context.tokens.known_ids[-1])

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
        forecast, known, rows = self._forecast, candidates.known, candidates.rows
        network = forecast.network
        out[1] = forecast.neural(network.logits_of(forecast.state, candidates.vectors, rows))
        has_row = rows != UNKNOWN_ID
        # The n-gram's figure for all unknown words says nothing of one with a row of its own.
        mixed = np.where(rows == known, forecast.mixed(out[1], known), out[1])
        _, chances, mass = forecast.completions(query.prefix, query.depth)
        # Only the scale of the odds depends on how much of the unknown is taken to start alike.
        whole = 1.0 if query.marks else mass + forecast.unknown * 0.1 ** len(query.prefix) + _TINY
        np.multiply(mixed, 1 / whole, out=out[0])
        out[2], out[3] = forecast.counted.take(known), self._frequency.take(known)
        out[4:7] = softmax(network.shape_logits(forecast.state, rows, candidates.vectors)).T
        proposed = float(np.add.reduce(chances)) / whole
        setting = whole, forecast.unknown, 1.001 - min(1, proposed), forecast.flatness
        out[7:13].T[:] = *setting, self._last_frequency, 1 + forecast.depth
        np.log(out[:13] + np.float32(_TINY), out=out[:13])
        out[13], out[14] = has_row, query.marks
