"""Which of two spellings the writer favours, as between `colour` and `color`."""

from typing import ClassVar

import numpy as np

from nplm_keyboard.model.memory import USES, Segment
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, named
from nplm_keyboard.system.arrays import Floats


class VarietySource:
    # How far the text leans to the word's variety, and how much likelier its twin is in general.
    features: ClassVar = named("variety", "document memory twin_if_favoured twin_if_not")

    def __init__(self, knowledge: Knowledge) -> None:
        self._words, size = knowledge.words, len(knowledge.words.vocabulary)
        self.frequency = knowledge.mixture.frequency
        pairs = self._pairs = knowledge.model.variants
        #: By id: 1 for the first variety's words, -1 for the second's.
        self.sides = np.zeros(size, np.int8)
        self.sides[pairs] = 1, -1
        self.twins = np.arange(size, dtype=np.int32)
        self.twins[pairs] = pairs[:, ::-1]

    def _count(self, segment: Segment) -> list[int]:
        """How many words of each variety it holds."""
        hashes = self._words.hashes_of(self._pairs.ravel().astype(np.intp))
        uses = segment.counts[segment.rows(hashes), USES]
        counts: list[int] = np.minimum(uses, 3).reshape(-1, 2).sum(0).tolist()
        return counts

    def read(self, context: Context) -> Reading | None:
        if not len(self._pairs):
            return None
        sides = self.sides.take(context.tokens.known_ids).tobytes()
        used, lead = len(sides) - sides.count(0), sides.count(1) - sides.count(255)
        stored = [segment.once(self._count) for segment in context.writer.memory.segments]
        first, second = map(sum, zip((0, 0), *stored, strict=True))
        leanings = lead / (used + 0.5), (first - second) / (first + second + 2)
        return _VarietyReading(self, leanings) if any(leanings) else None


class _VarietyReading(Reading):
    def __init__(self, source: VarietySource, leanings: tuple[float, float]) -> None:
        self._source, self._leanings = source, np.array(leanings, np.float32)[:, None]

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        source, known = self._source, candidates.known
        sides = source.sides.take(known)
        if np.count_nonzero(sides):
            np.multiply(self._leanings, sides, out=out[:2])
            frequency = source.frequency
            lead = np.log(frequency.take(source.twins.take(known)) / frequency.take(known))
            favour = np.clip(out[0] + out[1], -1, 1)
            out[2], out[3] = lead * np.maximum(favour, 0), lead * np.maximum(-favour, 0)
