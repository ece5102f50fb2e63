"""From text files to a model's folder."""

import math
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from nplm_keyboard.model.architectures import Architecture
from nplm_keyboard.model.format import CHECKPOINT, LOSS_PLOT, Model, TrainingRecord, write_model
from nplm_keyboard.model.ngram import Ngram
from nplm_keyboard.model.units import Unit
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.prediction.mistakes import ERRORS_FILE
from nplm_keyboard.system.atomic import write_atomically
from nplm_keyboard.system.errors import MissingExtraError
from nplm_keyboard.text.fingerprint import FINGERPRINT_FILE, fingerprint_bytes
from nplm_keyboard.text.language import LANGUAGE_FILE, Language, read_language
from nplm_keyboard.text.word_filter import FILTER_FILE
from nplm_keyboard.training.corpus import Split
from nplm_keyboard.training.inputs import Inputs
from nplm_keyboard.training.kneser_ney import estimate_ngram
from nplm_keyboard.training.network.architectures import load_network
from nplm_keyboard.training.network.checkpoint import Checkpoint
from nplm_keyboard.training.network.counted import counted_network
from nplm_keyboard.training.network.run import Progress, run_training
from nplm_keyboard.training.network.scoring import Chances
from nplm_keyboard.training.network.trainer import Trainer, choose_device
from nplm_keyboard.training.plots import plot_losses
from nplm_keyboard.training.ranker.histories import HeldOut
from nplm_keyboard.training.ranker.pipeline import with_ranker
from nplm_keyboard.training.writing import writing_to


def train_model(
    inputs: Inputs,
    out: Path,
    progress: Progress,
    *,
    device: str = "auto",
    checkpoint_seconds: float = 120,
) -> None:
    """Train a model into `out`, going on from the checkpoint there if there is one."""
    recipe, size = inputs.recipe, len(inputs.vocabulary)
    design, text = recipe.network, inputs.streams[Split.TRAINING]
    lengths = ", ".join(f"{len(part.ids):,} {split}" for split, part in inputs.streams.items())
    sizes = "".join(f", {name} {value}" for name, value in design.sizes.items())
    progress.note(f"Tokens: {lengths}. Vocabulary: {size:,}. {design.architecture}{sizes}.")
    with writing_to(out):
        out.mkdir(parents=True, exist_ok=True)
        if inputs.base:
            _inherit_rules(out, inputs.base.language)
        history, tokens = None, inputs.base.training.tokens if inputs.base else 0
        if design.architecture is Architecture.NGRAM:
            weights, ngram_share = counted_network(design, text, size), 1.0
        else:
            trainer = Trainer(inputs, choose_device(device))
            checkpoint = Checkpoint(out / CHECKPOINT, inputs)
            history = run_training(trainer, inputs, checkpoint, progress, checkpoint_seconds)
            tokens += trainer.step * trainer.batch_tokens
            weights, ngram_share = trainer.network.to_weights(), 0.3 * recipe.blend.mix
        progress.note("Counting n-grams.")
        order = recipe.blend.ngram_order if recipe.blend.mix else 1
        model = Model(
            inputs.vocabulary,
            inputs.lexicon,
            recipe.corpus.unit,
            design,
            weights,
            estimate_ngram(text, size, order, recipe.blend.ngram_entries),
            np.full(order, ngram_share, np.float32),
            TrainingRecord(msgspec.to_builtins(recipe), tokens, {}, bool(inputs.files.validation)),
            read_language(out),
        )
        model = _fit_and_score(model, inputs, progress)
        if model.unit is not Unit.CHAR:
            files = [
                HeldOut(s.validation_documents, range(len(s.validation_documents)), s.weight)
                for s in inputs.corpus.sources
            ]
            model = with_ranker(model, files, recipe.blend.words, recipe.seed, progress)
        write_model(out, model)
        _write_fingerprint(out, model)
        (out / CHECKPOINT).unlink(missing_ok=True)
        (out / LOSS_PLOT).unlink(missing_ok=True)
        if history:
            try:
                plot_losses(out / LOSS_PLOT, history.training, history.validation)
            except MissingExtraError as error:
                progress.note(str(error))


def _inherit_rules(out: Path, language: Language) -> None:
    """The base model's words need its filter, unless the folder has rules of its own."""
    if language.code and not (out / LANGUAGE_FILE).exists():
        for name in (FILTER_FILE, ERRORS_FILE, LANGUAGE_FILE):
            source = Path(language.folders[0]) / name
            if source.exists() and not (out / name).exists():
                write_atomically(out / name, source.read_bytes())


def _write_fingerprint(out: Path, model: Model) -> None:
    """What tells its language from the others, if it names one that has spaces."""
    if model.language.code and not model.language.segmenter and model.unit is not Unit.CHAR:
        pairs = zip(model.vocabulary.keys, model.ngram["1.frequencies"].tolist(), strict=True)
        write_atomically(out / FINGERPRINT_FILE, fingerprint_bytes(dict([*pairs][FIRST_WORD_ID:])))


def _fit_and_score(model: Model, inputs: Inputs, progress: Progress) -> Model:
    """The mixture is fitted on the validation split, and only then is the test split read."""
    is_ngram = model.design.architecture is Architecture.NGRAM
    network = None if is_ngram else load_network(model.design, model.network)
    ngram = Ngram(model.ngram) if inputs.recipe.blend.mix else None
    shares, losses = model.ngram_shares, {}
    for split in (Split.VALIDATION, Split.TEST):
        if len(inputs.streams[split].ids):
            chances = Chances.of(inputs.streams[split], network, ngram)
            if split is Split.VALIDATION:
                shares = chances.best_shares(shares)
            losses[split.value] = scored = chances.losses(shares)
            figures = (f"{n} {loss:.3f} ({math.exp(loss):.1f})" for n, loss in scored.items())
            progress.note(f"{split.capitalize()} loss (perplexity): {', '.join(figures)}.")
    record = msgspec.structs.replace(model.training, losses=losses)
    return replace(model, ngram_shares=shares, training=record)
