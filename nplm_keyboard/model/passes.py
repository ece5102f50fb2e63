"""Each architecture's forward pass for one context, in NumPy, so that typing needs no torch.

A body takes the last `n_step` tokens of a document, and gives a state and a query for `words`.
A matrix that multiplies one vector may be a ByteMatrix, which has only `dot`.
The bodies in BATCHED also take many contexts, as rows that are filled on the left with PADDING.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from nplm_keyboard.model.architectures import NORM_EPSILON, Architecture, Design
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.model.weights import Weights
from nplm_keyboard.system.arrays import Floats, Ids, softmax
from nplm_keyboard.text.casing import Shape

Body = Callable[[Design, Weights, Ids, Ids], tuple[Floats, Floats]]
PADDING = -1
BATCHED = frozenset({Architecture.NPLM})


def word_vectors(weights: Weights, ids: Ids) -> Floats:
    vectors: Floats = weights["words"].take(ids, 0).astype(np.float32)
    vectors *= weights["word_scales"].take(ids, 0)
    return vectors


@cache
def _evenly(width: int) -> Floats:
    return np.full(width, 1 / width, np.float32)


def _normalise(rows: Floats) -> Floats:
    return _rescale(rows - rows.dot(_evenly(rows.shape[1]))[:, None])


def _rescale(centred: Floats) -> Floats:
    """What is left of normalising, where the mean is already zero."""
    width = centred.shape[-1]
    if centred.ndim > 1:
        factors: Floats = (np.vecdot(centred, centred) / width + NORM_EPSILON) ** -0.5
        return centred * factors[:, None]
    rescaled: Floats = centred * (float(centred.dot(centred)) / width + NORM_EPSILON) ** -0.5
    return rescaled


def _tied_inputs(weights: Weights, ids: Ids, shapes: Ids) -> Floats:
    """(..., tokens) -> (..., tokens, embedding)"""
    if ids.ndim > 1:  # contexts overlap, so few of their tokens differ
        tokens, places = np.unique(ids * len(Shape) + shapes, return_inverse=True)
        distinct = _tied_inputs(weights, *np.divmod(tokens, len(Shape)))
        distinct[tokens < 0] = 0
        return distinct.take(places.reshape(ids.shape), 0)
    inputs = _normalise(word_vectors(weights, ids))
    inputs += weights["shapes"].take(shapes, 0)
    return inputs


def _latest(inputs: Floats, count: int) -> Floats:
    """The last `count` inputs end to end, after zeros where the document is shorter."""
    if inputs.ndim > 2:
        return inputs[:, -count:].reshape(len(inputs), -1)
    missing = max(0, count - len(inputs)) * inputs.shape[1]
    latest = inputs[-count:].ravel()
    return np.concatenate([np.zeros(missing, np.float32), latest]) if missing else latest


def _sigmoid(values: Floats) -> Floats:
    result: Floats = (1 + np.tanh(values / 2)) / 2
    return result


def prepare(weights: Weights) -> Weights:
    """Do once what every pass of an `nplm` would do again."""
    ready = dict(weights)
    for block in (name.removesuffix("gate.weight") for name in weights if ".gate." in name):
        # One product is quicker than two.
        halves = [ready.pop(block + "gate.weight") / 2, ready.pop(block + "up.weight")]
        ready[block + "gate_and_up.weight"] = np.concatenate(halves)
    if "pool_ages" in weights:
        # Its state is only ever read less its mean, so nothing need add a mean to it.
        for name in weights:
            if name.startswith("entry.") or name.endswith(".down.weight"):
                ready[name] = weights[name] - weights[name].mean(0, np.float32)
    return ready


def _nplm(design: Design, weights: Weights, ids: Ids, shapes: Ids) -> tuple[Floats, Floats]:
    inputs = _tied_inputs(weights, ids, shapes)
    scores = weights["pool_salience"] @ inputs.mT + weights["pool_ages"][:, -ids.shape[-1] :]
    if ids.ndim > 1:
        scores = np.where(ids[:, None] == PADDING, -np.inf, scores)
    pooled = softmax(scores) @ inputs  # (..., pools, embedding)
    joined = np.concatenate([_latest(inputs, design.near), pooled.reshape(*ids.shape[:-1], -1)], -1)
    hidden = weights["entry.weight"].dot(joined.T).T + weights["entry.bias"]
    for layer in range(design.layers):
        both = weights[f"blocks.{layer}.gate_and_up.weight"].dot(_rescale(hidden).T)
        half_gate, up = both[: design.inner], both[design.inner :]
        up *= half_gate
        inner = np.tanh(half_gate)
        inner *= up
        inner += up
        hidden += weights[f"blocks.{layer}.down.weight"].dot(inner).T
    hidden = _rescale(hidden)
    query = weights["to_word.weight"].dot(hidden.T).T + weights["to_word.bias"]
    return hidden, query + np.add.reduce(pooled * weights["pool_direct"], -2)


def _nplm_2003(design: Design, weights: Weights, ids: Ids, shapes: Ids) -> tuple[Floats, Floats]:
    x = _latest(weights["inputs"][ids] + weights["shapes"][shapes], design.n_step)
    hidden = np.tanh(weights["entry.weight"].dot(x) + weights["entry.bias"])
    return hidden, np.concatenate([hidden, x]) if design.direct else hidden


def _recurrent(design: Design, weights: Weights, ids: Ids, shapes: Ids) -> tuple[Floats, Floats]:
    values = _tied_inputs(weights, ids, shapes)
    for layer in range(design.layers):
        cell = f"cells.{layer}."
        state = memory = np.zeros(design.hidden, np.float32)
        arriving = values @ weights[cell + "weight_ih"].T + weights[cell + "bias_ih"]
        values = np.empty((len(ids), design.hidden), np.float32)
        for place, new in enumerate(arriving.reshape(len(ids), -1, design.hidden)):
            old = weights[cell + "weight_hh"].dot(state) + weights[cell + "bias_hh"]
            old = old.reshape(new.shape)
            gates = _sigmoid(new + old)
            if design.architecture is Architecture.LSTM:
                enter, keep, _, show = gates
                memory = keep * memory + enter * np.tanh(new[2] + old[2])
                state = show * np.tanh(memory)
            else:
                reset, keep, _ = gates
                state = keep * state + (1 - keep) * np.tanh(new[2] + reset * old[2])
            values[place] = state
    return state, weights["to_word.weight"].dot(state) + weights["to_word.bias"]


def _counted(design: Design, weights: Weights, ids: Ids, shapes: Ids) -> tuple[Floats, Floats]:
    last_symbol = np.arange(design.state_width) == min(ids[-1], FIRST_WORD_ID)
    return last_symbol.astype(np.float32), np.zeros(design.query_width, np.float32)


BODIES: dict[Architecture, Body] = {
    Architecture.NPLM: _nplm,
    Architecture.NPLM_2003: _nplm_2003,
    Architecture.LSTM: _recurrent,
    Architecture.GRU: _recurrent,
    Architecture.NGRAM: _counted,
}
