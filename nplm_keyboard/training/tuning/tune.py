"""Fine-tuning the network on the writer's stored text."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch

from nplm_keyboard.assistant.fine_tuning import MIN_WORDS, Outcome, Verdict
from nplm_keyboard.model.architectures import Architecture
from nplm_keyboard.model.format import (
    Model,
    Weights,
    dequantise,
    pack_network,
    quantise,
    unpack_network,
)
from nplm_keyboard.model.units import Unit
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.prediction.context import ContextReader
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.profile.checkpoint_data import TunedNetwork
from nplm_keyboard.profile.checkpoints import Scores
from nplm_keyboard.profile.profile import Profile
from nplm_keyboard.profile.training_text import TrainingText
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.text.detection import LanguageCode, language_of
from nplm_keyboard.text.segmenting import has_unspaced
from nplm_keyboard.text.tokeniser import count_words
from nplm_keyboard.training.corpus import Stream
from nplm_keyboard.training.network.architectures import load_network
from nplm_keyboard.training.network.base import Network
from nplm_keyboard.training.network.batches import RUN_LENGTH, Runs
from nplm_keyboard.training.network.loss import NegativeSampler, sampled_loss
from nplm_keyboard.training.network.optimiser import keep_table_gradients
from nplm_keyboard.training.network.scoring import exact_loss
from nplm_keyboard.training.tuning.rehearsal import Rehearsal

_MAX_SENTENCES = 40_000  # the latest
_BLOCK_SENTENCES, _HELD_OUT_ONE_IN = 8, 12
_NEW_WORD_USES, _MAX_NEW_WORDS = 3, 4000
_PASSES, _MAX_STEPS, _BATCH_RUNS = 3, 240, 32
_RATE, _TABLE_RATE, _DROPOUT = 1e-3, 5e-3, 0.15
# Going only part of the way from the starting weights undoes most of the overfitting.
_STRIDES = (0.25, 0.5, 0.75)
_REHEARSAL_WEIGHT = 3.0
_MAX_DRIFT = 0.15  # nats a token on general text
_MIN_GAIN = 0.003  # nats a token on held-out text; less is noise

Sentences = list[tuple[int, str]]  # ids and texts


@dataclass(frozen=True)
class _Snapshot:
    sentences: Sentences
    previous: TunedNetwork | None


def _sentences_in(stored: TrainingText, language: LanguageCode | None) -> Sentences:
    own: deque[tuple[int, str]] = deque(maxlen=_MAX_SENTENCES)
    for number, _, opens_line, text, _ in stored.sentences:
        found = language_of(text) if has_unspaced(text) else LanguageCode.ENGLISH
        if language in (None, found):
            own.append((number, ("\n" if opens_line else " ") + text))
    return list(own)


def _words_in(sentences: Sentences) -> int:
    return sum(count_words(text) for _, text in sentences)


def worth_tuning(
    profile: Profile, languages: list[LanguageCode | None]
) -> list[LanguageCode | None]:
    """Those that have enough text or, to explain a refusal, the one that has most."""
    stored = profile.database.read(TrainingText.load)
    words = {n: _words_in(_sentences_in(stored, n)) for n in languages}
    return [n for n in languages if words[n] >= MIN_WORDS] or [max(words, key=words.__getitem__)]


def fine_tune(
    model: Model,
    profile: Profile,
    progress: Callable[[float], None],
    language: LanguageCode | None = None,
) -> Outcome:
    if model.unit is Unit.CHAR or model.design.architecture is Architecture.NGRAM:
        return Outcome(Verdict.UNSUITED)

    source = profile.database.read(TrainingText.load)
    stored = _Snapshot(
        _sentences_in(source, language), profile.checkpoints.live_network(model.identity)
    )
    training = [text for number, text in stored.sentences if not _is_held_out(number)]
    held_out = [text for number, text in stored.sentences if _is_held_out(number)]
    amount = _words_in(stored.sentences), len(stored.sentences)
    if amount[0] < MIN_WORDS or not training or not held_out:
        return Outcome(Verdict.TOO_LITTLE, *amount)

    torch.manual_seed(stored.sentences[-1][0])
    weights, new_words = _starting_point(model, stored.previous, training)
    text, trained_words = _encode(model, new_words, training)
    validation, _ = _encode(model, new_words, held_out)
    network = load_network(model.design, weights)
    before = exact_loss(network, validation)
    frequency = torch.from_numpy(model.ngram["1.frequencies"].copy())
    rehearsal = Rehearsal(load_network(model.design, model.network), frequency, runs=256)
    _train(network, text, rehearsal, frequency.numpy(), progress)

    start, end = dequantise(weights), dequantise(network.to_weights())
    options = (
        quantise({n: w + stride * (end[n] - w) for n, w in start.items()}) for stride in _STRIDES
    )
    after, best = min(
        ((exact_loss(load_network(model.design, one), validation), one) for one in options),
        key=lambda pair: pair[0],
    )
    network = load_network(model.design, best)
    with torch.no_grad():
        drift = float(np.mean([float(rehearsal.drift(network)) for _ in range(4)]))
    perplexities = math.exp(before), math.exp(min(after, 100))
    if not after < before - _MIN_GAIN:
        return Outcome(Verdict.NO_BETTER, *amount, *perplexities)
    if drift > _MAX_DRIFT:
        return Outcome(Verdict.DRIFTED, *amount, *perplexities)
    inherited = stored.previous.trained_words if stored.previous else []
    tuned = TunedNetwork(new_words, sorted({*trained_words, *inherited}), pack_network(best))
    last = source.last_sentence
    added = profile.checkpoints.add(
        model.identity, tuned, last, Scores(*perplexities), source.is_current
    )
    return Outcome(Verdict.KEPT if added else Verdict.OUTDATED, *amount, *perplexities)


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
        weights = unpack_network(previous.network, model.design, size + len(own))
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
    copied = weights.keys() & {"words", "word_scales", "inputs"}
    rows = {name: weights[name][[UNKNOWN_ID] * len(fresh)] for name in copied} | {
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
    network: Network,
    text: Stream,
    rehearsal: Rehearsal,
    frequency: Floats,
    progress: Callable[[float], None],
) -> None:
    runs = Runs(text, network.design.n_step)
    steps = min(_MAX_STEPS, -(-_PASSES * len(runs.starts) // _BATCH_RUNS))
    order = runs.shuffled(steps * _BATCH_RUNS, seed=len(text.ids)).reshape(steps, _BATCH_RUNS)
    counts = text.counts(len(network.words)) * 100
    counts[: len(frequency)] += frequency * counts.sum()
    negatives = NegativeSampler(counts, 2048)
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
        loss = sampled_loss(network, *runs.at(starts), *negatives.draw(random))
        network.dropout = 0.0
        torch.autograd.backward(loss + _REHEARSAL_WEIGHT * rehearsal.drift(network))
        optimiser.step()
        schedule.step()
        network.zero_grad(set_to_none=False)
        progress((step + 1) / (steps + 1))
