"""Fitting the ranker on held-out text, through the very code that typing uses."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn import functional

from nplm_keyboard.model.format import Model
from nplm_keyboard.prediction.candidates import UNKNOWN_LETTER
from nplm_keyboard.prediction.document import SHAPE_TALLIES
from nplm_keyboard.prediction.forecast import Forecast
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.ranker import FEATURES, MAX_SHIFT
from nplm_keyboard.prediction.shortlist import SHORTLIST, SHORTLISTED_STRANGERS, shortlist
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.text.caret import CONTEXT_CHARACTERS
from nplm_keyboard.text.segmenting import is_unspaced
from nplm_keyboard.text.tokeniser import Token
from nplm_keyboard.training.corpus import Corpus
from nplm_keyboard.training.ranker.samples import sample_places

_WIDTH = 48
_MIN_WORDS = 2000  # with fewer, the first estimates are safer than a fit
_EPOCHS, _BATCH = 4, 256
_PLACES = SHORTLIST + SHORTLISTED_STRANGERS
_MAX_LETTERS = 2
# Where shortlists hold nearly every word, only this keeps all their factors from drifting together.
_ANCHOR = 0.01
_TINY = 1e-12


def _ranker() -> nn.Sequential:
    """It starts by changing nothing."""
    last = nn.Linear(_WIDTH, 1)
    nn.init.zeros_(last.weight)
    nn.init.zeros_(last.bias)
    return nn.Sequential(
        nn.Linear(FEATURES, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), last
    )


def _to_arrays(ranker: nn.Sequential) -> dict[str, Floats]:
    return {f"ranker.{name}": value.numpy() for name, value in ranker.state_dict().items()}


def default_blend(ngram_order: int, ngram_share: float) -> dict[str, Floats]:
    torch.manual_seed(0)
    return _to_arrays(_ranker()) | {
        "ngram_share": np.full(ngram_order, ngram_share, np.float32),
        "shape_evidence": np.array([1.5], np.float32),
    }


class _Choice(NamedTuple):
    """A shortlist, padded to one length, and then a place for all other words."""

    evidence: NDArray[np.float16]  # (_PLACES, FEATURES)
    estimates: Floats  # (_PLACES + 1,)
    answer: int


class _Casing(NamedTuple):
    logits: Floats
    evidence: Floats
    shape: int


def fit_ranker(model: Model, corpus: Corpus, words: int, seed: int) -> dict[str, Floats]:
    places = sample_places(corpus, words, seed)
    if len(places) < _MIN_WORDS:
        return {}
    predictor = Predictor(model)
    choices: list[_Choice] = []
    casings = []
    for document, start, token in places:
        forecast = predictor.forecast(document[max(0, start - CONTEXT_CHARACTERS) : start])
        choices += _choices(predictor, forecast, token)
        casings.append(_casing(predictor, forecast, token))
    return _fit_choices(choices, seed) | {"shape_evidence": _fit_shape_evidence(casings)}


def _choices(predictor: Predictor, forecast: Forecast, token: Token) -> Iterator[_Choice]:
    """The shortlists that a writer would meet, letter by letter, on the way to this word."""
    vocabulary = predictor.model.vocabulary
    index = forecast.document.strangers.get(token.key) or vocabulary.id_of(token.key)
    for length in range(1 if is_unspaced(token.key) else min(len(token.key), _MAX_LETTERS) + 1):
        prefix = token.key[:length]
        ids = np.concatenate(shortlist(vocabulary, forecast, prefix))
        found = forecast.evidence(ids)
        evidence, estimates = np.zeros((_PLACES, FEATURES), "e"), np.zeros(_PLACES + 1, "f")
        evidence[: len(ids)], estimates[: len(ids)] = found.features.T, found.estimates
        whole = forecast.word_mass
        if prefix:
            span = vocabulary.starting_with(prefix)
            whole = float(forecast.probabilities(slice(span.start, span.stop)).sum())
            whole += float(found.estimates[ids >= len(vocabulary)].sum())
        unknown = forecast.unknown * UNKNOWN_LETTER**length
        estimates[-1] = max(0, whole - estimates.sum()) + (unknown if prefix else _TINY)
        yield _Choice(evidence, estimates, int(next(iter(np.flatnonzero(ids == index)), _PLACES)))


def _fit_choices(choices: list[_Choice], seed: int) -> dict[str, Floats]:
    evidence, estimates, answers = (
        torch.from_numpy(np.array(part)) for part in zip(*choices, strict=True)
    )
    used = estimates[:, :-1] > 0
    sample = evidence[::7][used[::7]].float()
    centre, spread = sample.mean(0), sample.std(0) + 0.01
    torch.manual_seed(seed)
    ranker = _ranker()
    steps = _EPOCHS * -(-len(choices) // _BATCH)
    optimiser = torch.optim.AdamW(ranker.parameters(), 0.01, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for _ in range(_EPOCHS):
        for batch in torch.randperm(len(choices)).split(_BATCH):
            shifts = ranker((evidence[batch].float() - centre) / spread)[..., 0]
            logits = estimates[batch].log() + functional.pad(shifts.clamp(max=MAX_SHIFT), (0, 1))
            drift = logits.logsumexp(1) - estimates[batch].sum(1).log()
            loss = functional.cross_entropy(logits, answers[batch])
            optimiser.zero_grad()
            torch.autograd.backward(loss + _ANCHOR * drift.square().mean())
            optimiser.step()
            schedule.step()
    # The first layer takes over the scaling, so that typing need not do it.
    arrays = _to_arrays(ranker)
    arrays["ranker.0.weight"] /= spread.numpy()
    arrays["ranker.0.bias"] -= arrays["ranker.0.weight"] @ centre.numpy()
    return arrays


def _casing(predictor: Predictor, forecast: Forecast, token: Token) -> _Casing:
    ids = np.array([predictor.model.vocabulary.id_of(token.key)])
    counts = forecast.document.tallies(ids)[SHAPE_TALLIES, 0]
    logits = predictor.sources.network.shape_logits(forecast.state, ids)[0]
    return _Casing(logits, np.log1p(counts), token.shape)


def _fit_shape_evidence(casings: list[_Casing]) -> Floats:
    """How far the document's own capitals sway the network's choice of them."""
    logits, evidence, shapes = (
        torch.from_numpy(np.array(part)) for part in zip(*casings, strict=True)
    )
    best = min(
        np.arange(0, 4, 0.1),
        key=lambda weight: float(functional.cross_entropy(logits + weight * evidence, shapes)),
    )
    return np.array([best], np.float32)
