"""What the open document says about its words: how often, how lately and after what they came."""

from functools import cached_property

import numpy as np

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.system.arrays import Floats, Ids
from nplm_keyboard.text.casing import Shape, Usage, key_of

# A word's uses are tallied: all of them, by recency, and those that followed the tokens which the
# next word will follow.
_ALL, _FADED, _AFTER_LAST, _AFTER_SECOND_LAST, _AFTER_BOTH = 0, slice(1, 4), 4, 5, 6
#: The tallies of each shape, where the writer had a choice.
SHAPE_TALLIES = slice(7, 7 + len(Shape))
TALLIES = SHAPE_TALLIES.stop
# The weight of a use by its age in tokens, latest last, at three rates of fading.
_FADING = np.exp(np.arange(-1000, 0) / np.array([[4], [30], [200]])).astype(np.float32)
_FADING[_FADING < 1e-6] = 0  # smaller floats are slow to multiply
_SHAPES = np.arange(len(Shape))[:, None]
# The most that the document's words, and those that followed the last token, add to the total
# probability, each with the count at which it adds half as much. Fitted on held-out English.
_WORD_SHARE, _WORD_STRENGTH = 0.18, 500
_FOLLOWER_SHARE, _FOLLOWER_STRENGTH = 0.05, 3.5


class DocumentWords:
    def __init__(self, context: Context, vocabulary_size: int) -> None:
        self._context = context
        ids, length = context.ids, len(context.ids)
        marks = self._marks = np.zeros((TALLIES, length), np.float32)
        marks[_ALL] = 1
        marks[_FADED, -_FADING.shape[1] :] = _FADING[:, -length:]
        marks[_AFTER_LAST, 1:] = ids[:-1] == ids[-1]
        marks[_AFTER_SECOND_LAST, 2:] = ids[:-2] == ids[-2:][0]
        marks[_AFTER_BOTH] = marks[_AFTER_LAST] * marks[_AFTER_SECOND_LAST]
        marks[SHAPE_TALLIES] = (context.shapes == _SHAPES) & context.mid_sentence[:-1]
        #: How many tokens there are, and how many came after the last one and the last two.
        self.sizes = [length, *(marks[[_AFTER_LAST, _AFTER_BOTH]] @ marks[_ALL]).tolist()]

        # Strangers' ids depend on what was read before; order by use so that results do not.
        places = (ids >= vocabulary_size).nonzero()[0]
        self._stranger_places = dict(zip(ids[places].tolist(), places.tolist(), strict=True))
        self.stranger_ids: Ids = np.array([*self._stranger_places], np.intp)

        shares = marks[_AFTER_LAST] * (_FOLLOWER_SHARE / (self.sizes[1] + _FOLLOWER_STRENGTH))
        shares += _WORD_SHARE / (length + _WORD_STRENGTH)
        #: By id: a first estimate of the probability that each word gains.
        self.shares = np.zeros(max([vocabulary_size - 1, *self._stranger_places]) + 1, np.float32)
        np.add.at(self.shares, ids, shares)
        self.shares[:FIRST_WORD_ID] = 0

    @cached_property
    def strangers(self) -> dict[str, int]:
        """The id of each word that the vocabulary lacks, by key."""
        return {self.stranger_key(index): index for index in self._stranger_places}

    def stranger_key(self, index: int) -> str:
        return key_of(self._context.spelling_at(self._stranger_places[index]))

    def tallies(self, ids: Ids) -> Floats:
        """(TALLIES, words)"""
        is_wanted = np.zeros(len(self.shares), bool)
        is_wanted[ids] = True
        places = is_wanted.take(self._context.ids).nonzero()[0]
        matches = self._context.ids[places, None] == ids
        tallies: Floats = self._marks.take(places, 1).dot(matches.astype(np.float32))
        return tallies

    def usage(self, index: int) -> Usage:
        usage = Usage()
        for place in np.flatnonzero(self._context.ids == index).tolist():
            usage.add(self._context.spelling_at(place), self._context.mid_sentence[place], 1)
        return usage
