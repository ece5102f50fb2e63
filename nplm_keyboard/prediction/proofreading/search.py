"""The known words that look or sound like what was written."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from nplm_keyboard.prediction.proofreading.known_words import KnownWords
from nplm_keyboard.prediction.spelling import Speller, sound_of
from nplm_keyboard.system.arrays import top
from nplm_keyboard.text.casing import bare

_COMMON_WORDS = 8000
_KEYS_AT_ONCE = 64
_RARE_CHOICES = 12
_UNFINISHED_WORDS, _MOST_LEFT_OFF, _FINISHES = 2000, 3, 3
_SHORTEST_PARTED = 6
# These only order a shortlist, which the error model then scores.
_LETTER_WEIGHT, _SOUND_WEIGHT, _FREQUENCY_WEIGHT = 3, 2, 0.7


@lru_cache(4 * _COMMON_WORDS)
def sound_code(key: str) -> str:
    """Its Metaphone code or, in an alphabet that has none, its plain letters."""
    return sound_of(key) or bare(key)


class Search:
    def __init__(self, speller: Speller, words: KnownWords) -> None:
        self._speller = speller
        self._common = words.commonest[:_COMMON_WORDS]
        self._sounds = [sound_code(key) for key in self._common]
        # A word's frequency falls about as its rank rises.
        self._priors = -_FREQUENCY_WEIGHT * np.log1p(np.arange(len(self._common), dtype=np.float32))
        self._finishes: dict[str, list[str]] = defaultdict(list)
        for key in self._common[:_UNFINISHED_WORDS]:
            for cut in range(max(len(key) - _MOST_LEFT_OFF, 1), len(key)):
                self._finishes[key[:cut]].append(key)
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        for key, sound in zip(self._common, self._sounds, strict=True):
            if len(key) >= _SHORTEST_PARTED:
                self._by_sound[sound].append(key)

    def finishes(self, key: str) -> list[str]:
        """The commonest words that it would be with a few more letters."""
        return self._finishes.get(key, [])[:_FINISHES]

    def sounds_like_one_word(self, first: str, second: str) -> bool:
        """As `all ways` does, though it is not spelt like one."""
        joined = first + second
        return any(
            word not in (first, second) and OSA.distance(word, joined) <= 1
            for word in self._by_sound.get(sound_code(joined), ())
        )

    def common_words(self, keys: Sequence[str], count: int) -> list[list[str]]:
        """For each key. Any of their letters may differ, the first included."""
        found = []
        for first in range(0, len(keys), _KEYS_AT_ONCE):
            part = keys[first : first + _KEYS_AT_ONCE]
            letters = process.cdist(part, self._common, scorer=OSA.distance, dtype=np.int16)
            codes = [sound_code(key) for key in part]
            sounds = process.cdist(codes, self._sounds, scorer=OSA.distance, dtype=np.int16)
            promise = self._priors - (_LETTER_WEIGHT * letters + _SOUND_WEIGHT * sounds)
            for key, row, distances in zip(part, promise, letters, strict=True):
                best = top(row, count)
                near = best[distances[best] <= 2 + len(key) // 3]
                found.append([self._common[index] for index in near.tolist()])
        return found

    def any_words(self, key: str) -> list[str]:
        """However rare."""
        choices = {self._speller.keys[index] for index in self._speller.search(key).tolist()}
        near = process.extract(key, sorted(choices), scorer=OSA.distance, limit=_RARE_CHOICES)
        return [word for word, _, _ in near] + [
            w for w in choices if sound_code(w) == sound_code(key)
        ]
