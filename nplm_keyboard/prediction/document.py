"""How much likelier a word is for having been used in the open document.

Plain counts would echo the words just typed. Here they only scale the model's own probability,
by a factor that a small network, fitted on held-out text, reads off each word's history.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model_format import Floats, Ids
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.text.casing import Shape, Usage, key_of
from nplm_keyboard.text.vocabulary import FIRST_WORD_ID

FEATURES = 14
#: The feature that is the whole boost until a fitted correction is added to it.
RULE_OF_THUMB = 0
_RECENT_TOKENS = 40
_STRANGER_FREQUENCY = 1e-7


class DocumentWords:
    """The distinct words of a context, latest first."""

    def __init__(self, context: Context, vocabulary_size: int, enabled: bool = True) -> None:
        self._context = context
        self._places = np.flatnonzero((context.ids >= FIRST_WORD_ID) & enabled)[::-1]
        _, latest, rows = np.unique(
            context.ids[self._places], return_index=True, return_inverse=True
        )
        # Strangers' ids depend on what was read before; order by use so that results do not.
        order = latest.argsort()
        self._rows = order.argsort()[rows]
        self._last_places = self._places[latest[order]]
        self.ids: Ids = context.ids[self._last_places]
        self.known_ids: Ids = context.known_ids[self._last_places]
        self.is_stranger = self.ids >= vocabulary_size
        # (words + 1, shapes): how each was written where there was a choice, then a row of zeros
        cells = (self._rows * len(Shape) + context.shapes[self._places])[
            context.mid_sentence[self._places]
        ]
        self._shape_counts = np.bincount(cells, minlength=(len(self.ids) + 1) * len(Shape)).reshape(
            -1, len(Shape)
        )

    @cached_property
    def _row_of(self) -> dict[int, int]:
        return dict(zip(self.ids.tolist(), range(len(self.ids)), strict=True))

    @cached_property
    def strangers(self) -> dict[str, int]:
        """The row of each word that the vocabulary lacks, by key."""
        rows = np.flatnonzero(self.is_stranger)
        pairs = zip(rows.tolist(), self._last_places[rows].tolist(), strict=True)
        return {key_of(self._context.spelling_at(place)): row for row, place in pairs}

    def shape_counts_of(self, ids: Ids) -> NDArray[np.intp]:
        return self._shape_counts[[self._row_of.get(index, -1) for index in ids.tolist()]]

    def usage(self, row: int) -> Usage:
        usage = Usage()
        for place in self._places[self._rows == row].tolist():
            usage.add(self._context.spelling_at(place), self._context.mid_sentence[place], 1)
        return usage

    def features(self, predicted: Floats, frequency: Floats) -> Floats:
        """(words, FEATURES), given each word's probability here and each token's in general."""
        ids, places, size = self._context.ids, self._places, len(self.ids)
        length = len(ids)
        counts = np.bincount(self._rows, minlength=size)
        recent = np.bincount(self._rows, np.exp((places - length) / _RECENT_TOKENS), size)
        after_one = ids[places - 1] == ids[-1]
        after_two = after_one & (ids[places - 2] == ids[-2:][0]) & (places > 1)
        usual = np.where(self.is_stranger, _STRANGER_FREQUENCY, frequency[self.known_ids])
        surprise = np.log1p(counts / ((length + 200) * usual))
        stranger_share = np.log(counts / (counts[self.is_stranger].sum() + 3))
        # Scaled to lie roughly between -1 and 1.
        columns = [
            np.where(self.is_stranger, stranger_share, surprise / 3),
            np.log(counts) / 2,
            np.log1p(recent),
            np.log(length - self._last_places) / 3 - 1,
            np.log(usual) / 4 + 2,
            np.log(predicted + 1e-12) / 4 + 2,
            np.log1p(np.bincount(self._rows[after_one], minlength=size)),
            np.log1p(np.bincount(self._rows[after_two], minlength=size)),
            self.is_stranger,
            self._shape_counts[:-1, Shape.CAPITAL :].sum(1) / counts,
            np.log(length) / 3 - 1,
            np.log1p(after_one.sum()) / 2,
            np.log1p(after_two.sum()),
            np.log(frequency[self._context.known_ids[-1]]) / 4 + 2,
        ]
        features = np.empty((FEATURES, size), np.float32)
        for index, column in enumerate(columns):
            features[index] = column
        return features.T


def log_boosts(features: Floats, blend: dict[str, Floats]) -> Floats:
    hidden = np.maximum(features @ blend["boost.0.weight"].T + blend["boost.0.bias"], 0)
    hidden = np.maximum(hidden @ blend["boost.2.weight"].T + blend["boost.2.bias"], 0)
    correction = hidden @ blend["boost.4.weight"][0] + blend["boost.4.bias"]
    boosts: Floats = np.minimum(features[:, RULE_OF_THUMB] + correction, 20)
    return boosts
