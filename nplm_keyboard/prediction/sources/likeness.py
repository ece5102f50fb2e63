"""How like the writer's stored text the open document is, and so how far to trust that text."""

import math
from typing import ClassVar

import numpy as np

from nplm_keyboard.model.memory import Memory
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, named
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.system.text_caches import text_cache

_TOKENS, _REACH = 64, 1000  # the most that are compared, and that are searched for their words
_OPENING = 12  # tokens
# Two sums over their words, latest last: one even, and one that fades.
_SUMS = np.stack([np.ones(_TOKENS), np.exp(np.arange(-_TOKENS, 0) / 10)]).astype(np.float32)
# A word's evidence is how much likelier it becomes when the writer's counts get this share.
_OWN_SHARE = 0.3
_MOST_FROM_A_WORD, _RAREST = 20, 1e-7


class LikenessSource:
    features: ClassVar = named("likeness", "whole lately words topical topical_known")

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
        uses = np.maximum(memory.count(self._words.hashes_of(ids)) - here, 0)
        is_rare = known == UNKNOWN_ID
        usual = np.where(is_rare, _RAREST, self._frequency.take(known) + _RAREST)
        ratios = uses * (_OWN_SHARE / memory.tokens) / usual + (1 - _OWN_SHARE)
        evidence = np.log(np.minimum(ratios, _MOST_FROM_A_WORD))
        whole, lately = _SUMS[:, _TOKENS - len(ids) :].dot(evidence).tolist()
        topical = uses[self._is_topical.take(known)]
        counts = len(ids), len(topical), int(np.count_nonzero(topical))
        return _Setting([math.asinh(whole), math.asinh(lately), *map(math.log1p, counts)])


class _Setting(Reading):
    def __init__(self, values: list[float]) -> None:
        self._values = np.array(values, np.float32)[:, None]

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        out[:] = self._values
