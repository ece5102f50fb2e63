"""Short runs of the English recipe, each with one thing changed. Each takes some minutes."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from nplm_keyboard.model.format import read_model
from nplm_keyboard.training.choices import make_recipe, read_choices
from nplm_keyboard.training.corpus import CorpusFiles, Split
from nplm_keyboard.training.inputs import prepare
from nplm_keyboard.training.network.schedules import rate_factor
from nplm_keyboard.training.network.scoring import exact_loss
from nplm_keyboard.training.network.trainer import Trainer
from tests.benchmarks.common import arguments, english_texts, savings_by_file, show, without_blend
from tests.helpers import ENGLISH_MODEL

SHORT = {"schedule.tokens": 1_500_000, "schedule.batch_tokens": 4096}
VARIANTS = {
    "recipe": {},
    "equal-weights": {"corpus.weights": {}},
    "context-8": {"network.n_step": 8},
    "context-256": {"network.n_step": 256, "network.pools": 3},
    "smaller": {"network.embedding": 96, "network.hidden": 256, "network.inner": 256},
    "larger": {"network.embedding": 256, "network.hidden": 512, "network.inner": 512},
}


def short_run(inputs, choices):
    recipe, text = make_recipe(choices), inputs.streams[Split.TRAINING]
    if not recipe.corpus.weights:
        text = replace(text, weights=np.ones_like(text.weights))
    # Every run is validated on the same tokens, drawn by the recipe's own weights.
    inputs = replace(inputs, recipe=recipe, streams=inputs.streams | {Split.TRAINING: text})
    trainer = Trainer(inputs, torch.device("cpu"))
    trainer.initialise()
    began = time.process_time()
    while trainer.step < trainer.steps:
        trainer.train_step(rate_factor(recipe.schedule, trainer.step, trainer.steps))
    return trainer.network, time.process_time() - began


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("corpus", type=Path, nargs="+", help="the files to train on")
    parser.add_argument("--only", choices=VARIANTS, action="append")
    options = parser.parse_args()
    bundled, texts = read_model(ENGLISH_MODEL), english_texts(options.evaluation)
    choices = read_choices(ENGLISH_MODEL / "recipe.toml") | SHORT
    # The bundled model lends its vocabulary, but not its weights.
    inputs = replace(prepare(CorpusFiles(options.corpus), choices, bundled), base=None)
    for name in options.only or VARIANTS:
        network, seconds = short_run(inputs, choices | VARIANTS[name])
        model = replace(bundled, design=network.design, network=network.to_weights())
        figures = {
            "validation loss": exact_loss(network, inputs.streams[Split.VALIDATION]),
            "savings": savings_by_file(without_blend(model, ngram_share=0), texts)["mean"],
            "core-seconds": seconds,
        }
        show(name, figures)
