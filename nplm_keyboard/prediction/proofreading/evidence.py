"""The named features by which edits are judged."""

from dataclasses import dataclass

import numpy as np

from nplm_keyboard.model.passes import PADDING
from nplm_keyboard.prediction.proofreading.context import ContextScorer
from nplm_keyboard.prediction.proofreading.lattice import Columns, Lattice, ranks_within
from nplm_keyboard.prediction.proofreading.passage import Flags
from nplm_keyboard.system.arrays import Floats, Ids
from nplm_keyboard.text.casing import Shape

# Limits on the edits that are described at all, by the n-gram's odds.
_MOST_FOR_KNOWN, _MOST_FOR_UNKNOWN = 4, 12
_LEAST_LOG_ODDS = -8.0
_HOPELESS = -20.0
_NEARBY = 120  # tokens on each side that show the subject, and how well this writer spells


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
        self._numbers = {key: number for number, key in enumerate(lattice.keys)}
        numbers = np.array([self._numbers[key] for key in lattice.keys])
        self._stride = len(numbers) + 2 * _NEARBY
        self._uses = np.sort(numbers * self._stride + np.arange(len(numbers)))
        self._surroundings = self._describe_surroundings(numbers)

    def _uses_near(self, numbers: Ids, places: Ids) -> Ids:
        centres = numbers * self._stride + places
        return self._uses.searchsorted(centres + _NEARBY) - self._uses.searchsorted(
            centres - _NEARBY
        )

    def _describe_surroundings(self, numbers: Ids) -> Columns:
        lattice, passage = self.lattice, self.lattice.passage
        is_lower, is_unknown = passage.shapes == Shape.LOWER, lattice.is_unknown
        by_choice = ~is_lower & ~passage.opens_sentence
        is_slip = is_unknown & is_lower & (lattice.forms["has_near_word"] > 0)
        # A habit counts once, and says nothing about itself.
        uses = self._uses_near(numbers, np.arange(len(numbers)))
        slips = np.maximum(_sum_nearby(is_slip / uses) - is_slip, 0)
        words = _sum_nearby(passage.is_word.astype(np.float32))
        features = {
            "is_capital": passage.shapes == Shape.CAPITAL,
            "is_upper": passage.shapes == Shape.UPPER,
            "opens_sentence": passage.opens_sentence,
            "is_attached": passage.is_attached,
            "is_named_elsewhere": np.isin(numbers, numbers[by_choice]) & passage.opens_sentence,
            "capital_before": np.roll(by_choice, 1),
            "capital_after": np.roll(by_choice, -1),
            "unknown_before": np.roll(is_unknown, 1),
            "unknown_after": np.roll(is_unknown, -1),
            "word_before": np.roll(passage.is_word, 1),
            "word_after": np.roll(passage.is_word, -1),
            "slips_nearby": np.log((slips + 0.3) / (words + 15)),
            "words_nearby": np.log1p(words),
            # Repeating a misspelling does not make it right.
            "written_nearby": np.log(uses) * ~is_unknown,
        }
        features |= {f"written.{n}": column for n, column in lattice.forms.items() if n != "id"}
        return {name: np.asarray(values, np.float32) for name, values in features.items()}

    def first_reading(self) -> Ids:
        """The text with the n-gram's best guess in place of each unknown word that needs one."""
        lattice = self.lattice
        is_odd = lattice.is_unknown & (lattice.passage.shapes == Shape.LOWER)
        edits = np.flatnonzero(is_odd[lattice.places])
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
        features |= {name: values[places] for name, values in self._surroundings.items()}
        features |= {n: np.full(len(edits), value, np.float32) for n, value in self._traits.items()}
        meant = np.array([self._numbers.get(lattice.meant[e], -1) for e in edits.tolist()], np.intp)
        features["meant_nearby"] = np.log1p(self._uses_near(meant, places), dtype=np.float32)
        return evidence

    def with_network(self, reading: Ids, evidence: Evidence) -> Evidence:
        trials, shares = self.lattice.trials(evidence.edits)
        logs = self._scorer.by_network(reading, self.lattice.passage.shapes, trials)
        features = evidence.features | self._fit("network", evidence.edits, logs, shares)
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


def _sum_nearby(values: Floats) -> Floats:
    totals, places = np.append(0, values.cumsum()), np.arange(len(values))
    sums: Floats = totals.take(places + _NEARBY, mode="clip")
    return sums - totals.take(places - _NEARBY, mode="clip")
