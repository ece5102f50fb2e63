"""Mini-batches of runs: stretches of consecutive tokens, each with its context in front."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nplm_keyboard.training.corpus import Stream

RUN_LENGTH = 32


class Runs:
    def __init__(self, stream: Stream, n_step: int, length: int = RUN_LENGTH) -> None:
        self._stream = stream
        self._offsets = np.arange(-n_step, length)
        self.starts = np.arange(0, len(stream.ids), length)

    def at(self, starts: NDArray[np.int64]) -> tuple[Tensor, Tensor]:
        """Token ids and shapes: (runs, n_step + length). The stream is a ring."""
        places = (starts[:, None] + self._offsets) % len(self._stream.ids)
        return (
            torch.from_numpy(self._stream.ids[places]).long(),
            torch.from_numpy(self._stream.shapes[places]).long(),
        )

    def shuffled(self, count: int, seed: int) -> NDArray[np.int64]:
        """The starts of `count` runs. A longer order begins with the shorter one.

        Each run comes round at even intervals set by its source's weight, from a random phase,
        so no text repeats sooner than it must.
        """
        sources = np.searchsorted(self._stream.lengths.cumsum(), self.starts, side="right")
        weights = self._stream.weights[sources]
        phases = np.random.default_rng(seed).random(len(weights))
        horizon = (count + len(weights)) / weights.sum()
        visits = np.ceil(horizon * weights - phases).astype(np.int64)
        run = np.repeat(np.arange(len(weights)), visits)
        visit = np.arange(len(run)) - np.repeat(visits.cumsum() - visits, visits)
        times = (visit + phases[run]) / weights[run]
        return self.starts[run[np.argsort(times, kind="stable")[:count]]]
