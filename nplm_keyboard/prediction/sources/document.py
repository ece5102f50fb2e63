"""What the open document says about its words: how often, how lately and after what they came."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, log_counts, named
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
_SHAPES = np.arange(len(Shape))[:, None]
# What each tally counts for in choosing the words to propose, of which the best are tried in place.
_PROMISE = np.array([1, 0, 1, 1, 12, 1, 30, 0, 0, 0, 0], np.float32)
_TRIED, _PROPOSED = 80, 10


class DocumentSource:
    features: ClassVar = named(
        "document",
        """uses recent fading faded after_last after_second_last after_two after_three
        lower capital upper
        length followers two_followers three_followers
        unknown_words slips lower_starts capital_starts""",
    )

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge

    def read(self, context: Context) -> Reading | None:
        return None if context.tokens.is_blank else _DocumentReading(self._knowledge, context)


class _DocumentReading(Reading):
    is_personal = True

    def __init__(self, knowledge: Knowledge, context: Context) -> None:
        self._words, self._frequency = knowledge.words, knowledge.mixture.frequency
        self._context, tokens = context, context.tokens
        ids, length = tokens.ids, len(tokens.ids)
        marks = self._marks = np.zeros((_TALLIES, length), np.float32)
        marks[_ALL] = 1
        marks[_FADED, -_FADING.shape[1] :] = _FADING[:, -length:]
        marks[_AFTER_LAST, 1:] = ids[:-1] == ids[-1]
        marks[_AFTER_SECOND_LAST, 2:] = ids[:-2] == ids[-2]
        np.multiply(marks[_AFTER_LAST], marks[_AFTER_SECOND_LAST], out=marks[_AFTER_TWO])
        marks[_AFTER_THREE, 3:] = marks[_AFTER_TWO, 3:] * (ids[:-3] == ids[-3:][0])
        marks[_SHAPED] = (tokens.shapes == _SHAPES) & tokens.mid_sentence[:-1]

        is_word = ids >= FIRST_WORD_ID
        starts = tokens.shapes[is_word > tokens.mid_sentence[:-1]]
        capitals, totals = np.count_nonzero(starts), marks[_AFTER_LAST:].dot(marks[_ALL]).tolist()
        unknown = np.count_nonzero(tokens.known_ids == UNKNOWN_ID)
        # Small words that no list has are mostly misspellings, and tell of more to come.
        slips = np.count_nonzero(tokens.shapes[ids >= self._words.first_other] == Shape.LOWER)
        counts = unknown, 10 * slips / (length + 10), len(starts) - capitals, capitals
        self._setting = length, totals[0], *totals[2:4], *counts

        # Each word stands for all its uses at the place of its last one.
        last_use = np.empty(len(self._words), np.int16)
        last_use[ids] = np.arange(length)
        self._last_use, self._slots = last_use, last_use.take(ids).astype(np.intp)
        promise = np.bincount(self._slots, _PROMISE.dot(marks), length)
        promise *= is_word
        places = promise.nonzero()[0]
        self._distinct, self._known = ids[places], tokens.known_ids[places]
        self._promise = promise[places]

    def propose(self, query: Query) -> Sequence[int]:
        distinct, known, promise = self._distinct, self._known, self._promise
        room, oov = max(_PROPOSED, query.size // 3), []
        if query.prefix:
            span = self._words.vocabulary.starting_with(query.prefix)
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

    def _tallies(self, ids: Ids) -> Floats:
        """(_TALLIES, words)"""
        written = self._context.tokens.ids
        # The entry of a word that the text lacks was never set, and points anywhere.
        slots = self._last_use.take(ids, mode="clip")
        is_wanted = np.zeros(len(written), bool)
        is_wanted[slots[written.take(slots, mode="clip") == ids]] = True
        places = is_wanted.take(self._slots).nonzero()[0]
        matches = written.take(places)[:, None] == ids
        tallies: Floats = self._marks.take(places, 1).dot(matches.astype(np.float32))
        return tallies

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        out[:_TALLIES] = self._tallies(candidates.ids)
        out[_TALLIES:].T[:] = self._setting
        log_counts(out, out)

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
