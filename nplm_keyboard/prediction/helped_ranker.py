"""A second ranker, which weighs the first one's verdict against the large model's.

It builds on that verdict, so it stays of use when the first is fitted again.
"""

from collections.abc import Sequence

import numpy as np

from nplm_keyboard.model.format import RankerWeights
from nplm_keyboard.prediction.ranker import FORMS, POSSESSIVE, Ranker
from nplm_keyboard.prediction.source import named
from nplm_keyboard.prediction.sources.large_model import LargeModelSource
from nplm_keyboard.system.arrays import Floats

# All are logs of probabilities. `either` sums the two verdicts, and `shared` is their overlap.
VERDICT = named("first", "lower capital upper possessive total either none best shared")
_LEAST, _NEW_SHARE = 1e-9, 0.03


class HelpedRanker(Ranker):
    def __init__(self, weights: RankerWeights, first: Ranker, features: Sequence[str]) -> None:
        """`features` are the first's. It is asked about those, followed by the large model's."""
        self.features = (*features, *LargeModelSource.features, *VERDICT)
        super().__init__(weights, self.features)
        self._first, self._size = first, len(features)
        self._shapes = [self.features.index(name) for name in named("large", "lower capital upper")]
        self._odds, self._is_new = map(self.features.index, named("large", "odds is_new"))

    def with_verdict(self, features: Floats) -> Floats:
        # The first was never fitted on words that none of its sources knows. They share its `none`.
        is_new, large = features[self._is_new] > 0, np.exp(features[self._odds])
        forms, none = np.zeros((FORMS, len(large)), np.float32), 1.0
        if not is_new.all():
            forms[:, ~is_new], none = self._first.probabilities(features[: self._size, ~is_new])
        shapes = np.exp(features[self._shapes][:, is_new])
        forms[:POSSESSIVE, is_new] = shapes / shapes.sum(0) * none * _NEW_SHARE
        verdict = np.empty((len(VERDICT), len(large)), np.float32)
        total = forms.sum(0)
        verdict[:FORMS], verdict[FORMS], verdict[FORMS + 1] = forms, total, total + large
        verdict[FORMS + 2 :].T[:] = none, total.max(), np.minimum(total, large).sum()
        return np.vstack([features, np.log(verdict + np.float32(_LEAST))])

    def log_odds(self, features: Floats) -> Floats:
        return super().log_odds(self.with_verdict(features))
