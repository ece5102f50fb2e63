"""What the open document says about its words: how often, how lately and after what they came."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, named, take_logs
from nplm_keyboard.system.arrays import Floats, Ids, top
from nplm_keyboard.text.casing import Shape, Usage
from nplm_keyboard.text.secrets import secret_spans
from nplm_keyboard.text.tokeniser import tokenise

# A word's uses are tallied: all of them, by recency, those that followed the tokens which the next
# word will follow, and those in each shape where the writer had a choice.
_ALL, _FADED, _AFTER_LAST, _AFTER_SECOND_LAST, _AFTER_TWO, _AFTER_THREE = 0, slice(1, 4), 4, 5, 6, 7
_SHAPED = slice(8, 8 + len(Shape))
_TALLIES = _SHAPED.stop
# The weight of a use by its age in tokens, latest last, at three rates of fading.
_FADING = np.exp(np.arange(-1000, 0) / np.array([[4], [30], [200]])).astype(np.float32)
_FADING[_FADING < 1e-6] = 0  # smaller floats are slow to multiply
_SHAPES, _SMALL = np.arange(len(Shape), dtype=np.int8)[:, None], Shape.LOWER.value
# What each tally counts for in choosing the words to propose, of which the best are tried in place.
_PROMISE = np.array([1, 0, 1, 1, 12, 1, 30, 0, 0, 0, 0], np.float32)
_TRIED, _PROPOSED = 80, 10
_SHORT = 100  # tokens; so few are not worth sifting


class DocumentSource:
    features: ClassVar = named(
        "document",
        """uses recent fading faded after_last after_second_last after_two after_three
        lower capital upper
        length followers two_followers three_followers
        unknown_words slips lower_starts capital_starts""",
    )

    def __init__(self, knowledge: Knowledge) -> None:
        self.words, self.frequency = knowledge.words, knowledge.mixture.frequency
        self._table = np.zeros(0, np.int16)

    def read(self, context: Context) -> Reading | None:
        return None if context.tokens.is_blank else _DocumentReading(self, context)

    def look_up(self, wanted: Ids, ids: Ids, values: Ids | int) -> NDArray[np.int16]:
        """The value of each of `wanted` at its last place among `ids`, or 0."""
        # One table serves every call, as a new one would have to be fetched into the cache.
        self._table = self.words.with_room(self._table)
        self._table[ids] = values
        found = self._table.take(wanted)
        self._table[ids] = 0
        return found


class _DocumentReading(Reading):
    is_personal = True

    def __init__(self, source: DocumentSource, context: Context) -> None:
        self._source, self._words, self._frequency = source, source.words, source.frequency
        self._context, tokens = context, context.tokens
        ids, length = tokens.ids, len(tokens.ids)
        marks = self._marks = np.zeros((_TALLIES, length), np.float32)
        marks[_ALL].fill(1)
        marks[_FADED, -_FADING.shape[1] :] = _FADING[:, -length:]
        marks[_AFTER_LAST, 1:] = follows = ids[:-1] == ids.item(-1)
        marks[_AFTER_SECOND_LAST, 2:] = ids[:-2] == ids.item(-2)
        if np.count_nonzero(follows):
            np.multiply(marks[_AFTER_LAST], marks[_AFTER_SECOND_LAST], out=marks[_AFTER_TWO])
            marks[_AFTER_THREE, 3:] = marks[_AFTER_TWO, 3:] * (ids[:-3] == ids[-3:][0])
        marks[_SHAPED] = (tokens.shapes.astype(np.int8) == _SHAPES) & tokens.mid_sentence[:-1]

        is_word = ids >= FIRST_WORD_ID
        starts = tokens.shapes[is_word > tokens.mid_sentence[:-1]]
        capitals, totals = np.count_nonzero(starts), marks[_AFTER_LAST:].dot(marks[_ALL]).tolist()
        unknown = np.count_nonzero(tokens.known_ids == UNKNOWN_ID)
        # Small words that no list has are mostly misspellings, and tell of more to come.
        slips = unknown and tokens.shapes[ids >= self._words.first_other].tolist().count(_SMALL)
        weakness = min(1, 10 * slips / (length + 10))  # more than that is another language
        counts = unknown, weakness, len(starts) - capitals, capitals
        self._setting = length, totals[0], *totals[2:4], *counts

        # Each word stands for all its uses at the place of its last one.
        last_uses = source.look_up(ids, ids, np.arange(length, dtype=np.int16))
        promise = np.bincount(last_uses, _PROMISE.dot(marks), length)
        places = ((promise > 0) & is_word).nonzero()[0]
        self._distinct, self._known = ids.take(places), tokens.known_ids.take(places)
        self._promise = promise.take(places)

    def propose(self, query: Query) -> Sequence[int]:
        distinct, known, promise = self._distinct, self._known, self._promise
        room, oov = max(_PROPOSED, query.size // 3), []
        if query.prefix:
            span, _ = self._words.starting_with(query.prefix)
            chosen = ((distinct >= span.start) & (distinct < span.stop)).nonzero()[0]
            others = self._context.out_of_vocabulary.items()
            oov = [word for word, key in others if key.startswith(query.prefix)][-room:]
        else:
            chosen = top(promise, _TRIED)
        if len(chosen) > room:
            # A word gains more where it fits, so the words just typed are not proposed again.
            fit = self._context.forecast.probabilities(known[chosen])
            fit /= self._frequency.take(known[chosen])
            chosen = chosen[top(promise[chosen] * np.sqrt(fit), room)]
        return [*distinct[chosen].tolist(), *oov]

    def _tally(self, ids: Ids, out: Floats) -> None:
        """Into (_TALLIES, words)"""
        written, marks = self._context.tokens.ids, self._marks
        if len(written) > _SHORT:
            places = (self._source.look_up(written, ids, 1) > 0).nonzero()[0]
            written, marks = written.take(places), marks.take(places, 1)
        marks.dot((written[:, None] == ids).astype(np.float32), out=out)

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        self._tally(candidates.ids, out[:_TALLIES])
        out[_TALLIES:].T[:] = self._setting
        take_logs(out)

    @cached_property
    def _secret_keys(self) -> set[str]:
        text = self._context.text
        spans = secret_spans(text)
        return {token.key for span in spans for token in tokenise(text[span.start : span.stop])}

    def usage(self, word: int) -> Usage | None:
        key, tokens = self._context.out_of_vocabulary.get(word), self._context.tokens
        if key is None or key in self._secret_keys:
            return None
        usage = Usage()
        for place in (tokens.ids == word).nonzero()[0].tolist():
            usage.add(tokens.spelling_at(place), tokens.mid_sentence[place], 1)
        return usage
