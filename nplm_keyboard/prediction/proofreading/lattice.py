"""A passage with every edit that might mend it.

A reading of it is an id for each token. Each word is judged amid a reading in which its
neighbours' errors are mended.
"""

from collections.abc import Callable
from itertools import chain

import numpy as np

from nplm_keyboard.model.passes import PADDING
from nplm_keyboard.model.vocabulary import UNKNOWN_ID
from nplm_keyboard.prediction.proofreading.candidates import CandidateFinder, Edit, Form
from nplm_keyboard.prediction.proofreading.context import Trials
from nplm_keyboard.prediction.proofreading.passage import Flags, Passage
from nplm_keyboard.system.arrays import Floats, Ids
from nplm_keyboard.text.casing import Shape
from nplm_keyboard.text.tokeniser import SYMBOLS

_SYMBOL_IDS = {symbol: index for index, symbol in enumerate(SYMBOLS)}

Columns = dict[str, Floats]


def ranks_within(places: Ids, scores: Floats) -> Ids:
    """0 for the best at each place. `places` is sorted."""
    ranks = np.empty_like(places)
    ranks[np.lexsort((-scores, places))] = np.arange(len(places)) - places.searchsorted(places)
    return ranks


class Lattice:
    """`forms` has a row for each token; `edits`, `places` and `meant` have one for each edit."""

    def __init__(
        self,
        passage: Passage,
        is_checked: Flags,
        finder: CandidateFinder,
        is_added: Callable[[str], bool],
        is_name: Flags,
    ) -> None:
        """`is_checked` holds for at least one word."""
        self.passage = passage
        self.keys = keys = [token.key for token in passage.tokens]
        words = np.flatnonzero(is_checked).tolist()
        found = finder.find(keys[place] for place in words)
        forms = np.zeros((len(keys), len(Form._fields)), np.float32)
        forms[:, 0] = [_SYMBOL_IDS.get(key, UNKNOWN_ID) for key in keys]
        forms[words] = [found[keys[place]].form for place in words]
        self.forms: Columns = dict(zip(Form._fields, forms.T, strict=True))
        self.written = self.forms["id"].astype(np.intp)

        is_open = is_checked.copy()
        is_open[words] = [not is_added(keys[place]) for place in words]
        is_open &= ~is_name
        self.is_unknown: Flags = is_open & (self.forms["is_known"] == 0)
        #: Unknown, and with no capital to make it a name.
        self.is_odd: Flags = self.is_unknown & (passage.shapes == Shape.LOWER)
        spans = [(place, keys[place]) for place in np.flatnonzero(is_open).tolist()]
        is_odd = self.is_odd.tolist()
        has_next = is_open & np.roll(is_open & passage.follows_space, -1)
        for place in np.flatnonzero(has_next).tolist():
            first, second = keys[place : place + 2]
            if is_odd[place] or is_odd[place + 1] or finder.may_be_one_word(first, second):
                spans.append((place, f"{first} {second}"))
        spans.sort()
        found |= finder.find(key for _, key in spans if " " in key)
        lists = [found[key] for _, key in spans]
        self.meant = list(chain.from_iterable(one.meant for one in lists))
        starts = np.array([place for place, _ in spans], np.intp)
        self.places = np.repeat(starts, [len(one.meant) for one in lists])
        rows = [np.empty((0, len(Edit._fields)), np.float32), *(one.edits for one in lists)]
        self.edits: Columns = dict(zip(Edit._fields, np.concatenate(rows).T, strict=True))

    def end(self, edit: int) -> int:
        """Where the text that an edit replaces stops."""
        return self.passage.end(self.places.item(edit) + int(self.edits["span"].item(edit)) - 1)

    def reading_with(self, edits: Ids) -> Ids:
        """Only edits of one word for one are made, so that every token keeps its place."""
        edits = edits[(self.edits["span"][edits] == 1) & (self.edits["second"][edits] == PADDING)]
        reading = self.written.copy()
        reading[self.places[edits]] = self.edits["first"][edits]
        return reading

    def trials(self, edits: Ids) -> tuple[Trials, Floats]:
        """The edits and then what was written, with the log shares of their unknown words."""
        places, spans = self.places[edits], self.edits["span"][edits].astype(np.intp)
        lasts, shapes, shares = (
            places + spans - 1,
            self.passage.shapes[places],
            self.forms["log_share"],
        )
        meant = np.stack([self.edits["first"][edits], self.edits["second"][edits]], 1)
        second = np.where(spans > 1, self.written[lasts], PADDING)
        named = np.maximum(shapes, self.edits["is_name"][edits].astype(np.intp))
        trials = Trials(
            np.tile(places, 2),
            np.tile(lasts + 1, 2),
            np.concatenate([meant.astype(np.intp), np.stack([self.written[places], second], 1)]),
            np.concatenate([named, shapes]),
        )
        written_shares = shares[places] + np.where(spans > 1, shares[lasts], 0)
        return trials, np.concatenate([self.edits["log_share"][edits], written_shares])
