"""The training loss: a sampled softmax over words, plus an exact one over shapes."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.training.network.base import Network


class NegativeSampler:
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
    network: Network, tokens: Tensor, shapes: Tensor, negatives: Tensor, log_chances: Tensor
) -> Tensor:
    """Mean loss, in nats, of every token in the runs that has a whole window before it."""
    n_step = network.design.n_step
    hidden, query = (part.flatten(0, 1) for part in network(tokens[:, :-1], shapes[:, :-1]))
    targets = tokens[:, n_step:].flatten()

    ids = torch.cat([targets, negatives])
    sizes = [len(targets), len(negatives)]
    target_vectors, vectors = functional.embedding(ids, network.words, sparse=True).split(sizes)
    target_bias, bias = functional.embedding(ids, network.word_bias, sparse=True)[:, 0].split(sizes)
    logits = functional.linear(query, vectors, bias - log_chances)  # (targets, negatives)

    # A target is counted once, exactly, so it is struck from its own negatives.
    target_logits = (query * target_vectors).sum(-1) + target_bias
    column = torch.searchsorted(negatives, targets).clamp(max=len(negatives) - 1)
    drawn = negatives[column] == targets
    with torch.no_grad():
        rows = torch.arange(len(targets), device=targets.device)
        logits[rows[drawn], column[drawn]] = -1e4
    word_loss = functional.softplus(_log_sum_exp(logits) - target_logits).mean()

    shape_loss = functional.cross_entropy(
        network.shape_logits(hidden, targets), shapes[:, n_step:].flatten(), reduction="none"
    )
    is_word = (targets >= FIRST_WORD_ID) | (targets == UNKNOWN_ID)
    return word_loss + (shape_loss * is_word).mean()
