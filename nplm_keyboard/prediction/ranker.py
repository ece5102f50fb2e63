"""A small network that weighs all the evidence for each word of a shortlist.

It gives a factor for the first estimate of the word's probability, and is fitted on held-out text.
"""

import numpy as np

from nplm_keyboard.prediction.document import TALLIES
from nplm_keyboard.prediction.topic import MEASURES
from nplm_keyboard.system.arrays import Floats

# The rows of features. All before TOPIC are logs.
SETTING = slice(0, 8)  # the same for every word
CHANCES = slice(SETTING.stop, SETTING.stop + 5)
USES = slice(CHANCES.stop, CHANCES.stop + TALLIES)
TOPIC = slice(USES.stop, USES.stop + MEASURES)
FEATURES = TOPIC.stop
#: The most, in nats, that a first estimate is raised.
MAX_SHIFT = 12


def factors(features: Floats, blend: dict[str, Floats]) -> Floats:
    """(FEATURES, words) -> (words,)"""
    hidden = features.T
    for layer in ("ranker.0.", "ranker.2."):
        hidden = hidden.dot(blend[layer + "weight"].T)
        hidden += blend[layer + "bias"]
        np.maximum(hidden, 0, out=hidden)
    shifts = hidden.dot(blend["ranker.4.weight"][0]) + blend["ranker.4.bias"]
    result: Floats = np.exp(np.minimum(shifts, MAX_SHIFT))
    return result
