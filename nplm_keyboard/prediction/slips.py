"""Telling a writer's misspellings, which are never offered back, from their names and jargon."""

from functools import lru_cache

import numpy as np
from rapidfuzz.distance import OSA

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.prediction.source import Knowledge
from nplm_keyboard.prediction.spelling import sound_of
from nplm_keyboard.text.casing import Usage, key_of
from nplm_keyboard.text.segmenting import is_unspaced

_COMMON = 3e-6  # of all tokens
# A word is a slip if a known one explains it better than a new word would, whose log chance is:
_NEW_WORD, _NEW_LETTER = -11.0, -1.5


class Slips:
    def __init__(self, knowledge: Knowledge) -> None:
        self._words, self._speller = knowledge.words, knowledge.speller
        language = knowledge.model.language
        self._possessive = language.possessive
        self._proper = {key_of(word) for word in language.proper_words}
        self._capital_nouns = language.capitalises_nouns
        self._nearest = lru_cache(4096)(self._find_nearest)

    def clear(self) -> None:
        self._nearest.cache_clear()

    def meant_by(self, key: str, usage: Usage) -> int | None:
        """The known word that this one, which no model has, is a misspelling of."""
        if is_unspaced(key) or " " in key:
            return None
        stem = key.removesuffix(self._possessive)
        if (known := self._words.find(stem)) is not None and known < self._words.first_other:
            return None
        meant = self._nearest(stem)
        if meant is None or usage.spelling == key:
            return meant
        # Names are exempt, as one lies close to another. No one is called Wensday, though.
        if self._words.keys[meant] in self._proper:
            return meant
        is_common = self._speller.log_frequency[meant] > np.log(_COMMON)
        # A word seen only where any word takes a capital may or may not be a name.
        may_be_plain = not usage.is_name or self._capital_nouns
        is_close = OSA.distance(stem, self._words.keys[meant]) <= 2
        return meant if may_be_plain and is_common and is_close else None

    def _find_nearest(self, key: str) -> int | None:
        if (marked := self._words.vocabulary.id_of(key)) >= FIRST_WORD_ID:
            return marked
        keys, singular = self._words.keys, key.removesuffix("s")
        # A new plural is no slip for its own singular.
        near = [
            word
            for word in dict.fromkeys(self._speller.search(key).tolist())
            if keys[word].removesuffix(self._possessive) != singular
        ]
        log_chances = self._speller.log_frequency[near]
        budgets = np.full(len(near), np.inf, np.float32)
        mistakes = self._speller.mistakes(key, [keys[word] for word in near], budgets)
        scores = np.where(mistakes.is_unfinished, -np.inf, log_chances - mistakes.costs)
        order: list[int] = (-scores).argsort(kind="stable").tolist()
        if order and scores[order[0]] > _NEW_WORD + _NEW_LETTER * len(key):
            return int(near[order[0]])
        for place in order:
            word = keys[near[place]]
            reach = 1 + (len(key) >= 9 or (len(key) >= 4 and sound_of(word) == sound_of(key)))
            if OSA.distance(key, word) <= reach:
                return int(near[place])
        return None
