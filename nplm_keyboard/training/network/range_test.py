"""The learning-rate range test (Smith 2017): raise the rate at each step and watch the loss."""

from dataclasses import dataclass, replace

import msgspec
import numpy as np

from nplm_keyboard.model.architectures import Architecture
from nplm_keyboard.system.errors import TrainingError
from nplm_keyboard.training.inputs import Inputs
from nplm_keyboard.training.network.run import Progress
from nplm_keyboard.training.network.trainer import Trainer, choose_device

_LOWEST, _HIGHEST, _STEPS = 1e-4, 10.0, 150
_SMOOTHING = 9
# The loss bottoms out only after the rate has become too high to keep up.
_SAFETY = 3


@dataclass(frozen=True)
class RangeTest:
    rates: list[float]
    losses: list[float]  # smoothed
    recommended: float


def range_test(inputs: Inputs, progress: Progress, device: str = "auto") -> RangeTest:
    recipe, change = inputs.recipe, msgspec.structs.replace
    if recipe.network.architecture is Architecture.NGRAM:
        raise TrainingError("The ngram architecture has no learning rate.")
    schedule = change(recipe.schedule, learning_rate=1.0, embedding_rate=None)
    inputs = replace(inputs, recipe=change(recipe, schedule=schedule))
    trainer = Trainer(inputs, choose_device(device), _STEPS)
    trainer.initialise()
    rates: list[float] = np.geomspace(_LOWEST, _HIGHEST, _STEPS).tolist()
    losses: list[float] = []
    for rate in rates:
        loss = trainer.train_step(rate)
        if losses and not loss < 2 * losses[0]:
            break
        losses.append(loss)
        progress.advance(trainer.step, trainer.steps, loss)
    padded = np.pad(losses, _SMOOTHING // 2, mode="reflect")
    smooth = np.convolve(padded, np.ones(_SMOOTHING) / _SMOOTHING, "valid")
    recommended = float(f"{rates[smooth.argmin()] / _SAFETY:.2g}")
    return RangeTest(rates[: len(losses)], smooth.tolist(), recommended)
