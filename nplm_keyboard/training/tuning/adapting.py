"""Training a copy of the network on a writer's sentences."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch

from nplm_keyboard.assistant.fine_tuning import MIN_WORDS
from nplm_keyboard.model.format import Model
from nplm_keyboard.model.indexing import build_segment
from nplm_keyboard.model.memory import (
    SHAPES,
    USES,
    Memory,
    Segment,
    Sentence,
    hash_keys,
)
from nplm_keyboard.model.vocabulary import UNKNOWN_ID
from nplm_keyboard.model.weights import Weights, dequantise, quantise
from nplm_keyboard.prediction.context import TokenReader
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.words import Words
from nplm_keyboard.training.corpus import Stream
from nplm_keyboard.training.network.architectures import load_network
from nplm_keyboard.training.network.scoring import exact_loss
from nplm_keyboard.training.tuning.descent import descend
from nplm_keyboard.training.tuning.writings import is_held_out, stretches, words_in

_NEW_WORD_USES, _MAX_NEW_WORDS = 3, 4000
# Going only part of the way from the starting weights undoes most of the overfitting.
_STRIDES = (0.25, 0.45, 0.7)


class Adapted(NamedTuple):
    weights: Weights
    new_words: list[str]  # keys, in the order of their rows after the vocabulary's
    memory: Memory  # of the text that it was trained on
    held_out: list[str]
    loss_before: float  # nats a token of that
    loss_after: float


def adapt(
    predictor: Predictor,
    sentences: list[Sentence],
    start: Weights,
    start_words: Sequence[str] = (),
    progress: Callable[[float], None] = lambda done: None,
) -> Adapted | None:
    """None if there is too little text. `start_words` are those that `start` has added."""
    model = predictor.model
    training, held_out = (stretches(sentences, held_out=is_out) for is_out in (False, True))
    if words_in(sentences) < MIN_WORDS or not training or not held_out:
        return None
    torch.manual_seed(sentences[-1].id)
    memory = Memory([build_segment(one for one in sentences if not is_held_out(one))])
    fresh = _new_words(predictor, memory, start_words)
    weights, new_words = _with_rows(start, model, memory.segments[0], fresh), [*start_words, *fresh]
    text, validation = (_encode(model, new_words, part) for part in (training, held_out))

    network = load_network(model.design, weights)
    before = exact_loss(network, validation)
    descend(network, text, model.ngram["1.frequencies"], progress)
    after, best = _best_stride(model, weights, network.to_weights(), validation)
    return Adapted(best, new_words, memory, held_out, before, after)


def _new_words(predictor: Predictor, memory: Memory, present: Sequence[str]) -> list[str]:
    """Those that now deserve a row of their own, commonest first."""
    vocabulary, known = predictor.model.vocabulary, set(present)
    fresh = (
        key
        for key, uses in memory.uses().most_common()
        if uses >= _NEW_WORD_USES
        and key not in known
        and vocabulary.id_of(key) == UNKNOWN_ID
        and vocabulary.could_hold(key)
        and predictor.slips.meant_by(key, memory.word(key).usage) is None
    )
    return list(islice(fresh, max(0, _MAX_NEW_WORDS - len(present))))


def _with_rows(weights: Weights, model: Model, index: Segment, fresh: list[str]) -> Weights:
    """A new word starts as its share of UNKNOWN, which is what stood for it until now."""
    if not fresh:
        return weights
    counts = index.counts[index.rows(hash_keys(fresh))]
    uses = Memory([index]).uses()
    unknown = sum(count for key, count in uses.items() if key not in model.vocabulary)
    shares = counts[:, USES, None] / (unknown + 20)
    copied = weights.keys() & {"words", "word_scales", "inputs"}
    rows = {name: weights[name][[UNKNOWN_ID] * len(fresh)] for name in copied} | {
        "word_bias": weights["word_bias"][UNKNOWN_ID] + np.log(shares),
        "word_shape_bias": np.log1p(counts[:, SHAPES]),
    }
    return weights | {
        name: np.concatenate([weights[name], added], dtype=weights[name].dtype)
        for name, added in rows.items()
    }


def _encode(model: Model, new_words: list[str], texts: list[str]) -> Stream:
    """As rows of the network, each text from its START, just as typing will read it."""
    words = Words(model.vocabulary, model.lexicon)
    words.use_tuned(new_words)
    parts = list(map(TokenReader(words).read, texts))
    ids = np.concatenate([words.network_rows(part.ids, part.known_ids) for part in parts])
    shapes = np.concatenate([part.shapes for part in parts])
    return Stream(ids.astype(np.int32), shapes.astype(np.int8), np.array([len(ids)]), np.ones(1))


def _best_stride(
    model: Model, first: Weights, last: Weights, validation: Stream
) -> tuple[float, Weights]:
    """The least loss part of the way from `first` to `last`, and the weights that have it."""
    start, end = dequantise(first), dequantise(last)
    options = (
        quantise({n: w + stride * (end[n] - w) for n, w in start.items()}) for stride in _STRIDES
    )
    scored = ((exact_loss(load_network(model.design, one), validation), one) for one in options)
    return min(scored, key=lambda pair: pair[0])
