"""New text by the teacher, which goes on from passages of the corpus."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, LINE_ID, START_ID, UNKNOWN_ID
from nplm_keyboard.training.corpus import Stream
from nplm_keyboard.training.network.batches import Runs
from nplm_keyboard.training.network.teacher.labels import LABELLED_RUN, LABELS, draw_words
from nplm_keyboard.training.network.teacher.llama import Llama

_RUNS_AT_ONCE = 8192  # SmolLM2-135M's cache of these takes 36 GB


def compose(
    teacher: Llama, stream: Stream, count: int, random: np.random.Generator
) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """Batches of `count` runs in all: their tokens, shapes and labels."""
    # A file's size counts for nothing here, so the kinds of writing that the corpus most lacks
    # get most.
    shares = stream.weights**2 * (stream.lengths > 0)
    sources = random.choice(len(shares), count, p=shares / shares.sum())
    starts = stream.lengths.cumsum()[sources] - random.integers(stream.lengths[sources])
    n_step, device = teacher.design.n_step, teacher.words.device
    runs = Runs(stream, n_step)
    for first in range(0, count, _RUNS_AT_ONCE):
        batch = runs.at(starts[first : first + _RUNS_AT_ONCE])
        yield _go_on(teacher, *(part[:, :n_step].to(device) for part in batch))


@torch.no_grad()
def _go_on(teacher: Llama, tokens: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    runs, opening = tokens.shape
    cache = teacher.new_cache(runs, opening + LABELLED_RUN)
    read, labels = [(tokens, shapes)], []
    for length in range(opening, opening + LABELLED_RUN):
        query = teacher.queries(*read[-1], cache[..., :length, :])[:, -1:]
        labels.append(draw_words(teacher, query, LABELS))
        word = labels[-1].gather(2, torch.randint(LABELS, (runs, 1, 1), device=query.device))[:, 0]
        # A new document would lose the opening's kind of writing.
        word = word.masked_fill(word == START_ID, LINE_ID)
        logits = teacher.shape_logits(query, word).float()
        shape = (logits - torch.empty_like(logits).exponential_().log()).argmax(-1)
        read.append((word, shape * ((word >= FIRST_WORD_ID) | (word == UNKNOWN_ID))))
    tokens, shapes = (torch.cat(part, 1) for part in zip(*read, strict=True))
    return tokens, shapes, torch.cat(labels, 1)
