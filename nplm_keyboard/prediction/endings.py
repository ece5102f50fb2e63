"""How well a rare word's ending suits a context, going by the known words that end alike.

The network has no row for such a word. But where words agree in case, number or person, it
expects of one what it expects of the others with its ending.
"""

import numpy as np

from nplm_keyboard.model.network import Network, State
from nplm_keyboard.prediction.words import Words
from nplm_keyboard.system.arrays import Floats

_GROUP = 32  # words; so many that what they mean averages out
_SHORTEST = 6  # letters; a shorter word is too much stem
_TRUST = 0.8


class Endings:
    def __init__(self, words: Words, network: Network) -> None:
        keys = words.vocabulary.keys
        ids = (network.is_topical & (keys.lengths() >= _SHORTEST)).nonzero()[0]
        tails = keys.tails().take(ids)
        order = tails.argsort(kind="stable")[: len(ids) // _GROUP * _GROUP].reshape(-1, _GROUP)
        self._means = np.zeros((max(1, len(order)), network.design.query_width), np.float32)
        for group, members in enumerate(ids.take(order)):
            self._means[group] = network.vectors(members).mean(0)
        self._means -= self._means.mean(0)
        groups = tails.take(order[1:, 0]).searchsorted(words.lexicon.keys.tails(), "right")
        #: For each word of the lexicon, that of the known words whose endings are nearest to its.
        self.groups = groups.astype(np.int32)

    def factors(self, state: State) -> Floats:
        """For each group, how many times likelier the context makes it."""
        factors: Floats = np.exp(_TRUST * self._means.dot(state.query))
        return factors
