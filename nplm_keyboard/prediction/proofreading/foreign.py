"""Telling a quotation in another language from badly spelt words."""

from itertools import pairwise

import numpy as np

from nplm_keyboard.prediction.proofreading.known_words import KnownWords
from nplm_keyboard.prediction.proofreading.passage import Flags, Passage

# Even the weakest spellers get many of the commonest words right.
_COMMON = np.log(1e-4)
_RARE = np.log(2e-6)
_FEWEST_WORDS = 3
_MOST_COMMON, _LEAST_RARE = 0.26, 0.6


def own_words(passage: Passage, words: KnownWords) -> Flags:
    """The words that are in this language's alphabet, and not amid another language."""
    is_own = passage.is_word.copy()
    places = np.flatnonzero(is_own)
    keys = [passage.tokens[place].key for place in places.tolist()]
    entries = {key: words.get(key) for key in set(keys)}
    frequencies = np.zeros(len(is_own))
    frequencies[places] = [e.log_frequency if (e := entries[key]) else -np.inf for key in keys]
    letters = set(words.alphabet.letters)
    is_own[places] = [letters.issuperset(key) for key in keys]
    for start, stop in pairwise([*np.flatnonzero(passage.opens_sentence).tolist(), len(is_own)]):
        logs = frequencies[start:stop][passage.is_word[start:stop]]
        if len(logs) >= _FEWEST_WORDS and (logs > _COMMON).mean() <= _MOST_COMMON:
            is_own[start:stop] &= (logs < _RARE).mean() < _LEAST_RARE
    return is_own
