"""One step of training."""

import numpy as np
import torch

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.system.errors import TrainingError
from nplm_keyboard.training.corpus import Split
from nplm_keyboard.training.inputs import Inputs
from nplm_keyboard.training.network.architectures import Nplm2003, new_network
from nplm_keyboard.training.network.batches import RUN_LENGTH, Runs
from nplm_keyboard.training.network.counted import frequency_bias, shape_bias
from nplm_keyboard.training.network.distillation import LABELLED_RUN, LabelledCorpus
from nplm_keyboard.training.network.loss import NegativeSampler, sampled_loss
from nplm_keyboard.training.network.optimiser import Optimiser
from nplm_keyboard.training.network.pretrained import pretrained_vectors

# A processor is fastest on slices of a batch that fit its cache.
_CPU_SLICE_RUNS = 32


def choose_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cuda" and not torch.cuda.is_available():
        raise TrainingError("This build of torch sees no CUDA device; use --device cpu.")
    torch.backends.cuda.matmul.allow_tf32 = True
    return torch.device(name)


class Trainer:
    """All randomness derives from the seed and the step, so a resumed run repeats exactly."""

    def __init__(self, inputs: Inputs, device: torch.device, steps: int = 0) -> None:
        self._inputs, self._device = inputs, device
        recipe, size = inputs.recipe, len(inputs.vocabulary)
        self._stream, schedule = inputs.streams[Split.TRAINING], recipe.schedule
        length = LABELLED_RUN if recipe.teacher.model else RUN_LENGTH
        self._runs = Runs(self._stream, recipe.network.n_step, length)
        self.labelled: LabelledCorpus | None = None
        self._batch_runs = min(-(-schedule.batch_tokens // length), len(self._runs.starts))
        self.batch_tokens = self._batch_runs * length
        self.step = 0
        self.steps = steps or -(-schedule.tokens // self.batch_tokens)
        # On the same corpus, the text that the base model never reached comes first.
        seen = inputs.base.training.tokens // length if inputs.base else 0
        self._order = self._runs.shuffled(seen + self.steps * self._batch_runs, recipe.seed)[seen:]
        self._counts = inputs.smoothed_counts()
        self._negatives = NegativeSampler(self._counts, schedule.rivals)
        torch.manual_seed(recipe.seed)
        self.network = new_network(recipe.network, size).to(device)
        self.optimiser = Optimiser(self.network, schedule)

    @torch.no_grad()
    def initialise(self) -> None:
        """Start from the base model, or from frequencies, capitals and pretrained vectors."""
        network, inputs = self.network, self._inputs
        if inputs.base:
            network.load_weights(inputs.base.network)
            return
        network.word_bias.copy_(torch.from_numpy(frequency_bias(self._counts)))
        biases = shape_bias(self._stream.ids, self._stream.shapes, len(self._counts))
        network.word_shape_bias.copy_(torch.from_numpy(biases))
        if name := inputs.recipe.pretrained_embeddings:
            counts = torch.from_numpy(self._counts[FIRST_WORD_ID:]).float()
            table = network.inputs if isinstance(network, Nplm2003) else network.words
            table[FIRST_WORD_ID:] = pretrained_vectors(
                name, inputs.vocabulary.words, counts, network.design.embedding
            )

    def train_step(self, rate_factor: float) -> float:
        """Learn from one batch, and return its loss."""
        recipe = self._inputs.recipe
        random = np.random.default_rng([recipe.seed, self.step])
        torch.manual_seed(recipe.seed + self.step)
        starts = self._order[self.step * self._batch_runs :][: self._batch_runs]
        size = _CPU_SLICE_RUNS if self._device.type == "cpu" else len(starts)
        total = 0.0
        self.network.dropout = recipe.schedule.dropout
        for first in range(0, len(starts), size):
            part = starts[first : first + size]
            if self.labelled:
                loss = self.labelled.loss(self.network, part, random)
            else:
                tensors = (*self._runs.at(part), *self._negatives.draw(random))
                loss = sampled_loss(self.network, *(tensor.to(self._device) for tensor in tensors))
            loss = loss * len(part) / len(starts)
            torch.autograd.backward(loss)
            total += loss.item()
        self.network.dropout = 0.0
        self.optimiser.step(rate_factor)
        self.step += 1
        return total
