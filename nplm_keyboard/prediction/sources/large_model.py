"""What the optional large model says of each whole word, and the words that only it knows."""

from collections.abc import Sequence
from math import log
from typing import ClassVar

import numpy as np

from nplm_keyboard.model.large.connection import LargeModel
from nplm_keyboard.model.large.pieces import RARITY
from nplm_keyboard.model.large.search import Estimate, WordSearch
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, LINE_ID
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, named
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.text.casing import Shape, Usage, key_of, reshape
from nplm_keyboard.text.tokeniser import Kind, tokenise

_LEAST_SHARE = 0.002  # of the words that start as typed, to be proposed
_LEAST_ODDS, _MOST_UNREAD = 1e-9, 4
_NOTHING = Estimate(0, 0, 0)


class LargeModelSource:
    # Logs, but for `unread` and the two after it. The first five are odds, as in `general.odds`.
    features: ClassVar = named(
        "large", "lower capital upper odds bound unread is_new is_scored prefix best context"
    )

    def __init__(self, knowledge: Knowledge, model: LargeModel, preface: str) -> None:
        self.words, self.frequency, self.model = knowledge.words, knowledge.mixture.frequency, model
        self.preface = preface
        #: Set when a search lacks the time to finish, so that its lists are not kept.
        self.was_cut_short = False

    def read(self, context: Context) -> Reading:
        """Raises NoAnswerError, as the ranker that weighs this source cannot do without it."""
        return _LargeReading(self, context)


class _LargeReading(Reading):
    def __init__(self, source: LargeModelSource, context: Context) -> None:
        self._source, self._context = source, context
        self._tokens, self._lead = source.model.context(source.preface + context.text)
        self._first = source.model.following(self._tokens)[0]
        self._last: tuple[str, WordSearch] | None = None
        self._new_words: dict[int, str] = {}

    def _search(self, typed: str) -> WordSearch:
        if not self._last or self._last[0] != typed:
            model = self._source.model
            self._last = typed, WordSearch(model, self._tokens, self._first, self._lead, typed)
            self._source.was_cut_short |= not self._last[1].is_complete
        return self._last[1]

    def propose(self, query: Query) -> Sequence[int]:
        words, search = self._source.words, self._search(query.typed)
        least, found = _LEAST_SHARE * search.mass, []
        for spelling, chance, is_whole in sorted(search.endings(), key=lambda one: one.chance):
            key = key_of(spelling)
            if chance < least or key == query.prefix or not key.startswith(query.prefix):
                continue
            if (word := words.find(key)) is not None and FIRST_WORD_ID <= word < words.first_other:
                found.append(word)
            elif is_whole and self._may_be_new(key):
                found.append(words.id_of(key))
                self._new_words[found[-1]] = spelling
        return found

    def _may_be_new(self, key: str) -> bool:
        """The writer's words are left to their own sources: the model would copy secrets too."""
        writer = self._context.writer
        if key in writer.added.spellings or writer.memory.word(key).uses:
            return False
        is_word = [token.kind for token in tokenise(key)] == [Kind.WORD]
        return is_word and key not in key_of(self._context.text)

    def usage(self, word: int) -> Usage | None:
        if word not in self._new_words:
            return None
        usage = Usage()
        usage.add(self._new_words[word], self._context.tokens.ends_mid_sentence, 1)
        return usage

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        search = self._search(query.typed)
        mass = 1.0 if query.marks else search.mass
        ids = candidates.listed
        numbers = [n for word in ids for estimate in self._forms(search, word) for n in estimate]
        chances, bounds, unread = np.reshape(numbers, (len(ids), len(Shape), -1)).T
        likeliest = chances.argmax(0), np.arange(len(ids))
        odds = np.array([*chances, chances.sum(0), bounds[likeliest]]) / mass
        out[:5] = np.log(odds + _LEAST_ODDS)
        out[5] = np.minimum(unread[likeliest], _MOST_UNREAD)
        out[6], out[7] = [word in self._new_words for word in ids], bounds.any(0)
        out[8:].T[:] = log(mass), out[3].max(), log(len(self._tokens))

    def _forms(self, search: WordSearch, word: int) -> list[Estimate]:
        words = self._source.words
        key = words.keys[word]
        if word < FIRST_WORD_ID:
            mark = "\n" if word == LINE_ID else key
            chance = search.chance_of_mark(mark) if len(mark) == 1 else 0
            return [Estimate(chance, chance, 0), _NOTHING, _NOTHING]
        usual = words.spelling(word) or self._new_words.get(word, key)
        frequency = self._source.frequency.item(word) if word < words.first_rare else 0
        spellings = [reshape(usual, shape) for shape in Shape]
        return [
            _NOTHING
            if spelling in spellings[:shape]
            else search.estimate(spelling, frequency * (spelling == usual or RARITY[shape]))
            for shape, spelling in enumerate(spellings)
        ]
