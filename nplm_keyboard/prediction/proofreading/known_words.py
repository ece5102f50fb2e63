"""The words of a model's vocabulary and lexicon, and how word-like any other string is."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from nplm_keyboard.model.format import Model
from nplm_keyboard.model.packed import SortedPacked
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.prediction.mistakes import mark_ends
from nplm_keyboard.prediction.proofreading.alphabet import SIZE, Alphabet, runs
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.text.language import Language

_LETTER_SAMPLE = 20_000
_SHORTEST_PART = 3
_REMEMBERED, _KEPT = 20_000, 4000  # while a text is checked, and from one text to the next
_SHORTEST_STEM, _LONGEST_ENDING, _ANALOGIES = 4, 4, 16


class Entry(NamedTuple):
    spelling: str
    id: int  # UNKNOWN_ID outside the vocabulary
    log_share: float  # of that id's probability
    log_frequency: float
    is_name: bool


class KnownWords:
    def __init__(self, model: Model, frequency: Floats, language: Language) -> None:
        self._vocabulary, self._lexicon = model.vocabulary, model.lexicon
        self._language = language
        self.get = lru_cache(_REMEMBERED)(self._get)
        self._swappable = lru_cache(_REMEMBERED)(self._find_swappable)
        self._best_log_share = np.log(model.lexicon.shares.max(initial=1e-30))
        self._log_frequency = np.log(frequency + 1e-12)
        self.log_unknown: float = self._log_frequency.item(UNKNOWN_ID)
        ranked = np.argsort(-frequency[FIRST_WORD_ID:], kind="stable") + FIRST_WORD_ID
        self._ranked = ranked[:_LETTER_SAMPLE].astype(np.int32)
        commonest = self.commonest()
        self._backwards = SortedPacked(sorted(key[::-1] for key in commonest))
        self.alphabet = Alphabet(commonest)
        codes = self.alphabet.encode([mark_ends(key) for key in commonest])
        triples = np.bincount(runs(codes, 3).ravel(), minlength=SIZE**3).reshape(SIZE, SIZE, SIZE)
        triples[..., 0] = 0
        pairs = triples.sum(0) + 0.1
        smoothed = triples + 2 * pairs / pairs.sum(-1, keepdims=True)
        self._letter_logs = np.log(smoothed / smoothed.sum(-1, keepdims=True)).astype(np.float32)
        self._letter_logs[..., 0] = 0

    def let_go(self) -> None:
        for remembered in (self.get, self._swappable):
            if remembered.cache_info().currsize > _KEPT:
                remembered.cache_clear()

    def commonest(self, count: int = _LETTER_SAMPLE) -> list[str]:
        return self._vocabulary.keys.take(self._ranked[:count].astype(np.intp))

    def _get(self, key: str) -> Entry | None:
        """A known word with a clitic, such as a possessive, is known too."""
        if entry := self._listed(key):
            return entry
        front, stem, back = self.cut_clitics(key)
        if stem == key or not (entry := self._listed(stem)):
            return None
        log_share = min(entry.log_frequency, self.log_unknown) + self._best_log_share
        spelling = front + entry.spelling + back
        return Entry(spelling, UNKNOWN_ID, log_share, log_share + self.log_unknown, entry.is_name)

    def cut_clitics(self, key: str) -> tuple[str, str, str]:
        """What is joined to a word's front, its stem, and what is joined to its end."""
        if "'" not in key:
            return "", key, ""
        front = next((c for c in self._language.front_clitics if key.startswith(c)), "")
        rest = key.removeprefix(front)
        back = next((c for c in self._language.end_clitics if rest.endswith(c)), "")
        return front, rest.removesuffix(back), back

    def _listed(self, key: str) -> Entry | None:
        vocabulary = self._vocabulary
        if (index := vocabulary.find(key)) is not None:
            log_frequency = self._log_frequency.item(index)
            is_name = vocabulary.is_name(index)
            return Entry(vocabulary.spellings[index], index, 0, log_frequency, is_name)
        if (rare := self._lexicon.index_of(key)) is None:
            return None
        spelling, log_share = (
            self._lexicon.spellings[rare],
            float(np.log(self._lexicon.shares[rare])),
        )
        return Entry(spelling, UNKNOWN_ID, log_share, log_share + self.log_unknown, spelling != key)

    def is_in_vocabulary(self, key: str) -> bool:
        return key in self._vocabulary

    def log_likeness(self, keys: list[str]) -> Floats:
        """The log probability of each, letter by letter."""
        codes = self.alphabet.encode([mark_ends(key) for key in keys])
        logs: Floats = self._letter_logs.ravel()[runs(codes, 3)].sum(1)
        return logs

    def splits(self, key: str) -> list[str]:
        """Into two words. Where words are joined freely, two long ones make a compound instead."""
        longest = _SHORTEST_PART + 1 if self._language.compound_links else len(key)
        return [
            f"{key[:cut]} {key[cut:]}"
            for cut in range(1, len(key))
            if key[:cut] in self._vocabulary
            and key[cut:] in self._vocabulary
            and min(cut, len(key) - cut) <= longest
        ]

    def is_compound(self, key: str) -> bool:
        """Of known words, in a language that joins them freely."""
        return any(
            self._listed(rest := key[cut + len(link) :]) or self.is_compound(rest)
            for link in self._language.compound_links
            for cut in range(_SHORTEST_PART, len(key) - len(link) - _SHORTEST_PART)
            if key.startswith(link, cut) and key[:cut] in self._vocabulary
        )

    def regularity(self, key: str, near: Iterable[str]) -> float:
        """From 0 to 1, how like an inflection of one of these known words an unlisted one is."""
        stems = {word: Prefix.similarity(key, word) for word in near if " " not in word}
        # The stem's last letter goes with the ending, since it often decides which is right.
        shares = (
            self._swappable(word[stem - 1 :], key[stem - 1 :])
            for word, stem in stems.items()
            if stem >= max(_SHORTEST_STEM, len(key) - _LONGEST_ENDING, len(word) - _LONGEST_ENDING)
        )
        return max(shares, default=0)

    def _find_swappable(self, ending: str, other: str) -> float:
        """The share of the words with one ending that are known with the other too."""
        span = self._backwards.starting_with(ending[::-1])
        sample = [self._backwards[index] for index in span[:: len(span) // _ANALOGIES + 1]]
        stems = [word[len(ending) :][::-1] for word in sample]
        return sum(self._listed(stem + other) is not None for stem in stems) / (len(stems) + 2)

    def known_parts(self, key: str) -> tuple[int, int]:
        """The letters in the longest known word that it starts with, and ends with."""
        lengths = range(len(key) - 1, _SHORTEST_PART - 1, -1)
        return (
            next((n for n in lengths if key[:n] in self._vocabulary), 0),
            next((n for n in lengths if key[-n:] in self._vocabulary), 0),
        )
