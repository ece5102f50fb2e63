"""What the writer's past text says: which words they use, and what came after the same context."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from nplm_keyboard.model.memory import (
    KINDS,
    LAST_SENTENCE,
    USES,
    Memory,
    Segment,
    context_code,
)
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.model.word_table import WordTable
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, named, take_logs
from nplm_keyboard.prediction.words import Words
from nplm_keyboard.prediction.writer import MIN_USES
from nplm_keyboard.system.arrays import Floats, top
from nplm_keyboard.text.casing import Shape, Usage
from nplm_keyboard.text.segmenting import is_unspaced

_PLACES = 720  # the most that are read in a segment, so that its size costs nothing
_HALF_LIFE = 40  # the age, in sentences, at which a use counts half
_PROMISE = 3 ** np.arange(1, 6, dtype=np.float32)  # of a match, for each level that it reaches
_BY_CONTEXT, _BY_USE = 9, 10
_NO_ROW = np.array([-1])
# The rows of features: tallies over the matches, a word's own counts, and the setting.
_MATCHES, _RECENT, _TALLIES = slice(5), slice(10, 13), 16
_COUNTS = slice(_TALLIES, _TALLIES + 6)


def _marks() -> Floats:
    """What a match adds to each tally, by its kind."""
    shape, repeated, length = np.indices(KINDS).reshape(3, -1)
    levels = np.array([1, 2, 3, 5, 7])[:, None]
    reached, shaped = length >= levels, shape == np.arange(len(Shape))[:, None]
    tallies = reached, reached & (repeated < levels), reached[:3], shaped * length
    return np.concatenate(tallies, dtype=np.float32)


_MARKS = _marks()


def _most_used(segment: Segment, prefix: str, count: int) -> tuple[range, list[str]]:
    """The rows of the words that start so, and the keys of the `count` most used of them."""
    if not (span := segment.words.starting_with(prefix)):
        return span, []
    rows = span.start + top(segment.counts[span.start : span.stop, USES], count)
    return span, segment.words.keys(rows)


class MemorySource:
    features: ClassVar = named(
        "memory",
        """after_1 after_2 after_3 after_5 after_7
        documents_1 documents_2 documents_3 documents_5 documents_7
        recent_1 recent_2 recent_3 matched_lower matched_capital matched_upper
        uses documents recency lower capital upper
        all_1 all_2 all_3 all_5 all_7 tokens all_documents""",
    )

    def __init__(self, knowledge: Knowledge) -> None:
        self._words = knowledge.words

    def read(self, context: Context) -> Reading | None:
        memory = context.writer.memory
        if not memory.segments:
            return None
        return _MemoryReading(self._words, memory, context_code(context.last_keys))


class _MemoryReading(Reading):
    """Each call of NumPy costs more than its sums, so the segments are worked on together."""

    is_personal = True

    def __init__(self, words: Words, memory: Memory, code: int) -> None:
        self._words, self._memory = words, memory
        rows, kinds, sentences = memory.matches(code, _PLACES)
        marks, fading = _MARKS.take(kinds, 1), _HALF_LIFE + memory.last_sentence - sentences
        marks[_RECENT] *= np.divide(_HALF_LIFE, fading, dtype=np.float32)

        firsts = (rows != np.concatenate([_NO_ROW, rows])[:-1]).nonzero()[0]
        #: The rows of the tokens that came next, in order, and a column of tallies for each.
        self._followers = rows.take(firsts)
        self._tallies: Floats = np.add.reduceat(marks, firsts, 1)
        self._promise = _PROMISE.dot(self._tallies[_MATCHES]) + self._tallies[_RECENT.start]
        totals = np.add.reduce(self._tallies[_MATCHES], 1).tolist()
        self._setting = *totals, memory.tokens, memory.documents

    def _likeliest(self, table: WordTable, offset: int, span: range, count: int) -> list[str]:
        """Of the followers in that `span` of a segment's rows."""
        bounds = offset + span.start, offset + span.stop
        first, stop = self._followers.searchsorted(bounds).tolist()
        rows = self._followers[first:stop]
        if len(rows) > count:
            rows = rows.take(top(self._promise[first:stop], count))
        return table.keys(rows - offset) if len(rows) else []

    def propose(self, query: Query) -> Sequence[int]:
        prefix, more, memory = query.prefix, query.size // 8, self._memory
        keys: list[str] = []
        for segment, offset in zip(memory.segments, memory.first_rows, strict=True):
            table = segment.words
            if not prefix:
                keys += self._likeliest(table, offset, range(len(table)), _BY_CONTEXT + more)
                continue
            # A letter begins many words and comes again and again. More would be typed text.
            if len(prefix) == 1 and not is_unspaced(prefix):
                span, used = segment.once(_most_used, prefix, _BY_USE + more)
            else:
                span, used = _most_used(segment, prefix, _BY_USE + more)
            keys += used
            if len(span) > len(used):
                keys += self._likeliest(table, offset, span, _BY_CONTEXT)
        ids = [*map(self._words.id_of, filter(self._words.vocabulary.could_hold, keys))]
        return ids if query.marks else [word for word in ids if word >= FIRST_WORD_ID]

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        (_, rows, found), counts = candidates.stored, out[_COUNTS]
        counts[:] = found.T
        counts[LAST_SENTENCE] = self._memory.last_sentence + 1 - found[:, LAST_SENTENCE]
        counts[LAST_SENTENCE] = np.sign(counts[USES]) * _HALF_LIFE / counts[LAST_SENTENCE]
        if len(self._followers):
            places = self._followers.searchsorted(rows)
            is_follower = self._followers.take(places, mode="clip") == rows
            tallies = self._tallies.take(places, 1, mode="clip")
            tallies *= is_follower.astype(np.float32)
            np.add.reduce(tallies, 1, out=out[:_TALLIES])
        out[_COUNTS.stop :].T[:] = self._setting
        take_logs(out)

    def usage(self, word: int) -> Usage | None:
        own = self._memory.word(self._words.keys[word])
        return own.usage if own.uses >= MIN_USES else None
