"""What the typed letters and the caret's place say, whatever the word means."""

from typing import ClassVar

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
        pass

    def read(self, context: Context) -> Reading:
        return _FormReading(context)


class _FormReading(Reading):
    def __init__(self, context: Context) -> None:
        self._last = context.tokens.ids.item(-1)
        self._mid_sentence = context.tokens.ends_mid_sentence

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        letters, keys = len(query.prefix), candidates.keys
        out[0], out[5] = min(letters, _LONG), self._mid_sentence
        out[2 + shape_of(query.typed) if letters else 1] = 1
        out[6] = [left if (left := len(key) - letters) < _LONG else _LONG for key in keys]
        if letters and query.prefix in keys:
            out[7, keys.index(query.prefix)] = 1
        if self._last in candidates.listed:
            out[8, candidates.listed.index(self._last)] = 1
        if query.marks:
            out[9] = candidates.ids < FIRST_WORD_ID
