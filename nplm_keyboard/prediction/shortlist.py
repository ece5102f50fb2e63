"""Which words the ranker is asked about."""

import numpy as np

from nplm_keyboard.model.vocabulary import Vocabulary
from nplm_keyboard.prediction.forecast import Forecast
from nplm_keyboard.system.arrays import Ids, top

#: A typed capital favours names from far down the order.
SHORTLIST, SHORTLIST_FOR_CAPITALS = 32, 108
SHORTLISTED_STRANGERS = 9


def shortlist(
    vocabulary: Vocabulary, forecast: Forecast, prefix: str, size: int = SHORTLIST
) -> tuple[Ids, Ids]:
    """The best by their first estimates, of the vocabulary and of the document's strangers."""
    span, likely = vocabulary.starting_with(prefix), forecast.likely
    inside = ((likely >= span.start) & (likely < span.stop)).nonzero()[0]
    # With plenty of likely words, the rest of a letter's words stand no chance.
    if len(prefix) <= 1 and size < SHORTLIST_FOR_CAPITALS and len(inside) > size:
        known = likely[inside[top(forecast.likely_probabilities[inside], size)]]
    elif len(span) > size:
        known = span.start + top(forecast.probabilities(slice(span.start, span.stop)), size)
    else:
        known = np.arange(span.start, span.stop)

    document = forecast.document
    strangers = document.stranger_ids
    if prefix and len(strangers):
        named = document.strangers.items()
        strangers = np.array([i for key, i in named if key.startswith(prefix)], np.intp)
    if len(strangers) > (room := max(SHORTLISTED_STRANGERS, size // 4)):
        strangers = strangers[top(document.shares[strangers], room)]
    return known, strangers
