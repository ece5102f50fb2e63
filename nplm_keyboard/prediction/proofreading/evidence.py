"""The named features by which edits are judged."""

from dataclasses import dataclass

import numpy as np

from nplm_keyboard.model.passes import PADDING
from nplm_keyboard.prediction.proofreading.context import ContextScorer
from nplm_keyboard.prediction.proofreading.lattice import Columns, Lattice, ranks_within
from nplm_keyboard.prediction.proofreading.passage import Flags
from nplm_keyboard.prediction.proofreading.surroundings import Surroundings
from nplm_keyboard.system.arrays import Floats, Ids

# Limits on the edits that are described at all, by the n-gram's odds.
_MOST_FOR_KNOWN, _MOST_FOR_UNKNOWN = 6, 12
_LEAST_LOG_ODDS = -8.0
_HOPELESS = -20.0
_COPIED = 0.05  # about the share of words that are used because they were used nearby


@dataclass(frozen=True)
class Evidence:
    """For some edits of a lattice, in order of place."""

    edits: Ids
    places: Ids
    features: Columns

    def only(self, is_kept: Flags) -> "Evidence":
        features = {name: values[is_kept] for name, values in self.features.items()}
        return Evidence(self.edits[is_kept], self.places[is_kept], features)

    def sum_by_place(self, values: Floats) -> Floats:
        """For each edit, the sum over all the edits at its place."""
        return np.bincount(self.places, values).astype(np.float32)[self.places]


class Witness:
    """Gathers the evidence on one lattice: first what is cheap, and then the network's."""

    def __init__(self, lattice: Lattice, scorer: ContextScorer, traits: dict[str, float]) -> None:
        """`traits` are features of the language."""
        self.lattice, self._scorer, self._traits = lattice, scorer, traits
        self.surroundings = Surroundings(lattice)
        self._wrong_word_rates = np.zeros(len(lattice.keys), np.float32)

    def note_doubts(self, evidence: Evidence, chances: Floats) -> None:
        """The screen's view of the whole passage, which `with_network` adds to the evidence."""
        doubts = np.bincount(evidence.places, chances, len(self.lattice.keys)).astype(np.float32)
        self._wrong_word_rates = self.surroundings.log_rates(doubts * ~self.lattice.is_unknown)

    def first_reading(self) -> Ids:
        """The text with the n-gram's best guess in place of each unknown word that needs one."""
        lattice = self.lattice
        edits = np.flatnonzero(lattice.is_odd[lattice.places])
        odds = self._by_ngram(lattice.written, edits)["ngram.odds"]
        return lattice.reading_with(edits[ranks_within(lattice.places[edits], odds) == 0])

    def cheap_evidence(self, reading: Ids, is_wanted: Flags) -> Evidence:
        """For the likelier edits at the wanted places."""
        lattice = self.lattice
        edits = np.flatnonzero(is_wanted[lattice.places])
        counted = Evidence(edits, lattice.places[edits], self._by_ngram(reading, edits))
        is_unnamed, odds = lattice.edits["is_unnamed"][edits] > 0, counted.features["ngram.odds"]
        ranks = ranks_within(counted.places, np.where(is_unnamed, -np.inf, odds))
        is_likely = ~is_unnamed & (ranks < _MOST_FOR_KNOWN) & (odds > _LEAST_LOG_ODDS)
        is_unknown = lattice.is_unknown[counted.places]
        is_doubtful = is_unknown | (counted.sum_by_place(is_likely.astype(np.float32)) > 0)
        is_kept = np.where(is_unknown, ranks < _MOST_FOR_UNKNOWN, is_likely)
        evidence = counted.only(is_kept | (is_unnamed & is_doubtful))

        edits, places, features = evidence.edits, evidence.places, evidence.features
        features |= {f"edit.{name}": values[edits] for name, values in lattice.edits.items()}
        features["edit.is_split"] = (features.pop("edit.second") != PADDING).astype(np.float32)
        del features["edit.first"]
        features |= {name: values[places] for name, values in self.surroundings.features.items()}
        features |= {n: np.full(len(edits), value, np.float32) for n, value in self._traits.items()}
        features |= self._first_tokens(reading, edits)
        return evidence

    def _first_tokens(self, reading: Ids, edits: Ids) -> Columns:
        """How likely each word is after the words before, and given its other uses nearby."""
        lattice, places, around = self.lattice, self.lattice.places[edits], self.surroundings
        trials, shares = lattice.trials(edits)
        logs = self._scorer.firsts_by_network(reading, lattice.passage.shapes, trials) + shares
        meant, written = np.split(logs, 2)
        meant_uses = around.uses([lattice.meant[edit] for edit in edits.tolist()], places)
        per_use = _COPIED / (around.words[places] + 15)
        return {
            "network.meant_first": meant,
            "network.gain_first": meant - written,
            "meant_nearby": np.log1p(meant_uses),
            "meant_is_topic": np.log1p(meant_uses * per_use / np.exp(meant.clip(_HOPELESS))),
            "written_is_topic": np.log1p(
                around.repeats[places] * per_use / np.exp(written.clip(_HOPELESS))
            ),
        }

    def with_network(self, reading: Ids, evidence: Evidence) -> Evidence:
        trials, shares = self.lattice.trials(evidence.edits)
        logs = self._scorer.by_network(reading, self.lattice.passage.shapes, trials)
        features = evidence.features | self._fit("network", evidence.edits, logs, shares)
        features["wrong_words_nearby"] = self._wrong_word_rates[evidence.places]
        return Evidence(evidence.edits, evidence.places, features)

    def _by_ngram(self, reading: Ids, edits: Ids) -> Columns:
        trials, shares = self.lattice.trials(edits)
        return self._fit("ngram", edits, self._scorer.by_ngram(reading, trials), shares)

    def _fit(self, source: str, edits: Ids, logs: Floats, shares: Floats) -> Columns:
        """How much better than what was written each edit fits its context."""
        lattice, places = self.lattice, self.lattice.places[edits]
        logs[:, 0] += shares
        meant, written = np.split(logs, 2)
        gains = meant - written
        odds = gains.sum(1) - lattice.edits["cost"][edits]
        best = np.full(len(lattice.keys), _HOPELESS, np.float32)
        np.maximum.at(best, places, np.where(lattice.edits["is_unnamed"][edits], _HOPELESS, odds))
        features = {
            "gain_here": gains[:, 0],
            "gain_next": gains[:, 1],
            "gain_later": gains[:, 2:].sum(1),
            "meant_here": meant[:, 0],
            "meant_next": meant[:, 1],
            "meant_later": meant[:, 2:].sum(1),
            "odds": odds,
            "best_odds": best[places],
        }
        return {f"{source}.{name}": values for name, values in features.items()}
