"""The training loop of fine-tuning."""

from collections.abc import Callable

import numpy as np
import torch

from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.training.corpus import Stream
from nplm_keyboard.training.network.base import Network
from nplm_keyboard.training.network.batches import RUN_LENGTH, Runs
from nplm_keyboard.training.network.loss import NegativeSampler, sampled_loss
from nplm_keyboard.training.network.optimiser import keep_table_gradients

_PASSES, _MAX_STEPS, _BATCH_RUNS = 3, 240, 32
_RATE, _TABLE_RATE, _DROPOUT = 1e-3, 5e-3, 0.15


def descend(
    network: Network,
    text: Stream,
    frequency: Floats,
    progress: Callable[[float], None],
) -> None:
    """A few passes over the text, or over as much as a bounded number of steps allows."""
    runs = Runs(text, network.design.n_step)
    steps = min(_MAX_STEPS, -(-_PASSES * len(runs.starts) // _BATCH_RUNS))
    order = runs.shuffled(steps * _BATCH_RUNS, seed=len(text.ids)).reshape(steps, _BATCH_RUNS)
    counts = text.counts(len(network.words)) * 100
    counts[: len(frequency)] += frequency * counts.sum()
    negatives = NegativeSampler(counts, 2048)
    random = np.random.default_rng(len(text.ids))

    tables = keep_table_gradients(network)
    others = [p for p in network.parameters() if not any(p is table for table in tables)]
    damping = 0.3 / (_BATCH_RUNS * RUN_LENGTH)
    groups = [
        {"params": others, "lr": _RATE},
        {"params": tables, "lr": _TABLE_RATE, "eps": damping},
    ]
    optimiser = torch.optim.Adam(groups, betas=(0.8, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 10, 1 - step / steps)
    )
    network.dropout = _DROPOUT
    for step, starts in enumerate(order):
        torch.autograd.backward(sampled_loss(network, *runs.at(starts), *negatives.draw(random)))
        optimiser.step()
        schedule.step()
        network.zero_grad(set_to_none=False)
        progress((step + 1) / steps)
    network.dropout = 0.0
