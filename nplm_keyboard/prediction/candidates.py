"""Gathering the words that could follow a context and a typed start."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from nplm_keyboard.model.format import Model
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID, prefix_range
from nplm_keyboard.prediction.document import SHAPE_TALLIES
from nplm_keyboard.prediction.forecast import Forecast, Sources
from nplm_keyboard.prediction.shortlist import SHORTLIST, SHORTLIST_FOR_CAPITALS, shortlist
from nplm_keyboard.prediction.spelling import LEAST_COST, Speller
from nplm_keyboard.system.arrays import Floats, Ids, softmax, top
from nplm_keyboard.text.casing import Shape, Usage, shape_of
from nplm_keyboard.text.segmenting import is_unspaced

# The lexicon's part of the probability of unknown words; the rest are new names and slips.
_LEXICON_SHARE = 0.4
_POSSESSIVE_SHARE, _POSSESSIVE_SHARE_OF_NAME = 0.01, 0.03
#: The chance that a given letter comes next in a word that no source knows.
UNKNOWN_LETTER = 0.08
# How often a word outside the vocabulary is written in a shape other than its usual one.
_ODD_SHAPE = 0.03
#: How often a writer leaves it to the suggestion to supply a capital.
SKIPS_SHIFT = 0.1
_CORRECTED_FROM_CONTEXT = 120
# Text with one mistake in it often has others, so a correction leans less on its context.
_OUT_OF_CONTEXT = 0.1
# A word less likely than this may be missing from a forecast's likely words.
_LIKELY_FLOOR = 2e-5


@dataclass(slots=True)
class Candidate:
    key: str
    spelling: str  # the usual one
    is_name: bool  # never right in lower case
    probability: float
    shapes: list[float]  # the chance of each Shape
    is_correction: bool = False


class CandidateFinder:
    def __init__(self, model: Model, frequency: Floats) -> None:
        self._vocabulary, self._lexicon = model.vocabulary, model.lexicon
        self._evidence_weight = model.blend["shape_evidence"]
        weights = np.array(model.lexicon.weights, np.float32)
        self._lexicon_shares: Floats = weights * (_LEXICON_SHARE / max(weights.sum(), 1))
        self._best_lexicon_share = float(self._lexicon_shares.max(initial=0))
        rare = self._lexicon_shares * frequency[UNKNOWN_ID]
        self._speller = Speller(model.vocabulary, model.lexicon, np.concatenate([frequency, rare]))
        self._is_misspelling = lru_cache(4096)(self._speller.is_misspelling)

    def is_trusted(self, key: str, usage: Usage) -> bool:
        """Whether a word outside the vocabulary may be offered back to its writer."""
        if usage.is_name or is_unspaced(key):
            return True
        return not self._is_misspelling(key, usage.spelling != key)

    def has_longer(self, sources: Sources, prefix: str) -> bool:
        """Whether any word of the model's or the writer's goes on from `prefix`."""
        keys = (self._vocabulary.keys, FIRST_WORD_ID), (self._lexicon.keys, 0)
        return bool(len(sources.personal.starting_with(prefix))) or any(
            (span := prefix_range(words, prefix, first)) and words[span[-1]] != prefix
            for words, first in keys
        )

    def probability_of(self, sources: Sources, forecast: Forecast, key: str) -> float:
        """Zero for a word that no source knows."""
        if key in self._vocabulary:
            return float(forecast.refine(np.array([self._vocabulary.id_of(key)]))[0][0])
        found = list(self._strangers(sources, forecast, key, SHORTLIST, 0.0))
        if index := forecast.document.strangers.get(key):
            ids = np.array([index])
            found += self._document_strangers(forecast, ids, forecast.refine(ids)[0], 0.0)
        return sum(candidate.probability for candidate in found if candidate.key == key)

    def completions(
        self, sources: Sources, forecast: Forecast, prefix: str, count: int, capital: bool = False
    ) -> list[Candidate]:
        """About the `count` likeliest words that start with `prefix`, each once."""
        size = max(SHORTLIST_FOR_CAPITALS if capital else SHORTLIST, 2 * count)
        ids, own = shortlist(self._vocabulary, forecast, prefix, size)
        found: list[Candidate] = []
        others: list[Candidate] = []
        floor = 0.0
        if len(ids) or len(own):
            refined, shape_counts = forecast.refine(np.concatenate([ids, own]))
            promise = chances = refined[: len(ids)]
            shapes = self._shapes(sources, forecast, ids, shape_counts[: len(ids)])
            if prefix:
                lower = shapes[:, Shape.LOWER]
                promise = chances * (1 - lower if capital else lower + SKIPS_SHIFT * (1 - lower))
            best = top(promise, count)
            found = self._known(sources, ids[best], chances[best], shapes[best])
            floor = min(promise[best].tolist()) if len(best) == count else 0.0
            others += self._document_strangers(forecast, own, refined[len(ids) :], floor)

        strangers: dict[str, Candidate] = {}
        for candidate in [*others, *self._strangers(sources, forecast, prefix, count, floor)]:
            if strangers.setdefault(candidate.key, candidate) is not candidate:
                strangers[candidate.key].probability += candidate.probability
        found += strangers.values()
        if prefix.endswith(("'", "'s")):
            found += self._possessive(sources, forecast, prefix.rpartition("'")[0], found)
        elif len(prefix) > 1 and found:
            found += self._possessive_of_name(max(found, key=lambda one: one.probability), found)
        return found

    def _shapes(self, sources: Sources, forecast: Forecast, ids: Ids, counts: Floats) -> Floats:
        logits = sources.network.shape_logits(forecast.state, ids)
        logits += self._evidence_weight * np.log1p(counts)
        if forecast.context.ends_mid_sentence:
            logits += sources.personal.shape_evidence(ids)
        return softmax(logits)

    def _known(
        self, sources: Sources, ids: Ids, probabilities: Floats, shape_chances: Floats
    ) -> list[Candidate]:
        vocabulary, personal = self._vocabulary, sources.personal
        found = []
        for index, probability, shapes in zip(
            ids.tolist(), probabilities.tolist(), shape_chances.tolist(), strict=True
        ):
            key, added = vocabulary.keys[index], personal.added_spelling(index)
            is_name = added != key if added else vocabulary.is_name(index)
            spelling = added or vocabulary.spellings[index]
            found.append(Candidate(key, spelling, is_name, probability, shapes))
        return found

    def _strangers(
        self, sources: Sources, forecast: Forecast, prefix: str, count: int, floor: float
    ) -> Iterator[Candidate]:
        """The writer's own words, then the lexicon's."""
        personal = sources.personal
        ids = personal.starting_with(prefix) if prefix else forecast.personal.likely_strangers
        if len(ids):
            chances = forecast.personal_probabilities(
                ids, personal.rows[ids], personal.unknown_shares[ids]
            )
            best = top(chances, count)
            best = best[chances[best] >= floor]
            for index, chance in zip(ids[best].tolist(), chances[best].tolist(), strict=True):
                key = personal.key(index)
                if added := personal.added_spelling(index):
                    yield _stranger(forecast, key, added, chance)
                elif self.is_trusted(key, usage := personal.usage(index)):
                    yield _stranger(forecast, key, self._spelling(key, usage), chance)

        if prefix and self._best_lexicon_share * forecast.unknown >= floor:
            span = prefix_range(self._lexicon.keys, prefix)
            chances = self._lexicon_shares[span.start : span.stop] * forecast.unknown
            best = top(chances, count)
            for index in best[chances[best] >= floor].tolist():
                yield self._rare(forecast, span.start + index, float(chances[index]))

    def _document_strangers(
        self, forecast: Forecast, ids: Ids, chances: Floats, floor: float
    ) -> Iterator[Candidate]:
        for index, chance in zip(ids.tolist(), chances.tolist(), strict=True):
            if chance >= floor:
                key, usage = forecast.document.stranger_key(index), forecast.document.usage(index)
                if self.is_trusted(key, usage):
                    yield _stranger(forecast, key, self._spelling(key, usage), chance)

    def _spelling(self, key: str, usage: Usage) -> str:
        index = None if usage.is_name else self._lexicon.index_of(key)
        return usage.spelling if index is None else self._lexicon.spellings[index]

    def _rare(self, forecast: Forecast, index: int, chance: float) -> Candidate:
        return _stranger(
            forecast, self._lexicon.keys[index], self._lexicon.spellings[index], chance
        )

    def _possessive(
        self, sources: Sources, forecast: Forecast, stem: str, found: list[Candidate]
    ) -> list[Candidate]:
        taken = any(other.key in (f"{stem}'s", f"{stem}'t") for other in found)
        if taken or stem.endswith("s") or "'" in stem:
            return []
        owners = self.completions(sources, forecast, stem, 50)
        return [_owning(owner, _POSSESSIVE_SHARE) for owner in owners if owner.key == stem]

    def _possessive_of_name(self, best: Candidate, found: list[Candidate]) -> list[Candidate]:
        """The vocabulary has the possessives of common names only."""
        key = f"{best.key}'s"
        taken = key in self._vocabulary or any(other.key == key for other in found)
        if taken or not best.is_name or best.key.endswith("s") or "'" in best.key:
            return []
        return [_owning(best, _POSSESSIVE_SHARE_OF_NAME)]

    def corrections(
        self, sources: Sources, forecast: Forecast, typed: str, count: int, floor: float
    ) -> list[Candidate]:
        """Words that do not start with `typed`, yet would be meant with a chance above `floor`."""
        likely = forecast.likely[FIRST_WORD_ID:]
        probabilities = forecast.likely_probabilities[FIRST_WORD_ID:]
        needed = floor * math.exp(LEAST_COST)
        best = np.flatnonzero(probabilities > needed)
        parts = [likely[best[top(probabilities[best], _CORRECTED_FROM_CONTEXT)]]]
        if (marked := self._vocabulary.id_of(typed)) != UNKNOWN_ID:
            parts.append(np.array([marked]))
        if needed < _LIKELY_FLOOR:
            parts.append(self._speller.search(typed))
        keys, size = self._speller.keys, len(self._vocabulary)
        shortlist = sorted(set(np.concatenate(parts).tolist()))
        ids = np.array([i for i in shortlist if not keys[i].startswith(typed)], np.intp)
        if not len(ids):
            return []

        split = ids.searchsorted(size)
        rare = self._lexicon_shares[ids[split:] - size] * forecast.unknown
        usual = _OUT_OF_CONTEXT * sources.ngram.frequency[ids[:split]]
        here = (1 - _OUT_OF_CONTEXT) * forecast.probabilities(ids[:split])
        chances = np.concatenate([here + usual, rare])
        words = [keys[index] for index in ids.tolist()]
        budgets = np.log(chances + 1e-30) - math.log(floor + 1e-30)
        chances *= np.exp(-self._speller.costs(typed, words, budgets))
        best = top(chances, count)
        best = best[chances[best] > floor]
        if not len(best):
            return []
        known = best[ids[best] < size]
        found = []
        if len(known):
            counts = forecast.document.tallies(ids[known])[SHAPE_TALLIES].T
            shapes = self._shapes(sources, forecast, ids[known], counts)
            found = self._known(sources, ids[known], chances[known], shapes)
        for place in best[ids[best] >= size].tolist():
            found.append(self._rare(forecast, int(ids[place]) - size, float(chances[place])))
        for candidate in found:
            candidate.is_correction = True
        return found


def _owning(owner: Candidate, share: float) -> Candidate:
    key, spelling = f"{owner.key}'s", f"{owner.spelling}'s"
    return replace(owner, key=key, spelling=spelling, probability=owner.probability * share)


def _stranger(forecast: Forecast, key: str, spelling: str, chance: float) -> Candidate:
    shape = shape_of(spelling)
    if shape == Shape.LOWER and not forecast.context.ends_mid_sentence:
        shape = Shape.CAPITAL
    shapes = [1 - 2 * _ODD_SHAPE if other == shape else _ODD_SHAPE for other in Shape]
    return Candidate(key, spelling, spelling != key, chance, shapes)
