"""The words that a model knows, each with its usual spelling."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, pairwise

import numpy as np

from nplm_keyboard.model.word_table import KEYS_AT_ONCE
from nplm_keyboard.system.arrays import Floats, Ids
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


class _Packed(Sequence[str]):
    """The lines of one string in UTF-8, which take a tenth of the memory of as many strings."""

    def __init__(self, text: str) -> None:
        self._data = text.encode()
        is_end = np.frombuffer(self._data, np.uint8) == ord("\n")
        self._starts = np.append(0, is_end.nonzero()[0] + 1).astype(np.int32).data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __iter__(self) -> Iterator[str]:
        return (line for block in self.blocks() for line in block[:-1].split("\n"))

    def __getitem__(self, index: int) -> str:  # type: ignore[override]
        return self._data[self._starts[index] : self._starts[index + 1] - 1].decode()

    def blocks(self) -> Iterator[str]:
        """Whole lines, a few thousand at a time."""
        bounds = [*self._starts[:-1:KEYS_AT_ONCE], len(self._data)]
        return (self._data[start:end].decode() for start, end in pairwise(bounds))

    def beyond_ascii(self) -> Ids:
        """The lines that hold any other character."""
        places = (np.frombuffer(self._data, np.uint8) > 127).nonzero()[0]
        lines = np.searchsorted(np.asarray(self._starts), places, "right")
        distinct: Ids = lines[np.diff(lines, prepend=0) > 0] - 1
        return distinct


class Lexicon:
    """Correct words too rare for the vocabulary, in key order, each with a relative weight."""

    def __init__(self, spellings: list[str], weights: list[int]) -> None:
        text = "\n".join([*spellings, ""])
        self.spellings: Sequence[str] = _Packed(text)
        self.keys = _Packed(text.lower())
        self.weights = np.array(weights, np.int32)
        #: Each word's part of the weight of all.
        self.shares: Floats = (self.weights / max(self.weights.sum(), 1)).astype(np.float32)

    def index_of(self, key: str) -> int | None:
        index = bisect_left(self.keys, key)
        return index if index < len(self.keys) and self.keys[index] == key else None


class AllKeys(Sequence[str]):
    """By id: the vocabulary's tokens, then the lexicon's words, then `others`."""

    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon) -> None:
        self._common, self._rare = vocabulary.keys, lexicon.keys
        self.first_rare, self.first_other = len(vocabulary), len(vocabulary) + len(lexicon.keys)
        self.others: list[str] = []

    def __len__(self) -> int:
        return self.first_other + len(self.others)

    def __getitem__(self, word: int) -> str:  # type: ignore[override]
        if word < self.first_rare:
            return self._common[word]
        if word < self.first_other:
            return self._rare[word - self.first_rare]
        return self.others[word - self.first_other]

    def __iter__(self) -> Iterator[str]:
        return chain(self._common, self._rare, self.others)

    def take(self, ids: list[int]) -> list[str]:
        common, size = self._common, self.first_rare
        return [common[word] if word < size else self[word] for word in ids]


def _keys(spellings: list[str]) -> list[str]:
    # Stored spellings are normalised already, and most can serve as their own keys.
    return [word if word.islower() else word.lower() for word in spellings]
