"""Fitting the second ranker, which hears the large model."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from nplm_keyboard.model.format import RankerWeights, read_model
from nplm_keyboard.model.large import installing
from nplm_keyboard.model.large.connection import LargeModel
from nplm_keyboard.model.large.folder import large_model_folder
from nplm_keyboard.model.large.ranker import write_large_ranker
from nplm_keyboard.model.units import Unit
from nplm_keyboard.prediction.helped import HelpedPredictor
from nplm_keyboard.prediction.helped_ranker import VERDICT, HelpedRanker
from nplm_keyboard.prediction.ranker import FORMS, POSSESSIVE
from nplm_keyboard.prediction.sources.large_model import LargeModelSource
from nplm_keyboard.system.errors import TrainingError
from nplm_keyboard.training.network.run import Progress
from nplm_keyboard.training.ranker.fitting import fit_weights
from nplm_keyboard.training.ranker.histories import HeldOut, histories
from nplm_keyboard.training.ranker.refitting import ReplayedFiles
from nplm_keyboard.training.ranker.replay import Choice, Replay
from nplm_keyboard.training.ranker.typist import Typist
from nplm_keyboard.training.writing import writing_to

#: Beside its verdict, these say where the first ranker knows what the large model cannot.
_HEARD = """general.odds general.frequency general.marks form.letters form.typed_nothing
    form.typed_capital form.is_mark form.is_whole form.mid_sentence correction.is_one
    correction.is_split document.uses memory.uses memory.after_1 memory.after_3 added.holds
    lexicon.holds likeness.whole"""
FEATURES = (*_HEARD.split(), *LargeModelSource.features, *VERDICT)
_EXCERPT = 1200  # characters; no one document should be much of what is scored
_WIDTHS, _PASSES, _FIRST_TRUST = (48, 24), 20, 0.5
_FEWEST_LISTS = 200


def refit_large_ranker(
    folder: Path, replayed: ReplayedFiles, words: int, progress: Progress
) -> None:
    model = read_model(folder)
    if model.unit is Unit.CHAR:
        raise TrainingError("The large model helps only a model of words.")
    if not (status := installing.status()).is_usable:
        raise TrainingError(status.message)
    predictor, seed = HelpedPredictor(model, unfitted_weights()), model.training.recipe["seed"]
    texts = replayed.read(model)
    progress.note("Replaying held-out text through the large model.")
    with closing(LargeModel(large_model_folder(), progress.note)) as large:
        predictor.use_large_model(large)
        choices = []
        for choice in helped_choices(predictor, *texts, words, seed):
            if large.is_stopped:
                raise TrainingError("The large model stopped, so no ranker was fitted.")
            choices.append(choice)
    if len(choices) < _FEWEST_LISTS:
        raise TrainingError("There is too little held-out text to fit a ranker on.")
    progress.note(f"Fitting the large model's ranker on {len(choices):,} lists.")
    choices = [_as_heard(choice, predictor.helped_ranker) for choice in choices]
    weights = fit_weights(choices, FEATURES, unfitted_weights(), _PASSES, seed)
    with writing_to(folder):
        write_large_ranker(folder, weights)


def helped_choices(
    predictor: HelpedPredictor,
    files: Sequence[HeldOut],
    writers: Sequence[list[str]],
    misspellings: Mapping[str, Sequence[str]],
    words: int,
    seed: int,
) -> Iterator[Choice]:
    """Few documents are scored, and each in full, since the large model must read it anyway."""
    model, draw = predictor.model, random.Random(seed)
    replay = Replay(predictor, Typist(model, misspellings, draw), draw)
    files = [file._replace(documents=_excerpts(file.documents)) for file in files]
    chosen = [
        replace(one, rates={n: 1.0 for n, rate in one.rates.items() if draw.random() < rate})
        for one in histories(model, files, [*map(_excerpts, writers)], words, draw)
    ]
    for history in chosen:
        yield from replay.choices(history)


def _excerpts(documents: list[str]) -> list[str]:
    return [
        text if len(text) < _EXCERPT else text[:_EXCERPT].rpartition(" ")[0] for text in documents
    ]


def _as_heard(choice: Choice, ranker: HelpedRanker) -> Choice:
    features = ranker.with_verdict(choice.features.T.astype(np.float32))
    heard = features[[*map(ranker.features.index, FEATURES)]]
    return choice._replace(features=heard.T.astype(np.float16, "C"))


def unfitted_weights() -> RankerWeights:
    """The first ranker's verdict, with part of its trust in the general language moved over."""
    draw, (wide, narrow), size = np.random.default_rng(0), _WIDTHS, len(FEATURES)
    direct, column = np.zeros((FORMS, size)), FEATURES.index
    for form in range(FORMS):
        direct[form, column(VERDICT[form])] = 1
    direct[:, column("first.none")] = -1
    direct[:POSSESSIVE, column("large.odds")] = _FIRST_TRUST
    direct[:POSSESSIVE, column("general.odds")] = -_FIRST_TRUST
    tensors = {
        "direct.weight": direct,
        "entry.weight": draw.normal(0, 0.03, (wide, size)),
        "entry.bias": np.zeros(wide),
        "middle.weight": draw.normal(0, wide**-0.5, (narrow, wide)),
        "middle.bias": np.zeros(narrow),
        "exit.weight": np.zeros((FORMS, narrow)),
        "exit.bias": np.zeros(FORMS),
    }
    return RankerWeights(FEATURES, {name: one.astype(np.float32) for name, one in tensors.items()})
