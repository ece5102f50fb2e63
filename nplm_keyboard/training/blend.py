"""Fitting the blend's weights on held-out text, through the very code that typing uses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from nplm_keyboard.model_format import Floats, Model
from nplm_keyboard.prediction.document import FEATURES, RULE_OF_THUMB
from nplm_keyboard.prediction.forecast import Forecast
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.text.caret import CONTEXT_CHARACTERS
from nplm_keyboard.text.casing import Shape
from nplm_keyboard.text.tokeniser import Kind, Token, chunk_tokens
from nplm_keyboard.text.vocabulary import UNKNOWN_ID
from nplm_keyboard.training.corpus import Corpus

_WIDTH = 32
_MIN_WORDS = 2000  # with fewer, the rules of thumb are safer than a fit
_EPOCHS, _BATCH = 6, 128

Place = tuple[str, int, Token]  # a document, where a word starts in it, and that word


class _Blend(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        last = nn.Linear(_WIDTH, 1)
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)
        self.boost = nn.Sequential(
            nn.Linear(FEATURES, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), last
        )

    def to_arrays(self) -> dict[str, Floats]:
        return {name: value.numpy() for name, value in self.state_dict().items()}


def default_blend(ngram_order: int) -> dict[str, Floats]:
    return _Blend().to_arrays() | {
        "ngram_share": np.full(ngram_order, 0.3, np.float32),
        "shape_evidence": np.array([1.5], np.float32),
    }


def fit_blend(model: Model, corpus: Corpus, words: int, seed: int) -> dict[str, Floats]:
    places = _sample_places(corpus, words, seed)
    if len(places) < _MIN_WORDS:
        return model.blend
    blend = model.blend | {"ngram_share": _fit_ngram_share(model, places[::4])}
    predictor = Predictor(replace(model, blend=blend))
    examples = [_example(predictor, *pair) for pair in _forecasts(predictor, places)]
    examples = [example for example in examples if len(example.features)]
    if not examples:
        return blend
    return blend | _fit_boosts(examples, seed) | {"shape_evidence": _fit_shape_evidence(examples)}


def _sample_places(corpus: Corpus, count: int, seed: int) -> list[Place]:
    places: list[Place] = []
    weights: list[float] = []
    for source in corpus.sources:
        for document in source.validation_documents:
            for chunk in re.finditer(r"\S+", document):
                # Whatever opens a chunk counts, as marks and numbers compete with words there.
                places.append((document, chunk.start(), chunk_tokens(chunk.group())[0]))
                weights.append(source.weight)
    # The smallest exponential waits are a weighted sample without replacement.
    waits = np.random.default_rng(seed).exponential(size=len(places)) / weights
    return [places[index] for index in sorted(waits.argsort()[:count])]


def _forecasts(predictor: Predictor, places: list[Place]) -> Iterator[tuple[Forecast, Token]]:
    for document, start, token in places:
        yield predictor.forecast(document[max(0, start - CONTEXT_CHARACTERS) : start]), token


def _fit_ngram_share(model: Model, places: list[Place]) -> Floats:
    """The n-gram's weight for each length of context that it can find."""
    rows = []
    for forecast, token in _forecasts(Predictor(model, use_document=False), places):
        index = model.vocabulary.id_of(token.key)
        network = forecast.network_probabilities(np.array([index]))[0]
        rows.append((forecast.ngram_depth, network, forecast.ngram[index]))
    depths, networks, ngrams = np.array(rows).T
    options = np.linspace(0.02, 0.9, 45)[:, None]
    likelihoods = np.log((1 - options) * networks + options * ngrams)
    shares = model.blend["ngram_share"].copy()
    for depth in range(len(shares)):
        if (depths == depth).sum() >= 50:
            shares[depth] = options[likelihoods[:, depths == depth].sum(1).argmax(), 0]
    return shares


@dataclass(frozen=True)
class _Example:
    features: Tensor  # (document's words, FEATURES)
    general: Tensor  # their probabilities before any boost
    untouched: float  # the probability of every other token
    answer: int  # the row of the word that came next, or -1
    shape: Shape
    shape_logits: Floats
    shape_evidence: Floats


def _example(predictor: Predictor, forecast: Forecast, token: Token) -> _Example:
    document, index = forecast.document, predictor.model.vocabulary.id_of(token.key)
    ids = np.array([index])
    answer = document.strangers.get(token.key, -1)
    if index != UNKNOWN_ID and token.kind is Kind.WORD:
        answer = int(next(iter(np.flatnonzero(document.ids == index)), -1))
    return _Example(
        torch.from_numpy(forecast.document_features.copy()),
        torch.from_numpy(forecast.document_general),
        max(1e-4, 1 - float(forecast.document_general[~document.is_stranger].sum())),
        answer,
        token.shape,
        predictor.sources.network.shape_logits(forecast.state, ids)[0],
        np.log1p(document.shape_counts_of(ids)[0]).astype(np.float32),
    )


def _fit_boosts(examples: list[_Example], seed: int) -> dict[str, Floats]:
    torch.manual_seed(seed)
    blend = _Blend()
    steps = _EPOCHS * -(-len(examples) // _BATCH)
    optimiser = torch.optim.AdamW(blend.parameters(), 0.01)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for _ in range(_EPOCHS):
        for chosen in torch.randperm(len(examples)).split(_BATCH):
            optimiser.zero_grad()
            torch.autograd.backward(_boost_loss(blend, [examples[i] for i in chosen.tolist()]))
            optimiser.step()
            schedule.step()
    return blend.to_arrays()


def _boost_loss(blend: _Blend, batch: list[_Example]) -> Tensor:
    """The change in log loss that the boosts make."""
    features = torch.cat([example.features for example in batch])
    boosts = features[:, RULE_OF_THUMB] + blend.boost(features)[:, 0]
    sizes = torch.tensor([len(example.features) for example in batch])
    boosted = torch.cat([example.general for example in batch]) * boosts.clamp(max=20).exp()
    totals = torch.tensor([example.untouched for example in batch]).index_add(
        0, torch.repeat_interleave(sizes), boosted
    )
    answers = torch.tensor([example.answer for example in batch])
    gained = boosts[(sizes.cumsum(0) - sizes + answers)[answers >= 0]].sum()
    loss: Tensor = (totals.log().sum() - gained) / len(batch)
    return loss


def _fit_shape_evidence(examples: list[_Example]) -> Floats:
    """How far the document's own capitals sway the network's choice of them."""
    logits = torch.from_numpy(np.array([example.shape_logits for example in examples]))
    evidence = torch.from_numpy(np.array([example.shape_evidence for example in examples]))
    shapes = torch.tensor([int(example.shape) for example in examples])
    best = min(
        np.arange(0, 4, 0.1),
        key=lambda weight: float(functional.cross_entropy(logits + weight * evidence, shapes)),
    )
    return np.array([best], np.float32)
