"""The training losses: a sampled or a full softmax over words, and a full one over shapes."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.training.network.base import Network

_NEVER = -1e4  # as a logit
_TILE = 8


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
        logits[rows[drawn], column[drawn]] = _NEVER
    word_loss = functional.softplus(_log_sum_exp(logits) - target_logits).mean()
    return word_loss + shape_losses(network, hidden, targets, shapes[:, n_step:].flatten()).mean()


def shape_losses(network: Network, hidden: Tensor, targets: Tensor, shapes: Tensor) -> Tensor:
    """Of each target's capitals; 0 where it is no word."""
    logits = network.shape_logits(hidden, targets)
    is_word = (targets >= FIRST_WORD_ID) | (targets == UNKNOWN_ID)
    return functional.cross_entropy(logits, shapes, reduction="none") * is_word


def output_factors(network: Network, query: Tensor) -> tuple[Tensor, Tensor]:
    """Two matrices whose product is the logits, padded to sizes that a GPU multiplies quickly."""
    dtype = torch.bfloat16 if query.is_cuda else query.dtype
    table = torch.cat([network.words, network.word_bias], 1).to(dtype)
    rows, columns = -len(table) % _TILE, -table.shape[1] % _TILE
    table = functional.pad(table, (0, 0, 0, rows))
    table[len(network.words) :, -1] = _NEVER
    query = functional.pad(query.to(dtype), (0, 1), value=1)
    return functional.pad(query, (0, columns)), functional.pad(table, (0, columns))


def full_loss(network: Network, query: Tensor, labels: Tensor) -> Tensor:
    """Mean loss over each query's labels, with the whole vocabulary in the softmax.

    The gradient is worked out here, in a third of the passes over the logits that autograd takes.
    """
    query, table = output_factors(network, query)
    with torch.no_grad():
        errors = (query @ table.T).softmax(-1, dtype=query.dtype)
        loss = -errors.gather(1, labels).float().clamp(min=1e-30).log().mean()
        errors.scatter_add_(1, labels, errors.new_full(labels.shape, -1 / labels.shape[1]))
        of_query, of_table = errors @ table, errors.T @ query
    carrier = ((query * of_query).sum() + (table * of_table).sum()).float() / len(query)
    return loss + (carrier - carrier.detach())
