"""The blend of every source of probability, for one context."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nplm_keyboard.model.network import Network
from nplm_keyboard.model.ngram import Ngram
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.prediction import ranker
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.document import SHAPE_TALLIES, DocumentWords
from nplm_keyboard.prediction.personal import PersonalModel
from nplm_keyboard.prediction.topic import Topic
from nplm_keyboard.system.arrays import Floats, Ids

_NO_USE = 0.05  # added to each tally before its log is taken
_TINY = 1e-12


@dataclass(frozen=True)
class Sources:
    network: Network
    ngram: Ngram
    blend: dict[str, Floats]
    personal: PersonalModel
    use_document: bool = True


class Evidence(NamedTuple):
    estimates: Floats  # the first ones, without the writer's n-grams
    features: Floats  # (ranker.FEATURES, words)
    shape_counts: Floats  # (words, shapes), in the document


class Forecast:
    """Made once a word; each letter then only asks for a slice of it.

    For a first estimate, the network and n-gram are interpolated, the document's words gain some
    probability, and the writer's past text scales the result and mixes in its own n-grams.
    `refine` then has the ranker weigh a shortlist, so a long document adds little to the cost.
    """

    def __init__(self, sources: Sources, context: Context) -> None:
        network, frequency = sources.network, sources.ngram.frequency
        self._sources, self.context = sources, context
        rows = sources.personal.network_rows(context, network.design.n_step)
        self.state = network.read(rows, context.shapes)
        ngram = sources.ngram.predict(context.known_ids)
        self._ngram = ngram.probabilities
        self._ngram_share = sources.blend["ngram_share"].item(ngram.depth)
        seen = context if sources.use_document else context.opening()
        self.document = document = DocumentWords(seen, len(frequency))
        self._topic = Topic(network, seen.known_ids)
        self.personal = sources.personal.predict(context)

        is_pointed_to = np.zeros(len(frequency), bool)
        is_pointed_to[np.concatenate([ngram.successors, seen.known_ids, self.personal.likely])] = 1
        pointed = (is_pointed_to > network.is_common).nonzero()[0]
        #: The only words worth offering before a letter is typed.
        self.likely: Ids = np.concatenate([network.common, pointed])
        logits = np.concatenate(
            [network.common_logits(self.state), network.logits(self.state, pointed)]
        )
        # The words left out hold a few hundredths of the total, which the ranker absorbs.
        peak = logits.item(logits.argmax())
        neural = np.exp(logits - peak)
        total = float(np.add.reduce(neural))
        self._log_total = peak + float(np.log(total))
        neural /= total
        general = self._general(neural, self.likely)
        estimates = self._estimates(general, self.likely)

        unknown = general.item(UNKNOWN_ID)
        strangers = self._gains(general[UNKNOWN_ID], frequency[UNKNOWN_ID], document.stranger_ids)
        mass = float(np.add.reduce(estimates) + np.add.reduce(strangers))
        self._weight = self.personal.remainder / mass
        symbols = float(np.add.reduce(estimates[:FIRST_WORD_ID])) - unknown
        #: That a word comes next, leaving out the writer's n-grams.
        self.word_mass = (mass - symbols) * self._weight
        self.likely_probabilities = self.personal.mixed_into(estimates * self._weight, self.likely)
        #: Of `document.stranger_ids`.
        self.document_strangers = strangers * self._weight
        #: That the next word is one that the vocabulary lacks.
        self.unknown = unknown * self._weight

        last = frequency.item(context.known_ids[-1])
        counts = [*document.sizes, len(strangers), self._topic.size, ngram.depth]
        self._setting = np.array([[total, last, *(1 + count for count in counts)]], np.float32).T

    def _from_logits(self, logits: Floats) -> Floats:
        probabilities: Floats = np.exp(np.minimum(logits - self._log_total, 0))
        return probabilities

    def _general(self, neural: Floats, ids: Ids | slice) -> Floats:
        general: Floats = (1 - self._ngram_share) * neural + self._ngram_share * self._ngram[ids]
        return general

    def _gains(self, general: Floats, usual: Floats, ids: Ids | slice) -> Floats:
        """A document's word gains more where it fits, so the words just typed are not echoed."""
        gains: Floats = np.sqrt(general / usual) * self.document.shares[ids]
        return gains

    def _estimates(self, general: Floats, ids: Ids | slice) -> Floats:
        gains = self._gains(general, self._sources.ngram.frequency[ids], ids)
        return self._sources.personal.scaled(general + gains, ids)

    def probabilities(self, ids: Ids | slice) -> Floats:
        """First estimates, for tokens in the vocabulary."""
        return self.blend(self._sources.network.logits(self.state, ids), ids)

    def blend(self, logits: Floats, ids: Ids | slice) -> Floats:
        estimates = self._estimates(self._general(self._from_logits(logits), ids), ids)
        return self.personal.mixed_into(estimates * self._weight, ids)

    def evidence(self, ids: Ids) -> Evidence:
        """`ids` may end with some of the document's strangers."""
        sources = self._sources
        is_known = ids < len(sources.ngram.frequency)
        known = np.where(is_known, ids, UNKNOWN_ID)
        vectors = sources.network.vectors(known)
        neural = self._from_logits(sources.network.logits_of(self.state, vectors, known))
        general, usual = self._general(neural, known), sources.ngram.frequency[known]
        estimates = general * is_known + self._gains(general, usual, ids)
        tallies = self.document.tallies(ids)

        features = np.empty((ranker.FEATURES, len(ids)), np.float32)
        features[ranker.SETTING] = self._setting
        features[ranker.CHANCES] = neural, self._ngram[known], usual, estimates, is_known
        np.add(tallies, _NO_USE, out=features[ranker.USES])
        np.log(features[: ranker.TOPIC.start] + _TINY, out=features[: ranker.TOPIC.start])
        self._topic.closeness(known, vectors, features[ranker.TOPIC])
        estimates = sources.personal.scaled(estimates * self._weight, known)
        return Evidence(estimates, features, tallies[SHAPE_TALLIES].T)

    def refine(self, ids: Ids) -> tuple[Floats, Floats]:
        """These words' probabilities by the ranker, and their shape counts in the document."""
        estimates, features, shape_counts = self.evidence(ids)
        refined = estimates * ranker.factors(features, self._sources.blend)
        others = max(0.0, self.word_mass - float(np.add.reduce(estimates)))
        refined *= self.word_mass / (others + float(np.add.reduce(refined)) + _TINY)
        # The writer's n-grams know nothing of the document's strangers, which come last.
        known = ids[ids < len(self._sources.ngram.frequency)]
        refined[: len(known)] = self.personal.mixed_into(refined[: len(known)], known)
        return refined, shape_counts

    def personal_probabilities(self, ids: Ids, rows: Ids, shares: Floats) -> Floats:
        """Of the writer's own words. One that has no row in the network shares UNKNOWN's."""
        own = self._from_logits(self._sources.network.logits(self.state, rows)) * self._weight
        return np.where(rows == UNKNOWN_ID, self.unknown * shares, own) + self.personal.shares[ids]
