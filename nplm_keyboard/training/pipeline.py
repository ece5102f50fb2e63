"""From text files to a model's folder."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import msgspec
import torch

from nplm_keyboard.errors import TrainingError, reason
from nplm_keyboard.model_format import Model, TrainingRecord, write_model
from nplm_keyboard.training.blend import default_blend, fit_blend
from nplm_keyboard.training.checkpoint import Checkpoint
from nplm_keyboard.training.corpus import Stream, read_corpus
from nplm_keyboard.training.kneser_ney import estimate_ngram
from nplm_keyboard.training.loss import exact_loss
from nplm_keyboard.training.recipe import Recipe
from nplm_keyboard.training.trainer import Trainer
from nplm_keyboard.training.word_selection import read_word_lists, select_words

CHECKPOINT = "checkpoint.safetensors"
_VALIDATIONS = 12


class Progress(Protocol):
    def note(self, message: str) -> None: ...
    def advance(self, step: int, steps: int, loss: float) -> None: ...


def train_model(
    files: Sequence[Path],
    out: Path,
    recipe: Recipe,
    progress: Progress,
    *,
    device: str = "auto",
    checkpoint_seconds: float = 120,
) -> None:
    """Train a model into `out`, going on from the checkpoint there if there is one."""
    chosen_device = _choose_device(device)
    listed = read_word_lists(recipe.vocabulary.word_lists)
    corpus = read_corpus(files, recipe.corpus, recipe.seed)
    vocabulary, lexicon = select_words(corpus, listed, recipe.vocabulary)
    stream = corpus.encode(vocabulary)
    validation = corpus.encode(vocabulary, validation=True)
    progress.note(
        f"{len(vocabulary.words):,} words; {len(stream.ids):,} tokens to train on "
        f"and {len(validation.ids):,} held out; device {chosen_device}."
    )
    trainer = Trainer(recipe, vocabulary, stream, chosen_device)
    checkpoint = Checkpoint(out / CHECKPOINT, recipe, stream)
    try:
        out.mkdir(parents=True, exist_ok=True)
        _run(trainer, checkpoint, validation, progress, checkpoint_seconds)
        progress.note("Counting n-grams.")
        blend = recipe.blend
        record = TrainingRecord(
            msgspec.to_builtins(recipe),
            trainer.step * trainer.batch_tokens,
            exact_loss(trainer.network, validation) if len(validation.ids) else None,
        )
        model = Model(
            vocabulary,
            lexicon,
            recipe.network,
            trainer.network.to_weights(),
            estimate_ngram(stream, len(vocabulary), blend.ngram_order, blend.ngram_entries),
            default_blend(blend.ngram_order),
            record,
        )
        progress.note("Fitting the blend on held-out text.")
        write_model(out, replace(model, blend=fit_blend(model, corpus, blend.words, recipe.seed)))
        checkpoint.path.unlink()
    except OSError as error:
        raise TrainingError(f"Cannot write to {out}: {reason(error)}.") from error


def _choose_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cuda" and not torch.cuda.is_available():
        raise TrainingError("This build of torch sees no CUDA device; use --device cpu.")
    return torch.device(name)


def _run(
    trainer: Trainer,
    checkpoint: Checkpoint,
    validation: Stream,
    progress: Progress,
    checkpoint_seconds: float,
) -> None:
    if checkpoint.path.exists():
        checkpoint.restore(trainer)
        progress.note(f"Resuming at step {trainer.step:,} of {trainer.steps:,}.")
    else:
        trainer.initialise()
    saved = time.monotonic()
    while trainer.step < trainer.steps:
        loss = trainer.train_step()
        progress.advance(trainer.step, trainer.steps, loss)
        if trainer.step == trainer.steps or time.monotonic() - saved >= checkpoint_seconds:
            checkpoint.save(trainer)
            saved = time.monotonic()
        due = (trainer.steps - trainer.step) % max(1, trainer.steps // _VALIDATIONS) == 0
        if due and len(validation.ids):
            held_out = exact_loss(trainer.network, validation)
            progress.note(f"Step {trainer.step:,}: validation loss {held_out:.3f}.")
