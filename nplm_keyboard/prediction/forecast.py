"""The blend of every source of probability, for one context."""

from dataclasses import dataclass

import numpy as np

from nplm_keyboard.model_format import Floats, Ids
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.document import DocumentWords, log_boosts
from nplm_keyboard.prediction.network import Network
from nplm_keyboard.prediction.ngram import Ngram
from nplm_keyboard.prediction.personal import PersonalModel
from nplm_keyboard.text.vocabulary import UNKNOWN_ID


@dataclass(frozen=True)
class Sources:
    network: Network
    ngram: Ngram
    blend: dict[str, Floats]
    personal: PersonalModel
    use_document: bool = True


class Forecast:
    """Made once a word; each letter then only asks for a slice of it.

    The network and n-gram are interpolated, the result is scaled by how much commoner each word
    is in the document and the writer's past text, and the writer's own n-grams are mixed in.
    """

    def __init__(self, sources: Sources, context: Context) -> None:
        network, size = sources.network, len(sources.ngram.frequency)
        self._network = network
        self.context = context
        rows = sources.personal.network_rows(context, network.design.n_step)
        self.state = network.read(rows, context.shapes)
        ngram = sources.ngram.predict(context.known_ids)
        self.ngram, self.ngram_depth = ngram.probabilities, ngram.depth
        self._ngram_share = sources.blend["ngram_share"][ngram.depth]
        self.document = DocumentWords(context, size, enabled=sources.use_document)
        self.personal = sources.personal.predict(context)

        is_pointed_to = np.zeros(size, bool)
        for ids in (ngram.successors, self.document.known_ids, self.personal.likely):
            is_pointed_to[ids] = True
        pointed = np.flatnonzero(is_pointed_to > network.is_common)
        #: The only words worth offering before a letter is typed.
        self.likely: Ids = np.concatenate([network.common, pointed])
        logits = np.concatenate(
            [network.common_logits(self.state), network.logits(self.state, pointed)]
        )
        # The words left out hold a few hundredths of the total, which the fitted blend absorbs.
        peak = logits.max()
        self._log_total = peak + np.log(np.exp(logits - peak).sum())
        general = self._general(logits, self.likely)

        document = self.document
        document_rows = document.rows_of(self.likely)
        # Words that the document lacks all land in one spare last row.
        by_row = np.full(len(document.ids) + 1, general[UNKNOWN_ID], np.float32)
        by_row[document_rows] = general
        self.document_general = by_row[:-1]
        self.document_features = document.features(self.document_general, sources.ngram.frequency)
        self._boosts = np.ones_like(by_row)
        np.exp(log_boosts(self.document_features, sources.blend), out=self._boosts[:-1])
        self._scale = sources.personal.scale
        strangers = self.document_general * self._boosts[:-1] * document.is_stranger
        scaled = general * self._scale.take(self.likely) * self._boosts.take(document_rows)
        self._weight = np.float32(self.personal.remainder / (scaled.sum() + strangers.sum()))

        self.likely_probabilities = scaled * self._weight + self.personal.shares.take(self.likely)
        #: By row of `document`; zero for words in the vocabulary.
        self.document_strangers = strangers * self._weight
        #: That the next word is one that the vocabulary lacks.
        self.unknown = float(general[UNKNOWN_ID] * self._weight)

    def _from_logits(self, logits: Floats) -> Floats:
        probabilities: Floats = np.exp(np.minimum(logits - self._log_total, 0))
        return probabilities

    def _general(self, logits: Floats, ids: Ids | slice) -> Floats:
        network = self._from_logits(logits)
        general: Floats = (1 - self._ngram_share) * network + self._ngram_share * self.ngram[ids]
        return general

    def probabilities(self, ids: Ids | slice) -> Floats:
        """Of tokens in the vocabulary."""
        return self.blend(self._network.logits(self.state, ids), ids)

    def blend(self, logits: Floats, ids: Ids | slice) -> Floats:
        scaled = self._general(logits, ids) * self._scale[ids]
        scaled *= self._boosts.take(self.document.rows_of(ids))
        return scaled * self._weight + self.personal.shares[ids]

    def network_probabilities(self, rows: Ids) -> Floats:
        return self._from_logits(self._network.logits(self.state, rows))

    def personal_probabilities(self, ids: Ids, rows: Ids, shares: Floats) -> Floats:
        """Of the writer's own words. One that has no row in the network shares UNKNOWN's."""
        own = self.network_probabilities(rows) * self._weight
        return np.where(rows == UNKNOWN_ID, self.unknown * shares, own) + self.personal.shares[ids]
