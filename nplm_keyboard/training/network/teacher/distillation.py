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
from nplm_keyboard.training.network.loss import full_loss, shape_losses
from nplm_keyboard.training.network.teacher.composing import compose
from nplm_keyboard.training.network.teacher.labels import LABELLED_RUN, LABELS, draw_words
from nplm_keyboard.training.network.teacher.llama import Llama

_SWAPPED_SHARE = 0.25
_COMPOSED_SHARE = 0.6  # of each batch
_RUNS_AT_ONCE = 128


class LabelledCorpus:
    """The corpus, its variants and the teacher's own text, with its guesses at every token."""

    def __init__(self, teacher: Network, inputs: Inputs) -> None:
        stream, recipe = inputs.streams[Split.TRAINING], inputs.recipe
        random = np.random.default_rng(recipe.seed)
        self._runs = [Runs(stream, recipe.network.n_step, LABELLED_RUN)]
        true_labels = round(LABELS * recipe.teacher.truth_share)
        self._labels = [_draw_labels(teacher, self._runs[0], true_labels)]
        guesses = self._labels[0].reshape(-1, LABELS)[: len(stream.ids), true_labels:]
        for _ in range(recipe.teacher.variants):
            variant = _swap_words(stream, guesses, inputs.vocabulary, random)
            self._runs.append(Runs(variant, recipe.network.n_step, LABELLED_RUN))
            self._labels.append(_draw_labels(teacher, self._runs[-1], 0))
        self._composed: list[NDArray[Any]] = []  # tokens, shapes and labels
        if (count := -(-recipe.teacher.composed_tokens // LABELLED_RUN)) and isinstance(
            teacher, Llama
        ):
            batches = [
                [_stored(teacher, part) for part in batch]
                for batch in compose(teacher, stream, count, random)
            ]
            self._composed = [*map(np.concatenate, zip(*batches, strict=True))]

    def loss(
        self, network: Network, starts: NDArray[np.int64], random: np.random.Generator
    ) -> Tensor:
        """The runs are shared out among the corpus and its variants, or give way to new text."""
        device, n_step = network.words.device, network.design.n_step
        parts: list[tuple[Tensor, ...]] = []
        composed = round(len(starts) * _COMPOSED_SHARE) if self._composed else 0
        if composed:
            rows = random.integers(len(self._composed[0]), size=composed)
            parts.append(tuple(torch.from_numpy(part[rows].astype("i")) for part in self._composed))
        starts = starts[composed:]
        versions = random.integers(len(self._runs), size=len(starts))
        for version, (runs, drawn) in enumerate(zip(self._runs, self._labels, strict=True)):
            own = starts[versions == version]
            parts.append((*runs.at(own), torch.from_numpy(drawn[own // LABELLED_RUN].astype("i"))))
        tokens, shapes, labels = (
            torch.cat([one.to(device) for one in part]).long() for part in zip(*parts, strict=True)
        )
        with mixed_precision(device):
            hidden, query = network(tokens[:, :-1], shapes[:, :-1])
        loss = full_loss(network, query.flatten(0, 1), labels.flatten(0, 1))
        # A variant's capitals are only each word's usual ones.
        if cased := composed + int((versions == 0).sum()):
            targets = (part[:cased, n_step:].flatten() for part in (tokens, shapes))
            states = hidden[:cased].flatten(0, 1).float()
            loss = loss + shape_losses(network, states, *targets).mean()
        return loss


def _stored(teacher: Network, ids: Tensor) -> NDArray[Any]:
    return ids.int().cpu().numpy().astype(np.min_scalar_type(len(teacher.words)))


@torch.no_grad()
def _draw_labels(teacher: Network, runs: Runs, true_labels: int) -> NDArray[Any]:
    """(runs, LABELLED_RUN, LABELS): the token itself, then the teacher's guesses."""
    labels = []
    for first in range(0, len(runs.starts), _RUNS_AT_ONCE):
        batch = runs.at(runs.starts[first : first + _RUNS_AT_ONCE])
        tokens, shapes = (part.to(teacher.words.device) for part in batch)
        _, query = teacher(tokens[:, :-1], shapes[:, :-1])
        truth = tokens[:, -LABELLED_RUN:, None].expand(-1, -1, true_labels)
        guesses = draw_words(teacher, query, LABELS - true_labels)
        labels.append(_stored(teacher, torch.cat([truth, guesses], -1)))
    return np.concatenate(labels)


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
