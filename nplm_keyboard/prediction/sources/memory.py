"""What the writer's past text says: which words they use, and what came after the same context."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from nplm_keyboard.model.memory import (
    LAST_SENTENCE,
    LONGEST_MATCH,
    USES,
    Memory,
    Segment,
    context_code,
)
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.model.word_table import encode_keys
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, log_counts, named
from nplm_keyboard.prediction.words import Words
from nplm_keyboard.prediction.writer import MIN_USES
from nplm_keyboard.system.arrays import Floats, Ids, top
from nplm_keyboard.text.casing import Shape, Usage

_PLACES = 320  # the most that are read in a segment, so that its size costs nothing
_LEVELS = np.array([1, 2, 3, 5, 7])[:, None]
_AT_LEAST = (np.arange(LONGEST_MATCH + 1) >= _LEVELS).astype(np.float32)  # (levels, length)
_SHAPES = np.arange(len(Shape))[:, None]
_HALF_LIFE = 40  # the age, in sentences, at which a use counts half
_PROMISE = 3 ** np.arange(LONGEST_MATCH + 1, dtype=np.float32)  # of a match of each length
_BY_CONTEXT, _BY_USE = 10, 12
# The rows of features: tallies over the matches, a word's own counts, and the setting.
_MATCHES, _DOCUMENTS, _RECENT, _SHAPED = slice(5), slice(5, 10), slice(10, 13), slice(13, 16)
_TALLIES = _SHAPED.stop
_COUNTS = slice(_TALLIES, _TALLIES + 6)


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


class _SegmentReading:
    def __init__(self, segment: Segment, code: int, now: int) -> None:
        self.segment = segment
        matches = segment.matches(code, _PLACES)
        marks = np.empty((_TALLIES, len(matches.rows)), np.float32)
        _AT_LEAST.take(matches.lengths, 1, marks[_MATCHES], "clip")
        np.greater(
            marks[_MATCHES], _AT_LEAST.take(matches.repeated, 1, mode="clip"), marks[_DOCUMENTS]
        )
        freshness = _HALF_LIFE / (_HALF_LIFE + np.abs(now - matches.sentences))
        np.multiply(marks[:3], freshness, marks[_RECENT])
        np.multiply(matches.shapes == _SHAPES, matches.lengths, marks[_SHAPED])
        self.totals: Floats = np.add.reduce(marks[_MATCHES], 1)

        order = matches.rows.argsort(kind="stable")
        rows = matches.rows.take(order)
        is_first = np.ones(len(rows), bool)
        np.not_equal(rows[1:], rows[:-1], is_first[1:])
        firsts = is_first.nonzero()[0]
        #: The rows of the tokens that came next, in order, and a column of tallies for each.
        self.followers = rows.take(firsts).astype(np.intp)
        self.tallies: Floats = np.add.reduceat(marks.take(order, 1), firsts, 1)
        self._promise = _PROMISE[1:6].dot(self.tallies[_MATCHES]) + self.tallies[_RECENT.start]

    def propose(self, prefix: str, more: int) -> list[str]:
        words = self.segment.words
        if not prefix:
            return words.keys(self.followers.take(top(self._promise, _BY_CONTEXT + more)))
        span = words.starting_with(prefix)
        first, last = self.followers.searchsorted([span.start, span.stop]).tolist()
        followers = self.followers.take(first + top(self._promise[first:last], _BY_CONTEXT))
        used = span.start + top(self.segment.counts[span.start : span.stop, USES], _BY_USE + more)
        return words.keys(np.concatenate([followers, used]))

    def tally(self, rows: Ids, out: Floats) -> None:
        if len(self.followers):
            places = self.followers.searchsorted(rows)
            is_follower = self.followers.take(places, mode="clip") == rows
            out += self.tallies.take(places, 1, mode="clip") * is_follower


class _MemoryReading(Reading):
    is_personal = True

    def __init__(self, words: Words, memory: Memory, code: int) -> None:
        self._words, self._memory = words, memory
        self._parts = [_SegmentReading(one, code, memory.last_sentence) for one in memory.segments]
        totals = np.add.reduce([part.totals for part in self._parts]).tolist()
        self._setting = *totals, memory.tokens, memory.documents

    def propose(self, query: Query) -> Sequence[int]:
        words, more = self._words, query.count // 8
        keys = (key for part in self._parts for key in part.propose(query.prefix, more))
        ids = [words.id_of(key) for key in keys if words.vocabulary.could_hold(key)]
        return ids if query.marks else [word for word in ids if word >= FIRST_WORD_ID]

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        keys, counts = encode_keys(candidates.keys), out[_COUNTS]
        last_use = np.zeros(len(keys), np.int32)
        for part in self._parts:
            rows = part.segment.words.rows(keys)
            part.tally(rows, out[:_TALLIES])
            found = part.segment.counts.take(rows, 0).T
            counts += found
            np.maximum(last_use, found[LAST_SENTENCE], out=last_use)
        age = np.abs(self._memory.last_sentence - last_use)
        counts[LAST_SENTENCE] = (counts[USES] > 0) * _HALF_LIFE / (1 + age)
        out[_COUNTS.stop :].T[:] = self._setting
        log_counts(out, out)

    def usage(self, word: int) -> Usage | None:
        own = self._memory.word(self._words.keys[word])
        return own.usage if own.uses >= MIN_USES else None
