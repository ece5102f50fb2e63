"""Spelling help: which known words a mistyped start could stand for."""

from functools import cached_property, lru_cache

import jellyfish
import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq, Levenshtein

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, Lexicon, Vocabulary, prefix_range
from nplm_keyboard.prediction.edit_costs import align
from nplm_keyboard.system.arrays import Floats, Ids, top
from nplm_keyboard.text.casing import bare

# Costs are in nats. Every correction pays this, since most words are typed correctly.
_MISTAKE_COST = 2.5
#: Hardly any wrong letter costs less.
LEAST_COST = _MISTAKE_COST + 2
_MARKS_ONLY_COST = 1.0  # a missing apostrophe or accent
_SOUND_COST = 1.2  # for each difference in the Metaphone code
_UNFINISHED_COST = 1.5  # matching only the start of a word
_MAX_COST = 21.0
_MAX_LENGTH = 24
_COMMON = 3e-6  # of all tokens
_SOUND_BYTES = 8
_BY_LETTER_SET, _BY_LETTERS, _BY_SOUND, _SOUNDED_OUT = 400, 90, 40, 60


def _sound(key: str) -> str:
    # Metaphone has no rule for the f in enough and laugh.
    return jellyfish.metaphone(key[:-2] + "f" if key.endswith(("ough", "augh")) else key)


def _letter_sets(keys: list[str]) -> NDArray[np.uint32]:
    """A bit for each letter that a word holds. Letters outside a to z share one."""
    codes = np.frombuffer("".join(keys).encode("ascii", "replace"), np.uint8)
    starts = np.cumsum([0, *map(len, keys[:-1])])
    return np.bitwise_or.reduceat(np.uint32(1) << (codes & 31), starts)


class Speller:
    """Numbers the vocabulary's words by their ids, and the lexicon's after them."""

    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon, frequency: Floats) -> None:
        """`frequency` covers the vocabulary and then the lexicon."""
        self._vocabulary, self._lexicon = vocabulary, lexicon
        self.keys = vocabulary.keys + lexicon.keys
        self._log_frequency = np.log(frequency)
        self._lengths = np.fromiter(map(len, self.keys), np.float32, len(self.keys))
        self._reachable = lru_cache(4)(self._find_reachable)  # the same for a word's later letters

    @cached_property
    def _sounds(self) -> tuple[NDArray[np.bytes_], Ids]:
        """The vocabulary's Metaphone codes in order, and the word of each."""
        keys = self._vocabulary.keys[FIRST_WORD_ID:]
        codes = np.array([_sound(key).encode() for key in keys], dtype=f"S{_SOUND_BYTES}")
        order = codes.view(">u8").argsort(kind="stable")
        return codes[order], order + FIRST_WORD_ID

    @cached_property
    def _letters(self) -> NDArray[np.uint32]:
        return _letter_sets(self.keys)

    def _beginning(self, start: str) -> list[range]:
        rare = prefix_range(self._lexicon.keys, start)
        offset = len(self._vocabulary)
        return [
            self._vocabulary.starting_with(start),
            range(rare.start + offset, rare.stop + offset),
        ]

    def _find_reachable(self, typed: str) -> tuple[Ids, NDArray[np.uint32], Floats]:
        """The words that `typed` may be a start of, with their letter sets and log frequencies."""
        # The first letter is usually right; if not, it was swapped, added or left out.
        starts = {typed[1] + typed[0], typed[1:3], *(vowel + typed[:3] for vowel in "aeiouh")}
        starts |= {vowel + typed[1:4] for vowel in "aeiou"}
        starts = {typed[0], *(start for start in starts if start[0] != typed[0])}
        ranges = [span for start in sorted(starts) for span in self._beginning(start) if span]
        ids = np.concatenate([np.arange(span.start, span.stop) for span in [range(0), *ranges]])
        return ids, self._letters.take(ids), self._log_frequency.take(ids)

    def search(self, typed: str) -> Ids:
        """A shortlist of words that share most of their letters, or their sound, with `typed`."""
        if not 2 <= len(typed) <= _MAX_LENGTH:
            return np.empty(0, np.intp)
        ids, letters, log_frequency = self._reachable(typed[:4])
        if not len(ids):
            return self._sounding_like(typed)
        if len(ids) > _BY_LETTER_SET:
            # Comparing sets of letters is many times quicker than comparing their order.
            wanted = _letter_sets([typed])[0]
            common, extra = np.bitwise_count(letters & wanted), np.bitwise_count(letters & ~wanted)
            ids = ids[top(log_frequency + 7 * common - 2 * extra, _BY_LETTER_SET)]
        choices = [self.keys[index] for index in ids.tolist()]
        shared = process.cdist([typed], choices, scorer=LCSseq.similarity, dtype=np.float32)[0]
        unshared = np.minimum(self._lengths[ids] - shared, 6)
        promise = 3.5 * shared - 0.8 * unshared + 0.5 * self._log_frequency[ids]
        return np.concatenate([ids[top(promise, _BY_LETTERS)], self._sounding_like(typed)])

    def _sounding_like(self, typed: str) -> Ids:
        code = _sound(typed).encode()[: _SOUND_BYTES - 1]
        if not code:
            return np.empty(0, np.intp)
        codes, words = self._sounds
        start, stop = codes.searchsorted(np.array([code, code + b"\xff"], codes.dtype))
        ids = words[start:stop]
        promise = self._log_frequency[ids] + 4 * (codes[start:stop] == code)
        return ids[top(promise, _BY_SOUND)]

    def costs(self, typed: str, keys: list[str], budgets: Floats) -> Floats:
        """What each word pays for `typed` not being its start.

        It may be infinite where it would pass the word's budget.
        """
        result = np.full(len(keys), np.inf, np.float32)
        plain = bare(typed)
        if not keys or not 2 <= len(plain) <= _MAX_LENGTH:
            return result
        words = [key if key.isalpha() and key.isascii() else bare(key) for key in keys]
        table, lengths = align(plain, words)
        table += np.float32(_UNFINISHED_COST) * (np.arange(len(table))[:, None] != lengths)
        table[:2] = np.where(lengths == 1, table[:2], np.inf)
        matched, costs = table.argmin(0), table.min(0)
        least = np.where(costs > _UNFINISHED_COST, costs + _MISTAKE_COST, _MARKS_ONLY_COST)
        best = (least < np.minimum(budgets, _MAX_COST)).nonzero()[0]
        best = best[top((budgets - costs)[best], _SOUNDED_OUT)]
        if not len(best):
            return result
        pairs = zip(best.tolist(), matched[best].tolist(), strict=True)
        starts = [words[row][:length] for row, length in pairs]
        sounds = process.cdist([_sound(plain)], [*map(_sound, starts)], scorer=Levenshtein.distance)
        result[best] = _MISTAKE_COST + costs[best] + _SOUND_COST * sounds[0]
        for row, start in zip(best.tolist(), starts, strict=True):
            # Dropping an apostrophe that the writer did type is an ordinary mistake.
            if start == plain and plain == typed:
                result[row] = _MARKS_ONLY_COST
        result[result > _MAX_COST] = np.inf
        return result

    def is_misspelling(self, key: str, maybe_name: bool) -> bool:
        """Whether an unknown word is too close to a known one to be trusted.

        A word seen only where any word takes a capital may be a name, and is held back only if
        it is close to a common word.
        """
        if self._lexicon.index_of(key) is not None or key in self._vocabulary:
            return False
        if key.endswith("'s"):
            return self.is_misspelling(key[:-2], maybe_name)
        singular = key.removesuffix("s")  # a new plural is no slip for its own singular
        near = self.search(key)
        if maybe_name:
            near = near[self._log_frequency[near] > np.log(_COMMON)]
        for word in (self.keys[index] for index in near.tolist()):
            reach = 1 + (len(key) >= 9) + (len(key) >= 4 and _sound(word) == _sound(key))
            if word.removesuffix("'s") != singular and OSA.distance(key, word) <= min(reach, 2):
                return True
        return False
