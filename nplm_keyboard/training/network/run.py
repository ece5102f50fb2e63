"""A whole run: validation, early stopping, and checkpoints along the way."""

import math
import time
from typing import Protocol

import torch

from nplm_keyboard.system.errors import TrainingError
from nplm_keyboard.training.corpus import Split
from nplm_keyboard.training.inputs import Inputs
from nplm_keyboard.training.network.checkpoint import Checkpoint, History
from nplm_keyboard.training.network.distillation import LabelledCorpus
from nplm_keyboard.training.network.schedules import rate_factor
from nplm_keyboard.training.network.scoring import exact_loss
from nplm_keyboard.training.network.teaching import tuned_teacher
from nplm_keyboard.training.network.trainer import Trainer

_VALIDATIONS = 20


class Progress(Protocol):
    def note(self, message: str) -> None: ...
    def advance(self, step: int, steps: int, loss: float) -> None: ...


def run_training(
    trainer: Trainer,
    inputs: Inputs,
    checkpoint: Checkpoint,
    progress: Progress,
    checkpoint_seconds: float,
) -> History:
    """Leaves the network with the weights that did best on the validation split."""
    schedule, validation = inputs.recipe.schedule, inputs.streams[Split.VALIDATION]
    history = History()
    if checkpoint.path.exists():
        history = checkpoint.restore(trainer)
        progress.note(f"Resuming at step {trainer.step:,} of {trainer.steps:,}.")
    else:
        trainer.initialise()
    if name := inputs.recipe.teacher.model:
        teacher = tuned_teacher(name, inputs, trainer.network.words.device, progress.note)
        progress.note("The teacher is labelling the corpus.")
        trainer.labelled = LabelledCorpus(teacher, inputs)
        del teacher
        torch.cuda.empty_cache()
    guessing = math.log(len(inputs.vocabulary))
    saved = time.monotonic()
    while trainer.step < trainer.steps and history.since_best < schedule.patience:
        loss = trainer.train_step(rate_factor(schedule, trainer.step, trainer.steps))
        if not loss < 4 * guessing:
            raise _diverged(trainer, checkpoint, loss)
        history.training.append(loss)
        progress.advance(trainer.step, trainer.steps, loss)
        due = (trainer.steps - trainer.step) % max(1, trainer.steps // _VALIDATIONS) == 0
        if due and len(validation.ids):
            held_out = exact_loss(trainer.network, validation)
            if history.add_validation(trainer.step, held_out):
                history.best = {n: w.clone() for n, w in trainer.network.state_dict().items()}
            progress.note(f"Step {trainer.step:,}: validation loss {held_out:.3f}.")
        if time.monotonic() - saved >= checkpoint_seconds:
            checkpoint.save(trainer, history)
            saved = time.monotonic()
    ending = history.training[-max(1, trainer.step // _VALIDATIONS) :]
    if not (final := sum(ending) / len(ending)) < guessing + 1:
        raise _diverged(trainer, checkpoint, final)
    checkpoint.save(trainer, history)
    if history.since_best:
        best_step = history.validation[-1 - history.since_best][0]
        progress.note(f"Validation got no better after step {best_step:,}, so that step is kept.")
        trainer.network.load_state_dict(history.best)
    return history


def _diverged(trainer: Trainer, checkpoint: Checkpoint, loss: float) -> TrainingError:
    # Resuming would only repeat it, and a new rate would not match the checkpoint.
    checkpoint.path.unlink(missing_ok=True)
    return TrainingError(
        f"Training diverged at step {trainer.step:,}, with a loss of {loss:.3g}; "
        "lower --learning-rate, or ask find-lr for one."
    )
