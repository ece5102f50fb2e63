"""How close words are, in the network's own vectors, to the latest uncommon words of a document."""

import numpy as np

from nplm_keyboard.model.network import Network
from nplm_keyboard.system.arrays import Floats, Ids

MEASURES = 5
_WORDS, _REACH = 64, 800  # the most that are compared, and the tokens searched for them
# Two weighted means over those words, latest last: one even, and one that fades.
_MEANS = np.stack([np.full(_WORDS, 1 / 16), np.exp(np.arange(-_WORDS, 0) / 6) / 4]).astype("f")


class Topic:
    def __init__(self, network: Network, known_ids: Ids) -> None:
        self._network = network
        latest = known_ids[-_REACH:]
        self._ids = latest[network.is_topical.take(latest)][-_WORDS:]
        self._directions = network.directions(network.vectors(self._ids))
        self.size = len(self._ids)

    def closeness(self, ids: Ids, vectors: Floats, out: Floats) -> None:
        """Fill `out`, of (MEASURES, words). No word counts as close to itself."""
        cosines = self._directions.dot(self._network.directions(vectors).T)
        cosines *= self._ids[:, None] != ids
        means = _MEANS[:, _WORDS - self.size :]
        np.maximum.reduce(cosines, 0, out=out[0], initial=0)
        np.matmul(means, cosines, out=out[1:3])
        np.matmul(means, cosines * cosines * cosines, out=out[3:])
