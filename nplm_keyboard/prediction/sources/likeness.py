"""How like the writer's stored text the open document is, and so how far to trust that text."""

import math
from typing import ClassVar

import numpy as np

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.model.word_table import encode_keys
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, named
from nplm_keyboard.system.arrays import Floats

_TOKENS = 64  # the most that are compared
# Two sums over their words, latest last: one even, and one that fades.
_SUMS = np.stack([np.ones(_TOKENS), np.exp(np.arange(-_TOKENS, 0) / 10)]).astype(np.float32)
# A word's evidence is how much likelier it becomes when the writer's counts get this share.
_OWN_SHARE = 0.3
_MOST_FROM_A_WORD, _RAREST = 20, 1e-7


class LikenessSource:
    features: ClassVar = named("likeness", "whole lately words topical topical_known")

    def __init__(self, knowledge: Knowledge) -> None:
        self._words, self._frequency = knowledge.words, knowledge.mixture.frequency
        self._is_topical = knowledge.mixture.network.is_topical

    def read(self, context: Context) -> Reading | None:
        memory, tokens = context.writer.memory, context.tokens
        if not memory.segments:
            return None
        ids, known = tokens.ids[-_TOKENS:], tokens.known_ids[-_TOKENS:]
        is_word = ids >= FIRST_WORD_ID
        ids, known = ids[is_word], known[is_word]
        # The document itself may be stored already, and is no evidence.
        written = np.sort(tokens.ids.astype(np.int32))
        here = written.searchsorted(ids, "right") - written.searchsorted(ids)
        keys = encode_keys(self._words.keys_of(ids.tolist()))
        uses = np.maximum(memory.count(keys) - here, 0)
        is_rare = known == UNKNOWN_ID
        usual = np.where(is_rare, _RAREST, self._frequency.take(known) + _RAREST)
        ratios = uses * (_OWN_SHARE / memory.tokens) / usual + (1 - _OWN_SHARE)
        evidence = np.log(np.minimum(ratios, _MOST_FROM_A_WORD))
        whole, lately = _SUMS[:, _TOKENS - len(ids) :].dot(evidence).tolist()
        topical = uses[self._is_topical.take(known) | is_rare]
        counts = len(ids), len(topical), int(np.count_nonzero(topical))
        return _Setting([math.asinh(whole), math.asinh(lately), *map(math.log1p, counts)])


class _Setting(Reading):
    def __init__(self, values: list[float]) -> None:
        self._values = np.array(values, np.float32)[:, None]

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        out[:] = self._values
