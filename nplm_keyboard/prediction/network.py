"""The NPLM's forward pass for one context, in NumPy, so that typing needs no torch."""

from dataclasses import dataclass

import numpy as np

from nplm_keyboard.model_format import NORM_EPSILON, Floats, Ids, NetworkSizes, Weights
from nplm_keyboard.text.casing import Shape
from nplm_keyboard.text.vocabulary import FIRST_WORD_ID

# Scoring every word after every space would take most of a key's time. The common words are
# always scored, and the rest when a letter, the n-gram or the document points to them.
_COMMON_WORDS = 4096
_ROWS_AT_ONCE = 512  # widened to floats, these still fit the processor's cache


def softmax(logits: Floats) -> Floats:
    shares: Floats = np.exp(logits - logits.max(-1, keepdims=True))
    shares /= shares.sum(-1, keepdims=True)
    return shares


def _normalise(values: Floats) -> Floats:
    width = values.shape[-1]
    centred: Floats = values - np.add.reduce(values, -1)[..., None] / width
    centred *= (np.vecdot(centred, centred)[..., None] / width + NORM_EPSILON) ** -0.5
    return centred


@dataclass(frozen=True)
class State:
    """What the network has made of a context."""

    query: Floats
    shape_logits: Floats
    capital_query: Floats


class Network:
    def __init__(self, sizes: NetworkSizes, weights: Weights, frequency: Floats) -> None:
        self.sizes = sizes
        self._weights = weights
        self._words, self._bias = weights["words"], weights["word_bias"][:, 0]
        self._scales = weights["word_scales"][:, 0]
        self.is_common = np.arange(len(frequency)) < FIRST_WORD_ID
        self.is_common[np.argsort(-frequency, kind="stable")[:_COMMON_WORDS]] = True
        self.common = np.flatnonzero(self.is_common)
        self._common_words, self._common_bias = self._vectors(self.common), self._bias[self.common]

    def _vectors(self, ids: Ids) -> Floats:
        vectors: Floats = self._words[ids].astype(np.float32) * self._scales[ids, None]
        return vectors

    def read(self, ids: Ids, shapes: Ids) -> State:
        """`ids` are a document's tokens so far, from its START."""
        weights, n_step, near = self._weights, self.sizes.n_step, self.sizes.near
        # (tokens,) -> (tokens, embedding)
        inputs = _normalise(self._vectors(ids[-n_step:])) + weights["shapes"][shapes[-n_step:]]
        scores = weights["pool_salience"] @ inputs.T + weights["pool_ages"][:, -len(inputs) :]
        pooled = softmax(scores) @ inputs  # (pools, embedding)
        padding = np.zeros((max(0, near - len(inputs)), inputs.shape[1]), np.float32)
        joined = np.concatenate([padding, inputs[-near:], pooled]).ravel()
        hidden = weights["entry.weight"] @ joined + weights["entry.bias"]
        for layer in range(self.sizes.layers):
            normal = _normalise(hidden)
            half_gate = weights[f"blocks.{layer}.gate.weight"] @ normal / 2
            silu = half_gate * (1 + np.tanh(half_gate))
            inner = silu * (weights[f"blocks.{layer}.up.weight"] @ normal)
            hidden += weights[f"blocks.{layer}.down.weight"] @ inner
        hidden = _normalise(hidden)
        query = weights["to_word.weight"] @ hidden + weights["to_word.bias"]
        return State(
            query + (pooled * weights["pool_direct"]).sum(0),
            weights["to_shape.weight"] @ hidden + weights["to_shape.bias"],
            weights["to_word_capital.weight"] @ hidden,
        )

    def logits(self, state: State, ids: Ids | slice) -> Floats:
        words = self._words[ids]
        logits = np.empty(len(words), np.float32)
        for first in range(0, len(words), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            np.matmul(words[rows].astype(np.float32), state.query, out=logits[rows])
        logits *= self._scales[ids]
        logits += self._bias[ids]
        return logits

    def common_logits(self, state: State) -> Floats:
        logits: Floats = self._common_words @ state.query + self._common_bias
        return logits

    def shape_logits(self, state: State, ids: Ids) -> Floats:
        """(words,) -> (words, shapes)"""
        logits: Floats = self._weights["word_shape_bias"][ids] + state.shape_logits
        logits[:, Shape.CAPITAL :] += (self._vectors(ids) @ state.capital_query)[:, None]
        return logits
