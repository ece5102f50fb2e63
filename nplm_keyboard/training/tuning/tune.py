"""Fine-tuning the network on the writer's stored text."""

import math
from collections.abc import Callable
from itertools import islice

import numpy as np
import torch

from nplm_keyboard.assistant.fine_tuning import MIN_WORDS, Outcome, Verdict
from nplm_keyboard.model.architectures import Architecture
from nplm_keyboard.model.format import Model
from nplm_keyboard.model.memory import SHAPES, USES, Memory, Segment, Sentence, build_segment
from nplm_keyboard.model.units import Unit
from nplm_keyboard.model.vocabulary import UNKNOWN_ID
from nplm_keyboard.model.weights import Weights, dequantise, pack_network, quantise
from nplm_keyboard.model.word_table import encode_keys
from nplm_keyboard.prediction.context import TokenReader
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.words import Words
from nplm_keyboard.prediction.writer import Writer
from nplm_keyboard.profile.checkpoint_data import TunedNetwork
from nplm_keyboard.profile.checkpoints import Scores, live_checkpoints
from nplm_keyboard.profile.profile import Profile
from nplm_keyboard.profile.training_text import TrainingText
from nplm_keyboard.training.corpus import Stream
from nplm_keyboard.training.network.architectures import load_network
from nplm_keyboard.training.network.scoring import exact_loss
from nplm_keyboard.training.tuning.descent import descend
from nplm_keyboard.training.tuning.rehearsal import Rehearsal
from nplm_keyboard.training.tuning.savings import keys_saved, noise
from nplm_keyboard.training.tuning.writings import is_held_out, stretches, words_in

_NEW_WORD_USES, _MAX_NEW_WORDS = 3, 4000
# Going only part of the way from the starting weights undoes most of the overfitting.
_STRIDES = (0.25, 0.5, 0.75)
_MAX_DRIFT = 0.15  # nats a token on general text
_MIN_GAIN = 0.003  # nats a token on held-out text; less is noise
_TRAINING_SHARE = 0.8  # of the time


def fine_tune(
    model: Model,
    profile: Profile,
    progress: Callable[[float], None],
    stored: TrainingText | None = None,
    sentences: list[Sentence] | None = None,
) -> Outcome:
    """`sentences` are those of the text `stored` that are in the model's language."""
    if model.unit is Unit.CHAR or model.design.architecture is Architecture.NGRAM:
        return Outcome(Verdict.UNSUITED)
    stored = stored or profile.database.read(TrainingText.load)
    sentences = stored.sentences if sentences is None else sentences
    training, held_out = (stretches(sentences, held_out=is_out) for is_out in (False, True))
    amount = words_in(sentences), len(sentences)
    if amount[0] < MIN_WORDS or not training or not held_out:
        return Outcome(Verdict.TOO_LITTLE, *amount)

    torch.manual_seed(sentences[-1].id)
    predictor = Predictor(model)
    memory = Memory([build_segment(one for one in sentences if not is_held_out(one))])
    previous, old_weights = _checkpoint_in_use(model, profile)
    fresh = _new_words(predictor, memory, previous.new_words)
    weights = _with_rows(old_weights, model, memory.segments[0], fresh)
    new_words = previous.new_words + fresh
    text, validation = (_encode(model, new_words, part) for part in (training, held_out))

    network = load_network(model.design, weights)
    before = exact_loss(network, validation)
    frequency = torch.from_numpy(model.ngram["1.frequencies"].copy())
    rehearsal = Rehearsal(load_network(model.design, model.network), frequency, runs=256)
    descend(network, text, rehearsal, frequency.numpy(), lambda x: progress(_TRAINING_SHARE * x))
    after, best = _best_stride(model, weights, network.to_weights(), validation)

    untaught = keys_saved(predictor, held_out)
    predictor.use_writer(Writer(memory))
    savings: list[float] = []
    for candidate in ((old_weights, previous.new_words), (best, new_words)):
        progress(_TRAINING_SHARE + (1 - _TRAINING_SHARE) * (1 + len(savings)) / 3)
        predictor.use_network(*candidate)
        savings.append(keys_saved(predictor, held_out))
    scores = Scores(math.exp(before), math.exp(min(after, 100)), *savings)

    network = load_network(model.design, best)
    with torch.no_grad():
        drift = float(np.mean([float(rehearsal.drift(network)) for _ in range(4)]))
    if not after < before - _MIN_GAIN or savings[1] < savings[0] - noise(held_out):
        verdict = Verdict.NO_BETTER
    elif drift > _MAX_DRIFT:
        verdict = Verdict.DRIFTED
    else:
        seen = sorted({*memory.uses(), *previous.trained_words})
        tuned = TunedNetwork(new_words, seen, pack_network(best))
        is_kept = profile.checkpoints.add(
            model.identity, tuned, stored.last_sentence, scores, stored.is_current
        )
        verdict = Verdict.KEPT if is_kept else Verdict.OUTDATED
    return Outcome(verdict, *amount, scores, untaught)


def _checkpoint_in_use(model: Model, profile: Profile) -> tuple[TunedNetwork, Weights]:
    """With none, the model's own network stands for it."""
    while tuned := profile.checkpoints.live_network(model.identity):
        try:
            return tuned, tuned.weights(model)
        except ValueError:
            profile.checkpoints.discard(profile.database.read(live_checkpoints)[model.identity])
    return TunedNetwork([], [], b""), model.network


def _new_words(predictor: Predictor, memory: Memory, present: list[str]) -> list[str]:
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
    counts = index.counts[index.words.rows(encode_keys(fresh))]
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
