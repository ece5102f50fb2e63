"""The network and the n-gram together: what the general language says comes next."""

import math
from typing import NamedTuple, TypeVar

import numpy as np

from nplm_keyboard.model.format import Model
from nplm_keyboard.model.network import Network
from nplm_keyboard.model.ngram import Ngram, NgramForecast
from nplm_keyboard.model.tensor_file import drop_pages
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.model.weights import Weights
from nplm_keyboard.system.arrays import Floats, Ids, softmax, top

_ZERO = np.zeros((), np.float32)
_Chances = TypeVar("_Chances", bound=np.ndarray)


def mix(neural: _Chances, counted: _Chances, ngram_share: float | np.ndarray) -> _Chances:
    mixed: _Chances = (1 - ngram_share) * neural + ngram_share * counted
    return mixed


class Mixture:
    def __init__(self, model: Model) -> None:
        self.vocabulary, self.ngram = model.vocabulary, Ngram(model.ngram)
        self.frequency, self.ngram_shares = self.ngram.frequency, model.ngram_shares
        self._design = model.design
        #: Proofreading shares it and the n-gram, on its own thread.
        self.network = self._prepared(model.network)
        self.tuned: Network | None = None

    def _prepared(self, weights: Weights) -> Network:
        network = Network(self._design, weights, self.frequency)
        drop_pages(weights["words"])  # most of the file's matrices are never read again
        return network

    def use_tuned(self, weights: Weights | None) -> None:
        self.tuned = self._prepared(weights) if weights else None

    def forecast(self, known_ids: Ids, shapes: Ids) -> "Forecast":
        return Forecast(self, self.network, known_ids, shapes, self.ngram.predict(known_ids))


class Completions(NamedTuple):
    ids: Ids  # the likeliest, in no order
    probabilities: Floats
    mass: float  # of all the vocabulary's words that start alike


class Scores(NamedTuple):
    vectors: Floats  # (words, width)
    probabilities: Floats  # by the network alone
    shapes: Floats  # (shapes, words): the log of each one's probability


class Forecast:
    """Made once a word; each letter then only asks for a slice of it."""

    def __init__(
        self, mixture: Mixture, network: Network, rows: Ids, shapes: Ids, counted: NgramForecast
    ) -> None:
        """`rows` are the network's for the last tokens: a fine-tuned one knows more words."""
        self._vocabulary, self.network, self.ngram = mixture.vocabulary, network, counted
        self.state = network.read(rows, shapes)
        self.counted, self.depth = counted.probabilities, counted.depth
        self._share = mixture.ngram_shares.item(counted.depth)

        pointed = counted.successors[~network.is_common.take(counted.successors)]
        #: The only tokens worth offering before a letter is typed. The symbols come first.
        self.likely: Ids = np.concatenate([network.common, pointed])
        logits = np.concatenate(
            [network.common_logits(self.state), network.rough_logits(self.state, pointed)]
        )
        # The words left out hold a few hundredths of the total, which the ranker absorbs.
        peak = logits.item(logits.argmax())
        logits -= peak
        neural = np.exp(logits, out=logits)
        self.flatness = float(np.add.reduce(neural))
        self._log_total = peak + math.log(self.flatness)
        neural /= self.flatness
        self.likely_probabilities = mix(neural, self.counted.take(self.likely), self._share)
        #: That the next word is out of vocabulary.
        self.unknown: float = self.likely_probabilities.item(UNKNOWN_ID)
        self._completions: dict[tuple[str, int], Completions] = {}

    def neural(self, logits: Floats) -> Floats:
        probabilities = logits - self._log_total
        np.minimum(probabilities, _ZERO, out=probabilities)
        return np.exp(probabilities, out=probabilities)

    def mixed(self, neural: Floats, ids: Ids | slice) -> Floats:
        return mix(neural, self.counted[ids], self._share)

    def probabilities(self, ids: Ids | slice) -> Floats:
        return self.mixed(self.neural(self.network.rough_logits(self.state, ids)), ids)

    def scores(self, rows: Ids) -> Scores:
        vectors = self.network.vectors(rows)
        logits, shapes = self.network.logits_of(self.state, rows, vectors)
        shapes -= np.logaddexp.reduce(shapes)
        return Scores(vectors, self.neural(logits), shapes)

    def exact(self) -> tuple[Floats, Floats]:
        """The network's and the mixture's probability of every token, by the full softmax."""
        neural = softmax(self.network.logits(self.state))[: len(self.counted)]
        return neural, self.mixed(neural, slice(None))

    def completions(self, prefix: str, count: int) -> Completions:
        if (prefix, count) not in self._completions:
            ids, chances = self._starting_with(prefix, count)
            best = top(chances, count)
            found = Completions(ids.take(best), chances.take(best), float(np.add.reduce(chances)))
            self._completions[prefix, count] = found
        return self._completions[prefix, count]

    def _starting_with(self, prefix: str, count: int) -> tuple[Ids, Floats]:
        likely = self.likely
        if not prefix and len(likely) > count + FIRST_WORD_ID:
            return likely[FIRST_WORD_ID:], self.likely_probabilities[FIRST_WORD_ID:]
        span = self._vocabulary.starting_with(prefix)
        return np.arange(span.start, span.stop), self.probabilities(slice(span.start, span.stop))
