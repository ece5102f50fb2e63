"""Telling a writer's misspellings, which are never offered back, from their names and jargon."""

import math
import re
from functools import cached_property

import numpy as np
from rapidfuzz.distance import OSA

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.prediction.source import Knowledge
from nplm_keyboard.prediction.spelling import sound_of
from nplm_keyboard.system.arrays import top
from nplm_keyboard.system.text_caches import text_cache
from nplm_keyboard.text.casing import Usage, key_of
from nplm_keyboard.text.segmenting import is_unspaced
from nplm_keyboard.text.slips import may_be_slip_for

_COMMON = math.log(1.5e-6)  # of all tokens
# A known word's log frequency, less the cost of the mistakes, plus this for each letter that they
# explain, says how plainly a word is its misspelling.
_FOR_A_LETTER, _TELLING_LETTERS = 1.5, 12
_PLAINLY, _PROBABLY, _LIKELY = -5.0, -8.0, -9.5
_SHORTEST_STEM, _SHORTEST_PART, _START = 4, 3, 3
_PROBES, _PRODUCTIVE = 600, 3  # an affix is productive if so many of the probes take it
_SYLLABLE = re.compile(r"[aeiouy]+(?!$)|[aiouy]$")


def _sounds_alike(one: str, other: str) -> bool:
    """Metaphone drops vowels, so a short code says little unless the syllables agree too."""
    code = sound_of(one)
    more = abs(len(_SYLLABLE.findall(one)) - len(_SYLLABLE.findall(other)))
    return bool(code) and code == sound_of(other) and more <= (len(one) > 5)


class Slips:
    def __init__(self, knowledge: Knowledge) -> None:
        self._words, self._speller = knowledge.words, knowledge.speller
        language = knowledge.model.language
        self._possessive = language.possessive
        self._proper = {key_of(word) for word in language.proper_words}
        self._capital_nouns = language.capitalises_nouns
        self._nearest = text_cache(4096, self._find_nearest)

    def meant_by(self, key: str, usage: Usage) -> int | None:
        """The known word that this one, which the vocabulary lacks, is a misspelling of."""
        if is_unspaced(key) or " " in key:
            return None
        stem = key.removesuffix(self._possessive)
        if (known := self._words.find(stem)) is not None and known < self._words.first_other:
            # A rare name does not vouch for the same letters in lower case: Gard, gard.
            is_rare_name = known >= self._words.first_rare and self._words.spelling(known) != stem
            if not (is_rare_name and usage.spelling == key):
                return None
        meant = self._nearest(stem)
        if meant is None or usage.spelling == key:
            return meant
        # Names are exempt, as one lies close to another. No one is called Wensday, though.
        if self._words.keys[meant] in self._proper:
            return meant
        # A word seen only where any word takes a capital may or may not be a name.
        may_be_plain = not usage.is_name or self._capital_nouns
        is_close = OSA.distance(stem, self._words.keys[meant]) <= 2
        return meant if may_be_plain and self._is_common(meant) and is_close else None

    def _find_nearest(self, key: str) -> int | None:
        if (marked := self._words.vocabulary.id_of(key)) >= FIRST_WORD_ID:
            return marked
        keys, singular = self._words.keys, key.removesuffix("s")
        # A new plural is no slip for its own singular.
        near = [
            word
            for word in dict.fromkeys(self._speller.search(key).tolist())
            if keys[word].removesuffix(self._possessive) not in (singular, key)
        ]
        log_chances = self._speller.log_frequency[near]
        budgets = np.full(len(near), np.inf, np.float32)
        mistakes = self._speller.mistakes(key, [keys[word] for word in near], budgets)
        scores = log_chances - mistakes.costs + _FOR_A_LETTER * min(len(key), _TELLING_LETTERS)
        order = (-scores).argsort(kind="stable")
        ranked = [near[place] for place in order.tolist()]
        finished = order[~mistakes.is_unfinished[order]]
        closest, best = (near[finished[0]], scores[finished[0]]) if len(finished) else (0, -np.inf)
        if best > _PLAINLY or (best > _LIKELY and keys[closest] in self._proper):
            return closest
        if best > _PROBABLY and self._is_common(closest) and keys[closest][:_START] == key[:_START]:
            return closest
        is_well_formed = self._is_well_formed(key)
        common = [word for word in ranked if self._is_common(word)]
        if is_well_formed:  # it is then a slip only for a word with the same stem, as `hopeing` is
            common = [word for word in common if keys[word][:_START] == key[:_START]]
        if by_ear := [word for word in common if _sounds_alike(key, keys[word])]:
            return int(by_ear[0])
        for word in common if is_well_formed else ranked:
            is_alike = _sounds_alike(key, keys[word])
            # A second edit proves little unless the word is common, and this one is no coinage.
            is_near = OSA.distance(key, keys[word]) == 1 or is_alike
            is_near = is_near or (word in common and not is_well_formed)
            if is_near and may_be_slip_for(key, keys[word], is_alike):
                return int(word)
        return int(ranked[0]) if best > _LIKELY and not is_well_formed else None

    def _is_common(self, word: int) -> bool:
        return bool(self._speller.log_frequency[word] > _COMMON)

    @cached_property
    def _probes(self) -> list[str]:
        frequency = self._speller.log_frequency[: self._words.first_rare]
        common = (self._words.keys[word] for word in top(frequency, 2 * _PROBES).tolist())
        return [key for key in common if len(key) >= _SHORTEST_STEM]

    def _is_well_formed(self, key: str) -> bool:
        """As jargon often is: two words, or one with an affix that many others take."""
        known = self._words.vocabulary
        for cut in range(1, len(key)):
            front, back = key[:cut], key[cut:]
            if min(cut, len(back)) > _SHORTEST_PART and front in known and back in known:
                return True
            for stem, pattern in ((front, "{}" + back), (back, front + "{}")):
                if len(stem) >= _SHORTEST_STEM and stem in known and len(key) - len(stem) > 1:
                    takers = sum(pattern.format(probe) in known for probe in self._probes)
                    if takers >= _PRODUCTIVE:
                        return True
        return False
