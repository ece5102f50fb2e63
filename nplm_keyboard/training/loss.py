"""The training loss: a sampled softmax over words, plus an exact one over shapes."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from nplm_keyboard.text.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.training.batches import RUN_LENGTH, Runs
from nplm_keyboard.training.corpus import Stream
from nplm_keyboard.training.network import Nplm

_SAMPLED_RUNS = 512


class RivalSampler:
    """Draws the words that stand in for the whole vocabulary in the softmax.

    Common words are drawn every time. A rare one counts for the inverse of its chance, which
    keeps the softmax's denominator unbiased. A small vocabulary is simply drawn whole.
    """

    def __init__(self, counts: NDArray[np.float64], size: int) -> None:
        weights = (counts + 1) ** 0.75
        self._size = min(size, len(counts))
        certain = np.zeros(len(counts), dtype=bool)
        self.chances = np.ones(len(counts))
        while self._size < len(counts):
            share = (self._size - certain.sum()) / weights[~certain].sum()
            self.chances = np.where(certain, 1.0, weights * share)
            if self.chances.max() <= 1:
                break
            certain = self.chances >= 1

    def draw(self, random: np.random.Generator) -> tuple[Tensor, Tensor]:
        """Distinct word ids in rising order, and the log of each one's chance."""
        passed = np.floor(self.chances.cumsum() + random.random())
        ids = np.flatnonzero(np.diff(passed, prepend=0))
        return torch.from_numpy(ids), torch.from_numpy(np.log(self.chances[ids])).float()


def _log_sum_exp(logits: Tensor) -> Tensor:
    """Row-wise logsumexp with the same gradient, in half the passes over the matrix."""
    with torch.no_grad():
        shares = logits.softmax(-1)
        total = logits.amax(-1) - shares.amax(-1).log()
    expected = torch.linalg.vecdot(logits, shares)
    result: Tensor = total + (expected - expected.detach())
    return result


def sampled_loss(
    network: Nplm, tokens: Tensor, shapes: Tensor, rivals: Tensor, log_chances: Tensor
) -> Tensor:
    """Mean loss, in nats, of every token in the runs that has a whole window before it."""
    n_step = network.sizes.n_step
    hidden, query = (part.flatten(0, 1) for part in network(tokens[:, :-1], shapes[:, :-1]))
    targets = tokens[:, n_step:].flatten()

    ids = torch.cat([targets, rivals])
    sizes = [len(targets), len(rivals)]
    target_vectors, vectors = functional.embedding(ids, network.words, sparse=True).split(sizes)
    target_bias, bias = functional.embedding(ids, network.word_bias, sparse=True)[:, 0].split(sizes)
    logits = functional.linear(query, vectors, bias - log_chances)  # (targets, rivals)

    # A target is counted once, exactly, so it is struck from its own rivals.
    target_logits = (query * target_vectors).sum(-1) + target_bias
    column = torch.searchsorted(rivals, targets).clamp(max=len(rivals) - 1)
    drawn = rivals[column] == targets
    with torch.no_grad():
        rows = torch.arange(len(targets), device=targets.device)
        logits[rows[drawn], column[drawn]] = -1e4
    word_loss = functional.softplus(_log_sum_exp(logits) - target_logits).mean()

    shape_loss = functional.cross_entropy(
        network.shape_logits(hidden, targets), shapes[:, n_step:].flatten(), reduction="none"
    )
    is_word = (targets >= FIRST_WORD_ID) | (targets == UNKNOWN_ID)
    return word_loss + (shape_loss * is_word).mean()


@torch.no_grad()
def exact_loss(network: Nplm, stream: Stream) -> float:
    """Word loss per token, in nats, with the full softmax, on a fixed sample of the stream."""
    n_step = network.sizes.n_step
    runs = Runs(stream, n_step)
    starts = runs.shuffled(min(_SAMPLED_RUNS, len(runs.starts)), seed=1)
    total = 0.0
    for first in range(0, len(starts), 8):
        tokens, shapes = (t.to(network.words.device) for t in runs.at(starts[first : first + 8]))
        _, query = network(tokens[:, :-1], shapes[:, :-1])
        logits, targets = network.word_logits(query).flatten(0, 1), tokens[:, n_step:].flatten()
        total += functional.cross_entropy(logits, targets, reduction="sum").item()
    return total / (len(starts) * RUN_LENGTH)
