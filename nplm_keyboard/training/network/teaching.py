"""Fine-tuning the teacher on the corpus."""

import math
from collections.abc import Callable
from typing import Any

import torch

from nplm_keyboard.system.errors import TrainingError
from nplm_keyboard.training.corpus import Split
from nplm_keyboard.training.inputs import Inputs
from nplm_keyboard.training.network.base import mixed_precision
from nplm_keyboard.training.network.batches import Runs
from nplm_keyboard.training.network.counted import frequency_bias
from nplm_keyboard.training.network.distillation import LABELLED_RUN
from nplm_keyboard.training.network.loss import full_loss
from nplm_keyboard.training.network.optimiser import table_settings
from nplm_keyboard.training.network.schedules import rate_factor
from nplm_keyboard.training.network.scoring import exact_loss
from nplm_keyboard.training.network.teacher import Teacher, load_teacher
from nplm_keyboard.training.recipe import Schedule, TeacherRecipe

_VALIDATIONS = 4
_WORD_RATE, _BIAS_RATE = 5e-4, 2e-3


def tuned_teacher(
    name: str, inputs: Inputs, device: torch.device, note: Callable[[str], None]
) -> Teacher:
    recipe, n_step = inputs.recipe.teacher, inputs.recipe.network.n_step
    torch.manual_seed(inputs.recipe.seed)
    teacher = load_teacher(name, inputs.vocabulary, n_step, recipe.masked)
    teacher.word_bias.data = torch.from_numpy(frequency_bias(inputs.smoothed_counts()))
    teacher.to(device)
    length = n_step + LABELLED_RUN  # all that it reads when it labels a run
    if length >= len(teacher.positions):
        raise TrainingError(f"n_step is too long for the teacher {name}.")
    runs = Runs(inputs.streams[Split.TRAINING], 1, length)
    batch_runs = -(-recipe.batch_tokens // length)
    steps = -(-recipe.tokens // (batch_runs * length))
    order = runs.shuffled(steps * batch_runs, inputs.recipe.seed).reshape(steps, -1)
    optimiser = _optimiser(teacher, recipe)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: rate_factor(Schedule(decay_share=0.9), step, steps)
    )
    validation = inputs.streams[Split.VALIDATION]
    for step, starts in enumerate(order, 1):
        tokens, shapes = (part.to(device) for part in runs.at(starts))
        teacher.dropout = recipe.dropout
        with mixed_precision(device):
            query = teacher.queries(tokens[:, :-1], shapes[:, :-1]).flatten(0, 1)
        teacher.dropout = 0.0
        loss = full_loss(teacher, query, tokens[:, 1:].reshape(-1, 1))
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(teacher.layers.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        if (steps - step) % max(1, steps // _VALIDATIONS) == 0:
            if not math.isfinite(loss.item()):
                raise TrainingError("The teacher diverged; lower teacher.learning_rate.")
            if len(validation.ids):
                held_out = exact_loss(teacher, validation)
                note(f"Teacher, step {step:,} of {steps:,}: validation loss {held_out:.3f}.")
    return teacher


def _optimiser(teacher: Teacher, recipe: TeacherRecipe) -> torch.optim.Optimizer:
    groups: list[dict[str, Any]] = [
        {"params": [teacher.words], **table_settings(_WORD_RATE, recipe.batch_tokens)},
        {
            "params": [teacher.word_bias, teacher.sharpness, teacher.shapes],
            **table_settings(_BIAS_RATE, recipe.batch_tokens),
        },
    ]
    taken = {id(parameter) for group in groups for parameter in group["params"]}
    groups.append({"params": [p for p in teacher.parameters() if id(p) not in taken]})
    return torch.optim.AdamW(groups, recipe.learning_rate, (0.9, 0.98), fused=True)
