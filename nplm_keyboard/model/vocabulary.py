"""The words that a model knows, each with its usual spelling."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

import numpy as np

from nplm_keyboard.model.packed import Packed
from nplm_keyboard.system.arrays import Floats, Ids
from nplm_keyboard.text.casing import bare
from nplm_keyboard.text.segmenting import is_unspaced
from nplm_keyboard.text.tokeniser import CODE, LINE, START, SYMBOLS, UNKNOWN

START_ID = SYMBOLS.index(START)
UNKNOWN_ID = SYMBOLS.index(UNKNOWN)
LINE_ID = SYMBOLS.index(LINE)
CODE_ID = SYMBOLS.index(CODE)
FIRST_WORD_ID = len(SYMBOLS)
_SYMBOL_IDS = {symbol: index for index, symbol in enumerate(SYMBOLS)}
_TAKEN_SINGLY = 30


def prefix_range(keys: Sequence[str], prefix: str) -> range:
    """Where the keys that start with `prefix` lie, given that they are sorted."""
    start = bisect_left(keys, prefix)
    return range(start, bisect_left(keys, prefix + "\U0010ffff", start))


class Vocabulary:
    """Ids are the symbols, then `words`. These come in key order, so a prefix is a slice of ids.

    `also_lower` holds the keys of usually capitalised words that are right in lower case as well
    (March, march). Any other capitalised word is a name, and never loses its capital.
    """

    def __init__(self, words: Iterable[str], also_lower: Iterable[str] = ()) -> None:
        self.spellings = Packed([*SYMBOLS, *words])
        # Stored spellings are normalised already, so lower case makes keys of them.
        self.keys = keys = self.spellings.lowered(FIRST_WORD_ID)
        self.also_lower = frozenset(also_lower)
        self._all_unspaced = all(map(is_unspaced, islice(keys, FIRST_WORD_ID, None)))
        late = range(bisect_left(keys, "\u3400", FIRST_WORD_ID), len(keys))
        self.has_unspaced = any(is_unspaced(keys[index]) for index in late)

    @cached_property
    def _bare_ids(self) -> dict[str, int]:
        marked = self.keys.beyond_ascii(or_with="'")
        return {
            plain: index
            for index, key in zip(marked.tolist(), self.keys.take(marked), strict=True)
            if ("'" in key or key.isalpha()) and (plain := bare(key)) != key
        }

    def __len__(self) -> int:
        return len(self.keys)

    def __contains__(self, key: str) -> bool:
        return key in self.keys or key in _SYMBOL_IDS

    @property
    def words(self) -> list[str]:
        return self.spellings.within(range(FIRST_WORD_ID, len(self)))

    def find(self, key: str) -> int | None:
        return self.keys.find(key) or _SYMBOL_IDS.get(key)

    def id_of(self, key: str) -> int:
        """`dont` and `cafe` read as `don't` and `café`; any other word is UNKNOWN_ID.

        Where all its words are unspaced, a spaced one is a code, as `mp3` is elsewhere.
        """
        found = self.find(key)
        if found is not None:
            return found
        if self._all_unspaced and not is_unspaced(key):
            return CODE_ID
        return self._bare_ids.get(key, UNKNOWN_ID)

    def could_hold(self, key: str) -> bool:
        """Whether the word is written as some of its own are: with spaces between, or without."""
        return self.has_unspaced if is_unspaced(key) else not self._all_unspaced

    def starting_with(self, prefix: str) -> range:
        return self.keys.starting_with(prefix)

    def is_name(self, index: int) -> bool:
        key = self.keys[index]
        return self.spellings[index] != key and key not in self.also_lower


class Lexicon:
    """Correct words too rare for the vocabulary, in key order, each with a relative weight."""

    def __init__(self, spellings: list[str], weights: list[int]) -> None:
        self.spellings = Packed(spellings)
        self.keys = self.spellings.lowered()
        self.weights = np.fromiter(weights, np.int32, len(weights))
        #: Each word's part of the weight of all.
        self.shares: Floats = (self.weights / max(self.weights.sum(), 1)).astype(np.float32)

    def index_of(self, key: str) -> int | None:
        return self.keys.find(key)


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

    def take(self, ids: Ids) -> list[str]:
        if len(ids) <= _TAKEN_SINGLY:
            return [self[word] for word in ids.tolist()]
        rarer = (ids >= self.first_rare).nonzero()[0]
        if not len(rarer):
            return self._common.take(ids)
        keys = self._common.take(ids % self.first_rare)
        rest = ids.take(rarer)
        if len(rest) > _TAKEN_SINGLY and rest.max() < self.first_other:
            found = self._rare.take(rest - self.first_rare)
        else:
            found = [self[word] for word in rest.tolist()]
        for place, key in zip(rarer.tolist(), found, strict=True):
            keys[place] = key
        return keys
