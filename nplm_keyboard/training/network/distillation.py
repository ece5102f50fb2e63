"""Learning from a teacher's predictions (Hinton et al. 2015), which are drawn once and kept."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, Vocabulary
from nplm_keyboard.text.casing import shape_of
from nplm_keyboard.text.tokeniser import SENTENCE_BREAKS
from nplm_keyboard.training.corpus import Split, Stream
from nplm_keyboard.training.inputs import Inputs
from nplm_keyboard.training.network.base import Network, mixed_precision
from nplm_keyboard.training.network.batches import Runs
from nplm_keyboard.training.network.loss import full_loss, output_factors, shape_losses

#: Longer than other runs, as the teacher must read each one's context too.
LABELLED_RUN = 128
_LABELS = 32  # for each token
_SWAPPED_SHARE = 0.25
_RUNS_AT_ONCE = 64


class LabelledCorpus:
    """The corpus and its variants, with the teacher's guesses at every token."""

    def __init__(self, teacher: Network, inputs: Inputs) -> None:
        stream, recipe = inputs.streams[Split.TRAINING], inputs.recipe
        random = np.random.default_rng(recipe.seed)
        self._runs = [Runs(stream, recipe.network.n_step, LABELLED_RUN)]
        true_labels = round(_LABELS * recipe.teacher.truth_share)
        self._labels = [_draw_labels(teacher, self._runs[0], true_labels)]
        guesses = self._labels[0].reshape(-1, _LABELS)[: len(stream.ids), true_labels:]
        for _ in range(recipe.teacher.variants):
            variant = _swap_words(stream, guesses, inputs.vocabulary, random)
            self._runs.append(Runs(variant, recipe.network.n_step, LABELLED_RUN))
            self._labels.append(_draw_labels(teacher, self._runs[-1], 0))

    def loss(
        self, network: Network, starts: NDArray[np.int64], random: np.random.Generator
    ) -> Tensor:
        """The runs are shared out among the corpus and its variants."""
        device, n_step = network.words.device, network.design.n_step
        versions = random.integers(len(self._runs), size=len(starts))
        parts = []
        for version, (runs, drawn) in enumerate(zip(self._runs, self._labels, strict=True)):
            own = starts[versions == version]
            parts.append((*runs.at(own), torch.from_numpy(drawn[own // LABELLED_RUN].astype("i"))))
        tokens, shapes, labels = (torch.cat(part).to(device) for part in zip(*parts, strict=True))
        with mixed_precision(device):
            hidden, query = network(tokens[:, :-1], shapes[:, :-1])
        loss = full_loss(network, query.flatten(0, 1), labels.flatten(0, 1).long())
        # Only the corpus itself says how words are capitalised.
        if real := int((versions == 0).sum()):
            targets = (part[:real, n_step:].flatten() for part in (tokens, shapes))
            loss = (
                loss + shape_losses(network, hidden[:real].flatten(0, 1).float(), *targets).mean()
            )
        return loss


@torch.no_grad()
def _draw_labels(teacher: Network, runs: Runs, true_labels: int) -> NDArray[Any]:
    """(runs, LABELLED_RUN, _LABELS): the token itself, then words at evenly spaced quantiles."""
    device, size, count = teacher.words.device, len(teacher.words), _LABELS - true_labels
    labels = np.empty((len(runs.starts), LABELLED_RUN, _LABELS), np.min_scalar_type(size))
    for first in range(0, len(labels), _RUNS_AT_ONCE):
        rows = slice(first, first + _RUNS_AT_ONCE)
        tokens, shapes = (part.to(device) for part in runs.at(runs.starts[rows]))
        with mixed_precision(device):
            _, query = teacher(tokens[:, :-1], shapes[:, :-1])
        query, table = output_factors(teacher, query)
        cumulative = (query @ table.T).softmax(-1, dtype=torch.float32).cumsum_(-1)
        offsets = torch.rand(len(tokens), LABELLED_RUN, 1, device=device)
        quantiles = (torch.arange(count, device=device) + offsets) / count
        drawn = torch.searchsorted(cumulative, quantiles).clamp(max=size - 1)
        truth = tokens[:, -LABELLED_RUN:, None].expand(-1, -1, true_labels)
        labels[rows] = torch.cat([truth, drawn], -1).int().cpu().numpy()
    return labels


def _swap_words(
    stream: Stream, guesses: NDArray[Any], vocabulary: Vocabulary, random: np.random.Generator
) -> Stream:
    """The text with some words replaced by one of the teacher's guesses at them."""
    places = np.flatnonzero(random.random(len(stream.ids)) < _SWAPPED_SHARE)
    words = guesses[places, random.integers(guesses.shape[1], size=len(places))]
    old = stream.ids[places]
    swapped = (words >= FIRST_WORD_ID) & (old >= FIRST_WORD_ID) & (words != old)
    places, words = places[swapped], words[swapped]
    usual_shapes = np.array([shape_of(spelling) for spelling in vocabulary.spellings], np.int8)
    is_break = np.array([key in SENTENCE_BREAKS for key in vocabulary.keys])
    ids, shapes = stream.ids.copy(), stream.shapes.copy()
    ids[places] = words
    shapes[places] = np.where(is_break[ids[places - 1]], shapes[places], usual_shapes[words])
    return replace(stream, ids=ids, shapes=shapes)
