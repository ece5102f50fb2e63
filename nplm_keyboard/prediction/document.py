"""How much likelier a word is for having been used in the open document.

Plain counts would echo the words just typed. Here they only scale the model's own probability,
by a factor that a small network, fitted on held-out text, reads off each word's history.
"""

from functools import cached_property
from math import log

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model_format import Floats, Ids
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.text.casing import Shape, Usage, key_of
from nplm_keyboard.text.vocabulary import FIRST_WORD_ID

FEATURES = 14
#: The feature that is the whole boost until a fitted correction is added to it.
RULE_OF_THUMB = 0
# The weight of a use by how long ago it was, latest last. It fades over about 40 tokens.
_RECENCY = np.exp(np.arange(-400, 0) / 40)
_STRANGER_FREQUENCY = 1e-7


class DocumentWords:
    """The distinct words of a context, in the order of their last use."""

    def __init__(self, context: Context, vocabulary_size: int, enabled: bool = True) -> None:
        self._context = context
        self._places = np.flatnonzero(context.ids >= FIRST_WORD_ID)[: None if enabled else 0]
        used = context.ids[self._places]
        # A table by id spares sorting. It holds each word's last place at first, then its row;
        # a context has too few tokens for either to overflow.
        self._row_of = np.full(max(vocabulary_size, used.max(initial=0) + 1), -1, np.int16)
        self._row_of[used] = self._places
        # Strangers' ids depend on what was read before; order by use so that results do not.
        self._last_places = self._places[self._row_of[used] == self._places]
        self.ids: Ids = context.ids[self._last_places]
        self.known_ids: Ids = context.known_ids[self._last_places]
        self._row_of[self.ids] = np.arange(len(self.ids))
        self._rows = self._row_of[used].astype(np.intp)
        self.is_stranger = self.ids >= vocabulary_size
        # (words + 1, shapes): how each was written where there was a choice, then a row of zeros
        cells = (self._rows * len(Shape) + context.shapes[self._places])[
            context.mid_sentence[self._places]
        ]
        self._shape_counts = np.bincount(cells, minlength=(len(self.ids) + 1) * len(Shape)).reshape(
            -1, len(Shape)
        )

    @cached_property
    def strangers(self) -> dict[str, int]:
        """The row of each word that the vocabulary lacks, by key."""
        rows = np.flatnonzero(self.is_stranger)
        pairs = zip(rows.tolist(), self._last_places[rows].tolist(), strict=True)
        return {key_of(self._context.spelling_at(place)): row for row, place in pairs}

    def rows_of(self, ids: Ids | slice) -> NDArray[np.int16]:
        """-1 for a word that is not in the document."""
        return self._row_of[ids]

    def shape_counts_of(self, ids: Ids) -> NDArray[np.intp]:
        return self._shape_counts.take(self._row_of[ids], 0)

    def usage(self, row: int) -> Usage:
        usage = Usage()
        for place in self._places[self._rows == row].tolist():
            usage.add(self._context.spelling_at(place), self._context.mid_sentence[place], 1)
        return usage

    def features(self, predicted: Floats, frequency: Floats) -> Floats:
        """(words, FEATURES), given each word's probability here and each token's in general."""
        ids, places, size = self._context.ids, self._places, len(self.ids)
        length = len(ids)
        counts = np.bincount(self._rows, minlength=size).astype(np.float32)
        lately = places.searchsorted(length - len(_RECENCY))
        recent = np.bincount(self._rows[lately:], _RECENCY[places[lately:] - length], size)
        after_one = np.flatnonzero(ids[places - 1] == ids[-1])
        earlier = places[after_one] - 2
        after_two = after_one[(ids[earlier] == ids[-2:][0]) & (earlier >= 0)]
        usual = frequency[self.known_ids]
        usual[self.is_stranger] = _STRANGER_FREQUENCY
        log_counts, capitals = np.log(counts), self._shape_counts[:-1]
        surprise = np.log1p(counts / ((length + 200) * usual))
        stranger_share = log_counts - log(counts[self.is_stranger].sum() + 3)
        # Scaled to lie roughly between -1 and 1.
        columns = [
            np.where(self.is_stranger, stranger_share, surprise / 3),
            log_counts / 2,
            np.log1p(recent, dtype=np.float32),
            np.log(length - self._last_places, dtype=np.float32) / 3 - 1,
            np.log(usual) / 4 + 2,
            np.log(predicted + 1e-12) / 4 + 2,
            np.log1p(np.bincount(self._rows[after_one], minlength=size), dtype=np.float32),
            np.log1p(np.bincount(self._rows[after_two], minlength=size), dtype=np.float32),
            self.is_stranger,
            (capitals[:, Shape.CAPITAL] + capitals[:, Shape.UPPER]) / counts,
            log(length) / 3 - 1,
            log(1 + len(after_one)) / 2,
            log(1 + len(after_two)),
            log(frequency[self._context.known_ids[-1]]) / 4 + 2,
        ]
        features = np.empty((FEATURES, size), np.float32)
        for index, column in enumerate(columns):
            features[index] = column
        return features.T


def log_boosts(features: Floats, blend: dict[str, Floats]) -> Floats:
    hidden = features.T  # with words along the rows, each step runs over contiguous memory
    for layer in ("boost.0.", "boost.2."):
        hidden = blend[layer + "weight"] @ hidden
        hidden += blend[layer + "bias"][:, None]
        hidden *= hidden > 0
    correction = blend["boost.4.weight"][0] @ hidden + blend["boost.4.bias"]
    boosts: Floats = np.minimum(features[:, RULE_OF_THUMB] + correction, 20)
    return boosts
