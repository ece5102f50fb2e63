"""The words that a model knows, each with its usual spelling."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.text.casing import bare
from nplm_keyboard.text.segmenting import is_unspaced
from nplm_keyboard.text.tokeniser import CODE, LINE, START, SYMBOLS, UNKNOWN

START_ID = SYMBOLS.index(START)
UNKNOWN_ID = SYMBOLS.index(UNKNOWN)
LINE_ID = SYMBOLS.index(LINE)
CODE_ID = SYMBOLS.index(CODE)
FIRST_WORD_ID = len(SYMBOLS)


def prefix_range(keys: Sequence[str], prefix: str, first: int = 0) -> range:
    """Where the keys that start with `prefix` lie, given that `keys[first:]` is sorted."""
    start = bisect_left(keys, prefix, first)
    return range(start, bisect_left(keys, prefix + "\U0010ffff", start))


class Vocabulary:
    """Ids are the symbols, then `words`. These come in key order, so a prefix is a slice of ids.

    `also_lower` holds the keys of usually capitalised words that are right in lower case as well
    (March, march). Any other capitalised word is a name, and never loses its capital.
    """

    def __init__(self, words: Iterable[str], also_lower: Iterable[str] = ()) -> None:
        self.spellings = [*SYMBOLS, *words]
        self.keys = _keys(self.spellings)
        self.also_lower = frozenset(also_lower)
        self._all_unspaced = all(map(is_unspaced, islice(self.keys, FIRST_WORD_ID, None)))
        first_unspaced = bisect_left(self.keys, "\u3400", FIRST_WORD_ID)
        self.has_unspaced = any(map(is_unspaced, self.keys[first_unspaced:]))
        self._ids = dict(zip(self.keys, range(len(self.keys)), strict=True))

    @cached_property
    def _bare_ids(self) -> dict[str, int]:
        return {
            bare(key): index
            for index, key in enumerate(self.keys)
            if "'" in key or (not key.isascii() and key.isalpha())
        }

    def __len__(self) -> int:
        return len(self.keys)

    def __contains__(self, key: str) -> bool:
        return key in self._ids

    @property
    def words(self) -> list[str]:
        return self.spellings[FIRST_WORD_ID:]

    def id_of(self, key: str) -> int:
        """`dont` and `cafe` read as `don't` and `café`; any other word is UNKNOWN_ID.

        Where all its words are unspaced, a spaced one is a code, as `mp3` is elsewhere.
        """
        found = self._ids.get(key)
        if found is not None:
            return found
        if self._all_unspaced and not is_unspaced(key):
            return CODE_ID
        return self._bare_ids.get(key, UNKNOWN_ID)

    def could_hold(self, key: str) -> bool:
        """Whether the word is written as some of its own are: with spaces between, or without."""
        return self.has_unspaced if is_unspaced(key) else not self._all_unspaced

    def starting_with(self, prefix: str) -> range:
        return prefix_range(self.keys, prefix, FIRST_WORD_ID)

    def is_name(self, index: int) -> bool:
        key = self.keys[index]
        return self.spellings[index] != key and key not in self.also_lower


class Lexicon:
    """Correct words too rare for the vocabulary, in key order, each with a relative weight."""

    def __init__(self, spellings: list[str], weights: list[int]) -> None:
        self.spellings = spellings
        self.keys = _keys(spellings)
        self.weights = weights
        shares = np.array(weights, np.float32)
        #: Each word's part of the weight of all.
        self.shares: Floats = shares / max(shares.sum(), 1)

    def index_of(self, key: str) -> int | None:
        index = bisect_left(self.keys, key)
        return index if self.keys[index : index + 1] == [key] else None


def _keys(spellings: list[str]) -> list[str]:
    # Stored spellings are normalised already, and most can serve as their own keys.
    return [word if word.islower() else word.lower() for word in spellings]
