"""The writer's latest sentences, which the large model reads before the open text."""

from collections.abc import Sequence
from itertools import groupby

from nplm_keyboard.model.memory import Sentence
from nplm_keyboard.profile.documents import joined

# It starts after one sentence in so many, since the model must read it again when its start moves.
_STARTS_APART, _FEWEST = 16, 8


def preface(latest: Sequence[Sentence], until: int) -> str:
    """Of those up to the one with this id, with a blank line after each document."""
    ids = [one.id for one in latest if one.id <= until]
    start = max((number for number in ids[:-_FEWEST] if number % _STARTS_APART == 0), default=0)
    chosen = (one for one in latest if start < one.id <= until)
    return "".join(
        joined((one.opens_line, one.text) for one in sentences) + "\n\n"
        for _, sentences in groupby(chosen, lambda one: one.document)
    )
