"""One numbering of words, which all sources share."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.memory import Hashes, hash_keys
from nplm_keyboard.model.vocabulary import UNKNOWN_ID, AllKeys, Lexicon, Vocabulary
from nplm_keyboard.system.arrays import Ids

_REMEMBERED, _REMEMBERED_PREFIXES = 4096, 256
# Room in a table by id for the words that are yet to be met.
_SPARE_IDS = 4096
_Value = TypeVar("_Value", bound=np.generic)


class Words:
    """The vocabulary's tokens, then the lexicon's words, then any other in the order met.

    That order depends on what was read before, so no result may depend on it.
    """

    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon) -> None:
        self.vocabulary, self.lexicon = vocabulary, lexicon
        self.keys = AllKeys(vocabulary, lexicon)
        self.first_rare, self.first_other = self.keys.first_rare, self.keys.first_other
        self._others: dict[str, int] = {}
        self._tuned_rows: dict[str, int] = {}
        self._hashes: Hashes = np.zeros(0, np.uint64)  # by id; 0 until it is wanted
        # The model's words are packed, and the same few thousand are wanted again and again.
        self.key_of = lru_cache(_REMEMBERED)(self.keys.__getitem__)
        self.id_of = lru_cache(_REMEMBERED)(self._id_of)
        self.starting_with = lru_cache(_REMEMBERED_PREFIXES)(self._starting_with)

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def met(self) -> int:
        return len(self._others)

    def drop_others(self) -> None:
        self.keys.others.clear()
        self._others.clear()
        self._hashes[self.first_other :] = 0
        for cache in (self.key_of, self.id_of, self.starting_with):
            cache.cache_clear()

    def keys_of(self, ids: Iterable[int]) -> list[str]:
        return [*map(self.key_of, ids)]

    def with_room(self, table: NDArray[_Value]) -> NDArray[_Value]:
        """That table by id or, where the words have outgrown it, a longer one of zeros."""
        return table if len(table) >= len(self) else np.zeros(len(self) + _SPARE_IDS, table.dtype)

    def hashes_of(self, ids: Ids) -> Hashes:
        self._hashes = self.with_room(self._hashes)
        hashes = self._hashes.take(ids)
        if np.count_nonzero(hashes) < len(ids):
            new = (hashes == 0).nonzero()[0]
            words = ids.take(new)
            hashes[new] = self._hashes[words] = hash_keys(self.keys.take(words))
        return hashes

    def find(self, key: str) -> int | None:
        if (word := self.vocabulary.find(key)) is not None:
            return word
        if (word := self._others.get(key)) is not None:
            return word
        rare = self.lexicon.index_of(key)
        return None if rare is None else self.first_rare + rare

    def _id_of(self, key: str) -> int:
        if (word := self.find(key)) is None:
            word = self._others[key] = len(self.keys)
            self.keys.others.append(key)
        return word

    def spelling(self, word: int) -> str | None:
        """The model's, if it has the word."""
        if word < self.first_rare:
            return self.vocabulary.spellings[word]
        return self.lexicon.spellings[word - self.first_rare] if word < self.first_other else None

    def _starting_with(self, prefix: str) -> tuple[range, range]:
        """The ids of such words in the vocabulary, and in the lexicon."""
        rare, offset = self.lexicon.keys.starting_with(prefix), self.first_rare
        return self.vocabulary.starting_with(prefix), range(rare.start + offset, rare.stop + offset)

    def known(self, ids: Ids) -> Ids:
        """With UNKNOWN_ID for each word that is out of vocabulary."""
        return np.where(ids < self.first_rare, ids, UNKNOWN_ID)

    def use_tuned(self, keys: Sequence[str]) -> None:
        """A fine-tuned network has a row for each of these, after the vocabulary's."""
        self._tuned_rows = {key: row for row, key in enumerate(keys, self.first_rare)}

    def network_rows(self, ids: Ids, known: Ids) -> Ids:
        if not self._tuned_rows:
            return known
        rows = known.copy()
        for place in (known == UNKNOWN_ID).nonzero()[0].tolist():
            rows[place] = self._tuned_rows.get(self.keys[ids[place]], UNKNOWN_ID)
        return rows
