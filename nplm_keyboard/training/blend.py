"""Fitting the open document's boost on held-out text, through the very code that typing uses."""

from collections.abc import Iterator
from dataclasses import dataclass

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
from nplm_keyboard.text.chinese import is_han
from nplm_keyboard.text.tokeniser import Kind, Token, chunk_tokens, find_chunks
from nplm_keyboard.text.vocabulary import UNKNOWN_ID
from nplm_keyboard.training.corpus import Corpus

_WIDTH = 32
_MIN_WORDS = 2000  # with fewer, the rules of thumb are safer than a fit
_CHARACTERS_FOR_A_PLACE = 60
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


def default_blend(ngram_order: int, ngram_share: float) -> dict[str, Floats]:
    torch.manual_seed(0)
    return _Blend().to_arrays() | {
        "ngram_share": np.full(ngram_order, ngram_share, np.float32),
        "shape_evidence": np.array([1.5], np.float32),
    }


def fit_document_boost(model: Model, corpus: Corpus, words: int, seed: int) -> dict[str, Floats]:
    places = _sample_places(corpus, words, seed)
    if len(places) < _MIN_WORDS:
        return {}
    predictor = Predictor(model)
    examples = [_example(predictor, *pair) for pair in _forecasts(predictor, places)]
    examples = [example for example in examples if len(example.features)]
    if not examples:
        return {}
    return _fit_boosts(examples, seed) | {"shape_evidence": _fit_shape_evidence(examples)}


def _sample_places(corpus: Corpus, count: int, seed: int) -> list[Place]:
    random = np.random.default_rng(seed)
    size = sum(len(text) for source in corpus.sources for text in source.validation_documents)
    places: list[Place] = []
    weights: list[float] = []
    for source in corpus.sources:
        for document in source.validation_documents:
            # Listing every place in a large split would cost more than the fit.
            if random.random() * size < max(len(document), _CHARACTERS_FOR_A_PLACE * count):
                found = list(_places_in(document))
                places += found
                weights += [source.weight] * len(found)
    # The smallest exponential waits are a weighted sample without replacement.
    waits = random.exponential(size=len(places)) / weights
    return [places[index] for index in sorted(waits.argsort()[:count])]


def _places_in(document: str) -> Iterator[Place]:
    """Whatever opens a chunk counts, as marks and numbers compete with words there."""
    for chunk in find_chunks(document):
        start, text = chunk.start(), chunk[0]
        if not text.isspace():
            for token in chunk_tokens(text)[: None if is_han(text) else 1]:
                yield document, start, token
                start += len(token.text)


def _forecasts(predictor: Predictor, places: list[Place]) -> Iterator[tuple[Forecast, Token]]:
    for document, start, token in places:
        yield predictor.forecast(document[max(0, start - CONTEXT_CHARACTERS) : start]), token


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
