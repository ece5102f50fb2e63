"""How like the open document the writer's stored text is, as a whole and document by document.

The first says how far to trust that text. The second favours the words of earlier documents on
the same subject, or to the same person.
"""

import math
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.memory import DOCUMENTS, SLOTS, USES, Memory, Stored
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, named, take_logs
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.system.text_caches import text_cache

_TOKENS, _REACH = 64, 1000  # the most that are compared, and that are searched for their words
_OPENING = 12  # tokens
# Two sums over their words, latest last: one even, and one that fades.
_SUMS = np.stack([np.ones(_TOKENS), np.exp(np.arange(-_TOKENS, 0) / 10)]).astype(np.float32)
# A word's evidence is how much likelier it becomes when the writer's counts get this share.
_OWN_SHARE = 0.3
_MOST_FROM_A_WORD, _RAREST = 20, 1e-7
# Added to the two lengths in a cosine, so that one word in common is no great likeness.
_LEAST_SIZE, _LEAST_WEIGHT = 3, 30
_SCALE = 2.5  # which brings the square for a related document near 1
_SETTING = 5  # features


class LikenessSource:
    features: ClassVar = named(
        "likeness",
        """whole lately words topical topical_known
        related closely_related all_related all_closely_related""",
    )

    def __init__(self, knowledge: Knowledge) -> None:
        self._words, self._frequency = knowledge.words, knowledge.mixture.frequency
        self._is_topical = knowledge.mixture.network.is_topical.copy()
        self._is_topical[UNKNOWN_ID] = True
        self._reading = text_cache(1, self._reading_of)

    def read(self, context: Context) -> Reading | None:
        memory, tokens = context.writer.memory, context.tokens
        if not memory.segments:
            return None
        # Common words say little, so after the first few they wait for the next uncommon one.
        waiting = 0
        if len(tokens.ids) > _OPENING:
            waiting = self._is_topical.take(tokens.known_ids[:-_TOKENS:-1]).argmax().item()
        written = tokens.ids[: len(tokens.ids) - waiting][-_REACH:]
        return self._reading(memory, written.tobytes())

    def _reading_of(self, memory: Memory, packed_ids: bytes) -> Reading:
        written = np.frombuffer(packed_ids, np.intp)
        ids = written[-_TOKENS:]
        ids = ids[ids >= FIRST_WORD_ID]
        known = self._words.known(ids)
        # The document itself may be stored already, and is no evidence.
        written = np.sort(written.astype(np.int32))
        here = written.searchsorted(ids, "right") - written.searchsorted(ids)
        stored = memory.look_up(self._words.hashes_of(ids))
        uses = np.maximum(stored.counts[:, USES] - here, 0)
        is_rare = known == UNKNOWN_ID
        usual = np.where(is_rare, _RAREST, self._frequency.take(known) + _RAREST)
        ratios = uses * (_OWN_SHARE / memory.tokens) / usual + (1 - _OWN_SHARE)
        evidence = np.log(np.minimum(ratios, _MOST_FROM_A_WORD))
        whole, lately = _SUMS[:, _TOKENS - len(ids) :].dot(evidence).tolist()
        is_topical = self._is_topical.take(known)
        topical = uses[is_topical]
        counts = len(ids), len(topical), int(np.count_nonzero(topical))
        setting = [math.asinh(whole), math.asinh(lately), *map(math.log1p, counts)]
        # A word that comes again shares its say among its places.
        says = (is_topical & (stored.counts[:, USES] > 0)) / (ids[:, None] == ids).sum(1)
        return _LikenessReading(memory, setting, _relatedness(memory, stored, says))


def _relatedness(memory: Memory, words: Stored, says: NDArray[np.float64]) -> Floats:
    """(2, SLOTS): the square of these words' cosine with each document, and its square."""
    weights = says * np.log((memory.documents + 1) / (words.counts[:, DOCUMENTS] + 1)) ** 2
    weights /= math.sqrt(weights.sum() + _LEAST_WEIGHT)
    slots, sizes = memory.holders(words)
    shares = weights[:, None] / (np.sqrt(sizes) + _LEAST_SIZE)
    cosines = np.bincount(slots.ravel(), shares.ravel(), SLOTS).astype(np.float32)
    cosines[0] = 0
    squares = _SCALE * cosines * cosines
    return np.stack([squares, squares * squares])


class _LikenessReading(Reading):
    def __init__(self, memory: Memory, setting: list[float], relatedness: Floats) -> None:
        self._memory, self._relatedness = memory, relatedness
        self._setting = np.array(setting, np.float32)[:, None]
        self._totals = relatedness.sum(1, keepdims=True)

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        out[:_SETTING], related = self._setting, out[_SETTING:]
        slots = self._memory.holders(candidates.stored)[0]
        np.add.reduce(self._relatedness.take(slots.T, 1, mode="clip"), 1, out=related[:2])
        related[2:] = self._totals
        take_logs(related)
