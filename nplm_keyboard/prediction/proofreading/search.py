"""The known words that look or sound like what was written."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from nplm_keyboard.model.packed import SortedPacked
from nplm_keyboard.prediction.proofreading.known_words import KnownWords
from nplm_keyboard.prediction.spelling import Speller, sounds_of
from nplm_keyboard.system.arrays import top
from nplm_keyboard.text.casing import bare

_COMMON_WORDS = 8000
_KEYS_AT_ONCE = 32
_RARE_CHOICES = 12
_UNFINISHED_WORDS, _MOST_LEFT_OFF, _FINISHES = 2000, 3, 3
_SHORTEST_PARTED = 6
# These only order a shortlist, which the error model then scores.
_LETTER_WEIGHT, _SOUND_WEIGHT, _FREQUENCY_WEIGHT = 3, 2, 0.7


def _sound_codes(keys: list[str]) -> list[str]:
    """Each one's Metaphone code or, in an alphabet that has none, its plain letters."""
    return [sound or bare(key) for key, sound in zip(keys, sounds_of(keys), strict=True)]


@lru_cache(1024)
def _sound_code(key: str) -> str:
    return _sound_codes([key])[0]


class Search:
    def __init__(self, speller: Speller, words: KnownWords) -> None:
        self._speller = speller
        self._common = words.commonest(_COMMON_WORDS)
        self._sounds = _sound_codes(self._common)
        self._common_sounds = dict(zip(self._common, self._sounds, strict=True))
        # A word's frequency falls about as its rank rises.
        self._priors = -_FREQUENCY_WEIGHT * np.log1p(np.arange(len(self._common), dtype=np.float32))
        ranks = range(min(_UNFINISHED_WORDS, len(self._common)))
        self._ranks = sorted(ranks, key=self._common.__getitem__)
        self._unfinished = SortedPacked(self._common[rank] for rank in self._ranks)
        pairs = zip(self._sounds, self._common, strict=True)
        long = (f"{sound}\t{key}" for sound, key in pairs if len(key) >= _SHORTEST_PARTED)
        self._by_sound = SortedPacked(sorted(long))

    def sound_code(self, key: str) -> str:
        return self._common_sounds.get(key) or _sound_code(key)

    def finishes(self, key: str) -> list[str]:
        """The commonest words that it would be with a few more letters."""
        span = self._unfinished.starting_with(key)
        words = (self._common[rank] for rank in sorted(self._ranks[span.start : span.stop]))
        return [word for word in words if 0 < len(word) - len(key) <= _MOST_LEFT_OFF][:_FINISHES]

    def sounds_like_one_word(self, first: str, second: str) -> bool:
        """As `all ways` does, though it is not spelt like one."""
        joined = first + second
        start = _sound_code(joined) + "\t"
        lines = self._by_sound.within(self._by_sound.starting_with(start))
        words = (line.removeprefix(start) for line in lines)
        return any(w not in (first, second) and OSA.distance(w, joined) <= 1 for w in words)

    def common_words(self, keys: Sequence[str], count: int) -> list[list[str]]:
        """For each key. Any of their letters may differ, the first included."""
        found = []
        for first in range(0, len(keys), _KEYS_AT_ONCE):
            part = keys[first : first + _KEYS_AT_ONCE]
            letters = process.cdist(part, self._common, scorer=OSA.distance, dtype=np.int16)
            codes = [*map(self.sound_code, part)]
            sounds = process.cdist(codes, self._sounds, scorer=OSA.distance, dtype=np.int16)
            for key, distances, by_ear in zip(part, letters, sounds, strict=True):
                costs = _LETTER_WEIGHT * distances + _SOUND_WEIGHT * by_ear
                best = top(self._priors - costs, count)
                near = best[distances[best] <= 2 + len(key) // 3]
                found.append([self._common[index] for index in near.tolist()])
        return found

    def any_words(self, key: str) -> list[str]:
        """However rare."""
        choices = sorted(set(self._speller.keys.take(self._speller.search(key))))
        near = process.extract(key, choices, scorer=OSA.distance, limit=_RARE_CHOICES)
        sounded, own = zip(choices, _sound_codes(choices), strict=True), _sound_code(key)
        return [word for word, _, _ in near] + [word for word, sound in sounded if sound == own]
