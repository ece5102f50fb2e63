"""A network as typing uses it: one pass for a context, then scores for any words."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.architectures import Design
from nplm_keyboard.model.matrices import ByteVector, for_products
from nplm_keyboard.model.passes import BATCHED, BODIES, PADDING, prepare, word_vectors
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.model.weights import Weights
from nplm_keyboard.system.arrays import Floats, Ids, top
from nplm_keyboard.text.casing import Shape

# Scoring every word after every space would take most of a key's time. The common words are
# always scored, and the rest when a letter, the n-gram or the document points to them.
_COMMON_WORDS = 2048
_TOPICAL = 2e-4  # a word commoner than this says little about the subject
_ROWS_AT_ONCE = 512  # widened to floats, these still fit the processor's cache
_CONTEXTS_AT_ONCE = 16  # more are no quicker, and raise the peak of memory


class State(NamedTuple):
    """What the network has made of a context."""

    rounded_query: ByteVector
    #: What a word's vector is multiplied by, for the logit of each Shape and last for its own.
    queries: Floats
    shape_logits: Floats

    @property
    def query(self) -> Floats:
        query: Floats = self.queries[-1]
        return query


def _for_passes(name: str, stored: NDArray[Any]) -> Any:
    if name == "words":
        return stored
    weight = stored.astype(np.float32, copy=False)
    return for_products(weight) if name.endswith((".weight", "weight_hh")) else weight


class Network:
    def __init__(self, design: Design, weights: Weights, frequency: Floats) -> None:
        self.design = design
        self._weights = weights = {
            name: _for_passes(name, weight) for name, weight in prepare(weights).items()
        }
        self._words, self._bias = weights["words"], weights["word_bias"][:, 0]
        self._scales = weights["word_scales"][:, 0]
        self.is_common = np.arange(len(frequency)) < FIRST_WORD_ID
        self.is_common[top(frequency, _COMMON_WORDS)] = True
        self.common = np.flatnonzero(self.is_common)
        common_words = word_vectors(weights, self.common)
        self._common_words, self._centre = for_products(common_words), common_words.mean(0)
        self.is_topical = frequency < _TOPICAL
        self.is_topical[:FIRST_WORD_ID] = False
        self._common_bias = self._bias[self.common]

    def read(self, ids: Ids, shapes: Ids) -> State:
        """`ids` are a document's tokens so far, from its START."""
        design, weights = self.design, self._weights
        window = slice(-design.n_step, None)
        hidden, query = BODIES[design.architecture](design, weights, ids[window], shapes[window])
        queries = np.zeros((len(Shape) + 1, len(query)), np.float32)
        queries[1:-1], queries[-1] = weights["to_word_capital.weight"].dot(hidden), query
        shape_logits = weights["to_shape.weight"].dot(hidden) + weights["to_shape.bias"]
        return State(ByteVector(query), queries, shape_logits)

    def log_probabilities(self, contexts: Ids, shapes: Ids, rows: Ids, ids: Ids) -> Floats:
        """Of each of `ids` after that row of `contexts`, which are filled on the left with PADDING.

        They are a little high, since only the common words are summed over.
        """
        queries = np.empty((len(contexts), self.design.query_width), np.float32)
        totals = np.empty(len(contexts), np.float32)
        for first in range(0, len(contexts), _CONTEXTS_AT_ONCE):
            part = slice(first, first + _CONTEXTS_AT_ONCE)
            queries[part] = self._queries(contexts[part], shapes[part])
            logits = self._common_words.dot(queries[part].T).T + self._common_bias
            peaks = logits.max(1)
            totals[part] = peaks + np.log(np.exp(logits - peaks[:, None]).sum(1))
        own = self._bias[ids]
        for first in range(0, len(ids), _ROWS_AT_ONCE):
            part = slice(first, first + _ROWS_AT_ONCE)
            own[part] += np.vecdot(self.vectors(ids[part]), queries[rows[part]])
        result: Floats = own - np.logaddexp(
            totals[rows], np.where(self.is_common[ids], -np.inf, own)
        )
        return result

    def _queries(self, contexts: Ids, shapes: Ids) -> Floats:
        design = self.design
        if design.architecture in BATCHED:
            window = np.s_[:, -design.n_step :]
            body = BODIES[design.architecture]
            return body(design, self._weights, contexts[window], shapes[window])[1]
        rows = zip(contexts, shapes, contexts != PADDING, strict=True)
        return np.array([self.read(ids[real], shape[real]).query for ids, shape, real in rows])

    def logits(self, state: State) -> Floats:
        """Of every word, with no rounding of the query."""
        logits = np.empty(len(self._words), np.float32)
        for first in range(0, len(logits), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            np.matmul(self._words[rows].astype(np.float32), state.query, out=logits[rows])
        logits *= self._scales
        logits += self._bias
        return logits

    def rough_logits(self, state: State, ids: Ids | slice) -> Floats:
        words = self._words[ids] if isinstance(ids, slice) else self._words.take(ids, 0)
        return state.rounded_query.times(words, self._scales[ids], self._bias[ids])

    def vectors(self, ids: Ids) -> Floats:
        return word_vectors(self._weights, ids)

    def directions(self, vectors: Floats) -> Floats:
        """Of unit length, from the middle of the common words."""
        centred: Floats = vectors - self._centre
        centred /= np.sqrt(np.vecdot(centred, centred) + 1e-12)[:, None]
        return centred

    def logits_of(self, state: State, ids: Ids, vectors: Floats) -> tuple[Floats, Floats]:
        """Of these words, whose vectors are at hand; and of their shapes, as (shapes, words)."""
        products = state.queries.dot(vectors.T)
        shapes = self._weights["word_shape_bias"].take(ids, 0)
        shapes += state.shape_logits
        return products[-1] + self._bias.take(ids), products[:-1] + shapes.T

    def common_logits(self, state: State) -> Floats:
        logits: Floats = self._common_words.dot(state.query) + self._common_bias
        return logits

    def shape_logits(self, state: State, ids: Ids) -> Floats:
        """(words,) -> (words, shapes)"""
        return self.logits_of(state, ids, self.vectors(ids))[1].T
