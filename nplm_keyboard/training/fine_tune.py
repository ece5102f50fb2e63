"""Fine-tuning the network on the writer's stored text."""

import math
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch

from nplm_keyboard.fine_tuning import FineTuneResult
from nplm_keyboard.model_format import (
    Floats,
    Model,
    Weights,
    dequantise,
    pack_network,
    quantise,
    unpack_network,
)
from nplm_keyboard.prediction.context import ContextReader
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.profile.checkpoints import TunedNetwork, live_network
from nplm_keyboard.profile.database import Part, revisions
from nplm_keyboard.profile.profile import Profile
from nplm_keyboard.profile.texts import counted_sentences
from nplm_keyboard.text.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.training.batches import RUN_LENGTH, Runs
from nplm_keyboard.training.corpus import Stream
from nplm_keyboard.training.loss import RivalSampler, exact_loss, sampled_loss
from nplm_keyboard.training.network import Nplm
from nplm_keyboard.training.optimiser import keep_table_gradients
from nplm_keyboard.training.rehearsal import Rehearsal

MIN_WORDS = 1000
_MAX_SENTENCES = 40_000  # the latest
_BLOCK_SENTENCES, _HELD_OUT_ONE_IN = 8, 12
_NEW_WORD_USES, _MAX_NEW_WORDS = 3, 4000
_PASSES, _MAX_STEPS, _BATCH_RUNS = 3, 240, 32
_RATE, _TABLE_RATE, _DROPOUT = 1e-3, 5e-3, 0.15
# Going only part of the way from the starting weights undoes most of the overfitting.
_STRIDES = (0.25, 0.5, 0.75)
_REHEARSAL_WEIGHT = 2.5
_MAX_DRIFT = 0.15  # nats a token on general text
_MIN_GAIN = 0.003  # nats a token on held-out text; less is noise


@dataclass(frozen=True)
class _Snapshot:
    sentences: list[tuple[int, str]]
    previous: TunedNetwork | None
    removals: str | None


def fine_tune(model: Model, profile: Profile, progress: Callable[[float], None]) -> FineTuneResult:
    def read(connection: sqlite3.Connection) -> _Snapshot:
        return _Snapshot(
            list(counted_sentences(connection))[-_MAX_SENTENCES:],
            live_network(connection, model.identity),
            revisions(connection).get(Part.REMOVALS),
        )

    stored = profile.database.read(read)
    training = [text for number, text in stored.sentences if not _is_held_out(number)]
    held_out = [text for number, text in stored.sentences if _is_held_out(number)]
    words = sum(len(text.split()) for _, text in stored.sentences)
    if words < MIN_WORDS or not training or not held_out:
        return FineTuneResult(
            False,
            f"There is too little text to fine-tune on: {words:,} words in "
            f"{len(stored.sentences):,} sentences, and it takes {MIN_WORDS:,} words in about 100.",
        )

    torch.manual_seed(stored.sentences[-1][0])
    weights, new_words = _starting_point(model, stored.previous, training)
    text, trained_words = _encode(model, new_words, training)
    validation, _ = _encode(model, new_words, held_out)
    network = Nplm.from_weights(model.sizes, weights)
    before = exact_loss(network, validation)
    frequency = torch.from_numpy(model.ngram["1.frequencies"].copy())
    rehearsal = Rehearsal(Nplm.from_weights(model.sizes, model.network), frequency, runs=256)
    _train(network, text, rehearsal, frequency.numpy(), progress)

    start, end = dequantise(weights), dequantise(network.to_weights())
    options = (
        quantise({n: w + stride * (end[n] - w) for n, w in start.items()}) for stride in _STRIDES
    )
    after, best = min(
        ((exact_loss(Nplm.from_weights(model.sizes, one), validation), one) for one in options),
        key=lambda pair: pair[0],
    )
    network = Nplm.from_weights(model.sizes, best)
    with torch.no_grad():
        drift = float(np.mean([float(rehearsal.drift(network)) for _ in range(4)]))
    perplexities = math.exp(before), math.exp(min(after, 100))
    figures = "perplexity on your held-out text went from {:.1f} to {:.1f}".format(*perplexities)
    if not after < before - _MIN_GAIN:
        return FineTuneResult(False, f"Not kept, as it was no better: {figures}.", *perplexities)
    if drift > _MAX_DRIFT:
        return FineTuneResult(
            False, "Not kept, as it lost too much general English.", *perplexities
        )
    inherited = stored.previous.trained_words if stored.previous else []
    tuned = TunedNetwork(new_words, sorted({*trained_words, *inherited}), pack_network(best))
    last = stored.sentences[-1][0]
    if not profile.checkpoints.add(model.identity, tuned, last, perplexities, stored.removals):
        return FineTuneResult(False, "Not kept, as text was removed from the profile meanwhile.")
    return FineTuneResult(True, f"Kept: {figures}.", *perplexities)


def _is_held_out(sentence_id: int) -> bool:
    """By blocks of ids, so that no run ever trains on what an earlier one held out."""
    return sentence_id // _BLOCK_SENTENCES % _HELD_OUT_ONE_IN == 3


def _starting_point(
    model: Model, previous: TunedNetwork | None, sentences: list[str]
) -> tuple[Weights, list[str]]:
    """The last checkpoint's weights, with a row for each word that now deserves its own."""
    size = len(model.vocabulary)
    weights, own = dict(model.network), previous.new_words if previous else []
    if previous:
        weights = unpack_network(previous.network, model.sizes, size + len(own))
    predictor = Predictor(model)
    personal = predictor.sources.personal
    personal.learn(sentences)
    personal.update()
    known = set(own)
    ranked = size + np.argsort(-personal.uses[size:], kind="stable")
    fresh = [
        index
        for index in ranked[personal.uses[ranked] >= _NEW_WORD_USES][:_MAX_NEW_WORDS].tolist()
        if personal.key(index) not in known
        and predictor.finder.is_trusted(personal.key(index), personal.usage(index))
    ][: _MAX_NEW_WORDS - len(own)]
    # A new word starts as its share of UNKNOWN, which is what stood for it until now.
    rows = {
        "words": weights["words"][[UNKNOWN_ID] * len(fresh)],
        "word_scales": weights["word_scales"][[UNKNOWN_ID] * len(fresh)],
        "word_bias": weights["word_bias"][UNKNOWN_ID]
        + np.log(personal.unknown_shares[fresh, None]),
        "word_shape_bias": np.log1p(personal.shape_counts[fresh]),
    }
    for name, added in rows.items():
        weights[name] = np.concatenate([weights[name], added], dtype=weights[name].dtype)
    return weights, own + [personal.key(index) for index in fresh]


def _encode(model: Model, new_words: list[str], sentences: list[str]) -> tuple[Stream, set[str]]:
    """The sentences as rows of the network, and the key of each word in them."""
    vocabulary = model.vocabulary
    reader = ContextReader(vocabulary)
    reader.stranger_ids |= {key: len(vocabulary) + row for row, key in enumerate(new_words)}
    context = reader.read("".join(sentences).lstrip())
    ids = np.where(context.ids < len(vocabulary) + len(new_words), context.ids, UNKNOWN_ID)
    keys = vocabulary.keys + list(reader.stranger_ids)
    used = {keys[index] for index in np.unique(context.ids).tolist() if index >= FIRST_WORD_ID}
    lengths = np.array([len(ids)])
    return Stream(ids.astype(np.int32), context.shapes.astype(np.int8), lengths, np.ones(1)), used


def _train(
    network: Nplm,
    text: Stream,
    rehearsal: Rehearsal,
    frequency: Floats,
    progress: Callable[[float], None],
) -> None:
    runs = Runs(text, network.sizes.n_step)
    steps = min(_MAX_STEPS, -(-_PASSES * len(runs.starts) // _BATCH_RUNS))
    order = runs.shuffled(steps * _BATCH_RUNS, seed=len(text.ids)).reshape(steps, _BATCH_RUNS)
    counts = text.counts(len(network.words)) * 100
    counts[: len(frequency)] += frequency * counts.sum()
    rivals = RivalSampler(counts, 2048)
    random = np.random.default_rng(len(text.ids))

    tables = keep_table_gradients(network)
    others = [p for p in network.parameters() if not any(p is table for table in tables)]
    damping = 0.3 / (_BATCH_RUNS * RUN_LENGTH)
    groups = [
        {"params": others, "lr": _RATE},
        {"params": tables, "lr": _TABLE_RATE, "eps": damping},
    ]
    optimiser = torch.optim.Adam(groups, betas=(0.8, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 10, 1 - step / steps)
    )
    for step, starts in enumerate(order):
        network.dropout = _DROPOUT
        loss = sampled_loss(network, *runs.at(starts), *rivals.draw(random))
        network.dropout = 0.0
        torch.autograd.backward(loss + _REHEARSAL_WEIGHT * rehearsal.drift(network))
        optimiser.step()
        schedule.step()
        network.zero_grad(set_to_none=False)
        progress((step + 1) / (steps + 1))
