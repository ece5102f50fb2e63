"""The training loop."""

import math

import numpy as np
import torch

from nplm_keyboard.errors import TrainingError
from nplm_keyboard.text.vocabulary import FIRST_WORD_ID, Vocabulary
from nplm_keyboard.training.batches import RUN_LENGTH, Runs
from nplm_keyboard.training.corpus import Stream
from nplm_keyboard.training.loss import RivalSampler, sampled_loss
from nplm_keyboard.training.network import Nplm
from nplm_keyboard.training.optimiser import Optimiser
from nplm_keyboard.training.pretrained import pretrained_vectors
from nplm_keyboard.training.recipe import Recipe

# A processor is fastest on slices of a batch that fit its cache.
_CPU_SLICE_RUNS = 32
_DEFAULT_PASSES = 4
_DEFAULT_MIN_STEPS = 200


class Trainer:
    """All randomness derives from the seed and the step, so a resumed run repeats exactly."""

    def __init__(
        self, recipe: Recipe, vocabulary: Vocabulary, stream: Stream, device: torch.device
    ) -> None:
        self._recipe, self._vocabulary, self._stream = recipe, vocabulary, stream
        self._device = device
        schedule = recipe.schedule
        self._runs = Runs(stream, recipe.network.n_step)
        self._batch_runs = min(-(-schedule.batch_tokens // RUN_LENGTH), len(self._runs.starts))
        self.batch_tokens = self._batch_runs * RUN_LENGTH
        tokens = schedule.tokens or max(
            _DEFAULT_PASSES * len(stream.ids), _DEFAULT_MIN_STEPS * self.batch_tokens
        )
        self.step = 0
        self.steps = -(-tokens // self.batch_tokens)
        self._order = self._runs.shuffled(self.steps * self._batch_runs, recipe.seed)
        self._counts = stream.counts(len(vocabulary))
        self._rivals = RivalSampler(self._counts, schedule.rivals)
        torch.manual_seed(recipe.seed)
        self.network = Nplm(recipe.network, len(vocabulary)).to(device)
        self.optimiser = Optimiser(self.network, schedule)

    @torch.no_grad()
    def initialise(self) -> None:
        """Start from word frequencies, habits of capitalisation and pretrained vectors."""
        network, stream = self.network, self._stream
        counts = torch.from_numpy(self._counts).float()
        network.word_bias[:, 0] = ((counts + 1) / counts.mean()).log()
        shapes = network.word_shape_bias.shape
        habits = np.bincount(stream.ids * shapes[1] + stream.shapes, minlength=shapes.numel())
        habit = (torch.from_numpy(habits).view(shapes) + 0.3).log()
        network.word_shape_bias.copy_(habit - habit.mean(1, keepdim=True))
        if name := self._recipe.pretrained_embeddings:
            network.words[FIRST_WORD_ID:] = pretrained_vectors(
                name, self._vocabulary.words, counts[FIRST_WORD_ID:], network.sizes.embedding
            )

    def train_step(self) -> float:
        """Learn from one batch, and return its loss."""
        random = np.random.default_rng([self._recipe.seed, self.step])
        starts = self._order[self.step * self._batch_runs :][: self._batch_runs]
        size = _CPU_SLICE_RUNS if self._device.type == "cpu" else len(starts)
        total = 0.0
        for first in range(0, len(starts), size):
            part = starts[first : first + size]
            tensors = (*self._runs.at(part), *self._rivals.draw(random))
            loss = sampled_loss(self.network, *(tensor.to(self._device) for tensor in tensors))
            loss = loss * len(part) / len(starts)
            torch.autograd.backward(loss)
            total += loss.item()
        if not math.isfinite(total):
            raise TrainingError(
                f"Training diverged at step {self.step}; lower the recipe's learning rates."
            )
        self.optimiser.step(self.step, self.steps)
        self.step += 1
        return total
