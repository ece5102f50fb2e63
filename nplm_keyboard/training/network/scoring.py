"""Exact losses on held-out text, for the network, the n-gram and their mixture."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from nplm_keyboard.model.format import Losses
from nplm_keyboard.model.mixture import mix
from nplm_keyboard.model.ngram import Ngram
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.training.corpus import Stream
from nplm_keyboard.training.network.base import Network
from nplm_keyboard.training.network.batches import RUN_LENGTH, Runs

# A longer split is scored on a fixed sample of its runs.
_QUICK_RUNS, _FINAL_RUNS = 512, 6400
_RUNS_AT_ONCE = 8
_MIN_CASES = 50

Reals = NDArray[np.float64]
Places = NDArray[np.int64]


def _sample(stream: Stream, limit: int) -> tuple[Places, Places]:
    """The starts of some runs, and the place of each token in them."""
    runs = Runs(stream, 0)
    starts = runs.starts if len(runs.starts) <= limit else runs.shuffled(limit, seed=1)
    return starts, (starts[:, None] + np.arange(RUN_LENGTH)).ravel()


@torch.no_grad()
def _network_losses(network: Network, stream: Stream, starts: Places) -> Reals:
    n_step = network.design.n_step
    runs = Runs(stream, n_step)
    parts = []
    for first in range(0, len(starts), _RUNS_AT_ONCE):
        batch = runs.at(starts[first : first + _RUNS_AT_ONCE])
        tokens, shapes = (part.to(network.words.device) for part in batch)
        _, query = network(tokens[:, :-1], shapes[:, :-1])
        logits, targets = network.word_logits(query).flatten(0, 1), tokens[:, n_step:].flatten()
        parts.append(functional.cross_entropy(logits, targets, reduction="none").cpu().numpy())
    return np.concatenate(parts, dtype=np.float64)


def exact_loss(network: Network, stream: Stream) -> float:
    """Loss per token, in nats, with the full softmax."""
    starts, places = _sample(stream, _QUICK_RUNS)
    return float(_network_losses(network, stream, starts)[places < len(stream.ids)].mean())


@dataclass(frozen=True)
class Chances:
    """The probability that each source gave to each token of a split."""

    network: Reals | None
    ngram: Reals | None
    depths: Places  # tokens of context that the n-gram found

    @classmethod
    def of(cls, stream: Stream, network: Network | None, ngram: Ngram | None) -> "Chances":
        starts, places = _sample(stream, _FINAL_RUNS)
        inside = places < len(stream.ids)
        neural = np.exp(-_network_losses(network, stream, starts)[inside]) if network else None
        if not ngram:
            return cls(neural, None, np.zeros(inside.sum(), np.int64))
        grams = stream.ids.take(places[inside, None] + np.arange(1 - ngram.order, 1), mode="wrap")
        counted, depths = np.array([ngram.probability(gram) for gram in grams.tolist()]).T
        return cls(neural, counted, depths.astype(np.int64))

    def best_shares(self, default: Floats) -> Floats:
        """The n-gram's weight for each length of context that it can find."""
        shares, options = default.copy(), np.linspace(0.02, 0.9, 45)
        if self.network is not None and self.ngram is not None:
            for depth in np.flatnonzero(np.bincount(self.depths) >= _MIN_CASES):
                neural, counted = (p[self.depths == depth] for p in (self.network, self.ngram))
                fits = [np.log(mix(neural, counted, share)).sum() for share in options]
                shares[depth] = options[np.argmax(fits)]
        return shares

    def losses(self, shares: Floats) -> Losses:
        sources = {"network": self.network, "n-gram": self.ngram}
        if self.network is not None and self.ngram is not None:
            sources["mixture"] = mix(self.network, self.ngram, shares[self.depths])
        return {n: float(-np.log(p + 1e-300).mean()) for n, p in sources.items() if p is not None}
