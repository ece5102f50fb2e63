"""The one place where evidence is weighed: a small network, fitted by replaying writers."""

import math
from collections.abc import Sequence

import numpy as np

from nplm_keyboard.model.format import RankerWeights
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.text.casing import Shape

#: A candidate may be meant in each Shape, or as its possessive.
POSSESSIVE = len(Shape)
FORMS = POSSESSIVE + 1
_ZERO = np.zeros((), np.float32)


def columns_for(features: Sequence[str], fitted: Sequence[str], matrix: Floats) -> Floats:
    """The matrix with a column for each of `features`, of zeros where it was not fitted."""
    places = [fitted.index(name) if name in fitted else -1 for name in features]
    return np.pad(matrix, ((0, 0), (0, 1)))[:, places]


class Ranker:
    def __init__(self, weights: RankerWeights, features: Sequence[str]) -> None:
        tensors = weights.tensors
        # The linear path rides in the first product, as one is quicker than two.
        entry = np.concatenate([tensors["direct.weight"], tensors["entry.weight"]])
        self._entry = np.ascontiguousarray(columns_for(features, weights.features, entry))
        self._entry_bias = np.concatenate([tensors["exit.bias"], tensors["entry.bias"]])[:, None]
        self._middle, self._middle_bias = tensors["middle.weight"], tensors["middle.bias"][:, None]
        self._exit = tensors["exit.weight"]

    def log_odds(self, features: Floats) -> Floats:
        """(features, candidates) -> (FORMS, candidates), each against no candidate being meant."""
        first = self._entry.dot(features)
        first += self._entry_bias
        hidden = first[FORMS:]
        hidden = self._middle.dot(np.maximum(hidden, _ZERO, out=hidden))
        hidden += self._middle_bias
        odds: Floats = self._exit.dot(np.maximum(hidden, _ZERO, out=hidden))
        odds += first[:FORMS]
        return odds

    def probabilities(self, features: Floats) -> tuple[Floats, float]:
        """Of each form of each candidate, and that none of them is meant."""
        odds = self.log_odds(features)
        peak = max(0.0, odds.item(odds.argmax()))
        odds -= peak
        np.exp(odds, out=odds)
        rest = math.exp(-peak)
        total = float(np.add.reduce(odds, None)) + rest
        odds /= total
        return odds, rest / total
