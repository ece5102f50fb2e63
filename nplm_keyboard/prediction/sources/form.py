"""What the typed letters and the caret's place say, whatever the word means."""

from typing import ClassVar

import numpy as np

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, named
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.text.casing import shape_of

_LONG = 8


class FormSource:
    features: ClassVar = named(
        "form",
        """letters typed_nothing typed_lower typed_capital typed_upper mid_sentence
        letters_left is_whole is_echo is_mark""",
    )

    def __init__(self, knowledge: Knowledge) -> None:
        self.words = knowledge.words
        self.lengths = self.words.vocabulary.keys.lengths()

    def read(self, context: Context) -> Reading:
        return _FormReading(self, context)


class _FormReading(Reading):
    def __init__(self, source: FormSource, context: Context) -> None:
        self._source, self._last = source, context.tokens.ids.item(-1)
        self._mid_sentence = context.tokens.ends_mid_sentence

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        letters, key_of, left = len(query.prefix), self._source.words.key_of, out[6]
        out[0], out[5] = min(letters, _LONG), self._mid_sentence
        out[2 + shape_of(query.typed) if letters else 1] = 1
        left[:] = self._source.lengths.take(candidates.known)
        for place in candidates.outside:
            left[place] = len(key_of(candidates.listed[place]))
        if letters:
            left -= letters
            for place in (left == 0).nonzero()[0].tolist():
                out[7, place] = key_of(candidates.listed[place]) == query.prefix
        np.minimum(left, _LONG, out=left)
        if self._last in candidates.listed:
            out[8, candidates.listed.index(self._last)] = 1
        if query.marks:
            out[9] = candidates.ids < FIRST_WORD_ID
