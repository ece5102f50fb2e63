"""The words that the writer added on purpose."""

import math
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from nplm_keyboard.model.word_table import WordTable
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, named
from nplm_keyboard.prediction.words import Words
from nplm_keyboard.system.arrays import Floats


class AddedSource:
    # One word of a long list says less than one of a few.
    features: ClassVar = named("added", "holds list_size is_name")

    def __init__(self, knowledge: Knowledge) -> None:
        self._words = knowledge.words

    def read(self, context: Context) -> Reading | None:
        table = context.writer.added.table
        return _AddedReading(self._words, context, table) if table else None


class _AddedReading(Reading):
    is_personal = True

    def __init__(self, words: Words, context: Context, table: WordTable) -> None:
        self._words, self._table = words, table
        self._spellings = context.writer.added.spellings

    def propose(self, query: Query) -> Sequence[int]:
        span = self._table.starting_with(query.prefix)
        # Among many, none would make the list before more is typed.
        if not query.prefix or not 0 < len(span) <= query.size:
            return ()
        return [*map(self._words.id_of, self._table.keys(np.arange(span.start, span.stop)))]

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        size = math.log(len(self._table))
        for place, key in enumerate(candidates.keys):
            if spelling := self._spellings.get(key):
                out[:, place] = 1, size, spelling != key
