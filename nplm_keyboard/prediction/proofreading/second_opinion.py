"""The large model's view of the words that the judge has doubts about."""

from collections.abc import Callable

import numpy as np

from nplm_keyboard.model.large.connection import LargeModel
from nplm_keyboard.model.large.messages import MAX_PATHS, probabilities
from nplm_keyboard.model.large.pieces import window
from nplm_keyboard.prediction.proofreading.evidence import Evidence, Witness
from nplm_keyboard.prediction.proofreading.lattice import ranks_within
from nplm_keyboard.system.arrays import Floats, Ids

# How much of the small network's part in an edit's odds goes to the large model.
_TRUST = 0.25
_LEAST_CHANCE, _LEAST_DOUBT, _MOST_EDITS = 0.02, 0.08, 3
_CHARACTERS_BEFORE, _TOKENS_AFTER = 600, 3
_GAINS = "network.gain_here", "network.gain_next", "network.gain_later"


class SecondOpinion:
    """Of one passage. Each doubted word is read amid its neighbours' likeliest mendings."""

    def __init__(
        self, model: LargeModel, witness: Witness, chances: Floats, write: Callable[[int], str]
    ) -> None:
        """`write` gives an edit's replacement."""
        self._model, self._witness, self._chances, self._write = model, witness, chances, write
        self._lattice = lattice = witness.lattice
        self._text, self._starts = lattice.passage.text, lattice.passage.starts
        self._doubts = np.bincount(lattice.places, chances)[lattice.places]
        self._named = chances * np.array([*map(bool, lattice.meant)], bool)
        self._ranks = ranks_within(lattice.places, self._named)
        is_likely = (self._named > _LEAST_CHANCE) & (self._doubts > 0.5)
        self._mendings = np.flatnonzero(is_likely & (self._ranks == 0))

    def chances(self) -> Floats:
        """The judge's, revised."""
        lattice, chances = self._lattice, self._chances.copy()
        is_asked = (self._named > _LEAST_CHANCE) & (self._ranks < _MOST_EDITS)
        asked = np.flatnonzero(is_asked & (self._doubts >= _LEAST_DOUBT))
        if not len(asked):
            return chances
        places, reading = lattice.places[asked], lattice.reading_with(self._mendings)
        features = self._witness.with_network(reading, Evidence(asked, places, {})).features
        gains = np.sum([features[name] for name in _GAINS], 0)
        for place in np.unique(places).tolist():
            edits = asked[places == place]
            # A word that is unknown is wrong or right on other grounds, so only its edits compete.
            is_known = not lattice.is_unknown[place]
            if len(edits) + is_known < 2 or not (logs := self._logs(place, edits, is_known)):
                continue
            shifts = np.array(logs[: len(edits)]) - logs[-1] - gains[places == place]
            odds, share = chances[edits] * np.exp(_TRUST * shifts), chances[edits].sum()
            if is_known:
                chances[edits] = odds
                chances[lattice.places == place] /= odds.sum() + max(0, 1 - share)
            else:
                chances[edits] = odds * share / odds.sum()
        return chances

    def _logs(self, place: int, edits: Ids, as_written_too: bool) -> list[float]:
        """The log probability of the text with each edit. Empty if any is too long for one pass."""
        lattice, pieces, start = self._lattice, self._model.pieces, self._starts[place]
        last = place + int(lattice.edits["span"][edits].max()) - 1
        end = lattice.passage.end(last)
        stop = lattice.passage.end(min(last + _TOKENS_AFTER, len(self._starts) - 1))
        ways = [self._write(edit) + self._text[lattice.end(edit) : end] for edit in edits.tolist()]
        ways += [self._text[start:end]] * as_written_too
        context, lead = pieces.context(window(self._mended(0, start), _CHARACTERS_BEFORE))
        tails = [pieces.encode(lead + way + self._mended(end, stop)) for way in ways]
        if max(map(len, tails)) > MAX_PATHS:
            return []
        logs, first = [], self._model.following(context)[0]
        for tail in tails:
            paths = tuple(tail[:length] for length in range(1, len(tail)))
            rows = np.vstack([first, self._model.following(context, paths)])
            logs.append(float(np.log(probabilities(rows[range(len(tail)), tail])).sum()))
        return logs

    def _mended(self, start: int, stop: int) -> str:
        parts: list[str] = []
        lattice = self._lattice
        for edit in self._mendings.tolist():
            first, end = self._starts[lattice.places.item(edit)], lattice.end(edit)
            if start <= first and end <= stop:
                parts += self._text[start:first], self._write(edit)
                start = end
        return "".join(parts) + self._text[start:stop]
