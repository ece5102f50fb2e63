"""From held-out text to a model with a fitted ranker."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from nplm_keyboard.model.format import Model
from nplm_keyboard.prediction.predictor import Predictor, ranker_for
from nplm_keyboard.text.tokeniser import count_words
from nplm_keyboard.training.network.run import Progress
from nplm_keyboard.training.ranker.fitting import fit_weights
from nplm_keyboard.training.ranker.histories import HeldOut, histories
from nplm_keyboard.training.ranker.replay import Choice, Replay
from nplm_keyboard.training.ranker.typist import Typist
from nplm_keyboard.training.ranker.variants import find_variants

_MIN_WORDS = 2000  # with fewer, the bundled ranker is safer than a fit
_PASSES, _PASSES_FROM_FITTED = 4, 2


def collect_choices(
    predictor: Predictor,
    files: Sequence[HeldOut],
    writers: Sequence[list[str]],
    misspellings: Mapping[str, Sequence[str]],
    words: int,
    seed: int,
) -> list[Choice]:
    model, draw = predictor.model, random.Random(seed)
    replay = Replay(predictor, Typist(model, misspellings, draw), draw, tunes=bool(writers))
    replayed = histories(model, files, writers, words, draw)
    return [choice for history in replayed for choice in replay.choices(history)]


def with_ranker(
    model: Model,
    files: Sequence[HeldOut],
    words: int,
    seed: int,
    progress: Progress,
    writers: Sequence[list[str]] = (),
    misspellings: Mapping[str, Sequence[str]] | None = None,
) -> Model:
    """With `writers` it is fitted afresh. Without, the bundled one is adapted to this model."""
    model = replace(model, variants=find_variants(model), ranker=None)
    held_out = sum(count_words(file.documents[n]) for file in files for n in file.scored)
    if min(words, held_out + sum(map(len, writers)) * 50) < _MIN_WORDS:
        return model
    progress.note("Replaying held-out text for the ranker.")
    predictor = Predictor(model)
    choices = collect_choices(predictor, files, writers, misspellings or {}, words, seed)
    start = None if writers else ranker_for(model, predictor.features)
    passes = _PASSES_FROM_FITTED if start else _PASSES
    progress.note(f"Fitting the ranker on {len(choices):,} lists.")
    return replace(model, ranker=fit_weights(choices, predictor.features, start, passes, seed))
